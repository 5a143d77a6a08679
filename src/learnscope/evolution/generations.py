"""The loop over matings and generations: ask for children, evaluate them, tell the scheme."""

from typing import Any

import numpy as np
from numpy.random import Generator

from learnscope.core.arrays import Array, Floats
from learnscope.core.clock import CONVERGED, GOING, curve_row, is_measured
from learnscope.core.jit import dispatched, kernel
from learnscope.core.postfix import evaluate
from learnscope.evolution.breeding import Colony, Goal, Operators, mate
from learnscope.evolution.ranking import merit

METRICS = ("best_ever", "best", "mean", "worst", "deviation", "diversity")


@dispatched
def replace(scheme: Any, colony: Colony, direction: float) -> None:
    """Let a generation's children into the population."""
    raise NotImplementedError


@kernel
def evolve(
    scheme: Any,
    colony: Colony,
    operators: Operators,
    goal: Goal,
    clocks: Array,
    rng: Generator,
    steps: int,
    target_merit: float,
    heed_stop: bool,
    curve: Floats,
) -> None:
    clock, size = clocks[0], len(colony.genes)
    while steps > 0:
        # No mating waits for another's result, so their children are evaluated together.
        first, end = 2 * clock.cursor, min(2 * (clock.cursor + steps), size)
        for place in range(first, end, 2):
            mate(colony, operators, goal, rng, colony.children[place : place + 2])
            clock.cursor += 1
            clock.step += 1
            steps -= 1
        judge(colony, goal, colony.children[first:end], colony.child_values[first:], colony.child_merits[first:])
        if end < size:
            return
        replace(scheme, colony, goal.direction)
        clock.rounds += 1
        clock.cursor = 0
        reached = merit(colony.tally[0].best_value, goal.direction) >= target_merit
        clock.verdict = CONVERGED if reached else GOING
        if is_measured(clock.rounds):
            row = curve[curve_row(clock.rounds)]
            row[0] = clock.rounds
            measure(colony, goal, row[1:])
        if heed_stop and reached:
            return


@kernel
def judge(colony: Colony, goal: Goal, points: Floats, values: Floats, merits: Floats) -> None:
    """Evaluate some individuals, count that, and remember the best ever."""
    tally = colony.tally[0]
    evaluate(goal.program, goal.stack, points, values)
    tally.evaluations += len(points)
    record = merit(tally.best_value, goal.direction)
    for k in range(len(points)):
        merits[k] = merit(values[k], goal.direction)
        if merits[k] > record:
            record, tally.best_value = merits[k], values[k]
            for i in range(points.shape[1]):
                colony.best_point[i] = points[k, i]


@kernel
def measure(colony: Colony, goal: Goal, metrics: Floats) -> None:
    """Fill in METRICS, from the finite values alone."""
    count, highest, lowest, total, squares = 0, -np.inf, np.inf, 0.0, 0.0
    for own in colony.merits:
        if own > -np.inf:
            count, highest, lowest, total = count + 1, max(highest, own), min(lowest, own), total + own
    mean = total / count
    for own in colony.merits:
        squares += (own - mean) * (own - mean) if own > -np.inf else 0.0
    metrics[0], metrics[1] = colony.tally[0].best_value, goal.direction * highest
    metrics[2], metrics[3] = goal.direction * mean, goal.direction * lowest
    metrics[4] = np.sqrt(squares / count)

    # Diversity: the root mean square distance from the centre, each axis divided by its range.
    size, scatter = len(colony.genes), 0.0
    for i in range(colony.genes.shape[1]):
        center, squares = 0.0, 0.0
        for k in range(size):
            center += colony.genes[k, i]
        center /= size
        for k in range(size):
            squares += (colony.genes[k, i] - center) * (colony.genes[k, i] - center)
        scatter += squares / (goal.high[i] - goal.low[i]) / (goal.high[i] - goal.low[i])
    metrics[5] = np.sqrt(scatter / size)
