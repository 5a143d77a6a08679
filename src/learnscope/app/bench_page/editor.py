"""Typing the weights of one unit, and adding or removing it."""

from collections.abc import Awaitable
from functools import partial
from typing import Any

from nicegui import html

from learnscope.app.controls.desk import Desk
from learnscope.app.controls.forms import control
from learnscope.app.controls.widgets import box, button, complaint
from learnscope.app.state import building
from learnscope.core.arrays import Floats
from learnscope.core.capabilities import HasWeights, Reshapes, WeightTitle
from learnscope.core.errors import InputError, quoted
from learnscope.core.numbers import typed_number
from learnscope.core.settings import About
from learnscope.views.tables import column_name

PAGE = 12  # weights shown at a time


class Editor:
    def __init__(self, desk: Desk, offers_tables: bool):
        self.desk, self.bench, self.offers_tables = desk, desk.bench, offers_tables
        self._page = 0
        desk.rebuild(self._key, self._build)

    def _tables(self) -> list[tuple[WeightTitle, Floats]]:
        moment = self.bench.moment
        assert isinstance(moment.learner, HasWeights)
        arrays = (array.reshape(len(array), -1) for array in moment.learner.get_weights(moment.state))
        return list(zip(moment.learner.weight_titles(moment.problem), arrays, strict=True))

    def _key(self) -> Any:
        selected = self.bench.look.selected
        return selected and selected[0], self._page, self.bench.moment.problem

    def _build(self) -> None:
        if self.bench.look.selected is not None:
            with box("editor comes-into-view"):
                self._fields(self.bench.look.selected[0])
        elif self.offers_tables and self.bench.allows("weights"):
            html.h2("Type weights")
            with box("chips"):
                for array, (title, _) in enumerate(self._tables()):
                    button(title.title, partial(self._open, array))

    async def _open(self, array: int) -> None:
        await self.desk.attempt(self.bench.see(selected=(array, 0), weight=None))

    def _row(self) -> int:
        return (self.bench.look.selected or (0, 0))[1]

    def _fields(self, array: int) -> None:
        title, table = self._tables()[array]
        count, width = table.shape
        pages = -(-width // PAGE)

        async def choose_unit(text: str) -> None:
            if not (text.strip().isdecimal() and 1 <= int(text) <= count):
                raise InputError(f"The units are numbered from 1 to {count:,}, so {quoted(text)} is none.")
            await self.bench.see(selected=(array, int(text) - 1))

        def weight_field(column: int) -> None:
            async def write(text: str) -> None:
                await self._do(building.set_row, array, self._row(), typed_number(text), column)

            about = About(column_name(title, column), "Type a weight, and press Enter.")
            control(self.desk, about, lambda: float(f"{self._tables()[array][1][self._row(), column]:.7g}"), write)

        async def reshape(how: str) -> None:
            await self.desk.attempt(self._do(building.reshape, how, array, self._row()), error)

        def turn_page() -> None:
            self._page += 1
            self.desk.sync()

        with box("chips"):
            control(self.desk, About(f"{title.title}, unit", "Which unit."), lambda: self._row() + 1, choose_unit)
            button("Done", lambda: self.desk.attempt(self.bench.see(selected=None)), "chip push")
        with box("weights"):
            first = self._page % pages * PAGE
            for column in range(first, min(first + PAGE, width)):
                weight_field(column)
        row, error = box("chips"), complaint()
        with row:
            if pages > 1:
                button("Next weights", turn_page)
            if isinstance(self.bench.run.learner, Reshapes) and self.bench.allows("hidden"):
                is_hidden = array < len(self._tables()) - 1
                offers = (
                    {"Add neuron": "add", "Remove": "remove", "Remove layer": "remove layer"}
                    if is_hidden
                    else {"Add layer": "add layer"}
                )
                for text, how in offers.items():
                    button(text, partial(reshape, how))

    def _do(self, edit: Any, *values: Any) -> Awaitable[None]:
        return self.bench.do(lambda: edit(self.bench, *values))
