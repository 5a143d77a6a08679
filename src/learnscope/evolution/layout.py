"""How a genetic algorithm's settings become the arrays and records that its kernels work on."""

from typing import ClassVar, get_args

import numpy as np

from learnscope.core import limits
from learnscope.core.arrays import Array, Record, records
from learnscope.core.clock import new_clock
from learnscope.core.learner import Learner, State
from learnscope.evolution import fitness, selection
from learnscope.evolution.choices import Choices
from learnscope.evolution.colony import Colony, Operators, Space
from learnscope.evolution.crossover import Crossover
from learnscope.evolution.generations import World
from learnscope.evolution.mutation import Mutation
from learnscope.evolution.objectives import Objective
from learnscope.evolution.options import BreedingOptions

COUNTS = ("evaluations", "selections", "crossovers", "mutations", "replacements")


class LaidOut(BreedingOptions, Learner):
    matings_at_once: ClassVar[int] = limits.POPULATION

    def _broods(self) -> list[tuple[int, int, int]]:
        """For each deme: its first row, the row after its last, and its children in a generation."""
        return [(0, self.population, self.population)]

    def _litter(self) -> int:
        return 2

    def _own_state(self) -> State:
        return {}

    def _contestants(self) -> int:
        return 1

    def deme_rows(self) -> list[tuple[int, int]]:
        return [(first, end) for first, end, _ in self._broods()]

    def blank_state(self, problem: Objective) -> State:
        size, genes = self.population, self._genes(problem)
        width = genes + problem.dimensions * (self.genome == "binary")
        counters = dict.fromkeys((*COUNTS, "idle", "noted", "prepared_for", "pool_left"), np.int64)
        return {
            "clock": new_clock(),
            "rows": np.zeros((2 * size, width)),
            **{name: np.zeros(2 * size) for name in ("values", "merits", "fitness")},
            "ancestors": np.zeros((size, width)),
            "matings": self._matings(),
            "best_point": np.zeros(problem.dimensions),
            "placed_at": np.full(size, -1, np.int64),  # the step at which each was last put there by hand
            "tally": records(best_value=float, worst_merit=float, online=float, offline=float, **counters),
            "choices": Choices().written(genes),
            "wheel": np.zeros(size),
            **{name: np.zeros(size, np.int64) for name in ("pool", "fates")},
            "parents": np.zeros((size, 2), np.int64),
            "contestants": np.zeros((2, self._contestants()), np.int64),
            "crossing": records(happened=np.bool_, cut=np.int64, second_cut=np.int64, weight=float),
            **{name: np.zeros((2, genes)) for name in ("crossed", "draws")},
            **self._own_state(),
        }

    def _genes(self, problem: Objective) -> int:
        return problem.dimensions * (self.bits if self.genome == "binary" else 1)

    def _matings(self) -> Array:
        litter, parts, place = self._litter(), [], self.population
        for first, end, children in self._broods():
            born = np.arange(0, children, litter)
            part = records(len(born), place=np.int64, children=np.int64, first=np.int64, end=np.int64)
            part["place"], part["children"], part["first"], part["end"] = (
                place + born,
                np.minimum(litter, children - born),
                first,
                end,
            )
            parts.append(part)
            place += children
        return np.concatenate(parts, dtype=parts[0].dtype)

    def _space(self, problem: Objective) -> Space:
        bits = self.bits if self.genome == "binary" else 0
        return Space(problem.low, problem.high, 1.0 if problem.maximize else -1.0, bits, self.gray)

    def _operators(self) -> Operators:
        return Operators(
            selection=selection.EVERYONE,
            best_wins=1.0,
            scaling=fitness.NONE,
            scaling_constant=1.0,
            sharing_radius=0.0,
            sharing_power=1.0,
            crossover=get_args(Crossover).index(self.crossover),
            crossover_rate=self.crossover_rate,
            bred=-1,
            mutation=get_args(Mutation).index(self.mutation),
            mutation_rate=self.mutation_rate or 0.0,
            mutation_size=self.mutation_size,
            per_individual=self.mutation_unit == "individual",
        )

    def _world(self, state: State, problem: Objective) -> World:
        space = self._space(problem)
        return World(
            colony=colony_of(state),
            operators=self._operators(),
            space=space,
            clock=state["clock"],
            at_once=self.matings_at_once,
            target_merit=np.inf if self.target_value is None else space.direction * self.target_value,
            patience=self.patience or 2**62,
            least_diversity=-1.0 if self.min_diversity is None else self.min_diversity,
        )


def next_mating(state: State) -> Record:
    return state["matings"][state["clock"][0].cursor]


def colony_of(state: State) -> Colony:
    return Colony(*(state[name] for name in Colony._fields))
