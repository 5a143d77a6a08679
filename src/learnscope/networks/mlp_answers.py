"""A multilayer network's answers to many rows at once.

Learning takes one sample at a time, so its packs hold eight neurons. Here a pack holds one neuron's
values for eight rows, and no lane idles in a narrow layer. The formulas and their bits are the same.
"""

from learnscope.core.arrays import Floats
from learnscope.core.jit import kernel
from learnscope.core.packs import LANES, packs
from learnscope.core.vectors import put_in_lanes
from learnscope.networks import measuring
from learnscope.networks.activations import SOFTMAX, activate, softmax
from learnscope.networks.backpropagation import Net, activation_of, potential
from learnscope.networks.layout import weight_index


@measuring.answer.register
def answer(net: Net, inputs: Floats, potentials: Floats, outputs: Floats) -> None:
    top, xi, y = net.layers[-1], net.block[0], net.block[1]
    propagate(net, inputs, xi, y)
    for k in range(top.units):
        for row in range(len(inputs)):
            place = row >> 3, top.at + k, row & (LANES - 1)
            potentials[row, k], outputs[row, k] = xi[place], y[place]


@kernel
def propagate(net: Net, inputs: Floats, potentials: Floats, outputs: Floats) -> None:
    """Fill in ξ and y, which are both shaped (groups of eight rows, neurons, 8)."""
    groups = (len(inputs) + LANES - 1) >> 3
    xi, y = packs(potentials, 0, potentials.shape[:2]), packs(outputs, 0, outputs.shape[:2])
    for group in range(groups):
        put_in_lanes(inputs, LANES * group, outputs[group])
    for layer in net.layers:
        for unit in range(layer.units):
            w = net.weights[weight_index(layer, unit, 0) :: LANES]
            for group in range(groups):
                xi[group, layer.at + unit] = potential(w, y[group, layer.below :], layer.inputs)
        kind = activation_of(net, layer)
        for group in range(groups):
            for own in range(layer.at, layer.at + layer.units):
                y[group, own] = activate(kind, xi[group, own], net.steepness, net.threshold)
        for row in range(len(inputs) if kind == SOFTMAX else 0):
            softmax(outputs[row // LANES, layer.at : layer.at + layer.units, row % LANES], net.steepness)
