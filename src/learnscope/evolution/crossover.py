"""Mixing two parents p and q into two children."""

from typing import Literal

from numpy.random import Generator

from learnscope.core.arrays import Floats, Record
from learnscope.core.chance import below
from learnscope.core.jit import inline

Crossover = Literal["one-point", "two-point", "uniform", "even-odd", "arithmetic", "blend"]
ONE_POINT, TWO_POINT, UNIFORM, EVEN_ODD, ARITHMETIC, BLEND = range(6)
ONLY_REAL = ("arithmetic", "blend")


@inline
def cross(kind: int, p: Floats, q: Floats, children: Floats, crossing: Record, rng: Generator) -> None:
    genes = children.shape[1]
    if kind == BLEND:
        blend(p, q, children, rng)
    elif kind == ARITHMETIC:
        crossing.weight = rng.random()
        arithmetic(p, q, children, crossing.weight)
    elif kind >= UNIFORM:
        for i in range(genes):
            _deal(p, q, children, i, rng.random() < 0.5 if kind == UNIFORM else i % 2 == 1)
    else:
        # Cuts fall between genes. So two genes allow just one, and a single gene is copied.
        crossing.cut, crossing.second_cut = 1 + below(genes - 1, rng), genes
        if kind == TWO_POINT and genes > 2:
            other = 1 + (crossing.cut + below(genes - 2, rng)) % (genes - 1)
            crossing.cut, crossing.second_cut = min(crossing.cut, other), max(crossing.cut, other)
        swap_between(p, q, children, crossing.cut, crossing.second_cut)


@inline
def swap_between(p: Floats, q: Floats, children: Floats, cut: int, second_cut: int) -> None:
    """Swap the genes after the first cut, up to the second. With equal cuts the parents are copied."""
    for i in range(children.shape[1]):
        _deal(p, q, children, i, cut <= i < second_cut)


@inline
def _deal(p: Floats, q: Floats, children: Floats, i: int, swapped: bool) -> None:
    a, b = p[i], q[i]
    children[0, i], children[1, i] = b if swapped else a, a if swapped else b


@inline
def arithmetic(p: Floats, q: Floats, children: Floats, a: float) -> None:
    """a p + (1 − a) q, and its mirror."""
    for i in range(children.shape[1]):
        children[0, i], children[1, i] = q[i] + a * (p[i] - q[i]), p[i] + a * (q[i] - p[i])


@inline
def blend(p: Floats, q: Floats, children: Floats, rng: Generator) -> None:
    """BLX-0.5: each gene is uniform on the parents' interval, widened by half on both sides."""
    for child in range(2):
        for i in range(children.shape[1]):
            children[child, i] = p[i] + (2.0 * rng.random() - 0.5) * (q[i] - p[i])
