"""Voronoi cells: for each unit, the part of the plane that is nearer to it than to any other."""

import numpy as np

from learnscope.core.arrays import Floats, Ints
from learnscope.core.jit import inline, kernel
from learnscope.core.scene import Key, Lines, Scene
from learnscope.views.plane import Plane

MOST_CELLS = 1000
MOST_CORNERS = 64


def draw_cells(plane: Plane, scene: Scene) -> None:
    points = plane.prototypes.points
    if len(points) > MOST_CELLS:
        scene.caption += f" Cells are drawn for up to {MOST_CELLS:,} units."
        return
    # The picture is taken as the unit square, in which −½‖x − w‖² is linear but for a term that all units share.
    low, span = np.array([plane.x.low, plane.y.low]), np.array([plane.x.high - plane.x.low, plane.y.high - plane.y.low])
    origin, basis = plane.seen_frame
    offsets = points - (origin + low @ basis)
    nearness = np.column_stack([-0.5 * (offsets * offsets).sum(axis=1), offsets @ (span[:, None] * basis).T])
    corners, counts = cells(nearness)
    closed = np.where(np.arange(MOST_CORNERS + 2)[:, None] <= counts[:, None, None], corners, np.nan)
    outline = closed[np.arange(MOST_CORNERS + 2) <= counts[:, None] + 1]
    scene.layers["cells"] = Lines(low + span * outline, "muted", width=1, opacity=0.75)
    scene.legend.append(Key("Voronoi cell", "muted"))


def cells(nearness: Floats) -> tuple[Floats, Ints]:
    """Where in the unit square each of some linear functions is the highest: the corners, closed, and their number."""
    corners, counts = np.full((len(nearness), MOST_CORNERS + 2, 2), np.nan), np.zeros(len(nearness), np.int64)
    corners[:, :5] = [(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)]
    _cut_cells(nearness, corners, counts, np.empty((MOST_CORNERS + 2, 2)))
    return corners, counts


@kernel
def _cut_cells(nearness: Floats, corners: Floats, counts: Ints, spare: Floats) -> None:
    for unit in range(len(nearness)):
        count, own = 4, nearness[unit]
        for rival in nearness:
            count = _cut(corners[unit], count, own[0] - rival[0], own[1] - rival[1], own[2] - rival[2], spare)
        counts[unit] = count if count else -1


@inline
def _cut(polygon: Floats, count: int, bias: float, across: float, up: float, spare: Floats) -> int:
    """Keep the part of a closed convex polygon where bias + across·x + up·y ≥ 0. Returns its number of corners."""
    kept, outside = 0, False
    for k in range(count):
        outside |= bias + across * polygon[k, 0] + up * polygon[k, 1] < 0
    if not outside:
        return count
    for k in range(count):
        x, y, next_x, next_y = polygon[k, 0], polygon[k, 1], polygon[k + 1, 0], polygon[k + 1, 1]
        here, there = bias + across * x + up * y, bias + across * next_x + up * next_y
        if here >= 0 and kept < MOST_CORNERS:
            spare[kept, 0], spare[kept, 1] = x, y
            kept += 1
        if (here >= 0) != (there >= 0) and kept < MOST_CORNERS:
            share = here / (here - there)
            spare[kept, 0], spare[kept, 1] = x + share * (next_x - x), y + share * (next_y - y)
            kept += 1
    for k in range(kept + 1 if kept else 0):
        polygon[k, 0], polygon[k, 1] = spare[k % kept, 0], spare[k % kept, 1]
    return kept
