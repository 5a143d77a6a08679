"""A population as `Run` and the views read it, and individuals that are put into it by hand."""

from typing import Any

import numpy as np

from learnscope.core.arrays import Floats, Ints, finite_array
from learnscope.core.capabilities import Best, Brood, Members, Newcomers
from learnscope.core.errors import InputError
from learnscope.core.learner import State
from learnscope.evolution import fitness, selection, statistics
from learnscope.evolution.choices import is_list
from learnscope.evolution.colony import DRAWN, STALE, Colony
from learnscope.evolution.genomes import encode, read_bits
from learnscope.evolution.layout import COUNTS, LaidOut, colony_of
from learnscope.evolution.objectives import Objective


class Populated(LaidOut):
    def get_population(self, state: State) -> tuple[Floats, Floats]:
        size, dimensions = self.population, len(state["best_point"])
        return state["rows"][:size, -dimensions:].copy(), state["values"][:size].copy()

    def get_best(self, state: State) -> Best:
        return Best(state["best_point"].copy(), float(state["tally"][0].best_value))

    def get_counts(self, state: State) -> dict[str, int]:
        return {name: int(state["tally"][0][name]) for name in COUNTS}

    def members(self, state: State, problem: Objective) -> Members:
        return self._members(self._prepared(state, problem), state, problem)

    def _prepared(self, state: State, problem: Objective) -> Colony:
        """With the fitness and the wheels that selection would work from. The state stays as it is."""
        colony = colony_of(state | {name: state[name].copy() for name in ("fitness", "wheel", "pool")})
        operators, space = self._operators(), self._space(problem)
        for first, end in self.deme_rows():
            selection.prepare(colony, operators, space, first, end)
        return colony

    def _members(self, colony: Colony, state: State, problem: Objective) -> Members:
        operators, demes = self._operators(), self.deme_rows()
        size, genes = self.population, self._genes(problem)
        bits = (
            colony.rows[:size, :genes].reshape(size, problem.dimensions, -1).copy() if self.genome == "binary" else None
        )
        return Members(
            *self.get_population(state),
            np.maximum(colony.fitness[:size], 0),
            np.hstack([selection.chances(colony, operators, first, end) for first, end in demes]),
            np.repeat(np.arange(len(demes)), [end - first for first, end in demes]),
            bits,
        )

    def fitness_at(self, state: State, problem: Objective, points: Floats, values: Floats) -> Floats:
        space, size, found = self._space(problem), self.population, np.empty(len(points))
        merits = np.where(np.isfinite(values), space.direction * values, -np.inf)
        fitness.weigh(points, merits, state["rows"][:size], state["merits"][:size], self._operators(), space, found)
        return np.where(found < 0, np.nan, found)

    def brood(self, state: State) -> Brood:
        clock, dimensions = state["clock"][0], len(state["best_point"])
        done = state["matings"][: clock.cursor or len(state["matings"]) * bool(clock.rounds)]
        count = int(done["children"].sum())
        children = state["rows"][self.population : self.population + count, -dimensions:]
        return Brood(children, state["ancestors"][state["parents"][:count], -dimensions:])

    def check_individuals(self, state: State, problem: Objective, points: object, whole: bool) -> Newcomers:
        step, places = state["clock"][0].step, np.arange(self.population)
        rows = self._typed_rows(problem, points, whole)
        if not whole:  # one that was just placed is spared, or each click would undo the last
            places = np.lexsort((state["merits"][places], state["placed_at"] == step))[:1]
        spent = 0 if whole and not step else self.get_counts(state)["evaluations"]
        if self.evaluations and spent + len(rows) > self.evaluations:
            raise InputError(f"Evaluating new individuals would exceed the plan of {self.evaluations:,} evaluations.")
        return self._evaluated(problem, places, rows)

    def _typed_rows(self, problem: Objective, given: Any, whole: bool) -> Floats:
        """From points, or from strings of bits."""
        texts = given if whole else [given]
        if is_list(texts) and len(texts) and all(isinstance(text, str) for text in texts):
            if whole and len(texts) != self.population:
                raise InputError(f"The population has {self.population:,} members, not {len(texts):,}.")
            return read_bits(texts, self._space(problem))
        if whole:
            points = finite_array(given, "The population", (self.population, problem.dimensions))
        else:
            points = finite_array(given, "The point", (problem.dimensions,))[None]
        if (outside := np.flatnonzero(((points < problem.low) | (points > problem.high)).any(axis=1))).size:
            raise InputError(f"{f'Individual {outside[0] + 1}' if whole else 'The point'} lies outside the bounds.")
        return encode(points, self._space(problem))

    def _evaluated(self, problem: Objective, places: Ints, rows: Floats) -> Newcomers:
        return Newcomers(places, rows, problem.values(rows[:, -problem.dimensions :]))

    def put_individuals(self, state: State, problem: Objective, newcomers: Newcomers) -> None:
        """With a whole new population, the children that were bred from the old one are dropped."""
        colony, places = colony_of(state), newcomers.places
        step, whole = state["clock"][0].step, len(places) == self.population
        if whole and not step and np.isfinite(newcomers.values).any():  # the run begins with these
            state["tally"][["best_value", "worst_merit", "evaluations"]] = (np.nan, np.inf, 0)
        colony.rows[places], colony.values[places] = newcomers.rows, newcomers.values
        state["placed_at"][places] = -1 if whole else step
        statistics.note_values(colony, self._space(problem), int(places[0]), int(places[-1]) + 1)
        state["tally"]["idle"], state["choices"][:] = 1, DRAWN
        if whole or self._operators().selection != selection.EVERYONE:  # who is paired with whom does not depend on it
            state["tally"]["prepared_for"] = STALE
        if whole:
            state["clock"]["cursor"] = 0
        if not step:
            state["tally"][["noted", "online", "offline"]] = 0
            statistics.note_generation(colony)
