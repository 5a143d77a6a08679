"""Tell one step of the perceptron rule. An RBF network's output layer is told with the same cards."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from learnscope.core.arrays import Floats
from learnscope.core.explanation import Card, Explanation, Focus, Phase
from learnscope.core.notation import Math, bold, substituted, vector
from learnscope.core.numbers import factor, show
from learnscope.core.rounding import tidy
from learnscope.networks.neuron_cards import as_on_paper, output_card, potential_card, with_bias
from learnscope.networks.telling import Change, Rule, Step, lowest_units, unit_table


@dataclass(frozen=True, eq=False)
class OutputNeuron:
    """Unless it is `chosen`: of neurons that compete, that of the sample's class, and otherwise the first."""

    step: Step
    weights: Floats  # of the whole layer, as it answered
    inputs: Floats  # beginning with the bias's 1
    letter: str  # what they are called
    activation: str
    chosen: int | None
    column: int | None
    fires_at_zero: bool = True

    @property
    def competes(self) -> bool:
        return len(self.weights) > 1 and self.activation != "linear"

    @property
    def winner(self) -> int:
        return int(self.step.after["y"].argmax())

    @cached_property
    def unit(self) -> int:
        return int(self.step.d.argmax() if self.competes else 0) if self.chosen is None else self.chosen

    @property
    def name(self) -> str:
        return self.step.output_name(self.unit) if len(self.weights) > 1 else "the neuron"

    @cached_property
    def change(self) -> Change:
        old, new = (self._shown(state["weights"]) for state in (self.step.before, self.step.after))
        return Change(old, new, self.column, first=0)

    @cached_property
    def signals(self) -> tuple[float, float, float]:
        """ξ, y and d."""
        xi, y = (float(self.step.after[name][self.unit]) for name in ("xi", "y"))
        return xi if self.activation == "linear" else as_on_paper(xi), y, float(self.step.d[self.unit])

    @property
    def row(self) -> dict[str, Any]:
        which = {"neuron": str(self.unit + 1)} if self.competes else {}
        return which | dict(zip("ξyd", self.signals, strict=True)) | self.change.row

    @property
    def values(self) -> dict[str, Any]:
        signals = {name: self.step.after[name] for name in ("xi", "y")}
        return signals | {"activation": self.activation, "fires_at_zero": self.fires_at_zero}

    def output_cards(self) -> tuple[Card, Card]:
        xi, y, _ = self.signals
        potential = potential_card(self.name, self._shown(self.weights), self.inputs, self.letter, xi)
        if not self.competes:
            return potential, output_card(self.activation, xi, y, fires_at_zero=self.fires_at_zero)
        potentials, outputs = self.step.after["xi"], self.step.after["y"]
        units = lowest_units(-potentials, self.winner, self.unit)
        rows = {"ξ": [show(as_on_paper(potentials[k])) for k in units], "y": map(show, outputs[units])}
        table = unit_table("Neuron", units, self.winner, rows)
        return potential, Card("Output: the highest potential wins", cells=table, is_key=True)

    def update_cards(self) -> tuple[Card, ...]:
        _, y, d = self.signals
        miss = (Math(f"y − d = {show(y)} − {factor(d)} = {bold(y - d)}"),)
        if y == d:
            title = "No mistake" if np.array_equal(self.step.after["y"], self.step.d) else "Not this neuron's mistake"
            return (Card(title, (*miss, f"The weights of {self.name} stay as they are."), is_key=True),)
        below = self.letter + self.change.index
        terms = {"ε": self.step.rate, "y": y, "d": d, below: self.change.part(self.inputs)}
        cards = (
            Card(self._mistake(), miss),
            *self.change.cards(f"Change of {self.name}", f"−ε · (y − d) · {below}", terms),
        )
        if self.competes and self.chosen is None:
            return (*cards, replace(self, chosen=self.winner).wrong_winner_card())
        return cards

    def wrong_winner_card(self) -> Card:
        change = self.change
        w, below = f"w{change.index}", self.letter + change.index
        terms = {w: change.part(change.old), "ε": self.step.rate, below: change.part(self.inputs)}
        lines = substituted(f"{w} ← {w} − ε · {below}", terms, change.part(change.new))
        return Card(f"The same is taken from {self.name}", lines)

    def _shown(self, layer: Floats) -> Floats:
        return np.array(layer[self.unit]) if self.activation == "linear" else tidy(layer[self.unit])

    def _mistake(self) -> str:
        if not self.competes:
            return "Error" if self.activation == "linear" else "Mistake"
        return f"Mistake: neuron {self.winner + 1} won in place of {self.step.d.argmax() + 1}, so both move"


def explain_perceptron(
    step: Step, activation: str, fires_at_zero: bool, focus: Focus | None, rules: tuple[Rule, Rule, Rule]
) -> Explanation:
    fire, correct, fill_pocket = rules
    before, after, (_, unit, column) = step.before, step.after, focus or (0, None, None)
    neuron = OutputNeuron(step, before["weights"], with_bias(step.x), "x", activation, unit, column, fires_at_zero)
    phases = [
        Phase("Output", (step.sample_card(), *neuron.output_cards()), (fire,)),
        Phase("Update", neuron.update_cards(), (correct,)),
    ]
    values = neuron.values | {"weights_before": [before["weights"]], "weights": [after["weights"]]}
    if step.problem.train.classes and before["weights"].shape == (1, 3):
        phases += [Phase("Line", _line_cards(neuron.change, step.problem.scaled))]
    if "pocket" in after:
        phases += [Phase("Pocket", _pocket_cards(step, neuron.unit), (fill_pocket,))]
        for suffix, state in (("_before", before), ("", after)):
            values[f"pocket{suffix}"] = state["pocket"]
            values[f"pocket_accuracy{suffix}"] = float(state["pocket_accuracy"][0])
    return step.told(phases, values, neuron.row, Focus(0, neuron.unit, column))


def _line_cards(change: Change, scaled: bool) -> tuple[Card, ...]:
    space = ", in scaled units" * scaled
    if np.array_equal(change.old, change.new):
        return (Card(f"The line ξ = 0 stays{space}", _line(change.new), is_key=True),)
    return (
        Card(f"The line ξ = 0 before the step{space}", _line(change.old)),
        Card("After the step", _line(change.new), is_key=True),
    )


def _line(weights: Floats) -> tuple[str, ...]:
    bias, across, up = weights.tolist()
    terms = {"w₀": bias, "w₁": across, "w₂": up}
    if up:
        slope = -across / up
        line = f"{show(-bias / up)} {'−' if slope < 0 else '+'} {show(abs(slope))} · x₁"
        return substituted(r"x₂ = −\frac{w₀}{w₂} − \frac{w₁}{w₂} · x₁", terms, line)
    if across:
        return (*substituted(r"x₁ = −\frac{w₀}{w₁}", terms, -bias / across), "It is vertical, since w₂ = 0.")
    return ("There is none, since w₁ = w₂ = 0.",)


def _pocket_cards(step: Step, unit: int) -> tuple[Card, Card]:
    was, now = (f"{show(100 * state['pocket_accuracy'][0])} %" for state in (step.before, step.after))
    if not step.now.ends_epoch:
        verdict = "The weights are compared with the pocket's only when an epoch ends."
    elif np.array_equal(step.before["pocket"], step.after["pocket"]):
        verdict = f"The epoch ends. The weights do not beat the pocket's {was}, so it stays as it is."
    else:
        verdict = f"The epoch ends. The weights get {now} right, against the pocket's {was}, and go into it."
    whose = f", neuron {unit + 1}" if len(step.d) > 1 else ""
    kept = Math(f"w = {vector(tidy(step.after['pocket'][unit]))}")
    return Card("Check", (verdict,), is_key=True), Card(f"In the pocket{whose}: {now} right", (kept,))
