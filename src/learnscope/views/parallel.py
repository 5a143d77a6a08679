"""Parallel coordinates: an upright axis for each variable, and a line across them for each individual."""

import numpy as np

from learnscope.core.arrays import Floats
from learnscope.core.capabilities import HasPopulation
from learnscope.core.learner import Moment
from learnscope.core.scene import Axis, Key, Lines, Scene
from learnscope.views import palette
from learnscope.views.look import Look

MOST_VARIABLES = 100
MOST_CORNERS = 2500


def parallel_coordinates(moment: Moment, look: Look) -> Scene:
    assert isinstance(moment.learner, HasPopulation)
    objective, points = moment.problem, moment.learner.get_population(moment.state)[0]
    count, demes = min(objective.dimensions, MOST_VARIABLES), moment.learner.deme_rows()
    alike = np.ptp(objective.low) == np.ptp(objective.high) == 0
    y = Axis(0, 1, "share of its range")
    if alike:
        y = Axis(float(objective.low[0]), float(objective.high[0]), "coordinate")

    def lines(rows: Floats) -> Floats:
        heights = (rows if alike else (rows - objective.low) / (objective.high - objective.low))[:, :count]
        strokes = np.stack([np.broadcast_to(np.arange(1.0, count + 1), heights.shape), heights], axis=2)
        return np.pad(strokes, ((0, 0), (0, 1), (0, 0)), constant_values=np.nan).reshape(-1, 2)

    scene = Scene(
        "plane",
        Axis(1, count, "variable", whole=True),
        y,
        "The population in parallel coordinates.",
        title="All variables",
    )
    stride = -(-len(points) * count // MOST_CORNERS)
    for deme, (first, end) in enumerate(demes):
        color = palette.class_color(deme) if len(demes) > 1 else palette.BLUE
        scene.layers[f"deme {deme}"] = Lines(lines(points[first:end:stride]), color, width=0.9, opacity=0.35)
    scene.layers["best"] = Lines(lines(moment.learner.get_best(moment.state).point[None]), palette.GOLD, width=2.5)
    scene.legend = [Key("best so far", palette.GOLD)]
    scene.caption = f"One individual in {stride}." if stride > 1 else ""
    scene.caption += f" The first {count} variables." if count < objective.dimensions else ""
    return scene
