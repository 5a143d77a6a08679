"""`learnscope evolve`."""

from typing import Annotated

from cyclopts import Parameter

from learnscope.cli.data import AS_IT_IS, Reading
from learnscope.cli.flags import Json, Save, Seed, idle_flags, learner_commands, many
from learnscope.cli.objective import AS_USUAL, Posing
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
    posing: Posing = AS_USUAL,
    data: Annotated[str | None, Parameter(help="For the objective network: a file or built-in data.")] = None,
    reading: Reading = AS_IT_IS,
    hidden: Annotated[list[str] | None, many("For the objective network: its hidden layers.")] = None,
    seed: Seed = None,
    save: Save = None,
    figure: Figure = None,
    json: Json = False,
) -> int:
    goal = posing.objective(objective, data, reading, hidden)
    run = Run(learner, goal, seed=seed)
    note(idle_flags(learner.model_fields_set, [run.learner]))
    return conclude(run, save, json, figure=figure)


commands = learner_commands("scheme", SCHEMES, evolve)
