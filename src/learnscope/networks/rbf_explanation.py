"""Tell one step of an RBF network: distances, widths and responses, and the update of its output layer."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from learnscope.core.arrays import Floats
from learnscope.core.explanation import Card, Explanation, Focus, Phase
from learnscope.core.notation import Math, shortened, substituted, vector, worked
from learnscope.core.numbers import show
from learnscope.networks.gaussians import learn_sample, respond
from learnscope.networks.neuron_cards import with_bias
from learnscope.networks.perceptron import correct, fire
from learnscope.networks.perceptron_explanation import OutputNeuron
from learnscope.networks.telling import Step
from learnscope.networks.unit_cards import Unit
from learnscope.networks.units import square_distance

CENTERS, WIDTHS, OUTPUTS = range(3)  # the arrays of weights


class WidthRule(NamedTuple):
    factor: float
    neighbors: int

    def cards(self, weights: list[Floats], unit: int) -> tuple[Card, ...]:
        """None for a width that was typed, or whose centre has too few others apart from it."""
        gaps, width = np.linalg.norm(weights[CENTERS] - weights[CENTERS][unit], axis=1), weights[WIDTHS][unit]
        others = [j for j in np.argsort(gaps)[: self.neighbors + 1].tolist() if j != unit]
        if not others or not np.isclose(self.factor * gaps[others].mean(), width, rtol=1e-12, atol=0):
            return ()
        formula, mean, whence = "‖c − cⱼ‖", show(gaps[others[0]]), f"the nearest other centre, j = {others[0] + 1}"
        if (q := len(others)) > 1:
            formula, whence = "Σ ‖c − cⱼ‖ / q", f"the q = {q} nearest other centres"
            mean = f"({' + '.join(shortened(map(show, gaps[others])))}) / {q}"
        lines = worked(f"b = factor · {formula}", f"{show(self.factor)} · {mean}", width)
        return (Card(f"Width of unit {unit + 1}, from {whence}", lines),)


def with_widths(placing: Explanation, weights: list[Floats], rule: WidthRule) -> Explanation:
    """The last step of the placing, after which the widths are set."""
    assert placing.focus
    unit = placing.focus.unit
    verdict = Card("The centres are placed", ("Each now gets its width. The output weights learn next.",), is_key=True)
    return replace(placing, phases=(*placing.phases, Phase("Widths", (verdict, *rule.cards(weights, unit)))))


def center_in(focus: Focus | None) -> Focus | None:
    """The centre that a coordinate, a width or an output weight belongs to."""
    if focus is None or focus.layer == CENTERS:
        return focus
    if focus.layer == WIDTHS:
        return Focus(CENTERS, focus.unit)
    return Focus(CENTERS, focus.weight - 1) if focus.weight else None


def explain_gaussians(
    step: Step,
    old: list[Floats],
    new: list[Floats],
    activation: str,
    solved: bool,
    rule: WidthRule,
    focus: Focus | None,
) -> Explanation:
    """It follows one centre, the nearest unless another is given, and its weight in one output neuron."""
    count = len(old[WIDTHS])
    center = Unit(step, count, int(np.argmin(step.after["squares"][:count])), center_in(focus), "c")
    phi, k = step.after["phi"][:count], center.number
    unit, column = focus[1:] if focus and focus.layer == OUTPUTS else (None, k + 1)
    answering = (new if solved else old)[OUTPUTS]  # least squares solves before its first step
    neuron = OutputNeuron(step, answering, with_bias(phi), "φ", activation, unit, column)

    terms = {"r": center.distance, "b": old[WIDTHS][k]}
    response = Card(f"Response of {center.name}, of width b", substituted("φ = exp(−(r / b)²)", terms, phi[k]))
    distances = (step.sample_card(), center.distance_card(), center.nearest_card())
    phases = (
        Phase("Distances", distances, (square_distance,)),
        Phase("Responses", (*rule.cards(old, k), response, *neuron.output_cards()), (respond, fire)),
        Phase("Update", _solved_cards(neuron) if solved else neuron.update_cards(), (learn_sample, correct)),
    )
    values = neuron.values | {"distances": center.distances, "center": k, "phi": phi, "solved": solved}
    values |= {"weights_before": old, "weights": new}
    return step.told(phases, values, {"φ": phi} | neuron.row, focus or Focus(OUTPUTS, neuron.unit, column))


def _solved_cards(neuron: OutputNeuron) -> tuple[Card, Card]:
    fitted = "−1 and 1" if neuron.activation == "step" else "the targets"
    how = f"The weights are solved for at once, to fit {fitted} over all samples. A step only shows an answer."
    return (
        Card("Least squares", (how,), is_key=True),
        Card(f"Weights of {neuron.name}", (Math(f"w = {vector(neuron.change.new)}"),)),
    )
