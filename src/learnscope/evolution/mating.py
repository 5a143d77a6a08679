"""One mating, read from the states before and after it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from learnscope.core.arrays import Floats, Ints, Record
from learnscope.core.capabilities import Members
from learnscope.core.explanation import Phase
from learnscope.core.learner import State
from learnscope.evolution.breeding import clip
from learnscope.evolution.choices import Choices
from learnscope.evolution.colony import Colony, Operators, Space
from learnscope.evolution.objectives import Objective
from learnscope.evolution.options import BreedingOptions


class Told(NamedTuple):
    """A phase, and the numbers that it shows, at full precision."""

    phase: Phase
    values: dict[str, Any]


@dataclass(frozen=True, eq=False)
class Mating:
    options: BreedingOptions
    operators: Operators
    space: Space
    objective: Objective
    slot: Record  # its entry in `Colony.matings`
    before: Colony  # prepared for selection
    members: Members  # before
    after: State

    @property
    def size(self) -> int:
        return len(self.members.values)

    @property
    def deme(self) -> slice:
        return slice(int(self.slot.first), int(self.slot.end))

    @property
    def born(self) -> slice:
        """Its children, among those of the generation."""
        return slice(int(self.slot.place) - self.size, int(self.slot.place + self.slot.children) - self.size)

    @property
    def ends_generation(self) -> bool:
        return not self.after["clock"][0].cursor

    @property
    def genes(self) -> int:
        return int(self.before.crossed.shape[1])

    @cached_property
    def chosen(self) -> Choices:
        return Choices.read(self.before.choices)

    @cached_property
    def parents(self) -> Ints:
        return np.array(self.after["parents"][self.born.start])

    @cached_property
    def parent_genes(self) -> Floats:
        return self.before.rows[self.parents, : self.genes]

    @cached_property
    def unclipped(self) -> Floats:
        return np.array(self.after["crossed"][: self.slot.children])

    @cached_property
    def crossed(self) -> Floats:
        crossed = self.unclipped.copy()
        for genes in crossed:
            clip(genes, self.space)
        return crossed

    @cached_property
    def child_rows(self) -> Floats:
        return np.array(self.after["rows"][self.size :][self.born])

    @cached_property
    def child_values(self) -> Floats:
        return np.array(self.after["values"][self.size :][self.born])

    def points(self, rows: Floats) -> Floats:
        return rows[:, -self.objective.dimensions :]


def numbered(rows: Any, most: int = 6) -> str:
    """Rows from 0 as people list them: "1, 2 and 5"."""
    words = [f"{row + 1}" for row in rows[:most]] + [f"{len(rows) - most:,} more"] * (len(rows) > most)
    return " and ".join(filter(None, (", ".join(words[:-1]), *words[-1:])))
