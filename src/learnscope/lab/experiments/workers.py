"""Where an experiment's jobs are done: on this machine's cores through joblib, or on a Dask cluster."""

import multiprocessing
import os
import signal
import tempfile
import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import takewhile
from pathlib import Path
from typing import Any, Protocol

from learnscope.core.errors import InputError, quoted
from learnscope.lab.experiments.trials import Job, Material, Trial, conduct

CONNECTING_SECONDS = 10


class Workers(Protocol):
    def results(self, jobs: Sequence[Job], material: Material) -> Iterator[Trial | None]:
        """In the order in which they end."""

    def cancel(self) -> None:
        """From any thread. Jobs that are under way give up between two slices."""


class Threads:
    """Kernels release the GIL, so threads use every core and need no time to start."""

    def __init__(self, count: int | None):
        self._count, self._cancelled = count or -1, threading.Event()

    def results(self, jobs: Sequence[Job], material: Material) -> Iterator[Trial | None]:
        return self._through_joblib(jobs, material, self._cancelled, backend="threading")

    def cancel(self) -> None:
        self._cancelled.set()

    def _through_joblib(
        self, jobs: Sequence[Job], material: Material, flag: Any, **backend: Any
    ) -> Iterator[Trial | None]:
        from joblib import Parallel, delayed

        wanted = takewhile(lambda _: not self._cancelled.is_set(), jobs)
        parallel = Parallel(self._count, return_as="generator_unordered", max_nbytes=None, **backend)
        yield from parallel(delayed(conduct)(job, material, flag) for job in wanted)


class Processes(Threads):
    """For Python code, which holds the GIL; and for the lab, whose pictures must not wait for it."""

    def __init__(self, count: int | None):
        super().__init__(count)
        descriptor, name = tempfile.mkstemp(prefix="learnscope-")
        os.close(descriptor)
        self._flag = _FileFlag(Path(name))

    def results(self, jobs: Sequence[Job], material: Material) -> Iterator[Trial | None]:
        try:
            yield from self._through_joblib(
                jobs, material, self._flag, backend="loky", initializer=keep_in_the_background
            )
        finally:
            self.cancel()

    def cancel(self) -> None:
        super().cancel()
        self._flag.path.unlink(missing_ok=True)


class _FileFlag:
    """Set once its file is gone."""

    def __init__(self, path: Path):
        self.path = path

    def is_set(self) -> bool:
        return not self.path.exists()


def keep_in_the_background() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches every process, and the first one cancels
    with suppress(AttributeError):  # Windows has no `nice`
        os.nice(8)


def dismiss_processes() -> None:
    """On the way out. With their low priority they would take long to end by themselves on a busy machine."""
    if multiprocessing.active_children():
        from joblib.externals.loky import get_reusable_executor

        get_reusable_executor(reuse=True).shutdown(kill_workers=True)


class Cluster:
    """The scheduler gives a lost worker's jobs to another, and a job's result does not depend on who does it."""

    def __init__(self, address: str):
        try:
            from distributed import Client
        except ImportError:
            raise InputError("A cluster needs Dask: install learnscope with its extra, cluster.") from None
        try:
            self._client: Any = Client(address, timeout=CONNECTING_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError):
            raise InputError(f"No Dask scheduler answers at {quoted(address)}.") from None
        try:
            self._client.wait_for_workers(1, timeout=CONNECTING_SECONDS)
        except TimeoutError:
            self._client.close()
            raise InputError(f"The scheduler at {quoted(address)} has no workers.") from None
        self._cancelled = threading.Event()

    def results(self, jobs: Sequence[Job], material: Material) -> Iterator[Trial | None]:
        from distributed import as_completed

        with self._client as client:
            # A task, not scattered data, so that it can be made again if the worker that holds it is lost.
            shared = client.submit(lambda: material, pure=False)
            futures = as_completed(client.map(_conduct_on_cluster, jobs, material=shared, pure=False), loop=client.loop)
            while not futures.is_empty() and not self._cancelled.wait(0 if futures.has_ready() else 0.05):
                for future in futures.next_batch(block=False):
                    if future.status == "cancelled":
                        raise InputError("The connection to the cluster was lost.")
                    yield future.result()

    def cancel(self) -> None:
        self._cancelled.set()


class _Unwanted:
    """Set once the worker is told that nobody waits for its task: the client has cancelled, or is gone."""

    def __init__(self) -> None:
        from distributed import get_worker

        self._worker = get_worker()
        self._key = self._worker.get_current_task()

    def is_set(self) -> bool:
        return bool(getattr(self._worker.state.tasks.get(self._key), "state", "cancelled") == "cancelled")


def _conduct_on_cluster(job: Job, material: Material) -> Trial | None:
    return conduct(job, material, _Unwanted())
