"""Units that compete for a sample. Their weights are points in the input space.

The weights are stored as (packs, inputs, 8), so that eight units measure their distances at a stroke.
"""

from typing import NamedTuple

import numpy as np

from learnscope.core.arrays import Floats, Ints, aligned_zeros
from learnscope.core.jit import inline, kernel, viewer
from learnscope.core.packs import LANES, Pack, filled, packs, packs_for
from learnscope.core.vectors import in_packs, lowest
from learnscope.networks.lattice import are_neighbors
from learnscope.networks.measuring import DEAD, QUANTIZATION, TOPOGRAPHIC, Exam


class Units(NamedTuple):
    weights: Floats
    number: int
    squares: Floats  # the squared distances from the last sample
    spare: Floats  # room to measure in, without touching the above
    hits: Ints  # room for how many training samples each unit is nearest to


def empty_units(number: int, inputs: int) -> dict[str, Floats]:
    return {"points": aligned_zeros(packs_for(number), inputs, LANES), "squares": per_unit(number)}


def per_unit(number: int) -> Floats:
    """A zero for each unit, and some more to fill the last pack."""
    return aligned_zeros(packs_for(number) * LANES)


def units_of(state: dict[str, Floats], number: int) -> Units:
    return Units(state["points"], number, state["squares"], per_unit(number), np.zeros(number, np.int64))


def get_points(state: dict[str, Floats], number: int) -> Floats:
    """(units, inputs)."""
    return state["points"].transpose(0, 2, 1).reshape(-1, state["points"].shape[1])[:number].copy()


def put_points(state: dict[str, Floats], points: Floats) -> None:
    padded = np.zeros((len(state["points"]) * LANES, points.shape[1]))
    padded[: len(points)] = points
    state["points"][:] = padded.reshape(-1, LANES, points.shape[1]).transpose(0, 2, 1)


@viewer
def point_of(units: Units, unit: int) -> Floats:
    return units.weights[unit // LANES, :, unit % LANES]


@inline
def square_distances(units: Units, x: Floats, squares: Floats) -> None:
    """‖x − w‖² for every unit."""
    w, sums = packs(units.weights, 0, units.weights.shape[:2]), in_packs(squares)
    for j in range(len(sums)):
        a = b = c = filled(0.0)  # three running sums, so that no addition waits for the last
        i = 0
        while i + 2 < len(x):
            a, b, c = (
                a + _square(x[i] - w[j, i]),
                b + _square(x[i + 1] - w[j, i + 1]),
                c + _square(x[i + 2] - w[j, i + 2]),
            )
            i += 3
        for rest in range(i, len(x)):
            a += _square(x[rest] - w[j, rest])
        sums[j] = a + b + c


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
def measure_units(units: Units, exam: Exam, places: Floats) -> float:
    """Quantization error and dead units; with the units' `places` on a lattice, the topographic error too."""
    inputs, distance, apart = exam.train.inputs, 0.0, 0
    on_lattice = len(places) > 0 and units.number > 1
    for unit in range(units.number):
        units.hits[unit] = 0
    for row in range(len(inputs)):
        square_distances(units, inputs[row], units.spare)
        winner = lowest(units.spare, units.number, -1)
        units.hits[winner] += 1
        distance += np.sqrt(units.spare[winner])
        if on_lattice:
            apart += not are_neighbors(places, winner, lowest(units.spare, units.number, winner))
    exam.metrics[QUANTIZATION], exam.metrics[DEAD] = distance / len(inputs), 0
    for unit in range(units.number):
        exam.metrics[DEAD] += units.hits[unit] == 0
    if on_lattice:
        exam.metrics[TOPOGRAPHIC] = apart / len(inputs)
    return distance / len(inputs)


@kernel
def find_winners(units: Units, inputs: Floats, winners: Ints) -> None:
    for row in range(len(inputs)):
        square_distances(units, inputs[row], units.spare)
        winners[row] = lowest(units.spare, units.number, -1)
