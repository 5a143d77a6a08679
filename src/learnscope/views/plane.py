"""The plane in which a network's data are shown, and its answer sampled over that plane."""

from functools import cached_property

import numpy as np

from learnscope.core.arrays import Floats
from learnscope.core.capabilities import HasWeights, Predicts, Response
from learnscope.core.learner import Moment
from learnscope.core.numbers import typeset
from learnscope.core.scene import Axis
from learnscope.data.dataset import Dataset
from learnscope.data.prepared import Prepared
from learnscope.views.geometry import grid_points, padded_axis
from learnscope.views.look import Look
from learnscope.views.memory import remembered

CURVE_POINTS = 400
FRAME_WORK = 12_000_000  # multiplications that a moving picture may cost


class Plane:
    """With one input, the second axis is the target. With more than two, the rest are held at their means."""

    def __init__(self, moment: Moment, look: Look):
        self.moment, self.look = moment, look
        self.problem: Prepared = moment.problem
        self.is_curve = self.problem.train.inputs.shape[1] == 1
        self.axes = (0, 0) if self.is_curve else look.axes
        self.x, self.y = extent(self.problem, self.axes)

    @cached_property
    def side(self) -> int:
        """The raster's resolution: as fine as the network's size allows."""
        learner = self.moment.learner
        weights = sum(w.size for w in learner.get_weights(self.moment.state)) if isinstance(learner, HasWeights) else 1
        work = weights + 20 * (self.problem.train.inputs.shape[1] + self.problem.outputs)
        budget, finest = (8 * FRAME_WORK, 320) if self.look.still else (FRAME_WORK, 128)
        return int(np.clip((budget / work) ** 0.5, 8, finest))

    @cached_property
    def points(self) -> Floats:
        if self.is_curve:
            return np.linspace(self.x.low, self.x.high, CURVE_POINTS)[:, None]
        return self.grid(self.side)

    @cached_property
    def response(self) -> Response:
        assert isinstance(self.moment.learner, Predicts)
        return self.moment.learner.respond(self.moment.state, self.problem, self.points)

    def grid(self, side: int) -> Floats:
        return grid_points(self.x, self.y, side, self.axes, self.problem.input_scaler.mean)


def places(problem: Prepared, data: Dataset, axes: tuple[int, int]) -> Floats:
    """Where samples stand in the plane."""
    inputs = data.inputs[:, axes]
    inputs = np.where(np.isnan(inputs), problem.input_scaler.mean[list(axes)], inputs)
    if data.inputs.shape[1] > 1:
        return inputs
    if not data.classes:
        return np.column_stack([inputs[:, 0], data.values[:, 0]])
    heights = np.array(problem.levels)[data.labels] if problem.outputs == 1 else data.labels
    return np.column_stack([inputs[:, 0], heights])


@remembered
def extent(problem: Prepared, axes: tuple[int, int]) -> tuple[Axis, Axis]:
    points = np.vstack([places(problem, data, axes) for data in (problem.train, problem.test)])
    names = [typeset(problem.train.input_names[axis]) for axis in axes]
    if problem.train.inputs.shape[1] == 1:
        names[1] = (
            ("output" if problem.outputs == 1 else "class") if problem.train.classes else problem.train.target_names[0]
        )
    padding = 0.3 if len(points) <= 8 else 0.08
    x, y = (padded_axis(points[:, i], names[i], padding) for i in range(2))
    spans = np.array([x.high - x.low, y.high - y.low])
    if problem.train.inputs.shape[1] == 1 or spans.max() > 2 * spans.min():
        return x, y
    # Axes of like size get the same scale, so that angles and circles look true.
    more = (spans.max() - spans) / 2
    return Axis(x.low - more[0], x.high + more[0], x.name), Axis(y.low - more[1], y.high + more[1], y.name)


@remembered
def target_span(problem: Prepared) -> tuple[float, float]:
    """The lowest and highest of what the first output should answer."""
    if problem.train.classes:
        return problem.levels
    axis = padded_axis(problem.train.values[:, 0], "", padding=0)
    return axis.low, axis.high
