"""A mating: select two parents, cross them or copy them, and mutate the children."""

import numpy as np
from numpy.random import Generator

from learnscope.core.arrays import Floats, Record
from learnscope.core.jit import inline, kernel
from learnscope.evolution.colony import Colony, Operators, Space, size_of
from learnscope.evolution.crossover import cross, swap_between
from learnscope.evolution.genomes import decode
from learnscope.evolution.mutation import mutate
from learnscope.evolution.selection import EVERYONE, TOURNAMENT, UNIFORM, compares_values, prepare, select

STALE = -1  # as `tally.prepared_for`: the population or the operators have changed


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
            tally.prepared_for, tally.pool_left = mating.first, 0
            if needs_fitness:
                prepare(colony, operators, space, mating.first, mating.end)
        mate(colony, operators, space, mating, rng)


@inline
def mate(colony: Colony, operators: Operators, space: Space, mating: Record, rng: Generator) -> None:
    tally, crossing, crossed = colony.tally[0], colony.crossing[0], colony.crossed
    born = mating.place - size_of(colony)
    parents = colony.parents[born]
    for which in range(2):
        parents[which] = select(colony, operators, mating.first, mating.end, colony.contestants[which], rng)
    tally.selections += 2

    p, q = colony.rows[parents[0]], colony.rows[parents[1]]
    crossing.happened = rng.random() < operators.crossover_rate if operators.bred < 0 else born < operators.bred
    if crossing.happened:
        cross(operators.crossover, p, q, crossed, crossing, rng)
        tally.crossovers += 1
    else:
        swap_between(p, q, crossed, 0, 0)

    for which in range(mating.children):
        child, genes, draws = colony.rows[mating.place + which], crossed[which], colony.draws[which]
        if born + which == operators.bred and which == 1:  # an odd number is bred, so this one passes as it is
            _copy_genes(q, genes)
        _clip(genes, space)
        for i in range(len(genes)):
            child[i], draws[i] = genes[i], np.nan
        mutations = mutate(child[: len(genes)], draws, operators, space, rng)
        if mutations:
            _clip(child, space)
        if space.bits:
            decode(child, space)
        tally.mutations += mutations
        colony.parents[born + which, 0], colony.parents[born + which, 1] = parents[0], parents[1]
        colony.fates[born + which] = -1


@inline
def _clip(genes: Floats, space: Space) -> None:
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
