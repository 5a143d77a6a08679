"""Finding the best or worst few, with a heap, and sorting."""

from learnscope.core.arrays import Floats, Ints
from learnscope.core.jit import inline, kernel

BEST, WORST = 1.0, -1.0


@inline
def number_rows(rows: Ints, first: int) -> None:
    for k in range(len(rows)):
        rows[k] = first + k


@kernel
def find(which: float, merits: Floats, candidates: Ints, found: Ints, luck: float) -> None:
    """Fill `found` with the BEST or WORST of some rows, in no particular order.

    `luck`, from 0 to 1, says where among the candidates to begin, and so breaks ties. `found` is kept as a
    heap with its weakest claim on top, so most candidates cost one comparison.
    """
    count, at = len(found), int(luck * len(candidates))
    for k in range(len(candidates) if count else 0):
        row, at = candidates[at], at + 1 if at + 1 < len(candidates) else 0
        if k < count:
            _sink(row, count - 1 - k, merits, which, found)
        elif which * merits[row] > which * merits[found[0]]:
            _sink(row, 0, merits, which, found)


@kernel
def sort(rows: Ints, keys: Floats, first: int) -> None:
    """From the lowest key up. The places before `first` get the right rows, but in no order."""
    for place in range(len(rows) - 1, -1, -1):
        _sink(rows[place], place, keys, WORST, rows)
    for end in range(len(rows) - 1, max(first - 1, 0), -1):
        last, rows[end] = rows[end], rows[0]
        _sink(last, 0, keys, WORST, rows[:end])


@inline
def sort_again(rows: Ints, keys: Floats) -> None:
    """By insertion, which takes about N steps when only one or two keys have changed."""
    for end in range(1, len(rows)):
        row, place = rows[end], end
        while place > 0 and keys[rows[place - 1]] > keys[row]:
            rows[place] = rows[place - 1]
            place -= 1
        rows[place] = row


@inline
def _sink(row: int, place: int, keys: Floats, sign: float, heap: Ints) -> None:
    own = sign * keys[row]
    while 2 * place + 1 < len(heap):
        lower = 2 * place + 1
        if lower + 1 < len(heap):
            lower += sign * keys[heap[lower + 1]] < sign * keys[heap[lower]]
        if sign * keys[heap[lower]] >= own:
            break
        heap[place] = heap[lower]
        place = lower
    heap[place] = row
