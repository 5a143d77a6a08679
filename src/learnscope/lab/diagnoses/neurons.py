"""Faults in the neurons of a multilayer network."""

import math
from itertools import pairwise

import numpy as np

from learnscope.core.arrays import Floats
from learnscope.core.learner import Moment
from learnscope.core.numbers import show
from learnscope.lab.diagnoses.diagnosis import Diagnosis, percent
from learnscope.lab.diagnoses.evidence import history, is_stuck, sampled_rows
from learnscope.networks.activations import RANGES
from learnscope.networks.mlp import MLP

MOST_WEIGHTS = 100_000  # a larger network cannot be examined between two frames
MOST_PRODUCTS = 6_400_000  # of weights and sampled rows
FLAT = 0.01  # of a function's range: this near to an end, a sigmoid has 4 % of its greatest slope


def identical_neurons(moment: Moment) -> Diagnosis | None:
    """Neurons with the same weights in and out get the same changes, for ever."""
    if not (network := _examinable(moment)):
        return None
    weights = network.get_weights(moment.state)
    for layer, (own, above) in enumerate(pairwise(weights), 1):
        if len(np.unique(own[:, 0])) == len(own):  # the biases alone tell them apart
            continue
        ties = np.ascontiguousarray(np.hstack([own, above[:, 1:].T]) + 0.0)  # + 0.0 turns −0 into 0
        _, copies = np.unique(ties.view(f"V{ties[0].nbytes}"), return_counts=True)
        if (most := int(copies.max())) > 1:
            reach = " and Weight range to automatic" if network.weight_range == 0 else ""
            return Diagnosis(
                "identical-neurons",
                "Identical neurons",
                f"{_share_of(most, len(own), f'hidden layer {layer}')} have the same weights, "
                "so they get the same changes and do the work of one.",
                f"Set Start weights to random{reach}, and restart.",
            )
    return None


def dead_neurons(moment: Moment) -> Diagnosis | None:
    """A few are usual. They are a fault when the rest cannot do the task."""
    network = _examinable(moment)
    if not network or "relu" not in _activations(network) or not is_stuck(moment):
        return None
    if identical_neurons(moment):  # a start from zeros, which no other activation would cure
        return None
    for name, activation, outputs in _layers(network, moment):
        dead, count = int((outputs == 0).all(axis=0).sum()), outputs.shape[1]
        if activation == "relu" and 2 * dead >= count:
            other = "Output to linear" if name == "the output layer" else "Activation to tanh"
            tried = "every training sample" if len(outputs) == len(moment.problem.train) else "every sample tried"
            return Diagnosis(
                "dead-neurons",
                "Dead neurons",
                f"{_share_of(dead, count, name)} put{'s' * (dead == 1)} out 0 for {tried}, "
                f"where ReLU passes no gradient, and {_stuck_at(moment)}.",
                f"Set {other} and restart with {_milder(network, moment)}.",
            )
    return None


def saturated_neurons(moment: Moment) -> Diagnosis | None:
    """A network that has learned is saturated too, so each answer counts by the error that is left in it."""
    network = _examinable(moment)
    if not network or "step" in _activations(network) or not is_stuck(moment):
        return None
    layers = _layers(network, moment)
    answers = layers[-1][2]
    errors = (answers - moment.problem.train_rows.wanted[sampled_rows(moment.problem)[: len(answers)]]) ** 2
    for name, activation, outputs in layers:
        is_last = outputs is answers
        if activation not in RANGES or (is_last and network.loss == "cross-entropy"):  # which cancels the slope
            continue
        low, high = RANGES[activation]
        flat = np.minimum(outputs - low, high - outputs) < FLAT * (high - low)
        share = (errors * (flat if is_last else flat.mean(axis=1, keepdims=True))).sum() / errors.sum()
        if share >= 0.9:
            return Diagnosis(
                "saturated-neurons",
                "Saturated neurons",
                f"Where the network is wrong, {percent(share)} of the outputs of {name} lie on the flat ends of "
                f"their function, which pass almost no gradient, and {_stuck_at(moment)}.",
                f"Restart with {_milder(network, moment)}.",
            )
    return None


def _examinable(moment: Moment) -> MLP | None:
    learner = moment.learner
    return learner if isinstance(learner, MLP) and _weight_count(learner, moment) <= MOST_WEIGHTS else None


def _weight_count(network: MLP, moment: Moment) -> int:
    return sum(map(math.prod, network.shapes(moment.problem)))


def _activations(network: MLP) -> list[str]:
    return [*(network.activation for _ in network.hidden or ()), str(network.output_activation)]


def _layers(network: MLP, moment: Moment) -> list[tuple[str, str, Floats]]:
    """Each layer's name, function and outputs for the sampled rows."""
    rows = sampled_rows(moment.problem)[: MOST_PRODUCTS // _weight_count(network, moment)]
    _, *outputs = network.layer_outputs(moment.state, moment.problem, moment.problem.train.inputs[rows])
    names = [*(f"hidden layer {n}" for n in range(1, len(outputs))), "the output layer"]
    return list(zip(names, _activations(network), outputs, strict=True))


def _share_of(some: int, count: int, layer: str) -> str:
    if count == 1:
        return f"The neuron in {layer}"
    return f"All {count:,} neurons in {layer}" if some == count else f"{some:,} of the {count:,} neurons in {layer}"


def _stuck_at(moment: Moment) -> str:
    return f"the error is stuck at {show(history(moment, 'train_error')[1][-1], 3)}"


def _milder(network: MLP, moment: Moment) -> str:
    """The settings that drive potentials far from 0."""
    problem = moment.problem
    usual = network.changed(learning_rate=None).completed(problem).learning_rate or 0.0
    rate = network.current_rates(moment.state)["Learning rate"]
    suspects = {
        "Scaling set to standard": np.abs(problem.train_rows.inputs[sampled_rows(problem)]).max() > 10,
        "a Steepness of 1": network.steepness > 2,
        "an automatic Weight range": (network.weight_range or 0) > 2,
        "a Momentum of 0.9": network.momentum > 0.9,
        "a Rate growth of 0": network.rate_growth > 0,
        f"a Learning rate of {show(usual)}": rate > usual,
    }
    changes = [change for change, applies in suspects.items() if applies]
    return " and ".join(changes) or f"a Learning rate of {show(rate / 3, 1)} or another Seed"
