"""Grid: the network's answer over the whole plane, shaded by its strength or flat."""

import numpy as np

from learnscope.core.arrays import Array
from learnscope.core.capabilities import Competes
from learnscope.core.numbers import show
from learnscope.core.scene import ColorBar, Raster, Scene
from learnscope.views import palette
from learnscope.views.geometry import box_of
from learnscope.views.plane import Plane, answers
from learnscope.views.projection import target_span

BANDS = 8  # of a regression's flat grid


def draw_grid(plane: Plane, scene: Scene) -> None:
    pixels = _answer_shades(plane, scene) if answers(plane.moment) else _winner_shades(plane)
    scene.layers["grid"] = Raster(pixels.reshape(1 if plane.is_curve else plane.side, -1, 4), box_of(plane.x, plane.y))


def _answer_shades(plane: Plane, scene: Scene) -> Array:
    response, train = plane.response, plane.problem.train
    low, high = target_span(plane.problem)
    flat = "flat" in plane.look.views or isinstance(plane.moment.learner, Competes)
    if train.classes and flat:
        return palette.class_shades(response.labels, np.full(len(response.labels), 0.8))
    if train.classes and plane.problem.outputs > 1:
        rival, own = top_two(response.outputs)
        return palette.class_shades(response.labels, 0.15 + 0.85 * (own - rival) / (high - low))
    title = "output" if train.classes else train.target_names[0]
    scene.color_bar = ColorBar(title, palette.SIGNED_BAR, show(low, 3), show(high, 3))
    shares = (response.outputs[:, 0] - low) / (high - low)
    return palette.signed_shades((np.floor(shares * BANDS) + 0.5) / BANDS if flat else shares)


def _winner_shades(plane: Plane) -> Array:
    """A pale colour for each unit's region."""
    assert isinstance(plane.moment.learner, Competes)
    winners = plane.moment.learner.winners(plane.moment.state, plane.problem, plane.points)
    return palette.class_shades(winners + winners // 10 * 3, np.full(len(winners), 0.25))


def top_two(values: Array) -> tuple[Array, Array]:
    """The second highest and the highest of each row."""
    second, first = np.full(len(values), -np.inf), values[:, 0]
    for column in values.T[1:]:
        second, first = np.maximum(second, np.minimum(first, column)), np.maximum(first, column)
    return second, first
