"""The simple genetic algorithm (Goldberg, 1989): each generation's children replace their parents."""

from typing import ClassVar, NamedTuple, Self

import numpy as np
from numpy.random import Generator
from pydantic import model_validator

from learnscope.core.arrays import Ints
from learnscope.core.errors import InputError
from learnscope.core.learner import State
from learnscope.core.settings import setting
from learnscope.evolution import generations
from learnscope.evolution.algorithm import Selecting
from learnscope.evolution.colony import Operators, admit, size_of
from learnscope.evolution.mating import Mating, Told
from learnscope.evolution.ranking import BEST, WORST, find
from learnscope.evolution.replace_phase import tell_generational


class Generational(NamedTuple):
    numbers: Ints  # of all rows
    elite: Ints  # room for the rows of the best parents
    ousted: Ints  # and of as many of the worst children
    stays: Ints  # room to mark both


@generations.after_generation.register
def replace(scheme: Generational, world: generations.World, rng: Generator) -> None:
    """The elite stay where they are. All children but the worst few fill the other places, in order."""
    colony, size = world.colony, size_of(world.colony)
    find(BEST, colony.merits, scheme.numbers[:size], scheme.elite, rng.random())
    find(WORST, colony.merits, scheme.numbers[size:], scheme.ousted, rng.random())
    for k in range(len(scheme.elite)):
        scheme.stays[scheme.elite[k]] = scheme.stays[scheme.ousted[k]] = 1
    child = size
    for place in range(size):
        if not scheme.stays[place]:
            while scheme.stays[child]:
                child += 1
            admit(colony, child, place)
            child += 1
    for k in range(len(scheme.elite)):
        scheme.stays[scheme.elite[k]] = scheme.stays[scheme.ousted[k]] = 0


class SimpleGA(Selecting):
    """The simple genetic algorithm: each generation's children replace the population."""

    name: ClassVar[str] = "simple"
    title: ClassVar[str] = "Simple"

    elitism: int = setting(
        1, "Elitism", "So many of the best survive, in place of the worst children.", ge=0, live=True, group="Algorithm"
    )
    survivors: bool = setting(
        False,
        "Survivors",
        "With the crossover rate k, exactly k N are bred and the other selected ones pass on.",
        live=True,
    )

    @model_validator(mode="after")
    def _leaves_room_for_children(self) -> Self:
        if self.elitism >= self.population:
            raise InputError(f"elitism must be below the population of {self.population:,}, not {self.elitism:,}.")
        return self

    def _operators(self) -> Operators:
        return (
            super()._operators()._replace(bred=round(self.crossover_rate * self.population) if self.survivors else -1)
        )

    def _scheme(self, state: State) -> Generational:
        elite, ousted = np.empty((2, self.elitism), np.int64)
        return Generational(np.arange(2 * self.population), elite, ousted, np.zeros(2 * self.population, np.int64))

    def tell_replacement(self, mating: Mating) -> Told:
        return tell_generational(mating, self.elitism, replace)
