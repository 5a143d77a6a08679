"""Adding and removing the neurons and layers of a multilayer network, while its other weights stay."""

from collections.abc import Callable

import numpy as np

from learnscope.core.arrays import Floats


def reshaped(
    weights: list[Floats],
    how: str,
    layer: int,
    unit: int,
    draw: Callable[[tuple[int, int]], Floats],
    relay: tuple[float, float],
) -> list[Floats]:
    """`layer` counts the hidden layers from 0, and `draw` gives start weights in a shape.

    `relay` is the bias and weight with which a neuron passes on another's output nearly unchanged.
    """
    if how == "add layer":  # it comes last, as wide as the one below, so that the output keeps its weights
        width = weights[-1].shape[1] - 1
        relays = np.column_stack([np.full(width, relay[0]), relay[1] * np.eye(width)])
        return [*weights[:-1], relays if len(weights) > 1 else draw((width, 1 + width)), weights[-1]]
    own, above = weights[layer : layer + 2]
    if how == "add":  # its links upwards are zero, so the network's answer stays as it is
        changed = [np.vstack([own, draw((1, own.shape[1]))]), np.pad(above, ((0, 0), (0, 1)))]
    elif how == "remove" and len(own) > 1:
        changed = [np.delete(own, unit, axis=0), np.delete(above, 1 + unit, axis=1)]
    else:  # the layer above gets other inputs, and so new weights
        changed = [draw((len(above), own.shape[1]))]
    return [*weights[:layer], *changed, *weights[layer + 2 :]]
