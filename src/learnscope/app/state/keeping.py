"""Each tab's experiments on disk, so that they outlive the server."""

import asyncio
import hashlib
import logging
import time
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from platformdirs import user_state_path

from learnscope.app.state.bench import Bench
from learnscope.app.state.notes import notes_on, setup_of
from learnscope.app.state.setups import Setup
from learnscope.app.state.shelf import Place
from learnscope.core import limits
from learnscope.core.disk import write_atomically
from learnscope.core.errors import InputError
from learnscope.data.reading import read_bytes
from learnscope.lab import storage
from learnscope.lab.run import Run
from learnscope.lab.timeline import Timeline
from learnscope.views.look import Look

KEPT_SECONDS = 30 * 24 * 3600
KEPT_CHECKPOINTS = 12
MOST_FILES = limits.EARLIER_RUNS + limits.LESSON_RUNS + 2
REST_PER_WORK = 20  # a large run is written seldom


def tabs_folder() -> Path:
    return user_state_path("learnscope") / "tabs"


def forget_old_tabs() -> None:
    for file in tabs_folder().glob("*.learnscope"):
        with suppress(OSError):
            if file.stat().st_mtime < time.time() - KEPT_SECONDS:
                file.unlink()


def trim_folder(folder: Path, most_bytes: int) -> None:
    """The oldest files go first."""
    for file in sorted(folder.glob("*.learnscope"), key=lambda file: -file.stat().st_mtime):
        if (most_bytes := most_bytes - file.stat().st_size) < 0:
            file.unlink()


def latest_stem(bench: str, but_not: Collection[str]) -> str | None:
    """What the files of the tab begin with that last changed this bench."""
    with suppress(OSError):  # another server has just removed one
        files = sorted(tabs_folder().glob(f"*-{bench}-0.learnscope"), key=lambda file: -file.stat().st_mtime)
        return next((stem for file in files if (stem := file.stem.removesuffix("-0")) not in but_not), None)
    return None


def _place_in(notes: Any) -> Place | None:
    match notes:
        case {"place": [str(key), int(number)]}:
            return key, number
    return None


class Mark(NamedTuple):
    """It differs whenever there is something new to keep."""

    setup: Setup
    run: Run
    steps: int
    edits: int
    timeline: Timeline
    place: Place | None  # if it is the latest run of a lesson's part


class Keeper:
    """Of one bench of one tab. File 0 holds its present run, the next its earlier ones, and then the parts'."""

    def __init__(self, folder: Path, tab: str, name: str, bench: Bench):
        self._folder, self._bench = folder, bench
        self.stem = f"{hashlib.sha256(tab.encode()).hexdigest()[:32]}-{name}"
        self._kept: list[Mark] | None = None  # the marks of what is on disk; None unless the bench is open
        self._rests_until = 0.0
        self._turn = asyncio.Lock()

    @property
    def has_file(self) -> bool:
        return self._file(0).exists()

    def close(self) -> None:
        self._kept = None
        self._bench.player.close()

    async def open(self) -> None:
        """Give the bench its first run: the one that was kept, if there is one."""
        if not self._bench.is_open:
            await self.restore(self.stem)
            self._kept = await self._bench.player.do(self._marks)

    async def restore(self, stem: str) -> None:
        """The runs of this tab, or of a closed one."""
        bench, trouble, found = self._bench, "", []
        for file in filter(Path.exists, (self._file(number, stem) for number in range(MOST_FILES))):
            try:
                found.append(await asyncio.to_thread(storage.from_bytes, await asyncio.to_thread(read_bytes, file)))
            except InputError as error:
                trouble = f"One of this tab's experiments could not be brought back. {error}"
        present, others = found[:1], found[1:]
        for opened in present:
            await bench.adopt(opened)
        bench.earlier.extend((setup_of(*opened), opened.run, Look()) for opened in others if not _place_in(opened.lab))
        for opened in others + present:  # a copy of the present run comes last, since it has no file yet
            if place := _place_in(opened.lab):
                bench.left_parts.put(place, setup_of(*opened), opened.run.branch(), Look())
        await bench.open()
        bench.notice = trouble

    async def keep(self, urgently: bool = False) -> None:
        async with self._turn:
            began, kept = time.monotonic(), self._kept
            if kept is None or (began < self._rests_until and not urgently):
                return
            if await self._bench.player.do(self._marks) == kept:
                return
            runs = await self._bench.player.do(lambda: [(mark, mark.run.branch()) for mark in self._marks()])
            self._kept = [mark for mark, _ in runs]
            try:
                await asyncio.to_thread(self._write, runs, kept)
            except (InputError, OSError) as error:
                logging.getLogger(__name__).warning("An experiment will not outlast the server. %s", error)
            self._rests_until = began + REST_PER_WORK * (time.monotonic() - began)

    def _marks(self) -> list[Mark]:
        bench = self._bench
        every = [(bench.setup, bench.run, bench.setup.place), *((setup, run, None) for setup, run, _ in bench.earlier)]
        if bench.rival_setup and bench.player.errands.rival:  # it comes back as an earlier run
            every.append((bench.rival_setup, bench.player.errands.rival, None))
        every += [(setup, run, place) for place, (setup, run, _) in bench.left_parts.items()]
        return [
            Mark(setup, run, run.steps, len(run.timeline.edits), run.timeline, place) for setup, run, place in every
        ]

    def _write(self, runs: list[tuple[Mark, Run]], kept: list[Mark]) -> None:
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # it holds the user's data
        for number, (mark, run) in reversed(list(enumerate(runs))):  # a replaced run is safe before it is overwritten
            if [mark] != kept[number : number + 1] or not self._file(number).exists():
                notes = notes_on(mark.setup) | {"place": mark.place and list(mark.place)}
                write_atomically(self._file(number), storage.to_bytes(run, notes, KEPT_CHECKPOINTS))
        for number in range(len(runs), MOST_FILES):
            self._file(number).unlink(missing_ok=True)

    def _file(self, number: int, stem: str = "") -> Path:
        return self._folder / f"{stem or self.stem}-{number}.learnscope"
