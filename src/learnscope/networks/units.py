"""Units that compete for a sample. Their weights are points in the input space.

The weights are stored as (packs, inputs, 8), so that eight units measure their distances at a stroke.
"""

from typing import NamedTuple

import numpy as np

from learnscope.core.arrays import Floats, Ints, aligned_zeros
from learnscope.core.jit import inline, kernel, pasted
from learnscope.core.packs import LANES, Pack, Packs, filled, maximum, minimum, packs, packs_for, where
from learnscope.core.vectors import in_packs, put_in_lanes
from learnscope.networks.lattice import are_neighbors
from learnscope.networks.measuring import DEAD, QUANTIZATION, TOPOGRAPHIC, Exam

WINNER, SECOND, SQUARE = range(3)


class Units(NamedTuple):
    weights: Floats
    number: int
    squares: Floats  # the squared distances from the last sample
    spare: Floats  # room to measure in, without touching the above
    hits: Ints  # room for how many training samples each unit is nearest to
    lanes: Floats  # (inputs, 8): room for eight samples
    ranks: Floats  # (3, 8): their WINNER, their SECOND nearest unit, and the SQUARE of the winner's distance


def empty_units(number: int, inputs: int) -> dict[str, Floats]:
    return {"points": aligned_zeros(packs_for(number), inputs, LANES), "squares": per_unit(number)}


def per_unit(number: int) -> Floats:
    """A zero for each unit, and some more to fill the last pack."""
    return aligned_zeros(packs_for(number) * LANES)


def units_of(state: dict[str, Floats], number: int) -> Units:
    lanes, ranks = aligned_zeros(*state["points"].shape[1:]), aligned_zeros(3, LANES)
    return Units(state["points"], number, state["squares"], per_unit(number), np.zeros(number, np.int64), lanes, ranks)


def get_points(state: dict[str, Floats], number: int) -> Floats:
    """(units, inputs)."""
    return state["points"].transpose(0, 2, 1).reshape(-1, state["points"].shape[1])[:number].copy()


def put_points(state: dict[str, Floats], points: Floats) -> None:
    padded = np.zeros((len(state["points"]) * LANES, points.shape[1]))
    padded[: len(points)] = points
    state["points"][:] = padded.reshape(-1, LANES, points.shape[1]).transpose(0, 2, 1)


@pasted
def point_of(units: Units, unit: int) -> Floats:
    return units.weights[unit // LANES, :, unit % LANES]


@inline
def square_distances(units: Units, x: Floats, squares: Floats) -> None:
    """‖x − w‖² for every unit."""
    w, sums = packs(units.weights, 0, units.weights.shape[:2]), in_packs(squares)
    for j in range(len(sums)):
        sums[j] = square_distance(x, w[j])


@inline
def square_distance(x: Floats, w: Packs) -> Pack:
    """Σ (xᵢ − wᵢ)², from one sample to a pack of units, or from a pack of samples to one unit."""
    a = b = c = filled(0.0)  # three running sums, so that no addition waits for the last
    i = 0
    for _ in range(len(x) // 3):
        a, b, c = a + _square(x[i] - w[i]), b + _square(x[i + 1] - w[i + 1]), c + _square(x[i + 2] - w[i + 2])
        i += 3
    if i < len(x):
        a += _square(x[i] - w[i])
    if i + 1 < len(x):
        a += _square(x[i + 1] - w[i + 1])
    return a + b + c


@inline
def _square(pack: Pack) -> Pack:
    return pack * pack


@inline
def move(units: Units, unit: int, x: Floats, rate: float) -> None:
    """w ← w + θ (x − w)."""
    w = point_of(units, unit)
    for i in range(len(x)):
        w[i] += rate * (x[i] - w[i])


@inline
def rank(units: Units, inputs: Floats, first: int) -> range:
    """Fill `units.ranks` for eight rows from the `first` on, and return their lanes."""
    put_in_lanes(inputs, first, units.lanes)
    x, ranks = packs(units.lanes, 0, units.lanes.shape[:1]), packs(units.ranks, 0, units.ranks.shape[:1])
    least = next_least = filled(np.inf)
    winner = second = filled(0.0)
    for unit in range(units.number):
        square = square_distance(x, point_of(units, unit))
        second = where(square < least, winner, where(square < next_least, unit, second))
        winner = where(square < least, unit, winner)
        least, next_least = minimum(square, least), minimum(maximum(square, least), next_least)
    ranks[WINNER], ranks[SECOND], ranks[SQUARE] = winner, second, least
    return range(min(LANES, len(inputs) - first))


@inline
def measure_units(units: Units, exam: Exam, places: Floats) -> float:
    """Quantization error and dead units; with the units' `places` on a lattice, the topographic error too."""
    inputs, distance, apart = exam.train.inputs, 0.0, 0
    on_lattice = len(places) > 0 and units.number > 1
    for unit in range(units.number):
        units.hits[unit] = 0
    for first in range(0, len(inputs), LANES):
        for lane in rank(units, inputs, first):
            winner = int(units.ranks[WINNER, lane])
            units.hits[winner] += 1
            distance += np.sqrt(units.ranks[SQUARE, lane])
            if on_lattice:
                apart += not are_neighbors(places, winner, int(units.ranks[SECOND, lane]))
    exam.metrics[QUANTIZATION], exam.metrics[DEAD] = distance / len(inputs), 0
    for unit in range(units.number):
        exam.metrics[DEAD] += units.hits[unit] == 0
    if on_lattice:
        exam.metrics[TOPOGRAPHIC] = apart / len(inputs)
    return distance / len(inputs)


@kernel
def find_winners(units: Units, inputs: Floats, winners: Ints) -> None:
    for first in range(0, len(inputs), LANES):
        for lane in rank(units, inputs, first):
            winners[first + lane] = int(units.ranks[WINNER, lane])
