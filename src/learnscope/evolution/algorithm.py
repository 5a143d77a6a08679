"""What the genetic algorithms have in common, on the Python side of their kernels."""

from abc import abstractmethod
from typing import Any, ClassVar, Literal, Self

import numpy as np
from numpy.random import Generator
from pydantic import model_validator

from learnscope.core import limits
from learnscope.core.arrays import Floats, finite_array, records
from learnscope.core.capabilities import Best
from learnscope.core.clock import new_clock
from learnscope.core.errors import InputError, quoted
from learnscope.core.explanation import Explanation
from learnscope.core.learner import Learner, State
from learnscope.core.settings import setting
from learnscope.evolution.breeding import Colony, Goal, Operators
from learnscope.evolution.generations import METRICS, evolve, judge, measure
from learnscope.evolution.mating_explanation import explain_mating
from learnscope.evolution.objectives import Objective

COUNTS = ("evaluations", "selections", "crossovers", "mutations", "replacements")
USUAL_GENERATIONS = 100
_CHANCES = (0, 0.01, 0.02, 0.05, *(tenth / 10 for tenth in range(1, 10)), 0.95, 1)


def _never(settings: Any) -> bool:
    return False


class GeneticAlgorithm(Learner):
    step_name: ClassVar[str] = "mating"
    round_name: ClassVar[str] = "generation"
    metric_names: ClassVar[tuple[str, ...]] = METRICS

    population: int = setting(
        100,
        "Population",
        "The number of individuals.",
        symbol="N",
        ge=2,
        le=limits.POPULATION,
        group="Algorithm",
        stops=(2, 4, 6, 10, 20, 30, 50, 80, 100, 150, 200, 300, 500, 1000, 2000),
    )
    generations: int | None = setting(
        None,
        "Generations",
        f"The planned length; {USUAL_GENERATIONS} unless given.",
        ge=0,
        le=10**12,
        live=True,
        shown=_never,
    )
    evaluations: int | None = setting(
        None, "Evaluations", "A plan in evaluations, which is never exceeded.", ge=2, le=10**15, live=True, shown=_never
    )
    genome: Literal["real"] = setting("real", "Genome", "How a point is written in genes.", group="Algorithm")
    selection: Literal["tournament"] = setting(
        "tournament", "Selection", "How parents are chosen.", live=True, group="Operators"
    )
    tournament_size: int = setting(
        2,
        "Tournament size",
        "How many are drawn to compete.",
        symbol="k",
        ge=1,
        le=1000,
        live=True,
        group="Operators",
        stops=(1, 2, 3, 4, 5, 7, 10, 20),
    )
    tournament_probability: float = setting(
        1.0,
        "Best wins",
        "The chance that a tournament's best wins it.",
        symbol="p",
        ge=0,
        le=1,
        live=True,
        stops=_CHANCES,
    )
    crossover: Literal["blend"] = setting("blend", "Crossover", "How parents are mixed.", live=True, group="Operators")
    crossover_rate: float = setting(
        0.9,
        "Crossover rate",
        "The chance that two parents are crossed, not copied.",
        ge=0,
        le=1,
        live=True,
        group="Operators",
        stops=_CHANCES,
    )
    mutation: Literal["gaussian"] = setting("gaussian", "Mutation", "How a gene changes.", live=True, group="Operators")
    mutation_rate: float = setting(
        0.1,
        "Mutation rate",
        "The chance that each gene of a child mutates.",
        ge=0,
        le=1,
        live=True,
        group="Operators",
        stops=_CHANCES,
    )
    mutation_size: float = setting(
        0.05,
        "Mutation size",
        "The deviation of a mutation's step, as a share of the gene's range.",
        symbol="σ",
        ge=0,
        le=10,
        live=True,
        group="Operators",
        stops=(0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5),
    )
    target_value: float | None = setting(
        None, "Stop at value", "Stop when the best value is at least this good.", live=True, unset="never"
    )

    @model_validator(mode="after")
    def _plan_is_possible(self) -> Self:
        if self.evaluations is not None and self.evaluations < self.population:
            raise InputError(f"evaluations must be at least {self.population:,}, which the first population takes.")
        return self

    @abstractmethod
    def _scheme(self, dimensions: int) -> Any:
        """The NamedTuple for which this scheme registers its way to `replace`."""

    def pose(self, subject: Any, seed: int, **options: Any) -> tuple[Self, Objective]:
        if not isinstance(subject, Objective):
            raise InputError(f"A genetic algorithm needs an objective, not {quoted(subject)}.")
        if options:
            raise InputError(f"{next(iter(options))} does not apply to a genetic algorithm.")
        limits.check("The population", self.population * subject.dimensions, "genes", limits.GENES)
        return self, subject

    def start(self, problem: Objective, rng: Generator) -> State:
        size, genes = self.population, problem.dimensions
        state = {
            "clock": new_clock(),
            **{name: np.zeros((size, genes)) for name in ("genes", "children")},
            **{name: np.zeros(size) for name in ("values", "merits", "child_values", "child_merits")},
            "best_point": np.zeros(genes),
            "tally": records(best_value=np.float64, **dict.fromkeys(COUNTS, np.int64)),
            "contestants": np.zeros((2, self.tournament_size), np.int64),
            "parents": np.zeros(2, np.int64),
            "was_crossed": np.zeros(1, bool),
            **{name: np.zeros((2, genes)) for name in ("crossed", "draws")},
        }
        state["tally"]["best_value"] = np.nan
        self.put_population(state, problem, rng.uniform(problem.low, problem.high, (size, genes)))
        if np.isnan(self.get_best(state).value):
            raise InputError(f"The objective is not finite at any of {size:,} random points; check its bounds.")
        return state

    def learn(
        self, state: State, problem: Objective, rng: Generator, steps: int, curve: Floats, heed_stop: bool
    ) -> None:
        operators = Operators(self.tournament_probability, self.crossover_rate, self.mutation_rate, self.mutation_size)
        goal = _goal(problem)
        target = np.inf if self.target_value is None else goal.direction * self.target_value
        scheme, colony = self._scheme(problem.dimensions), _colony(state)
        evolve(scheme, colony, operators, goal, state["clock"], rng, steps, target, heed_stop, curve)

    def measure(self, state: State, problem: Objective) -> Floats:
        metrics = np.empty(len(METRICS))
        measure(_colony(state), _goal(problem), metrics)
        return metrics

    def explain(self, before: State, after: State, problem: Objective) -> Explanation:
        return explain_mating(_colony(before), _colony(after), before["clock"][0], problem, self.mutation_size)

    def round_length(self, problem: Objective) -> int:
        return (self.population + 1) // 2

    def steps_left(self, state: State, problem: Objective) -> int:
        generation, cursor = int(state["clock"][0].rounds), int(state["clock"][0].cursor)
        matings, plans = self.round_length(problem), []
        if self.generations is not None or self.evaluations is None:
            plans.append(((USUAL_GENERATIONS if self.generations is None else self.generations) - generation) * matings)
        if self.evaluations is not None:
            budget = self.evaluations - self.get_counts(state)["evaluations"] + 2 * cursor
            whole, rest = divmod(budget, self.population)
            plans.append(whole * matings + rest // 2)
        return min(plans) - cursor

    def adjust(self, state: State, problem: Objective, changed: frozenset[str]) -> None:
        if "tournament_size" in changed:
            state["contestants"] = np.zeros((2, self.tournament_size), np.int64)

    def stop_rule(self) -> str:
        return "the target value is reached"

    def get_population(self, state: State) -> tuple[Floats, Floats]:
        return state["genes"].copy(), state["values"].copy()

    def check_population(self, state: State, problem: Objective, points: object) -> Floats:
        if self.evaluations and self.get_counts(state)["evaluations"] + self.population > self.evaluations:
            raise InputError(f"Evaluating a new population would exceed the plan of {self.evaluations:,} evaluations.")
        genes = finite_array(points, "The population", (self.population, problem.dimensions))
        if (outside := np.flatnonzero(((genes < problem.low) | (genes > problem.high)).any(axis=1))).size:
            raise InputError(f"Individual {outside[0] + 1} lies outside the bounds.")
        return genes

    def put_population(self, state: State, problem: Objective, points: Floats) -> None:
        """Children that were bred from the old population are dropped."""
        colony = _colony(state)
        colony.genes[:] = points
        state["clock"]["cursor"] = 0
        judge(colony, _goal(problem), colony.genes, colony.values, colony.merits)

    def get_best(self, state: State) -> Best:
        return Best(state["best_point"].copy(), float(state["tally"][0].best_value))

    def get_counts(self, state: State) -> dict[str, int]:
        return {name: int(state["tally"][0][name]) for name in COUNTS}


def _colony(state: State) -> Colony:
    return Colony(*(state[name] for name in Colony._fields))


def _goal(objective: Objective) -> Goal:
    program = objective.formula.program
    return Goal(program, program.new_stack(), objective.low, objective.high, 1.0 if objective.maximize else -1.0)
