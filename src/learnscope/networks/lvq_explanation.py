"""Tell one step of LVQ's fine-tuning: the nearest units, the window, and who is pulled or pushed."""

from typing import Any, get_args

from learnscope.core.explanation import Card, Cells, Explanation, Focus, Phase
from learnscope.core.notation import substituted
from learnscope.core.numbers import show
from learnscope.networks.fine_tuning import Codebook, Variant, choose_moves, learn_sample
from learnscope.networks.telling import Step
from learnscope.networks.unit_cards import Unit
from learnscope.networks.units import move, square_distance


def explain_fine_tuning(step: Step, book: Codebook, focus: Focus | None) -> Explanation:
    after, variant = step.after, get_args(Variant)[book.variant]
    unit = Unit(step, book.units.number, int(after["pair"][0]), focus)
    values = unit.values | {name: after[name] for name in ("pair", "moves", "labels", "own_rates")}
    values |= {name: getattr(book, name) for name in ("window", "both_right", "highest_rate")}
    values |= {"variant": variant, "label": int(step.example.labels[0]), "own_rates_before": step.before["own_rates"]}
    uses_pair = variant in ("lvq2.1", "lvq3")
    values["considered"] = list(dict.fromkeys(after["pair"][: 1 + uses_pair].tolist()))

    nearest = (step.sample_card(wanted=False), unit.distance_card(), _nearest_card(unit, values))
    phases = [Phase("Nearest", nearest, (learn_sample, square_distance))]
    if uses_pair:
        phases += [Phase("Window", _window_cards(unit, values), (choose_moves,))]
    phases += [Phase("Move", _move_cards(unit, values, focus), (move,) if uses_pair else (choose_moves, move))]
    if variant == "olvq1":
        phases += [Phase("Own rate", (_own_rate_card(unit, values),), (choose_moves,))]
    signed_rate = float(after["moves"][after["pair"] == unit.number].sum())
    return step.told(phases, values, unit.row(**{"±α": signed_rate}), unit.focus)


def _is_right(unit: int, values: dict[str, Any]) -> bool:
    return bool(values["labels"][unit] == values["label"])


def _nearest_card(unit: Unit, values: dict[str, Any]) -> Card:
    classes, units = unit.step.problem.train.classes or (), values["considered"]
    rows = (
        (
            str(k + 1),
            show(unit.distances[k]),
            str(classes[values["labels"][k]]),
            ("wrong", "right")[_is_right(k, values)],
        )
        for k in units
    )
    table = Cells((("Unit", "r", "Class", ""), *rows), frozenset((row + 1, 3) for row in range(len(units))))
    return Card("The two nearest units" if len(units) > 1 else "The nearest unit", cells=table, is_key=True)


def _window_cards(unit: Unit, values: dict[str, Any]) -> tuple[Card, ...]:
    if len(units := values["considered"]) < 2:
        return (Card("No pair", ("The rule needs two units, so nothing moves.",), is_key=True),)
    right = sum(_is_right(k, values) for k in units)
    if right != 1:
        pulled = right and values["variant"] == "lvq3"
        outcome = (
            f"LVQ3 pulls both, at the share m = {show(values['both_right'])} of α." if pulled else "Neither moves."
        )
        title = f"Both units are {'right' if right else 'wrong'}"
        return (Card(title, (f"The window counts only if exactly one is right. {outcome}",), is_key=True),)
    (near, far), window = unit.distances[units], values["window"]
    if not far:
        return (Card("Outside the window", ("Both units lie on the sample, so neither moves.",), is_key=True),)
    ratio, edge = near / far, (1 - window) / (1 + window)
    if values["moves"].any() or ratio > edge:
        verdict = Card("Inside: q > s", ("The right unit is pulled, and the wrong one pushed.",), is_key=True)
    else:
        verdict = Card("Outside: q ≤ s", ("The sample is too far from the border, so neither moves.",), is_key=True)
    return (
        Card(
            "The nearest unit's distance over the second's", substituted("q = r₁ / r₂", {"r₁": near, "r₂": far}, ratio)
        ),
        Card("Edge of the window of width w", substituted("s = (1 − w) / (1 + w)", {"w": window}, edge)),
        verdict,
    )


def _move_cards(unit: Unit, values: dict[str, Any], focus: Focus | None) -> tuple[Card, ...]:
    """Without a focus, those of every unit that moved."""
    moved = [(int(k), float(rate)) for k, rate in zip(values["pair"], values["moves"], strict=True) if rate]
    cards: list[Card] = []
    for k, rate in moved:
        if focus and k != focus.unit:
            continue
        share, terms = "α" if rate > 0 else "−α", {"α": abs(rate)}
        if len(moved) == 2 and values["moves"].min() > 0:
            share, terms = "m · α", {"m": values["both_right"], "α": unit.step.rate}
        title = f"Unit {k + 1} is {'right, and is pulled' if rate > 0 else 'wrong, and is pushed'}"
        cards += unit.move_cards(title, share, terms, k)
    others = " and ".join(f"unit {k + 1}" for k, _ in moved)
    return tuple(cards) or (
        Card(f"Unit {unit.number + 1} stays", (f"This step moves only {others}." if moved else "No unit moves.",)),
    )


def _own_rate_card(unit: Unit, values: dict[str, Any]) -> Card:
    k, right = unit.winner, _is_right(unit.winner, values)
    formula = f"α ← min({show(values['highest_rate'])}, α / (1 + s · α))"
    terms = {"α": values["own_rates_before"][k], "s": 1 if right else -1}
    title = f"Rate of unit {k + 1}, the nearest: " + ("right, so s = 1" if right else "wrong, so s = −1")
    return Card(title, substituted(formula, terms, values["own_rates"][k]), is_key=True)
