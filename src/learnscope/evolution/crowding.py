"""Deterministic crowding (Mahfoud, 1992): a child duels with the parent that it resembles."""

from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.random import Generator

from learnscope.core.arrays import Ints
from learnscope.core.errors import InputError
from learnscope.core.learner import State
from learnscope.evolution import generations
from learnscope.evolution.algorithm import GeneticAlgorithm
from learnscope.evolution.colony import admit, distance, size_of
from learnscope.evolution.mating import Mating, Told
from learnscope.evolution.replace_phase import tell_duels


class Duels(NamedTuple):
    rivals: Ints  # the parents that the last two children met


@generations.after_matings.register
def replace(scheme: Duels, world: generations.World, first: int, end: int, rng: Generator) -> None:
    """Children and parents are matched in the way with the smaller total distance."""
    colony, rows, space = world.colony, world.colony.rows, world.space
    for mating in colony.matings[first:end]:
        a, b = mating.place, mating.place + 1
        p, q = colony.parents[a - size_of(colony), 0], colony.parents[a - size_of(colony), 1]
        straight = distance(rows[a], rows[p], space) + distance(rows[b], rows[q], space)
        crosswise = distance(rows[a], rows[q], space) + distance(rows[b], rows[p], space)
        scheme.rivals[0], scheme.rivals[1] = (p, q) if straight <= crosswise else (q, p)
        for k in range(2):
            if colony.merits[a + k] > colony.merits[scheme.rivals[k]]:
                admit(colony, a + k, scheme.rivals[k])


class Crowding(GeneticAlgorithm):
    """Everyone is paired at random, and a child replaces its nearer parent if it is better."""

    name: ClassVar[str] = "crowding"
    title: ClassVar[str] = "Crowding"

    def _broods(self) -> list[tuple[int, int, int]]:
        return [(0, self.population, self.population // 2 * 2)]  # of an odd number, one sits out

    def _checked_parents(self, state: State, given: Any) -> list[int]:
        parents = super()._checked_parents(state, given)
        if parents[0] == parents[1]:
            raise InputError("Crowding pairs two different members.")
        mated = state["parents"][: 2 * state["clock"][0].cursor]
        for ordinal, parent in zip(("first", "second"), parents, strict=True):
            if parent in mated:
                raise InputError(f"Crowding pairs each member once a generation, and the {ordinal} parent has mated.")
        return parents

    def _own_state(self) -> State:
        return {"rivals": np.zeros(2, np.int64)}

    def _scheme(self, state: State) -> Duels:
        return Duels(state["rivals"])

    def tell_replacement(self, mating: Mating) -> Told:
        return tell_duels(mating, replace)
