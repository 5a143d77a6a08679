"""Faults of Kohonen networks and maps."""

import numpy as np

from learnscope.core.arrays import Floats
from learnscope.core.capabilities import Competes, Predicts, Prototypes
from learnscope.core.learner import Moment
from learnscope.core.numbers import show
from learnscope.lab.diagnoses.diagnosis import Diagnosis, percent
from learnscope.lab.diagnoses.evidence import SETTLING, history, sampled_rows

MOST_UNITS = 10_000


def dead_units(moment: Moment) -> Diagnosis | None:
    """On a map they are no fault: they bridge the gaps between clusters."""
    learner, problem = moment.learner, moment.problem
    _, dead = history(moment, "dead_units")
    if len(dead) <= SETTLING or not dead[-SETTLING:].min():
        return None
    if (prototypes := _unlabeled_units(moment)) is None or prototypes.lattice is not None:
        return None
    units, sample = len(prototypes.points), problem.train_rows.inputs[sampled_rows(problem)]
    distinct = len({row.tobytes() for row in sample})
    if units - dead[-1] >= distinct and (distinct < len(sample) or len(sample) == len(problem.train)):
        return None  # every sample has a unit of its own
    could_be_fairer = getattr(learner, "conscience", "frequency") != "frequency"
    return Diagnosis(
        "dead-units",
        "Dead units",
        f"{dead[-1]:,.0f} of the {units:,} units {'is' if dead[-1] == 1 else 'are'} nearest to no sample.",
        "Set Conscience to frequency, and restart." if could_be_fairer else "Restart with fewer Units.",
    )


def twisted_map(moment: Moment) -> Diagnosis | None:
    """It is judged once the neighbourhood is too narrow to undo a twist."""
    learner, problem = moment.learner, moment.problem
    _, errors = history(moment, "topographic_error")
    if len(errors) <= SETTLING or (prototypes := _unlabeled_units(moment)) is None:
        return None
    if learner.current_rates(moment.state)["Radius"] > 1:
        return None
    rows, columns = getattr(learner, "rows", 1), getattr(learner, "columns", 1)
    if min(rows, columns) < 2 or rows * columns > min(MOST_UNITS, len(problem.train) / 2):
        return None
    points = prototypes.points
    if points.shape[1] == 2 and (share := _face_down(points.reshape(rows, columns, 2))) >= 0.2:
        finding = f"The map crosses over itself: {percent(share)} of its area lies face down."
    elif points.shape[1] > 2 and errors[-3:].min() >= 0.5:
        finding = f"For {percent(errors[-1])} of the samples, the two nearest units are not neighbours on the map."
    else:
        return None
    wide = max(rows, columns) / 2
    widen = f" and a Radius of {show(wide)}" if getattr(learner, "radius", 0) < wide else ""
    return Diagnosis("twisted-map", "Twisted map", finding, f"Restart with Start set to pca{widen}.")


def _unlabeled_units(moment: Moment) -> Prototypes | None:
    """LVQ moves its units by their classes, so these faults are none there."""
    if isinstance(moment.learner, Competes) and not isinstance(moment.learner, Predicts):
        return moment.learner.prototypes(moment.state, moment.problem)
    return None


def _face_down(grid: Floats) -> float:
    """The share of the cells' area that is turned the other way than the rest."""
    one, other = grid[1:, 1:] - grid[:-1, :-1], grid[1:, :-1] - grid[:-1, 1:]  # the diagonals
    areas = one[..., 0] * other[..., 1] - one[..., 1] * other[..., 0]
    return float((1 - abs(areas.sum()) / np.abs(areas).sum()) / 2)
