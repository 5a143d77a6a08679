"""The plane through a network's input space in which its data are shown."""

from dataclasses import dataclass, replace

import numpy as np

from learnscope.core.arrays import Floats
from learnscope.core.memory import remembered
from learnscope.core.numbers import typeset
from learnscope.core.scene import Axis
from learnscope.data.dataset import Dataset
from learnscope.data.prepared import Prepared
from learnscope.views.geometry import padded_axis
from learnscope.views.look import COMPONENTS, Look

MOST_NAMED = 12  # classes, on an axis or in a legend


@dataclass(frozen=True, eq=False)
class Projection:
    """A place p in the plane is the point origin + p @ basis in the data's units. With one input, p₂ is free."""

    origin: Floats
    basis: Floats  # (2, inputs)
    inverse: Floats  # (inputs, 2)
    names: tuple[str, str]

    def lift(self, places: Floats) -> Floats:
        return self.origin + places @ self.basis

    def project(self, points: Floats) -> Floats:
        return (points - self.origin) @ self.inverse


def axes_of(problem: Prepared, look: Look) -> tuple[int, int]:
    return look.axes or (COMPONENTS if problem.train.inputs.shape[1] > 2 else (0, 1))


@remembered
def projection(problem: Prepared, axes: tuple[int, int]) -> Projection:
    train, scaler = problem.train, problem.input_scaler
    if axes == COMPONENTS:
        mean, directions, _ = problem.principal_plane
        names = ("principal component 1", "principal component 2")
        return Projection(scaler.unscaled(mean), directions * scaler.unit, (directions / scaler.unit).T, names)
    basis = (np.array(axes)[:, None] == np.arange(train.inputs.shape[1])).astype(np.float64)
    if train.inputs.shape[1] > 1:
        up = typeset(train.input_names[axes[1]])
    elif train.classes:
        up = "output" if problem.outputs == 1 else "class"
    else:
        up = train.target_names[0] if train.target_names else ""
    return Projection(scaler.mean * (1 - basis.sum(axis=0)), basis, basis.T, (typeset(train.input_names[axes[0]]), up))


def places(problem: Prepared, data: Dataset, axes: tuple[int, int]) -> Floats:
    """Where samples stand in the plane. With one input, as high as their target."""
    found = projection(problem, axes).project(problem.input_scaler.filled(data.inputs))
    if data.inputs.shape[1] == 1 and data.classes:
        found[:, 1] = np.array(problem.levels)[data.labels] if problem.outputs == 1 else data.labels
    elif data.inputs.shape[1] == 1 and data.target_names:
        found[:, 1] = data.values[:, 0]
    return found


@remembered
def extent(problem: Prepared, axes: tuple[int, int]) -> tuple[Axis, Axis]:
    points = np.vstack([places(problem, data, axes) for data in (problem.train, problem.test)])
    padding = 0.3 if len(points) <= 8 else 0.08
    x, y = (padded_axis(points[:, i], name, padding) for i, name in enumerate(projection(problem, axes).names))
    if problem.train.inputs.shape[1] == 1 and (classes := problem.train.classes) and len(classes) > 2:
        named = replace(y, name="", ticks=tuple(map(str, classes)))
        return x, named if len(classes) <= MOST_NAMED else replace(y, whole=True)
    spans = np.array([x.high - x.low, y.high - y.low])
    if problem.train.inputs.shape[1] == 1 or spans.max() > 1.5 * spans.min():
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
