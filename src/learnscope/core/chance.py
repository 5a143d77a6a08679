"""Random draws inside kernels."""

from numpy.random import Generator

from learnscope.core.arrays import Ints
from learnscope.core.jit import inline


@inline
def below(count: int, rng: Generator) -> int:
    """One of 0, 1, ..., count − 1."""
    return int(rng.random() * count)


@inline
def shuffle(items: Ints, rng: Generator) -> None:
    for i in range(len(items) - 1, 0, -1):
        j = below(i + 1, rng)
        items[i], items[j] = items[j], items[i]
