"""What keeps a run a pure function: learning in slices, the journal of edits, and replay from checkpoints."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from time import perf_counter
from typing import Any, Self, TypeVar

import numpy as np

from learnscope.core.capabilities import HasCenters, HasPopulation, HasWeights, TakesChoices, TakesLabels, TakesSamples
from learnscope.core.clock import DIVERGED, GOING, new_curve
from learnscope.core.errors import InputError, checked_index
from learnscope.core.explanation import Explanation, Focus
from learnscope.core.learner import Learner, State, copy_state
from learnscope.lab.timeline import MOST_GHOSTS, Checkpoint, Edit, Timeline

SLICE_SECONDS = 0.02  # kernels do not notice Ctrl-C, so they return this often

Capability = TypeVar("Capability")


class Driver:
    """The part of `Run` that owns the state and moves it forwards. It trusts its arguments."""

    @classmethod
    def resumed(
        cls,
        seed: int,
        present: Checkpoint,
        timeline: Timeline,
        divergence: str | None = None,
        ghosts: tuple[Timeline, ...] = (),
    ) -> Self:
        run = cls.__new__(cls)
        run._take_up(seed, present, timeline)
        run.divergence, run._ghosts = divergence, ghosts
        return run

    def _begin(self, seed: int, learner: Learner, problem: Any) -> None:
        rng = np.random.Generator(np.random.SFC64(seed))
        start = Checkpoint(0, learner, problem, learner.start(problem, rng), rng.bit_generator.state)
        self._take_up(seed, start, Timeline(start, new_curve(len(learner.metric_names))))
        self._measure_start()

    def _take_up(self, seed: int, present: Checkpoint, timeline: Timeline) -> None:
        self.seed, self.timeline = seed, timeline
        self._ghosts: tuple[Timeline, ...] = ()  # the futures that edits have replaced; they never change
        self._rng = np.random.Generator(np.random.SFC64(0))
        self.pace = 1000.0  # steps a second, as last measured
        self._stand_at(present)

    def _stand_at(self, checkpoint: Checkpoint) -> None:
        self._edits_done, self.learner, self.problem = checkpoint.edits_done, checkpoint.learner, checkpoint.problem
        self._state, self._rng.bit_generator.state = copy_state(checkpoint.state), checkpoint.generator
        self.divergence: str | None = None  # when it happened and what to try
        self.timeline.count_from(checkpoint.step)

    def _take_up_at(self, checkpoint: Checkpoint) -> None:
        self._stand_at(checkpoint)
        self._replay_edits()

    @property
    def steps(self) -> int:
        return int(self._clock.step)

    @property
    def epoch(self) -> int:
        """Whole epochs, or generations, so far."""
        return int(self._clock.rounds)

    @property
    def position(self) -> float:
        """The same, with the share of the one that is under way."""
        return self.epoch + int(self._clock.cursor) / self.learner.round_length(self.problem)

    @property
    def ghost_timelines(self) -> tuple[Timeline, ...]:
        return self._ghosts

    def checkpoint(self) -> Checkpoint:
        return Checkpoint(
            self._edits_done, self.learner, self.problem, copy_state(self._state), self._rng.bit_generator.state
        )

    @property
    def _clock(self) -> Any:
        return self._state["clock"][0]

    def _able(self, capability: Callable[..., Capability], what: str) -> Capability:
        learner: Any = self.learner
        if not isinstance(learner, capability):  # type: ignore[arg-type]
            raise InputError(f"A run of {learner.name} has no {what}.")
        return learner  # type: ignore[no-any-return]

    # Forward

    def play(self, seconds: float, steps: int = 2**60, heed_stop: bool = True) -> None:
        """Take at most so many steps in about so many seconds, whatever the plan."""
        if not self.divergence:
            self._settle(self._learn(seconds, steps, heed_stop))

    def step(self) -> Explanation:
        """Take one step, and explain it with its own numbers."""
        if not self.divergence:
            learner, problem, before = self.learner, self.problem, copy_state(self._state)
            seconds = self._learn(0.0, 1, heed_stop=False)
            after = copy_state(self._state)  # before an edit in the journal can follow
            self._settle(seconds)
        return Explanation(self.divergence) if self.divergence else _told(learner, before, after, problem)

    def _learn(self, seconds: float, steps: int, heed_stop: bool) -> float:
        """Returns the seconds that it took."""
        first_step, ahead = self.steps, self.timeline.after(self.steps)
        stops = [edit.step for edit in self.timeline.edits[self._edits_done : self._edits_done + 1]]
        stops += [ahead.step] if ahead and not ahead.is_met else []
        steps = min(steps, max(1, int(seconds * self.pace)), *(stop - first_step for stop in stops))
        began = perf_counter()
        try:
            self.learner.learn(self._state, self.problem, self._rng, steps, self.timeline.curve, heed_stop)
        except BaseException:  # a Python objective failed, and the steps before that count
            self._settle(0.0)
            raise
        spent = perf_counter() - began
        self.pace = (self.steps - first_step) / spent
        return spent

    def _settle(self, seconds: float) -> None:
        """Bring the history up to the steps just taken."""
        if self._clock.verdict == DIVERGED:
            self._stop_before_divergence()
            return
        stored = self.timeline.after(self.steps - 1)
        if stored and not stored.is_met and stored.step == self.steps:  # a file's moments outrank their replay
            self._stand_at(stored)
        self._replay_edits()
        if self.timeline.reach(self.steps, self.epoch, seconds):
            self.timeline.offer(self.checkpoint())

    def _steps_to(self, round_number: int) -> int:
        return (round_number - self.epoch) * self.learner.round_length(self.problem) - int(self._clock.cursor)

    def _go(self, steps_left: Callable[[], int]) -> None:
        while not self.divergence and (steps := steps_left()) > 0:
            self.play(SLICE_SECONDS, steps, heed_stop=False)

    # Edits and replay

    def _edit(self, kind: str, value: Any) -> None:
        timeline = self.timeline
        if self.steps < timeline.last_step:
            ghosts = [*self._ghosts, timeline.as_ghost(self.steps)]
            if len(ghosts) > MOST_GHOSTS:
                ghosts.remove(min(ghosts[:-1], key=lambda ghost: ghost.last_step - ghost.left_at))
            self._ghosts = tuple(ghosts)
        elif kind == "data" and self._has_fresh_samples():  # they leave no trace, so a pen's stroke is one edit
            self._edits_done -= 1
        timeline.cut(self.steps, self.epoch, self._edits_done)
        timeline.edits.append(Edit(self.steps, kind, value))
        if kind == "weights":  # other edits leave the runaway weights in place
            self.divergence = None
        self._replay_edits()
        if self.steps == 0:
            self._measure_start()

    def _has_fresh_samples(self) -> bool:
        """Whether the last edit brought samples that no step has learned from, and no checkpoint holds."""
        edits, checkpoints = self.timeline.edits, self.timeline.checkpoints
        is_last = bool(edits) and edits[-1][:2] == (self.steps, "data")
        return is_last and checkpoints[-1].edits_done < self._edits_done

    def _measure_start(self) -> None:
        self.timeline.curve[0] = (0, *self.learner.measure(self._state, self.problem))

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
            elif kind == "choices":
                taker = self._able(TakesChoices, "matings")
                taker.put_choices(self._state, self.problem, taker.check_choices(self._state, self.problem, value))
            elif kind == "labels":
                self._able(TakesLabels, kind).put_labels(self._state, value)
            elif kind == "center":
                self._able(HasCenters, kind).move_center(self._state, self.problem, *value)
            else:
                self._able(HasPopulation, kind).put_individuals(self._state, self.problem, value)
            self._clock.verdict = GOING
            self._edits_done += 1

    def _stop_before_divergence(self) -> None:
        """The failed step has spoiled the state, so replay to the step before it."""
        failed, learner = self.steps, self.learner
        when = f"at step {failed:,}, in {learner.round_name} {self.epoch + 1:,}"
        self._take_up_at(self.timeline.nearest(failed - 1))
        self._go(lambda: failed - 1 - self.steps)
        self.divergence = (
            f"The run diverged {when}, and stopped just before: {learner.advice_on_divergence(self.problem)}."
        )


def _told(learner: Learner, before: State, after: State, problem: Any, focus: Focus | None = None) -> Explanation:
    if not isinstance(learner, HasWeights):
        return learner.explain(before, after, problem, None)
    if focus is not None:
        shapes = learner.shapes(problem)
        units, *weights = shapes[checked_index("layer", focus.layer, len(shapes))]
        checked_index("unit", focus.unit, units)
        checked_index("weight", focus.weight or 0, max(weights, default=1))
    return replace(
        learner.explain(before, after, problem, focus), retell=partial(_told, learner, before, after, problem)
    )
