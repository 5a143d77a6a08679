"""Mixing two parents p and q into two children."""

from numpy.random import Generator

from learnscope.core.arrays import Floats
from learnscope.core.jit import inline


@inline
def copy_parents(p: Floats, q: Floats, children: Floats) -> None:
    for i in range(len(p)):
        children[0, i], children[1, i] = p[i], q[i]


@inline
def blend(p: Floats, q: Floats, children: Floats, rng: Generator) -> None:
    """BLX-0.5: each gene is uniform on the parents' interval, widened by half on both sides."""
    for child in range(2):
        for i in range(len(p)):
            children[child, i] = p[i] + (2.0 * rng.random() - 0.5) * (q[i] - p[i])
