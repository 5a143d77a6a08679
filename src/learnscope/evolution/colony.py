"""What the kernels of a genetic algorithm work on."""

from typing import NamedTuple

import numpy as np

from learnscope.core.arrays import Array, Floats, Ints
from learnscope.core.jit import inline

PARENT, CUT, GENES = range(3)  # the columns of `Colony.choices`; the genes take the rest
NO, DRAWN, YES = -1, 0, 1
# `tally.prepared_for` is the first row of the deme that selection is ready for, or else says what has changed since:
STALE = -1  # anything
TOUCHED = -2  # only one or two members


class Colony(NamedTuple):
    """Rows 0 to N − 1 are the population, and the rows after them this generation's children.

    A row holds an individual's genes. If those are bits, the point that they stand for follows them.
    """

    rows: Floats
    values: Floats  # of the objective
    merits: Floats  # see `merit`
    ancestors: Floats  # the population's rows when this generation began
    matings: Array  # a generation's: where their children go, how many, and among which rows they choose parents
    best_point: Floats  # the best ever evaluated
    tally: Array  # its value, and the run's counts
    # What a user chose for the next mating, or DRAWN. Each of two rows has a parent's row + 1, a cut (NO to copy
    # the parents), and for each gene of a child whether it mutates.
    choices: Ints
    # Selection works from these:
    fitness: Floats  # of the population; after it, room for remainders and the last children's mutation sizes
    wheel: Floats  # the chances, added up
    pool: Ints  # the parents to come, where selection fixes them beforehand; for rank selection, the rows in order
    # What the matings left behind:
    parents: Ints  # (children, 2)
    fates: Ints  # the row that each child went to, or −1
    contestants: Ints  # (2, tournament size), or a wheel's balls; of the last mating, as are the rest
    crossing: Array  # whether it crossed, and where it cut
    crossed: Floats  # (2, genes): the children before clipping and mutation
    draws: Floats  # (2, genes): the mutation's random number for each gene, NaN where it was spared


class Operators(NamedTuple):
    selection: int
    best_wins: float
    scaling: int
    scaling_constant: float
    sharing_radius: float  # 0 without sharing
    sharing_power: float
    crossover: int
    crossover_rate: float
    bred: int  # if not negative, exactly so many children are crossed, and the rest are copies
    mutation: int
    mutation_rate: float
    mutation_size: float
    per_individual: bool


class Space(NamedTuple):
    low: Floats
    high: Floats
    direction: float  # +1 to maximize, −1 to minimize
    bits: int  # for each variable; 0 for real genes
    gray: bool


@inline
def merit(value: float, direction: float) -> float:
    """Higher is better in either direction. NaN and infinity rank last."""
    return direction * value if np.isfinite(value) else -np.inf


@inline
def safe_unit(best: float, worst: float) -> float:
    """A factor, 1 unless the merits are huge, that keeps their sums of squares finite."""
    return 1.0 if max(abs(best), abs(worst)) < 1e150 else 1e-160


@inline
def size_of(colony: Colony) -> int:
    return len(colony.ancestors)


@inline
def copy_individual(colony: Colony, source: int, place: int) -> None:
    colony.values[place], colony.merits[place] = colony.values[source], colony.merits[source]
    original, copy = colony.rows[source], colony.rows[place]
    for i in range(len(copy)):
        copy[i] = original[i]


@inline
def admit(colony: Colony, child: int, place: int) -> None:
    """Let a child into the population."""
    copy_individual(colony, child, place)
    colony.fates[child - size_of(colony)] = place
    colony.tally[0].replacements += 1


@inline
def distance(one: Floats, other: Floats, space: Space, enough: float = np.inf) -> float:
    """Between the points at the ends of two rows, each axis divided by its range. It stops adding beyond `enough`."""
    squares, dimensions = 0.0, len(space.low)
    a, b = one[len(one) - dimensions :], other[len(other) - dimensions :]
    for i in range(dimensions):
        gap = (a[i] - b[i]) / (space.high[i] - space.low[i])
        squares += gap * gap
        if i & 3 == 3 and squares > enough * enough * 1.000001:
            break
    return float(np.sqrt(squares))
