"""The flags that pose an objective."""

from typing import Annotated

from cyclopts import Parameter

from learnscope.cli.data import Target, named_data
from learnscope.cli.report import note
from learnscope.core.errors import InputError
from learnscope.evolution.objectives import Objective, objective
from learnscope.lab.neuroevolution import USUAL_BOUNDS, USUAL_HIDDEN, network_objective
from learnscope.networks.mlp import MLP

Bounds = Annotated[
    list[tuple[float, float]] | None,
    Parameter(negative=False, help="LOW HIGH, once or once for each variable. A formula needs them."),
]
Dimensions = Annotated[int | None, Parameter(help="The number of variables.")]
Maximize = Annotated[bool, Parameter(negative=False, help="Look for the highest value.")]
Minimize = Annotated[bool, Parameter(negative=False, help="Look for the lowest value.")]
Score = Annotated[str | None, Parameter(help="For the objective network: error or accuracy.")]


def named_objective(
    name: str,
    bounds: Bounds,
    dimensions: Dimensions,
    maximize: Maximize,
    minimize: Minimize,
    data: str | None,
    target: Target,
    hidden: list[str] | None,
    score: Score,
) -> Objective:
    if maximize and minimize:
        raise InputError("Give either --maximize or --minimize, not both.")
    direction = maximize if maximize or minimize else None
    if name.lower() != "network":
        if data or target or hidden or score:
            raise InputError("--data, --target, --hidden and --score apply to --objective network.")
        return objective(name, bounds=bounds, dimensions=dimensions, maximize=direction)
    if data is None or direction is not None or dimensions:
        raise InputError("--objective network needs --data, and takes its direction and dimensions from the network.")
    samples, network = named_data(data, {}, target=target), MLP().changed(hidden=hidden or USUAL_HIDDEN)
    goal = network_objective(samples, network, score=score or "error", bounds=bounds or USUAL_BOUNDS)
    note([f"{samples.name}: {samples.summary}.", *samples.notes])
    return goal
