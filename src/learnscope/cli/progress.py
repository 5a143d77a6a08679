"""Take a run to its end, with a progress bar if that takes long; then save and report it."""

import sys
from pathlib import Path
from time import perf_counter
from typing import Any

from learnscope.cli.report import note, print_result
from learnscope.core.capabilities import HasPopulation
from learnscope.lab.archive import writable
from learnscope.lab.driver import SLICE_SECONDS
from learnscope.lab.run import Run
from learnscope.views.linearity import linearity_notes

QUIET_SECONDS = 0.5


def conclude(
    run: Run, save: Path | None, as_json: bool, amounts: dict[str, int] | None = None, weights: bool = False
) -> int:
    """Returns the exit code. After Ctrl-C the run is saved and reported as it stands."""
    if save is not None:
        writable(save)  # before the time is spent
    code = 0
    try:
        if amounts:
            run.advance(**amounts)
        else:
            _advance(run)
    except KeyboardInterrupt:
        note(["Interrupted; this is the result so far."])
        code = 130
    try:
        _report(run, as_json, weights)
    finally:  # a closed pipe must not cost the run
        if save is not None:
            run.save(save)
    return code or int(run.divergence is not None)


def _report(run: Run, as_json: bool, weights: bool) -> None:
    moment = run.moment()
    note([*linearity_notes(moment), *run.learner.remarks(moment.state, run.problem), *filter(None, [run.divergence])])
    print_result(
        _result(run) | ({"weights": [part.tolist() for part in run.weights]} if weights else {}),
        as_json,
        ("population",),
    )


def _result(run: Run) -> dict[str, Any]:
    result: dict[str, Any] = {"status": run.status, "seed": run.seed, run.learner.round_name: run.epoch}
    if isinstance(run.learner, HasPopulation):
        best = {"point": run.best.point.tolist(), "value": run.best.value}
        result |= {"evaluations": run.evaluations, "best": best, "population": run.population.tolist()}
        result |= {"optima_held": run.optima_held} if len(run.problem.optima) else {}
    return result | {"metrics": run.metrics}


def _advance(run: Run) -> None:
    began = perf_counter()
    while run.status == "running" and perf_counter() - began < QUIET_SECONDS:
        run.play(SLICE_SECONDS, run.steps_left)
    if run.status == "running" and sys.stderr.isatty():
        _advance_with_bar(run)
    run.advance()


def _advance_with_bar(run: Run) -> None:
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as progress:
        bar = progress.add_task("", total=run.steps + run.steps_left)
        while run.status == "running":
            run.play(SLICE_SECONDS, run.steps_left)
            progress.update(bar, completed=run.steps, description=f"{run.learner.round_name} {run.epoch:,}")
