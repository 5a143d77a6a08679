"""Backpropagation (Rumelhart, Hinton and Williams, 1986).

`j` counts packs of eight neurons, so `w[j, i]` is the weight from input i to eight neurons at once,
and `w[j, 0]` their biases. A layer's last pack is filled up with neurons whose weights stay zero.
"""

import math
from typing import NamedTuple

from learnscope.core.arrays import Array, Floats, Ints, Record
from learnscope.core.jit import inline, pasted
from learnscope.core.packs import LANES, Pack, Packs, filled, packs, total, where, with_lane
from learnscope.networks import epochs
from learnscope.networks.activations import SOFTMAX, activate, slope, softmax


class Net(NamedTuple):
    layers: Array  # where each layer lies in the flat arrays; see `layout`
    weights: Floats
    changes: Floats  # Δw of the last update
    gradients: Floats  # summed over the open batch
    batch: Ints  # [the samples in the open batch]
    xi: Floats  # (1, neurons): ξ for the last sample
    y: Floats  # (1, neurons): its inputs, then every neuron's output
    delta: Floats  # (neurons,)
    block: Floats  # room to answer in without touching the above; see `mlp_answers`
    activation: int
    output_activation: int
    steepness: float
    threshold: float
    cross_entropy: bool
    momentum: float
    batch_size: int
    averaged: bool
    l1: float
    l2: float


@epochs.learn_sample.register
def learn_sample(net: Net, x: Floats, d: Floats, now: Record) -> float:
    for i in range(len(x)):
        net.y[0, i] = x[i]
    forward(net)
    error = output_deltas(net, d)
    hidden_deltas(net)
    return error if update(net, now.rate, now.ends_epoch) < epochs.RUNAWAY else math.nan


@inline
def forward(net: Net) -> None:
    """y = σ(ξ), layer by layer."""
    for layer in net.layers:
        w, below = _weights(net.weights, layer), net.y[0, layer.below :]
        xi, y = _neurons(net.xi, layer), _neurons(net.y, layer)
        kind = activation_of(net, layer)
        for j in range(layer.packs):
            xi[j] = potential(w[j], below, layer.inputs)
            y[j] = activate(kind, xi[j], net.steepness, net.threshold)
        if kind == SOFTMAX:
            softmax(net.y[0, layer.at : layer.at + layer.units], net.steepness)


@inline
def potential(w: Packs, below: Floats, inputs: int) -> Pack:
    """ξ = w₀ + Σ wᵢ yᵢ."""
    xi = filled(w[0])
    for i in range(inputs):
        xi += w[1 + i] * below[i]
    return xi


@inline
def output_deltas(net: Net, d: Floats) -> float:
    """δ = (y − d) σ′(ξ), or λ (y − d) for cross-entropy. Returns E = ½ Σ (y − d)²."""
    layer = net.layers[-1]
    y, delta = _neurons(net.y, layer), _neurons(net.delta, layer)
    squares, mean_miss = filled(0.0), filled(0.0)
    for j in range(layer.packs):
        wanted = y[j]
        for k in _numbers_in(j, len(d)):
            wanted = with_lane(wanted, k, d[k])
        miss = y[j] - wanted
        squares, mean_miss = squares + miss * miss, mean_miss + y[j] * miss
        delta[j] = miss * (
            filled(net.steepness) if net.cross_entropy else slope(net.output_activation, y[j], net.steepness)
        )
    if net.output_activation == SOFTMAX and not net.cross_entropy:  # each potential moves every output
        for j in range(layer.packs):
            delta[j] = net.steepness * y[j] * (delta[j] - total(mean_miss))
    return 0.5 * float(total(squares))


@inline
def hidden_deltas(net: Net) -> None:
    """δ = σ′(ξ) Σ δᵣ wᵣ over the neurons r of the layer above, from the top down."""
    for number in range(len(net.layers) - 1, 0, -1):
        above = net.layers[number]
        w, delta = _weights(net.weights, above), _neurons(net.delta, above)
        y, own = _neurons(net.y, net.layers[number - 1]), _neurons(net.delta, net.layers[number - 1])
        for j in range(len(own)):
            blames = filled(0.0)
            for i in _numbers_in(j, above.inputs):
                blame = filled(0.0)
                for r in range(above.packs):
                    blame += delta[r] * w[r, 1 + i]
                blames = with_lane(blames, i, total(blame))
            own[j] = blames * slope(net.activation, y[j], net.steepness)


@inline
def update(net: Net, rate: float, last: bool) -> float:
    """Δw(t) = −ε δ yᵢ + α Δw(t − 1), once the batch is full. Returns Σ w²."""
    count = net.batch[0] + 1
    full = last or count >= net.batch_size
    net.batch[0] = 0 if full else count
    share = 1.0 / count if net.averaged else 1.0
    size = filled(0.0)
    for layer in net.layers:
        w, change = _weights(net.weights, layer), _weights(net.changes, layer)
        summed, delta = _weights(net.gradients, layer), _neurons(net.delta, layer)
        below = net.y[0, layer.below :]
        for j in range(layer.packs):
            for i in range(1 + layer.inputs):
                gradient = delta[j] * (below[i - 1] if i > 0 else 1.0)
                if count > 1:
                    gradient += summed[j, i]
                if not full:
                    summed[j, i] = gradient
                    continue
                gradient *= share
                if i > 0 and net.l1 + net.l2 > 0.0:  # biases are not penalized
                    gradient += net.l1 * _sign(w[j, i]) + net.l2 * w[j, i]
                moved = _flushed(net.momentum * change[j, i]) - rate * gradient
                weight = w[j, i] + moved
                change[j, i], w[j, i] = moved, weight
                size += weight * weight
    return float(total(size))


@inline
def activation_of(net: Net, layer: Record) -> int:
    return net.output_activation if layer.is_output else net.activation


@pasted
def _weights(flat: Floats, layer: Record) -> Packs:
    return packs(flat, layer.weights_at, (layer.packs, 1 + layer.inputs))


@pasted
def _neurons(flat: Floats, layer: Record) -> Packs:
    return packs(flat, layer.at, (layer.packs,))


@inline
def _numbers_in(j: int, count: int) -> range:
    """Those of a layer's neurons that stand in its pack j."""
    return range(LANES * j, min(LANES * (j + 1), count))


@inline
def _sign(w: Pack) -> Pack:
    return (w > 0.0) - (w < 0.0)


@inline
def _flushed(change: Pack) -> Pack:
    """Zero for a momentum that has died away: subnormal numbers slow a processor down manyfold."""
    return where(change * change > 1e-200, change, 0.0)
