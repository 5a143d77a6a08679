"""From the objective's values to the fitness that selection sees."""

from typing import Literal, NamedTuple

import numpy as np

from learnscope.core.arrays import Floats
from learnscope.core.jit import inline, kernel
from learnscope.evolution.colony import Operators, Space, distance, safe_unit

Scaling = Literal["none", "linear", "sigma", "power"]
NONE, LINEAR, SIGMA, POWER = range(4)
UNFIT = -1.0  # stands for the fitness of NaN and infinity, which is below all others and has no chance


class Scale(NamedTuple):
    """fitness = max(0, slope · f + shift) ^ power, where f is the merit, in units, above the floor."""

    unit: float
    floor: float
    slope: float
    shift: float
    power: float


@kernel
def scale_of(merits: Floats, operators: Operators, direction: float) -> Scale:
    """f is the value itself when maximizing with no negative value, and else the distance from the worst."""
    count, worst, best = 0, np.inf, -np.inf
    for own in merits:
        if own > -np.inf:
            count, worst, best = count + 1, min(worst, own), max(best, own)
    unit = safe_unit(best, worst)
    best, worst = best * unit, worst * unit
    floor, c = 0.0 if direction > 0 and worst >= 0 else worst, operators.scaling_constant
    plain = Scale(unit, floor, 1.0, 0.0, 1.0)
    if best <= worst:  # equal values give equal chances
        return Scale(unit, floor, 1.0, 1.0 if best <= floor else 0.0, 1.0)
    if operators.scaling == NONE:
        return plain
    if operators.scaling == POWER:  # where the powers would be unwieldy, the best is made 1 first
        spread = best - floor
        return Scale(unit, floor, 1.0 if 1e-12 < spread**c < 1e12 else 1.0 / max(spread, 1e-300), 0.0, c)
    mean, squares = 0.0, 0.0
    for own in merits:
        mean += (own * unit - floor) / count if own > -np.inf else 0.0
    if operators.scaling == LINEAR:  # the best gets c times the mean, or as much as leaves the worst at 0
        slope = min((c - 1.0) * mean / (best - floor - mean), mean / (mean - (worst - floor)))
        return Scale(unit, floor, slope, mean - slope * mean, 1.0) if 0.0 <= slope < np.inf else plain
    for own in merits:  # sigma truncation
        squares += (own * unit - floor - mean) ** 2 if own > -np.inf else 0.0
    return Scale(unit, floor, 1.0, c * np.sqrt(squares / count) - mean, 1.0)


@inline
def fitness_of(merit: float, scale: Scale) -> float:
    if merit == -np.inf:
        return UNFIT
    scaled = max(0.0, scale.slope * (merit * scale.unit - scale.floor) + scale.shift)
    return scaled if scale.power == 1.0 else float(scaled**scale.power)


@inline
def share(one: Floats, other: Floats, operators: Operators, space: Space) -> float:
    """max(0, 1 − (d/σ)^α): how much of a niche two individuals share."""
    ratio = distance(one, other, space, operators.sharing_radius) / operators.sharing_radius
    if operators.sharing_power == 1.0:  # the usual case needs neither a power nor an unpredictable branch
        return max(0.0, 1.0 - ratio)
    return 1.0 - float(ratio**operators.sharing_power) if ratio < 1.0 else 0.0


@kernel
def niche_count(row: Floats, rows: Floats, operators: Operators, space: Space) -> float:
    """mᵢ = Σⱼ max(0, 1 − (dᵢⱼ/σ)^α)."""
    count = 0.0
    for j in range(len(rows)):
        count += share(row, rows[j], operators, space)
    return count


@kernel
def weigh(
    rows: Floats,
    merits: Floats,
    among: Floats,
    their_merits: Floats,
    operators: Operators,
    space: Space,
    fitness: Floats,
) -> None:
    """The fitness of some individuals among a population, which is usually themselves. With sharing it is f/m."""
    scale = scale_of(their_merits, operators, space.direction)
    for k in range(len(rows)):
        fitness[k] = fitness_of(merits[k], scale)
        if operators.sharing_radius > 0.0 and fitness[k] > 0.0:
            fitness[k] /= max(1.0, niche_count(rows[k], among, operators, space))
