"""The workspaces of a class: so many tabs and no more, sharing the cores, and out of memory soon after they close."""

import ctypes
import gc
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic

from joblib import cpu_count

from learnscope.app.hosting.darkroom import close_darkroom
from learnscope.app.state.keeping import trim_folder
from learnscope.app.state.pacing import Easel, Pacer, SharedPacer
from learnscope.app.state.setups import Setup
from learnscope.app.state.workspace import Workspace, Workspaces
from learnscope.core.errors import InputError
from learnscope.lab.storage import Opened
from learnscope.lab.turns import Turns

TABS_EACH = 4
PARKED_BYTES = 1_000_000_000
SWEEP_SECONDS = 300
SPARED_CORES, FEWEST_CORES = 1.5, 0.5  # the former draw the frames and answer the controls
SWITCH_SECONDS = 0.001  # how long one thread's Python keeps another's waiting
M_ARENA_MAX = -8  # from malloc.h


class Classroom(Workspaces):
    def __init__(self, setups: dict[str, Setup], first_run: Opened | None, folder: Path, most_tabs: int):
        super().__init__(setups, first_run)
        self._folder, self._most_tabs = folder, most_tabs
        self._turns, self._easel = Turns(max(cpu_count() - SPARED_CORES, FEWEST_CORES)), Easel()
        self._has_litter = False

    def pacer(self) -> Pacer:
        return SharedPacer(self._easel)

    def closed_tab(self, bench: str) -> str | None:
        """It may be another student's."""
        return None

    async def set_hidden(self, workspace: Workspace, hidden: bool) -> None:
        for bench in list(workspace.benches.values()):
            await bench.player.hold(hidden)

    async def keep(self, urgently: bool = False) -> None:
        """Only a tab that has gone is written, to wait on disk in case its laptop was merely asleep."""
        if self._has_litter:  # from the last time; its threads have ended by now
            self._has_litter = False
            gc.collect()
            _tell_glibc("malloc_trim", 0)
        for workspace in self._of_tab.values():
            workspace.board.end_after(SWEEP_SECONDS)
        for tab, workspace in list(self._of_tab.items()):
            if workspace.is_deserted:
                for keeper in workspace.keepers.values():
                    await keeper.keep(urgently=True)
                if workspace.is_deserted:
                    self._forget(tab)
                    trim_folder(self._folder, PARKED_BYTES)
                    self._has_litter = True

    async def close(self) -> None:
        for workspace in list(self._of_tab.values()):
            await workspace.board.stop()
        close_darkroom()
        shutil.rmtree(self._folder, ignore_errors=True)

    def _make_room(self, tab: str, student: str) -> None:
        others = [
            workspace
            for other, workspace in self._of_tab.items()
            if other != tab and (workspace.viewers or monotonic() < workspace.awaited_until)
        ]
        if sum(workspace.student == student for workspace in others) >= TABS_EACH:
            raise InputError(f"You have {TABS_EACH} tabs of the lab open, which is the limit. Close one, then reload.")
        if len(others) >= self._most_tabs:
            raise InputError(f"The lab is full: its limit is {self._most_tabs} tabs. Reload when someone has left.")

    def _new_workspace(self, tab: str, student: str) -> Workspace:
        workspace = Workspace(self._folder, tab, student, self._setups)
        for bench in workspace.benches.values():
            bench.player.turns = self._turns
        return workspace


@contextmanager
def hosting(setups: dict[str, Setup], first_run: Opened | None, most_tabs: int) -> Iterator[Classroom]:
    """Nothing of the class's stays on disk afterwards."""
    sys.setswitchinterval(SWITCH_SECONDS)
    _tell_glibc("mallopt", M_ARENA_MAX, 1)  # a heap for each thread could not be trimmed
    with TemporaryDirectory(prefix="learnscope-class-") as folder:
        yield Classroom(setups, first_run, Path(folder), most_tabs)


def _tell_glibc(function: str, *arguments: int) -> None:
    """Left alone, it keeps freed memory for later. Other systems lack these functions."""
    with suppress(AttributeError, OSError, TypeError):
        getattr(ctypes.CDLL(None), function)(*arguments)
