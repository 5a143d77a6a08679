"""What an export shows: which panels, and how they are looked at."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from numbers import Integral
from typing import Any, NamedTuple

from learnscope.core.arrays import finite_array
from learnscope.core.errors import InputError, quoted, unknown
from learnscope.core.learner import Moment
from learnscope.core.numbers import counted
from learnscope.core.scene import Box, Scene
from learnscope.data.matching import position
from learnscope.lab.run import Run
from learnscope.views.curves import EVOLUTION_CURVES
from learnscope.views.look import Look
from learnscope.views.panels import COMPANIONS, PANELS, first_views, picture_names
from learnscope.views.pictures import VIEWS, coordinate_names, evolves

DRAWN = ("picture", *COMPANIONS, "diagram", "activation", "curve")  # the panels that are scenes
PANEL_WIDTH, PANEL_HEIGHT = 380, 390  # at which a plot is as large as in a figure
EARLY_ROUNDS = 10  # in which a title counts the steps too
Names = str | Iterable[str] | None


class Selection(NamedTuple):
    panels: tuple[str, ...]
    look: Look
    rival: Run | None = None

    @property
    def needs_past(self) -> bool:
        return "error surface" in self.panels or not self.look.views.isdisjoint(("trail", "tracks"))

    def scenes(self, moment: Moment, look: Look, fine: bool = True) -> list[Scene]:
        """The first one's title says when."""
        look = replace(look, interactive=False, still=fine, width=PANEL_WIDTH, height=PANEL_HEIGHT)
        scenes = [scene for name in self.panels if isinstance(scene := PANELS[name].show(moment, look), Scene)]
        when = f"{moment.learner.round_name} {moment.clock.rounds:,}"
        if moment.clock.cursor and moment.clock.rounds < EARLY_ROUNDS:
            when += f" + {counted(int(moment.clock.cursor), moment.learner.step_name)}"
        if moment.status == "diverged":
            when += ", about to diverge"
        if not look.rival:
            scenes[0].title = f"{scenes[0].title or moment.learner.title}, {when}"
        return scenes


def panels_on(moment: Moment, look: Look) -> tuple[str, ...]:
    """The pictures that the lab shows with this look, and the curve."""
    return (*(["picture", "rival"] if look.rival else picture_names(moment, look)), "curve")


def select(moment: Moment, view: Names = None, hide: Names = None, axes: Any = None, window: Any = None) -> Selection:
    """From what a user typed. A view that lies in the picture brings the picture with it."""
    shown, hidden = _known(view, moment), _known(hide, moment)
    if len(curves := [name for name in shown if name in ("curve", *EVOLUTION_CURVES)]) > 1:
        raise InputError(f"A figure has one curve, so choose {curves[0]} or {curves[1]}.")
    look = Look(
        (first_views(moment) | set(shown)) - set(hidden),
        None if axes is None else _axes(axes, coordinate_names(moment)),
        None if window is None else _window(window),
        curve=next((name for name in curves if name != "curve"), "values"),
    )
    homes = dict.fromkeys(curves, "curve") | dict.fromkeys(VIEWS, "picture")
    panels = [homes.get(name, name) for name in shown]
    if not (kept := [name for name in dict.fromkeys(panels or panels_on(moment, look)) if name not in hidden]):
        raise InputError("All views are hidden, so there is nothing to draw.")
    return Selection(tuple(kept), look)


def listed(names: Names) -> list[str]:
    if names is None:
        return []
    if isinstance(names, str) or not isinstance(names, Iterable):
        return [str(names)]
    return [str(name) for name in names]


def _known(names: Names, moment: Moment) -> list[str]:
    """A view goes by its name or by its button's title, in any case, with blanks or hyphens."""
    titles = {name: PANELS[name].title for name in DRAWN if PANELS[name].applies(moment)}
    if evolves(moment):
        titles |= dict.fromkeys(EVOLUTION_CURVES[1:], "")
    titles |= {name: view.title for name, view in VIEWS.items() if view.title and view.applies(moment)}
    spellings = {_plain(spelling): name for name, title in titles.items() for spelling in (name, title) if spelling}
    for name in (given := listed(names)):
        if _plain(name) not in spellings:
            raise unknown(f"{moment.learner.name} view", name, titles)
    return [spellings[_plain(name)] for name in given]


def _plain(name: str) -> str:
    return " ".join(name.lower().replace("-", " ").replace("_", " ").split())


def _axes(given: Any, names: Sequence[str]) -> tuple[int, int]:
    """Each is a name, or a number from 1."""

    def place(axis: Any) -> int:
        if not isinstance(axis, Integral) and (found := position(axis, names)) is not None:
            return found
        if str(axis).isdecimal() and 1 <= int(axis) <= len(names):
            return int(axis) - 1
        raise InputError(
            f"An axis is a name such as {quoted(names[0])} or a number from 1 to {len(names):,}, not {quoted(axis)}."
        )

    if len(names) < 2:
        raise InputError("There is only one coordinate, so there are no axes to choose.")
    pair = [] if isinstance(given, str) or not isinstance(given, Iterable) else [place(axis) for axis in given]
    if len(pair) != 2 or pair[0] == pair[1]:
        raise InputError(f"The axes must be two different inputs or variables, not {quoted(given)}.")
    return pair[0], pair[1]


def _window(given: Any) -> Box:
    left, right, bottom, top = finite_array(given, "The window", (4,)).tolist()
    if not (0 < right - left < math.inf and 0 < top - bottom < math.inf):
        raise InputError("The window is left, right, bottom and top, each lower end first.")
    return left, bottom, right, top
