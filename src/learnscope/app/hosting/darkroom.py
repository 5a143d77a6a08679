"""A class's figures and films are made one at a time in a process of low priority, since Matplotlib holds the GIL."""

from collections.abc import Callable
from functools import cache
from typing import Any

from joblib.externals.loky import BrokenProcessPool, ProcessPoolExecutor

from learnscope.core.errors import InputError
from learnscope.lab.experiments.workers import keep_in_the_background

IDLE_SECONDS = 60  # then the process ends, and its memory is free


@cache
def _darkroom() -> Any:
    return ProcessPoolExecutor(1, timeout=IDLE_SECONDS, initializer=keep_in_the_background)


def develop(make: Callable[[], bytes]) -> bytes:
    try:
        return bytes(_darkroom().submit(make).result())
    except BrokenProcessPool:
        _darkroom.cache_clear()
        raise InputError("The export was interrupted; try it again.") from None


def close_darkroom() -> None:
    if _darkroom.cache_info().currsize:
        _darkroom().shutdown(kill_workers=True)
