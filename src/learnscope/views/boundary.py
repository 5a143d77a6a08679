"""Boundary: where the answer changes. With one input, the network's curve over the samples."""

import numpy as np

from learnscope.core.arrays import Floats
from learnscope.core.scene import Key, Lines, Scene
from learnscope.views.geometry import contours, joined
from learnscope.views.grid import top_two
from learnscope.views.linearity import has_pocket
from learnscope.views.plane import Plane
from learnscope.views.projection import target_span
from learnscope.views.samples import heights


def draw_boundary(plane: Plane, scene: Scene) -> None:
    if plane.is_curve or plane.problem.train.classes:
        scene.layers["boundary"] = Lines(boundary(plane), width=2.2)
        scene.legend.append(
            Key("network" if plane.is_curve else "pocket's line" if has_pocket(plane.moment) else "boundary")
        )
    else:
        scene.layers["boundary"] = Lines(boundary(plane), width=1, opacity=0.6)
        scene.legend.append(Key("equal output"))


def boundary(plane: Plane) -> Floats:
    response, classes = plane.response, plane.problem.train.classes
    if plane.is_curve:
        return np.column_stack([plane.points[:, 0], heights(plane, response)])

    def curves(values: Floats, *levels: float) -> Floats:
        return contours(plane.x, plane.y, values.reshape(plane.side, plane.side), levels)

    if not classes:
        return curves(response.outputs[:, 0], *np.linspace(*target_span(plane.problem), 9)[1:-1])
    if plane.problem.outputs == 1:
        return curves(response.evidence[:, 0], 0.0)
    # A class's region ends where its lead over the best of the others falls to zero.
    second, first = top_two(response.evidence)
    winners = np.flatnonzero(np.bincount(response.labels))[:-1]  # the last is outlined by the others
    return joined(curves(response.evidence[:, k] - np.where(response.labels == k, second, first), 0.0) for k in winners)
