"""A mating's third phase: the mutated genes, and the children that come of it."""

from typing import Any

import numpy as np

from learnscope.core.explanation import Card, Phase
from learnscope.core.notation import Math, bold, vector, worked
from learnscope.core.numbers import counted, factor, show
from learnscope.evolution import breeding, genomes, mutation
from learnscope.evolution.gene_table import GeneRow, gene_name, gene_table
from learnscope.evolution.mating import Mating, Told, numbered
from learnscope.evolution.mutation import BOUNDARY, FLIP, GAUSSIAN, MULTISCALE, SWAP, UNIFORM

MOST_GENES = 4  # whose arithmetic is written out


def tell_mutation(mating: Mating) -> Told:
    count, genes = len(mating.child_rows), mating.child_rows[:, : mating.genes]
    draws = np.array(mating.after["draws"][:count])
    values: dict[str, Any] = {
        "draws": draws,
        "mutated": [np.flatnonzero(~np.isnan(own)).tolist() for own in draws],
        "child_genes": genes,
        "children": mating.points(mating.child_rows),
        "child_values": mating.child_values,
    }
    if mating.operators.mutation in (GAUSSIAN, MULTISCALE):
        values["mutation_sizes"] = np.array(mating.after["fitness"][mating.size :][:count])
    places, rows = np.argwhere(~np.isnan(draws)), []
    for k, (old, new) in enumerate(zip(mating.crossed, genes, strict=True)):
        rows.append(GeneRow(f"Child {k + 1}", old))
        if values["mutated"][k]:
            rows.append(GeneRow("mutated", new, ~np.isnan(draws[k]) | (new != old)))
    title = f"{str(mating.options.mutation).capitalize()} mutation"
    cards = [Card(title, _how(mating, values, len(places)), gene_table(mating, rows, places[:, 1]), is_key=True)]
    if mating.operators.mutation != FLIP:
        cards += [_change(mating, values, child, gene) for child, gene in places[:MOST_GENES]]
    rules: list[Any] = [breeding.mutate_children, mutation.mutate, mutation.mutate_gene]
    rules.append(genomes.decode if mating.space.bits else breeding.clip)
    return Told(Phase("Mutate", (*cards, _evaluation(mating, values)), tuple(rules)), values)


def _how(mating: Mating, values: dict[str, Any], count: int) -> tuple[str, ...]:
    gene, rate = "bit" if mating.space.bits else "gene", show(mating.operators.mutation_rate)
    outcome = f"{counted(count, gene)} mutate{'s' * (count == 1)}" if count else f"no {gene} mutates"
    if mating.chosen.mutated is not None:
        line = f"As chosen by hand, {outcome}."
    else:
        line = f"With the chance {rate} for each {'child' if mating.operators.per_individual else gene}, {outcome}."
    if mating.operators.mutation != FLIP:
        return line, *[f"The first {MOST_GENES} follow."] * (count > MOST_GENES)
    flips = ((k, own) for k, own in enumerate(values["mutated"], 1) if own)
    return line, *(f"Child {k} has bit{'s' * (len(own) > 1)} {numbered(own)} inverted." for k, own in flips)


def _change(mating: Mating, values: dict[str, Any], child: int, gene: int) -> Card:
    kind, title = mating.operators.mutation, f"Child {child + 1}, {gene_name(mating, gene)}"
    draw, old, new = values["draws"][child, gene], mating.crossed[child, gene], mating.child_rows[child, gene]
    if kind == SWAP:
        return Card(title, (f"It changes places with {gene_name(mating, int(draw))}, and ends as {show(new)}.",))
    if kind == BOUNDARY:
        return Card(title, ("A coin chooses the bound.", Math(f"x′ = {'high' if draw else 'low'} = {bold(new)}")))
    low, span = mating.space.low[gene], mating.space.high[gene] - mating.space.low[gene]
    if kind == UNIFORM:
        lines = worked("x′ = low + u (high − low)", f"{show(low)} + {show(draw)} · {show(span)}", new)
        return Card(f"{title}: u is drawn evenly from 0 to 1", lines)
    size, moved = values["mutation_sizes"][child], old + draw * span
    numbers = f"{show(old)} + {show(size)} · {factor(draw / size if size else 0)} · {show(span)}"
    notes = ["This child's σ was drawn log-uniformly from 10⁻⁶ to 0.1."] * (kind == MULTISCALE)
    if is_clipped := not low <= moved <= mating.space.high[gene]:
        notes.append(f"That is out of bounds, and is clipped to {show(new)}.")
    lines = worked("x′ = x + σ z (high − low)", numbers, moved if is_clipped else new)
    return Card(f"{title}: z is a normal draw", (*lines, *notes))


def _evaluation(mating: Mating, values: dict[str, Any]) -> Card:
    lines = list[str]()
    if bits := mating.space.bits:
        low, span, steps = mating.space.low[0], mating.space.high[0] - mating.space.low[0], 2**bits - 1
        code = "in Gray code" if mating.space.gray else "in binary"
        whose = "Child 1's bits" if mating.objective.dimensions == 1 else f"Child 1's first {counted(bits, 'bit')}"
        k = round((values["children"][0, 0] - low) / span * steps)
        numbers = rf"{show(low)} + {show(span)} · \frac{{{k}}}{{{steps}}}"
        lines += [f"{whose}, {code}: k = {k}."]
        lines += worked(r"x = low + (high − low) \frac{k}{2^{b} − 1}", numbers, values["children"][0, 0])
    for point, value in zip(values["children"], values["child_values"], strict=True):
        lines.append(Math(f"f{vector(point)} = {bold(value)}"))
    return Card("The children's values" if len(mating.child_values) > 1 else "The child's value", tuple(lines))
