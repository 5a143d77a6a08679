"""A population's statistics, from its finite values."""

import numpy as np

from learnscope.core.arrays import Floats, Ints
from learnscope.core.jit import inline, kernel
from learnscope.evolution.colony import Colony, Space, merit, safe_unit, size_of

METRICS = (
    "best_ever",
    "best",
    "mean",
    "worst",
    "deviation",
    "diversity",
    "worst_ever",
    "online",
    "offline",
    "evaluations",
)


@kernel
def note_values(colony: Colony, space: Space, first: int, end: int) -> None:
    """Count the evaluation of some rows, and remember the best and the worst ever."""
    tally = colony.tally[0]
    tally.evaluations += end - first
    record = merit(tally.best_value, space.direction)
    for row in range(first, end):
        own = colony.merits[row] = merit(colony.values[row], space.direction)
        if own > record:
            record, tally.best_value, tally.idle = own, colony.values[row], 0
            for i in range(1, len(colony.best_point) + 1):
                colony.best_point[-i] = colony.rows[row, -i]
        if own > -np.inf:
            tally.worst_merit = min(tally.worst_merit, own)


@kernel
def note_generation(colony: Colony) -> None:
    """For the online and offline performance: the averages of the generations' means and of their bests."""
    tally = colony.tally[0]
    count, best, _, mean = _summary(colony.merits[: size_of(colony)])
    if count:
        tally.noted += 1
        tally.online += (mean - tally.online) / tally.noted
        tally.offline += (best - tally.offline) / tally.noted


@inline
def _summary(merits: Floats) -> tuple[int, float, float, float]:
    count, best, worst, total = 0, -np.inf, np.inf, 0.0
    for own in merits:
        if own > -np.inf:
            count, best, worst, total = count + 1, max(best, own), min(worst, own), total + own
    return count, best, worst, total / count


@kernel
def measure(colony: Colony, space: Space, metrics: Floats) -> None:
    """Fill in METRICS."""
    tally, merits, sign, squares = colony.tally[0], colony.merits[: size_of(colony)], space.direction, 0.0
    count, best, worst, mean = _summary(merits)
    unit = safe_unit(best, worst)
    for own in merits:
        squares += (own * unit - mean * unit) ** 2 if own > -np.inf else 0.0
    metrics[0], metrics[1], metrics[2], metrics[3] = tally.best_value, sign * best, sign * mean, sign * worst
    metrics[4] = np.sqrt(squares / count) / unit
    metrics[5], metrics[6] = diversity(colony, space), sign * tally.worst_merit
    metrics[7], metrics[8], metrics[9] = sign * tally.online, sign * tally.offline, tally.evaluations


@kernel
def diversity(colony: Colony, space: Space) -> float:
    """The root mean square distance from the population's centre, each axis divided by its range."""
    size, dimensions, scatter = size_of(colony), len(space.low), 0.0
    for i in range(dimensions):
        column = colony.rows[:size, colony.rows.shape[1] - dimensions + i]
        shifts, squares, span = 0.0, 0.0, space.high[i] - space.low[i]
        for x in column:  # measured from the first individual, so that a tight population keeps its digits
            shifts, squares = shifts + (x - column[0]), squares + (x - column[0]) * (x - column[0])
        scatter += max(0.0, squares - shifts * shifts / size) / span / span
    return float(np.sqrt(scatter / size))


@kernel
def count_holders(points: Floats, optima: Floats, ranges: Floats, reach: float, counts: Ints) -> None:
    """Each point counts for its nearest optimum, if that is within `reach` of the range along every axis."""
    for point in points:
        nearest, least = -1, reach
        for k in range(len(optima)):
            gap, i = 0.0, 0
            while i < len(point) and gap <= least:
                gap, i = max(gap, abs(point[i] - optima[k, i]) / ranges[i]), i + 1
            if gap < least or (gap == least and nearest < 0):
                nearest, least = k, gap
        if nearest >= 0:
            counts[nearest] += 1
