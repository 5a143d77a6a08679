"""Changing some genes of a child."""

from typing import Literal

import numpy as np
from numpy.random import Generator

from learnscope.core.arrays import Floats, Ints
from learnscope.core.chance import below
from learnscope.core.jit import inline
from learnscope.evolution.colony import DRAWN, YES, Operators, Space

Mutation = Literal["flip", "uniform", "gaussian", "multiscale", "boundary", "swap"]
FLIP, UNIFORM, GAUSSIAN, MULTISCALE, BOUNDARY, SWAP = range(6)
ONLY_REAL, ONLY_BINARY = ("uniform", "gaussian", "multiscale", "boundary"), ("flip",)


@inline
def mutate(
    genes: Floats, draws: Floats, chosen: Ints, operators: Operators, space: Space, rng: Generator
) -> tuple[int, float]:
    """Each gene mutates at the rate; or, at that rate, one gene of the individual. Returns how many did, and σ."""
    first, end, rate, size = 0, len(genes), operators.mutation_rate, operators.mutation_size
    by_hand = chosen[0] != DRAWN
    if operators.per_individual and not by_hand:
        first = below(len(genes), rng)
        end = first + 1
    if operators.mutation == MULTISCALE:  # log-uniform from 1e-6 to 0.1
        size = 0.1 * np.exp(np.log(1e-5) * rng.random())
    count = 0
    for i in range(first, end):
        if chosen[i] == YES if by_hand else rng.random() < rate:
            draws[i] = mutate_gene(operators.mutation, genes, i, size, space, rng)
            count += 1
    return count, size


@inline
def mutate_gene(kind: int, genes: Floats, i: int, size: float, space: Space, rng: Generator) -> float:
    """Returns the random number that decided it: a step or place as a share of the range, or the other gene."""
    if kind == FLIP:
        genes[i] = 1.0 - genes[i]
        return 1.0
    if kind == SWAP:
        other = (i + 1 + below(len(genes) - 1, rng)) % len(genes)
        genes[i], genes[other] = genes[other], genes[i]
        return float(other)
    low, high = space.low[i], space.high[i]
    if kind == UNIFORM:
        share = rng.random()
        genes[i] = low + share * (high - low)
    elif kind == BOUNDARY:
        share = 1.0 * (rng.random() < 0.5)
        genes[i] = high if share else low
    else:  # x′ = x + σ z (high − low), with z standard normal
        share = size * rng.standard_normal()
        genes[i] += share * (high - low)
    return share
