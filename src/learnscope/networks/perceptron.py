"""The perceptron (Rosenblatt, 1958), with ADALINE's linear output and Gallant's pocket."""

import math
from typing import Any, ClassVar, Literal, NamedTuple, Self

import numpy as np

from learnscope.core.arrays import Floats
from learnscope.core.capabilities import Line
from learnscope.core.errors import InputError
from learnscope.core.explanation import Card, Explanation, sum_of_products, vector
from learnscope.core.jit import inline
from learnscope.core.learner import State
from learnscope.core.numbers import factor, show
from learnscope.core.settings import setting
from learnscope.data.dataset import Dataset
from learnscope.data.prepared import Preparation, Prepared, prepare
from learnscope.networks import epochs
from learnscope.networks.activations import firing_threshold
from learnscope.networks.network import Network, stable_rate, tell_sample


class Neurons(NamedTuple):
    weights: Floats  # (neurons, 1 + inputs), bias first
    pocket: Floats  # the weights that answer; without a pocket, the same array as `weights`
    pocket_accuracy: Floats  # (1,)
    xi: Floats  # (neurons,): ξ for the last sample
    y: Floats
    linear: bool
    low: float  # the output of a neuron that does not fire
    threshold: float
    keeps_pocket: bool


@epochs.learn_sample.register
def learn_sample(neurons: Neurons, x: Floats, d: Floats, rate: float, last: bool) -> float:
    """wᵢ ← wᵢ − ε xᵢ (y − d), with x₀ = 1."""
    w, y = neurons.weights, neurons.y
    fire(neurons, w, x, neurons.xi, y)
    error = 0.0
    for k in range(len(w)):
        miss = y[k] - d[k]
        if miss != 0.0:
            w[k, 0] -= rate * miss
            size = w[k, 0] * w[k, 0]
            for i in range(len(x)):
                w[k, 1 + i] -= rate * x[i] * miss
                size += w[k, 1 + i] * w[k, 1 + i]
            error += 0.5 * miss * miss if size < epochs.RUNAWAY else math.nan
    return error


@inline
def fire(neurons: Neurons, w: Floats, x: Floats, xi: Floats, y: Floats) -> None:
    """ξ = Σ wᵢ xᵢ. One neuron fires above its threshold; of several, only the one with the highest ξ."""
    for k in range(len(w)):
        potential = w[k, 0]
        for i in range(len(x)):
            potential += w[k, 1 + i] * x[i]
        xi[k] = potential
        y[k] = potential if neurons.linear else neurons.low
    if not neurons.linear and (len(w) > 1 or xi[0] > neurons.threshold):
        y[epochs.highest(xi)] = 1.0


@epochs.answer.register
def answer(neurons: Neurons, inputs: Floats, potentials: Floats, outputs: Floats) -> None:
    for row in range(len(inputs)):
        fire(neurons, neurons.pocket, inputs[row], potentials[row], outputs[row])


@epochs.end_epoch.register
def fill_pocket(neurons: Neurons, exam: epochs.Exam) -> None:
    """Keep the present weights aside if they classify more samples than any before, or all of them."""
    if not neurons.keeps_pocket:
        return
    w, samples, xi, y = neurons.weights, exam.train, exam.potentials[0], exam.outputs[0]
    right = 0
    for row in range(len(samples.inputs)):
        fire(neurons, w, samples.inputs[row], xi, y)
        right += epochs.decide(xi, y, exam.divide) == samples.labels[row]
    accuracy = right / len(samples.inputs)
    if accuracy > neurons.pocket_accuracy[0] or accuracy == 1.0:
        neurons.pocket_accuracy[0] = accuracy
        for k in range(w.shape[0]):
            for i in range(w.shape[1]):
                neurons.pocket[k, i] = w[k, i]


class Perceptron(Network):
    """One layer of neurons, taught by the perceptron rule."""

    name: ClassVar[str] = "perceptron"
    title: ClassVar[str] = "Perceptron"

    activation: Literal["step", "sign", "linear"] | None = setting(
        None,
        "Activation",
        "Outputs 0 and 1, −1 and 1, or ξ itself (ADALINE). Unless given: step, but linear for a regression.",
        group="Network",
    )
    pocket: bool = setting(
        False, "Pocket", "Keep aside the weights that were most often right, and answer with those.", group="Network"
    )
    fires_at_zero: bool = setting(
        True,
        "Fires at zero",
        "Whether a neuron fires at ξ = 0, or only above.",
        shown=lambda settings: settings.activation != "linear",
    )

    def _suited_to(self, data: Dataset, test: Dataset | None, options: Preparation, seed: int) -> tuple[Self, Prepared]:
        learner = self._with_defaults(activation="step" if data.classes else "linear")
        linear = learner.activation == "linear"
        if not data.classes and (self.pocket or not linear):
            cause = "The pocket" if self.pocket else f"The {self.activation} activation"
            raise InputError(f"{cause} needs classes, and the target is a regression.")
        # A winner and losers of 1 and 0 make the rule add εx to one neuron and take εx from another.
        bipolar = linear or (learner.activation == "sign" and len(data.classes or ()) == 2)
        return learner, prepare(data, test, options, seed, (-1.0 if bipolar else 0.0, 1.0), bounded=False)

    def completed(self, problem: Prepared) -> Self:
        return self._with_defaults(learning_rate=stable_rate(problem, 0.02) if self.activation == "linear" else 0.1)

    def _sizes(self, problem: Prepared) -> list[int]:
        return [len(problem.input_names), problem.outputs]

    def _empty_state(self, problem: Prepared) -> State:
        inputs, count = self._sizes(problem)
        state = {"weights": np.zeros((count, 1 + inputs)), "xi": np.zeros(count), "y": np.zeros(count)}
        pocket = {"pocket": np.zeros((count, 1 + inputs))} if self.pocket else {}
        return state | pocket | {"pocket_accuracy": np.zeros(1)}

    def _model(self, state: State, problem: Prepared) -> Neurons:
        return Neurons(
            weights=state["weights"],
            pocket=state.get("pocket", state["weights"]),
            pocket_accuracy=state["pocket_accuracy"],
            xi=state["xi"],
            y=state["y"],
            linear=self.activation == "linear",
            low=problem.levels[0],
            threshold=firing_threshold(self.fires_at_zero),
            keeps_pocket=self.pocket,
        )

    def _dividing_potential(self) -> float:
        return 0.0

    def _error_to_reach(self) -> float:
        return self.target_error or 0.0  # an epoch without a mistake

    def get_weights(self, state: State) -> list[Floats]:
        return [state["weights"].copy()]

    def put_weights(self, state: State, problem: Prepared, weights: list[Floats]) -> None:
        state["weights"][:] = weights[0]
        if self.pocket:
            state["pocket"][:] = weights[0]
            state["pocket_accuracy"][0] = self.measure(state, problem)[epochs.METRICS.index("train_accuracy")]

    def layer_outputs(self, state: State, problem: Prepared, inputs: Floats) -> list[Floats]:
        outputs = self.respond(state, problem, inputs).outputs
        return [problem.seen(inputs), outputs if problem.train.classes else problem.target_scaler.scaled(outputs)]

    def layer_ranges(self, problem: Prepared) -> list[tuple[float, float] | None]:
        return [problem.levels if problem.train.classes else None]

    def lines(self, state: State, problem: Prepared) -> list[Line]:
        if not problem.train.classes or problem.outputs > 1:
            return []
        scaler, lines = problem.input_scaler, []
        for name, key in [("pocket", "pocket"), ("learning", "weights")] if self.pocket else [("boundary", "weights")]:
            slopes = state[key][0, 1:] / scaler.unit
            lines.append(Line(name, np.array([state[key][0, 0] - slopes @ scaler.origin, *slopes])))
        return lines

    def explain(self, before: State, after: State, problem: Prepared) -> Explanation:
        title, sample, values = tell_sample(before, after, problem)
        old, new, xi, y = before["weights"], after["weights"], after["xi"], after["y"]
        x, d, rate = np.array([1.0, *values["x"]]), values["d"], values["rate"]
        k = int(np.argmax(np.abs(y - d)))  # the neuron that was most wrong
        whose = f" of neuron {k + 1}" if len(y) > 1 else ""
        if self.activation == "linear":
            output = f"y = ξ = {show(y[k])}"
        elif len(y) > 1:
            output = f"ξ = {vector(xi)}: the highest wins, so y = {vector(y)}"
        else:
            output = f"y = {self.activation}(ξ) = {show(y[k])}"
        change = (
            "w ← w − ε x (y − d)",
            f"= {vector(old[k])} − {show(rate)} · {vector(x)} · {factor(y[k] - d[k])}",
            f"= {vector(new[k])}",
        )
        cards = (
            sample,
            Card(f"Potential{whose}", ("ξ = Σ wᵢ xᵢ", f"= {sum_of_products(old[k], x)} = {show(xi[k])}")),
            Card("Output", (output,)),
            Card(f"Weight change{whose}", change if y[k] != d[k] else ("y = d, so no weight moves.",)),
        )
        left_behind: dict[str, Any] = {"xi": xi, "y": y, "weights_before": [old], "weights": [new]}
        return Explanation(title, cards, values | left_behind)
