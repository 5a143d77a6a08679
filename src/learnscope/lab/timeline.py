"""A run's history: the journal of edits, and checkpoints from which any moment can be replayed."""

from bisect import insort
from collections.abc import Mapping
from copy import copy
from typing import Any, NamedTuple, Self

from learnscope.core import limits
from learnscope.core.arrays import Floats
from learnscope.core.learner import Learner, State

FIRST_SPACING = 0.02  # seconds of learning between checkpoints, until they have to be thinned
MOST_CHECKPOINTS = 512
CHECKPOINT_BYTES = limits.HISTORY_BYTES * 3 // 4  # the rest is for the curve and Python's own overhead


class Edit(NamedTuple):
    """Something the user did, after `step` steps."""

    step: int
    kind: str  # "settings", "weights", "center", "data" or "individuals"
    value: Any


class Checkpoint(NamedTuple):
    edits_done: int
    learner: Learner
    problem: Any
    state: State
    generator: Mapping[str, Any]

    @property
    def clock(self) -> Any:
        return self.state["clock"][0]

    @property
    def place(self) -> tuple[int, int]:
        """Checkpoints sort by this."""
        return int(self.clock.step), self.edits_done


class Timeline:
    def __init__(self, start: Checkpoint, curve: Floats):
        self.edits: list[Edit] = []
        self.checkpoints = [start]
        self.curve = curve
        self.last_step, self.last_round = int(start.clock.step), int(start.clock.rounds)  # the furthest it has come
        size = sum(array.nbytes for array in start.state.values())
        self._room = max(2, min(MOST_CHECKPOINTS, CHECKPOINT_BYTES // size))
        self._spacing = max(FIRST_SPACING, size * 2e-8)  # copying stays a small share of the time
        self._unsaved = 0.0

    def reach(self, step: int, round_number: int, seconds: float) -> bool:
        """Note that learning has come this far. Returns whether a checkpoint is due."""
        if step <= self.last_step:
            return False
        self.last_step, self.last_round = step, round_number
        self._unsaved += seconds
        return self._is_due()

    def keep(self, checkpoint: Checkpoint) -> None:
        if len(self.checkpoints) >= self._room:
            self.checkpoints = self.checkpoints[::2]
            self._spacing *= 2
        insort(self.checkpoints, checkpoint, key=lambda kept: kept.place)
        self._unsaved = 0.0

    def cut(self, step: int, round_number: int, edits_done: int) -> None:
        """Forget all that lay after this moment."""
        del self.edits[edits_done:]
        self.checkpoints = [c for c in self.checkpoints if c.clock.step <= step and c.edits_done <= edits_done]
        self.last_step, self.last_round = step, round_number

    def copy(self) -> Self:
        """Checkpoints and edits never change, so copies share them."""
        twin = copy(self)
        twin.edits, twin.checkpoints, twin.curve = [*self.edits], [*self.checkpoints], self.curve.copy()
        return twin

    def _is_due(self) -> bool:
        return self._unsaved >= self._spacing
