"""The Networks bench's choice of data: generated, or from a file."""

import asyncio
from dataclasses import replace
from typing import Any

from nicegui import events, ui

from learnscope.app.desk import Desk
from learnscope.app.forms import Form, control
from learnscope.app.setups import Generated, LoadedFile
from learnscope.app.widgets import button, gallery
from learnscope.core import limits
from learnscope.core.capabilities import Predicts
from learnscope.core.errors import InputError
from learnscope.core.settings import About
from learnscope.data.dataset import TASKS
from learnscope.data.generators import SOURCES, Recipe
from learnscope.data.reading import column_names, parse_table
from learnscope.views.thumbnails import FEATURED_DATA, FEATURED_SHAPES

MOST_COLUMN_CHOICES = 200
MOST_NOTES = 6


class DataSection:
    heading = "Data"

    def __init__(self, desk: Desk):
        self.desk, self.bench = desk, desk.bench
        self._refused: LoadedFile | None = None  # a table that could not be used as it was first understood
        self._recipe = Form(desk, self._read_recipe, self._write_recipe)
        self._preparation = Form(desk, lambda: self.bench.run.problem.options, self._write_option)

    @property
    def _source(self) -> Any:
        return self.bench.setup.source

    @property
    def _file(self) -> LoadedFile | None:
        return self._refused or (self._source if isinstance(self._source, LoadedFile) else None)

    def _featured(self) -> tuple[str, ...]:
        return FEATURED_DATA if isinstance(self.bench.run.learner, Predicts) else FEATURED_SHAPES

    def build(self) -> None:
        titles = {name: source.title for name, source in SOURCES.items()}
        gallery(self.desk, titles, self._featured, self._generate, self._generated_name, self._load_button)
        self.desk.rebuild(lambda: id(self._file and self._file.table), self._describe_file)
        self._recipe.add("Data", self._has_recipe)
        self._preparation.add("Data")

    def build_folded(self) -> None:
        self._preparation.add("")
        self._recipe.add("", self._has_recipe)

    def _generated_name(self) -> str:
        return self._source.name if isinstance(self._source, Generated) else ""

    def _has_recipe(self) -> bool:
        return isinstance(self._source, Generated) and not SOURCES[self._source.name].fixed

    def _read_recipe(self) -> Recipe:
        return self._source.recipe if isinstance(self._source, Generated) else Recipe()

    async def _generate(self, name: str) -> None:
        await self._use(Generated(name, self._read_recipe()))

    async def _write_recipe(self, name: str, value: Any) -> None:
        await self._use(replace(self._source, recipe=self._read_recipe().changed(**{name: value})))

    async def _write_option(self, name: str, value: Any) -> None:
        """The weights are not kept: they have seen the rows that would now be for testing, or other units."""
        await self.bench.start(lambda setup: replace(setup, options=setup.options | {name: value}))

    async def _revise_file(self, **changes: Any) -> None:
        assert self._file is not None
        await self._use(replace(self._file, **changes))

    async def _use(self, source: Generated | LoadedFile) -> None:
        self._refused = None
        try:
            await self.bench.switch(lambda setup: setup.with_data(source))
        except InputError:
            if isinstance(source, LoadedFile) and source.table is not getattr(self._source, "table", None):
                self._refused = source
            raise

    def _load_button(self, error: ui.label) -> None:
        async def load(event: events.UploadEventArguments) -> None:
            upload.reset()
            table = await asyncio.to_thread(parse_table, await event.file.read())
            await self._use(LoadedFile(event.file.name, table))

        async def refuse() -> None:
            raise InputError(f"The file is too large: the limit is {limits.FILE_BYTES:,} bytes.")

        upload = ui.upload(auto_upload=True, max_file_size=limits.FILE_BYTES).classes("offstage")
        upload.on_upload(lambda event: self.desk.attempt(load(event), error))
        upload.on_rejected(lambda: self.desk.attempt(refuse(), error))
        # Browsers open the file dialog only from the click itself, not after a trip to the server.
        opener = button("Load file", help="A table of delimited text, such as CSV")
        opener.on("click", js_handler=f"() => getHtmlElement({upload.id}).querySelector('input').click()")

    def _describe_file(self) -> None:
        if (file := self._file) is None:
            return
        names = column_names(file.table)
        offered = {
            number: name for number, name in enumerate(names, 1) if number < MOST_COLUMN_CHOICES or number == len(names)
        }
        summary = ui.label().classes("remark")

        def describe() -> None:
            problem = self.bench.run.problem
            scaling = [f"The network sees them scaled ({problem.options.scaling})."] if problem.scaled else []
            notes = list(problem.train.notes)
            notes[MOST_NOTES:] = [f"And {len(notes) - MOST_NOTES} more notes."] * (len(notes) > MOST_NOTES)
            lines = [f"{file.name}: {self._source.subject.summary}.", *scaling, *notes]
            summary.text = f"{file.name} is not loaded yet; choose its columns." if self._refused else "\n".join(lines)

        def target() -> int | None:
            if self._refused or not (targets := self._source.subject.target_names):
                return self._refused.target if self._refused else None
            return names.index(targets[0]) + 1

        self.desk.follow(summary, describe)
        about = About("Target", "The column that the network learns to answer.")
        control(self.desk, about, target, lambda number: self._revise_file(target=number, task=None), choices=offered)
        control(
            self.desk,
            About("Task", "Whether the target's values are classes or quantities."),
            lambda: self._refused.task if self._refused else self._source.subject.task,
            lambda task: self._revise_file(task=task),
            choices={task: task.capitalize() for task in TASKS},
        )
        about = About("Ignore", "Columns that are left out.")
        control(
            self.desk,
            about,
            lambda: (self._file or file).ignore,
            lambda ignore: self._revise_file(ignore=ignore),
            choices=offered,
            many=True,
        )
