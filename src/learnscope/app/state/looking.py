"""How the user looks at a run: which views are on, and how closely."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from learnscope.core.learner import Moment
from learnscope.views.look import Look
from learnscope.views.panels import first_views
from learnscope.views.pictures import window_of

MOST_ZOOM = 1000


class ViewSwitches:
    """Each model's views, as the user set them."""

    def __init__(self) -> None:
        self._switched: defaultdict[str, dict[str, bool]] = defaultdict(dict)

    def switch(self, model: str, view: str, on: bool) -> None:
        self._switched[model][view] = on

    def preset(self, models: Iterable[str], views: Iterable[str]) -> None:
        """The usual ones and these, for the next run."""
        self._switched.update({model: dict.fromkeys(views, True) for model in models})

    def views_of(self, moment: Moment) -> frozenset[str]:
        switched = self._switched[moment.learner.name]
        return frozenset(name for name in first_views(moment) | switched.keys() if switched.get(name, True))


def on_same_plane(look: Look) -> Look:
    """For another run on the same data."""
    return Look(axes=look.axes, window=look.window, turn=look.turn)


def zoomed(moment: Moment, look: Look, factor: float, about: tuple[float, float]) -> Any:
    """The window, scaled about a point that is given in shares of it; or as it is, at the zoom's limits."""
    whole, present = (np.array(window_of(moment, own)) for own in (replace(look, window=None), look))
    low = present[:2] + about * (present[2:] - present[:2]) * (1 - factor)
    span = (present[2:] - present[:2]) * factor
    if 1 / MOST_ZOOM < span[0] / (whole[2] - whole[0]) < MOST_ZOOM and (span > 1e-12 * np.abs(low)).all():
        return (*low.tolist(), *(low + span).tolist())
    return look.window
