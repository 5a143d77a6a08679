"""Scenes laid out on one sheet, each with its axes, legend, title and caption."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.colors import to_rgba_array

from learnscope.core.arrays import Floats
from learnscope.core.scene import ColorBar, Key, Lines, Points, Raster, Scene
from learnscope.export.canvas import Canvas, Place
from learnscope.export.lettering import fitted, width_of, wrapped
from learnscope.export.ticks import shares, ticks

SIDE = 360  # of a square plot
CHART_WIDTH, CHART_HEIGHT, LOW_CHART_HEIGHT = 480, 280, 130  # a chart is low beneath pictures
EDGE, LINE, KEY_ROW, BAR_LENGTH = 12, 15, 18, 108
LONGEST_NAME = 190
TITLE_SIZE, TITLE_LINE, NAME_SIZE = 13, 17, 12


class Margins(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float


def places_for(versions: Sequence[Sequence[Scene]]) -> tuple[list[Place], tuple[float, float]]:
    """Each scene's plot, and the sheet's size. There is room for every version, so a film's plots stand still.

    Pictures stand in rows, and each chart lies beneath them across the sheet.
    """
    scenes = versions[-1]
    pictures = [k for k, scene in enumerate(scenes) if scene.style != "chart"]
    charts = [k for k, scene in enumerate(scenes) if scene.style == "chart"]
    across = 2 if len(pictures) in (2, 4) else 3
    rows = [pictures[k : k + across] for k in range(0, len(pictures), across)] + [[k] for k in charts]
    sizes = [_plot_size(scene, LOW_CHART_HEIGHT if pictures else CHART_HEIGHT) for scene in scenes]
    margins = [
        Margins(*np.max([_margins(version[k], *size) for version in versions], axis=0)) for k, size in enumerate(sizes)
    ]
    for column in (pictures[k::across] for k in range(across)):
        sides = {side: max((getattr(margins[k], side) for k in column), default=0) for side in ("left", "right")}
        for k in column:
            margins[k] = margins[k]._replace(**sides)
    left = max(margins[row[0]].left for row in rows)
    right = max(margins[row[-1]].right for row in rows)
    places, y, end = {}, 0.0, left
    for row in rows:
        x, top = left - margins[row[0]].left, y + max(margins[k].top for k in row)
        for k in row:
            width, height = sizes[k]
            width = end - left if k in charts and pictures and end - left >= SIDE else width
            places[k] = place = Place(x + margins[k].left, round(top), width, height)
            x, y, end = place.right + margins[k].right, max(y, place.bottom + margins[k].bottom), max(end, place.right)
    return [places[k] for k in range(len(scenes))], (math.ceil(end + right), math.ceil(y))


def paint_scene(canvas: Canvas, scene: Scene, place: Place) -> None:
    def to_sheet(points: Floats) -> Floats:
        across, up = shares(scene.x, points[:, 0]), shares(scene.y, points[:, 1])
        return np.column_stack([place.left + place.width * across, place.bottom - place.height * up])

    plot = place._replace(to_sheet=to_sheet)
    if _has_axes(scene):
        _paint_axes(canvas, scene, plot)
    for layer in scene.layers.values():
        canvas.paint(layer, plot)
    _paint_legend(canvas, scene, plot)
    middle, (title, caption) = plot.left + plot.width / 2, _title_and_caption(scene, plot.width)
    for k, line in enumerate(reversed(title)):
        canvas.write(line, middle, plot.top - 16 - TITLE_LINE * k, TITLE_SIZE, "ink")
    for k, line in enumerate(caption):
        canvas.write(line, middle, plot.bottom + _axis_depth(scene, plot.width) + 12 + LINE * k)


def _has_axes(scene: Scene) -> bool:
    return scene.style in ("plane", "chart")


def _title_and_caption(scene: Scene, width: float) -> tuple[list[str], list[str]]:
    return wrapped(scene.title, width + 2 * EDGE, TITLE_SIZE), wrapped(scene.caption, width + 2 * EDGE)


def _plot_size(scene: Scene, chart_height: float) -> tuple[float, float]:
    if scene.style == "chart":
        return CHART_WIDTH, max(chart_height, LINE * len(scene.y.ticks))
    width, height = scene.x.high - scene.x.low, scene.y.high - scene.y.low
    is_in_pixels = scene.style == "drawing" and 100 <= min(width, height) <= max(width, height) <= 2000
    return (width, height) if is_in_pixels else (SIDE, SIDE)


def _margins(scene: Scene, width: float, height: float) -> Margins:
    left = _widest(_y_ticks(scene, height)) + 8 + 22 * bool(scene.y.name) if _has_axes(scene) else 6
    title_lines, caption_lines = _title_and_caption(scene, width)
    title, caption = TITLE_LINE * len(title_lines), LINE * len(caption_lines)
    keys, bar = _key_columns(scene, height), scene.color_bar
    bar_width = (
        max(min(width_of(bar.title), LONGEST_NAME), 20 + width_of(bar.low), 20 + width_of(bar.high)) if bar else 0
    )
    legend = max(bar_width, len(keys) * _key_width(scene))
    bottom = _axis_depth(scene, width) + caption + 4 * bool(caption)
    return Margins(math.ceil(EDGE + left), EDGE + title + 8 * bool(title), math.ceil(EDGE + 14 + legend), EDGE + bottom)


def _y_ticks(scene: Scene, height: float) -> list[tuple[float, str]]:
    found = ticks(scene.y, height / (24 if height < 200 else 40))
    stride = math.ceil(len(found) * 12 / height) or 1
    return [(value, fitted(text, LONGEST_NAME)) for value, text in found[::stride]]


def _x_ticks(scene: Scene, width: float) -> tuple[list[tuple[float, str]], bool]:
    """Also whether they stand upright, as categories do that have no room to lie."""
    for spacing in (48, 80, 130):
        found = [(value, fitted(text, LONGEST_NAME)) for value, text in ticks(scene.x, width / spacing)]
        if len(found) * (_widest(found) + 8) <= width:
            return found, False
    return found[:: math.ceil(len(found) * 13 / width)], bool(scene.x.ticks)


def _widest(found: list[tuple[float, str]]) -> float:
    return max((width_of(text) for _, text in found), default=0)


def _axis_depth(scene: Scene, width: float) -> float:
    if not _has_axes(scene):
        return 0
    found, upright = _x_ticks(scene, width)
    return (_widest(found) + 10 if upright else 20) + 19 * bool(scene.x.name)


def _paint_axes(canvas: Canvas, scene: Scene, plot: Place) -> None:
    left, top, right, bottom = plot.left, plot.top, plot.right, plot.bottom
    is_chart, lift = scene.style == "chart", (np.nan, np.nan)
    frame = [(left, top), (left, bottom), (right, bottom), *([] if is_chart else [(right, top), (left, top)]), lift]
    for value, text in (beside := _y_ticks(scene, plot.height)):
        y = bottom - plot.height * float(shares(scene.y, np.array(value)))
        canvas.write(text, left - 7, y, align="right")
        frame += [(left - 4, y), (left, y), lift]
        if is_chart and not scene.y.ticks:
            canvas.paint(Lines(np.array([(left, y), (right, y)]), "faint", 0.7))
    found, upright = _x_ticks(scene, plot.width)
    for value, text in found:
        x = left + plot.width * float(shares(scene.x, np.array(value)))
        if upright:
            canvas.write(text, x, bottom + 7, align="right", rotation=90)
        else:
            canvas.write(text, x, bottom + 13)
        frame += [(x, bottom), (x, bottom + 4), lift]
    canvas.paint(Lines(np.array(frame), "muted", 0.8))

    x_name, y_name = fitted(scene.x.name, plot.width, NAME_SIZE), fitted(scene.y.name, plot.height + 20, NAME_SIZE)
    canvas.write(x_name, (left + right) / 2, bottom + _axis_depth(scene, plot.width) - 8, NAME_SIZE, "ink")
    canvas.write(
        y_name, left - _widest(beside) - 21, (top + bottom) / 2, NAME_SIZE, "ink", rotation=90 * (len(y_name) > 2)
    )


def _key_columns(scene: Scene, height: float) -> list[list[Key]]:
    room = max(1, int((height - (BAR_LENGTH + 30) * bool(scene.color_bar)) // KEY_ROW))
    return [scene.legend[k : k + room] for k in range(0, len(scene.legend), room)]


def _key_width(scene: Scene) -> float:
    return 27 + max((width_of(fitted(key.label, LONGEST_NAME)) for key in scene.legend), default=0)


def _paint_legend(canvas: Canvas, scene: Scene, plot: Place) -> None:
    columns, left = _key_columns(scene, plot.height), plot.right + 14
    for across, keys in enumerate(columns):
        for down, key in enumerate(keys):
            _paint_key(canvas, key, left + across * _key_width(scene), plot.top + 8 + KEY_ROW * down)
    if scene.color_bar:
        _paint_bar(canvas, scene.color_bar, left, plot.top + 8 + (KEY_ROW * len(columns[0]) + 6 if columns else 0))


def _paint_key(canvas: Canvas, key: Key, left: float, y: float) -> None:
    if key.shape:
        radius = 6 if key.shape == "star" else 4.2
        canvas.paint(Points(np.array([(left + 8, y)]), key.color, key.shape, radius, key.hollow, key.ring))
    else:
        canvas.paint(Lines(np.array([(left + key.dashed, y), (left + 16, y)]), key.color, 2, dashed=key.dashed))
    canvas.write(fitted(key.label, LONGEST_NAME), left + 21, y, align="left")


def _paint_bar(canvas: Canvas, bar: ColorBar, left: float, y: float) -> None:
    top, bottom = y + 13, y + 13 + BAR_LENGTH
    stops = to_rgba_array(list(bar.colors))
    stops = stops[:, :3] * stops[:, 3:] + 1 - stops[:, 3:]  # as they look on white paper
    heights = np.linspace(len(stops) - 1, 0, BAR_LENGTH)
    ramp = np.column_stack([*(np.interp(heights, range(len(stops)), part) for part in stops.T), np.ones(BAR_LENGTH)])
    canvas.paint(Raster((255 * ramp[:, None]).round().astype(np.uint8), (left + 2, bottom, left + 14, top)))
    canvas.write(fitted(bar.title, LONGEST_NAME), left, y, align="left")
    canvas.write(bar.high, left + 20, top + 5, align="left")
    canvas.write(bar.low, left + 20, bottom - 4, align="left")
