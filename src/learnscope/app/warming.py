"""Compiles every rule into the disk cache before it is needed.

That takes about a minute, once. It is done in a process of its own, since compiling holds the GIL and
would make the lab stutter.
"""

import gc
import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from learnscope.app.state.setups import first_setups
from learnscope.core.jit import CACHE_FOLDER
from learnscope.lab.learners import LEARNERS, NETWORKS
from learnscope.views.look import Look
from learnscope.views.panels import PANELS
from learnscope.views.pictures import VIEWS
from learnscope.views.thumbnails import THUMBNAILS

DONE = Path(CACHE_FOLDER) / "complete"


@contextmanager
def compiling_ahead() -> Iterator[None]:
    if DONE.exists():
        yield
        return
    with subprocess.Popen([sys.executable, "-m", __name__], stderr=subprocess.DEVNULL) as compiler:
        try:
            yield
        finally:
            compiler.kill()


def warm_up() -> None:
    """Before a class arrives, since loading a rule or a data set would hold everybody up."""
    compile_all()
    for thumbnail in THUMBNAILS.values():
        thumbnail()
    gc.collect()
    gc.freeze()  # collections are short without all that


def compile_all(benches: Sequence[str] = ("networks", "evolution")) -> None:
    """The opening screen's rule comes last, as the lab is compiling that itself."""
    networks, evolution = first_setups().values()
    models = [model for model in LEARNERS if ("networks" if model in NETWORKS else "evolution") in benches]
    for model in sorted(models, key=lambda name: (name == networks.model, name != evolution.model)):
        moment = replace(networks if model in NETWORKS else evolution, model=model).start().advance(steps=1).moment()
        for panel in PANELS.values():
            if panel.applies(moment):
                panel.show(moment, Look(frozenset(VIEWS) - {"surface"}))


if __name__ == "__main__":
    with suppress(AttributeError):  # Windows has no `nice`
        os.nice(10)
    if benches := sys.argv[1:]:
        compile_all(benches)
    else:
        compile_all()
        DONE.touch()
