"""Going back in a run's history, and to the futures that it has left."""

from collections.abc import Generator, Iterator
from copy import copy, deepcopy
from typing import Self, TypeVar

import numpy as np

from learnscope.core.arrays import Array
from learnscope.core.capabilities import HasWeights
from learnscope.core.explanation import Explanation
from learnscope.core.learner import copy_state
from learnscope.lab.driver import SLICE_SECONDS, Driver
from learnscope.lab.timeline import Checkpoint, Timeline

Result = TypeVar("Result")


class Traveler(Driver):
    """A replay can take long, so these methods yield after each slice. They trust their arguments."""

    def branch(self) -> Self:
        """An independent run with the same history."""
        twin = copy(self)
        twin._state, twin._rng, twin.timeline = copy_state(self._state), deepcopy(self._rng), self.timeline.copy()
        return twin

    def travel(self, step: int, seconds: float = SLICE_SECONDS) -> Generator[None, None, str]:
        """To a step of the history. Returns why the run stands elsewhere, if it does."""
        if step == self.steps and not self.divergence:
            return ""
        self._keep_the_end()
        timeline = self.timeline
        behind, ahead = timeline.before(step), timeline.after(step)
        if ahead and not ahead.is_met and behind.step < step:
            nearer = min(behind, ahead, key=lambda checkpoint: abs(checkpoint.step - step))
            self._take_up_at(nearer)
            if ahead.is_met is False or not (yield from self._replay_meets(behind, ahead, seconds)):
                return (
                    "This run was saved on another machine or build, and a replay here does not meet its "
                    f"checkpoints. So it stands at the nearest of those, at step {nearer.step:,}."
                )
        if self.divergence or not timeline.nearest(step).step <= self.steps <= step:
            self._take_up_at(timeline.nearest(step))
        while not self.divergence and self.steps < step:
            self.play(seconds, step - self.steps, heed_stop=False)
            yield
        return ""

    def retrace(self, count: int, seconds: float = SLICE_SECONDS) -> Generator[None, None, list[Explanation]]:
        """Returns the explanations of the last steps, which a twin takes again."""
        twin, steps = self.branch(), []
        if (yield from twin.travel(max(self.steps - count, self.timeline.checkpoints[0].step), seconds)):
            return []
        while twin.steps < self.steps and not twin.divergence:
            steps.append(twin.step())
            yield
        return steps

    def forget_before(self, edit: int) -> None:
        """Give up the history before an edit, or a little more, and the ghosts with it."""
        later = (own for own in self.timeline.checkpoints if edit <= own.edits_done and own.step < self.steps)
        start = next(later, None) or self.checkpoint()
        self.timeline, self._ghosts = self.timeline.begun_at(start), ()
        self._edits_done -= start.edits_done

    def swap_with_ghost(self, number: int) -> None:
        self._keep_the_end()
        ghosts, ghost = list(self._ghosts), self._ghosts[number]
        ghosts[number] = self.timeline.as_ghost(ghost.left_at)
        self.timeline, self._ghosts = ghost.copy(), tuple(ghosts)
        self._take_up_at(ghost.checkpoints[-1])

    def _keep_the_end(self) -> None:
        """So that the furthest moment needs no replay."""
        if self.steps == self.timeline.last_step:
            self.timeline.keep(self.checkpoint())

    def _replay_meets(self, start: Checkpoint, stored: Checkpoint, seconds: float) -> Generator[None, None, bool]:
        trial = Timeline(start, self.timeline.curve.copy())
        trial.edits = self.timeline.edits[: stored.edits_done]
        twin = self.resumed(self.seed, start, trial)
        twin._replay_edits()
        while not twin.divergence and twin.steps < stored.step:
            twin.play(seconds, stored.step - twin.steps, heed_stop=False)
            yield
        pairs = zip(_witnesses(twin.checkpoint()), _witnesses(stored), strict=True)
        self.timeline.note_replay(stored, is_met := all(np.array_equal(*pair, equal_nan=True) for pair in pairs))
        for checkpoint in trial.checkpoints[1:] if is_met else ():
            self.timeline.keep(checkpoint)
        return is_met


def _witnesses(checkpoint: Checkpoint) -> Iterator[Array]:
    """What tells two states apart. Not the room in which kernels work, since versions use that differently."""
    yield checkpoint.generator["state"]["state"]
    yield checkpoint.learner.measure(checkpoint.state, checkpoint.problem)
    if isinstance(checkpoint.learner, HasWeights):
        yield from checkpoint.learner.get_weights(checkpoint.state)


def finished(journey: Generator[None, None, Result]) -> Result:
    """Take a journey to its end, and return its result."""
    while True:
        try:
            next(journey)
        except StopIteration as end:
            result: Result = end.value
            return result
