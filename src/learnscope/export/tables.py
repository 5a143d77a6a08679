"""A run's curve, weights or population as CSV, with every digit."""

import math
from collections.abc import Callable

from learnscope.core.capabilities import HasPopulation, HasWeights
from learnscope.core.learner import COUNTED
from learnscope.data.writing import as_csv
from learnscope.lab.run import Run


def tables_of(run: Run) -> dict[str, Callable[[Run], str]]:
    tables: dict[str, Callable[[Run], str]] = {"curve": curve_csv}
    if isinstance(run.learner, HasWeights):
        tables["weights"] = weights_csv
    if isinstance(run.learner, HasPopulation):
        tables["population"] = population_csv
    return tables


def curve_csv(run: Run) -> str:
    """A long run is measured ever more rarely, so the round that it stands at is added if it was left out."""
    unit, curve = run.learner.round_name, {name: column.tolist() for name, column in run.curve.items()}
    if curve[unit][-1] < run.epoch == run.position:
        now = {unit: run.epoch} | run.metrics
        curve = {name: [*column, now.get(name)] for name, column in curve.items()}
    for name in curve.keys() & {unit, *COUNTED}:
        curve[name] = [None if count is None or math.isnan(count) else int(count) for count in curve[name]]
    return as_csv(list(curve), zip(*curve.values(), strict=True))


def weights_csv(run: Run) -> str:
    """A row for each unit, in the scaled space. The bias is w0, and is empty where there is none."""
    assert isinstance(run.learner, HasWeights)
    arrays = zip(run.learner.weight_titles(run.problem), run.learner.get_weights(run.moment().state), strict=True)
    rows = [
        [title.title, unit, *weights] if title.first == 0 else [title.title, unit, None, *weights]
        for title, array in arrays
        for unit, weights in enumerate(array.reshape(len(array), -1).tolist(), 1)
    ]
    return as_csv(["layer", "unit", *(f"w{k}" for k in range(max(map(len, rows)) - 2))], rows)


def population_csv(run: Run) -> str:
    members = run.members
    columns = {"individual": list(range(1, len(members.points) + 1))}
    columns |= dict(zip(run.problem.variables, members.points.T.tolist(), strict=True))
    columns |= {
        "value": members.values.tolist(),
        "fitness": members.fitness.tolist(),
        "chance": members.chances.tolist(),
    }
    if members.demes.any():
        columns["deme"] = (members.demes + 1).tolist()
    return as_csv(list(columns), zip(*columns.values(), strict=True))
