"""A mating: select two parents, cross them or copy them, and mutate the children."""

import numpy as np
from numpy.random import Generator

from learnscope.core.arrays import Floats, Record
from learnscope.core.jit import inline, kernel
from learnscope.evolution.colony import CUT, DRAWN, GENES, NO, PARENT, STALE, Colony, Operators, Space, size_of
from learnscope.evolution.crossover import cross, swap_between
from learnscope.evolution.genomes import decode
from learnscope.evolution.mutation import mutate
from learnscope.evolution.selection import (
    EVERYONE,
    TOURNAMENT,
    UNIFORM,
    compares_values,
    prepare,
    select,
    take_from_pool,
)


@kernel
def ask(colony: Colony, operators: Operators, space: Space, first: int, end: int, rng: Generator) -> None:
    """Breed the children of this generation's matings from `first` to `end`."""
    tally, kind = colony.tally[0], operators.selection
    if first == 0:
        _copy_rows(colony.rows, colony.ancestors)
        tally.prepared_for = STALE
    needs_fitness = not (kind == UNIFORM or kind == EVERYONE or (kind == TOURNAMENT and compares_values(operators)))  # noqa: SIM109
    for mating in colony.matings[first:end]:
        if tally.prepared_for != mating.first:
            if needs_fitness:
                prepare(colony, operators, space, mating.first, mating.end)
            tally.prepared_for, tally.pool_left = mating.first, 0
        mate(colony, operators, space, mating, rng)


@inline
def mate(colony: Colony, operators: Operators, space: Space, mating: Record, rng: Generator) -> None:
    """What a user chose takes the place of a draw, for this one mating."""
    choices = colony.choices
    choose_parents(colony, operators, mating, rng)
    cross_parents(colony, operators, mating, rng)
    mutate_children(colony, operators, space, mating, rng)
    if choices[0, PARENT] != DRAWN or choices[0, CUT] != DRAWN or choices[0, GENES] != DRAWN:
        for i in range(choices.shape[1]):
            choices[0, i] = choices[1, i] = DRAWN


@inline
def choose_parents(colony: Colony, operators: Operators, mating: Record, rng: Generator) -> None:
    born = mating.place - size_of(colony)
    for which in range(2):
        if colony.choices[which, PARENT] == DRAWN:
            parent = select(colony, operators, mating.first, mating.end, colony.contestants[which], rng)
        else:
            parent = colony.choices[which, PARENT] - 1
            take_from_pool(parent, colony, operators.selection, mating.first, mating.end, rng)
        for child in range(born, born + mating.children):
            colony.parents[child, which], colony.fates[child] = parent, -1
    colony.tally[0].selections += 2


@inline
def cross_parents(colony: Colony, operators: Operators, mating: Record, rng: Generator) -> None:
    crossing, crossed, born = colony.crossing[0], colony.crossed, mating.place - size_of(colony)
    p, q = colony.rows[colony.parents[born, 0]], colony.rows[colony.parents[born, 1]]
    if colony.choices[0, CUT] != DRAWN:
        crossing.happened = colony.choices[0, CUT] != NO
        crossing.cut, crossing.second_cut = max(0, colony.choices[0, CUT]), max(0, colony.choices[1, CUT])
        swap_between(p, q, crossed, crossing.cut, crossing.second_cut)
    else:
        crossing.happened = rng.random() < operators.crossover_rate if operators.bred < 0 else born < operators.bred
        if crossing.happened:
            cross(operators.crossover, p, q, crossed, crossing, rng)
        else:
            swap_between(p, q, crossed, 0, 0)
        if born + 1 == operators.bred:  # an odd number is bred, so the second passes as it is
            _copy_genes(q, crossed[1])
    colony.tally[0].crossovers += crossing.happened


@inline
def mutate_children(colony: Colony, operators: Operators, space: Space, mating: Record, rng: Generator) -> None:
    genes = colony.crossed.shape[1]
    for which in range(mating.children):
        child, draws = colony.rows[mating.place + which], colony.draws[which]
        for i in range(genes):
            child[i], draws[i] = colony.crossed[which, i], np.nan
        clip(child, space)
        mutations, size = mutate(child[:genes], draws, colony.choices[which, GENES:], operators, space, rng)
        if mutations:
            clip(child, space)
        if space.bits:
            decode(child, space)
        colony.tally[0].mutations += mutations
        colony.fitness[size_of(colony) + which] = size


@inline
def clip(genes: Floats, space: Space) -> None:
    for i in range(0 if space.bits else len(space.low)):
        genes[i] = min(max(genes[i], space.low[i]), space.high[i])


@inline
def _copy_genes(source: Floats, copy: Floats) -> None:
    for i in range(len(copy)):
        copy[i] = source[i]


@inline
def _copy_rows(source: Floats, copy: Floats) -> None:
    for k in range(len(copy)):
        _copy_genes(source[k], copy[k])
