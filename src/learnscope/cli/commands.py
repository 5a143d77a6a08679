"""The subcommands, which load only when they are called."""

import sys
from importlib.metadata import version
from pathlib import Path
from typing import Annotated

from cyclopts import App, CycloptsError, Parameter

from learnscope.cli.ending import catching_ctrl_c
from learnscope.core.errors import InputError, unknown

COMMANDS = {
    "train": ("train:commands", "Train a neural network on a data set."),
    "evolve": ("evolve:commands", "Run a genetic algorithm on an objective."),
    "resume": ("saved:resume", "Go on with a saved run."),
    "predict": ("saved:predict", "Print a saved network's answers to a file, as CSV."),
    "validate": ("experiments:validate", "Cross-validate one network, or several on the same folds."),
    "sweep": ("experiments:sweep", "Compare settings, models or schemes over many seeds."),
    "export": ("export:export", "Write a saved run as a figure, film, replay, table or script."),
    "data": ("data:describe", "Show what the reader understands of a data file."),
    "lessons": ("lessons:lessons", "List the built-in lessons, or print one as a file."),
    "mark": ("lessons:mark", "Check handed-in runs against a lesson, and write a table."),
}

app = App(
    name="learnscope",
    help="Watch neural networks and genetic algorithms learn. Without a command, opens the lab.",
    help_format="plaintext",
    version=lambda: version("learnscope"),
    result_action="return_int_as_exit_code_else_zero",
)
for _name, (_target, _help) in COMMANDS.items():
    app.command(f"learnscope.cli.{_target}", name=_name, help=_help)


@app.default
def open_lab(
    file: Annotated[Path | None, Parameter(help="A data file, a saved run or a lesson to open.")] = None,
    /,
    *stray: Annotated[str, Parameter(show=False, allow_leading_hyphen=True)],
    port: Annotated[int | None, Parameter(help="Unless given, 8765 or any free one.")] = None,
    host: Annotated[str, Parameter(help="The address to listen on; 0.0.0.0 serves a class.")] = "127.0.0.1",
    classroom: Annotated[
        bool, Parameter(help="Serve a class on a loopback address too, for a proxy.", negative="")
    ] = False,
    tabs: Annotated[int, Parameter(help="How many tabs a class may have open.")] = 100,
    browser: Annotated[bool, Parameter(help="Open the lab in the browser.")] = True,
) -> None:
    if file is not None and not file.exists() and not file.suffix:
        raise unknown("command or file", str(file), COMMANDS)
    if stray:
        raise InputError(
            f"The lab opens one file and takes --port, --host, --classroom, --tabs and --no-browser, not {stray[0]}."
        )
    from learnscope.app.server import serve

    with catching_ctrl_c():
        serve(file, host, port, browser, classroom, tabs)


def carry_out(words: list[str]) -> int:
    """Returns the exit code."""
    try:
        return int(app(words, exit_on_error=False, print_error=False))
    except (InputError, CycloptsError) as error:
        print("learnscope:", *str(error).split(), file=sys.stderr)
        return 2
