"""Small pictures by which a data set or an objective is chosen."""

from functools import cache, partial

from learnscope.core.scene import Points, Scene
from learnscope.data.generators import dataset
from learnscope.evolution.objectives import objective
from learnscope.views import palette
from learnscope.views.geometry import padded_axis
from learnscope.views.landscape import objective_relief, variable_axis


@cache
def data_thumbnail(name: str) -> Scene:
    data = dataset(name, size=110, noise=0.08)
    x, y = (padded_axis(column, "", 0.12) for column in data.inputs.T)
    scene = Scene("drawing", x, y)
    if not data.classes:
        scene.layers["points"] = Points(data.inputs, palette.BLUE, radius=1.2)
    for label in range(len(data.classes or ())):
        scene.layers[str(label)] = Points(data.inputs[data.labels == label], palette.class_color(label), radius=1.2)
    return scene


@cache
def objective_thumbnail(name: str) -> Scene:
    chosen = objective(name)
    scene = Scene("drawing", variable_axis(chosen, 0), variable_axis(chosen, 1))
    scene.layers["map"] = objective_relief(chosen, scene.x, scene.y, (0, 1), 64, (0.0, 0.0)).shading
    return scene


FEATURED_DATA = ("moons", "ring", "xor-clouds", "spirals")
FEATURED_SHAPES = ("square", "triangle", "band", "uneven")
FEATURED_OBJECTIVES = ("himmelblau", "sine", "ripples", "rastrigin")
THUMBNAILS = {
    **{name: partial(data_thumbnail, name) for name in FEATURED_DATA + FEATURED_SHAPES},
    **{name: partial(objective_thumbnail, name) for name in FEATURED_OBJECTIVES},
}
