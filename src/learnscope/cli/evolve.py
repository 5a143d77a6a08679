"""`learnscope evolve`."""

from typing import Annotated

from cyclopts import Parameter

from learnscope.cli.data import Target, named_data
from learnscope.cli.flags import Json, Save, Seed, learner_commands, many
from learnscope.cli.progress import conclude
from learnscope.cli.report import note
from learnscope.core.errors import InputError
from learnscope.core.learner import Learner
from learnscope.evolution import objectives
from learnscope.evolution.catalog import BUILT_IN
from learnscope.lab.learners import SCHEMES
from learnscope.lab.neuroevolution import USUAL_BOUNDS, USUAL_HIDDEN, network_objective
from learnscope.lab.run import Run
from learnscope.networks.mlp import MLP


def evolve(
    learner: Learner,
    *,
    objective: Annotated[
        str, Parameter(allow_leading_hyphen=True, help=f"A formula, network, or one of {', '.join(BUILT_IN)}.")
    ],
    bounds: Annotated[
        list[tuple[float, float]] | None,
        Parameter(negative=False, help="LOW HIGH, once or once for each variable. A formula needs them."),
    ] = None,
    dimensions: Annotated[int | None, Parameter(help="The number of variables.")] = None,
    maximize: Annotated[bool, Parameter(negative=False, help="Look for the highest value.")] = False,
    minimize: Annotated[bool, Parameter(negative=False, help="Look for the lowest value.")] = False,
    data: Annotated[str | None, Parameter(help="For the objective network: a file or built-in data.")] = None,
    target: Target = None,
    hidden: Annotated[list[str] | None, many("For the objective network: its hidden layers.")] = None,
    score: Annotated[str | None, Parameter(help="For the objective network: error or accuracy.")] = None,
    seed: Seed = None,
    save: Save = None,
    json: Json = False,
) -> int:
    if maximize and minimize:
        raise InputError("Give either --maximize or --minimize, not both.")
    direction = maximize if maximize or minimize else None
    if objective.lower() != "network":
        if data or target or hidden or score:
            raise InputError("--data, --target, --hidden and --score apply to --objective network.")
        goal = objectives.objective(objective, bounds=bounds, dimensions=dimensions, maximize=direction)
    elif data is None or direction is not None or dimensions:
        raise InputError("--objective network needs --data, and takes its direction and dimensions from the network.")
    else:
        samples, network = named_data(data, {}, target=target), MLP().changed(hidden=hidden or USUAL_HIDDEN)
        goal = network_objective(samples, network, score=score or "error", bounds=bounds or USUAL_BOUNDS)
        note([f"{samples.name}: {samples.summary}.", *samples.notes])
    return conclude(Run(learner, goal, seed=seed), save, json)


commands = learner_commands("scheme", SCHEMES, evolve)
