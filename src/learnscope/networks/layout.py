"""Where a multilayer network's numbers lie in the flat arrays that its kernels read."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from learnscope.core.arrays import Array, Floats, Record, records
from learnscope.core.jit import inline
from learnscope.core.packs import LANES, packs_for

_FIELDS = (
    "inputs",
    "units",
    "packs",
    "is_output",
    "below",  # where its inputs begin in a row of signals
    "at",  # where its own neurons begin there
    "weights_at",
)


def lay_out(sizes: Sequence[int]) -> Array:
    """A record for each layer of neurons. `sizes` begins with the number of inputs."""
    layers = records(len(sizes) - 1, **dict.fromkeys(_FIELDS, np.int64))
    below = weights_at = 0
    for number, (inputs, units) in enumerate(pairwise(sizes)):
        at = below + LANES * packs_for(inputs)
        layers[number] = (inputs, units, packs_for(units), number == len(layers) - 1, below, at, weights_at)
        below, weights_at = at, weights_at + _weight_room(layers[number])
    return layers


def signal_room(layers: Array) -> int:
    return int(layers[-1].at + LANES * layers[-1].packs)


def weight_room(layers: Array) -> int:
    return int(layers[-1].weights_at + _weight_room(layers[-1]))


@inline
def weight_index(layer: Record, unit: int, column: int) -> int:
    return int(layer.weights_at + (unit // LANES * (1 + layer.inputs) + column) * LANES + unit % LANES)


def unpack_weights(layers: Array, flat: Floats) -> list[Floats]:
    """A new (units, 1 + inputs) array for each layer."""
    return [_packed(layer, flat).copy().reshape(-1, 1 + layer.inputs)[: layer.units] for layer in layers]


def pack_weights(layers: Array, weights: Sequence[Floats], flat: Floats) -> None:
    for layer, matrix in zip(layers, weights, strict=True):
        padded = np.zeros((layer.packs * LANES, 1 + layer.inputs))
        padded[: layer.units] = matrix
        _packed(layer, flat)[:] = padded.reshape(layer.packs, LANES, -1)


def unpack_signals(layers: Array, signals: Floats) -> list[Floats]:
    """The last axis cut into the inputs and each layer's neurons."""
    spans = [(0, layers[0].inputs), *((layer.at, layer.units) for layer in layers)]
    return [signals[..., start : start + count] for start, count in spans]


def _weight_room(layer: Record) -> int:
    return int(layer.packs * (1 + layer.inputs) * LANES)


def _packed(layer: Record, flat: Floats) -> Floats:
    """A view, (packs, LANES, 1 + inputs)."""
    block = flat[layer.weights_at : layer.weights_at + _weight_room(layer)]
    return block.reshape(layer.packs, -1, LANES).transpose(0, 2, 1)
