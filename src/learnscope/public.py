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

    def export(
        self,
        path: str | os.PathLike[str],
        view: str | Iterable[str] | None = None,
        *,
        hide: str | Iterable[str] | None = None,
        axes: tuple[str | int, str | int] | None = None,
        window: tuple[float, float, float, float] | None = None,
        frames: int | None = None,
    ) -> None:
        """Write a figure (.png, .svg, .pdf), a film (.gif), a replay (.html), a table (.csv) or a script (.py).

        `view` names what to draw: "picture", "curve", "diagram" or any view of the lab, or several of them; for a
        table, "curve", "weights" or "population". `hide` leaves usual views out. `axes` are two inputs or variables,
        by name or from 1, and `window` is the plane's left, right, bottom and top.
        """
        from learnscope.export.files import export

        export(self, path, view=view, hide=hide, axes=axes, window=window, frames=frames)


def load(path: str | os.PathLike[str], *, objective: Any = None, learner: Any = None) -> Run:
    """Open a saved run. Python code is never stored, so a function or a learner of your own is given again."""
    return published(storage.load(path, objective=objective, learner=learner))


def published(own: run.Run) -> Run:
    public = Run.__new__(Run)
    vars(public).update(vars(own))
    return public
