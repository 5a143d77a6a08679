"""Grids and contours over a rectangle of the plane."""

from collections.abc import Iterable

import numpy as np
from contourpy import LineType, contour_generator

from learnscope.core.arrays import Floats
from learnscope.core.scene import Axis, Box

PEN_UP = np.full((1, 2), np.nan)


def padded_axis(values: Floats, name: str, padding: float = 0.08) -> Axis:
    low, high = float(values.min()), float(values.max())
    room = (high - low) * padding if high - low > 1e-13 * abs(high) else max(abs(high) / 10, 0.5)
    return Axis(low - room, high + room, name)


def box_of(x: Axis, y: Axis) -> Box:
    return x.low, y.low, x.high, y.high


def cell_centers(x: Axis, y: Axis, side: int) -> tuple[Floats, Floats]:
    """The centres of a raster's columns from the left, and of its rows from the top."""
    shares = (np.arange(side) + 0.5) / side
    return x.low + shares * (x.high - x.low), y.high - shares * (y.high - y.low)


def grid_points(x: Axis, y: Axis, side: int, axes: tuple[int, int], others: Floats) -> Floats:
    """A point for each cell of a raster, with the coordinates outside the plane held at `others`."""
    columns, rows = cell_centers(x, y, side)
    points = np.empty((side, side, len(others)))
    if len(others) > 2:
        points[:] = others
    points[:, :, axes[1]], points[:, :, axes[0]] = rows[:, None], columns
    return points.reshape(side * side, -1)


def line_in_plane(weights: Floats, origin: Floats, basis: Floats) -> Floats:
    """w₀ + w·x, for the points x = origin + p @ basis, as weights on (1, p₁, p₂)."""
    return np.array([weights[0] + weights[1:] @ origin, *(basis @ weights[1:])])


def screen_normal(weights: Floats, x: Axis, y: Axis) -> Floats:
    """Towards a line's + side, square to it on the screen, and as long as the picture is wide."""
    spans = np.array([x.high - x.low, y.high - y.low])
    return np.asarray(weights[1:] * spans / np.hypot(*(weights[1:] * spans)) * spans)


def segments(starts: Floats, ends: Floats) -> Floats:
    return np.stack([starts, ends, np.full_like(starts, np.nan)], axis=1).reshape(-1, 2)


def contours(x: Axis, y: Axis, heights: Floats, levels: Iterable[float]) -> Floats:
    """The curves on which a raster of heights has these levels."""
    generator = contour_generator(*cell_centers(x, y, len(heights)), heights, line_type=LineType.ChunkCombinedNan)
    return joined(curve for level in levels for curve in generator.lines(level)[0] if curve is not None)


def joined(strokes: Iterable[Floats]) -> Floats:
    return np.concatenate([PEN_UP, *(part for stroke in strokes for part in (stroke, PEN_UP))])


def line_across(weights: Floats, x: Axis, y: Axis) -> Floats:
    """The part of w₀ + w₁x + w₂y = 0 that lies inside the axes: its two ends, or no point."""
    corners = np.array([(x.low, y.low), (x.high, y.low), (x.high, y.high), (x.low, y.high), (x.low, y.low)])
    heights = weights[0] + corners @ weights[1:]
    crossed = np.flatnonzero((heights[:-1] >= 0) != (heights[1:] >= 0))
    shares = heights[crossed] / (heights[crossed] - heights[crossed + 1])
    return np.asarray(corners[crossed] + shares[:, None] * (corners[crossed + 1] - corners[crossed]))


def zoomed(x: Axis, y: Axis, window: Box | None) -> tuple[Axis, Axis]:
    return (x, y) if window is None else (Axis(window[0], window[2], x.name), Axis(window[1], window[3], y.name))
