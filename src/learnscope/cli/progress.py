"""Take a run to its end, with a progress bar if that takes long; then save and report it."""

import sys
from collections.abc import Iterator
from pathlib import Path
from time import perf_counter
from typing import Annotated, Any

from cyclopts import Parameter

from learnscope.cli.ending import INTERRUPTED, catching_ctrl_c
from learnscope.cli.report import note, print_result
from learnscope.core.capabilities import HasPopulation
from learnscope.core.disk import writable
from learnscope.lab.driver import SLICE_SECONDS
from learnscope.lab.run import Run
from learnscope.views.linearity import linearity_notes

QUIET_SECONDS = 0.5
Figure = Annotated[Path | None, Parameter(help="Draw the result into this file: .png, .svg, .pdf or .gif.")]


def conclude(
    run: Run,
    save: Path | None,
    as_json: bool,
    amounts: dict[str, int] | None = None,
    weights: bool = False,
    figure: Path | None = None,
) -> int:
    """Returns the exit code. After Ctrl-C the run is saved and reported as it stands."""
    if save is not None:
        writable(save)  # before the time is spent
    if figure is not None:
        from learnscope.export import files

        files.kind_of(figure)
    code = 0
    try:
        with catching_ctrl_c():
            _follow(run, _further(run, amounts) if amounts else _to_the_end(run))
    except KeyboardInterrupt:
        code = INTERRUPTED
    try:
        note(["Interrupted; this is the result so far."] if code else [])
        _report(run, as_json, weights)
    finally:  # a closed pipe must not cost the run
        if save is not None:
            run.save(save)
        if figure is not None:
            files.export(run, figure)
    return code or int(run.divergence is not None)


def _report(run: Run, as_json: bool, weights: bool) -> None:
    moment = run.moment()
    note([*linearity_notes(moment), *run.learner.remarks(moment.state, run.problem), *filter(None, [run.divergence])])
    note(map(str, run.diagnoses))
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


def _to_the_end(run: Run) -> Iterator[float]:
    """Yields the share that is done, after each slice."""
    while run.status == "running":
        run.play(SLICE_SECONDS, run.steps_left)
        yield run.steps / max(1, run.steps + run.steps_left)


def _further(run: Run, amounts: dict[str, int]) -> Iterator[float]:
    """Likewise for so many more rounds, in strides that grow to fill a slice."""
    run.advance(**{unit: min(amount, 0) for unit, amount in amounts.items()})  # refuses a wrong unit or sign
    ((unit, amount),) = amounts.items()
    done, stride = 0, 1
    while done < amount and not run.divergence:
        began, stride = perf_counter(), min(stride, amount - done)
        run.advance(**{unit: stride})
        done += stride
        stride *= 2 if perf_counter() - began < SLICE_SECONDS else 1
        yield done / amount


def _follow(run: Run, shares: Iterator[float]) -> None:
    began = perf_counter()
    for share in shares:
        if share < 1 and perf_counter() - began > QUIET_SECONDS and sys.stderr.isatty():
            _follow_with_bar(run, shares)


def _follow_with_bar(run: Run, shares: Iterator[float]) -> None:
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as progress:
        bar = progress.add_task("", total=1)
        for share in shares:
            progress.update(bar, completed=share, description=f"{run.learner.round_name} {run.epoch:,}")
