"""A second run beside a bench's own, on the same data or objective. These run on the player's thread."""

from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from learnscope.app.state.looking import on_same_plane
from learnscope.app.state.setups import Setup
from learnscope.core.arrays import Floats
from learnscope.core.errors import InputError
from learnscope.data.dataset import Dataset
from learnscope.data.prepared import Prepared
from learnscope.lab.run import Run
from learnscope.views.look import Look

if TYPE_CHECKING:
    from learnscope.app.state.bench import Bench


def begin(bench: "Bench", model: str | None) -> None:
    """With a copy, from here; or with another model, from the start."""
    if model and len(_samples_seen(bench.run)) > 1:
        bench.take(bench.setup, bench.run.restarted(), bench.look)
        bench.notice = "A starts again, so that both learn from the points as they are now."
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
        bench.show(setup, rival, on_same_plane(bench.look))


def end(bench: "Bench") -> None:
    if bench.rival_setup and (rival := bench.player.errands.rival) and not rival.is_untouched:
        bench.earlier.put(bench.rival_setup, rival, Look())
    bench.rival_setup = bench.player.errands.rival = None


def share_stroke(bench: "Bench") -> None:
    """The rival gets points that were edited in mid-run."""
    if bench.rival_setup and (rival := bench.player.errands.rival):
        with suppress(InputError):  # then it is closed, below
            rival.set_data(bench.run.problem.train, bench.run.problem.test)
            bench.rival_setup = replace(bench.rival_setup, source=bench.setup.source)


def share_subject(bench: "Bench") -> None:
    """The rival has the bench's data or objective and its seed; if it is the same model, given start weights too."""
    own, earlier, rival = bench.setup, bench.rival_setup, bench.player.errands.rival
    if earlier is None or rival is None:
        return
    setup = replace(earlier, source=own.source, options=own.options, seed=own.seed, typed=own.typed)
    if own.by_hand != earlier.by_hand:
        setup = replace(setup.with_hand(own.by_hand), typed=own.typed)
    alike = (setup.options, setup.seed, setup.by_hand) == (earlier.options, earlier.seed, earlier.by_hand)
    if isinstance(rival.problem, Prepared) and len(_samples_seen(rival) + _samples_seen(bench.run)) > 2:
        alike &= _learn_alike(rival, bench.run)
    else:
        alike &= own.source is earlier.source and own.typed is earlier.typed
    if alike:
        bench.rival_setup = replace(earlier, source=own.source)
        return
    end(bench)
    if len(_samples_seen(bench.run)) > 1:
        bench.notice = "Run B is closed, since it has not learned from the same points."
        return
    try:
        bench.player.errands.rival, bench.rival_setup = _started(setup, bench), setup
    except InputError as error:
        bench.notice = f"Run B is closed. {error}"


def _started(setup: Setup, bench: "Bench") -> Run:
    with suppress(InputError):
        return setup.start(bench.given_weights() if setup.model == bench.setup.model else None)
    return setup.start()


def _samples_seen(run: Run) -> list[Prepared]:
    """Those that it started with, and those after each edit of the points."""
    edits = [edit for edit in run.timeline.edits if edit.kind == "data"]
    at_first = [run.timeline.checkpoints[0].problem, *(edit.value for edit in edits if not edit.step)]
    return [at_first[-1], *(edit.value for edit in edits if edit.step)]


def _learn_alike(one: Run, other: Run) -> bool:
    ours, theirs = _samples_seen(one), _samples_seen(other)
    was_cut_short = one.timeline.checkpoints[0].step or other.timeline.checkpoints[0].step
    pairs = [(ours[-1], theirs[-1])] + ([] if was_cut_short else [(ours[0], theirs[0])])
    return bool(was_cut_short or len(ours) == len(theirs)) and all(_have_same_rows(*pair) for pair in pairs)


def _have_same_rows(one: Prepared, other: Prepared) -> bool:
    """A map takes a last column of quantities as one more input, or drops it, so both are read as a map would."""
    return all(
        np.array_equal(a.labels, b.labels) and np.array_equal(_table(a), _table(b), equal_nan=True)
        for a, b in ((one.train, other.train), (one.test, other.test))
        if a is not b
    )


def _table(data: Dataset) -> Floats:
    return data.for_clustering().inputs
