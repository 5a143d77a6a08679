"""The simple genetic algorithm (Goldberg, 1989): each generation's children replace their parents."""

from typing import ClassVar, NamedTuple, Self

import numpy as np
from pydantic import model_validator

from learnscope.core.arrays import Floats, Ints
from learnscope.core.errors import InputError
from learnscope.core.jit import inline
from learnscope.core.settings import setting
from learnscope.evolution import generations
from learnscope.evolution.algorithm import GeneticAlgorithm
from learnscope.evolution.breeding import Colony
from learnscope.evolution.ranking import find_highest, merit


class Generational(NamedTuple):
    elite: Ints  # room for the places of the best parents
    ousted: Ints  # and of as many of the worst children
    kept_genes: Floats  # and for the elite themselves, while the population is overwritten
    kept_values: Floats


@generations.replace.register
def replace(scheme: Generational, colony: Colony, direction: float) -> None:
    """The best parents take the places of the worst children, and that brood becomes the population."""
    find_highest(colony.merits, 1.0, scheme.elite)
    find_highest(colony.child_merits, -1.0, scheme.ousted)
    size = len(colony.genes)
    for k in range(len(scheme.elite)):
        _copy(colony.genes, colony.values, scheme.elite[k], scheme.kept_genes, scheme.kept_values, k)
    for k in range(size):
        _copy(colony.children, colony.child_values, k, colony.genes, colony.values, k)
    for k in range(len(scheme.elite)):
        _copy(scheme.kept_genes, scheme.kept_values, k, colony.genes, colony.values, scheme.ousted[k])
    for k in range(size):
        colony.merits[k] = merit(colony.values[k], direction)
    colony.tally[0].replacements += size - len(scheme.elite)


@inline
def _copy(genes: Floats, values: Floats, source: int, to_genes: Floats, to_values: Floats, place: int) -> None:
    to_values[place] = values[source]
    for i in range(genes.shape[1]):
        to_genes[place, i] = genes[source, i]


class SimpleGA(GeneticAlgorithm):
    """The simple genetic algorithm: each generation's children replace the population."""

    name: ClassVar[str] = "simple"
    title: ClassVar[str] = "Simple"

    elitism: int = setting(
        1, "Elitism", "So many of the best survive, in place of the worst children.", ge=0, live=True, group="Algorithm"
    )

    @model_validator(mode="after")
    def _leaves_room_for_children(self) -> Self:
        if self.elitism >= self.population:
            raise InputError(f"elitism must be below the population of {self.population:,}, not {self.elitism:,}.")
        return self

    def _scheme(self, dimensions: int) -> Generational:
        elite, ousted = np.empty((2, self.elitism), np.int64)
        return Generational(elite, ousted, np.empty((self.elitism, dimensions)), np.empty(self.elitism))
