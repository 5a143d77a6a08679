"""Tell one step of backpropagation, for any neuron and weight, from the values that its kernel left behind."""

from typing import Any

import numpy as np

from learnscope.core.explanation import Card, Cells, Explanation, Focus, Phase
from learnscope.core.notation import Term, shortened, substituted, sum_of_products, worked
from learnscope.core.numbers import counted, factor, show, subscript
from learnscope.networks import layout
from learnscope.networks.activations import CODES, activate, slope
from learnscope.networks.backpropagation import Net, forward, hidden_deltas, output_deltas, potential, update
from learnscope.networks.neuron_cards import as_on_paper, output_card, potential_card, softmax_card, with_bias
from learnscope.networks.telling import MOST_COLUMNS, Change, Step

SLOPES = {"sigmoid": "λ · y · (1 − y)", "bipolar": "½ · λ · (1 − y²)", "tanh": "λ · (1 − y²)"}
FLAT_SLOPES = {
    "relu": "For ReLU, σ′(ξ) is 1 if ξ > 0, else 0.",
    "linear": "For a linear neuron, σ′(ξ) is 1.",
    "step": "For a step, σ′(ξ) is 0: no gradient passes.",
}


def explain_backpropagation(step: Step, net: Net, focus: Focus | None) -> Explanation:
    """The cards follow one neuron, the first output unless another is given. The values cover them all."""
    layer, unit, weight = focus or Focus(len(net.layers) - 1, 0)
    focus, values = Focus(layer, unit, 1 if weight is None else weight), _values(step, net)
    neuron = _Neuron(step, net, values, focus)
    phases = (
        Phase("Forward", (step.sample_card(), *neuron.forward_cards()), (forward, potential, activate)),
        Phase("Backward", neuron.backward_cards(), (output_deltas, hidden_deltas, slope)),
        Phase("Update", neuron.update_cards(), (update,)),
    )
    wanted = float(step.d[unit]) if neuron.is_output else "–"
    row = {"ξ": neuron.xi, "y": neuron.y, "d": wanted, "δ": neuron.delta, **neuron.change.row}
    return step.told(phases, values, row, focus)


def _values(step: Step, net: Net) -> dict[str, Any]:
    names = list(CODES)
    values: dict[str, Any] = {
        "activation": names[net.activation],
        "output_activation": names[net.output_activation],
        "loss": "cross-entropy" if net.cross_entropy else "squared",
        "steepness": net.steepness,
        "fires_at_zero": net.threshold < 0,
        "momentum": net.momentum,
        "l1": net.l1,
        "l2": net.l2,
        "batch_gradient": "mean" if net.averaged else "sum",
        "batch_count": int(step.before["batch"][0]) + 1,
        "closes_batch": not step.after["batch"][0],
    }
    for name in ("xi", "y", "delta"):
        values[name] = layout.unpack_signals(net.layers, step.after[name].ravel())[1:]
    for suffix, state in (("_before", step.before), ("", step.after)):
        for name in ("weights", "changes"):
            values[name + suffix] = layout.unpack_weights(net.layers, state[name])
        values["gradients" + suffix] = (
            layout.unpack_weights(net.layers, state["gradients"])
            if state["batch"][0]  # the kernel does not clear the sums of a closed batch
            else [np.broadcast_to(0.0, layer.shape) for layer in values["weights" + suffix]]
        )
    return values


class _Neuron:
    def __init__(self, step: Step, net: Net, values: dict[str, Any], focus: Focus):
        self.step, self.net, self.values = step, net, values
        self.layer, self.unit, self.column = focus.layer, focus.unit, focus.weight or 0
        self.is_output = self.layer == len(net.layers) - 1
        self.activation = values["output_activation" if self.is_output else "activation"]
        self.xi, self.y, self.delta = (float(self._own(name)) for name in ("xi", "y", "delta"))
        self.xi = as_on_paper(self.xi) if self.activation == "step" else self.xi
        self.inputs = with_bias(values["y"][self.layer - 1] if self.layer else step.x)
        self.letter = "y" if self.layer else "x"
        self.change = Change(self._own("weights_before"), self._own("weights"), self.column, first=0)

    def _own(self, name: str) -> Any:
        return self.values[name][self.layer][self.unit].copy()  # so that a table's row keeps no whole layer alive

    @property
    def name(self) -> str:
        if self.is_output:
            return f"output {self.step.output_name(self.unit)}" if len(self.step.d) > 1 else "the output neuron"
        return f"neuron {self.unit + 1} in hidden layer {self.layer + 1}"

    def forward_cards(self) -> tuple[Card, Card]:
        summed = potential_card(self.name, self.change.old, self.inputs, self.letter, self.xi)
        if self.activation == "softmax":
            return summed, softmax_card(self.values["xi"][-1], self.unit, self.y, self.net.steepness)
        return summed, output_card(self.activation, self.xi, self.y, self.net.steepness, self.values["fires_at_zero"])

    def backward_cards(self) -> tuple[Card, ...]:
        slope = SLOPES.get(self.activation, "σ′(ξ)")
        if not self.is_output:
            deltas, weights = self.values["delta"][self.layer + 1], self.values["weights_before"][self.layer + 1]
            outgoing = weights[:, 1 + self.unit]
            blame = float(deltas @ outgoing)
            lines = worked("s = Σ δᵣ wᵣ", sum_of_products(deltas, outgoing), blame)
            above = Card("From the layer above, through the old weights", lines)
            return above, self._delta_card(f"{slope} · s", {"s": blame})
        outputs, d = self.values["y"][-1], self.step.d
        wanted = {"d": d[self.unit]}
        if self.net.cross_entropy:
            return self._cross_entropy_card(), self._delta_card("λ · (y − d)", wanted)
        squares = shortened(f"({show(y)} − {factor(target)})²" for y, target in zip(outputs, d, strict=True))
        squared = f"½ · ({' + '.join(squares)})" if len(d) > 1 else f"½ · {squares[0]}"
        error = Card("Error on this sample", worked("E = ½ Σ (yₖ − dₖ)²", squared, 0.5 * np.sum((outputs - d) ** 2)))
        if self.activation != "softmax":
            return error, self._delta_card(f"(y − d) · {slope}", wanted)
        mean = float(outputs @ (outputs - d))
        lines = worked("m = Σ yₖ (yₖ − dₖ)", sum_of_products(outputs, outputs - d), mean)
        shared = Card("Each potential moves every output", lines)
        return error, shared, self._delta_card("λ · y · (y − d − m)", {**wanted, "m": mean})

    def _cross_entropy_card(self) -> Card:
        """The logarithms come from the potentials, since an output may have been rounded to 0 or 1."""
        z, d = self.net.steepness * self.values["xi"][-1], self.step.d
        if self.activation == "softmax":
            formula, shares, logs = "E = −Σ dₖ log(yₖ)", d, z - np.logaddexp.reduce(z)
        else:
            formula = "E = −" + "Σ " * (len(d) > 1) + "(d log(y) + (1 − d) log(1 − y))"
            shares, logs = np.column_stack([d, 1 - d]).ravel(), -np.logaddexp(0, np.column_stack([-z, z])).ravel()
        terms = (
            f"{factor(share)} · log({show(np.exp(log))})" for share, log in zip(shares, logs, strict=True) if share
        )
        lines = worked(formula, f"−({' + '.join(shortened(terms))})", -float(shares @ logs))
        note = "Its derivative cancels the slope of the output's function."
        return Card("Cross-entropy on this sample, in natural logarithms", (*lines, note))

    def _delta_card(self, formula: str, terms: dict[str, Term]) -> Card:
        flat = self.activation == "linear" or (self.activation == "relu" and self.y > 0)
        terms = {"λ": self.net.steepness, "y": self.y, "σ′(ξ)": float(flat), **terms}
        note = (FLAT_SLOPES[self.activation],) if self.activation in FLAT_SLOPES else ()
        lines = (*substituted(f"δ = {formula}", terms, self.delta), *note)
        return Card(f"Error signal of {self.name}", lines, is_key=True)

    def update_cards(self) -> tuple[Card, ...]:
        net, i, count = self.net, self.change.index, self.values["batch_count"]
        gradient, below = f"δ · {self.letter}{i}", self.inputs[self.column]
        summed = self._own("gradients_before")[self.column]
        terms: dict[str, Term] = {"δ": self.delta, f"{self.letter}{i}": below, "G": summed, "n": count}
        if not self.values["closes_batch"]:
            lines = substituted(f"G ← G + {gradient}", terms, self._own("gradients")[self.column])
            waiting = f"It holds {counted(count, 'sample')}. No weight moves until it has {net.batch_size:,}"
            return (
                Card(f"The batch's gradient for w{i} of {self.name}", lines, is_key=True),
                Card("The batch stays open", (f"{waiting}, or the epoch ends.",)),
            )
        cards: tuple[Card, ...] = ()
        if count > 1 or (self.column and net.l1 + net.l2):
            card, terms["g"] = self._gradient_card(gradient, terms, summed + self.delta * below)
            cards, gradient = (card,), "g"
        carried = f"Δw{i}(t − 1)"
        terms |= {"ε": self.step.rate, "α": net.momentum, carried: self._own("changes_before")[self.column]}
        formula = f"−ε · {gradient}" + f" + α · {carried}" * (net.momentum > 0)
        title = f"Change of {'weight' if self.column else 'the bias'} w{i} of {self.name}"
        if not self.column and net.l1 + net.l2:
            title += ", which has no penalty"
        return *cards, *self.change.cards(title, formula, terms), self._weights_card()

    def _gradient_card(self, formula: str, terms: dict[str, Term], gradient: float) -> tuple[Card, float]:
        net, count, title = self.net, self.values["batch_count"], "Gradient"
        w, weight = f"w{self.change.index}", self.change.old[self.column]
        if count > 1:
            formula = f"(G + {formula}) / n" if net.averaged else f"G + {formula}"
            gradient, title = gradient / (count if net.averaged else 1), f"Gradient of the batch of {count:,}"
        if self.column and net.l1 + net.l2:
            formula += f" + L₁ · sgn({w})" * (net.l1 > 0) + f" + L₂ · {w}" * (net.l2 > 0)
            gradient, title = gradient + net.l1 * np.sign(weight) + net.l2 * weight, f"{title}, with the penalty"
        terms = {**terms, "L₁": net.l1, "L₂": net.l2, w: weight}
        note = [f"G is the sum over its {counted(count - 1, 'earlier sample')}."] * (count > 1)
        return Card(title, (*substituted(f"g = {formula}", terms, gradient), *note)), gradient

    def _weights_card(self) -> Card:
        """The first few, and the one that is followed."""
        columns = list(range(min(len(self.inputs), MOST_COLUMNS - 1)))
        columns[-1] = max(columns[-1], self.column)
        rows = [(name, *map(show, numbers[columns])) for name, numbers in self.change.row.items()]
        heads = ("", *(f"w{subscript(column)}" for column in columns))
        title = (
            "Its weights" if len(columns) == len(self.inputs) else f"{len(columns)} of its {len(self.inputs):,} weights"
        )
        return Card(title, cells=Cells((heads, *rows), frozenset({(2, columns.index(self.column) + 1)})))
