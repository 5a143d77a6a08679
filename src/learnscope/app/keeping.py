"""Each tab's experiments on disk, so that they outlive the server."""

import asyncio
import hashlib
import logging
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from platformdirs import user_state_path

from learnscope.app.bench import Bench
from learnscope.app.notes import notes_on
from learnscope.core.errors import InputError
from learnscope.data.reading import read_bytes
from learnscope.lab import archive, storage

KEPT_SECONDS = 30 * 24 * 3600
REST_PER_WORK = 20  # a large run is written seldom


def tabs_folder() -> Path:
    return user_state_path("learnscope") / "tabs"


def forget_old_tabs() -> None:
    for file in tabs_folder().glob("*.learnscope"):
        with suppress(OSError):
            if file.stat().st_mtime < time.time() - KEPT_SECONDS:
                file.unlink()


class Keeper:
    """Of one bench of one tab."""

    def __init__(self, tab: str, name: str, bench: Bench):
        self._bench = bench
        self._file = tabs_folder() / f"{hashlib.sha256(tab.encode()).hexdigest()[:32]}-{name}.learnscope"
        self._kept: Any = None  # the mark of what is on disk; None unless the bench is open
        self._rests_until = 0.0

    @property
    def has_file(self) -> bool:
        return self._file.exists()

    def close(self) -> None:
        self._kept = None
        self._bench.player.close()

    async def open(self) -> None:
        """Give the bench its first run: the one that was kept, if there is one."""
        if self._bench.is_open:
            return
        trouble = ""
        if self.has_file:
            try:
                await self._bench.adopt(await asyncio.to_thread(lambda: storage.from_bytes(read_bytes(self._file))))
            except InputError as error:
                trouble = f"This tab's last experiment could not be brought back. {error}"
        await self._bench.open()
        self._bench.notice, self._kept = trouble, await self._bench.player.do(self._mark)

    async def keep(self, urgently: bool = False) -> None:
        bench, began = self._bench, time.monotonic()
        if self._kept is None or (began < self._rests_until and not urgently):
            return
        if await bench.player.do(self._mark) == self._kept:
            return
        self._kept, run, setup = await bench.player.do(lambda: (self._mark(), bench.run.branch(), bench.setup))
        try:
            await asyncio.to_thread(lambda: self._write(storage.to_bytes(run, notes_on(setup), checkpoints=False)))
        except (InputError, OSError) as error:
            logging.getLogger(__name__).warning("An experiment will not outlast the server. %s", error)
        self._rests_until = began + REST_PER_WORK * (time.monotonic() - began)

    def _mark(self) -> Any:
        """It differs whenever there is something new to keep."""
        run = self._bench.run
        return run, self._bench.setup, run.steps, len(run.timeline.edits)

    def _write(self, content: bytes) -> None:
        self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)  # it holds the user's data
        archive.write_atomically(self._file, content)
