"""`learnscope evolve`."""

from typing import Annotated

from cyclopts import Parameter

from learnscope.cli.data import Target
from learnscope.cli.flags import Json, Save, Seed, idle_flags, learner_commands, many
from learnscope.cli.objective import Bounds, Dimensions, Maximize, Minimize, Score, named_objective
from learnscope.cli.progress import Figure, conclude
from learnscope.cli.report import note
from learnscope.core.learner import Learner
from learnscope.evolution.catalog import BUILT_IN
from learnscope.lab.learners import SCHEMES
from learnscope.lab.run import Run


def evolve(
    learner: Learner,
    *,
    objective: Annotated[
        str, Parameter(allow_leading_hyphen=True, help=f"A formula, network, or one of {', '.join(BUILT_IN)}.")
    ],
    bounds: Bounds = None,
    dimensions: Dimensions = None,
    maximize: Maximize = False,
    minimize: Minimize = False,
    data: Annotated[str | None, Parameter(help="For the objective network: a file or built-in data.")] = None,
    target: Target = None,
    hidden: Annotated[list[str] | None, many("For the objective network: its hidden layers.")] = None,
    score: Score = None,
    seed: Seed = None,
    save: Save = None,
    figure: Figure = None,
    json: Json = False,
) -> int:
    goal = named_objective(objective, bounds, dimensions, maximize, minimize, data, target, hidden, score)
    run = Run(learner, goal, seed=seed)
    note(idle_flags(learner.model_fields_set, [run.learner]))
    return conclude(run, save, json, figure=figure)


commands = learner_commands("scheme", SCHEMES, evolve)
