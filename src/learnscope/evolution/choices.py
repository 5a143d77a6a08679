"""What a user chooses in place of a mating's random draws.

Python counts from 0 and the lab from 1, so no message here names a member or a gene by its number.
"""

from numbers import Integral
from typing import Any, NamedTuple

import numpy as np

from learnscope.core.arrays import Ints, Record
from learnscope.core.errors import InputError, quoted
from learnscope.core.numbers import counted
from learnscope.evolution.colony import CUT, GENES, NO, PARENT, YES
from learnscope.evolution.options import BreedingOptions


class Choices(NamedTuple):
    """None stands for what is still drawn."""

    parents: list[int] | None = None
    cuts: list[int] | None = None
    mutated: list[list[int]] | None = None

    @classmethod
    def read(cls, array: Ints) -> "Choices":
        cuts, marks = array[:, CUT], array[:, GENES:]
        return cls(
            (array[:, PARENT] - 1).tolist() if array[:, PARENT].any() else None,
            cuts[(cuts > 0) & (cuts < marks.shape[1])].tolist() if cuts.any() else None,
            [np.flatnonzero(own == YES).tolist() for own in marks] if marks.any() else None,
        )

    def written(self, genes: int) -> Ints:
        """As the kernels read them: see `Colony.choices`."""
        array = np.zeros((2, GENES + genes), np.int64)
        if self.parents is not None:
            array[:, PARENT] = np.add(self.parents, 1)
        if self.cuts is not None:
            array[:, CUT] = [*self.cuts, genes][:2] if self.cuts else NO
        for marks, mutated in zip(array[:, GENES:], self.mutated or (), strict=False):
            marks[:] = NO
            marks[mutated] = YES
        return array


def checked_parents(given: Any, population: int, mating: Record) -> list[int]:
    parents = _whole_numbers(given, "The parents")
    if len(parents) != 2:
        raise InputError(f"A mating needs two parents, not {len(parents)}.")
    if min(parents) < 0:
        raise InputError("A parent cannot come before the population's first member.")
    if max(parents) >= population:
        raise InputError(f"The population has only {population:,} members.")
    if not all(mating.first <= parent < mating.end for parent in parents):
        place = f"follow the first {mating.first:,}" if mating.first else "come first"
        raise InputError(
            f"Both parents must be of the deme that mates next: the {mating.end - mating.first:,} members that {place}."
        )
    return parents


def checked_cuts(given: Any, options: BreedingOptions, genes: int) -> list[int]:
    cuts = sorted(_whole_numbers([given] if isinstance(given, Integral) else given, "The cuts"))
    if not cuts:
        return cuts
    name = f"{str(options.crossover).capitalize()} crossover"
    if options.crossover not in ("one-point", "two-point"):
        raise InputError(f"{name} makes no cuts; choose one-point or two-point crossover.")
    if genes == 1:
        raise InputError("A single gene cannot be cut.")
    if len(cuts) != (needed := 2 if options.crossover == "two-point" and genes > 2 else 1):
        raise InputError(f"{name} of {genes:,} genes makes {counted(needed, 'cut')}, not {len(cuts)}.")
    if cuts[0] < 1 or cuts[-1] >= genes:
        before = "1 gene" if genes == 2 else f"1 to {genes - 1:,} genes"
        raise InputError(f"A cut falls between two genes, so it has {before} before it.")
    if len(set(cuts)) < len(cuts):
        raise InputError("The two cuts must differ.")
    return cuts


def checked_mutations(given: Any, options: BreedingOptions, genes: int, children: int) -> list[list[int]]:
    if not is_list(given) or not all(map(is_list, given)):
        raise InputError(f"The mutated genes must be a list for each child, such as [[2], []], not {quoted(given)}.")
    mutated = [sorted(_whole_numbers(own, "A child's mutated genes")) for own in given]
    if len(mutated) > 2 or any(mutated[children:]):
        raise InputError(f"This mating has only {counted(children, 'child', 'children')}.")
    if 0 < len(mutated) < children:
        raise InputError("This mating has 2 children, so the mutated genes must be two lists, even if one is empty.")
    for own in filter(None, mutated):
        if own[0] < 0:
            raise InputError("A mutated gene cannot come before a child's first.")
        if own[-1] >= genes:
            raise InputError(f"A child has only {counted(genes, 'gene')}.")
        if len(set(own)) < len(own):
            raise InputError("A gene can mutate only once in a mating.")
        if len(own) > 1 and options.mutation_unit == "individual":
            raise InputError("With the individual as the mutation unit, at most one gene of a child mutates.")
    return [*mutated, [], []][:2]


def is_list(given: Any) -> bool:
    return isinstance(given, list | tuple | range) or (isinstance(given, np.ndarray) and given.ndim > 0)


def _whole_numbers(given: Any, what: str) -> list[int]:
    if not is_list(given) or not all(isinstance(own, Integral) and not isinstance(own, bool) for own in given):
        raise InputError(f"{what} must be a list of whole numbers, not {quoted(given)}.")
    return [int(own) for own in given]
