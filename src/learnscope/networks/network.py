"""What all networks have in common, on the Python side of their kernels."""

import math
from abc import abstractmethod
from typing import Any, ClassVar, Self

import numpy as np
from numpy.random import Generator

from learnscope.core import limits
from learnscope.core.arrays import Floats, finite_array, records
from learnscope.core.capabilities import Phases, WeightTitle
from learnscope.core.clock import curve_row, is_measured, new_clock
from learnscope.core.errors import InputError, quoted
from learnscope.core.learner import Learner, State
from learnscope.core.numbers import counted, show
from learnscope.core.settings import setting
from learnscope.data.dataset import Dataset
from learnscope.data.prepared import Preparation, Prepared
from learnscope.networks.epochs import Course, train
from learnscope.networks.measuring import BLOCK, METRICS, Exam, examine
from learnscope.networks.schedules import Ramp, lay, new_schedules, value_at

RATES = (0, 0.0001, 0.0003, 0.001, 0.002, 0.003, 0.005, 0.01, 0.02, 0.03, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 0.9, 1)


def planned_epochs(default: int) -> Any:
    return setting(
        default,
        "Epochs",
        "The planned length, all phases together. Decaying rates are laid over it.",
        ge=0,
        le=10**10,
        live=True,
        group="Learning",
        shown=lambda settings: settings.follows_plan,
    )


class Network(Learner):
    """Some first place their units without looking at the targets. `border` is the epoch at which that ends."""

    step_name: ClassVar[str] = "sample"
    round_name: ClassVar[str] = "epoch"
    metric_names: ClassVar[tuple[str, ...]] = METRICS
    rate_names: ClassVar[tuple[str, ...]] = ("Learning rate",)

    epochs: int = planned_epochs(500)
    target_error: float | None = setting(
        None,
        "Stop at error",
        "Stop when the training error is this low; for Kohonen networks and maps, the quantization error.",
        unset="never",
        ge=0,
        live=True,
        group="Learning",
    )

    @abstractmethod
    def _suited_to(self, data: Dataset, test: Dataset | None, options: Preparation, seed: int) -> tuple[Self, Prepared]:
        """The network with outputs that suit the task, and the data coded for those outputs."""

    @abstractmethod
    def shapes(self, problem: Prepared) -> list[tuple[int, ...]]:
        """Of the arrays of weights."""

    @abstractmethod
    def _empty_state(self, problem: Prepared) -> State: ...

    @abstractmethod
    def _first_weights(self, state: State, problem: Prepared, rng: Generator) -> list[Floats]: ...

    @abstractmethod
    def _ramps(self, state: State) -> list[Ramp]:
        """The present phase's rate and, for a map, radius."""

    @abstractmethod
    def _model(self, state: State, problem: Prepared) -> Any:
        """The NamedTuple that this network's kernels take."""

    @abstractmethod
    def get_weights(self, state: State) -> list[Floats]: ...

    @abstractmethod
    def put_weights(self, state: State, problem: Prepared, weights: list[Floats]) -> None: ...

    def _border(self) -> int:
        return 0

    def _cross_border(self, state: State, problem: Prepared) -> None:
        """What is done once, when the units are placed."""

    def _rate_growth(self) -> float:
        return 0.0

    def _error_to_reach(self) -> float:
        return -1.0 if self.target_error is None else self.target_error

    @property
    def stops_by_itself(self) -> bool:
        return self._error_to_reach() >= 0

    def pose(self, subject: Any, seed: int, **options: Any) -> tuple[Self, Prepared]:
        if not isinstance(subject, Dataset):
            raise InputError(f"A network learns from a data set, not from {quoted(subject)}.")
        test = options.pop("test", None)
        learner, problem = self._suited_to(subject, test, Preparation(**options), seed)
        learner = learner.completed(problem)
        learner.check_problem(problem)
        return learner, problem

    def check_problem(self, problem: Prepared) -> None:
        limits.check("The network", sum(map(math.prod, self.shapes(problem))), "weights", limits.WEIGHTS)

    def is_sound(self, state: State, problem: Prepared) -> bool:
        is_an_order = np.array_equal(np.sort(state["order"]), np.arange(len(problem.train)))
        return is_an_order and all(np.isfinite(array).all() for array in self.get_weights(state))

    def take_samples(self, state: State, problem: Prepared) -> None:
        """The epoch under way is given up, and what is left of the decays is laid over the new epochs."""
        state["order"], state["clock"]["cursor"] = np.arange(len(problem.train), dtype=np.int64), 0
        self.adjust(state, problem, frozenset({"epochs", "samples"}))

    def blank_state(self, problem: Prepared) -> State:
        return {
            "clock": new_clock(),
            "now": records(sample=np.int64, rate=float, radius=float, ends_epoch=np.bool_, error_sum=float),
            "order": np.arange(len(problem.train), dtype=np.int64),
            "schedules": new_schedules(),
            "border": np.zeros(1, np.int64),
            **self._empty_state(problem),
        }

    def start(self, problem: Prepared, rng: Generator) -> State:
        state = self.blank_state(problem)
        self.put_weights(state, problem, self._first_weights(state, problem, rng))
        state["border"][0] = self._border()
        self._lay_ramps(state)
        return state

    def learn(
        self, state: State, problem: Prepared, rng: Generator, steps: int, curve: Floats, heed_stop: bool
    ) -> None:
        """Stops early at the border too, so that each phase can be seen."""
        placing = is_placing(state)
        course = Course(
            **{name: state[name] for name in ("clock", "now", "order", "schedules")},
            shuffle=problem.options.shuffle,
            rate_growth=self._rate_growth(),
            target_error=-1.0 if placing else self._error_to_reach(),
            heed_stop=heed_stop,
        )
        steps = min(steps, steps_to(state, state["border"][0])) if placing else steps
        self._train(state, problem, course, rng, steps, curve)
        if placing and not is_placing(state):
            self._cross_border(state, problem)
            self._lay_ramps(state)
            if is_measured(epoch := int(state["border"][0])):
                curve[curve_row(epoch), 1:] = self.measure(state, problem)

    def measure(self, state: State, problem: Prepared) -> Floats:
        exam = self._exam(problem)
        examine(self._model(state, problem), exam)
        return exam.metrics

    def round_length(self, problem: Prepared) -> int:
        return len(problem.train)

    def steps_left(self, state: State, problem: Prepared) -> int:
        return steps_to(state, self.epochs)

    def adjust(self, state: State, problem: Prepared, changed: frozenset[str]) -> None:
        if is_placing(state):
            state["border"][0] = max(self._border(), state["clock"][0].rounds + 1)
        step = int(state["clock"][0].step)
        for schedule, ramp in zip(state["schedules"], self._ramps(state), strict=False):
            if changed & {ramp.setting, "epochs", "decay"}:
                value = ramp.first if ramp.setting in changed else value_at(schedule, step)
                lay(schedule, ramp, value, step, steps_to(state, ramp.end))

    def current_rates(self, state: State) -> dict[str, float]:
        rates = [value_at(schedule, int(state["clock"][0].step)) for schedule in state["schedules"]]
        return dict(zip(self.rate_names, rates[: len(self._ramps(state))], strict=False))

    def stop_rule(self) -> str:
        return f"the error is down to {show(self.target_error)}" if self.target_error else "no mistake is left"

    def advice_on_divergence(self, problem: Prepared) -> str:
        scale = " or scale the data" if problem.options.scaling == "none" else ""
        return f"restart with a smaller learning rate{scale}"

    def settings_to_keep_weights(self) -> dict[str, Any]:
        return {}

    def public_weights(self, weights: list[Floats]) -> Any:
        return weights

    def check_weights(self, problem: Prepared, weights: object) -> list[Floats]:
        shapes = self.shapes(problem)
        if not isinstance(weights, list | tuple | np.ndarray) or len(weights) != len(shapes):
            shaped = ", ".join(map(str, shapes))
            raise InputError(f"The weights must be a list of {counted(len(shapes), 'array')}, shaped {shaped}.")
        titles = [table.title for table in self.weight_titles(problem)]
        arrays = [finite_array(*given) for given in zip(weights, titles, shapes, strict=True)]
        if max(np.abs(array).max() for array in arrays) > limits.WEIGHT_SIZE:
            raise InputError(f"Weights must lie within ±{limits.WEIGHT_SIZE:g}.")
        return arrays

    @abstractmethod
    def weight_titles(self, problem: Prepared) -> list[WeightTitle]: ...

    def _train(
        self, state: State, problem: Prepared, course: Course, rng: Generator, steps: int, curve: Floats
    ) -> None:
        train(self._model(state, problem), self._exam(problem), course, rng, steps, curve)

    def _lay_ramps(self, state: State) -> None:
        for schedule, ramp in zip(state["schedules"], self._ramps(state), strict=False):
            lay(schedule, ramp, ramp.first, int(state["clock"][0].step), steps_to(state, ramp.end))

    def _exam(self, problem: Prepared) -> Exam:
        units = np.ones(problem.outputs) if problem.train.classes else problem.target_scaler.unit
        potentials, outputs = np.empty((2, BLOCK, problem.outputs))
        divide, metrics = sum(problem.levels) / 2, np.full(len(METRICS), np.nan)
        return Exam(problem.train_rows, problem.test_rows, divide, units, potentials, outputs, metrics)


def is_placing(state: State) -> bool:
    return bool(state["clock"][0].rounds < state["border"][0])


def steps_to(state: State, epoch: int) -> int:
    clock = state["clock"][0]
    return (int(epoch) - int(clock.rounds)) * len(state["order"]) - int(clock.cursor)


def phase_of(state: State, names: tuple[str, str, str]) -> Phases:
    """The second phase takes no step: the run is in it while it stands at the border."""
    border = int(state["border"][0])
    return Phases(names, 0 if is_placing(state) else 1 if steps_to(state, border) == 0 else 2, border)


def require_targets(data: Dataset) -> None:
    if data.task is None:
        raise InputError("This network needs targets, and the data have none.")
    if data.classes and len(data.classes) == 1:
        raise InputError(
            f"Every row has the class {quoted(data.classes[0])}; choose another target, or make the task a regression."
        )
