"""One page's way into lessons, and the progress that its browser keeps."""

import asyncio
import json
from contextlib import suppress
from functools import partial
from typing import Any

from nicegui import ui

from learnscope import lessons
from learnscope.app.state import study
from learnscope.app.state.study import Part, Study
from learnscope.app.state.workspace import Workspace
from learnscope.core.errors import InputError
from learnscope.lessons import Lesson

MOST_RECORD, MOST_TAB_RECORD = 400, 400_000  # characters; the page cannot send much more at once


class Course:
    """Progress is in localStorage. What each bench of this tab is on is in sessionStorage, for a new server."""

    def __init__(self, workspace: Workspace, paths: dict[str, str]):
        self.workspace, self._paths, self._client = workspace, paths, ui.context.client
        self.page = ""  # the name of the one on show, once there is one
        self.destination = ""  # where the last lesson that was opened led

    async def studies(self) -> dict[str, Study]:
        """Those of the built-in lessons."""
        course = await asyncio.to_thread(lessons.built_in)
        return dict(zip(course, await self._recalled(*(Study(own, name) for name, own in course.items())), strict=True))

    async def open_named(self, name: str) -> None:
        await self._open((await self.studies())[name])

    async def open_file(self, content: bytes) -> None:
        await self.open(await asyncio.to_thread(lessons.parse, content))

    async def open(self, lesson: Lesson) -> None:
        await self._open(await self._study_of(lesson))

    async def _study_of(self, lesson: Lesson) -> Study:
        course = await asyncio.to_thread(lessons.built_in)
        name = next((name for name, own in course.items() if own.model_dump() == lesson.model_dump()), "")
        return (await self._recalled(Study(lesson, name)))[0]

    async def _open(self, wanted: Study) -> None:
        """One that is under way goes on where it is."""
        for part in self.under_way():
            if part.study.key == wanted.key and not part.study.is_trial:
                self.go_to(part.bench)
                return
        await self.begin(wanted.open_part)

    def under_way(self) -> list[Part]:
        """That of the bench on show first."""
        parts = (bench.setup.part for bench in self.workspace.benches.values() if bench.setup.part)
        return sorted(parts, key=lambda part: part.bench != self.page)

    async def begin(self, part: Part, afresh: bool = False) -> None:
        bench = await self.workspace.opened(part.bench)
        if bench.setup.part != part:
            await bench.do(partial(study.begin, bench, part, afresh))
        await self.leave(but=part.study)  # one lesson at a time
        for name in {own.bench for own in part.study.parts if afresh}:
            other = await self.workspace.opened(name)
            await other.do(partial(study.forget, other, part.study))
        self.go_to(part.bench)

    async def leave(self, but: Study | None = None) -> None:
        for bench in self.workspace.benches.values():
            if bench.setup.part and bench.setup.part.study is not but:
                await bench.do(partial(study.leave, bench))
        self.note_place()

    def go_to(self, page: str) -> None:
        self.destination = page
        if self.page not in ("", page):
            with self._client:
                ui.navigate.to(self._paths[page])

    # The browser's memory

    def note_progress(self, own: Study) -> None:
        if not own.is_trial:
            self._store("localStorage", f"lesson {own.key}", own.record())

    def note_place(self) -> None:
        places = [
            {"name": own.name, "text": "" if own.name else lessons.to_text(own.lesson), "part": number}
            for own, number in self.under_way()
        ]
        self._store("sessionStorage", "lesson", places[0] if places else {})

    async def resume(self, first: Lesson | None) -> None:
        """For a tab that this server has not seen. `first` is the lesson that the lab was started on."""
        if any(bench.is_open for bench in self.workspace.benches.values()):
            return
        (place,) = await self._fetch("sessionStorage", ["lesson"], MOST_TAB_RECORD)
        with suppress(InputError, LookupError, TypeError):
            name, text = str(place["name"]), str(place["text"])
            lesson = (await self.studies())[name].lesson if name else await asyncio.to_thread(lessons.parse, text)
            if first is None or first.model_dump() == lesson.model_dump():
                part = Part(await self._study_of(lesson), range(len(lesson.stages))[place["part"]])
                bench = await self.workspace.opened(part.bench)
                await bench.do(partial(study.resume, bench, part))
                return
        if first is not None:
            await self.open(first)

    async def _recalled(self, *studies: Study) -> tuple[Study, ...]:
        records = await self._fetch("localStorage", [f"lesson {own.key}" for own in studies], MOST_RECORD)
        for own, record in zip(studies, records, strict=True):
            own.recall(record)
        return studies

    def _store(self, storage: str, key: str, value: Any) -> None:
        """A browser that stores nothing still runs the lesson."""
        arguments = f"{json.dumps(f'learnscope {key}')}, {json.dumps(json.dumps(value))}"
        self._client.run_javascript(f"try {{ {storage}.setItem({arguments}) }} catch {{}}")

    async def _fetch(self, storage: str, keys: list[str], most: int) -> list[Any]:
        read = f"key => {{ try {{ return JSON.parse({storage}[`learnscope ${{key}}`].slice(0, {most})) }} catch {{}} }}"
        found = await self._client.run_javascript(f"{json.dumps(keys)}.map({read})", timeout=60)
        return found if isinstance(found, list) and len(found) == len(keys) else [None] * len(keys)
