"""What a run asks of a learner."""

from abc import abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np
from numpy.random import Generator

from learnscope.core.arrays import Array, Floats, Record, aligned_copy
from learnscope.core.explanation import Explanation, Focus
from learnscope.core.settings import Settings

# All that changes as a learner learns, in plain arrays. "clock" is always one of them.
State = dict[str, Array]

COUNTED = ("dead_units", "evaluations")  # metrics that are whole numbers


def copy_state(state: State) -> State:
    return {name: aligned_copy(array) for name, array in state.items()}


class Learner(Settings):
    """An algorithm with its settings. It holds no state: each method is handed the run's.

    A `problem` is the data or the objective in the form that the learner's kernels read.
    """

    name: ClassVar[str]  # in the shell
    title: ClassVar[str]  # in the lab
    step_name: ClassVar[str]
    round_name: ClassVar[str]
    metric_names: ClassVar[tuple[str, ...]]
    # Of the state: the arrays that follow from the settings.
    layout_arrays: ClassVar[tuple[str, ...]] = ("layers", "matings")

    @abstractmethod
    def pose(self, subject: Any, seed: int, **options: Any) -> tuple[Self, Any]:
        """The learner with its open settings chosen to suit the subject, and the problem."""

    def check_problem(self, problem: Any) -> None:
        """Refuse one that would take this learner past a limit."""

    @abstractmethod
    def blank_state(self, problem: Any) -> State:
        """The arrays in their shapes, to be filled by `start` or from a file."""

    def is_sound(self, state: State, problem: Any) -> bool:
        """Whether a state from a file is fit for the kernels: above all, whether its indices lie in range."""
        return True

    @abstractmethod
    def start(self, problem: Any, rng: Generator) -> State:
        """The state at step 0."""

    @abstractmethod
    def learn(self, state: State, problem: Any, rng: Generator, steps: int, curve: Floats, heed_stop: bool) -> None:
        """Take so many steps in place, and fill the curve's rows.

        Returns early if a step diverges or, with `heed_stop`, when a stop rule is met.
        """

    @abstractmethod
    def measure(self, state: State, problem: Any) -> Floats:
        """The metrics in the order of `metric_names`; NaN where one does not apply."""

    @abstractmethod
    def explain(self, before: State, after: State, problem: Any, focus: Focus | None) -> Explanation:
        """Tell the one step that lies between two states. Without a focus, it follows the unit that matters most."""

    @abstractmethod
    def round_length(self, problem: Any) -> int:
        """The steps in a round."""

    @abstractmethod
    def steps_left(self, state: State, problem: Any) -> int:
        """The steps to the planned end; not positive once it is reached."""

    def completed(self, problem: Any) -> Self:
        """The learner with the settings that were left open chosen to suit the problem."""
        return self

    @property
    def follows_plan(self) -> bool:
        """Whether there is nothing to see past the planned end, because rates have decayed by then."""
        return False

    @property
    def stops_by_itself(self) -> bool:
        """Whether it can converge without being given a target."""
        return False

    def fixed_differences(self, other: Self) -> list[str]:
        """The settings in which the other differs, and which cannot change in mid-run."""
        return [
            d.name for d in self.declarations() if not d.about.live and getattr(self, d.name) != getattr(other, d.name)
        ]

    def changes_for(self, name: str, value: Any) -> dict[str, Any]:
        """What a user means by changing one setting."""
        return {name: value}

    def remarks(self, state: State, problem: Any) -> list[str]:
        """What the user should know about this state."""
        return []

    def adjust(self, state: State, problem: Any, changed: frozenset[str]) -> None:
        """Bring the state in line after these settings were changed in mid-run."""

    def current_rates(self, state: State) -> dict[str, float]:
        """Rates that change by themselves, by the names under which they are shown."""
        return {}

    def stop_rule(self) -> str:
        """What it means that the run has converged."""
        return "its stop rule is met"

    def advice_on_divergence(self, problem: Any) -> str:
        return "try milder settings"

    def _with_defaults(self, **defaults: Any) -> Self:
        return self.changed(**{name: value for name, value in defaults.items() if getattr(self, name) is None})


@dataclass(frozen=True, eq=False)
class Moment:
    """A run as it stood at one step. It is a copy, so views can draw it while the run goes on."""

    learner: Learner
    problem: Any
    state: State
    curve: Floats  # the measured rounds up to this moment
    status: str
    former_settings: tuple[tuple[str, Any], ...] = ()  # names and values that steps were taken with before a change

    @property
    def clock(self) -> Record:
        return self.state["clock"][0]

    @property
    def position(self) -> float:
        """Its rounds, with the share of the one that is under way."""
        return float(self.clock.rounds + self.clock.cursor / self.learner.round_length(self.problem))

    @cached_property
    def metrics(self) -> dict[str, float]:
        return metrics_of(self.learner, self.state, self.problem)


def metrics_of(learner: Learner, state: State, problem: Any) -> dict[str, float]:
    """Only the metrics that have a finite value."""
    pairs = zip(learner.metric_names, learner.measure(state, problem), strict=True)
    return {name: (int if name in COUNTED else float)(value) for name, value in pairs if np.isfinite(value)}
