"""What the genetic algorithms have in common: their start, their plan and their steps."""

from abc import abstractmethod
from collections import deque
from collections.abc import Callable
from typing import Any, ClassVar, Self, get_args

import numpy as np
from numpy.random import Generator

from learnscope.core import limits
from learnscope.core.arrays import Floats
from learnscope.core.clock import STALLED
from learnscope.core.errors import InputError, quoted
from learnscope.core.explanation import Explanation, Focus
from learnscope.core.learner import State, copy_state
from learnscope.core.numbers import counted, show
from learnscope.evolution import fitness, selection, statistics
from learnscope.evolution.breeding import ask
from learnscope.evolution.choices import Choices, checked_cuts, checked_mutations, checked_parents
from learnscope.evolution.colony import DRAWN, STALE, Operators
from learnscope.evolution.generations import evolve, next_batch, tell
from learnscope.evolution.genomes import encode
from learnscope.evolution.individuals import Populated
from learnscope.evolution.layout import colony_of, next_mating
from learnscope.evolution.mating import Mating, Told
from learnscope.evolution.mating_explanation import explain_mating
from learnscope.evolution.objectives import Objective
from learnscope.evolution.options import USUAL_GENERATIONS, SelectingOptions

CORNER = 0.05  # of each range


class GeneticAlgorithm(Populated):
    step_name: ClassVar[str] = "mating"
    round_name: ClassVar[str] = "generation"
    metric_names: ClassVar[tuple[str, ...]] = statistics.METRICS

    @abstractmethod
    def _scheme(self, state: State) -> Any:
        """The NamedTuple for which this scheme registers its way of letting children in."""

    @abstractmethod
    def tell_replacement(self, mating: Mating) -> Told:
        """What becomes of the children of one mating."""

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

    def learn(
        self, state: State, problem: Objective, rng: Generator, steps: int, curve: Floats, heed_stop: bool
    ) -> None:
        if problem.formula is not None:
            scheme, world, program = self._scheme(state), self._world(state, problem), problem.formula.program
            evolve(scheme, world, program, program.new_stack(), rng, steps, heed_stop, curve)
            return

        def evolve_with(evaluate: Callable[[Floats], Floats], last_step: int) -> None:
            scheme, world, clock = self._scheme(state), self._world(state, problem), state["clock"][0]
            while clock.step < last_step:
                end, first_row, end_row = next_batch(world, last_step)
                ask(world.colony, world.operators, world.space, clock.cursor, end, rng)
                state["values"][first_row:end_row] = evaluate(state["rows"][first_row:end_row, -problem.dimensions :])
                if tell(scheme, world, end, rng, curve) and heed_stop:
                    return

        def answer(points: Floats) -> Floats:
            answers.append(problem.values(points))
            return answers[-1]

        kept, generator, answers = copy_state(state), rng.bit_generator.state, deque[Floats]()
        try:
            evolve_with(answer, int(state["clock"][0].step) + steps)
        except BaseException:
            # The function failed or was interrupted amid some matings. Those before them are done again from its
            # answers, since a copy of the state before each mating would cost far more than the mating.
            reached = int(state["clock"][0].step)
            state.update(kept)
            rng.bit_generator.state = generator
            evolve_with(lambda _: answers.popleft(), reached)
            raise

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
        return remarks + (self._why_stalled(state, problem) if state["clock"][0].verdict == STALLED else [])

    def _why_stalled(self, state: State, problem: Objective) -> list[str]:
        reasons, diversity = [], statistics.diversity(colony_of(state), self._space(problem))
        idle = int(state["tally"][0].idle) - 1  # which counts the generation under way
        if self.patience is not None and idle >= self.patience:
            reasons.append(f"The best has not improved for {counted(idle, 'generation')}.")
        if self.min_diversity is not None and diversity <= self.min_diversity:
            reasons.append(f"The diversity is down to {show(diversity)}.")
        return reasons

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
