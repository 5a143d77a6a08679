"""Grid: the network's answer over the whole plane, shaded by its strength."""

import numpy as np

from learnscope.core.numbers import show
from learnscope.core.scene import ColorBar, Raster, Scene
from learnscope.views import palette
from learnscope.views.geometry import box_of
from learnscope.views.plane import Plane, target_span


def draw_grid(plane: Plane, scene: Scene) -> None:
    response, train = plane.response, plane.problem.train
    low, high = target_span(plane.problem)
    if train.classes and plane.problem.outputs > 1:
        own = np.take_along_axis(response.outputs, response.labels[:, None], axis=1)[:, 0]
        rival = np.partition(response.outputs, -2, axis=1)[:, -2]
        pixels = palette.class_shades(response.labels, 0.15 + 0.85 * (own - rival) / (high - low))
    else:
        pixels = palette.signed_shades((response.outputs[:, 0] - low) / (high - low))
        title = "output" if train.classes else train.target_names[0]
        scene.color_bar = ColorBar(title, palette.SIGNED_BAR, show(low, 3), show(high, 3))
    rows = 1 if plane.is_curve else plane.side
    scene.layers["grid"] = Raster(pixels.reshape(rows, -1, 4), box_of(plane.x, plane.y))
