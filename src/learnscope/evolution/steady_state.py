"""The steady-state scheme: some children are added, and as many of the worst are dropped."""

from itertools import pairwise
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.random import Generator

from learnscope.core.arrays import Array, Ints
from learnscope.core.jit import inline
from learnscope.core.learner import State
from learnscope.core.settings import setting
from learnscope.evolution import generations
from learnscope.evolution.algorithm import Selecting
from learnscope.evolution.colony import Colony, admit, size_of
from learnscope.evolution.mating import Mating, Told
from learnscope.evolution.ranking import WORST, find, number_rows
from learnscope.evolution.replace_phase import tell_dropping


class Overlapping(NamedTuple):
    broods: Ints  # for each deme: its first row, the row after its last, and its number of children
    rows: Ints  # room for those of one deme and its children
    dropped: Ints  # and of the worst among them
    is_dropped: Array


@generations.after_generation.register
def replace(scheme: Overlapping, world: generations.World, rng: Generator) -> None:
    drop_the_worst(scheme, world.colony, rng)


@inline
def drop_the_worst(scheme: Overlapping, colony: Colony, rng: Generator) -> None:
    born = size_of(colony)
    for deme in range(len(scheme.broods)):
        first, end, count = scheme.broods[deme, 0], scheme.broods[deme, 1], scheme.broods[deme, 2]
        number_rows(scheme.rows[: end - first], first)
        number_rows(scheme.rows[end - first : end - first + count], born)
        find(WORST, colony.merits, scheme.rows[: end - first + count], scheme.dropped[:count], rng.random())
        for row in scheme.dropped[:count]:
            scheme.is_dropped[row] = True
        fill_gaps(colony, scheme.is_dropped, first, born, born + count)
        born += count


@inline
def fill_gaps(colony: Colony, is_dropped: Array, place: int, first_child: int, end_child: int) -> None:
    """The children that stay take the places of the parents that go. This clears the marks."""
    for child in range(first_child, end_child):
        if not is_dropped[child]:
            while not is_dropped[place]:
                place += 1
            admit(colony, child, place)
            is_dropped[place] = False
        is_dropped[child] = False


class SteadyState(Selecting):
    """Each generation breeds a share of the population, adds it, and drops as many of the worst."""

    name: ClassVar[str] = "steady-state"
    title: ClassVar[str] = "Steady state"

    replacement_share: float = setting(
        0.5,
        "Bred share",
        "The share of N that is bred in a generation.",
        gt=0,
        le=1,
        stops=(0.02, 0.05, 0.1, 0.25, 0.5, 0.75, 1),
    )

    def _deme_ends(self) -> list[int]:
        return [0, self.population]

    def _broods(self) -> list[tuple[int, int, int]]:
        return [
            (first, end, max(1, round(self.replacement_share * (end - first))))
            for first, end in pairwise(self._deme_ends())
        ]

    def _scheme(self, state: State) -> Any:
        rows, dropped = np.empty((2, 2 * self.population), np.int64)
        return Overlapping(np.array(self._broods(), np.int64), rows, dropped, np.zeros(2 * self.population, bool))

    def tell_replacement(self, mating: Mating) -> Told:
        return tell_dropping(mating, drop_the_worst, fill_gaps)
