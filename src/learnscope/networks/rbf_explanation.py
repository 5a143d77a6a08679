"""Tell one step of an RBF network's output layer: distances, responses, and the update."""

import numpy as np

from learnscope.core.arrays import Floats
from learnscope.core.explanation import Card, Explanation, Focus, Phase
from learnscope.core.notation import Math, substituted, vector
from learnscope.networks.gaussians import learn_sample, respond
from learnscope.networks.neuron_cards import with_bias
from learnscope.networks.perceptron import correct, fire
from learnscope.networks.perceptron_explanation import OutputNeuron
from learnscope.networks.telling import Step
from learnscope.networks.unit_cards import Unit
from learnscope.networks.units import square_distances

CENTERS, WIDTHS, OUTPUTS = range(3)  # the arrays of weights


def center_in(focus: Focus | None) -> Focus | None:
    """The centre that a coordinate, a width or an output weight belongs to."""
    if focus is None or focus.layer == CENTERS:
        return focus
    if focus.layer == WIDTHS:
        return Focus(CENTERS, focus.unit)
    return Focus(CENTERS, focus.weight - 1) if focus.weight else None


def explain_gaussians(
    step: Step, old: list[Floats], new: list[Floats], activation: str, solved: bool, focus: Focus | None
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
        Phase("Distances", distances, (square_distances,)),
        Phase("Responses", (response, *neuron.output_cards()), (respond, fire)),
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
