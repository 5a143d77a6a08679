"""Which individual is the better one."""

import numpy as np

from learnscope.core.arrays import Floats, Ints
from learnscope.core.jit import inline


@inline
def merit(value: float, direction: float) -> float:
    """Higher is better, whether the direction is +1 (maximize) or −1. NaN and infinity rank last."""
    return direction * value if np.isfinite(value) else -np.inf


@inline
def find_highest(merits: Floats, sign: float, found: Ints) -> None:
    """Fill `found` with the places of the highest `sign · merits`, in no particular order.

    `found` is kept as a heap with its lowest on top, so most candidates cost one comparison.
    """
    count = len(found)
    for place in range(count - 1, -1, -1):
        _sink(place, place, merits, sign, found)
    for candidate in range(count, len(merits) if count else 0):
        if sign * merits[candidate] > sign * merits[found[0]]:
            _sink(candidate, 0, merits, sign, found)


@inline
def _sink(candidate: int, place: int, merits: Floats, sign: float, heap: Ints) -> None:
    while 2 * place + 1 < len(heap):
        lower = 2 * place + 1
        if lower + 1 < len(heap) and sign * merits[heap[lower + 1]] < sign * merits[heap[lower]]:
            lower += 1
        if sign * merits[heap[lower]] >= sign * merits[candidate]:
            break
        heap[place] = heap[lower]
        place = lower
    heap[place] = candidate
