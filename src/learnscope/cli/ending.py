"""Ctrl-C ends a command at once and without a word, except where the command has something to keep."""

import _thread
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any, TextIO

INTERRUPTED, CLOSED_PIPE = 130, 141  # as shells report them
TIDYING_SECONDS = 0.5  # for removing a half-written file, or calling off runs


@contextmanager
def ended_by_ctrl_c() -> Iterator[None]:
    """Imports and the compiler may swallow a KeyboardInterrupt or make another error of it, so a timer follows it."""
    is_pressed, is_over = False, False

    def end(number: int, frame: FrameType | None) -> None:
        nonlocal is_pressed
        if is_over:
            os._exit(INTERRUPTED)
        is_pressed = True
        discard(sys.stdout, sys.stderr)
        _soon(TIDYING_SECONDS, os._exit, INTERRUPTED)
        raise KeyboardInterrupt

    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:  # a background job ignores it
        signal.signal(signal.SIGINT, end)
    try:
        yield
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    finally:
        is_over = True
        if is_pressed:
            os._exit(INTERRUPTED)


@contextmanager
def catching_ctrl_c() -> Iterator[None]:
    """In here it is a plain KeyboardInterrupt, with all the time that its handling needs."""
    handler, hook = signal.getsignal(signal.SIGINT), sys.unraisablehook

    def raise_again(lost: Any) -> None:
        if lost.exc_type is KeyboardInterrupt:  # it came inside a destructor, or a callback of the compiler
            _soon(0.05, _thread.interrupt_main)
        else:
            hook(lost)

    if callable(handler):
        signal.signal(signal.SIGINT, signal.default_int_handler)
    sys.unraisablehook = raise_again
    try:
        yield
    finally:
        sys.unraisablehook = hook
        signal.signal(signal.SIGINT, handler)


def discard(*streams: TextIO) -> None:
    """What is still written to them goes nowhere."""
    for stream in streams:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _soon(seconds: float, function: Callable[..., object], *arguments: Any) -> None:
    timer = threading.Timer(seconds, function, arguments)
    timer.daemon = True
    timer.start()
