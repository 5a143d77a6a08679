"""`learnscope evolve`."""

from typing import Annotated

from cyclopts import Parameter

from learnscope.cli.flags import Json, Seed, learner_commands
from learnscope.cli.progress import finish
from learnscope.cli.report import print_result
from learnscope.core.errors import InputError
from learnscope.core.learner import Learner
from learnscope.evolution import objectives
from learnscope.lab.learners import SCHEMES
from learnscope.lab.run import Run


def evolve(
    learner: Learner,
    *,
    objective: Annotated[
        str, Parameter(allow_leading_hyphen=True, help=f"A formula, or one of {', '.join(objectives.BUILT_IN)}.")
    ],
    bounds: Annotated[
        list[tuple[float, float]] | None,
        Parameter(negative=False, help="LOW HIGH, once or once for each variable. A formula needs them."),
    ] = None,
    dimensions: Annotated[int | None, Parameter(help="The number of variables.")] = None,
    maximize: Annotated[bool, Parameter(negative=False, help="Look for the highest value.")] = False,
    minimize: Annotated[bool, Parameter(negative=False, help="Look for the lowest value.")] = False,
    seed: Seed = None,
    json: Json = False,
) -> int:
    if maximize and minimize:
        raise InputError("Give either --maximize or --minimize, not both.")
    direction = maximize if maximize or minimize else None
    run = Run(
        learner, objectives.objective(objective, bounds=bounds, dimensions=dimensions, maximize=direction), seed=seed
    )
    code = finish(run)
    result = {
        "status": run.status,
        "seed": run.seed,
        "generation": run.generation,
        "evaluations": run.evaluations,
        "best": {"point": run.best.point.tolist(), "value": run.best.value},
        "population": run.population.tolist(),
        "metrics": run.metrics,
    }
    print_result(result, json, only_in_json=("population",))
    return code


commands = learner_commands("scheme", SCHEMES, evolve)
