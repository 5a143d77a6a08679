"""What belongs to one browser tab: a bench for networks and one for evolution. It outlives the page."""

import asyncio
import secrets
from collections.abc import Callable
from time import monotonic

from learnscope.app.bench import Bench
from learnscope.app.player import Speed
from learnscope.app.setups import Setup

FIRST_SPEEDS = {"networks": Speed(10, True), "evolution": Speed(3, True)}
MOST_ABANDONED = 12  # workspaces kept for tabs that may yet come back


class Workspace:
    def __init__(self, setups: dict[str, Setup]):
        self.token = secrets.token_urlsafe()
        self.benches = {name: Bench(setup, FIRST_SPEEDS[name], self.note_change) for name, setup in setups.items()}
        self.shown: Bench | None = None
        self.changed = False  # since the last frame
        self.wake = asyncio.Event()  # a frame is due
        self.dark: bool | None = None
        self.on_frame: Callable[[], None] = lambda: None  # lets the page's controls follow the run
        self.viewers = 0
        self.last_seen = monotonic()
        self._loop = asyncio.get_running_loop()

    async def show(self, name: str) -> Bench:
        await self.pause()
        bench = self.benches[name]
        await bench.open()
        self.shown = bench
        self.note_change()
        return bench

    async def pause(self) -> None:
        if self.shown:
            await self.shown.player.do(self.shown.player.pause)

    def note_change(self) -> None:
        self.changed = True
        if not self.wake.is_set() and not self._loop.is_closed():
            self._loop.call_soon_threadsafe(self.wake.set)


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
