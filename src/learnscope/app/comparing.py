"""A second run beside a bench's own, on the same data or objective. These run on the player's thread."""

from dataclasses import replace
from operator import attrgetter
from typing import TYPE_CHECKING

import numpy as np

from learnscope.core.errors import InputError
from learnscope.data.prepared import Prepared
from learnscope.lab.run import Run
from learnscope.views.look import Look

if TYPE_CHECKING:
    from learnscope.app.bench import Bench

_SAMPLES = [attrgetter(f"{part}.{name}") for part in ("train", "test") for name in ("inputs", "labels", "values")]


def begin(bench: "Bench", model: str | None) -> None:
    """With a copy, from here; or with another model, from the start."""
    setup = bench.setup.with_model(model) if model else bench.setup
    rival = setup.start() if model else bench.run.branch()
    bench.compile(rival)
    bench.rival_setup, bench.player.errands.rival = setup, rival
    if model:
        bench.player.go_to(0)
    else:
        bench.notice = "B is a copy of A. Change a setting or the model for A, and play."


def swap(bench: "Bench") -> None:
    if bench.rival_setup and (rival := bench.player.errands.rival):
        setup, bench.rival_setup, bench.player.errands.rival = bench.rival_setup, bench.setup, bench.run
        bench.show(setup, rival, Look(axes=bench.look.axes, window=bench.look.window, turn=bench.look.turn))


def end(bench: "Bench") -> None:
    if bench.rival_setup and (rival := bench.player.errands.rival) and not rival.is_untouched:
        bench.set_aside(bench.rival_setup, rival, Look())
    bench.rival_setup = bench.player.errands.rival = None


def share_subject(bench: "Bench") -> None:
    """The rival gets the bench's data or objective, and its seed."""
    own, earlier, rival = bench.setup, bench.rival_setup, bench.player.errands.rival
    if earlier is None or rival is None:
        return
    setup = replace(earlier, source=own.source, options=own.options, seed=own.seed, by_hand=own.by_hand)
    alike = (setup.options, setup.seed, setup.by_hand) == (earlier.options, earlier.seed, earlier.by_hand)
    if alike and (own.source is earlier.source or _same_samples(rival, bench.run)):
        bench.rival_setup = setup
        return
    try:
        fresh = setup.start()
        if alike and bench.run.steps and isinstance(fresh.problem, Prepared):  # points were edited in mid-run
            rival.set_data(fresh.problem.train, fresh.problem.test)
            bench.rival_setup = setup
            return
    except InputError as error:
        end(bench)
        bench.notice = f"Run B is closed. {error}"
        return
    end(bench)
    bench.rival_setup, bench.player.errands.rival = setup, fresh


def _same_samples(one: Run, other: Run) -> bool:
    return isinstance(one.problem, Prepared) and all(
        np.array_equal(read(one.problem), read(other.problem), equal_nan=True) for read in _SAMPLES
    )
