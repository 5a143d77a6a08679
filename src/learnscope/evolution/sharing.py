"""Fitness sharing (Goldberg and Richardson, 1987): neighbours split their fitness, so that niches last."""

from typing import ClassVar, NamedTuple, Self

import numpy as np
from numpy.random import Generator
from pydantic import model_validator

from learnscope.core import limits
from learnscope.core.arrays import Array, Floats
from learnscope.core.chance import below
from learnscope.core.learner import State
from learnscope.core.settings import setting
from learnscope.evolution import generations
from learnscope.evolution.colony import Operators, size_of
from learnscope.evolution.fitness import Scaling, fitness_of, niche_count, scale_of, share
from learnscope.evolution.mating import Mating, Told
from learnscope.evolution.options import constant_setting, scaling_setting, selection_setting
from learnscope.evolution.replace_phase import tell_sharing
from learnscope.evolution.selection import Selection
from learnscope.evolution.steady_state import SteadyState, fill_gaps


class Niches(NamedTuple):
    fitness: Floats  # room for f and m of the parents and their children
    counts: Floats
    is_dropped: Array


@generations.after_generation.register
def replace(scheme: Niches, world: generations.World, rng: Generator) -> None:
    """Drop the lowest f/m and update m, one at a time, or a whole niche would vanish at once. The best stays."""
    colony, operators, space, f, m = world.colony, world.operators, world.space, scheme.fitness, scheme.counts
    rows, merits, best = colony.rows[: len(f)], colony.merits[: len(f)], 0
    scale = scale_of(merits, operators, space.direction)
    for k in range(len(f)):
        f[k], m[k] = fitness_of(merits[k], scale), niche_count(rows[k], rows, operators, space)
        best = k if merits[k] > merits[best] else best
    for _ in range(len(f) - size_of(colony)):
        weakest, least, start = -1, np.inf, below(len(f), rng)  # where the search starts breaks ties
        for turn in range(start - len(f), start):
            k = turn + len(f) * (turn < 0)
            if not scheme.is_dropped[k] and k != best and f[k] / m[k] < least:
                weakest, least = k, f[k] / m[k]
        scheme.is_dropped[weakest], f[weakest] = True, least
        for k in range(len(f)):
            m[k] -= share(rows[k], rows[weakest], operators, space)
    fill_gaps(colony, scheme.is_dropped, 0, size_of(colony), len(f))
    for child in range(len(f) - size_of(colony)):  # the wheel is spent, and keeps the f/m of each who had to go
        colony.wheel[child] = f[colony.fates[child] if colony.fates[child] >= 0 else size_of(colony) + child]


class Sharing(SteadyState):
    """Steady state on shared fitness, which holds several optima at once."""

    name: ClassVar[str] = "sharing"
    title: ClassVar[str] = "Sharing"

    # Replacement alone gives pressure enough; selecting the parents too loses a niche in one run of ten.
    selection: Selection = selection_setting("uniform")
    fitness_scaling: Scaling = scaling_setting("power")
    scaling_constant: float = constant_setting(30.0)
    sharing_radius: float = setting(
        0.25,
        "Sharing radius",
        "Individuals nearer than this share their fitness. Each axis counts as 1 long.",
        symbol="σ",
        ge=1e-12,
        le=100,
        live=True,
        group="Algorithm",
        stops=(0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.5),
    )
    sharing_power: float = setting(
        1.0, "Sharing power", "Two at the distance d share 1 − (d/σ)^α.", symbol="α", gt=0, le=100, live=True
    )

    @property
    def weighs_fitness(self) -> bool:
        return True

    @model_validator(mode="after")
    def _is_small_enough(self) -> Self:
        limits.check("A population with sharing", self.population, "individuals", limits.SHARING_POPULATION)
        return self

    def niche_radius(self) -> float:
        return self.sharing_radius

    def _operators(self) -> Operators:
        return super()._operators()._replace(sharing_radius=self.sharing_radius, sharing_power=self.sharing_power)

    def _scheme(self, state: State) -> Niches:
        count = self.population + self._broods()[0][2]
        return Niches(np.empty(count), np.empty(count), np.zeros(count, bool))

    def tell_replacement(self, mating: Mating) -> Told:
        return tell_sharing(mating, replace, fill_gaps)
