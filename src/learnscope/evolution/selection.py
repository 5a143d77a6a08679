"""Choosing parents, among the rows from `first` to `end`."""

from typing import Literal

import numpy as np
from numpy.random import Generator

from learnscope.core.arrays import Floats, Ints
from learnscope.core.chance import below, shuffle
from learnscope.core.jit import inline, kernel
from learnscope.evolution.colony import TOUCHED, Colony, Operators, Space
from learnscope.evolution.fitness import NONE, weigh
from learnscope.evolution.ranking import number_rows, sort, sort_again

Selection = Literal["roulette", "rank", "tournament", "deterministic", "remainder", "uniform"]
ROULETTE, RANK, TOURNAMENT, DETERMINISTIC, REMAINDER, UNIFORM, EVERYONE = range(7)  # the last is crowding's
BALL_STEPS = 2.0**53  # a random number is a whole number of these, and so is kept exactly among the contestants


@inline
def select(colony: Colony, operators: Operators, first: int, end: int, contestants: Ints, rng: Generator) -> int:
    kind, tally = operators.selection, colony.tally[0]
    if kind == TOURNAMENT:
        keys = colony.merits if compares_values(operators) else colony.fitness
        return tournament(keys, first, end, contestants, operators.best_wins, rng)
    if kind == UNIFORM:
        return first + below(end - first, rng)
    if kind <= RANK:
        luck = rng.random()
        contestants[0] = int(luck * BALL_STEPS)
        return first + spin(colony.wheel[first:end], luck)
    _refill(colony, kind, first, end, rng)
    tally.pool_left -= 1
    return int(first + colony.pool[first + tally.pool_left])


@inline
def take_from_pool(parent: int, colony: Colony, kind: int, first: int, end: int, rng: Generator) -> None:
    """A parent that was chosen by hand uses up a place in the pool, if there is a pool and it has one left."""
    if kind in (DETERMINISTIC, REMAINDER, EVERYONE):
        _refill(colony, kind, first, end, rng)
        tally, pool = colony.tally[0], colony.pool[first:]
        for k in range(tally.pool_left):
            if first + pool[k] == parent:
                tally.pool_left -= 1
                pool[k], pool[tally.pool_left] = pool[tally.pool_left], pool[k]
                return


@inline
def _refill(colony: Colony, kind: int, first: int, end: int, rng: Generator) -> None:
    if colony.tally[0].pool_left == 0:
        fill_pool(kind, colony.wheel[first:end], colony.pool[first:end], colony.fitness[len(colony.wheel) :], rng)
        colony.tally[0].pool_left = end - first


@inline
def compares_values(operators: Operators) -> bool:
    """Whether fitness has the same order as merit, whose digits are not lost in a subtraction."""
    return operators.scaling == NONE and operators.sharing_radius == 0.0


@inline
def tournament(keys: Floats, first: int, end: int, contestants: Ints, best_wins: float, rng: Generator) -> int:
    """Draw the contestants with replacement. The best wins with the given chance, else one of the rest."""
    size, best, highest = len(contestants), 0, 0.0
    for k in range(size):
        contestants[k] = first + below(end - first, rng)
        key = keys[contestants[k]]
        leads = (k == 0) | (key > highest)  # a tie goes to the first drawn, which is a fair draw too
        best, highest = k if leads else best, key if leads else highest
    if best_wins < 1.0 and size > 1 and rng.random() >= best_wins:
        best = (best + 1 + below(size - 1, rng)) % size
    return int(contestants[best])


@inline
def spin(wheel: Floats, luck: float) -> int:
    """The first slice of the wheel that ends after the ball."""
    ball, low, high = luck * wheel[-1], 0, len(wheel) - 1
    while low < high:
        middle = (low + high) >> 1
        low, high = (low, middle) if wheel[middle] > ball else (middle + 1, high)
    return low


@kernel
def prepare(colony: Colony, operators: Operators, space: Space, first: int, end: int) -> None:
    """Work out the fitness and the wheel, whose slices are as wide as the chances."""
    rows, merits = colony.rows[first:end], colony.merits[first:end]
    fitness, wheel = colony.fitness[first:end], colony.wheel[first:end]
    weigh(rows, merits, rows, merits, operators, space, fitness)
    if operators.selection == RANK:
        keys, order = merits if compares_values(operators) else fitness, colony.pool[first:end]
        if colony.tally[0].prepared_for == TOUCHED:
            sort_again(order, keys)
        else:
            number_rows(order, 0)
            sort(order, keys, 0)
        rank(keys, order, wheel)
    else:
        highest = -1.0
        for own in fitness:
            highest = max(highest, own)
        for k in range(len(wheel)):  # if none has any fitness, the finite ones have equal chances
            wheel[k] = max(fitness[k], 0.0) if highest > 0.0 else 1.0 * (fitness[k] == highest)
    add_up(wheel)


@inline
def add_up(slices: Floats) -> None:
    total = 0.0
    for k in range(len(slices)):
        slices[k] = total = total + slices[k]


@inline
def rank(keys: Floats, order: Ints, ranks: Floats) -> None:
    """1 for the worst. Equal ones share the mean of their ranks."""
    start = 0
    for end in range(1, len(order) + 1):
        if end == len(order) or keys[order[end]] != keys[order[start]]:
            for k in range(start, end):
                ranks[order[k]] = (start + 1 + end) / 2
            start = end


@kernel
def fill_pool(kind: int, wheel: Floats, pool: Ints, remainders: Floats, rng: Generator) -> None:
    """Each gets the whole part of its expected count. The places left go to the largest remainders, or by chance."""
    size, filled = len(pool), 0
    number_rows(pool, 0)
    if kind != EVERYONE:
        for k in range(size):
            remainders[k] = max(0.0, _expected(wheel, k) - _whole(wheel, k))
            filled += _whole(wheel, k)
        if kind == DETERMINISTIC:
            shuffle(pool, rng)  # to break ties
            sort(pool, remainders, filled)
        else:
            add_up(remainders[:size])
            for place in range(max(filled, 0), size):
                pool[place] = spin(remainders[:size], rng.random())
        place = 0
        for k in range(size):
            for _ in range(min(_whole(wheel, k), size - place)):
                pool[place] = k
                place += 1
    shuffle(pool, rng)


@inline
def _expected(wheel: Floats, k: int) -> float:
    return float(len(wheel) * (wheel[k] - (wheel[k - 1] if k else 0.0)) / wheel[-1])


@inline
def _whole(wheel: Floats, k: int) -> int:
    return int(_expected(wheel, k) + 1e-9)  # 0.9999999999 is 1 on paper


def chances(colony: Colony, operators: Operators, first: int, end: int) -> Floats:
    """Of being drawn as a parent, once `prepare` has been called."""
    count, kind = end - first, operators.selection
    if kind in (UNIFORM, EVERYONE) or (kind == TOURNAMENT and colony.contestants.shape[1] == 1):
        return np.full(count, 1 / count)
    if kind != TOURNAMENT:
        return np.asarray(np.diff(colony.wheel[first:end], prepend=0) / colony.wheel[end - 1])
    keys, k = (colony.merits if compares_values(operators) else colony.fitness)[first:end], colony.contestants.shape[1]
    _, group, sizes = np.unique(keys, return_inverse=True, return_counts=True)
    is_best = (np.diff((np.cumsum(sizes) / count) ** k, prepend=0) / sizes)[group]
    return np.asarray(operators.best_wins * is_best + (1 - operators.best_wins) * (k / count - is_best) / (k - 1))
