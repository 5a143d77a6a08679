"""A network at one moment, over the plane in which it is shown."""

from functools import cached_property

import numpy as np

from learnscope.core.arrays import Floats
from learnscope.core.capabilities import Competes, HasPhases, HasPrototypes, HasWeights, Predicts, Prototypes, Response
from learnscope.core.learner import Moment
from learnscope.core.notation import vector
from learnscope.core.numbers import show
from learnscope.data.prepared import Prepared
from learnscope.views.geometry import grid_points, line_in_plane, zoomed
from learnscope.views.look import COMPONENTS, Look
from learnscope.views.projection import axes_of, extent, projection

CURVE_POINTS = 400
FRAME_WORK = 12_000_000  # multiplications that a moving picture may cost


def answers(moment: Moment) -> bool:
    """Whether the network answers with classes or values. While it places its units it does not yet."""
    placing = isinstance(moment.learner, HasPhases) and moment.learner.phases(moment.state).present == 0
    return isinstance(moment.learner, Predicts) and not placing


def weight_count(moment: Moment) -> int:
    learner = moment.learner
    return sum(array.size for array in learner.get_weights(moment.state)) if isinstance(learner, HasWeights) else 1


class Plane:
    def __init__(self, moment: Moment, look: Look, finest: int | None = None):
        self.moment, self.look = moment, look
        self.problem: Prepared = moment.problem
        self.is_curve = self.problem.train.inputs.shape[1] == 1
        self.axes = axes_of(self.problem, look)
        self.projection = projection(self.problem, self.axes)
        self.x, self.y = zoomed(*extent(self.problem, self.axes), look.window)
        self._finest = finest or (320 if look.still else 128)

    @property
    def caption(self) -> str:
        train, parts = self.problem.train, []
        if self.axes == COMPONENTS:
            parts += ["Points are projected; the rest is a slice."]
        elif (others := train.inputs.shape[1] - 2) > 0:
            held = "the other input" if others == 1 else f"the {others} other inputs"
            parts += [f"A slice, with {held} held at the mean."]
        if len(train.target_names) > 1:
            parts += [f"The first of {len(train.target_names):,} outputs is shown."]
        return " ".join(parts)

    @cached_property
    def side(self) -> int:
        """The raster's resolution: as fine as the network's size allows."""
        work = weight_count(self.moment) + 20 * (self.problem.train.inputs.shape[1] + self.problem.outputs)
        work *= 4 if isinstance(self.moment.learner, HasPrototypes) else 1
        affordable = (FRAME_WORK * (8 if self.look.still else 1) / work) ** 0.5
        return max(8, self.look.coarsened(min(affordable, self._finest)))

    @cached_property
    def points(self) -> Floats:
        if self.is_curve:
            return np.linspace(self.x.low, self.x.high, CURVE_POINTS)[:, None]
        return self.grid(self.side)

    @cached_property
    def response(self) -> Response:
        return self.respond(self.points)

    @cached_property
    def prototypes(self) -> Prototypes:
        assert isinstance(self.moment.learner, HasPrototypes)
        return self.moment.learner.prototypes(self.moment.state, self.problem)

    @cached_property
    def seen_frame(self) -> tuple[Floats, Floats]:
        """The plane's origin and basis in the scaled space."""
        scaler = self.problem.input_scaler
        return scaler.scaled(self.projection.origin), self.projection.basis / scaler.unit

    def respond(self, points: Floats) -> Response:
        assert isinstance(self.moment.learner, Predicts)
        return self.moment.learner.respond(self.moment.state, self.problem, points)

    def grid(self, side: int) -> Floats:
        places = grid_points(self.x, self.y, side, (0, 1), np.zeros(2))
        return places if self.axes == (0, 1) and len(self.projection.origin) == 2 else self.projection.lift(places)

    def line(self, seen_weights: Floats) -> Floats:
        """A neuron's weights on the scaled inputs, as weights on the plane."""
        return line_in_plane(seen_weights, *self.seen_frame)

    def unit_places(self, points: Floats) -> Floats:
        """Where points of the scaled space stand. With one input, on the top edge."""
        found = self.projection.project(self.problem.input_scaler.unscaled(points))
        if self.is_curve:
            found[:, 1] = self.y.high - 0.02 * (self.y.high - self.y.low)
        return found

    def tell(self, place: Floats) -> list[str]:
        return [vector(place[:1] if self.is_curve else place), *self.tell_answer(self.projection.lift(place[None]))]

    def tell_answer(self, point: Floats) -> list[str]:
        learner, classes = self.moment.learner, self.problem.train.classes
        if answers(self.moment):
            response = self.respond(point)
            outputs = show(response.outputs[0, 0]) if self.problem.outputs == 1 else vector(response.outputs[0])
            return [f"Answer: {classes[response.labels[0]]}, with y = {outputs}" if classes else f"Answer: {outputs}"]
        if isinstance(learner, Competes):
            return [f"Nearest: unit {learner.winners(self.moment.state, self.problem, point)[0] + 1}"]
        return []
