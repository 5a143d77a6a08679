"""The activation functions, each beside its derivative."""

import math
from typing import Literal, get_args

from learnscope.core.arrays import Floats
from learnscope.core.jit import inline, kernel
from learnscope.core.packs import LANES, Pack, filled, packs, where
from learnscope.core.series import exp

Activation = Literal["sigmoid", "bipolar", "tanh", "relu", "linear", "step"]
OutputActivation = Literal[Activation, "softmax"]

CODES = {name: code for code, name in enumerate(get_args(OutputActivation))}
SIGMOID, BIPOLAR, TANH, RELU, LINEAR, STEP, SOFTMAX = CODES.values()

RANGES = {"sigmoid": (0.0, 1.0), "bipolar": (-1.0, 1.0), "tanh": (-1.0, 1.0), "step": (0.0, 1.0), "softmax": (0.0, 1.0)}

# On paper 0.1 + 0.2 − 0.3 is 0, and in binary it is 5.6e-17. Potentials this close count as equal,
# so that a threshold unit fires exactly when a hand calculation says so.
TIE = 1e-12


def firing_threshold(fires_at_zero: bool) -> float:
    """A step fires at potentials above this."""
    return -TIE if fires_at_zero else TIE


@inline
def activate(kind: int, xi: Pack, steepness: float, threshold: float) -> Pack:
    """y = σ(ξ). Softmax, which needs a whole layer, is applied afterwards."""
    if kind == SIGMOID:
        return 1.0 / (1.0 + exp(-steepness * xi))
    if kind == BIPOLAR or kind == TANH:  # noqa: SIM109 - Numba compiles `in` to a loop
        fading = exp((-steepness if kind == BIPOLAR else -2.0 * steepness) * xi)
        return (1.0 - fading) / (1.0 + fading)
    if kind == RELU:
        return where(xi < 0.0, 0.0, xi)
    if kind == STEP:
        return xi > threshold
    return xi


@inline
def softmax(values: Floats, steepness: float) -> None:
    """Turn a layer's potentials into y = e^(λξ) / Σ e^(λξ)."""
    top, mass = -math.inf, 0.0
    for value in values:
        top = max(top, value)
    for k in range(len(values)):
        values[k] = math.exp(steepness * (values[k] - top))
        mass += values[k]
    for k in range(len(values)):
        values[k] /= mass


@inline
def slope(kind: int, y: Pack, steepness: float) -> Pack:
    """σ′(ξ), which each of these functions can tell from its own value y."""
    if kind == SIGMOID:
        return steepness * y * (1.0 - y)
    if kind == BIPOLAR:
        return 0.5 * steepness * (1.0 - y * y)
    if kind == TANH:
        return steepness * (1.0 - y * y)
    if kind == RELU:
        return y > 0.0
    return filled(0.0 if kind == STEP else 1.0)


@kernel
def tabulate(kind: int, steepness: float, threshold: float, table: Floats) -> None:
    """Fill the rows σ(ξ) and σ′(ξ) under a row of potentials whose length is a multiple of eight."""
    rows = packs(table, 0, (len(table), table.shape[1] // LANES))
    for j in range(rows.shape[1]):
        rows[1, j] = activate(kind, rows[0, j], steepness, threshold)
        rows[2, j] = slope(kind, rows[1, j], steepness)
