"""One step of learning, told with its own numbers."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from learnscope.core.numbers import factor, show

MOST_TERMS = 3


@dataclass(frozen=True)
class Card:
    """A formula, and the same formula with the step's numbers in it."""

    title: str
    lines: tuple[str, ...]


@dataclass(frozen=True, repr=False)
class Explanation:
    title: str
    cards: tuple[Card, ...]
    values: dict[str, Any]  # what the compiled rule left behind, at full precision

    def __repr__(self) -> str:
        lines = [self.title]
        for card in self.cards:
            lines += [f"  {card.title}", *(f"    {line}" for line in card.lines)]
        return "\n".join(lines)


def vector(numbers: Iterable[float]) -> str:
    return "(" + ", ".join(_shortened([show(number) for number in numbers], 2 * MOST_TERMS)) + ")"


def sum_of_products(left: Iterable[float], right: Iterable[float]) -> str:
    return " + ".join(_shortened([f"{factor(a)} · {factor(b)}" for a, b in zip(left, right, strict=True)]))


def _shortened(terms: Sequence[str], most: int = MOST_TERMS) -> Sequence[str]:
    return terms if len(terms) <= most + 1 else [*terms[:most], "…"]
