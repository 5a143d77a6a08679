"""The Networks bench's choice of data: generated, drawn, or from a file."""

import asyncio
from dataclasses import replace
from functools import partial
from typing import Any

from nicegui import ui

from learnscope.app.bench_page.preview import show_preview
from learnscope.app.controls.desk import Desk
from learnscope.app.controls.files import file_button, receive
from learnscope.app.controls.forms import Form, control
from learnscope.app.controls.widgets import box, button, choice, complaint, gallery
from learnscope.app.state import drawing
from learnscope.app.state.bench import Pen
from learnscope.app.state.setups import Generated, LoadedFile, Samples
from learnscope.core.capabilities import Predicts
from learnscope.core.errors import InputError
from learnscope.core.settings import About
from learnscope.data.dataset import TASKS
from learnscope.data.generators import SOURCES, Recipe
from learnscope.data.prepared import Preparation, Prepared
from learnscope.data.reading import column_names, parse_table
from learnscope.data.table import Table
from learnscope.views.thumbnails import FEATURED_DATA, FEATURED_SHAPES

MOST_COLUMN_CHOICES = 200
MOST_NOTES = 6


class DataSection:
    heading = "Data"

    def __init__(self, desk: Desk):
        self.desk, self.bench = desk, desk.bench
        self._refused: LoadedFile | None = None  # a table that could not be used as it was first understood
        self._recipe = Form(
            desk, self._read_recipe, self._write_recipe, self._recipe_has, lambda _: self.bench.allows("data")
        )
        self._preparation = Form(desk, self._read_options, self._write_option, self._preparation_has, self.bench.allows)
        desk.take_table = self._load

    @property
    def _source(self) -> Any:
        return self.bench.setup.source

    @property
    def _file(self) -> LoadedFile | None:
        return self._refused or (self._source if isinstance(self._source, LoadedFile) else None)

    def _featured(self) -> tuple[str, ...]:
        return FEATURED_DATA if isinstance(self.bench.run.learner, Predicts) else FEATURED_SHAPES

    def build(self) -> None:
        if self.bench.allows("data"):
            self._choice_of_data()
        elif self.bench.allows("drawing"):
            with box("chips"):
                self._draw_button(complaint())
        self._recipe.add("Data")
        self._preparation.add("Data")

    def _choice_of_data(self) -> None:
        titles = {name: source.title for name, source in SOURCES.items()}
        gallery(
            self.desk,
            titles,
            self._featured,
            self._generate,
            self._generated_name,
            self._own_data_buttons,
            pictured=True,
        )
        self.desk.rebuild(lambda: (self._file and self._file.table, bool(self._refused)), self._describe)

    def build_folded(self) -> None:
        self._preparation.add("")
        self._recipe.add("")

    def _generated_name(self) -> str:
        return self._source.name if isinstance(self._source, Generated) else ""

    def _recipe_has(self, name: str) -> bool:
        return isinstance(self._source, Generated) and name in SOURCES[self._source.name].takes

    def _preparation_has(self, name: str) -> bool:
        setup = self.bench.setup
        can_split = setup.own_test is None or (name == "test_share" and isinstance(setup.source, Samples))
        return not setup.by_hand and (can_split or name not in ("test_share", "split_seed"))

    def _read_options(self) -> Preparation:
        """Samples that came already split show the share that they have."""
        problem: Prepared = self.bench.run.problem
        if self.bench.setup.own_test is None:
            return problem.options
        percent = round(100 * len(problem.test) / (len(problem.train) + len(problem.test)))
        return problem.options.changed(test_share=min(percent, 99) / 100)

    def _read_recipe(self) -> Recipe:
        return self._source.recipe if isinstance(self._source, Generated) else Recipe()

    # Changes

    async def _generate(self, name: str) -> None:
        await self._use(Generated(name, self._read_recipe()))

    async def _write_recipe(self, name: str, value: Any) -> None:
        await self._use(replace(self._source, recipe=self._read_recipe().changed(**{name: value})))

    async def _write_option(self, name: str, value: Any) -> None:
        """The weights are not kept: they have seen the rows that would now be for testing, or other units."""
        await self.bench.start(lambda setup: setup.with_option(name, value))

    async def _revise_file(self, **changes: Any) -> None:
        assert self._file is not None
        await self._use(replace(self._file, **changes))

    async def _use(self, source: Generated | LoadedFile) -> None:
        self._refused, self.bench.pen = None, Pen()
        try:
            await self.bench.switch(lambda setup: setup.with_data(source))
        except InputError:
            if isinstance(source, LoadedFile) and source.table is not getattr(self._source, "table", None):
                self._refused = source
            raise

    async def _load(self, name: str, content: bytes) -> None:
        self.bench.require("change the data", "data")
        await self._use(LoadedFile(name, await asyncio.to_thread(parse_table, content)))

    async def _load_test(self, name: str, content: bytes) -> None:
        await self._test_on((name, await asyncio.to_thread(parse_table, content)))

    async def _test_on(self, file: tuple[str, Table] | None) -> None:
        await self.bench.start(lambda setup: replace(setup, source=replace(self._source, test_file=file)))

    async def _draw(self) -> None:
        self._refused = None
        if self.bench.is_drawing:
            self.bench.pen = replace(self.bench.pen, tool="")
        else:
            await self.bench.do(partial(drawing.take_up, self.bench))

    # Controls

    def _own_data_buttons(self, error: ui.label) -> None:
        help = "A table or a saved run. You can also drop a file on the page, or paste a table."
        file_button(self.desk, "Load file", help, partial(receive, self.desk), error).classes("takes-drops")
        if self.bench.allows("drawing"):
            self._draw_button(error)

    def _draw_button(self, error: ui.label) -> None:
        choice(self.desk, "Draw", lambda: self.bench.is_drawing, self._draw, error)

    def _describe(self) -> None:
        summary = ui.label().classes("remark")
        self.desk.follow(summary, lambda: summary.set_text(self._summary()))
        if file := self._file:
            self._file_buttons(file)
            self._column_controls(file)

    def _summary(self) -> str:
        source, problem = self._source, self.bench.run.problem
        if self._refused:
            return f"{self._refused.name} is not loaded yet; choose its columns."
        if isinstance(source, Samples):
            return f"{problem.train.summary}{f'; {len(problem.test):,} more for testing' if len(problem.test) else ''}."
        if not isinstance(source, LoadedFile):
            return ""
        lines = [f"{source.name}: {source.subject.summary}."]
        lines += [f"Tested on {source.test_file[0]}."] if source.test_file else []
        lines += [f"The network sees them scaled ({problem.options.scaling})."] if problem.scaled else []
        notes = list(problem.train.notes)
        notes[MOST_NOTES:] = [f"And {len(notes) - MOST_NOTES} more notes."] * (len(notes) > MOST_NOTES)
        return "\n".join([*lines, *notes])

    def _file_buttons(self, file: LoadedFile) -> None:
        def preview() -> None:
            with self.desk.dialogs:
                show_preview(file.name, file.table, None if self._refused else self._source.subject)

        row, error = box("chips"), complaint()
        with row:
            button("Preview", preview, help="The first rows, and what was understood of each column")
            if not self._refused:
                file_button(self.desk, "Test file", "A second table to test on", self._load_test, error)
            remove = button("Remove", lambda: self.desk.attempt(self._test_on(None), error), help="Drop the test file")
        self.desk.follow(row, lambda: remove.set_visibility(bool(self._file and self._file.test_file)))

    def _column_controls(self, file: LoadedFile) -> None:
        names = column_names(file.table)
        offered = {n: name for n, name in enumerate(names, 1) if n < MOST_COLUMN_CHOICES or n == len(names)}

        def targets() -> tuple[int, ...]:
            if self._refused:
                return self._refused.target or ()
            return tuple(names.index(name) + 1 for name in self._source.subject.target_names)

        control(
            self.desk,
            About("Target", "The column that the network learns to answer."),
            lambda: next(iter(targets()), None),
            lambda number: self._revise_file(target=(number,), task=None),
            choices=offered,
        )
        control(
            self.desk,
            About("More targets", "Other quantities that it learns to answer at the same time."),
            lambda: tuple(number for number in targets()[1:] if number in offered),
            lambda others: self._revise_file(target=tuple(dict.fromkeys((targets()[0], *others))), task="regression"),
            shown=lambda: not self._refused and self._source.subject.task == "regression",
            choices=offered,
            many=True,
        )
        control(
            self.desk,
            About("Task", "Whether the target's values are classes or quantities."),
            lambda: self._refused.task if self._refused else self._source.subject.task,
            lambda task: self._revise_file(task=task),
            choices={task: task.capitalize() for task in TASKS},
        )
        control(
            self.desk,
            About("Ignore", "Columns that are left out."),
            lambda: (self._file or file).ignore,
            lambda ignore: self._revise_file(ignore=ignore),
            choices=offered,
            many=True,
        )
