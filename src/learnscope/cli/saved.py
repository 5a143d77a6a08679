"""`learnscope resume` and `learnscope predict`."""

import sys
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from learnscope.cli.data import AS_IT_IS, Ignore, Reading, Target, introduction
from learnscope.cli.flags import Json, Save
from learnscope.cli.progress import Figure, conclude
from learnscope.cli.report import note
from learnscope.core.capabilities import Predicts
from learnscope.core.errors import InputError
from learnscope.data.dataset import Dataset
from learnscope.data.matching import key
from learnscope.data.prepared import Prepared
from learnscope.data.reading import column_names, interpret, interpret_test, read_inputs, read_table
from learnscope.data.writing import as_csv
from learnscope.lab.run import Run
from learnscope.lab.storage import load


def resume(
    run: Path,
    /,
    *,
    epochs: Annotated[int | None, Parameter(help="So many more. Unless given, to the planned end.")] = None,
    generations: Annotated[int | None, Parameter(help="So many more, for a genetic algorithm.")] = None,
    data: Annotated[str | None, Parameter(help="Go on with other data of the same shape.")] = None,
    reading: Reading = AS_IT_IS,
    save: Save = None,
    figure: Figure = None,
    json: Json = False,
) -> int:
    opened = load(run)
    if data is not None:
        samples = _other_data(data, _samples(opened).train, reading)
        opened.set_data(samples)
        note(introduction(samples))
    elif reading.given:
        raise InputError("--target, --ignore, --classes and --task apply to --data.")
    amounts = {
        name: amount for name, amount in {"epochs": epochs, "generations": generations}.items() if amount is not None
    }
    if not amounts and opened.status in ("finished", "converged"):
        note([f"The run has already {opened.status}; give --{opened.learner.round_name}s to go on."])
    return conclude(opened, save, json, amounts, figure=figure)


def predict(run: Path, file: Path, /, *, target: Target = None, ignore: Ignore = None) -> None:
    """The file may hold the targets too. Without a header, name their columns unless they come last."""
    opened = load(run)
    train = _samples(opened).train
    inputs = read_inputs(file, train, [*(target or ()), *(ignore or ())])
    note(inputs.notes)
    answers = opened.predict(inputs).reshape(len(inputs), -1)
    sys.stdout.write(as_csv(train.target_names if isinstance(opened.learner, Predicts) else ["unit"], answers.tolist()))


def _other_data(name: str, train: Dataset, reading: Reading) -> Dataset:
    """A file that has all the training file's columns is read as that was, unless flags say otherwise."""
    if not Path(name).is_file():
        return reading.data(name)
    table = read_table(name)
    used = {key(column) for column in (*train.columns, *train.target_names)}
    if reading.given.keys() <= {"classes"} and used <= set(map(key, column_names(table))):
        return interpret_test(table, Path(name).name, train, None, (), reading.classes)
    return interpret(
        table, Path(name).name, reading.target, reading.ignore or (), reading.classes, reading.task or train.task
    )


def _samples(run: Run) -> Prepared:
    if not isinstance(run.problem, Prepared):
        raise InputError(f"This is a run of {run.learner.name}, which has no data.")
    return run.problem
