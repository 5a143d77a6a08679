"""A mating's last phase: who is replaced, and why. Each scheme picks the telling that suits it."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from learnscope.core.arrays import Ints
from learnscope.core.explanation import Card, Cells, Phase
from learnscope.core.notation import Math, bold
from learnscope.core.numbers import counted, show
from learnscope.evolution.colony import distance
from learnscope.evolution.mating import Mating, Told, numbered

MOST_ROWS = 5
Rule = Callable[..., Any]


def _told(mating: Mating, judged: slice, cards: list[Card], rules: tuple[Rule, ...], **own: Any) -> Told:
    """`judged` are the generation's children whose fate this step decided."""
    places = np.array(mating.after["fates"][judged])
    values = {
        "candidates": np.array(mating.points(mating.after["rows"][mating.size :][judged])),
        "candidate_values": np.array(mating.after["values"][mating.size :][judged]),
        "places": places,
        "replaced": places[places >= 0],
    }
    return Told(Phase("Replace", tuple(cards), rules), values | own)


# At the end of a generation


def _brood(mating: Mating) -> int:
    return int(mating.before.matings["children"].sum())


def _at_the_end(mating: Mating, title: str, rule: str, rules: tuple[Rule, ...], *cards: Card, **own: Any) -> Told:
    if not mating.ends_generation:
        count = f"So far {mating.born.stop:,} of the generation's {_brood(mating):,} children are bred."
        waiting = Card("The children wait", (count, "The population stays as it is until all are."), is_key=True)
        return _told(mating, slice(0), [waiting, Card(f"Then: {title.lower()}", (rule,))], rules)
    fates = mating.after["fates"][: _brood(mating)]
    outcome = [
        f"Child {k} takes place {fate + 1}." if fate >= 0 else f"Child {k} is dropped."
        for k, fate in enumerate(fates[mating.born], 1)
    ]
    complete = Card(f"The generation is complete: {title.lower()}", (rule, " ".join(outcome)), is_key=True)
    return _told(mating, slice(len(fates)), [complete, *cards, *_newcomers(mating, fates)], rules, **own)


def _newcomers(mating: Mating, fates: Ints) -> list[Card]:
    """The last few, since this mating's children are among them."""
    entering = np.flatnonzero(fates >= 0)
    shown, values = entering[-MOST_ROWS:], mating.after["values"][mating.size :]
    rows = [(str(fates[k] + 1), show(mating.members.values[fates[k]]), show(values[k])) for k in shown]
    lit = frozenset((row, 2) for row, k in enumerate(shown, 1) if k >= mating.born.start)
    title = counted(len(entering), "child enters", "children enter") + f"; the last {MOST_ROWS}" * (
        len(shown) < len(entering)
    )
    return [Card(title, cells=Cells((("place", "old value", "new value"), *rows), lit))] if rows else []


def _listed(values: Any) -> str:
    return ", ".join(map(show, values[:MOST_ROWS])) + ", …" * (len(values) > MOST_ROWS)


def tell_generational(mating: Mating, elitism: int, *rules: Rule) -> Told:
    rule = "The children take the places in order."
    if elitism == 1:
        rule += " The best member stays, in place of the worst child."
    elif elitism:
        rule += f" The best {elitism:,} members stay, in place of as many of the worst children."
    if not mating.ends_generation:
        return _at_the_end(mating, "All are replaced", rule, rules)
    fates = mating.after["fates"]
    elite = np.flatnonzero(np.bincount(fates[fates >= 0], minlength=mating.size) == 0)
    lines = (
        f"Staying: number {numbered(elite, MOST_ROWS)}, with f = {_listed(mating.members.values[elite])}.",
        f"Dropped: the worst of the children, with f = {_listed(mating.after['values'][mating.size :][fates < 0])}.",
    )
    return _at_the_end(
        mating, "All are replaced", rule, rules, *[Card("The elite", lines)] * bool(elitism), elite=elite
    )


def _losers(mating: Mating) -> Ints:
    """For each child, the row that had to go: its own, or that of the member whose place it took."""
    fates = mating.after["fates"][: _brood(mating)]
    return np.where(fates >= 0, fates, mating.size + np.arange(len(fates)))


def _dropped(mating: Mating, title: str, order: Ints, **columns: Any) -> Card:
    losers, shown = _losers(mating), order[:MOST_ROWS]
    values = np.r_[mating.members.values, mating.after["values"][mating.size :]][losers]
    rows = [
        (
            f"Number {losers[k] + 1}" if losers[k] < mating.size else "A child",
            *(show(column[k]) for column in (values, *columns.values())),
        )
        for k in shown
    ]
    title = f"{len(losers):,} dropped{f'; {title}' * (len(shown) < len(losers))}"
    return Card(title, cells=Cells((("", "value f", *columns), *rows)))


def tell_dropping(mating: Mating, *rules: Rule) -> Told:
    among = "the population" if mating.deme.stop - mating.deme.start == mating.size else "their deme"
    title, rule = "The worst go", f"The children join {among}, and as many of the worst are dropped."
    if not mating.ends_generation:
        return _at_the_end(mating, title, rule, rules)
    merits = np.r_[mating.before.merits[: mating.size], mating.after["merits"][mating.size :]][_losers(mating)]
    return _at_the_end(
        mating, title, rule, rules, _dropped(mating, "the worst first", np.argsort(merits, kind="stable"))
    )


def tell_sharing(mating: Mating, *rules: Rule) -> Told:
    title = "The most crowded go"
    rule = "The children join. One at a time, the lowest shared fitness is dropped and m is updated. The best stays."
    if not mating.ends_generation:
        return _at_the_end(mating, title, rule, rules)
    shared = np.array(mating.after["wheel"][: _brood(mating)])
    table = _dropped(
        mating, "the first", np.argsort(shared, kind="stable"), **{"shared fitness": np.maximum(shared, 0)}
    )
    formula = Math(r"F_{s} = \frac{F}{m}; m = Σⱼ max(0, 1 − (dⱼ / σ)^{α})")
    return _at_the_end(mating, title, rule, rules, replace(table, lines=(formula,)), shared_fitness=shared)


def with_migration(told: Told, mating: Mating, pairs: Ints, interval: int) -> Told:
    """`pairs` are the rows copied from and to in this very step."""
    if len(pairs):
        rows = [(str(old + 1), str(new + 1), show(mating.after["values"][new])) for old, new in pairs[:MOST_ROWS]]
        more = [f"And {len(pairs) - MOST_ROWS:,} more."] * (len(pairs) > MOST_ROWS)
        lines = (*more, "Copies of each deme's best replace the worst of the next.")
        card = Card("Migration", lines, Cells((("from No.", "to No.", "value f"), *rows)))
    else:
        due = (int(mating.after["clock"][0].rounds) // interval + 1) * interval
        card = Card("Migration", (f"The next is at the end of generation {due:,}.",))
    first, *others = told.phase.cards
    cards = (first, card, *others) if len(pairs) else (first, *others, card)
    return Told(told.phase._replace(cards=cards), told.values | {"migrations": pairs})


# At once


def tell_insertion(mating: Mating, replaces: str, *rules: Rule) -> Told:
    whom = {"worst": "one of the worst", "parent": "its parent", "random": "drawn at random"}[replaces]
    fates, lines = mating.after["fates"][mating.born], []
    for k, (fate, value) in enumerate(zip(fates, mating.child_values, strict=True)):
        child = f"Child {k + 1}, with f = {show(value)},"
        if fate < 0:
            lines.append(f"{child} is dropped: one member was both parents, and the other child is at least as good.")
        else:
            old = mating.child_values[0] if k and fate == fates[0] else mating.members.values[fate]
            lines.append(f"{child} replaces number {fate + 1}, {whom}, with f = {show(old)}.")
    return _told(mating, mating.born, [Card("Straight into the population", tuple(lines), is_key=True)], rules)


def tell_duels(mating: Mating, *rules: Rule) -> Told:
    rivals, parents = np.array(mating.after["rivals"]), mating.before.rows[mating.parents]
    gaps = np.array([[distance(child, parent, mating.space) for parent in parents] for child in mating.child_rows])
    sums = (
        Math(f"d(c₁, {one}) + d(c₂, {other}) = {show(a)} + {show(b)} = {bold(a + b) if taken else show(a + b)}")
        for one, other, (a, b), taken in (
            ("p", "q", gaps.diagonal(), rivals[0] == mating.parents[0]),
            ("q", "p", gaps[:, ::-1].diagonal(), rivals[0] != mating.parents[0]),
        )
    )
    key = f"The parents p and q are numbers {numbered(mating.parents)}. Each axis counts as 1 long."
    cards = [Card("The smaller total distance decides who meets whom", (*sums, key))]
    for k, (rival, fate) in enumerate(zip(rivals, mating.after["fates"][mating.born], strict=True)):
        values = f"f = {show(mating.child_values[k])} against {show(mating.members.values[rival])}"
        outcome = "is better, and takes its place" if fate >= 0 else "is no better, and is dropped"
        cards.append(Card(f"Child {k + 1} meets number {rival + 1}", (f"With {values}, it {outcome}.",), is_key=True))
    return _told(mating, mating.born, cards, (*rules, distance), rivals=rivals, distances=gaps)
