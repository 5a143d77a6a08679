"""What belongs to one browser tab: a bench for networks and one for evolution. It outlives the page."""

import asyncio
import secrets
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from time import monotonic
from typing import Any

from learnscope.app.player import Player, Speed
from learnscope.app.setups import Setup
from learnscope.lab.run import Run
from learnscope.views.look import Look
from learnscope.views.pictures import FIRST_VIEWS, coordinate_names

FIRST_SPEEDS = {"networks": Speed(10, True), "evolution": Speed(3, True)}
MOST_UNDOS = 5
MOST_ABANDONED = 12  # workspaces kept for tabs that may yet come back


class Bench:
    """A failed change raises InputError, and leaves the setup and the run as they were."""

    def __init__(self, setup: Setup, speed: Speed, on_change: Callable[[], None]):
        self.setup, self.look = setup, Look(FIRST_VIEWS)
        self.player = Player(speed, on_change)
        self.replaced: deque[tuple[Setup, Run]] = deque(maxlen=MOST_UNDOS)

    @property
    def run(self) -> Run:
        return self.player.run

    async def do(self, job: Callable[[], Any]) -> None:
        await self.player.do(job)
        self.player.on_change()

    async def open(self) -> None:
        def job() -> None:
            if not hasattr(self.player, "run"):
                self.player.load(self.setup.start())
                self.run.branch().advance(steps=1)  # compiles the rule now, so that play answers at once

        await self.do(job)

    async def start(self, revise: Callable[[Setup], Setup]) -> None:
        """Begin a new run from a revised setup."""

        def job() -> None:
            setup = revise(self.setup)
            run = setup.start()
            if self.run.steps:
                self.replaced.append((self.setup, self.run))
            self._take(setup, run)

        await self.do(job)

    async def undo(self) -> None:
        await self.do(lambda: self._take(*self.replaced.pop()) if self.replaced else None)

    async def change(self, name: str, value: Any) -> None:
        """Change a setting: in mid-run if it allows that and the run has begun, else with a new run."""
        if not (self.run.learner.declaration(name).about.live and self.run.steps):
            await self.start(lambda setup: setup.with_settings(**{name: value}))
            return

        def job() -> None:
            self.player.change(**{name: value})
            self.setup = self.setup.with_settings(**{name: value})

        await self.do(job)

    async def see(self, **changes: Any) -> None:
        self.look = replace(self.look, **changes)
        self.player.on_change()

    def _take(self, setup: Setup, run: Run) -> None:
        if coordinate_names(run.moment()) != coordinate_names(self.run.moment()):
            self.look = replace(self.look, axes=Look().axes)
        self.setup = setup
        self.player.load(run)


class Workspace:
    def __init__(self, setups: dict[str, Setup]):
        self.token = secrets.token_urlsafe()
        self.benches = {name: Bench(setup, FIRST_SPEEDS[name], self._note_change) for name, setup in setups.items()}
        self.shown: Bench | None = None
        self.changed = asyncio.Event()
        self.on_frame: Callable[[], None] = lambda: None  # lets the page's controls follow the run
        self.viewers = 0
        self.last_seen = monotonic()
        self._loop = asyncio.get_running_loop()

    async def show(self, name: str) -> Bench:
        await self.pause()
        bench = self.benches[name]
        await bench.open()
        self.shown = bench
        self.changed.set()
        return bench

    async def pause(self) -> None:
        if self.shown:
            await self.shown.do(self.shown.player.pause)

    def _note_change(self) -> None:
        if not self.changed.is_set() and not self._loop.is_closed():
            self._loop.call_soon_threadsafe(self.changed.set)


class Workspaces:
    def __init__(self, setups: dict[str, Setup]):
        self._setups = setups
        self._of_tab: dict[str, Workspace] = {}

    def of_tab(self, tab: str) -> Workspace:
        if tab not in self._of_tab:
            self._forget_oldest()
            self._of_tab[tab] = Workspace(self._setups)
        return self._of_tab[tab]

    def with_token(self, token: str) -> Workspace | None:
        return next((workspace for workspace in self._of_tab.values() if workspace.token == token), None)

    def _forget_oldest(self) -> None:
        abandoned = [tab for tab, workspace in self._of_tab.items() if not workspace.viewers]
        for tab in sorted(abandoned, key=lambda tab: self._of_tab[tab].last_seen)[:-MOST_ABANDONED]:
            for bench in self._of_tab.pop(tab).benches.values():
                bench.player.close()
