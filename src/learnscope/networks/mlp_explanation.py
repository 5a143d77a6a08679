"""Tell one step of backpropagation from the values that its kernel left behind."""

from typing import Any

import numpy as np

from learnscope.core.explanation import Card, Explanation, Phase
from learnscope.core.learner import State
from learnscope.core.notation import sum_of_products
from learnscope.core.numbers import factor, show, subscript
from learnscope.data.prepared import Prepared
from learnscope.networks import layout
from learnscope.networks.activations import FORMULAS
from learnscope.networks.backpropagation import Net
from learnscope.networks.network import tell_sample


def explain_backpropagation(net: Net, activation: str, before: State, after: State, problem: Prepared) -> Explanation:
    """The cards follow the output neuron that was most wrong; the values cover every neuron."""
    title, sample, values = tell_sample(before, after, problem)
    for name in ("xi", "y", "delta"):
        values[name] = layout.unpack_signals(net.layers, after[name].ravel())[1:]
    for name in ("weights", "changes"):
        values[f"{name}_before"] = layout.unpack_weights(net.layers, before[name])
        values[name] = layout.unpack_weights(net.layers, after[name])

    k = int(np.argmax(np.abs(values["y"][-1] - values["d"])))
    below = np.array([1.0, *[values["x"], *values["y"]][-2]])
    xi, y, delta = (values[name][-1][k] for name in ("xi", "y", "delta"))
    function, derivative = FORMULAS[activation]
    if net.cross_entropy:
        rule = "λ (y − d)"
    elif activation == "softmax":
        rule = "λ y ((y − d) − Σ yₖ (yₖ − dₖ))"
    else:
        rule = f"(y − d) · {derivative}"
    neuron = "the output neuron" if problem.outputs == 1 else f"output neuron {k + 1}"
    terms = sum_of_products(values["weights_before"][-1][k], below)
    cards = (
        sample,
        Card(f"Potential of {neuron}", (f"ξ = Σ wᵢ yᵢ = {terms}", f"= {show(xi)}")),
        Card("Output", (f"y = {function} = {show(y)}",)),
        Card("Error signal", (f"δ = {rule} = {show(delta)}",)),
        _weight_card(net, int(after["batch"][0]), values, k, float(below[1])),
    )
    return Explanation(title, (Phase("Step", cards),), values)


def _weight_card(net: Net, still_open: int, values: dict[str, Any], k: int, below: float) -> Card:
    title, change = f"Change of its weight w{subscript(1)}", values["changes"][-1][k, 1]
    if still_open:
        return Card(title, (f"δ y₁ joins the batch ({still_open} of {net.batch_size}); no weight moves yet.",))
    if net.batch[0] or net.l1 or net.l2:
        gradient = "the batch's gradient" if net.batch[0] else "δ y₁"
        penalty = " plus the penalty" if net.l1 or net.l2 else ""
        return Card(title, (f"Δw = −ε g + α Δw(t − 1) = {show(change)}", f"g is {gradient}{penalty}"))
    descent = f"−{show(values['rate'])} · {factor(values['delta'][-1][k])} · {factor(below)}"
    carried = f"{show(net.momentum)} · {factor(values['changes_before'][-1][k, 1])}"
    return Card(title, ("Δw = −ε δ y₁ + α Δw(t − 1)", f"= {descent} + {carried}", f"= {show(change)}"))
