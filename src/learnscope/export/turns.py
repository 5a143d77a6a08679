"""Cells and live stages take turns with a run.

JupyterLab hands a widget's messages to another thread, also while a cell is running. They wait here for its end.
"""

import threading
from collections.abc import Callable
from functools import cache

from IPython.core.getipython import get_ipython


class Turns:
    def __init__(self) -> None:
        self.after_each_cell: list[Callable[[], None]] = []
        self._lock = threading.RLock()
        self._waiting: list[Callable[[], None]] = []
        self._cell_is_running = False
        if shell := get_ipython():
            self._cell_is_running = shell.displayhook.exec_result is not None
            shell.events.register("pre_run_cell", self._begin_cell)
            shell.events.register("post_run_cell", self._end_cell)

    def take(self, job: Callable[[], None]) -> None:
        with self._lock:
            if self._cell_is_running:
                self._waiting.append(job)
            else:
                job()

    def _begin_cell(self, _: object) -> None:
        with self._lock:
            self._cell_is_running = True

    def _end_cell(self, _: object) -> None:
        with self._lock:
            jobs, self._waiting, self._cell_is_running = [*self.after_each_cell, *self._waiting], [], False
            for job in jobs:
                job()


@cache
def turns() -> Turns:
    return Turns()
