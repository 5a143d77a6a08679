"""A Matplotlib figure as a plain sheet, with one painter for each kind of layer, as in stage/layers.js.

The sheet's unit is the printer's point, which stands for a pixel of the lab. Its y runs downwards.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from matplotlib.collections import LineCollection, PathCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.patheffects import withStroke
from matplotlib.transforms import Affine2D, Bbox, TransformedBbox

from learnscope.core.arrays import Array, Floats
from learnscope.core.scene import Facets, Labels, Layer, Lines, Links, Points, Raster, Shape, Tiles
from learnscope.export.lettering import families_for, printable
from learnscope.views.palette import THEME

POINTS_AN_INCH = 72
MOST_SHAPES = 5000  # more than these become one picture within an SVG or PDF, or viewers would crawl


class Place(NamedTuple):
    """A rectangle of the sheet, and the way into it from a layer's own units."""

    left: float
    top: float
    width: float
    height: float
    to_sheet: Callable[[Floats], Floats] = np.asarray

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    def holds(self, points: Floats, overhang: float) -> Array:
        middle = (self.left + self.width / 2, self.top + self.height / 2)
        return np.asarray((np.abs(points - middle) <= (self.width / 2 + overhang, self.height / 2 + overhang)).all(1))


class Canvas:
    def __init__(self, width: float, height: float):
        self.figure = Figure(figsize=(width / POINTS_AN_INCH, height / POINTS_AN_INCH), facecolor=THEME["paper"])
        self.whole = Place(0, 0, width, height)
        self._axes = self.figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(height, 0), autoscale_on=False)
        self._axes.set_axis_off()
        self._painted = 0

    def paint(self, layer: Layer, place: Place | None = None) -> None:
        place = place or self.whole
        match layer:
            case Raster():
                self._image(layer.pixels, place.to_sheet(np.reshape(layer.box, (2, 2))), place)
            case Tiles():
                self._tiles(layer, place)
            case Facets():
                self._facets(layer, place)
            case Lines():
                self._lines(layer, place)
            case Links():
                self._links(layer, place)
            case Points():
                self._points(layer, place)
            case Labels():
                self._labels(layer, place)

    def write(
        self, text: str, x: float, y: float, size: float = 11, color: str = "muted", align: str = "center", **style: Any
    ) -> None:
        """One line, with its middle at the height `y`."""
        if text := printable(text):
            drop = 0.35 * size  # to the baseline
            x, y = (x + drop, y) if style.get("rotation") == 90 else (x, y + drop)
            style |= {"ha": align, "va": "baseline", "rotation_mode": "anchor", "family": families_for(text)}
            self._axes.text(x, y, text, size=size, color=_color(color), zorder=self._next(), **style)

    def _next(self) -> int:
        self._painted += 1
        return self._painted

    def _put(self, artist: Any, place: Place, overhang: float = 0) -> None:
        """Above all before it, and cut off at the place's edges."""
        self._axes.add_artist(artist)
        self._trim(artist, place, overhang)

    def _trim(self, artist: Any, place: Place, overhang: float = 0) -> None:
        # Top first, or an SVG gets a rectangle of negative height, which hides everything.
        edges = Bbox.from_extents(place.left, place.top, place.right, place.bottom).padded(overhang)
        artist.set(zorder=self._next(), clip_path=None, clip_box=TransformedBbox(edges, self._axes.transData))

    def _image(self, pixels: Array, corners: Floats, place: Place) -> None:
        (left, bottom), (right, top) = corners.tolist()
        image = self._axes.imshow(pixels, extent=(left, right, bottom, top), aspect="auto", interpolation="bilinear")
        self._trim(image, place)

    def _tiles(self, layer: Tiles, place: Place) -> None:
        boxes = place.to_sheet(layer.boxes.reshape(-1, 2)).reshape(-1, 4)
        for pixels, box in zip(layer.pixels, boxes, strict=True):
            self._image(pixels, box.reshape(2, 2), place)
        frames = boxes[:, [0, 1, 2, 1, 2, 3, 0, 3]].reshape(-1, 4, 2)
        self._put(PolyCollection(list(frames), facecolors="none", edgecolors=_color("muted"), linewidths=0.8), place)

    def _facets(self, layer: Facets, place: Place) -> None:
        corners = place.to_sheet(layer.points.reshape(-1, 2)).reshape(-1, 4, 2)
        shown = (layer.pixels[:, 3] > 0) & np.isfinite(corners).all(axis=(1, 2))
        colors = layer.pixels[shown, :3] / 255
        # Each has an edge of its own colour, or the paper would shine through the seams.
        facets = PolyCollection(list(corners[shown]), facecolors=colors, edgecolors=colors, linewidths=0.6)
        facets.set(joinstyle="round", rasterized=len(colors) > MOST_SHAPES)
        self._put(facets, place)

    def _lines(self, layer: Lines, place: Place) -> None:
        points = place.to_sheet(layer.points.reshape(-1, 2))
        drawn = np.isfinite(points[:, 0] + points[:, 1])
        if not drawn.any():
            return
        begins = drawn & ~np.r_[False, drawn[:-1]]
        path = Path(points[drawn], np.where(begins, Path.MOVETO, Path.LINETO)[drawn])
        color = _color(layer.color)
        if layer.filled:
            self._put(PathPatch(path, facecolor=color, linewidth=0, alpha=layer.opacity), place)
            return
        pen: dict[str, Any] = {"linewidth": layer.width, "alpha": layer.opacity, "joinstyle": "round"}
        dashes = (0, (5, 4)) if layer.dashed else "solid"
        self._put(PathPatch(path, fill=False, edgecolor=color, linestyle=dashes, **pen), place)
        if layer.arrows:
            tips = np.flatnonzero(drawn & ~begins & ~np.r_[drawn[1:], False])
            self._put(LineCollection(list(_arrow_heads(points[tips - 1], points[tips])), color=color, **pen), place)

    def _links(self, layer: Links, place: Place) -> None:
        codes = [Path.MOVETO, *[Path.CURVE4] * 3]
        curves = [
            Path([(x0, y0), ((x0 + x1) / 2, y0), ((x0 + x1) / 2, y1), (x1, y1)], codes)
            for x0, y0, x1, y1 in place.to_sheet(layer.ends.reshape(-1, 2)).reshape(-1, 4)
        ]
        if curves:
            color, widths = _color(layer.color), layer.widths.tolist()
            self._put(PathCollection(curves, facecolors="none", edgecolors=color, linewidths=widths, alpha=0.62), place)

    def _points(self, layer: Points, place: Place) -> None:
        points = place.to_sheet(layer.points.reshape(-1, 2))
        if not len(points := points[place.holds(points, 2)]):
            return
        outlined = layer.hollow or layer.ring
        width = 2.2 if layer.ring and layer.radius > 5 else 1.5 if outlined or layer.rim == "ink" else 0.9
        marks = PathCollection(
            [MARKS[layer.shape]],
            [layer.radius**2],
            offsets=points,
            offset_transform=self._axes.transData,
            transform=Affine2D(),
            facecolors="none" if layer.ring else _color("paper" if layer.hollow else layer.color),
            edgecolors=_color(layer.color if outlined else layer.rim),
            linewidths=width if outlined or layer.radius >= 2 else 0,
            rasterized=len(points) > MOST_SHAPES,
        )
        self._put(marks, place, 1.4 * layer.radius + 2)

    def _labels(self, layer: Labels, place: Place) -> None:
        points = place.to_sheet(layer.points.reshape(-1, 2))
        halo = [withStroke(linewidth=3, foreground=THEME["paper"])] * layer.halo
        for (x, y), text, is_inside in zip(points, layer.texts, place.holds(points, 6), strict=False):
            if is_inside:
                self.write(text, x, y, layer.size, layer.color, layer.align, path_effects=halo)


def _color(name: str) -> str:
    return THEME.get(name, name)


def _arrow_heads(tails: Floats, tips: Floats) -> Floats:
    across, down = (tips - tails).T
    angles = np.arctan2(down, across)[:, None] + (-0.45, 0, 0.45)
    lengths = np.minimum(9, 0.6 * np.hypot(across, down))[:, None] * (1, 0, 1)
    return np.asarray(tips[:, None] - lengths[..., None] * np.stack([np.cos(angles), np.sin(angles)], axis=2))


def _polygon(radii: list[float], turn: float = 0, turns: Floats | None = None) -> Path:
    """Corners lie clockwise from the top, evenly unless their `turns` are given."""
    angles = 2 * np.pi * (turn + (np.arange(len(radii)) / len(radii) if turns is None else turns))
    corners = np.column_stack([np.sin(angles), np.cos(angles)]) * np.array(radii)[:, None]
    return Path(np.vstack([corners, corners[:1]]), closed=True)


_ARMS = (np.arange(4)[:, None] / 4 + (-0.045, 0.045, 0.125)).ravel()
MARKS: dict[Shape, Path] = {
    "circle": Path.unit_circle(),
    "square": _polygon([1.3] * 4, 1 / 8),
    "diamond": _polygon([1.3] * 4),
    "triangle": _polygon([1.4] * 3),
    "down": _polygon([1.4] * 3, 1 / 2),
    "star": _polygon([1.2, 0.5] * 5),
    "plus": _polygon([1.3, 1.3, 0.51] * 4, 0, _ARMS),
    "cross": _polygon([1.3, 1.3, 0.51] * 4, 1 / 8, _ARMS),
}
