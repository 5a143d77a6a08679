"""The Networks bench's choice of data: generated, or from a file."""

import asyncio
from dataclasses import replace
from typing import Any

from nicegui import events, ui

from learnscope.app.desk import Desk
from learnscope.app.forms import Form, control
from learnscope.app.setups import Generated, LoadedFile, Setup
from learnscope.app.widgets import button, gallery
from learnscope.core import limits
from learnscope.core.errors import InputError
from learnscope.core.settings import About
from learnscope.data.dataset import TASKS
from learnscope.data.generators import SOURCES, Recipe
from learnscope.data.reading import column_names, parse_table
from learnscope.views.thumbnails import FEATURED_DATA

MOST_TARGET_CHOICES = 200


class DataSection:
    heading = "Data"

    def __init__(self, desk: Desk):
        self.desk, self.bench = desk, desk.bench
        self._recipe = Form(desk, self._read_recipe, self._write_recipe)
        self._preparation = Form(desk, lambda: self.bench.run.problem.options, self._write_option)

    @property
    def _source(self) -> Any:
        return self.bench.setup.source

    def build(self) -> None:
        titles = {name: source.title for name, source in SOURCES.items()}
        gallery(self.desk, titles, FEATURED_DATA, self._generate, self._generated_name, self._load_button)
        self.desk.rebuild(lambda: id(getattr(self._source, "table", None)), self._describe_file)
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
        await self.bench.start(lambda setup: setup.with_data(Generated(name, self._read_recipe())))

    async def _write_recipe(self, name: str, value: Any) -> None:
        await self._revise_source(recipe=self._read_recipe().changed(**{name: value}))

    async def _write_option(self, name: str, value: Any) -> None:
        await self.bench.start(lambda setup: replace(setup, options=setup.options | {name: value}))

    async def _revise_source(self, **changes: Any) -> None:
        def revise(setup: Setup) -> Setup:
            return setup.with_data(replace(self._source, **changes))

        await self.bench.start(revise)

    def _load_button(self, error: ui.label) -> None:
        async def load(event: events.UploadEventArguments) -> None:
            upload.reset()
            table = await asyncio.to_thread(parse_table, await event.file.read())
            await self.bench.start(lambda setup: setup.with_data(LoadedFile(event.file.name, table)))

        async def refuse() -> None:
            raise InputError(f"The file is too large: the limit is {limits.FILE_BYTES:,} bytes.")

        upload = ui.upload(auto_upload=True, max_file_size=limits.FILE_BYTES).classes("offstage")
        upload.on_upload(lambda event: self.desk.attempt(load(event), error))
        upload.on_rejected(lambda: self.desk.attempt(refuse(), error))
        # Browsers open the file dialog only from the click itself, not after a trip to the server.
        opener = button("Load file", help="A table of delimited text, such as CSV")
        opener.on("click", js_handler=f"() => getHtmlElement({upload.id}).querySelector('input').click()")

    def _describe_file(self) -> None:
        if not isinstance(self._source, LoadedFile):
            return
        names = column_names(self._source.table)
        summary = ui.label().classes("remark")

        def describe() -> None:
            data = self._source.subject
            summary.text = "\n".join([f"{data.name}: {data.summary}.", *data.notes[:6]])

        def target() -> int:
            return names.index(self._source.subject.target_names[0]) + 1

        self.desk.follow(summary, describe)
        offered = {*range(1, MOST_TARGET_CHOICES), target(), len(names)}
        control(
            self.desk,
            About("Target", "The column that the network learns to answer."),
            target,
            lambda number: self._revise_source(target=number, task=None),
            choices={number: name for number, name in enumerate(names, 1) if number in offered},
        )
        control(
            self.desk,
            About("Task", "Whether the target's values are classes or quantities."),
            lambda: self._source.subject.task,
            lambda task: self._revise_source(task=task),
            choices={task: task.capitalize() for task in TASKS},
        )
