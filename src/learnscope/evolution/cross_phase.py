"""A mating's second phase: the cut, or the blend."""

from typing import Any

import numpy as np

from learnscope.core.explanation import Card, Phase
from learnscope.core.notation import Math, bold, worked
from learnscope.core.numbers import factor, show, subscript
from learnscope.evolution import breeding, crossover
from learnscope.evolution.crossover import ARITHMETIC, BLEND, EVEN_ODD, TWO_POINT, UNIFORM
from learnscope.evolution.gene_table import GeneRow, gene_name, gene_table
from learnscope.evolution.mating import Mating, Told, numbered

MOST_GENES = 2  # whose arithmetic is written out


def tell_crossover(mating: Mating) -> Told:
    values, kind, cuts = _values(mating), mating.operators.crossover, cuts_of(mating)
    swapped = values.get("swapped")
    rows = [GeneRow(f"Parent {name}", genes) for name, genes in zip("pq", mating.parent_genes, strict=True)]
    rows += [GeneRow(f"Child {k}", genes, swapped) for k, genes in enumerate(mating.crossed, 1)]
    title = f"{str(mating.options.crossover).capitalize()} crossover" if values["was_crossed"] else "No crossover"
    table = gene_table(mating, rows, [cut - 0.5 for cut in cuts], cuts)
    cards = [Card(title, _how(mating, values), table, is_key=True)]
    rules: list[Any] = [breeding.cross_parents, crossover.cross, crossover.swap_between]
    if swapped is None:
        rules[-1] = crossover.blend if kind == BLEND else crossover.arithmetic
        cards += [_mixing(mating, values, gene) for gene in range(min(mating.genes, MOST_GENES))]
    return Told(Phase("Cross", tuple(cards), tuple(rules)), values)


def cuts_of(mating: Mating) -> list[int]:
    """The number of genes before each cut that was made."""
    crossing = mating.after["crossing"][0]
    if not crossing.happened or mating.operators.crossover > TWO_POINT:
        return []
    return [int(cut) for cut in (crossing.cut, crossing.second_cut) if cut < mating.genes]


def _second_passes(mating: Mating) -> bool:
    """With an odd number of children to breed, the last mating that crosses keeps its second parent."""
    return mating.chosen.cuts is None and len(mating.crossed) == 2 and mating.born.start + 1 == mating.operators.bred


def _values(mating: Mating) -> dict[str, Any]:
    crossing, kind, (p, q) = mating.after["crossing"][0], mating.operators.crossover, mating.parent_genes
    values: dict[str, Any] = {
        "was_crossed": bool(crossing.happened),
        "cuts": (int(crossing.cut), int(crossing.second_cut)),
        "second_passes": _second_passes(mating),
        "crossed": mating.crossed,
    }
    genes = np.arange(mating.genes)
    if not crossing.happened:
        values["swapped"] = np.zeros(mating.genes, bool)
    elif kind == ARITHMETIC:
        values["weight"] = float(crossing.weight)
    elif kind == BLEND:  # where the parents agree, any share gives the same
        values["shares"] = np.divide(mating.unclipped - p, q - p, out=np.zeros_like(mating.unclipped), where=p != q)
    elif kind == UNIFORM:  # and a swap leaves no trace
        values["swapped"] = mating.unclipped[0] != p
    else:
        values["swapped"] = (
            genes % 2 == 1 if kind == EVEN_ODD else (crossing.cut <= genes) & (genes < crossing.second_cut)
        )
    return values


def _how(mating: Mating, values: dict[str, Any]) -> tuple[str, ...]:
    kind, cuts, by_hand = mating.operators.crossover, cuts_of(mating), mating.chosen.cuts is not None
    gene, rate = "bit" if mating.space.bits else "gene", mating.operators.crossover_rate
    if not values["was_crossed"]:
        why = f"as happens with the chance {show(1 - rate)}"
        if mating.operators.bred >= 0:
            why = f"since only the first {mating.operators.bred:,} children are bred"
        return (f"The parents are copied, {'as chosen by hand' if by_hand else why}.",)
    lines: list[str]
    if kind == BLEND:
        lines = [Math("c = p + u (q − p)"), "Each u is drawn evenly from −0.5 to 1.5."]
    elif kind == ARITHMETIC:
        lines = [Math(f"a = {bold(values['weight'])}"), "It is drawn evenly from 0 to 1, once for all genes."]
    elif kind == UNIFORM:
        lines = [f"A coin is tossed for each {gene}. The lit ones differ, and were swapped."]
    elif kind == EVEN_ODD:
        lines = [f"Every second {gene} is swapped."]
    elif cuts:
        where = f"after {gene} {numbered([cut - 1 for cut in cuts])}{', as chosen by hand' * by_hand}"
        lines = [f"Cut {where}. The {'middles' if len(cuts) == 2 else 'tails'} are swapped."]
    else:
        lines = [f"A single {gene} cannot be cut, so the parents are copied."]
    passes = f"Only {mating.operators.bred:,} are bred, so child 2 is parent q as it is."
    return (*lines, *[passes] * values["second_passes"])


def _mixing(mating: Mating, values: dict[str, Any], gene: int) -> Card:
    lines = list[str]()
    for child in range(1 if values["second_passes"] else len(mating.crossed)):
        (p, q), name, result = mating.parent_genes[:, gene], f"c{subscript(child + 1)}", mating.unclipped[child, gene]
        if "shares" in values:
            numbers = f"{show(p)} + {factor(values['shares'][child, gene])} · ({show(q)} − {factor(p)})"
            lines.append(Math(f"{name} = {numbers} = {bold(result)}"))
        else:
            a, (one, other) = values["weight"], (q, p) if child else (p, q)
            formula = f"{name} = a q + (1 − a) p" if child else f"{name} = a p + (1 − a) q"
            lines += worked(formula, f"{show(a)} · {factor(one)} + {show(1 - a)} · {factor(other)}", result)
        if result != mating.crossed[child, gene]:
            lines.append(f"That is out of bounds, and is clipped to {show(mating.crossed[child, gene])}.")
    rest = f", and likewise {mating.genes - MOST_GENES:,} more" * (gene == MOST_GENES - 1 < mating.genes - 1)
    return Card(f"Gene {gene_name(mating, gene)}{rest}", tuple(lines))
