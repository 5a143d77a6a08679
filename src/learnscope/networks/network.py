"""What the supervised networks have in common, on the Python side of their kernels."""

import math
from abc import abstractmethod
from itertools import pairwise
from typing import Any, ClassVar, Literal, Self

import numpy as np
from numpy.random import Generator

from learnscope.core import limits
from learnscope.core.arrays import Floats, finite_array, records
from learnscope.core.capabilities import Response
from learnscope.core.clock import new_clock
from learnscope.core.errors import InputError, quoted
from learnscope.core.explanation import Card, vector
from learnscope.core.learner import Learner, State
from learnscope.core.numbers import counted, show
from learnscope.core.settings import setting
from learnscope.data.dataset import Dataset
from learnscope.data.prepared import Preparation, Prepared
from learnscope.networks import epochs
from learnscope.networks.epochs import Exam

RATES = (0, 0.0001, 0.0003, 0.001, 0.002, 0.003, 0.005, 0.01, 0.02, 0.03, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1, 2, 3)


class Network(Learner):
    step_name: ClassVar[str] = "sample"
    round_name: ClassVar[str] = "epoch"
    metric_names: ClassVar[tuple[str, ...]] = epochs.METRICS

    learning_rate: float | None = setting(
        None,
        "Learning rate",
        "The size of each change of the weights. Unless given, it is chosen to suit the task.",
        symbol="ε",
        ge=0,
        live=True,
        group="Learning",
        stops=RATES,
    )
    rate_growth: float = setting(
        0.0,
        "Rate growth",
        "After each epoch the learning rate grows towards 1: ε ← ε + c (1 − ε).",
        symbol="c",
        ge=0,
        le=1,
        live=True,
    )
    epochs: int = setting(
        500, "Epochs", "The planned length.", ge=0, le=10**12, live=True, shown=lambda settings: False
    )
    target_error: float | None = setting(
        None,
        "Stop at error",
        "Stop when the training error is this low.",
        unset="never",
        ge=0,
        live=True,
        group="Learning",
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

    @abstractmethod
    def _suited_to(self, data: Dataset, test: Dataset | None, options: Preparation, seed: int) -> tuple[Self, Prepared]:
        """The network with outputs that suit the task, and the data coded for those outputs."""

    @abstractmethod
    def _sizes(self, problem: Prepared) -> list[int]:
        """The number of inputs, then of the neurons in each layer."""

    @abstractmethod
    def _empty_state(self, problem: Prepared) -> State: ...

    @abstractmethod
    def _model(self, state: State, problem: Prepared) -> Any:
        """The NamedTuple that this network's kernels take."""

    @abstractmethod
    def _dividing_potential(self) -> float:
        """The potential at which a single output changes from one class to the other."""

    @abstractmethod
    def get_weights(self, state: State) -> list[Floats]: ...

    @abstractmethod
    def put_weights(self, state: State, problem: Prepared, weights: list[Floats]) -> None: ...

    def pose(self, subject: Any, seed: int, **options: Any) -> tuple[Self, Prepared]:
        if not isinstance(subject, Dataset):
            raise InputError(f"A network learns from a data set, not from {quoted(subject)}.")
        if subject.task is None:
            raise InputError("This network needs targets, and the data have none.")
        if subject.classes and len(subject.classes) == 1:
            raise InputError(
                f"Every row has the class {quoted(subject.classes[0])}; "
                "choose another target, or make the task a regression."
            )
        test = options.pop("test", None)
        learner, problem = self._suited_to(subject, test, Preparation(**options), seed)
        learner = learner.completed(problem)
        sizes = learner._sizes(problem)
        weights = sum((1 + inputs) * units for inputs, units in pairwise(sizes))
        limits.check("The network", weights, "weights", limits.WEIGHTS)
        return learner, problem

    def start(self, problem: Prepared, rng: Generator) -> State:
        progress = records(rate=np.float64, error_sum=np.float64, sample=np.int64)
        progress["rate"] = self.learning_rate
        order = np.arange(len(problem.train), dtype=np.int64)
        state = {"clock": new_clock(), "progress": progress, "order": order, **self._empty_state(problem)}
        weights = self.get_weights(state)
        if self.start_weights == "random":
            for layer in weights:
                reach = self._reach(layer.shape[1] - 1) if self.weight_range is None else self.weight_range
                layer[:] = rng.uniform(-reach, reach, layer.shape)
        self.put_weights(state, problem, weights)
        return state

    def learn(
        self, state: State, problem: Prepared, rng: Generator, steps: int, curve: Floats, heed_stop: bool
    ) -> None:
        plan = epochs.Plan(problem.options.shuffle, self.rate_growth, self._error_to_reach(), heed_stop)
        model, exam = self._model(state, problem), self._exam(problem)
        epochs.train(model, exam, plan, state["clock"], state["progress"], state["order"], rng, steps, curve)

    def measure(self, state: State, problem: Prepared) -> Floats:
        model, exam = self._model(state, problem), self._exam(problem)
        return np.array([*epochs.score(model, exam, exam.train), *epochs.score(model, exam, exam.test)])

    def respond(self, state: State, problem: Prepared, inputs: Floats) -> Response:
        potentials, outputs = np.empty((2, len(inputs), problem.outputs))
        labels = np.empty(len(inputs), np.int64)
        divide = sum(problem.levels) / 2
        epochs.answer_all(self._model(state, problem), problem.seen(inputs), divide, potentials, outputs, labels)
        if not problem.train.classes:
            return Response(problem.target_scaler.unscaled(outputs), potentials, labels)
        return Response(outputs, potentials - self._dividing_potential(), labels)

    def round_length(self, problem: Prepared) -> int:
        return len(problem.train)

    def steps_left(self, state: State, problem: Prepared) -> int:
        clock = state["clock"][0]
        return (self.epochs - int(clock.rounds)) * len(problem.train) - int(clock.cursor)

    def adjust(self, state: State, changed: frozenset[str]) -> None:
        if "learning_rate" in changed:
            state["progress"]["rate"] = self.learning_rate

    def current_rates(self, state: State) -> dict[str, float]:
        return {"Learning rate ε": float(state["progress"][0].rate)}

    def stop_rule(self) -> str:
        return f"the error is down to {show(self.target_error)}" if self.target_error else "no mistake is left"

    def advice_on_divergence(self, problem: Prepared) -> str:
        scale = " or scale the data" if problem.options.scaling == "none" else ""
        return f"restart with a smaller learning rate{scale}"

    def check_weights(self, state: State, weights: object) -> list[Floats]:
        shapes = [layer.shape for layer in self.get_weights(state)]
        if not isinstance(weights, list | tuple | np.ndarray) or len(weights) != len(shapes):
            raise InputError(
                f"The weights must be a list of {counted(len(shapes), 'array')}, "
                f"shaped {', '.join(map(str, shapes))}, with the bias first in each row."
            )
        return [
            finite_array(layer, f"The weights of layer {number}", shape)
            for number, (layer, shape) in enumerate(zip(weights, shapes, strict=True), 1)
        ]

    def _with_defaults(self, **defaults: Any) -> Self:
        return self.changed(**{name: value for name, value in defaults.items() if getattr(self, name) is None})

    def _reach(self, inputs: int) -> float:
        """Many inputs get smaller weights, so that no neuron begins saturated."""
        return min(1.0, 2.0 / math.sqrt(inputs))

    def _error_to_reach(self) -> float:
        return -1.0 if self.target_error is None else self.target_error

    def _exam(self, problem: Prepared) -> Exam:
        units = np.ones(problem.outputs) if problem.train.classes else problem.target_scaler.unit
        potentials, outputs = np.empty((2, epochs.BLOCK, problem.outputs))
        return Exam(problem.train_rows, problem.test_rows, sum(problem.levels) / 2, units, potentials, outputs)


def stable_rate(problem: Prepared, share: float) -> float:
    """A round learning rate, about `share` of that at which one linear neuron would begin to diverge."""
    largest = 1 + float(np.einsum("ij,ij->i", problem.train_rows.inputs, problem.train_rows.inputs).max())
    return float(f"{share * 2 / largest:.1g}")


def tell_sample(before: State, after: State, problem: Prepared) -> tuple[str, Card, dict[str, Any]]:
    """The title, first card and first values of any network's explanation."""
    clock, sample = before["clock"][0], int(after["progress"][0].sample)
    x, d = problem.train_rows.inputs[sample].copy(), problem.train_rows.wanted[sample].copy()
    title = f"Epoch {clock.rounds + 1:,}, step {clock.cursor + 1:,} of {len(problem.train):,}"
    heading = f"Training sample {sample + 1:,}" + (", scaled" if problem.scaled else "")
    card = Card(heading, (f"x = {vector(x)}, wanted d = {show(d[0]) if len(d) == 1 else vector(d)}",))
    return title, card, {"sample": sample, "x": x, "d": d, "rate": float(before["progress"][0].rate)}
