"""A run's history as a series of moments, for animations and replays."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from learnscope.core.learner import Moment
from learnscope.lab.chronicle import Chronicle
from learnscope.lab.driver import SLICE_SECONDS
from learnscope.lab.lockstep import follow
from learnscope.lab.past import Past, extended
from learnscope.lab.run import Run
from learnscope.lab.traveler import finished
from learnscope.views.look import Look

MOST_FRAMES = 200
PAST_BYTES = 20_000_000  # of the earlier moments that trails are drawn from


def film(run: Run, look: Look, frames: int, rival: Run | None = None) -> Iterator[tuple[Moment, Look]]:
    """From its start to where it stands. Frames lie closer at first, when most happens. A `rival` keeps level."""
    twin, first, chronicle = run.branch(), run.timeline.checkpoints[0].step, Chronicle.of(run.timeline)
    rival, room = rival and rival.branch(), PAST_BYTES // run.timeline.checkpoints[0].size
    past: Past = ()
    for step in np.unique(np.round(first + (run.steps - first) * np.linspace(0, 1, frames) ** 2)):
        finished(twin.travel(int(step)))
        moment = twin.moment()
        if rival:
            finished(follow(rival, twin, SLICE_SECONDS))
            look = replace(look, rival=rival.moment())
        yield moment, replace(look, past=past, chronicle=chronicle)
        past = extended(past, moment, room)
