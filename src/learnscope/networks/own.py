"""A network whose rule is its author's own NumPy code. It takes the same loop as the others, uncompiled."""

import re
from abc import abstractmethod
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from learnscope.core.arrays import Array, Floats, Record, aligned_copy
from learnscope.core.capabilities import WeightTitle
from learnscope.core.errors import InputError, quoted
from learnscope.core.learner import State, copy_state
from learnscope.core.settings import About
from learnscope.data.prepared import Prepared
from learnscope.networks import epochs, measuring
from learnscope.networks.epochs import RUNAWAY, Course, train
from learnscope.networks.interpreted import interpreted
from learnscope.networks.network import Network, planned_epochs
from learnscope.networks.schedules import RATE, Ramp, value_at

PREFIX = "own "  # keeps the author's arrays apart from the loop's, whatever they are called


class Sample(NamedTuple):
    """What a step learns from."""

    x: Floats  # the inputs, scaled
    d: Floats  # the wanted outputs
    progress: float  # from 0 at the start to 1 at the planned end
    rng: Generator  # the run's own, so that a replay draws the same numbers


class Model(NamedTuple):
    learner: "OwnNetwork"
    arrays: State
    problem: Prepared
    rng: Any = None  # only learning draws


@epochs.learn_sample.register
def learn_sample(model: Model, x: Floats, d: Floats, now: Record) -> float:
    """With an error of 0, the loop judges the stop rule by a true measurement after each epoch."""
    learner, arrays = model.learner, dict(model.arrays)
    sample = Sample(read_only(x), read_only(d), 1.0 - float(now.rate), model.rng)
    result = learner._call(learner.learn_sample, arrays, sample)
    for name in (*model.arrays, *arrays):
        if name not in model.arrays:
            raise InputError(f"{learner.name}.learn_sample added {quoted(name)}; every array comes from start_arrays.")
        if arrays.get(name) is not model.arrays[name]:
            raise InputError(
                f"{learner.name}.learn_sample replaced the array {quoted(name)}; change it in place, with += or [:] =."
            )
    if result is not None:
        raise InputError(f"{learner.name}.learn_sample must change the arrays in place, and return nothing.")
    return 0.0 if learner._is_healthy(model, sample) else np.nan


@measuring.measure.register
def measure(model: Model, exam: measuring.Exam) -> float:
    error = model.learner._measure(model, exam)
    return np.inf if np.isnan(error) else error


class OwnNetwork(Network):
    """The author's code is never trusted to leave the state whole."""

    epochs: int = planned_epochs(50)

    @abstractmethod
    def start_arrays(self, x: Floats, d: Floats, rng: Generator) -> State:
        """All that learning changes, by name. `x` and `d` have a row for each training sample."""

    @abstractmethod
    def learn_sample(self, arrays: State, sample: Sample) -> None:
        """Change the arrays in place."""

    @abstractmethod
    def _measure(self, model: Model, exam: measuring.Exam) -> float:
        """Write the metrics, and return the one that `target_error` refers to."""

    @classmethod
    def __pydantic_init_subclass__(cls, **options: Any) -> None:
        cls.name = vars(cls).get("name", cls.__name__)
        cls.title = vars(cls).get("title", re.sub("(?<=[a-z])([A-Z])(?=[a-z])", _as_next_word, cls.__name__))
        for name, field in cls.model_fields.items():
            if not any(isinstance(item, About) for item in field.metadata):
                raise InputError(f"Declare {cls.__name__}.{name} with ls.setting(default, label, help).")
            if any(name in vars(base) for base in cls.__mro__[1:]):
                raise InputError(f"Every learner has a {quoted(name)} already; give the setting another name.")

    def _call(self, method: Callable[..., Any], *arguments: Any) -> Any:
        try:
            return method(*arguments)
        except Exception as error:
            cause = " ".join(f"{type(error).__name__}: {error}".split()).rstrip(".:")
            raise InputError(f"{self.name}.{method.__name__} raised {cause}.") from error

    def _first_arrays(self, problem: Prepared, rng: Generator) -> State:
        rows = problem.train_rows
        given = self._call(self.start_arrays, read_only(rows.inputs), read_only(rows.wanted), rng)
        if not isinstance(given, dict) or not given or not all(isinstance(name, str) for name in given):
            raise InputError(f"{self.name}.start_arrays must return a dictionary of arrays by their names.")
        for name, array in given.items():
            what = f"{quoted(name)} from {self.name}.start_arrays"
            if not isinstance(array, np.ndarray) or array.dtype.kind not in "biuf" or not array.ndim or not array.size:
                raise InputError(f"{what} must be a NumPy array of numbers; for a single one, use np.zeros(1).")
            if not np.isfinite(array).all():
                raise InputError(f"{what} must be finite numbers.")
        return {name: np.array(a, np.float64 if a.dtype.kind == "f" else a.dtype) for name, a in given.items()}

    def _empty_state(self, problem: Prepared) -> State:
        arrays = self._first_arrays(problem, np.random.default_rng(0))
        return {PREFIX + name: aligned_copy(np.zeros(array.shape, array.dtype)) for name, array in arrays.items()}

    def _first_weights(self, state: State, problem: Prepared, rng: Generator) -> list[Floats]:
        arrays = self._first_arrays(problem, rng)
        if _outline(arrays) != _outline(own_arrays(state)):
            raise InputError(f"{self.name}.start_arrays must give the same names and shapes every time.")
        return list(arrays.values())

    def shapes(self, problem: Prepared) -> list[tuple[int, ...]]:
        return [array.shape for array in self._empty_state(problem).values()]

    def weight_titles(self, problem: Prepared) -> list[WeightTitle]:
        arrays = own_arrays(self._empty_state(problem))
        return [WeightTitle(name, 1, "w", first=1 if array.ndim > 1 else None) for name, array in arrays.items()]

    def get_weights(self, state: State) -> list[Floats]:
        return [array.astype(np.float64) for array in own_arrays(state).values()]

    def put_weights(self, state: State, problem: Prepared, weights: list[Floats]) -> None:
        for array, values in zip(own_arrays(state).values(), weights, strict=True):
            array[...] = values

    def _ramps(self, state: State) -> list[Ramp]:
        """In place of a rate, the share of the plan that is left."""
        return [Ramp("epochs left", 1.0, 0.0, self.epochs)]

    def current_rates(self, state: State) -> dict[str, float]:
        return {"Progress": 1.0 - value_at(state["schedules"][RATE], int(state["clock"][0].step))}

    def _model(self, state: State, problem: Prepared) -> Model:
        return Model(self, own_arrays(state), problem)

    def _is_healthy(self, model: Model, sample: Sample) -> bool:
        return bool(sum(float(np.vdot(array, array)) for array in model.arrays.values()) <= RUNAWAY)

    def advice_on_divergence(self, problem: Prepared) -> str:
        return f"{self.name} came to NaN or huge numbers, so check its rule, or try milder settings"

    def measure(self, state: State, problem: Prepared) -> Floats:
        exam = self._exam(problem)
        with np.errstate(all="ignore"):
            measure(self._model(state, problem), exam)
        return exam.metrics

    def _train(
        self, state: State, problem: Prepared, course: Course, rng: Generator, steps: int, curve: Floats
    ) -> None:
        """A failed step may be half done, so the steps before it are taken again from a copy."""
        model, kept, draws = self._model(state, problem)._replace(rng=rng), copy_state(state), rng.bit_generator.state
        try:
            with np.errstate(all="ignore"):  # NaN is reported as divergence
                interpreted(train)(model, self._exam(problem), course, rng, steps, curve)
        except BaseException:
            whole_steps = int(state["clock"][0].step - kept["clock"][0].step) - 1
            for name, array in kept.items():
                state[name][...] = array
            rng.bit_generator.state = draws
            if whole_steps > 0:
                self._train(state, problem, course, rng, whole_steps, curve)
            raise


def own_arrays(state: State) -> State:
    """Views, so that not even a new shape or a flag reaches the run's own."""
    return {name.removeprefix(PREFIX): array.view() for name, array in state.items() if name.startswith(PREFIX)}


def read_only(array: Array) -> Array:
    view = array.view()
    view.flags.writeable = False
    return view


def _outline(arrays: State) -> list[tuple[object, ...]]:
    return [(name, array.shape, array.dtype) for name, array in arrays.items()]


def _as_next_word(capital: re.Match[str]) -> str:
    return f" {capital[0].lower()}"
