"""What the genetic algorithms have in common, on the Python side of their kernels."""

from abc import abstractmethod
from typing import Any, ClassVar, Self, get_args

import numpy as np
from numpy.random import Generator

from learnscope.core import limits
from learnscope.core.arrays import Array, Floats, Ints, Record, finite_array, records
from learnscope.core.capabilities import Best, Brood, Members, Newcomers
from learnscope.core.clock import new_clock
from learnscope.core.errors import InputError, quoted
from learnscope.core.explanation import Explanation, Focus
from learnscope.core.learner import Learner, State, copy_state
from learnscope.evolution import fitness, selection, statistics
from learnscope.evolution.breeding import STALE, ask
from learnscope.evolution.choices import Choices, checked_cuts, checked_mutations, checked_parents, is_list
from learnscope.evolution.colony import DRAWN, Colony, Operators, Space
from learnscope.evolution.crossover import Crossover
from learnscope.evolution.generations import World, evolve, next_batch, tell
from learnscope.evolution.genomes import encode, read_bits
from learnscope.evolution.mating import Mating, Told
from learnscope.evolution.mating_explanation import explain_mating
from learnscope.evolution.mutation import Mutation
from learnscope.evolution.objectives import Objective
from learnscope.evolution.options import USUAL_GENERATIONS, BreedingOptions, SelectingOptions

COUNTS = ("evaluations", "selections", "crossovers", "mutations", "replacements")
CORNER = 0.05  # of each range


class GeneticAlgorithm(BreedingOptions, Learner):
    step_name: ClassVar[str] = "mating"
    round_name: ClassVar[str] = "generation"
    metric_names: ClassVar[tuple[str, ...]] = statistics.METRICS
    matings_at_once: ClassVar[int] = limits.POPULATION

    @abstractmethod
    def _scheme(self, state: State) -> Any:
        """The NamedTuple for which this scheme registers its way of letting children in."""

    @abstractmethod
    def tell_replacement(self, mating: Mating) -> Told:
        """What becomes of the children of one mating."""

    def _broods(self) -> list[tuple[int, int, int]]:
        """For each deme: its first row, the row after its last, and its children in a generation."""
        return [(0, self.population, self.population)]

    def _litter(self) -> int:
        return 2

    def _own_state(self) -> State:
        return {}

    @property
    def follows_plan(self) -> bool:
        return self.generations is not None or self.evaluations is not None

    @property
    def bred_in_plan(self) -> int:
        """The evaluations that the planned generations take."""
        generations = USUAL_GENERATIONS if self.generations is None else self.generations
        return self.population + generations * sum(children for _, _, children in self._broods())

    def changes_for(self, name: str, value: Any) -> dict[str, Any]:
        """Another genome needs other operators."""
        afresh = {"crossover": None, "mutation": None, "mutation_rate": None, "gray": False}
        return {name: value} | (afresh if name == "genome" else {})

    def pose(self, subject: Any, seed: int, **options: Any) -> tuple[Self, Objective]:
        if not isinstance(subject, Objective):
            raise InputError(f"A genetic algorithm needs an objective, not {quoted(subject)}.")
        if options:
            raise InputError(f"{next(iter(options))} does not apply to a genetic algorithm.")
        self.check_problem(subject)
        return self.completed(subject), subject

    def check_problem(self, problem: Objective) -> None:
        limits.check("The population", self.population * self._genes(problem), "genes", limits.GENES)

    def is_sound(self, state: State, problem: Objective) -> bool:
        rows = (state[name] for name in ("pool", "parents", "leaving", "arriving") if name in state)
        tally = state["tally"][0]
        pool_fits = 0 <= tally.pool_left <= self.population - max(tally.prepared_for, 0)
        in_range = all(((own >= 0) & (own < self.population)).all() for own in rows)
        is_finite = np.isfinite(state["rows"]).all() and np.isfinite(tally.best_value)
        try:
            choices = Choices(**self.check_choices(state, problem, Choices.read(state["choices"])._asdict()))
        except InputError:
            return False
        return bool(
            pool_fits and in_range and is_finite and (choices.written(self._genes(problem)) == state["choices"]).all()
        )

    def completed(self, problem: Objective) -> Self:
        real = self.genome == "real"
        rate = 0.1 if self.mutation_unit == "individual" else float(f"{min(0.1, 1 / self._genes(problem)):.1g}")
        return self._with_defaults(
            crossover="blend" if real else "one-point", mutation="gaussian" if real else "flip", mutation_rate=rate
        )

    def start(self, problem: Objective, rng: Generator) -> State:
        size, space = self.population, self._space(problem)
        reach = (space.high - space.low) * (CORNER if self.start_population == "corner" else 1)
        points = np.minimum(space.low + reach * rng.random((size, problem.dimensions)), space.high)
        newcomers = self._evaluated(problem, np.arange(size), encode(points, space))
        if not np.isfinite(newcomers.values).any():
            raise InputError(
                f"The objective is not finite at any of the {size:,} starting points; "
                "check its bounds, or start with more points or elsewhere."
            )
        state = self.blank_state(problem)
        self.put_individuals(state, problem, newcomers)
        return state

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

    def learn(
        self, state: State, problem: Objective, rng: Generator, steps: int, curve: Floats, heed_stop: bool
    ) -> None:
        scheme, world = self._scheme(state), self._world(state, problem)
        if problem.formula is not None:
            program = problem.formula.program
            evolve(scheme, world, program, program.new_stack(), rng, steps, heed_stop, curve)
            return
        colony, clock = world.colony, state["clock"][0]
        last_step = int(clock.step) + steps
        while clock.step < last_step:
            kept, generator = copy_state(state), rng.bit_generator.state
            end, first_row, end_row = next_batch(world, last_step)
            ask(colony, world.operators, world.space, clock.cursor, end, rng)
            try:
                colony.values[first_row:end_row] = problem.values(colony.rows[first_row:end_row, -problem.dimensions :])
            except BaseException:  # the function failed or was interrupted, so these matings never were
                state.update(kept)
                rng.bit_generator.state = generator
                raise
            if tell(scheme, world, end, rng, curve) and heed_stop:
                return

    def measure(self, state: State, problem: Objective) -> Floats:
        metrics = np.empty(len(statistics.METRICS))
        statistics.measure(colony_of(state), self._space(problem), metrics)
        return metrics

    def explain(self, before: State, after: State, problem: Objective, focus: Focus | None) -> Explanation:
        colony = self._prepared(before, problem)
        members = self._members(colony, before, problem)
        operators, space = self._operators(), self._space(problem)
        mating = Mating(self, operators, space, problem, next_mating(before), colony, members, after)
        return explain_mating(mating, before["clock"][0], self.tell_replacement(mating))

    def round_length(self, problem: Objective) -> int:
        return sum(-(-children // self._litter()) for _, _, children in self._broods())

    def steps_left(self, state: State, problem: Objective) -> int:
        generation, cursor, plans = int(state["clock"][0].rounds), int(state["clock"][0].cursor), []
        if self.generations is not None or self.evaluations is None:
            planned = USUAL_GENERATIONS if self.generations is None else self.generations
            plans.append((planned - generation) * len(state["matings"]))
        if self.evaluations is not None:
            costs = np.cumsum(state["matings"]["children"])
            budget = (
                self.evaluations - self.get_counts(state)["evaluations"] + (int(costs[cursor - 1]) if cursor else 0)
            )
            whole, rest = divmod(budget, int(costs[-1]))
            plans.append(whole * len(costs) + int(np.searchsorted(costs, rest, side="right")))
        return min(plans) - cursor

    def adjust(self, state: State, problem: Objective, changed: frozenset[str]) -> None:
        state["choices"][:] = DRAWN  # they were made for the settings as they were
        if "tournament_size" in changed:
            state["contestants"] = np.zeros((2, self._contestants()), np.int64)
        if changed & {*SelectingOptions.model_fields, "sharing_radius", "sharing_power"}:
            state["tally"]["prepared_for"] = STALE

    def stop_rule(self) -> str:
        return "the target value is reached"

    def remarks(self, state: State, problem: Objective) -> list[str]:
        genes, remarks = self._genes(problem), []
        if not np.isfinite(state["values"][: self.population]).any():
            remarks.append("No individual has a finite value now.")
        if genes == 1 and self.crossover in ("one-point", "two-point", "even-odd"):
            remarks.append(f"With a single gene, {self.crossover} crossover only copies the parents.")
        if genes == 2 and self.crossover == "two-point":
            remarks.append("With two genes there is one place to cut, so two-point crossover acts as one-point.")
        if genes == 1 and self.mutation == "swap":
            remarks.append("With a single gene, swap mutation changes nothing.")
        if self.evaluations is not None and self.steps_left(state, problem) <= 0:
            remarks.append(f"The plan of {self.evaluations:,} evaluations is spent.")
        return remarks

    # The population, for `Run` and the views

    def get_population(self, state: State) -> tuple[Floats, Floats]:
        return state["rows"][: self.population, -len(state["best_point"]) :].copy(), state["values"][
            : self.population
        ].copy()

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

    def deme_rows(self) -> list[tuple[int, int]]:
        return [(first, end) for first, end, _ in self._broods()]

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

    def get_best(self, state: State) -> Best:
        return Best(state["best_point"].copy(), float(state["tally"][0].best_value))

    def get_counts(self, state: State) -> dict[str, int]:
        return {name: int(state["tally"][0][name]) for name in COUNTS}

    # Matings by hand

    def check_choices(self, state: State, problem: Objective, choices: dict[str, Any]) -> dict[str, Any]:
        parents, cuts, mutated = map(choices.get, Choices._fields)
        genes, children = self._genes(problem), int(next_mating(state).children)
        return Choices(
            None if parents is None else self._checked_parents(state, parents),
            None if cuts is None else checked_cuts(cuts, self, genes),
            None if mutated is None else checked_mutations(mutated, self, genes, children),
        )._asdict()

    def put_choices(self, state: State, problem: Objective, choices: dict[str, Any]) -> None:
        state["choices"][:] = Choices(**choices).written(self._genes(problem))

    def _checked_parents(self, state: State, given: Any) -> list[int]:
        return checked_parents(given, self.population, next_mating(state))

    def _evaluated(self, problem: Objective, places: Ints, rows: Floats) -> Newcomers:
        return Newcomers(places, rows, problem.values(rows[:, -problem.dimensions :]))

    def _genes(self, problem: Objective) -> int:
        return problem.dimensions * (self.bits if self.genome == "binary" else 1)

    def _contestants(self) -> int:
        return 1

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


class Selecting(GeneticAlgorithm, SelectingOptions):
    """The schemes that choose their parents by fitness."""

    def _contestants(self) -> int:
        return self.tournament_size

    def _operators(self) -> Operators:
        return (
            super()
            ._operators()
            ._replace(
                selection=get_args(selection.Selection).index(self.selection),
                best_wins=self.tournament_probability,
                scaling=get_args(fitness.Scaling).index(self.fitness_scaling if self.weighs_fitness else "none"),
                scaling_constant=self.scaling_constant,
            )
        )


def next_mating(state: State) -> Record:
    return state["matings"][state["clock"][0].cursor]


def colony_of(state: State) -> Colony:
    return Colony(*(state[name] for name in Colony._fields))
