"""`learnscope train`."""

from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

from learnscope.cli.data import Classes, Ignore, Target, Task
from learnscope.cli.flags import Json, Seed, learner_commands
from learnscope.cli.progress import finish
from learnscope.cli.report import note, print_result
from learnscope.core.errors import InputError, unknown
from learnscope.core.learner import Learner
from learnscope.data.generators import SOURCES, Recipe, dataset
from learnscope.data.prepared import Preparation
from learnscope.data.reading import read_data, read_test_data
from learnscope.lab.learners import NETWORKS
from learnscope.lab.run import Run
from learnscope.views.linearity import linearity_notes


def train(
    learner: Learner,
    *,
    preparation: dict[str, Any],
    generating: dict[str, Any],
    data: Annotated[str, Parameter(help=f"A file, or one of {', '.join(SOURCES)}.")],
    test: Annotated[Path | None, Parameter(help="A file of test data.")] = None,
    target: Target = None,
    ignore: Ignore = None,
    classes: Classes = None,
    task: Task = None,
    seed: Seed = None,
    json: Json = False,
) -> int:
    if Path(data).is_file() or Path(data).suffix or Path(data).parent != Path():
        if generating:
            raise InputError("--size, --noise and --data-seed apply to built-in data, not to a file.")
        samples = read_data(data, target=target, ignore=ignore or (), classes=classes, task=task)
    elif data.lower() not in SOURCES:
        raise unknown("file or data set", data, SOURCES)
    elif target or ignore or classes or task:
        raise InputError("--target, --ignore, --classes and --task apply to a file, not to built-in data.")
    else:
        samples = dataset(data, **generating)
    held_out = read_test_data(test, samples, target, ignore or (), classes) if test else None

    run = Run(learner, samples, seed=seed, test=held_out, **preparation)
    note([f"{samples.name}: {samples.summary}.", *samples.notes])
    note([f"{held_out.name}: {line}" for line in held_out.notes] if held_out else [])
    note(["The data are scaled; errors are in scaled units."] if run.problem.scaled else [])
    code = finish(run)
    note(linearity_notes(run.moment()))
    print_result({"status": run.status, "seed": run.seed, "epoch": run.epoch, "metrics": run.metrics}, json)
    return code


commands = learner_commands("network", NETWORKS, train, preparation=Preparation, generating=Recipe)
