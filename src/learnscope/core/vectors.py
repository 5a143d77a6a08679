"""Short loops over plain vectors, which kernels do a pack at a time."""

import numpy as np

from learnscope.core.arrays import Floats
from learnscope.core.jit import inline, pasted
from learnscope.core.packs import LANES, Packs, filled, lane_numbers, packs, prefetch, smallest, total, where

SHORT_ROW = 32


@pasted
def in_packs(numbers: Floats) -> Packs:
    """As many whole packs as there are."""
    return packs(numbers, 0, (len(numbers) >> 3,))


@inline
def fetch_row(rows: Floats, row: int) -> None:
    """Ask early for a short row. Along a long one, the processor does better by itself."""
    for pack in range(SHORT_ROW // LANES):
        prefetch(rows, row * rows.shape[1] + min(LANES * pack, rows.shape[1] - 1))


@inline
def put_in_lanes(rows: Floats, first: int, lanes: Floats) -> None:
    """Eight rows from the `first` on, turned so that `lanes[i]` is the pack of their column i.

    Past the last row, that one is repeated.
    """
    for i in range(rows.shape[1]):
        for lane in range(LANES):
            lanes[i, lane] = rows[min(first + lane, len(rows) - 1), i]


@inline
def _rest(numbers: Floats) -> range:
    """Counts what is left after the whole packs. The compiler sees that it is short, and never negative."""
    return range(np.uint64(len(numbers) & (LANES - 1)))


@inline
def dot(a: Floats, b: Floats) -> float:
    """Σ aᵢ bᵢ."""
    result, whole = 0.0, np.uint64(len(b) & -LANES)
    if whole:
        a_packs, b_packs, sums = in_packs(a), in_packs(b), filled(0.0)
        for j in range(len(b_packs)):
            sums += a_packs[j] * b_packs[j]
        result = total(sums)
    for i in _rest(b):
        result += a[whole + i] * b[whole + i]
    return result


@inline
def add_scaled(a: Floats, factor: float, b: Floats) -> None:
    """a ← a + factor · b."""
    a_packs, b_packs, whole = in_packs(a), in_packs(b), np.uint64(len(b) & -LANES)
    for j in range(len(b_packs)):
        a_packs[j] += factor * b_packs[j]
    for i in _rest(b):
        a[whole + i] += factor * b[whole + i]


@inline
def lowest(values: Floats, number: int, apart_from: int) -> int:
    """The place of the lowest of the first `number` values, which fill whole packs. Of equal ones, the first.

    The place `apart_from` is passed over, unless it is −1 or there is no other.
    """
    least, best, places = filled(np.inf), filled(0.0), lane_numbers()
    for pack in in_packs(values):
        pack = where(places < number, pack, np.inf)
        if apart_from >= 0:
            pack = where(places < apart_from, pack, where(places > apart_from, pack, np.inf))
        least, best = where(pack < least, pack, least), where(pack < least, places, best)
        places += LANES
    return int(smallest(where(least > smallest(least), np.inf, best)))
