"""Tell one mating from the values that its kernel left behind."""

from typing import Any

import numpy as np

from learnscope.core.arrays import Floats, Record
from learnscope.core.capabilities import Members
from learnscope.core.explanation import Card, Explanation, Phase
from learnscope.core.notation import vector
from learnscope.core.numbers import bit_string, factor, show
from learnscope.evolution.colony import Colony
from learnscope.evolution.objectives import Objective
from learnscope.evolution.options import BreedingOptions

MOST_LINES = 3


def explain_mating(
    options: BreedingOptions,
    before: Members,
    after: Colony,
    clock: Record,
    born: slice,
    objective: Objective,
    fate: Card,
) -> Explanation:
    rows, genes = after.rows[born], after.crossed.shape[1]
    parents, crossing = after.parents[born.start - len(before.points)], after.crossing[0]
    values: dict[str, Any] = {
        "contestants": after.contestants,
        "parents": parents,
        "parent_points": before.points[parents],
        "was_crossed": bool(crossing.happened),
        "cuts": (int(crossing.cut), int(crossing.second_cut)),
        "crossed": after.crossed[: len(rows)].clip(
            *((objective.low, objective.high) if before.bits is None else (0, 1))
        ),
        "draws": after.draws[: len(rows)],
        "child_genes": rows[:, :genes],
        "children": rows[:, -objective.dimensions :],
        "child_values": after.values[born],
    }

    def written(own: Floats) -> str:
        return vector(own) if before.bits is None else bit_string(own.reshape(objective.dimensions, -1))

    def evaluated(point: Floats, value: float) -> str:
        return f"f{vector(point)} = {show(value)}"

    selection, chosen = getattr(options, "selection", None), []
    for drawn, k in zip(after.contestants, parents, strict=True):
        how = (
            f"wins among {vector(drawn + 1)}"
            if selection == "tournament"
            else f"had the chance {show(before.chances[k], 3)}"
        )
        bits = "" if before.bits is None else f"{bit_string(before.bits[k])}, "
        chosen.append(
            f"Number {k + 1}{f' {how}' if selection else ''}: {bits}{evaluated(before.points[k], before.values[k])}"
        )
    children = zip(values["children"], values["child_values"], strict=True)
    cards = (
        Card(f"{selection.capitalize()} selection" if selection else "A random pair", tuple(chosen)),
        Card(
            _crossover_title(options, crossing, genes),
            tuple(f"Child {k}: {written(own)}" for k, own in enumerate(values["crossed"], 1)),
        ),
        Card(f"{str(options.mutation).capitalize()} mutation", _mutation_lines(options, values, objective)),
        Card("Children", tuple(evaluated(*child) for child in children)),
        fate,
    )
    title = f"Generation {clock.rounds + 1:,}, mating {clock.cursor + 1:,} of {len(after.matings):,}"
    return Explanation(title, (Phase("Step", cards),), values)


def _crossover_title(options: BreedingOptions, crossing: Record, genes: int) -> str:
    title = f"{str(options.crossover).capitalize()} crossover"
    if not crossing.happened:
        return "No crossover: the parents are copied"
    if options.crossover == "arithmetic":
        return f"{title}, with a = {show(crossing.weight)}"
    cuts = [str(cut) for cut in (crossing.cut, crossing.second_cut) if cut < genes]
    return f"{title}, cut after gene {' and '.join(cuts)}" if "point" in title and cuts else title


def _mutation_lines(options: BreedingOptions, values: dict[str, Any], objective: Objective) -> tuple[str, ...]:
    places, lines = np.argwhere(~np.isnan(values["draws"])), []
    for child, i in places[:MOST_LINES]:
        old, new, draw = values["crossed"][child, i], values["child_genes"][child, i], values["draws"][child, i]
        if options.mutation == "swap":
            change = f"gene {i + 1} changes places with gene {int(draw) + 1}"
        elif options.mutation == "flip":
            change = f"bit {i + 1} becomes {int(new)}"
        elif options.mutation in ("uniform", "boundary"):
            change = f"{objective.variables[i]} = {show(old)} becomes {show(new)}"
        else:
            span = objective.high[i] - objective.low[i]
            change = f"{objective.variables[i]}′ = {show(old)} + {factor(draw)} · {show(span)} → {show(new)}"
        lines.append(f"Child {child + 1}: {change}")
    formula = ["x′ = x + σ z · (high − low)"] if lines and options.mutation in ("gaussian", "multiscale") else []
    more = [f"and {len(places) - MOST_LINES} more"] if len(places) > MOST_LINES else []
    return (*formula, *lines, *more) or ("No gene mutates.",)
