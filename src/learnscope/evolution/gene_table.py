"""Some individuals' genes, one above the other."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from learnscope.core.arrays import Array, Floats
from learnscope.core.explanation import Cells
from learnscope.core.numbers import show, typeset
from learnscope.evolution.mating import Mating

BITS, REALS = (10, 8), (4, 3)  # the genes that fit if that is all of them, and else


class GeneRow(NamedTuple):
    heading: str
    genes: Floats
    lit: Array | None = None  # for each gene


def gene_name(mating: Mating, gene: int) -> str:
    return f"bit {gene + 1}" if mating.space.bits else typeset(mating.objective.variables[gene])


def gene_table(mating: Mating, rows: Sequence[GeneRow], about: Iterable[float] = (), cuts: Sequence[int] = ()) -> Cells:
    """Of a long genome, only the genes nearest to the places that it is `about`."""
    whole, most = BITS if mating.space.bits else REALS
    places = np.array(list(about)[:most] or [0])
    gaps = np.abs(np.arange(mating.genes)[:, None] - places).min(axis=1)
    shown = np.sort(np.argsort(gaps, kind="stable")[: whole if mating.genes <= whole else most])
    columns: list[int | None] = []  # None where genes are left out
    for gene, earlier in zip([*shown.tolist(), mating.genes], [-1, *shown], strict=True):
        columns += [None, gene] if gene > earlier + 1 else [gene]
    columns.pop()

    def heading(gene: int) -> str:
        return str(gene + 1) if mating.space.bits else gene_name(mating, gene)

    cells = [("bit" if mating.space.bits else "", *("…" if gene is None else heading(gene) for gene in columns))]
    cells += [(row.heading, *("" if gene is None else show(row.genes[gene]) for gene in columns)) for row in rows]
    lit = frozenset(
        (r, c)
        for r, row in enumerate(rows, 1)
        for c, gene in enumerate(columns, 1)
        if gene is not None and row.lit is not None and row.lit[gene]
    )
    return Cells(tuple(cells), lit, tuple(c for c, gene in enumerate(columns, 1) if gene in cuts))
