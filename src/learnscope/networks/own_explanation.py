"""Tell one step of a rule that is known only by what it did to its arrays."""

import inspect
from typing import Any

import numpy as np

from learnscope.core.arrays import Array, Floats
from learnscope.core.explanation import Card, Explanation, Focus, Phase
from learnscope.core.notation import substituted
from learnscope.networks.own import own_arrays
from learnscope.networks.telling import Change, Rule, Step


def explain_changes(
    step: Step, opening: Phase, rule: Rule, values: dict[str, Any], row: dict[str, Any], focus: Focus | None
) -> Explanation:
    """Of each array it tells the row in focus, or else the one that changed most."""
    before, after = own_arrays(step.before), own_arrays(step.after)
    cards, followed = [], focus
    for layer, name in enumerate(before):
        old, new = _as_rows(before[name]), _as_rows(after[name])
        sizes = np.abs(new - old).sum(axis=1)
        own = focus if focus and focus.layer == layer else Focus(layer, int(sizes.argmax()))
        change = Change(old[own.unit], new[own.unit], 0 if old.shape[1] == 1 else own.weight, first=1)
        if layer == (followed := followed or own).layer:
            row = row | change.row
        if not sizes.any():
            cards.append(Card(name, ("No change.",)))
            continue
        part = "row" if before[name].ndim > 1 else "entry"
        title = f"{name}, {part} {own.unit + 1} ({np.count_nonzero(sizes):,} of {len(sizes):,} changed)"
        terms = {"w": change.part(change.old), "Δw": change.part(change.new - change.old)}
        lines = substituted("w ← w + Δw", terms, change.part(change.new))
        cards.append(Card(title if len(sizes) > 1 else name, lines, is_key=layer == followed.layer))
    assert followed is not None
    values = values | {"before": before, "after": after, "progress": 1.0 - step.rate}
    told = step.told((opening, Phase("Changes", tuple(cards), with_source(rule))), values, row, followed)
    del told.values["rate"]  # only the rule knows its rates
    return told


def with_source(rule: Rule) -> tuple[Rule, ...]:
    """The rule, unless it was typed at a prompt and so has no source to show."""
    try:
        inspect.getsource(rule)
    except (OSError, TypeError):
        return ()
    return (rule,)


def _as_rows(array: Array) -> Floats:
    return array.reshape(len(array), -1).astype(np.float64)
