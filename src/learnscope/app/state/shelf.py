"""The runs that were replaced on a bench: those that "Previous run" goes round, and those of lessons' parts."""

from collections import deque
from typing import Any

from learnscope.app.state.setups import LoadedFile, Samples, Setup
from learnscope.core import limits
from learnscope.lab.run import Run
from learnscope.views.look import Look

Place = tuple[str, int]  # a lesson's key, and the number of its part


class Shelf(deque[tuple[Setup, Run, Look]]):
    def put(self, setup: Setup, run: Run, look: Look) -> None:
        """A full shelf forgets the oldest of those that are worth least."""
        self.append((setup, run, look))
        if len(self) > limits.EARLIER_RUNS:  # a run can be repeated, and a drawing cannot
            last_with = {_own_data(kept): k for k, (kept, _, _) in enumerate(self) if _own_data(kept)}
            # and what was there before a lesson outlasts the attempts at it
            worth = [(kept.part is None, k in last_with.values()) for k, (kept, _, _) in enumerate(self)]
            del self[min(range(limits.EARLIER_RUNS), key=worth.__getitem__)]


class LeftParts(dict[Place, tuple[Setup, Run, Look]]):
    """The run with which each part was left. Attempts at other parts cannot push it out."""

    def put(self, place: Place, setup: Setup, run: Run, look: Look) -> None:
        """When it is full, the part that was left longest ago is forgotten."""
        self.pop(place, None)
        if not run.is_untouched or isinstance(setup.source, Samples):
            self[place] = setup, run, look
        if len(self) > limits.LESSON_RUNS:
            del self[next(iter(self))]


def would_lose_data(present: Setup, following: Setup) -> bool:
    return _own_data(present) not in (None, _own_data(following))


def _own_data(setup: Setup) -> Any:
    """What the user drew, pasted or loaded, and may have nowhere else."""
    source = setup.source
    return source.table if isinstance(source, LoadedFile) else source if isinstance(source, Samples) else None
