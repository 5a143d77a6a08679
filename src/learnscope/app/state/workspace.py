"""What belongs to one browser tab: a bench for networks and one for evolution. It outlives the page."""

import asyncio
import secrets
import threading
from collections.abc import Callable
from pathlib import Path
from time import monotonic

from learnscope.app.state.bench import Bench
from learnscope.app.state.board import Board
from learnscope.app.state.keeping import Keeper, latest_stem, tabs_folder
from learnscope.app.state.pacing import Pacer
from learnscope.app.state.setups import Setup
from learnscope.lab.learners import NETWORKS
from learnscope.lab.run import Run
from learnscope.lab.speeds import Speed
from learnscope.lab.storage import Opened

FIRST_SPEEDS = {"networks": Speed(10, True), "evolution": Speed(3, True)}
MOST_ABANDONED = 12  # workspaces kept for tabs that may yet come back
LOADING_SECONDS = 30  # that a page may take to ask for its first frame


def bench_of(run: Run) -> str:
    return "networks" if run.learner.name in NETWORKS else "evolution"


class Viewer:
    """A page that is sent frames. A tab has two while a lost connection lingers, and each must hear of every change."""

    def __init__(self) -> None:
        self.changed = False  # since its last frame
        self.wake = asyncio.Event()  # a frame is due
        self.asked = asyncio.Event()  # and the user is waiting for it


class Workspace:
    def __init__(self, folder: Path, tab: str, student: str, setups: dict[str, Setup]):
        self.token, self.student = secrets.token_urlsafe(), student
        self.benches = {name: Bench(setup, FIRST_SPEEDS[name], self.note_change) for name, setup in setups.items()}
        self.keepers = {name: Keeper(folder, tab, name, bench) for name, bench in self.benches.items()}
        self.board = Board(self.note_change)
        self.shown: Bench | None = None  # None on another page
        self.dark: bool | None = None
        self.on_frame: Callable[[], None] = lambda: None  # lets the page's controls follow the run
        self.trouble = ""  # with the last link
        self.pages = 0  # NiceGUI holds on to one for a while after its connection is lost
        self.viewers: list[Viewer] = []
        self.awaited_until = 0.0  # of a page that is loading
        self.last_seen = monotonic()
        self._loop = asyncio.get_running_loop()
        self._loop_thread = threading.current_thread()

    @property
    def is_deserted(self) -> bool:
        return not (self.pages or self.viewers) and monotonic() > self.awaited_until

    def note_page_gone(self) -> None:
        self.pages -= 1

    async def show(self, name: str) -> Bench:
        await self.pause()
        self.shown = bench = await self.opened(name)
        self.note_change()
        return bench

    async def show_board(self) -> None:
        await self.pause()
        self.shown = None
        self.note_change()

    async def opened(self, name: str) -> Bench:
        await self.keepers[name].open()
        return self.benches[name]

    async def adopt(self, opened: Opened) -> str:
        """Returns the name of the bench that the run belongs on."""
        name = bench_of(opened.run)
        await (await self.opened(name)).adopt(opened)  # what was kept there becomes the previous run
        return name

    async def pause(self) -> None:
        if self.shown:
            await self.shown.player.do(self.shown.player.pause)

    def note_change(self) -> None:
        for viewer in list(self.viewers):
            viewer.changed = True
            if threading.current_thread() is self._loop_thread:  # controls run there, and players do not
                viewer.asked.set()
            if not viewer.wake.is_set() and not self._loop.is_closed():
                self._loop.call_soon_threadsafe(viewer.wake.set)


class Workspaces:
    def __init__(self, setups: dict[str, Setup], first_run: Opened | None = None):
        self._setups, self._first_run = setups, first_run
        self._of_tab: dict[str, Workspace] = {}

    async def of_tab(self, tab: str, student: str) -> Workspace:
        """The browser chooses `tab`, so it names a workspace only among one student's own."""
        tab = student + tab
        self._make_room(tab, student)
        if is_new := tab not in self._of_tab:
            self._of_tab[tab] = self._new_workspace(tab, student)
        workspace = self._of_tab[tab]
        workspace.awaited_until = monotonic() + LOADING_SECONDS
        if is_new and self._first_run and not any(keeper.has_file for keeper in workspace.keepers.values()):
            await workspace.adopt(self._first_run._replace(run=self._first_run.run.branch()))
        return workspace

    def pacer(self) -> Pacer:
        return Pacer()

    def closed_tab(self, bench: str) -> str | None:
        """The stem of the files that the last one left of this bench."""
        in_use = (own for own in self._of_tab.values() if own.viewers or monotonic() < own.awaited_until)
        return latest_stem(bench, {workspace.keepers[bench].stem for workspace in in_use})

    async def set_hidden(self, workspace: Workspace, hidden: bool) -> None:
        """A lone user's run goes on behind other windows."""

    async def keep(self, urgently: bool = False) -> None:
        for workspace in list(self._of_tab.values()):
            for keeper in workspace.keepers.values():
                await keeper.keep(urgently)

    async def close(self) -> None:
        await self.keep(urgently=True)
        for workspace in list(self._of_tab.values()):
            await workspace.board.stop()

    def with_token(self, token: str) -> Workspace | None:
        return next((workspace for workspace in self._of_tab.values() if workspace.token == token), None)

    def _new_workspace(self, tab: str, student: str) -> Workspace:
        return Workspace(tabs_folder(), tab, student, self._setups)

    def _make_room(self, tab: str, student: str) -> None:
        if tab not in self._of_tab:
            abandoned = [other for other, workspace in self._of_tab.items() if not workspace.viewers]
            for other in sorted(abandoned, key=lambda other: self._of_tab[other].last_seen)[:-MOST_ABANDONED]:
                self._forget(other)

    def _forget(self, tab: str) -> None:
        workspace = self._of_tab.pop(tab)
        if experiment := workspace.board.running:
            experiment.cancel()
        for keeper in workspace.keepers.values():
            keeper.close()
