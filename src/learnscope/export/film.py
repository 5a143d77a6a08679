"""A run's history as a series of moments, for animations and replays."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from learnscope.core.learner import Moment
from learnscope.lab.chronicle import Chronicle
from learnscope.lab.run import Run
from learnscope.lab.traveler import finished
from learnscope.views.look import Look

MOST_FRAMES = 200


def film(run: Run, look: Look, frames: int) -> Iterator[tuple[Moment, Look]]:
    """From its start to where it stands. Frames lie closer at first, when most happens."""
    twin, first, chronicle = run.branch(), run.timeline.checkpoints[0].step, Chronicle.of(run.timeline)
    past: tuple[Moment, ...] = ()
    for step in np.unique(np.round(first + (run.steps - first) * np.linspace(0, 1, frames) ** 2)):
        finished(twin.travel(int(step)))
        moment = twin.moment()
        yield moment, replace(look, past=past, chronicle=chronicle)
        past = (*past, moment)
