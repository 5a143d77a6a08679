"""What `learnscope` offers under its own name, where that is more than the lab itself needs."""

import os
from typing import Any

from learnscope.lab import run, storage


class Run(run.Run):
    __doc__ = run.Run.__doc__


def load(path: str | os.PathLike[str], *, objective: Any = None, learner: Any = None) -> Run:
    """Open a saved run. Python code is never stored, so a function or a learner of your own is given again."""
    return published(storage.load(path, objective=objective, learner=learner))


def published(own: run.Run) -> Run:
    public = Run.__new__(Run)
    vars(public).update(vars(own))
    return public
