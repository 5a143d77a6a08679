"""The cards of a unit that is a point: how far it is from the sample, and how it moves."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from learnscope.core.arrays import Floats
from learnscope.core.explanation import Card, Focus
from learnscope.core.notation import Term, substituted
from learnscope.core.numbers import show
from learnscope.networks.telling import Change, Step, lowest_units, unit_table
from learnscope.networks.units import get_points


class Unit:
    """One of `count` units: the one in focus, or else the winner. Its point is called `letter`."""

    def __init__(self, step: Step, count: int, winner: int, focus: Focus | None, letter: str = "w"):
        self.step, self.winner, self.letter = step, winner, letter
        self.focus = focus or Focus(0, winner)
        self.number, self.name = self.focus.unit, f"unit {self.focus.unit + 1}"
        self.old, self.new = get_points(step.before, count), get_points(step.after, count)
        self.distances = np.sqrt(step.after["squares"][:count])
        self.distance, self.nearest = float(self.distances[self.number]), int(self.distances.argmin())

    @property
    def values(self) -> dict[str, Any]:
        return {"distances": self.distances, "winner": self.winner, "weights_before": self.old, "weights": self.new}

    def row(self, **more: float | str) -> dict[str, Any]:
        return {"winner": str(self.winner + 1), "‖x − w‖": self.distance, **more, **self._change(self.number).row}

    def distance_card(self) -> Card:
        terms = {"x": self.step.x, self.letter: self.old[self.number]}
        return Card(f"Distance to {self.name}", substituted(f"r = ‖x − {self.letter}‖", terms, self.distance))

    def nearest_card(self, title: str = "Unit {} is nearest") -> Card:
        return self.contest_card(title.format(self.nearest + 1), self.distances, self.nearest, {})

    def contest_card(self, title: str, scores: Floats, winner: int, more: Mapping[str, Floats]) -> Card:
        """The distance and more of the units with the lowest scores, of the nearest, and of this one."""
        units = lowest_units(scores, winner, self.nearest, self.number)
        rows = {name: map(show, numbers[units]) for name, numbers in {"r": self.distances, **more}.items()}
        return Card(title, cells=unit_table("Unit", units, winner, rows), is_key=True)

    def move_cards(
        self, title: str, share: str, terms: Mapping[str, Term], unit: int | None = None
    ) -> tuple[Card, ...]:
        """`share` is the formula for the part of the way to the sample that a unit goes: this one, unless given."""
        change = self._change(self.number if unit is None else unit)
        x, w = f"x{change.index}", f"w{change.index}"
        return change.cards(title, f"{share} · ({x} − {w})", {**terms, x: change.part(self.step.x)})

    def _change(self, unit: int) -> Change:
        return Change(self.old[unit].copy(), self.new[unit].copy(), self.focus.weight, first=1)
