"""One `Run` drives every learner, for the lab, the shell and Python alike."""

import os
import secrets
from collections.abc import Callable
from copy import copy, deepcopy
from numbers import Integral
from time import perf_counter
from typing import Any, Self, TypeVar

import numpy as np

from learnscope.core.arrays import Array, Floats, finite_array
from learnscope.core.capabilities import (
    Best,
    Competes,
    HasCenters,
    HasPhases,
    HasPopulation,
    HasWeights,
    Members,
    Predicts,
    TakesSamples,
)
from learnscope.core.clock import CONVERGED, DIVERGED, GOING, STALLED, curve_row, new_curve
from learnscope.core.errors import InputError, quoted
from learnscope.core.explanation import Explanation
from learnscope.core.learner import Learner, Moment, copy_state, metrics_of
from learnscope.data.dataset import Dataset
from learnscope.data.matching import matched_inputs
from learnscope.lab.timeline import Checkpoint, Edit, Timeline

SLICE_SECONDS = 0.02  # kernels do not notice Ctrl-C, so they return this often

Capability = TypeVar("Capability")


def draw_seed() -> int:
    return secrets.randbelow(1_000_000)


class Run:
    """A learner at work on a data set or an objective.

    A run is a pure function of its settings, its subject, its seed and the edits made on the way.
    Networks take start `weights`, and the options
    `test_share` or `test`, `scaling`, `scaling_range`, `shuffle` and `split_seed`.
    """

    def __init__(self, learner: Learner, subject: Any, *, seed: int | None = None, weights: Any = None, **options: Any):
        if not isinstance(learner, Learner):
            raise InputError(f"A run needs a learner such as MLP(), not {quoted(learner)}.")
        seed = draw_seed() if seed is None else _whole("seed", seed)
        self._begin(seed, *learner.pose(subject, seed, **options))
        if weights is not None:
            self.set_weights(weights)

    @classmethod
    def resumed(cls, seed: int, present: Checkpoint, timeline: Timeline, divergence: str | None) -> Self:
        run = cls.__new__(cls)
        run._take_up(seed, present, timeline)
        run.divergence = divergence
        return run

    def _begin(self, seed: int, learner: Learner, problem: Any) -> None:
        rng = np.random.Generator(np.random.SFC64(seed))
        start = Checkpoint(0, learner, problem, learner.start(problem, rng), rng.bit_generator.state)
        self._take_up(seed, start, Timeline(start, new_curve(len(learner.metric_names))))
        self._measure_start()

    def _take_up(self, seed: int, present: Checkpoint, timeline: Timeline) -> None:
        self.seed, self.timeline = seed, timeline
        self._rng = np.random.Generator(np.random.SFC64(0))
        self._pace = 1000.0  # steps a second, as last measured
        self._stand_at(present)

    def _stand_at(self, checkpoint: Checkpoint) -> None:
        self._edits_done, self.learner, self.problem = checkpoint.edits_done, checkpoint.learner, checkpoint.problem
        self._state, self._rng.bit_generator.state = copy_state(checkpoint.state), checkpoint.generator
        self.divergence: str | None = None  # when it happened and what to try

    def __repr__(self) -> str:
        return f"<Run of {self.learner.name}, seed {self.seed}: {self.learner.round_name} {self.epoch}, {self.status}>"

    # Where it stands

    @property
    def steps(self) -> int:
        return int(self._clock.step)

    @property
    def epoch(self) -> int:
        """Whole epochs, or generations, so far."""
        return int(self._clock.rounds)

    generation = epoch

    @property
    def status(self) -> str:
        if self.divergence:
            return "diverged"
        if self._clock.verdict == CONVERGED:
            return "converged"
        return "running" if self.steps_left > 0 and not self.has_stalled else "finished"

    @property
    def has_stalled(self) -> bool:
        return bool(self._clock.verdict == STALLED)

    @property
    def steps_left(self) -> int:
        """To the planned end."""
        return max(0, self.learner.steps_left(self._state, self.problem))

    @property
    def steps_left_in_round(self) -> int:
        return self._steps_to(self.epoch + 1)

    @property
    def is_between_phases(self) -> bool:
        return isinstance(self.learner, HasPhases) and self.learner.phases(self._state).present == 1

    @property
    def metrics(self) -> dict[str, float]:
        return metrics_of(self.learner, self._state, self.problem)

    @property
    def curve(self) -> dict[str, Floats]:
        """The metrics as they were measured on the way, under the number of each epoch or generation."""
        names = (self.learner.round_name, *self.learner.metric_names)
        columns = zip(names, self._curve_so_far().T, strict=True)
        return {name: column for name, column in columns if np.isfinite(column).any()}

    def moment(self) -> Moment:
        return Moment(self.learner, self.problem, copy_state(self._state), self._curve_so_far(), self.status)

    # Going on

    def advance(self, *, epochs: int | None = None, generations: int | None = None, steps: int | None = None) -> Self:
        """Go to the planned end or a stop rule; or exactly so much further, unless the run diverges."""
        amount = self._one_amount(epochs=epochs, generations=generations, steps=steps)
        if amount is None:
            while self.status == "running":
                self.play(SLICE_SECONDS, self.steps_left)
        elif steps is not None:
            end = self.steps + amount
            self._go(lambda: end - self.steps)
        else:
            end, cursor = self.epoch + amount, int(self._clock.cursor)
            self._go(lambda: self._steps_to(end) + cursor)
        return self

    def play(self, seconds: float, steps: int = 2**60, heed_stop: bool = True) -> None:
        """Take at most so many steps in about so many seconds, whatever the plan."""
        if not self.divergence:
            self._settle(self._learn(seconds, steps, heed_stop))

    def _learn(self, seconds: float, steps: int, heed_stop: bool) -> float:
        """Returns the seconds that it took."""
        first_step, later_edits = self.steps, self.timeline.edits[self._edits_done : self._edits_done + 1]
        steps = min(steps, max(1, int(seconds * self._pace)), *(edit.step - first_step for edit in later_edits))
        began = perf_counter()
        try:
            self.learner.learn(self._state, self.problem, self._rng, steps, self.timeline.curve, heed_stop)
        except BaseException:  # a Python objective failed, and the steps before that count
            self._settle(0.0)
            raise
        spent = perf_counter() - began
        self._pace = (self.steps - first_step) / spent
        return spent

    def _settle(self, seconds: float) -> None:
        """Bring the history up to the steps just taken."""
        if self._clock.verdict == DIVERGED:
            self._stop_before_divergence()
            return
        self._replay_edits()
        if self.timeline.reach(self.steps, self.epoch, seconds):
            self.timeline.keep(self.checkpoint())

    def step(self) -> Explanation:
        """Take one step, and explain it with its own numbers."""
        if not self.divergence:
            learner, problem, before = self.learner, self.problem, copy_state(self._state)
            seconds = self._learn(0.0, 1, heed_stop=False)
            after = copy_state(self._state)  # before an edit in the journal can follow
            self._settle(seconds)
        return Explanation(self.divergence, (), {}) if self.divergence else learner.explain(before, after, problem)

    # Edits

    def change(self, **settings: Any) -> None:
        """Change settings in mid-run. Those that shape the learner need a new run."""
        learner = self.learner.changed(**settings).completed(self.problem)
        if fixed := self.learner.fixed_differences(learner):
            raise InputError(f"{fixed[0]} cannot change in the middle of a run; start a new one.")
        self._edit("settings", {name: getattr(learner, name) for name in settings})

    def set_weights(self, weights: Any) -> None:
        """Take weights in the shape of `weights`, and clear the momentum."""
        self._edit("weights", self._able(HasWeights, "weights").check_weights(self.problem, weights))

    def set_data(self, data: Dataset, test: Dataset | None = None) -> None:
        """Go on with other samples of the same shape. The scaling stays, and the epoch under way is given up."""
        self._able(TakesSamples, "data")
        problem = self.problem.with_samples(data, test, self.seed)
        self.learner.completed(problem).check_problem(problem)
        self._edit("data", problem)

    def move_center(self, unit: int, point: Any) -> None:
        """Put an RBF network's centre, counted from 0, at a point in the data's own units. The widths follow."""
        centers = self._able(HasCenters, "centres").prototypes(self._state, self.problem).points
        if _whole("unit", unit) >= len(centers):
            raise InputError(f"unit must be below {len(centers)}, not {unit}.")
        self._edit(
            "center", (unit, self.problem.input_scaler.scaled(finite_array(point, "The point", centers.shape[1:])))
        )

    def set_population(self, points: Any) -> None:
        population = self._able(HasPopulation, "population")
        self._edit("individuals", population.check_individuals(self._state, self.problem, points, whole=True))

    def place(self, point: Any) -> None:
        """Put an individual at a point, in place of the worst."""
        population = self._able(HasPopulation, "population")
        self._edit("individuals", population.check_individuals(self._state, self.problem, point, whole=False))

    # History

    def rewind(self, *, epoch: int | None = None, generation: int | None = None, step: int | None = None) -> Self:
        """Return to a moment that the run has been at. Going on replays later edits; a new edit drops them."""
        amount = self._one_amount(epoch=epoch, generation=generation, step=step)
        if amount is None:
            raise InputError(f"Say which {self.learner.round_name} or step to rewind to.")
        unit, last = self.learner.round_name, self.timeline.last_round
        if step is not None:
            unit, last = "step", self.timeline.last_step
        if amount > last:
            raise InputError(f"The run has only come as far as {unit} {last:,}.")
        earliest = self.timeline.checkpoints[0].clock
        if amount < (earliest.step if step is not None else earliest.rounds + (earliest.cursor > 0)):
            raise InputError(f"This run was saved without its history before step {earliest.step:,}.")
        if step is not None:
            self._restore(lambda clock: clock.step <= amount)
            self._go(lambda: amount - self.steps)
        else:
            self._restore(lambda clock: clock.rounds < amount)
            self._go(lambda: self._steps_to(amount))
        return self

    def branch(self) -> Self:
        """An independent run with the same history."""
        twin = copy(self)
        twin._state, twin._rng, twin.timeline = (copy_state(self._state), deepcopy(self._rng), self.timeline.copy())
        return twin

    def restarted(self) -> Self:
        """A run that stands at this one's start, with the present settings and samples."""
        twin = self.branch()
        if self.timeline.checkpoints[0].clock.step:  # it was saved without its history
            twin._begin(self.seed, self.learner, self.problem)
        if twin.rewind(step=0).problem is not self.problem:
            twin._edit("data", self.problem)
        twin.change(**{name: value for name, value in self.learner if value != getattr(twin.learner, name)})
        return twin

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the run, with its data and history, to a file that `ls.load` opens."""
        from learnscope.lab.storage import save

        save(self, path)

    @property
    def is_untouched(self) -> bool:
        """Whether nothing has been learned or set by hand."""
        return not self.steps and all(
            edit.kind in ("settings", "data") for edit in self.timeline.edits[: self._edits_done]
        )

    # What networks and populations can tell

    @property
    def weights(self) -> Any:
        """A copy, in the scaled space. The manual gives each network's form."""
        network = self._able(HasWeights, "weights")
        return network.public_weights(network.get_weights(self._state))

    def predict(self, inputs: Any) -> Array:
        """Class names or values, in the data's own units. Kohonen networks and maps name the winning unit, from 0."""
        if isinstance(self.learner, Competes) and not isinstance(self.learner, Predicts):
            return self.learner.winners(self._state, self.problem, matched_inputs(inputs, self.problem.train))
        network, train = self._able(Predicts, "predictions"), self.problem.train
        response = network.respond(self._state, self.problem, matched_inputs(inputs, train))
        if not np.isfinite(response.outputs).all():
            raise InputError("The network's answer overflows for these inputs.")
        return np.asarray(train.as_targets(response.labels, response.outputs))

    @property
    def population(self) -> Floats:
        return self._able(HasPopulation, "population").get_population(self._state)[0]

    @property
    def best(self) -> Best:
        """The best point ever evaluated, and its value."""
        return self._able(HasPopulation, "population").get_best(self._state)

    @property
    def members(self) -> Members:
        """The individuals' points, values, fitness, chances of selection, demes and bits."""
        return self._able(HasPopulation, "population").members(self._state, self.problem)

    @property
    def optima_held(self) -> int:
        """How many of the objective's known optima have an individual within 1 % of each range."""
        points = self.population
        return int(np.count_nonzero(self.problem.holders(points)))

    @property
    def evaluations(self) -> int:
        return self._able(HasPopulation, "population").get_counts(self._state)["evaluations"]

    def _able(self, capability: Callable[..., Capability], what: str) -> Capability:
        learner: Any = self.learner
        if not isinstance(learner, capability):  # type: ignore[arg-type]
            raise InputError(f"A run of {learner.name} has no {what}.")
        return learner  # type: ignore[no-any-return]

    @property
    def _clock(self) -> Any:
        return self._state["clock"][0]

    def _steps_to(self, round_number: int) -> int:
        return (round_number - self.epoch) * self.learner.round_length(self.problem) - int(self._clock.cursor)

    def _go(self, steps_left: Callable[[], int]) -> None:
        while not self.divergence and (steps := steps_left()) > 0:
            self.play(SLICE_SECONDS, steps, heed_stop=False)

    def _one_amount(self, **amounts: int | None) -> int | None:
        given = {name: amount for name, amount in amounts.items() if amount is not None}
        if len(given) > 1:
            raise InputError(f"Give only one of {' and '.join(given)}.")
        for name, amount in given.items():
            if name.removesuffix("s") not in ("step", self.learner.round_name):
                raise InputError(f"A run of {self.learner.name} counts in {self.learner.round_name}s.")
            return _whole(name, amount)
        return None

    def _curve_so_far(self) -> Floats:
        return self.timeline.curve[: curve_row(self.epoch) + 1].copy()

    def _measure_start(self) -> None:
        self.timeline.curve[0] = (0, *self.learner.measure(self._state, self.problem))

    def _edit(self, kind: str, value: Any) -> None:
        self.timeline.cut(self.steps, self.epoch, self._edits_done)
        self.timeline.edits.append(Edit(self.steps, kind, value))
        if kind == "weights":  # other edits leave the runaway weights in place
            self.divergence = None
        self._replay_edits()
        if self.steps == 0:
            self._measure_start()

    def _replay_edits(self) -> None:
        edits = self.timeline.edits
        while self._edits_done < len(edits) and edits[self._edits_done].step == self.steps:
            _, kind, value = edits[self._edits_done]
            if kind == "settings":
                self.learner = self.learner.changed(**value)
                self.learner.adjust(self._state, self.problem, frozenset(value))
            elif kind == "weights":
                self._able(HasWeights, kind).put_weights(self._state, self.problem, value)
            elif kind == "data":
                self.problem = value
                self._able(TakesSamples, kind).take_samples(self._state, value)
            elif kind == "center":
                self._able(HasCenters, kind).move_center(self._state, self.problem, *value)
            else:
                self._able(HasPopulation, kind).put_individuals(self._state, self.problem, value)
            self._clock.verdict = GOING
            self._edits_done += 1

    def checkpoint(self) -> Checkpoint:
        return Checkpoint(
            self._edits_done, self.learner, self.problem, copy_state(self._state), self._rng.bit_generator.state
        )

    def _restore(self, early_enough: Callable[[Any], bool]) -> None:
        checkpoints = self.timeline.checkpoints
        self._stand_at(next((c for c in reversed(checkpoints) if early_enough(c.clock)), checkpoints[0]))
        self._replay_edits()

    def _stop_before_divergence(self) -> None:
        """The failed step has spoiled the state, so replay to the step before it."""
        failed, learner = self.steps, self.learner
        when = f"at step {failed:,}, in {learner.round_name} {self.epoch + 1:,}"
        self._restore(lambda clock: clock.step < failed)
        self._go(lambda: failed - 1 - self.steps)
        self.divergence = (
            f"The run diverged {when}, and stopped just before: {learner.advice_on_divergence(self.problem)}."
        )


def _whole(name: str, value: object) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < 0:
        raise InputError(f"{name} must be a whole number, at least 0, not {quoted(value)}.")
    return int(value)
