"""The Evolution bench's choice of objective: built in, or typed."""

from dataclasses import replace
from typing import Any

from nicegui import ui

from learnscope.app.desk import Desk
from learnscope.app.forms import as_text, control
from learnscope.app.setups import Posed
from learnscope.app.widgets import choice, gallery
from learnscope.core.formula import Formula
from learnscope.core.numbers import typed_number
from learnscope.core.settings import About
from learnscope.evolution.objectives import BUILT_IN, Objective
from learnscope.views.thumbnails import FEATURED_OBJECTIVES


class ObjectiveSection:
    heading = "Objective"

    def __init__(self, desk: Desk):
        self.desk, self.bench = desk, desk.bench
        self._waiting_formula = ""  # one that is sound, but not within the present bounds

    @property
    def _objective(self) -> Objective:
        objective: Objective = self.bench.run.problem
        return objective

    def build(self) -> None:
        titles = {name: known.title for name, known in BUILT_IN.items()}
        gallery(
            self.desk, titles, lambda: FEATURED_OBJECTIVES, self._choose, lambda: self._objective.name, self._directions
        )
        control(
            self.desk,
            About("Formula", "In x, y, z or x1, x2, ..."),
            lambda: self._objective.formula.text,
            self._type_formula,
            wide=True,
        )
        control(
            self.desk,
            About("Bounds", "The lowest and highest value of the variables. A semicolon begins the next variable's."),
            self._bounds_text,
            self._type_bounds,
        )
        control(
            self.desk,
            About("Variables", "How many variables the sums, products and means run over.", symbol="n"),
            lambda: self._objective.dimensions,
            self._type_dimensions,
            shown=lambda: self._objective.formula.runs_over_variables,
        )

    def build_folded(self) -> None:
        """Every setting of the objective is in sight."""

    def _directions(self, error: ui.label) -> None:
        def add(text: str, maximize: bool) -> None:
            choice(
                self.desk,
                text,
                lambda: self._objective.maximize == maximize,
                lambda: self._revise(maximize=maximize),
                error,
            )

        add("Min", False)
        add("Max", True)

    async def _choose(self, name: str) -> None:
        self._waiting_formula = ""
        await self.bench.start(lambda setup: replace(setup, source=Posed(name)))

    async def _revise(self, **changes: Any) -> None:
        await self.bench.start(lambda setup: replace(setup, source=replace(setup.source, **changes)))

    def _pairs(self) -> list[tuple[float, float]]:
        pairs = list(zip(self._objective.low.tolist(), self._objective.high.tolist(), strict=True))
        return pairs[:1] if len(set(pairs)) == 1 else pairs

    def _bounds_text(self) -> str:
        return "; ".join(map(as_text, self._pairs()))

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
        parts = [part.replace(", ", " ").split() for part in text.split(";") if part.strip()]
        bounds = [list(map(typed_number, part[0].split(",") if len(part) == 1 else part)) for part in parts]
        if self._waiting_formula:
            await self._type_formula(self._waiting_formula, bounds)
        else:
            await self._revise(bounds=bounds)

    async def _type_dimensions(self, text: str) -> None:
        await self._revise(dimensions=int(text) if text.strip().isdecimal() else text, bounds=self._pairs()[:1])
