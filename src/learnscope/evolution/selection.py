"""Choosing a parent."""

from numpy.random import Generator

from learnscope.core.arrays import Floats, Ints
from learnscope.core.jit import inline


@inline
def tournament(merits: Floats, contestants: Ints, best_wins: float, rng: Generator) -> int:
    """Draw the contestants with replacement. The best wins with the given chance, else one of the rest."""
    size, best, highest = len(contestants), 0, 0.0
    for k in range(size):
        contestants[k] = int(rng.random() * len(merits))
        merit = merits[contestants[k]]
        leads = (k == 0) | (merit > highest)  # a tie goes to the first drawn, which is a fair draw too
        best, highest = k if leads else best, merit if leads else highest
    if best_wins < 1.0 and size > 1 and rng.random() >= best_wins:
        best = (best + 1 + int(rng.random() * (size - 1))) % size
    return int(contestants[best])
