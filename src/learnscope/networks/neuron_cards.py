"""The cards of one neuron: its potential, and its output under each activation."""

import numpy as np

from learnscope.core.arrays import Floats
from learnscope.core.explanation import Card
from learnscope.core.notation import MOST_TERMS, Math, bold, shortened, substituted, sum_of_products, worked
from learnscope.core.numbers import factor, show
from learnscope.networks.activations import TIE

FUNCTIONS = {
    "sigmoid": "1 / (1 + e^{−λ · ξ})",
    "bipolar": "(1 − e^{−λ · ξ}) / (1 + e^{−λ · ξ})",
    "tanh": "tanh(λ · ξ)",
    "relu": "max(0, ξ)",
}
WHOLE_SUM = 9  # the most terms that are all written out
LOW_OUTPUTS = {"step": "0", "sign": "−1"}


def with_bias(inputs: Floats) -> Floats:
    return np.concatenate([[1.0], inputs])


def as_on_paper(xi: float) -> float:
    """Zero for a potential that a threshold unit takes for zero."""
    return 0.0 if abs(xi) < TIE else float(xi)


def potential_card(whose: str, weights: Floats, inputs: Floats, letter: str, xi: float) -> Card:
    """The inputs, which are called `letter`, begin with the bias's 1."""
    title = f"Potential of {whose}, with {letter}₀ = 1"
    if len(inputs) <= WHOLE_SUM:
        numbers = sum_of_products(weights, inputs)
    else:
        largest = np.argsort(-np.abs(weights * inputs), kind="stable")[:MOST_TERMS]
        numbers = sum_of_products(weights[largest], inputs[largest]) + " + …"
        title = f"Potential of {whose}: the largest of {len(inputs):,} terms"
    return Card(title, worked(f"ξ = Σ wᵢ {letter}ᵢ", numbers, xi))


def output_card(activation: str, xi: float, y: float, steepness: float = 1.0, fires_at_zero: bool = True) -> Card:
    if activation in FUNCTIONS:
        lines = substituted(f"y = {FUNCTIONS[activation]}", {"λ": steepness, "ξ": xi}, y)
        return Card(f"Output, {activation}", lines, is_key=True)
    if activation == "linear":
        return Card("Output, linear", (Math(f"y = ξ = {bold(y)}"),), is_key=True)
    title = f"Output: 1 if ξ {'≥' if fires_at_zero else '>'} 0, else {LOW_OUTPUTS[activation]}"
    return Card(title, (Math(f"y = {activation}(ξ) = {activation}({show(xi)}) = {bold(y)}"),), is_key=True)


def softmax_card(potentials: Floats, unit: int, y: float, steepness: float) -> Card:
    def power(xi: float) -> str:
        return f"e^{{{show(steepness)} · {factor(xi)}}}"

    numbers = f"{power(potentials[unit])} / ({' + '.join(shortened(map(power, potentials)))})"
    return Card("Output, softmax", worked("y = e^{λ ξ} / Σ e^{λ ξₖ}", numbers, y), is_key=True)
