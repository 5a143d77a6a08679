"""Demes: several steady-state populations, whose best now and then move on round a ring."""

from typing import ClassVar, NamedTuple, Self

import numpy as np
from numpy.random import Generator
from pydantic import model_validator

from learnscope.core.arrays import Ints
from learnscope.core.errors import InputError
from learnscope.core.learner import State
from learnscope.core.settings import setting
from learnscope.evolution import generations
from learnscope.evolution.colony import copy_individual
from learnscope.evolution.mating import Mating, Told
from learnscope.evolution.objectives import Objective
from learnscope.evolution.ranking import BEST, WORST, find, number_rows
from learnscope.evolution.replace_phase import tell_dropping, with_migration
from learnscope.evolution.steady_state import Overlapping, SteadyState, drop_the_worst, fill_gaps


class Islands(NamedTuple):
    each: Overlapping
    interval: int
    leaving: Ints  # (demes, migrants): the rows that were last copied from
    arriving: Ints  # and those of each deme that the copies went to
    migrated_at: Ints  # (1,): the generation


@generations.after_generation.register
def replace(scheme: Islands, world: generations.World, rng: Generator) -> None:
    colony, each, demes = world.colony, scheme.each, len(scheme.leaving)
    drop_the_worst(each, colony, rng)
    if world.clock[0].rounds % scheme.interval:
        return
    scheme.migrated_at[0] = world.clock[0].rounds
    for deme in range(demes):
        rows = each.rows[: each.broods[deme, 1] - each.broods[deme, 0]]
        number_rows(rows, each.broods[deme, 0])
        find(BEST, colony.merits, rows, scheme.leaving[deme], rng.random())
        for row in scheme.leaving[deme]:  # of equal ones, none both leaves and is replaced
            rows[row - each.broods[deme, 0]] = -1
        others = 0
        for row in rows:
            rows[others], others = row, others + (row >= 0)
        find(WORST, colony.merits, rows[:others], scheme.arriving[deme], rng.random())
    for deme in range(demes):
        for k in range(scheme.leaving.shape[1]):
            copy_individual(colony, scheme.leaving[deme, k], scheme.arriving[(deme + 1) % demes, k])


class Demes(SteadyState):
    """Several steady-state populations. At an interval, copies of each one's best replace the worst of the next."""

    name: ClassVar[str] = "demes"
    title: ClassVar[str] = "Demes"

    demes: int | None = setting(
        None,
        "Demes",
        "The population is divided among so many; 4 unless it is tiny.",
        ge=1,
        le=1000,
        group="Algorithm",
        stops=(1, 2, 3, 4, 5, 6, 8, 10),
    )
    migration_interval: int = setting(
        15,
        "Migrate every",
        "The generations between migrations.",
        ge=1,
        le=10**12,
        live=True,
        group="Algorithm",
        stops=(1, 2, 5, 10, 15, 20, 30, 50, 100),
    )
    migrants: int = setting(1, "Migrants", "How many leave each deme.", ge=0)

    @model_validator(mode="after")
    def _demes_are_large_enough(self) -> Self:
        if (smallest := self.population // (self.demes or 1)) < (needed := max(2, 2 * self.migrants)):
            raise InputError(
                f"A deme needs {needed} individuals, for two parents and twice its migrants, but gets {smallest}."
            )
        return self

    def completed(self, problem: Objective) -> Self:
        return super().completed(problem)._with_defaults(demes=min(4, self.population // max(2, 2 * self.migrants)))

    def migrations(self, state: State) -> tuple[int, Ints]:
        arriving = np.roll(state["arriving"], -1, axis=0)
        pairs = np.column_stack([state["leaving"].ravel(), arriving.ravel()])
        return int(state["migrated_at"][0]), pairs if state["migrated_at"][0] else pairs[:0]

    def _deme_ends(self) -> list[int]:
        count = self.demes or 1
        return [self.population * deme // count for deme in range(count + 1)]

    def _own_state(self) -> State:
        moves = {name: np.zeros((self.demes or 1, self.migrants), np.int64) for name in ("leaving", "arriving")}
        return moves | {"migrated_at": np.zeros(1, np.int64)}

    def _scheme(self, state: State) -> Islands:
        return Islands(
            super()._scheme(state), self.migration_interval, state["leaving"], state["arriving"], state["migrated_at"]
        )

    def tell_replacement(self, mating: Mating) -> Told:
        generation, pairs = self.migrations(mating.after)
        just_now = mating.ends_generation and generation == mating.after["clock"][0].rounds
        told = tell_dropping(mating, replace, drop_the_worst, fill_gaps)
        return with_migration(told, mating, pairs if just_now else pairs[:0], self.migration_interval)
