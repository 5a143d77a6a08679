"""Surface: the landscape in three dimensions, as flat polygons painted from the back. Dragging turns it."""

import math
from functools import cached_property

import numpy as np

from learnscope.core.arrays import Array, Floats
from learnscope.core.numbers import show
from learnscope.core.scene import Action, Axis, Facets, Labels, Lines, Scene
from learnscope.views import palette
from learnscope.views.geometry import cell_centers, segments
from learnscope.views.landscape import Landscape, Relief

SIDE = 56
HEIGHT = 0.55  # of the surface, where its ground is 1 by 1
REACH = 0.74  # from the middle of the picture to its edges
TICK = 0.012
OVERHANG = 0.06  # of the values and of the height: how far their axis may reach for a round value
GROUND = np.array([(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0), (0, 0, 0)], np.float64)


class Surface(Landscape):
    """Its places are those on the screen, so the population's views draw on it as they do on the map."""

    @property
    def caption(self) -> str:
        return f"{super().caption} Drag to turn it." if self.look.interactive else super().caption

    def places(self, points: Floats) -> Floats:
        return self.projected(self._in_cube(points[:, self.axes]))[:, :2]

    def hides(self, points: Floats) -> Array:
        return self._is_behind(self._in_cube(points[:, self.axes]))

    def draped(self, line: Floats) -> Floats:
        """The pen is lifted behind slopes."""
        is_drawn, places = np.isfinite(line[:, 0]), np.full_like(line, np.nan)
        points = self._in_cube(line[is_drawn])
        places[is_drawn] = np.where(self._is_behind(points)[:, None], np.nan, self.projected(points)[:, :2])
        return places

    def _is_behind(self, points: Floats) -> Array:
        """Whether the line from each point of the cube to the pasted passes under the surface."""
        towards_viewer = (self.projected(np.eye(3)) - self.projected(np.zeros((1, 3))))[:, 2] / (1, 1, HEIGHT**2)
        ways = points[:, None] + np.linspace(0.02, 1, 30)[:, None] * towards_viewer
        over_ground = (np.abs(ways[..., :2] - 0.5) <= 0.5).all(axis=2)
        heights = self._height_over(ways[..., :2].reshape(-1, 2)).reshape(over_ground.shape)
        return np.asarray((over_ground & (heights > ways[..., 2] + 0.02)).any(axis=1))

    def _in_cube(self, places: Floats) -> Floats:
        low, high = np.array([(bound.low, bound.high) for bound in self.bounds]).T
        ground = (places - low) / (high - low)
        return np.column_stack([ground, self._height_over(ground)])

    def projected(self, points: Floats) -> Floats:
        """Points of the unit cube, as across, up and towards the pasted."""
        (sin_turn, sin_tilt), (cos_turn, cos_tilt) = np.sin(self.look.turn), np.cos(self.look.turn)
        x, y, z = ((points - 0.5) * (1, 1, HEIGHT)).T
        across, away = x * cos_turn - y * sin_turn, x * sin_turn + y * cos_turn
        return np.stack([across, away * sin_tilt + z * cos_tilt, z * sin_tilt - away * cos_tilt]).T

    @cached_property
    def map(self) -> Relief:
        return self.relief(
            SIDE if self.look.still or (self.objective.dimensions == 2 and not self.shows_fitness) else SIDE // 2
        )

    @cached_property
    def levels(self) -> Floats:
        """From 0 to 1, the top row first."""
        return self.level_of(np.nan_to_num(self.map.shares, nan=1.0, posinf=1.0, neginf=1.0))

    def level_of(self, shares: Floats) -> Floats:
        """Higher values stand higher, whether they are good or bad."""
        return 1 - shares if self.map.scale.maximize else shares

    def _height_over(self, ground: Floats) -> Floats:
        """That of the drawn surface, so that individuals sit on it."""
        from scipy.ndimage import map_coordinates

        cells = np.array([1 - ground[:, 1], ground[:, 0]]) * len(self.levels) - 0.5
        return np.asarray(map_coordinates(self.levels, cells, order=1, mode="nearest"))


def surface_scene(surface: Surface) -> Scene:
    turn, tilt = surface.look.turn

    def turned(shift: Floats) -> Action:
        return Action("turn", (turn + 4 * shift[0], float(np.clip(tilt - 2 * shift[1], 0.1, np.pi / 2))))

    scene = Scene("lattice", Axis(-REACH, REACH), Axis(-REACH, REACH), caption=surface.caption, swipe=turned)
    ground = surface.projected(GROUND)
    scene.layers["ground"] = Lines(ground[:, :2], "muted", width=1)

    side = len(surface.levels)
    columns, rows = cell_centers(Axis(0, 1), Axis(0, 1), side)
    nodes = surface.projected(
        np.column_stack([np.tile(columns, side), np.repeat(rows, side), surface.levels.ravel()])
    ).reshape(side, side, 3)
    quads = np.stack([nodes[:-1, :-1], nodes[:-1, 1:], nodes[1:, 1:], nodes[1:, :-1]], axis=2).reshape(-1, 4, 3)
    shares = surface.map.shares
    colors = palette.landscape_shades(
        (shares[:-1, :-1] + shares[:-1, 1:] + shares[1:, 1:] + shares[1:, :-1]).ravel() / 4
    )
    normals = np.cross(quads[:, 2] - quads[:, 0], quads[:, 3] - quads[:, 1])
    lit = np.abs(normals @ (-0.35, 0.6, 0.72)) / np.linalg.norm(normals, axis=1)
    colors[:, :3] = colors[:, :3] * (0.72 + 0.28 * lit[:, None])
    order = np.argsort(quads[:, :, 2].sum(axis=1))
    scene.layers["map"], scene.color_bar = Facets(quads[order, :, :2], colors[order]), surface.map.bar
    scene.caption += surface.map.remark
    scene.layers["axes"] = _axis_labels(surface)
    _draw_height_axis(surface, scene, int(ground[:, 0].argmin()))
    return scene


def _draw_height_axis(surface: Surface, scene: Scene, corner: int) -> None:
    """It stands on a corner of the ground, with a tick at each round value, and ends at the last."""
    values, levels = _height_ticks(surface)
    if len(values) < 2:
        return
    pole = surface.projected(np.array([(*GROUND[corner, :2], level) for level in (min(0, levels[0]), *levels)]))[:, :2]
    foot, ticks, top = pole[0], pole[1:], pole[-1]
    if top[1] - ticks[0, 1] > 0.15:  # from above it is too short for its labels
        strokes = segments(np.vstack([foot, ticks]), np.vstack([top, ticks + np.array([TICK, 0])]))
        scene.layers["height axis"] = Lines(strokes, "muted", width=1)
        places = np.array([ticks[0], top, top]) + np.array([(2 * TICK, 0.02), (2 * TICK, 0.02), (0, 0.09)])
        texts = show(values[0], 6), show(values[-1], 6), surface.map.bar.title
        scene.layers["heights"] = Labels(places, texts, size=12, align="left", halo=True)


def _height_ticks(surface: Surface) -> tuple[Floats, Floats]:
    """The multiples of a power of ten, and their levels. The grid misses the very extremes, so they reach beyond it."""
    scale = surface.map.scale
    if not 1e-300 < (span := scale.high - scale.low) < 1e300:
        return np.empty(0), np.empty(0)
    step = 10.0 ** math.floor(math.log10(span / 2))
    values = step * np.array(range(math.floor(scale.low / step), math.ceil(scale.high / step) + 1), np.float64)
    within = np.clip(values, scale.low, scale.high)
    misses = np.abs(values - within) / span
    # A near miss counts as the end itself, past which a logarithmic scale would run away.
    levels = surface.level_of(scale.shares(np.where(misses < 0.01, within, values)))
    fits = (misses <= OVERHANG) & (np.abs(levels - 0.5) <= 0.5 + OVERHANG)
    return values[fits], levels[fits]


def _axis_labels(surface: Surface) -> Labels:
    """Each variable's name and bounds, along its edge that is nearer to the pasted."""
    places, texts = [], []
    for which, axis in enumerate(surface.bounds):
        edges = [
            np.array([(along, side, 0) for along in (0.06, 0.5, 0.94)])[:, [which, 1 - which, 2]]
            for side in (-0.07, 1.07)
        ]
        places.append(max(map(surface.projected, edges), key=lambda edge: edge[1, 2])[:, :2])
        texts += [show(axis.low, 3), axis.name, show(axis.high, 3)]
    return Labels(np.vstack(places), tuple(texts), size=12, halo=True)
