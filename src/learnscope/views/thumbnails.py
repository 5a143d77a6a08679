"""Small pictures by which a data set or an objective is chosen."""

from functools import partial

import numpy as np

from learnscope.core.scene import Lines, Points, Scene
from learnscope.data.dataset import Dataset
from learnscope.data.generators import SOURCES, dataset
from learnscope.data.prepared import principal_directions
from learnscope.data.scaling import fit_scaler
from learnscope.evolution.objectives import Objective, objective
from learnscope.views import palette
from learnscope.views.geometry import padded_axis
from learnscope.views.landscape import objective_relief, variable_axis


def data_thumbnail(name: str) -> Scene:
    return samples_thumbnail(dataset(name, size=110, noise=0.08))


def samples_thumbnail(data: Dataset) -> Scene:
    places = data.inputs
    if places.shape[1] == 1:
        places = np.hstack([places, data.values])
    elif places.shape[1] > 2:
        centered = fit_scaler(places, "standard", (0, 1)).scaled(places)
        places = centered @ principal_directions(centered)[0].T
    x, y = (padded_axis(column, "", 0.12 if len(data) > 4 else 0.4) for column in places.T)
    radius = 4.0 if len(data) <= 4 else 1.2 if len(data) < 500 else 0.6
    scene = Scene("drawing", x, y)
    if not data.classes:
        scene.layers["points"] = Points(places, palette.BLUE, radius=radius)
    for label in range(len(data.classes or ())):
        scene.layers[str(label)] = Points(places[data.labels == label], palette.class_color(label), radius=radius)
    return scene


def objective_thumbnail(name: str) -> Scene:
    return relief_thumbnail(objective(name))


def relief_thumbnail(chosen: Objective) -> Scene:
    scene = Scene("drawing", variable_axis(chosen, 0), variable_axis(chosen, 1))
    scene.layers["map"] = objective_relief(chosen, scene.x, scene.y, (0, 1), 64, (0.0,) * chosen.dimensions).shading
    return scene


def curve_thumbnail(chosen: Objective) -> Scene:
    x = variable_axis(chosen, 0)
    places = np.linspace(x.low, x.high, 200)[:, None]
    values = chosen.values(places)
    curve = Lines(np.column_stack([places, values]), palette.BLUE, width=2)
    return Scene("drawing", x, padded_axis(values, "", 0.12), layers={"objective": curve})


FEATURED_DATA = ("moons", "ring", "xor-clouds", "spirals")
FEATURED_SHAPES = ("square", "triangle", "band", "uneven")
FEATURED_OBJECTIVES = ("himmelblau", "sine", "ripples", "rastrigin")
THUMBNAILS = {
    **{f"menu {name}": partial(data_thumbnail, name) for name in SOURCES},
    **{name: partial(data_thumbnail, name) for name in FEATURED_DATA + FEATURED_SHAPES},
    **{name: partial(objective_thumbnail, name) for name in FEATURED_OBJECTIVES},
}
