"""The incremental scheme: each mating's children go straight into the population."""

from typing import ClassVar, Literal, NamedTuple, get_args

import numpy as np
from numpy.random import Generator

from learnscope.core.arrays import Floats, Ints
from learnscope.core.capabilities import Brood
from learnscope.core.chance import below
from learnscope.core.jit import inline
from learnscope.core.learner import State
from learnscope.core.settings import setting
from learnscope.evolution import generations
from learnscope.evolution.algorithm import Selecting
from learnscope.evolution.colony import TOUCHED, Colony, admit, size_of
from learnscope.evolution.knockout import enter, knockout, take_worst
from learnscope.evolution.mating import Mating, Told
from learnscope.evolution.replace_phase import tell_insertion

Replaces = Literal["worst", "parent", "random"]
THE_WORST, A_PARENT, ANYONE = range(3)


class OneByOne(NamedTuple):
    replaces: int
    tree: Floats  # see `knockout`
    places: Ints  # room for two rows


@generations.after_matings.register
def replace(scheme: OneByOne, world: generations.World, first: int, end: int, rng: Generator) -> None:
    colony, mating, size = world.colony, world.colony.matings[first], size_of(world.colony)
    places = scheme.places[: mating.children]
    seeks_worst = scheme.replaces == THE_WORST and size > len(places)
    if seeks_worst:
        start = below(size, rng)  # where the search starts breaks ties
        for k in range(len(places) - 1, -1, -1):  # the last child gets the very worst
            places[k] = take_worst(scheme.tree, start)
    for k in range(len(places)):
        if scheme.replaces == A_PARENT:
            places[k] = colony.parents[mating.place - size, k]
        elif scheme.replaces == ANYONE:
            places[k] = below(size, rng) if k == 0 else (places[0] + 1 + below(size - 1, rng)) % size
        elif size == len(places):  # of just two, the better is spared each time
            places[k] = colony.merits[1] < colony.merits[0]
        if scheme.replaces != A_PARENT or _takes_its_parent(colony, mating.place, len(places), k):
            admit(colony, mating.place + k, places[k])
        else:
            colony.fates[mating.place - size + k] = -1
        if seeks_worst:
            enter(scheme.tree, places[k], colony.merits[places[k]])
    colony.tally[0].prepared_for = TOUCHED


@inline
def _takes_its_parent(colony: Colony, first_child: int, children: int, k: int) -> bool:
    """A parent that was drawn twice has one place to give, and the better child takes it."""
    parents = colony.parents[first_child - size_of(colony)]
    if children == 1 or parents[0] != parents[1]:
        return True
    return bool(k == int(colony.merits[first_child + 1] > colony.merits[first_child]))


class Incremental(Selecting):
    """After each mating its children go straight in. N children count as a generation."""

    name: ClassVar[str] = "incremental"
    title: ClassVar[str] = "Incremental"
    matings_at_once: ClassVar[int] = 1

    children: int = setting(2, "Children", "Of each mating.", ge=1, le=2, stops=(1, 2))
    replaces: Replaces = setting("worst", "Replaces", "Whose place a child takes.", live=True, group="Algorithm")

    def _litter(self) -> int:
        return self.children

    def _scheme(self, state: State) -> OneByOne:
        tree = knockout(state["merits"][: self.population])
        return OneByOne(get_args(Replaces).index(self.replaces), tree, np.empty(2, np.int64))

    def brood(self, state: State) -> Brood:
        """A parent may be younger than the generation: the last child that took its row before the mating."""
        children, ancestors = super().brood(state)
        count, born = len(children), np.arange(len(children))
        rows, before = state["parents"][:count], born - born % self.children
        arrivals = np.sort(np.r_[-1, state["fates"][:count] * count + born])  # by row, and then by birth
        last = arrivals[np.searchsorted(arrivals, rows * count + before[:, None]) - 1] - rows * count
        return Brood(children, np.where(last[..., None] >= 0, children[np.maximum(last, 0)], ancestors))

    def tell_replacement(self, mating: Mating) -> Told:
        return tell_insertion(mating, self.replaces, replace, *[take_worst] * (self.replaces == "worst"))
