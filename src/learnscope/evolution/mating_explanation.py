"""Tell one mating from the values that its kernel left behind."""

from typing import Any

import numpy as np

from learnscope.core.arrays import Record
from learnscope.core.explanation import Card, Explanation, vector
from learnscope.core.numbers import factor, show
from learnscope.evolution.breeding import Colony
from learnscope.evolution.objectives import Objective

MOST_LINES = 3


def explain_mating(before: Colony, after: Colony, clock: Record, objective: Objective, size: float) -> Explanation:
    born = slice(2 * clock.cursor, 2 * clock.cursor + 2)
    children = after.children[born]
    values: dict[str, Any] = {
        "contestants": after.contestants,
        "parents": after.parents,
        "parent_points": before.genes[after.parents],
        "was_crossed": bool(after.was_crossed[0]),
        "crossed": after.crossed[: len(children)],
        "draws": after.draws[: len(children)],
        "children": children,
        "child_values": after.child_values[born],
    }
    selection = tuple(
        f"Of {vector(drawn + 1)}, number {parent + 1} wins: "
        f"f{vector(before.genes[parent])} = {show(before.values[parent])}"
        for drawn, parent in zip(after.contestants, after.parents, strict=True)
    )
    mutations = [
        f"Child {child + 1}: {objective.formula.variables[i]}′ = {show(after.crossed[child, i])} + {show(size)} · "
        f"{show(objective.high[i] - objective.low[i])} · {factor(after.draws[child, i])} → {show(children[child, i])}"
        for child, i in np.argwhere(~np.isnan(values["draws"]))[:MOST_LINES]
    ]
    cards = (
        Card("Two tournaments", selection),
        Card(
            "Blend crossover" if values["was_crossed"] else "No crossover: the parents are copied",
            tuple(f"Child {k}: {vector(genes)}" for k, genes in enumerate(values["crossed"], 1)),
        ),
        Card("Gaussian mutation", ("x′ = x + σ (high − low) z", *mutations) if mutations else ("No gene mutates.",)),
        Card(
            "Children",
            tuple(
                f"f{vector(child)} = {show(value)}"
                for child, value in zip(children, values["child_values"], strict=True)
            ),
        ),
    )
    title = f"Generation {clock.rounds + 1:,}, mating {clock.cursor + 1:,} of {(len(before.genes) + 1) // 2:,}"
    return Explanation(title, cards, values)
