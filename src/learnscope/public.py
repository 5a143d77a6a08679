"""What `learnscope` offers under its own name, where that is more than the lab itself needs."""

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from learnscope.lab import run, storage

if TYPE_CHECKING:
    from learnscope.export.notebook import Stage


class Run(run.Run):
    __doc__ = run.Run.__doc__

    def show(self, views: Iterable[str] | None = None) -> "Stage":
        """The live stage of this very run, for a notebook. `views` names those that are on at first."""
        from learnscope.export.notebook import Stage

        return Stage(self, views)

    def _repr_html_(self) -> str:
        from learnscope.export.display import run_html

        return run_html(self)


def load(path: str | os.PathLike[str], *, objective: Any = None, learner: Any = None) -> Run:
    """Open a saved run. Python code is never stored, so a function or a learner of your own is given again."""
    return published(storage.load(path, objective=objective, learner=learner))


def published(own: run.Run) -> Run:
    public = Run.__new__(Run)
    vars(public).update(vars(own))
    return public
