"""What the explanations of all networks share: the step's sample, and the change of one unit's weights."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from learnscope.core.arrays import Floats, Record
from learnscope.core.explanation import Card, Cells, Explanation, Focus, Phase
from learnscope.core.learner import State
from learnscope.core.notation import Math, Term, substituted, vector
from learnscope.core.numbers import show, subscript
from learnscope.data.dataset import Dataset
from learnscope.data.prepared import Prepared

Rule = Callable[..., Any]
MOST_COLUMNS = 4  # of a table on a card
LINE_LENGTH = 40  # about as many characters of a formula fit across a card


@dataclass(frozen=True, eq=False)
class Step:
    """The states on either side of one sample."""

    before: State
    after: State
    problem: Prepared

    @property
    def now(self) -> Record:
        return self.after["now"][0]

    @property
    def rate(self) -> float:
        return float(self.now.rate)

    @cached_property
    def x(self) -> Floats:
        return np.array(self.problem.train_rows.inputs[self.now.sample])

    @cached_property
    def d(self) -> Floats:
        return np.array(self.problem.train_rows.wanted[self.now.sample])

    @cached_property
    def example(self) -> Dataset:
        """The sample in the data's own units. Unlike its number, it outlasts an edit of the data."""
        return self.problem.train.take(np.array([self.now.sample]))

    def sample_card(self, wanted: bool = True) -> Card:
        example, problem = self.example, self.problem
        title = f"Training sample {self.now.sample + 1:,}"
        title += f", of class {example.classes[example.labels[0]]}" if example.classes else ""
        parts = [f"x = {vector(self.x)}", *[f"d = {_one_or_all(self.d)}"] * wanted]
        lines = tuple(map(Math, parts if len(joined := "; ".join(parts)) > LINE_LENGTH else [joined]))
        unscaled = []
        if problem.input_scaler.changes_values:
            unscaled += [f"x = {vector(problem.input_scaler.filled(example.inputs)[0])}"]
        if wanted and problem.target_scaler.changes_values:
            unscaled += [f"d = {_one_or_all(example.values[0])}"]
        return Card(title, (*lines, f"Scaled from {' and '.join(unscaled)}") if unscaled else lines)

    def output_name(self, unit: int) -> str:
        """Of one of several output neurons."""
        classes = self.problem.train.classes
        return f"neuron {unit + 1}" + (f" (class {classes[unit]})" if classes else "")

    def told(self, phases: Iterable[Phase], values: dict[str, Any], row: dict[str, Any], focus: Focus) -> Explanation:
        clock = self.before["clock"][0]
        title = f"Epoch {clock.rounds + 1:,}, step {clock.cursor + 1:,} of {len(self.problem.train):,}"
        shared = {"sample": int(self.now.sample), "example": self.example, "x": self.x, "d": self.d, "rate": self.rate}
        return Explanation(title, tuple(phases), shared | values, {"x": self.x} | row, focus)


def _one_or_all(numbers: Floats) -> str:
    return show(numbers[0]) if len(numbers) == 1 else vector(numbers)


@dataclass(frozen=True, eq=False)
class Change:
    """Of one unit's weights. It is told for one `column` of them, or for all as a vector."""

    old: Floats
    new: Floats
    column: int | None
    first: int  # the first weight's index: 0 if that is a bias

    @property
    def index(self) -> str:
        return "" if self.column is None else subscript(self.first + self.column)

    @property
    def row(self) -> dict[str, Floats]:
        return {"Δw": self.new - self.old, "w": self.new}

    def part(self, numbers: Floats) -> Term:
        return numbers if self.column is None else float(numbers[self.column])

    def cards(self, title: str, formula: str, terms: Mapping[str, Term]) -> tuple[Card, Card]:
        """`formula` is that of Δw."""
        w, change = f"w{self.index}", self.part(self.new - self.old)
        terms = {w: self.part(self.old), f"Δ{w}": change, **terms}
        return (
            Card(title, substituted(f"Δ{w} = {formula}", terms, change), is_key=True),
            Card(
                "New weights" if self.column is None else "New weight",
                substituted(f"{w} ← {w} + Δ{w}", terms, self.part(self.new)),
            ),
        )


def unit_table(heading: str, units: Sequence[int], lit: int, rows: Mapping[str, Iterable[str]]) -> Cells:
    """A column for each of a few units."""
    body = tuple((name, *cells) for name, cells in rows.items())
    return Cells(((heading, *(str(k + 1) for k in units)), *body), frozenset({(len(body), units.index(lit) + 1)}))


def lowest_units(scores: Floats, *included: int) -> list[int]:
    """Those with the lowest scores and the `included` ones, in the order of their numbers."""
    ranked = np.argsort(scores, kind="stable")[:MOST_COLUMNS].tolist()
    return sorted(list(dict.fromkeys([*included, *ranked]))[:MOST_COLUMNS])
