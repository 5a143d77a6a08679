"""What the networks that answer with classes or values have in common."""

import math
from abc import abstractmethod
from collections.abc import Sequence
from typing import Literal

import numpy as np
from numpy.random import Generator

from learnscope.core.arrays import Floats
from learnscope.core.capabilities import Place, Response, WeightTitle
from learnscope.core.learner import State, copy_state
from learnscope.core.settings import setting
from learnscope.data.prepared import Prepared, Rows
from learnscope.networks.measuring import answer_all, score_trials
from learnscope.networks.network import RATES, Network, require_targets
from learnscope.networks.schedules import Ramp


class Answering(Network):
    def check_problem(self, problem: Prepared) -> None:
        require_targets(problem.train)
        super().check_problem(problem)

    def _dividing_potential(self) -> float:
        """The potential at which a single output changes from one class to the other."""
        return 0.0

    def respond(self, state: State, problem: Prepared, inputs: Floats) -> Response:
        potentials, outputs = np.empty((2, len(inputs), problem.outputs))
        labels = np.empty(len(inputs), np.int64)
        divide = sum(problem.levels) / 2
        answer_all(self._model(state, problem), problem.seen(inputs), divide, potentials, outputs, labels)
        if not problem.train.classes:
            return Response(problem.target_scaler.unscaled(outputs), potentials, labels)
        potentials -= self._dividing_potential()
        return Response(outputs, potentials, labels)

    def scaled_outputs(self, state: State, problem: Prepared, inputs: Floats) -> Floats:
        outputs = self.respond(state, problem, inputs).outputs
        return outputs if problem.train.classes else problem.target_scaler.scaled(outputs)


class Descending(Answering):
    """Its neurons, in `state["weights"]`, learn by going down the error."""

    learning_rate: float | None = setting(
        None,
        "Learning rate",
        "The size of each change of the weights. Unless given, it is chosen to suit the task.",
        symbol="ε",
        ge=0,
        live=True,
        group="Learning",
        stops=(*RATES, 2, 3),
        shown=lambda settings: getattr(settings, "solver", "delta") == "delta",
    )

    @abstractmethod
    def _flat_index(self, state: State, place: Place) -> int:
        """Where a weight lies in `state["weights"]`."""

    def scores_over(
        self, state: State, problem: Prepared, places: Sequence[Place], trials: Floats, stride: int = 1
    ) -> Floats:
        trial, exam, scores = copy_state(state), self._exam(problem), np.empty((len(trials), 2))
        trial.pop("pocket", None)  # the surface is that of the weights which are learning
        exam = exam._replace(train=Rows._make(np.ascontiguousarray(part[::stride]) for part in exam.train))
        indices = np.array([self._flat_index(trial, place) for place in places])
        score_trials(
            self._model(trial, problem),
            exam,
            trial["weights"].reshape(-1),
            indices,
            np.array(trials, order="C"),
            scores,
        )
        return scores

    def _ramps(self, state: State) -> list[Ramp]:
        return [Ramp("learning_rate", self.learning_rate or 0.0)]


class Layered(Descending):
    """Layers of neurons that each weigh the layer below and add a bias."""

    rate_growth: float = setting(
        0.0,
        "Rate growth",
        "After each epoch the learning rate grows towards 1: ε ← ε + c (1 − ε).",
        symbol="c",
        ge=0,
        le=1,
        live=True,
    )
    start_weights: Literal["random", "zeros"] = setting("random", "Start weights", "How the weights begin.")
    weight_range: float | None = setting(
        None,
        "Weight range",
        "Random weights begin between −r and r. Unless given, r suits the number of inputs.",
        symbol="r",
        unset="automatic",
        ge=0,
        le=1_000_000,
        shown=lambda settings: settings.start_weights == "random",
    )

    def weight_titles(self, problem: Prepared) -> list[WeightTitle]:
        count = len(self.shapes(problem))
        return [neuron_title("Output layer" if n == count else f"Hidden layer {n}", n) for n in range(1, count + 1)]

    def links(self, state: State) -> list[Floats]:
        return [layer[:, 1:] for layer in self.get_weights(state)]

    def first_layer(self, state: State) -> Floats:
        return self.get_weights(state)[0]

    def _first_weights(self, state: State, problem: Prepared, rng: Generator) -> list[Floats]:
        return [self.random_layer(shape, rng) for shape in self.shapes(problem)]

    def random_layer(self, shape: tuple[int, ...], rng: Generator) -> Floats:
        if self.start_weights == "zeros":
            return np.zeros(shape)
        reach = self._reach(shape[1] - 1) if self.weight_range is None else self.weight_range
        return rng.uniform(-reach, reach, shape)

    def _reach(self, inputs: int) -> float:
        """Many inputs get smaller weights, so that no neuron begins saturated."""
        return min(1.0, 2.0 / math.sqrt(inputs))

    def _rate_growth(self) -> float:
        return self.rate_growth


def neuron_title(title: str, layer: int) -> WeightTitle:
    return WeightTitle(title, layer, "w", first=0)


def stable_rate(problem: Prepared, share: float) -> float:
    """A round learning rate, about `share` of that at which one linear neuron would begin to diverge."""
    largest = 1 + float(np.einsum("ij,ij->i", problem.train_rows.inputs, problem.train_rows.inputs).max())
    return float(f"{share * 2 / largest:.1g}")
