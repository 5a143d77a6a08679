"""`learnscope train`."""

from json import loads
from typing import Annotated, Any

from cyclopts import Parameter

from learnscope.cli.data import AS_IT_IS, REPEATED, Reading, Test, introduction
from learnscope.cli.flags import Json, Save, Seed, idle_flags, learner_commands
from learnscope.cli.progress import Figure, conclude
from learnscope.cli.report import note
from learnscope.core.arrays import Floats
from learnscope.core.errors import InputError, quoted
from learnscope.core.learner import Learner
from learnscope.core.numbers import typed_number
from learnscope.data.generators import SOURCES, Recipe
from learnscope.data.prepared import Preparation, Prepared
from learnscope.lab.learners import NETWORKS
from learnscope.lab.run import Run
from learnscope.networks.polygons import network_over, seen_corners

CORNERS = 'A polygon, as "x,y x,y x,y". Repeatable.'


def train(
    learner: Learner,
    *,
    preparation: dict[str, Any],
    generating: dict[str, Any],
    data: Annotated[str, Parameter(help=f"A file, or one of {', '.join(SOURCES)}.")],
    test: Test = None,
    reading: Reading = AS_IT_IS,
    weights: Annotated[str | None, Parameter(help="Start weights as JSON, in the form of run.weights.")] = None,
    region: Annotated[list[str] | None, REPEATED, Parameter(help=f"Build an mlp that fires inside. {CORNERS}")] = None,
    hole: Annotated[list[str] | None, REPEATED, Parameter(help=f"Cut a hole into the regions. {CORNERS}")] = None,
    show_weights: Annotated[bool, Parameter(negative=False, help="Report the final weights too.")] = False,
    seed: Seed = None,
    save: Save = None,
    figure: Figure = None,
    json: Json = False,
) -> int:
    samples = reading.data(data, **generating)
    held_out = reading.test_data(test, samples)

    run = Run(learner, samples, seed=seed, test=held_out, weights=_typed_weights(weights), **preparation)
    given = learner.model_fields_set | preparation.keys()
    if region or hole:
        drawn = [[_corners(text, run.problem) for text in texts or ()] for texts in (region, hole)]
        learner, built = network_over(run.learner, *drawn)
        run = Run(learner, samples, seed=run.seed, test=held_out, weights=built, **preparation)
    note(introduction(samples if run.problem.train.target_names else samples.for_clustering()))
    if run.problem.options.test_share and not run.problem.test:
        note(["The test share is too small to hold back a row."])
    note([f"{held_out.name}: {line}" for line in held_out.notes] if held_out else [])
    note(["The data are scaled; errors are in scaled units."] if run.problem.scaled else [])
    note(idle_flags(given, [run.learner, run.problem.options]))
    return conclude(run, save, json, weights=show_weights, figure=figure)


def _typed_weights(text: str | None) -> Any:
    try:
        return None if text is None else loads(text)
    except (ValueError, RecursionError):
        raise InputError(f"--weights must be JSON, such as [[[0, 1, 1]]], not {quoted(text)}.") from None


def _corners(text: str, problem: Prepared) -> Floats:
    corners = [[typed_number(number) for number in corner.split(",")] for corner in text.replace(", ", ",").split()]
    return seen_corners(corners, problem)


commands = learner_commands("network", NETWORKS, train, preparation=Preparation, generating=Recipe)
