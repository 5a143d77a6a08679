"""A mating's first phase: from values to fitness to chances, and the draw."""

from typing import Any

import numpy as np

from learnscope.core.arrays import Floats, Ints
from learnscope.core.explanation import Card, Cells, Phase
from learnscope.core.notation import Math, bold, worked
from learnscope.core.numbers import counted, factor, show, subscript
from learnscope.evolution import breeding, fitness, selection
from learnscope.evolution.fitness import LINEAR, NONE, POWER, SIGMA, Scale, fitness_of, niche_count, scale_of
from learnscope.evolution.mating import Mating, Told, numbered
from learnscope.evolution.selection import DETERMINISTIC, EVERYONE, RANK, REMAINDER, ROULETTE, TOURNAMENT, UNIFORM

MOST_ROWS = 6
NAMES = ("Roulette", "Rank", "Tournament", "Deterministic", "Remainder", "Uniform")


def tell_selection(mating: Mating) -> Told:
    kind, values = mating.operators.selection, _values(mating)
    cards = [_table(mating, values)]
    if _weighs_fitness(mating):
        cards += _fitness_cards(mating, values, int(mating.parents[0]))
    if kind != EVERYONE:
        cards.append(Card(f"The chance of number {mating.parents[0] + 1}", _chance_lines(mating, values)))
    cards.append(_draw(mating, values))
    rules: list[Any] = [breeding.choose_parents, selection.select, *_RULES.get(kind, ())]
    if _weighs_fitness(mating):
        rules += [scale_of, fitness_of, fitness.weigh, *[niche_count, fitness.share] * _shares(mating)]
    return Told(Phase("Select", tuple(cards), tuple(rules)), values)


_RULES: dict[int, tuple[Any, ...]] = {
    ROULETTE: (selection.prepare, selection.spin),
    RANK: (selection.prepare, selection.rank, selection.spin),
    TOURNAMENT: (selection.tournament,),
    **dict.fromkeys((DETERMINISTIC, REMAINDER, EVERYONE), (selection.fill_pool,)),
}


def _shares(mating: Mating) -> bool:
    return mating.operators.sharing_radius > 0


def _weighs_fitness(mating: Mating) -> bool:
    return mating.operators.selection in (ROULETTE, DETERMINISTIC, REMAINDER) or _shares(mating)


def _values(mating: Mating) -> dict[str, Any]:
    kind, members, deme, drawn = mating.operators.selection, mating.members, mating.deme, mating.chosen.parents is None
    kept = mating.after["contestants"]
    contestants = np.array(kept if drawn and kind == TOURNAMENT else kept[:, :0])
    values: dict[str, Any] = {
        "population": members.points,
        "scores": members.values,
        "deme": (deme.start, deme.stop),
        "contestants": contestants,
        "parents": mating.parents,
        "parent_genes": mating.parent_genes,
        "parent_points": members.points[mating.parents],
    }
    if kind != EVERYONE:
        values |= {"fitness": members.fitness, "chances": members.chances}
    if drawn and kind in (ROULETTE, RANK):
        values["balls"] = kept[:, 0] / selection.BALL_STEPS
    if kind == RANK:
        values["ranks"] = np.diff(mating.before.wheel[deme], prepend=0)
    if kind in (DETERMINISTIC, REMAINDER):
        values["pool"] = np.bincount(mating.after["pool"][deme], minlength=deme.stop - deme.start)
    if _shares(mating):
        rows = mating.before.rows
        counts = [niche_count(rows[k], rows[deme], mating.operators, mating.space) for k in mating.parents]
        values["niche_counts"] = np.array(counts)
    return values


def _table(mating: Mating, values: dict[str, Any]) -> Card:
    """A small population whole, as on paper, and of a large one those who took part."""
    deme, is_small = mating.deme, mating.deme.stop - mating.deme.start <= MOST_ROWS
    involved = list(dict.fromkeys([*mating.parents, *values["contestants"].ravel()]))[:MOST_ROWS]
    shown: Ints = np.arange(deme.start, deme.stop) if is_small else np.sort(involved)
    columns = {"value f": values["scores"][shown]}
    if "ranks" in values:
        columns["rank r"] = values["ranks"][shown - deme.start]
    elif _weighs_fitness(mating):
        columns["fitness"] = values["fitness"][shown]
    if "chances" in values:
        columns["chance P"] = values["chances"][shown]
    if "pool" in values:
        columns["pool"] = values["pool"][shown - deme.start]
    rows = [(str(k + 1), *(show(column[row]) for column in columns.values())) for row, k in enumerate(shown)]
    lit = frozenset((row, 0) for row, k in enumerate(shown, 1) if k in mating.parents)
    whole = "The population" if deme.stop - deme.start == mating.size else "The deme"
    title = whole if is_small else f"{len(shown)} of {whole.lower()}'s {deme.stop - deme.start:,} members"
    return Card(title, cells=Cells((("No.", *columns), *rows), lit))


# From a value to a fitness


def _fitness_cards(mating: Mating, values: dict[str, Any], member: int) -> list[Card]:
    merits, merit = mating.before.merits[mating.deme], float(mating.before.merits[member])
    title, direction = f"The fitness of number {member + 1}", mating.space.direction
    if not np.isfinite(merit):
        return [Card(title, ("Its value is not finite, so it has no fitness.",))]
    scale = scale_of(merits, mating.operators, direction)
    plain = fitness_of(merit, Scale(scale.unit, scale.floor, 1.0, 0.0, 1.0))
    value, worst, scaled = direction * merit * scale.unit, direction * scale.floor, fitness_of(merit, scale)
    everyone = merits[np.isfinite(merits)] * scale.unit - scale.floor
    lines: list[str] = [f"The values are so large that all are multiplied by {show(scale.unit)}."] * (scale.unit != 1)
    if are_equal := everyone.min() == everyone.max():
        lines += ["All values are equal, and so is the fitness.", Math(f"F = {bold(scaled)}")]
    elif direction < 0:
        lines += worked("F = worst − f", f"{show(worst)} − {factor(value)}", plain)
    elif worst < 0:
        lines += worked("F = f − worst", f"{show(value)} − {factor(worst)}", plain)
    else:
        lines.append(Math(f"F = f = {bold(plain)}"))
    cards = [Card(title, tuple(lines))]
    if is_scaled := mating.operators.scaling != NONE and not are_equal:
        cards.append(_scaling_card(mating, scale, everyone, plain, scaled))
    if _shares(mating):
        count, radius = values["niche_counts"][0], show(mating.operators.sharing_radius)
        name = "F′" if is_scaled else "F"
        lines = [
            Math(f"m = Σⱼ max(0, 1 − (dⱼ / σ)^{{α}}) = {bold(count)}"),
            Math(f"σ = {radius}; α = {show(mating.operators.sharing_power)}"),
            Math(rf"F_{{s}} = \frac{{{name}}}{{m}} = {_over(scaled, count)} = {bold(values['fitness'][member])}"),
        ]
        cards.append(Card("Shared with its niche", tuple(lines)))
    return cards


def _scaling_card(mating: Mating, scale: Scale, everyone: Floats, plain: float, scaled: float) -> Card:
    kind, c, own = mating.operators.scaling, show(mating.operators.scaling_constant), show(plain)
    mean, best = show(everyone.mean()), everyone.max()
    if kind == SIGMA:
        numbers = f"max(0, {own} − {mean} + {c} · {show(everyone.std())})"
        return Card("Sigma truncation", worked("F′ = max(0, F − mean + c · deviation)", numbers, scaled))
    if kind == POWER and scale.slope == 1:
        return Card("Power scaling", worked("F′ = F^{c}", f"({own})^{{{c}}}", scaled))
    if kind == POWER:
        return Card("Power scaling", worked("F′ = (F / best)^{c}", f"({own} / {show(best)})^{{{c}}}", scaled))
    assert kind == LINEAR
    aim = f"a and b keep the mean of {mean}, and give the best {c} times that, or as much as leaves the worst at 0."
    numbers = f"{show(scale.slope)} · {own} + {factor(scale.shift)}"
    return Card("Linear scaling", (*worked("F′ = a F + b", numbers, scaled), aim))


def _over(above: float, below: float) -> str:
    return rf"\frac{{{show(above)}}}{{{show(below)}}}"


# From a fitness to a chance


def _chance_lines(mating: Mating, values: dict[str, Any]) -> tuple[str, ...]:
    kind, deme, member = mating.operators.selection, mating.deme, mating.parents[0]
    chance, count, total = values["chances"][member], deme.stop - deme.start, mating.before.wheel[deme.stop - 1]
    if kind == UNIFORM or (kind == TOURNAMENT and mating.before.contestants.shape[1] == 1):
        return (Math(rf"P = \frac{{1}}{{N}} = {_over(1, count)} = {bold(chance)}"),)
    if kind == TOURNAMENT:
        return _tournament_chance(mating, member, count)
    if kind == RANK:
        rank = values["ranks"][member - deme.start]
        return Math(rf"P = \frac{{r}}{{Σ r}} = {_over(rank, total)} = {bold(chance)}"), "The worst has rank 1."
    if not values["fitness"][deme].any():
        return "No member has any fitness, so the chances are shared out evenly.", Math(f"P = {bold(chance)}")
    symbol = "F_{s}" if _shares(mating) else "F" if mating.operators.scaling == NONE else "F′"
    share = Math(rf"P = \frac{{{symbol}}}{{Σ {symbol}}} = {_over(values['fitness'][member], total)} = {bold(chance)}")
    if kind == ROULETTE:
        return (share,)
    rest = "to the largest remainders" if kind == DETERMINISTIC else "by the remainders as chances"
    return (
        share,
        Math(f"N P = {count} · {show(chance)} = {bold(count * chance)}"),
        f"The whole part of that is its places in the pool. The other places go {rest}.",
    )


def _keys(mating: Mating) -> Floats:
    """What a tournament compares."""
    return mating.before.merits if selection.compares_values(mating.operators) else mating.before.fitness


def _tournament_chance(mating: Mating, member: int, count: int) -> tuple[str, ...]:
    keys, deme, k, p = _keys(mating), mating.deme, mating.before.contestants.shape[1], mating.operators.best_wins
    worse, equal = np.count_nonzero(keys[deme] < keys[member]), np.count_nonzero(keys[deme] == keys[member])
    sure = mating.operators._replace(best_wins=1.0)
    is_best = selection.chances(mating.before, sure, deme.start, deme.stop)[member - deme.start]
    name, numbers = "P" if p == 1 else "B", f"({worse + equal} / {count})^{{{k}}} − ({worse} / {count})^{{{k}}}"
    lines: tuple[str, ...] = worked(f"{name} = ((w + 1) / N)^{{k}} − (w / N)^{{k}}", numbers, is_best)
    facts = f"It beats w = {worse:,} of the {count:,}"
    if equal > 1:
        lines = worked(f"{name} = (((w + t) / N)^{{k}} − (w / N)^{{k}}) / t", f"({numbers}) / {equal}", is_best)
        facts += f", and is one of t = {equal:,} equals"
    if p == 1:
        return f"{facts}.", *lines
    numbers = rf"{show(p)} · {show(is_best)} + {show(1 - p)} · \frac{{{k} / {count} − {show(is_best)}}}{{{k - 1}}}"
    return (
        f"{facts}. B is its chance to be a tournament's best.",
        *lines,
        *worked(r"P = p B + (1 − p) \frac{k / N − B}{k − 1}", numbers, mating.members.chances[member]),
    )


# The draw


def _draw(mating: Mating, values: dict[str, Any]) -> Card:
    kind, both = mating.operators.selection, f"Numbers {numbered(mating.parents)}"
    title, lines = "A random pair" if kind == EVERYONE else f"{NAMES[kind]} selection", list[str]()
    if mating.chosen.parents is not None:
        title, lines = "The parents", [f"{both} were chosen by hand."]
    elif "balls" in values:
        for which, (ball, parent) in enumerate(zip(values["balls"], mating.parents, strict=True), 1):
            edges = np.r_[0, mating.before.wheel[mating.deme]] / mating.before.wheel[mating.deme.stop - 1]
            low, high = edges[parent - mating.deme.start :][:2]
            digits = max(4, len(str(len(edges))) + 1)
            slice_ = f"{show(low, digits)} ≤ u{subscript(which)} = {bold(show(ball, digits))} < {show(high, digits)}"
            lines += [f"Ball {which} stops in the slice of number {parent + 1}:", Math(slice_)]
    elif kind == TOURNAMENT:
        keys = _keys(mating)
        for drawn, winner in zip(values["contestants"], mating.parents, strict=True):
            upset = f"not the best, as happens with the chance {show(1 - mating.operators.best_wins)}"
            why = "the best" if keys[winner] == keys[drawn].max() else upset
            lines.append(f"Number {winner + 1} wins among {numbered(drawn)}: it is {why}.")
    elif kind == UNIFORM:
        lines = [f"{both} are drawn, whatever their values."]
    else:
        left = int(mating.after["tally"][0].pool_left)
        pool = "those who have not mated in this generation" if kind == EVERYONE else "the shuffled pool"
        lines = [f"{both} are taken from {pool}, which leaves {left:,}."]
        if left == mating.deme.stop - mating.deme.start - 1:
            lines.append(f"The pool was empty after the first, and got {counted(left + 1, 'place')} anew.")
    return Card(title, tuple(lines), is_key=True)
