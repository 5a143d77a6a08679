"""Take a run to its end, with a progress bar if that takes long."""

import sys
from time import perf_counter

from learnscope.cli.report import note
from learnscope.lab.run import SLICE_SECONDS, Run

QUIET_SECONDS = 0.5


def finish(run: Run) -> int:
    """Returns the exit code. After Ctrl-C the run stands where it was, ready to be reported."""
    try:
        began = perf_counter()
        while run.status == "running" and perf_counter() - began < QUIET_SECONDS:
            run.play(SLICE_SECONDS, run.steps_left)
        if run.status == "running" and sys.stderr.isatty():
            _advance_with_bar(run)
        run.advance()
    except KeyboardInterrupt:
        note(["Interrupted; this is the result so far."])
        return 130
    if run.divergence:
        note([run.divergence])
    return 1 if run.divergence else 0


def _advance_with_bar(run: Run) -> None:
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as progress:
        bar = progress.add_task("", total=run.steps + run.steps_left)
        while run.status == "running":
            run.play(SLICE_SECONDS, run.steps_left)
            progress.update(bar, completed=run.steps, description=f"{run.learner.round_name} {run.epoch:,}")
