"""What several checks look at. The curve is measured on all rows already; anything else, on a sample."""

import numpy as np

from learnscope.core.arrays import Floats, Ints
from learnscope.core.capabilities import HasPhases
from learnscope.core.learner import Moment
from learnscope.core.memory import remembered
from learnscope.data.prepared import Prepared

SAMPLE = 256
PATIENCE = 20  # points of the curve, before which no trend counts as lasting
SETTLING = 10  # and those for which a plain fault has to stay


def history(moment: Moment, metric: str) -> tuple[Floats, Floats]:
    """The rounds at which a metric was measured, and its values, since the units were placed."""
    learner = moment.learner
    if metric not in learner.metric_names:
        return np.empty(0), np.empty(0)
    rounds, values = moment.curve[:, 0], moment.curve[:, 1 + learner.metric_names.index(metric)]
    border = learner.phases(moment.state).border if isinstance(learner, HasPhases) else -1
    kept = np.isfinite(values) & (rounds > border)
    return rounds[kept], values[kept]


@remembered
def sampled_rows(problem: Prepared) -> Ints:
    """Training rows in a fixed random order, so that the first few are a fair sample too."""
    return np.random.default_rng(0).choice(len(problem.train), min(len(problem.train), SAMPLE), replace=False)


def guessing_error(problem: Prepared) -> float:
    """The error of always answering with the mean. It tells a large error from a small one."""
    return float(problem.train_rows.wanted[sampled_rows(problem)].var(axis=0).sum() / 2) or np.inf


def is_stuck(moment: Moment) -> bool:
    """Whether the training error is large, and the later half of the run has hardly lowered it."""
    epochs, errors = history(moment, "train_error")
    if len(errors) < PATIENCE or moment.status == "converged":
        return False
    later = errors[epochs >= epochs[-1] / 2]
    before, now = np.median(later[:5]), later[-5:].min()
    return bool(now > 0.95 * before and now > 0.4 * guessing_error(moment.problem))
