"""A mating: select two parents, cross them or copy them, and mutate the children."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from learnscope.core.arrays import Array, Floats, Ints
from learnscope.core.jit import inline
from learnscope.core.postfix import Program
from learnscope.evolution.crossover import blend, copy_parents
from learnscope.evolution.mutation import gaussian
from learnscope.evolution.selection import tournament


class Colony(NamedTuple):
    """The arrays of a population of N individuals with D genes each."""

    genes: Floats  # (N, D)
    values: Floats  # (N,): the objective
    merits: Floats  # (N,): see `ranking.merit`
    children: Floats  # (N, D): the generation being bred
    child_values: Floats
    child_merits: Floats
    best_point: Floats  # the best ever evaluated
    tally: Array  # its value, and the counts of evaluations and operations
    # What the last mating left behind:
    contestants: Ints  # (2, tournament size)
    parents: Ints  # (2,)
    was_crossed: Array  # (1,)
    crossed: Floats  # (2, D): the children before mutation
    draws: Floats  # (2, D): the mutation's random number for each gene, NaN where it was spared


class Operators(NamedTuple):
    best_wins: float
    crossover_rate: float
    mutation_rate: float
    mutation_size: float


class Goal(NamedTuple):
    program: Program
    stack: Floats
    low: Floats
    high: Floats
    direction: float  # +1 to maximize, −1 to minimize


@inline
def mate(colony: Colony, operators: Operators, goal: Goal, rng: Generator, children: Floats) -> None:
    """Breed two children, or just one where there is room for only one."""
    tally, parents, crossed = colony.tally[0], colony.parents, colony.crossed
    for which in range(2):
        parents[which] = tournament(colony.merits, colony.contestants[which], operators.best_wins, rng)
    tally.selections += 2

    p, q = colony.genes[parents[0]], colony.genes[parents[1]]
    colony.was_crossed[0] = rng.random() < operators.crossover_rate
    if colony.was_crossed[0]:
        blend(p, q, crossed, rng)
        tally.crossovers += 1
    else:
        copy_parents(p, q, crossed)

    for child in range(len(children)):
        for i in range(len(p)):
            low, high = goal.low[i], goal.high[i]
            gene = crossed[child, i] = min(max(crossed[child, i], low), high)
            draw = np.nan
            if rng.random() < operators.mutation_rate:
                gene, draw = gaussian(gene, low, high, operators.mutation_size, rng)
                tally.mutations += 1
            children[child, i], colony.draws[child, i] = min(max(gene, low), high), draw
