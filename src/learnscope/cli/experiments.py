"""`learnscope validate` and `learnscope sweep`."""

import json as strict_json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

from learnscope.cli.data import AS_IT_IS, REPEATED, Reading, Test, introduction
from learnscope.cli.ending import INTERRUPTED, TIDYING_SECONDS, catching_ctrl_c
from learnscope.cli.flags import Json, Seed, as_flag, idle_flags, with_all_settings
from learnscope.cli.objective import AS_USUAL, Posing
from learnscope.cli.report import note, print_table
from learnscope.core.disk import writable, write_atomically
from learnscope.core.errors import InputError, quoted, unknown
from learnscope.core.learner import Learner
from learnscope.core.numbers import typed_list
from learnscope.data.generators import Recipe
from learnscope.data.prepared import Preparation
from learnscope.export.experiments import exporter
from learnscope.lab.experiments.experiment import Experiment
from learnscope.lab.experiments.sweep import USUAL_SEEDS, Sweep
from learnscope.lab.experiments.validation import USUAL_FOLDS, Validation
from learnscope.lab.learners import LEARNERS, NETWORKS, SCHEMES
from learnscope.views.experiments import Angle, confusion_blocks, readable, run_name

Models = Annotated[str, Parameter(help="One or more, to be compared.")]
Vary = Annotated[list[str] | None, REPEATED, Parameter(help="SETTING=A,B,C; layers as 4,8x8. At most twice.")]
Jobs = Annotated[int | None, Parameter(help="The runs at a time. Unless given, one for each core.")]
Cluster = Annotated[str | None, Parameter(help="The address of a Dask scheduler to run on.")]
Csv = Annotated[Path | None, Parameter(help="Write a line for each run to this file.")]
Figure = Annotated[Path | None, Parameter(help="Draw the results in this png, svg or pdf file.")]


def _validate(
    *models: Models,
    settings: dict[str, Any],
    preparation: dict[str, Any],
    generating: dict[str, Any],
    data: Annotated[str, Parameter(help="A file, or built-in data.")],
    folds: Annotated[str, Parameter(help="How many, or loo for leave-one-out.")] = str(USUAL_FOLDS),
    vary: Vary = None,
    reading: Reading = AS_IT_IS,
    seed: Seed = None,
    jobs: Jobs = None,
    cluster: Cluster = None,
    csv: Csv = None,
    figure: Figure = None,
    json: Json = False,
) -> int:
    learners = _learners(models, "network", NETWORKS, settings)
    samples = reading.data(data, **generating)
    validation = Validation(learners, samples, folds, _varied(vary), seed, **preparation)
    note([*introduction(samples), f"The seed is {validation.seed}."])
    note(idle_flags(settings, validation.learners))
    code = _conduct(validation, jobs, cluster, {csv: ".csv", figure: None}, json, _print_folds)
    return code or int(any(entry["diverged"] for entry in validation.summary))


def _sweep(
    *models: Models,
    settings: dict[str, Any],
    preparation: dict[str, Any],
    generating: dict[str, Any],
    vary: Vary = None,
    seeds: Annotated[int, Parameter(help="How many.")] = USUAL_SEEDS,
    seed: Annotated[int, Parameter(help="The first of them.")] = 1,
    data: Annotated[str | None, Parameter(help="For networks: a file, or built-in data.")] = None,
    test: Test = None,
    reading: Reading = AS_IT_IS,
    objective: Annotated[
        str | None, Parameter(allow_leading_hyphen=True, help="For schemes: a name or a formula.")
    ] = None,
    posing: Posing = AS_USUAL,
    jobs: Jobs = None,
    cluster: Cluster = None,
    csv: Csv = None,
    figure: Figure = None,
    json: Json = False,
) -> int:
    subject: Any
    hidden = settings.pop("hidden", None) if objective else None
    learners = _learners(models, "model or scheme", LEARNERS, settings)
    if learners[0].name in SCHEMES:
        if objective is None or test or generating:
            raise InputError("A scheme needs --objective, and takes no flags for test or generated data.")
        subject = posing.objective(objective, data, reading, hidden)
    elif data is None or objective or posing != AS_USUAL:
        raise InputError("A network needs --data, and takes no flags of an objective.")
    else:
        subject = reading.data(data, **generating)
        preparation |= {"test": reading.test_data(test, subject)} if test else {}
        note(introduction(subject))
    sweep = Sweep(learners, subject, _varied(vary), range(seed, seed + seeds), **preparation)
    note(idle_flags(settings, sweep.learners))
    if len(budgets := {getattr(learner, "evaluations", None) for learner in sweep.learners}) == 1 and any(budgets):
        note([f"Each run has {budgets.pop():,} evaluations."])
    return _conduct(sweep, jobs, cluster, {csv: ".csv", figure: None}, json, lambda _: None)


def _learners(
    names: tuple[str, ...], kind: str, known: dict[str, type[Learner]], settings: dict[str, Any]
) -> list[Learner]:
    """Each takes those of the settings that it has."""
    names = tuple(filter(None, ",".join(names).lower().split(",")))
    if not names:
        raise InputError(f"Name the {kind} first: {', '.join(known)}.")
    if strange := [name for name in names if name not in known]:
        raise unknown(kind, strange[0], known)
    if unused := [flag for flag in settings if not any(flag in known[name].model_fields for name in names)]:
        raise InputError(f"{as_flag(unused[0])} does not apply to {' or '.join(names)}.")
    return [
        known[name](**{k: value for k, value in settings.items() if k in known[name].model_fields}) for name in names
    ]


def _varied(flags: list[str] | None) -> dict[str, list[str]]:
    varied = {}
    for flag in flags or ():
        name, equals, values = flag.partition("=")
        if not equals or (name := name.strip(" -").lower().replace("-", "_").replace(" ", "_")) in varied:
            raise InputError(f"--vary takes SETTING=A,B,C, once for each setting, not {quoted(flag)}.")
        varied[name] = typed_list(values)
    return varied


@catching_ctrl_c()
def _conduct(
    experiment: Experiment,
    jobs: int | None,
    cluster: str | None,
    files: dict[Path | None, str | None],
    as_json: bool,
    details: Callable[[Any], None],
) -> int:
    """Returns the exit code. After Ctrl-C, or a lost cluster, what has finished is reported and written."""
    makers = {writable(path): exporter(suffix or path.suffix) for path, suffix in files.items() if path}
    experiment.start(jobs, cluster)
    try:
        _follow(experiment)
    except KeyboardInterrupt:
        experiment.cancel()
        experiment.wait(TIDYING_SECONDS)  # a run in the middle of a long step is left behind
    finally:
        for path, make in makers.items() if experiment.finished else ():
            write_atomically(path, make(experiment, Angle()))
        if experiment.finished < len(experiment.jobs):
            note([f"Only {experiment.finished:,} of {len(experiment.jobs):,} runs have finished."])
        note(dict.fromkeys(trial.trouble for trial in experiment.runs if trial.status == "failed"))
        if as_json:
            print(strict_json.dumps(experiment.as_json(), allow_nan=False))
        else:
            print_table(readable(experiment.table()))
            details(experiment)
    return INTERRUPTED * experiment.is_cancelled


def _follow(experiment: Experiment) -> None:
    if experiment.wait(0.5):
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as progress:
        bar = progress.add_task("runs", total=len(experiment.jobs))
        while not experiment.wait(0.1):
            progress.update(bar, completed=experiment.finished)


def _print_folds(validation: Validation) -> None:
    for number in range(len(validation.variants)):
        print()
        name, metrics = validation.name_of(number), validation.headlines
        rows = [
            [run_name(trial), trial.status, *map(trial.metrics.get, metrics)] for trial in validation.runs_of(number)
        ]
        print_table(readable([[name, "status", *(metric.replace("_", " ") for metric in metrics)], *rows]))
        for block in confusion_blocks(validation, Angle(variant=number)):
            print()
            print_table(block.rows)


validate = with_all_settings(_validate, NETWORKS, preparation=Preparation, generating=Recipe)
sweep = with_all_settings(_sweep, LEARNERS, preparation=Preparation, generating=Recipe)
