"""The fault of a population: it has gathered in one place, and that is provably not the best."""

import numpy as np

from learnscope.core.capabilities import Best, HasPopulation
from learnscope.core.learner import Moment
from learnscope.core.memory import remembered
from learnscope.core.numbers import show
from learnscope.evolution.objectives import NEAR, Objective
from learnscope.lab.diagnoses.diagnosis import Diagnosis
from learnscope.lab.diagnoses.evidence import PATIENCE, SAMPLE, history

TIGHT = 0.025  # the deviation along an axis, as a share of its range


def collapsed_population(moment: Moment) -> Diagnosis | None:
    learner, objective = moment.learner, moment.problem
    generations, records = history(moment, "best_ever")
    _, diversities = history(moment, "diversity")
    if min(len(records), len(diversities)) <= PATIENCE or moment.status == "converged":
        return None
    if not isinstance(learner, HasPopulation) or diversities[-5:].max() > TIGHT * np.sqrt(objective.dimensions):
        return None
    best, rival = learner.get_best(moment.state), _best_known(objective)
    if rival is None or _is_at_optimum(moment, best):
        return None
    sign = 1 if objective.maximize else -1
    gap, gain = sign * (rival - best.value), sign * (best.value - records[-1 - PATIENCE])
    if not gap > 1e-6 * abs(rival) or gain > 0.05 * gap:
        return None
    digits = next(n for n in range(4, 18) if n == 17 or show(best.value, n) != show(rival, n))
    better = "the optimum is" if len(objective.optima) else "a point drawn at random gives"
    return Diagnosis(
        "collapsed-population",
        "Collapsed population",
        f"The diversity is down to {show(diversities[-1], 2)} and the best value has stayed near "
        f"{show(best.value, digits)} since generation {generations[-1 - PATIENCE]:,.0f}, "
        f"though {better} {show(rival, digits)}.",
        _advice(moment),
    )


@remembered
def _best_known(objective: Objective) -> float | None:
    """The optimum, or else the best of some random points. A user's function is never called for this."""
    if objective.formula is None:
        return None
    points = objective.optima
    if not len(points):
        points = np.random.default_rng(0).uniform(objective.low, objective.high, (SAMPLE, objective.dimensions))
    values = objective.values(points)
    values = values[np.isfinite(values)]
    if len(objective.optima):
        values = values.round(8)  # the optima's places are given to six digits, so a 0 comes out as 1e-11
    return float(values.max() if objective.maximize else values.min()) if len(values) else None


def _is_at_optimum(moment: Moment, best: Best) -> bool:
    """As nearly as the genome can tell."""
    is_binary = getattr(moment.learner, "genome", None) == "binary"
    spacing = 1 / (2 ** getattr(moment.learner, "bits", 1) - 1) if is_binary else 0.0
    return any(moment.problem.holders(best.point[None], max(NEAR, spacing)))


def _advice(moment: Moment) -> str:
    learner = moment.learner
    own, usual = dict(learner), dict(learner.changed(mutation_rate=None).completed(moment.problem))
    rate = min(3 * max(own["mutation_rate"], usual["mutation_rate"]), 0.3)
    changes = {
        "the Mutation size to 0.2": own["mutation"] == "gaussian" and own["mutation_size"] < 0.2,
        f"the Mutation rate to {show(rate, 1)}": own["mutation_rate"] < rate,
    }
    if raised := " and ".join(change for change, applies in changes.items() if applies):
        return f"Raise {raised}, or restart with a larger Population."
    return "Restart with a larger Population, or with a scheme that keeps niches, such as Crowding."
