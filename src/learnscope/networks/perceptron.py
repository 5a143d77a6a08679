"""The perceptron (Rosenblatt, 1958), with ADALINE's linear output and Gallant's pocket."""

import math
from typing import ClassVar, Literal, NamedTuple, Self

import numpy as np

from learnscope.core.arrays import Floats, Record
from learnscope.core.capabilities import Line, Place
from learnscope.core.errors import InputError
from learnscope.core.explanation import Explanation, Focus
from learnscope.core.jit import inline
from learnscope.core.learner import State
from learnscope.core.settings import setting
from learnscope.core.vectors import add_scaled, dot
from learnscope.data.dataset import Dataset
from learnscope.data.prepared import Preparation, Prepared, prepare
from learnscope.networks import epochs, measuring
from learnscope.networks.activations import firing_threshold
from learnscope.networks.network import require_targets
from learnscope.networks.perceptron_explanation import explain_perceptron
from learnscope.networks.supervised import Layered, stable_rate
from learnscope.networks.telling import Step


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
def learn_sample(neurons: Neurons, x: Floats, d: Floats, now: Record) -> float:
    return correct(neurons, x, d, now.rate)


@inline
def correct(neurons: Neurons, x: Floats, d: Floats, rate: float) -> float:
    """wᵢ ← wᵢ − ε xᵢ (y − d), with x₀ = 1."""
    w, y = neurons.weights, neurons.y
    fire(neurons, w, x, neurons.xi, y)
    error = 0.0
    for k in range(len(w)):
        miss = y[k] - d[k]
        if miss != 0.0:
            w[k, 0] -= rate * miss
            add_scaled(w[k, 1:], -rate * miss, x)
            error += 0.5 * miss * miss if w[k, 0] * w[k, 0] + dot(w[k, 1:], w[k, 1:]) < epochs.RUNAWAY else math.nan
    return error


@inline
def fire(neurons: Neurons, w: Floats, x: Floats, xi: Floats, y: Floats) -> None:
    """ξ = Σ wᵢ xᵢ. One neuron fires above its threshold; of several, only the one with the highest ξ."""
    if len(w) == 1:
        xi[0] = potential = w[0, 0] + dot(w[0, 1:], x)
        fired = potential > neurons.threshold  # used as a number, since a branch on it would be mispredicted
        y[0] = potential if neurons.linear else neurons.low + (1.0 - neurons.low) * fired
        return
    for k in range(len(w)):
        xi[k] = w[k, 0] + dot(w[k, 1:], x)
        y[k] = xi[k] if neurons.linear else 0.0
    if not neurons.linear:
        y[measuring.highest(xi)] = 1.0


@measuring.answer.register
def answer(neurons: Neurons, inputs: Floats, potentials: Floats, outputs: Floats) -> None:
    for row in range(len(inputs)):
        fire(neurons, neurons.pocket, inputs[row], potentials[row], outputs[row])


@epochs.end_epoch.register
def fill_pocket(neurons: Neurons, exam: measuring.Exam) -> None:
    """Keep the present weights aside if they classify more samples than any before, or all of them."""
    if not neurons.keeps_pocket:
        return
    w, samples, xi, y = neurons.weights, exam.train, exam.potentials[0], exam.outputs[0]
    right = 0
    for row in range(len(samples.inputs)):
        fire(neurons, w, samples.inputs[row], xi, y)
        right += measuring.decide(xi, y, exam.divide) == samples.labels[row]
    accuracy = right / len(samples.inputs)
    if accuracy > neurons.pocket_accuracy[0] or accuracy == 1.0:
        neurons.pocket_accuracy[0] = accuracy
        for k in range(w.shape[0]):
            for i in range(w.shape[1]):
                neurons.pocket[k, i] = w[k, i]


class Perceptron(Layered):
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
        False,
        "Pocket",
        "Keep aside the weights that were most often right, and answer with those.",
        group="Network",
        shown=lambda settings: settings.pocket or settings.activation != "linear",
    )
    fires_at_zero: bool = setting(
        True,
        "Fires at zero",
        "Whether a neuron fires at ξ = 0, or only above.",
        shown=lambda settings: settings.activation != "linear",
    )

    def _suited_to(self, data: Dataset, test: Dataset | None, options: Preparation, seed: int) -> tuple[Self, Prepared]:
        require_targets(data)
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

    def shapes(self, problem: Prepared) -> list[tuple[int, ...]]:
        return [(problem.outputs, 1 + len(problem.input_names))]

    def _empty_state(self, problem: Prepared) -> State:
        state = empty_neurons(problem.outputs, len(problem.input_names))
        return state | {"pocket": state["weights"].copy()} if self.pocket else state

    def _flat_index(self, state: State, place: Place) -> int:
        return int(np.ravel_multi_index(place[1:], state["weights"].shape))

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

    def _error_to_reach(self) -> float:
        return self.target_error or 0.0  # an epoch without a mistake

    def get_weights(self, state: State) -> list[Floats]:
        return [state["weights"].copy()]

    def put_weights(self, state: State, problem: Prepared, weights: list[Floats]) -> None:
        state["weights"][:] = weights[0]
        if self.pocket:
            state["pocket"][:] = weights[0]
        self._judge_pocket(state, problem)

    def adjust(self, state: State, problem: Prepared, changed: frozenset[str]) -> None:
        super().adjust(state, problem, changed)
        if "samples" in changed:
            self._judge_pocket(state, problem)

    def _judge_pocket(self, state: State, problem: Prepared) -> None:
        if self.pocket:
            state["pocket_accuracy"][0] = self.measure(state, problem)[measuring.METRICS.index("train_accuracy")]

    def layer_outputs(self, state: State, problem: Prepared, inputs: Floats) -> list[Floats]:
        return [problem.seen(inputs), self.scaled_outputs(state, problem, inputs)]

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

    def explain(self, before: State, after: State, problem: Prepared, focus: Focus | None) -> Explanation:
        step, rules = Step(before, after, problem), (fire, correct, fill_pocket)
        return explain_perceptron(step, str(self.activation), self.fires_at_zero, focus, rules)


def empty_neurons(count: int, inputs: int) -> State:
    return {
        "weights": np.zeros((count, 1 + inputs)),
        "xi": np.zeros(count),
        "y": np.zeros(count),
        "pocket_accuracy": np.zeros(1),
    }
