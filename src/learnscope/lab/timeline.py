"""A run's history: the journal of edits, and checkpoints from which any moment can be replayed."""

from bisect import bisect_right, insort
from collections.abc import Iterator, Mapping
from copy import copy
from itertools import pairwise
from operator import attrgetter
from typing import Any, NamedTuple, Self

from learnscope.core import limits
from learnscope.core.arrays import Floats
from learnscope.core.learner import Learner, State

FIRST_SPACING = 0.02  # seconds of learning between checkpoints, until they have to be thinned
COPY_SPACING = 2e-8  # seconds for each byte of a checkpoint, so that copying stays a small share of the time
MOST_CHECKPOINTS, MOST_RECENT, MOST_GHOSTS = 2048, 64, 8
CHECKPOINT_SHARE, RECENT_SHARE, GHOST_SHARE = 1 / 2, 1 / 8, 1 / 4 / MOST_GHOSTS  # the rest is for the curves
ARRAY_OVERHEAD = 500  # bytes, with its share of the checkpoint's other objects

_step, _place = attrgetter("step"), attrgetter("place")


class Edit(NamedTuple):
    """Something the user did, after `step` steps."""

    step: int
    kind: str  # "settings", "weights", "center", "labels", "data", "individuals" or "choices"
    value: Any


class Checkpoint(NamedTuple):
    edits_done: int
    learner: Learner
    problem: Any
    state: State
    generator: Mapping[str, Any]
    # Whether a replay from the checkpoint before arrives here. Of one from a file that is not known at first.
    is_met: bool | None = True

    @property
    def clock(self) -> Any:
        return self.state["clock"][0]

    @property
    def step(self) -> int:
        return int(self.state["clock"]["step"][0])

    @property
    def place(self) -> tuple[int, int]:
        """Checkpoints sort by this."""
        return self.step, self.edits_done

    @property
    def size(self) -> int:
        return sum(array.nbytes + ARRAY_OVERHEAD for array in self.state.values())

    def copies_in(self, share: float) -> int:
        """How many fit in a share of the history's budget."""
        return int(share * limits.HISTORY_BYTES) // self.size


class Timeline:
    """Checkpoints lie evenly over the run. The `recent` ones lie close together, to make stepping back quick."""

    def __init__(self, start: Checkpoint, curve: Floats):
        self.edits: list[Edit] = []
        self.checkpoints = [start]
        self.recent: list[Checkpoint] = []
        self.curve = curve
        self.last_step, self.last_round = start.step, int(start.clock.rounds)  # the furthest it has come
        self.left_at = 0  # of a ghost: the step at which the run went another way
        self._shortest = max(FIRST_SPACING, start.size * COPY_SPACING)
        self._spacing = self._shortest
        self.count_from(start.step)

    def count_from(self, step: int) -> None:
        """Learning goes on from here."""
        self._counted_from = step
        self._unsaved, self._unnoted = 0.0, 0.0  # seconds of learning since a checkpoint, and since a recent one

    def reach(self, step: int, round_number: int, seconds: float) -> bool:
        """Note that learning has come this far. Returns whether a checkpoint is due to be offered."""
        if step > self.last_step:
            self.last_step, self.last_round = step, round_number
        self._unsaved += seconds
        self._unnoted += seconds
        return self._is_due()

    def offer(self, checkpoint: Checkpoint) -> None:
        room = min(MOST_RECENT, checkpoint.copies_in(RECENT_SHARE))
        self.recent = [*self.recent, checkpoint][-room:] if room else []
        self._unnoted = 0.0
        if self._is_sparse():
            ahead = self.after(self._counted_from)
            if ahead is None or (ahead.step > checkpoint.step and ahead.is_met):
                self.keep(checkpoint)
            self.count_from(checkpoint.step)

    def keep(self, checkpoint: Checkpoint) -> None:
        if self.checkpoints[bisect_right(self.checkpoints, checkpoint.place, key=_place) - 1].place != checkpoint.place:
            insort(self.checkpoints, checkpoint, key=_place)
        if len(self.checkpoints) > max(2, room := min(MOST_CHECKPOINTS, checkpoint.copies_in(CHECKPOINT_SHARE))):
            self.thin(max(2, room * 2 // 3))
            self._spacing *= 1.5

    def thin(self, count: int) -> None:
        """Down to so many checkpoints, spread evenly over the steps. The first stays, and then the last."""
        if len(every := self.checkpoints) <= count:
            return
        first, span = every[0].step, every[-1].step - every[0].step
        wanted = (first + span * k // (count - 1) for k in range(1, count))
        kept = sorted({0, *(bisect_right(every, step, key=_step) - 1 for step in wanted)})
        self.checkpoints = [every[0]]
        for low, high in pairwise(kept):
            is_met = all(checkpoint.is_met for checkpoint in every[low + 1 : high + 1]) or None
            self.checkpoints.append(every[high]._replace(is_met=is_met))

    def before(self, step: int) -> Checkpoint:
        """The last checkpoint that is not after a step."""
        return self.checkpoints[max(0, bisect_right(self.checkpoints, step, key=_step) - 1)]

    def after(self, step: int) -> Checkpoint | None:
        index = bisect_right(self.checkpoints, step, key=_step)
        return self.checkpoints[index] if step < self.last_step and index < len(self.checkpoints) else None

    def nearest(self, step: int) -> Checkpoint:
        """The one from which a replay gets to a step soonest."""
        return max([self.before(step), *(own for own in self.recent if own.step <= step)], key=_place)

    def former_settings(self, edits_done: int) -> Iterator[tuple[str, Any]]:
        """The values that edits replaced, if any step was taken with them."""
        first = self.checkpoints[0]
        held: dict[str, tuple[Any, int]] = {}
        for step, kind, changes in self.edits[first.edits_done : edits_done]:
            for name, value in changes.items() if kind == "settings" else ():
                former, since = held.get(name, (getattr(first.learner, name), first.step))
                if step > since:
                    yield name, former
                held[name] = value, step

    def note_replay(self, checkpoint: Checkpoint, is_met: bool) -> None:
        self.checkpoints = [own._replace(is_met=is_met) if own is checkpoint else own for own in self.checkpoints]

    def cut(self, step: int, round_number: int, edits_done: int) -> None:
        """Forget all that lay after this moment."""
        del self.edits[edits_done:]
        del self.checkpoints[bisect_right(self.checkpoints, (step, edits_done), key=_place) :]
        self.recent = [own for own in self.recent if own.place <= (step, edits_done)]
        self.last_step, self.last_round = step, round_number

    def begun_at(self, start: Checkpoint) -> Self:
        """The same without all that lay before a checkpoint."""
        done, later = start.edits_done, self.copy()
        kept = [start, *(own for own in self.checkpoints if own.place > start.place)]
        later.checkpoints = [own._replace(edits_done=own.edits_done - done) for own in kept]
        later.edits, later.recent = self.edits[done:], []
        return later

    def as_ghost(self, left_at: int) -> Self:
        ghost = self.copy()
        ghost.left_at, ghost.recent = left_at, []
        ghost.thin(max(1, self.checkpoints[-1].copies_in(GHOST_SHARE)))
        ghost._spacing = self._shortest
        return ghost

    def copy(self) -> Self:
        """Checkpoints and edits never change, so copies share them."""
        twin = copy(self)
        twin.edits, twin.checkpoints, twin.curve = [*self.edits], [*self.checkpoints], self.curve.copy()
        return twin

    def _is_due(self) -> bool:
        return self._unnoted >= self._shortest

    def _is_sparse(self) -> bool:
        return self._unsaved >= self._spacing
