"""The RBF network's rule (Moody and Darken, 1989): a layer of Gaussians under a perceptron."""

from typing import NamedTuple

from learnscope.core.arrays import Floats, Record
from learnscope.core.jit import inline, kernel
from learnscope.core.series import exp
from learnscope.core.vectors import in_packs
from learnscope.networks import epochs, measuring
from learnscope.networks.kohonen import Contest, compete
from learnscope.networks.perceptron import Neurons, correct, fire
from learnscope.networks.units import Units, square_distances


class Gaussians(NamedTuple):
    centers: Units
    widths: Floats
    phi: Floats  # the responses to the last sample
    output: Neurons
    solved: bool  # by least squares, so that steps only show the answers
    placing: bool
    contest: Contest


@epochs.learn_sample.register
def learn_sample(rbf: Gaussians, x: Floats, d: Floats, now: Record) -> float:
    """Δw = −ε (y − d) φ, which is the perceptron's rule with φ as its input."""
    if rbf.placing:
        return compete(rbf.contest, x, now.rate)
    respond(rbf, x, rbf.centers.squares, rbf.phi)
    return correct(rbf.output, rbf.phi[: rbf.centers.number], d, 0.0 if rbf.solved else now.rate)


@inline
def respond(rbf: Gaussians, x: Floats, squares: Floats, phi: Floats) -> None:
    """φ = exp(−(‖x − c‖ / b)²)."""
    square_distances(rbf.centers, x, squares)
    distance2, b, responses = in_packs(squares), in_packs(rbf.widths), in_packs(phi)
    for j in range(len(b)):
        responses[j] = exp(-1.0 * distance2[j] / (b[j] * b[j]))


@measuring.answer.register
def answer(rbf: Gaussians, inputs: Floats, potentials: Floats, outputs: Floats) -> None:
    phi = rbf.centers.spare
    for row in range(len(inputs)):
        respond(rbf, inputs[row], phi, phi)
        fire(rbf.output, rbf.output.weights, phi[: rbf.centers.number], potentials[row], outputs[row])


@kernel
def respond_all(rbf: Gaussians, inputs: Floats, responses: Floats) -> None:
    for row in range(len(inputs)):
        respond(rbf, inputs[row], rbf.centers.spare, responses[row])
