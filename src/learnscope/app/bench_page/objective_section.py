"""The Evolution bench's choice of objective: built in, typed, or a network's weights."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
from nicegui import ui

from learnscope.app.controls.desk import Desk
from learnscope.app.controls.forms import as_text, control
from learnscope.app.controls.widgets import box, choice, gallery
from learnscope.app.state.setups import Generated, NetworkWeights, Posed
from learnscope.core.errors import InputError
from learnscope.core.formula import Formula
from learnscope.core.numbers import typed_number
from learnscope.core.settings import About
from learnscope.data.generators import SOURCES
from learnscope.evolution.catalog import BUILT_IN
from learnscope.evolution.objectives import Objective
from learnscope.lab.neuroevolution import SCORES
from learnscope.networks.mlp import MLP
from learnscope.views.thumbnails import FEATURED_OBJECTIVES

NETWORK, OTHER_BENCH = "network", "other bench"
FIELD_HOLDS, MOST_LETTERS = 34, 120


def overflow(formula: str) -> str:
    """A formula that is too long for its field is written out beneath it."""
    if len(formula) <= FIELD_HOLDS:
        return ""
    return formula[:MOST_LETTERS] + "…" * (len(formula) > MOST_LETTERS)


def _bound(text: str) -> float:
    """A number, or a formula without variables, such as 2*pi."""
    try:
        return typed_number(text)
    except InputError:
        with suppress(InputError):
            formula = Formula(re.sub(r"(?<=\d)(?=pi|π)", "*", text), 1)
            if np.isfinite(value := formula(np.array([[np.nan]]))[0]):
                return float(value)
        raise


class ObjectiveSection:
    heading = "Objective"

    def __init__(self, desk: Desk):
        self.desk, self.bench = desk, desk.bench
        self._waiting_formula = ""  # one that is sound, but not within the present bounds

    @property
    def _objective(self) -> Objective:
        objective: Objective = self.bench.run.problem
        return objective

    @property
    def _source(self) -> Any:
        return self.bench.setup.source

    def build(self) -> None:
        if not self.bench.allows("data"):
            return
        titles = {name: known.title for name, known in BUILT_IN.items()} | {NETWORK: "A network's weights"}
        gallery(
            self.desk, titles, lambda: FEATURED_OBJECTIVES, self._choose, lambda: self._objective.name, self._directions
        )
        self.desk.rebuild(lambda: type(self._source), self._controls)

    def build_folded(self) -> None:
        """Every setting of the objective is in sight."""

    def _controls(self) -> None:
        if isinstance(self._source, NetworkWeights):
            self._network_controls()
        else:
            self._formula_control()
        about = About(
            "Bounds", "The lowest and highest value, such as -pi, pi. A semicolon begins the next variable's."
        )
        control(self.desk, about, lambda: "; ".join(map(as_text, self._pairs())), self._type_bounds)
        about = About("Variables", "How many variables the sums, products and means run over.", symbol="n")
        control(self.desk, about, lambda: self._objective.dimensions, self._type_dimensions, shown=self._is_scalable)

    def _formula_control(self) -> None:
        def text() -> str:
            return getattr(self._objective.formula, "text", "")

        control(self.desk, About("Formula", "In x, y, z or x1, x2, ..."), text, self._type_formula, wide=True)
        in_full = ui.label().classes("remark")
        self.desk.follow(in_full, lambda: in_full.set_text(overflow(text())))

    def _network_controls(self) -> None:
        def data_name() -> str:
            data = self._source.data
            return data.name if isinstance(data, Generated) and data == Generated(data.name) else OTHER_BENCH

        async def choose_data(name: str) -> None:
            await self._revise(data=self.desk.other_setup().source if name == OTHER_BENCH else Generated(name))

        async def type_layers(text: str) -> None:
            await self._revise(hidden=MLP().changed(hidden=text).hidden)

        offered = {name: source.title for name, source in SOURCES.items() if source.task} | {
            OTHER_BENCH: "As on Networks"
        }
        control(self.desk, About("Data", "What the network has to answer."), data_name, choose_data, choices=offered)
        control(self.desk, About("Hidden layers", "Of sigmoid neurons."), lambda: self._source.hidden, type_layers)
        about, scores = (
            About("Score", "The error is minimized, the accuracy maximized."),
            {s: s.capitalize() for s in SCORES},
        )
        control(self.desk, about, lambda: self._source.score, lambda score: self._revise(score=score), choices=scores)

    def _directions(self, error: ui.label) -> None:
        def is_chosen(maximize: bool) -> Callable[[], bool]:
            return lambda: self._objective.maximize == maximize

        with box("chips") as both:
            choice(self.desk, "Min", is_chosen(False), lambda: self._revise(maximize=False), error)
            choice(self.desk, "Max", is_chosen(True), lambda: self._revise(maximize=True), error)
        self.desk.follow(both, lambda: both.set_visibility(isinstance(self._source, Posed)))

    def _is_scalable(self) -> bool:
        return self._objective.formula is not None and self._objective.formula.runs_over_variables

    async def _choose(self, name: str) -> None:
        self._waiting_formula = ""
        source = NetworkWeights(Generated("moons")) if name == NETWORK else Posed(name)
        await self.bench.start(lambda setup: replace(setup, source=source))

    async def _revise(self, **changes: Any) -> None:
        await self.bench.start(lambda setup: replace(setup, source=replace(setup.source, **changes)))

    def _pairs(self) -> list[tuple[float, float]]:
        pairs = list(zip(self._objective.low.tolist(), self._objective.high.tolist(), strict=True))
        return pairs[:1] if len(set(pairs)) == 1 else pairs

    async def _type_formula(self, text: str, pairs: Any = None) -> None:
        """The bounds and the direction stay as they were."""
        if text.strip().lower() in BUILT_IN:
            await self._choose(text)
            return
        self._waiting_formula = ""
        formula, pairs, self._waiting_formula = Formula(text), pairs or self._pairs(), text
        dimensions = max(formula.dimensions, self._objective.dimensions) if formula.runs_over_variables else None
        bounds = pairs if len(pairs) == (dimensions or formula.dimensions) else pairs[:1]
        await self._revise(text=text, bounds=bounds, dimensions=dimensions, maximize=self._objective.maximize)
        self._waiting_formula = ""

    async def _type_bounds(self, text: str) -> None:
        text = re.sub(r"\s*([*/^])\s*", r"\1", text)  # other blanks part the two bounds
        parts = [part.replace(", ", " ").split() for part in text.split(";") if part.strip()]
        bounds = [list(map(_bound, part[0].split(",") if len(part) == 1 else part)) for part in parts]
        if self._waiting_formula:
            await self._type_formula(self._waiting_formula, bounds)
        else:
            await self._revise(bounds=bounds)

    async def _type_dimensions(self, text: str) -> None:
        await self._revise(dimensions=int(text) if text.strip().isdecimal() else text, bounds=self._pairs()[:1])
