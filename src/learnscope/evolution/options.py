"""The settings of the genetic algorithms."""

from typing import Any, Literal, Self, get_args

from pydantic import model_validator

from learnscope.core import limits
from learnscope.core.errors import InputError
from learnscope.core.settings import Settings, setting
from learnscope.evolution import crossover as crossovers
from learnscope.evolution import mutation as mutations
from learnscope.evolution.crossover import Crossover
from learnscope.evolution.fitness import Scaling
from learnscope.evolution.mutation import Mutation
from learnscope.evolution.selection import Selection

USUAL_GENERATIONS = 100
CHANCES = (0, 0.005, 0.01, 0.02, 0.05, *(tenth / 10 for tenth in range(1, 10)), 0.95, 1)


def chance(default: float | None, label: str, help: str, **details: Any) -> Any:
    return setting(default, label, help, ge=0, le=1, live=True, stops=CHANCES, **details)


def _binary(settings: Any) -> bool:
    return bool(settings.genome == "binary")


def _crossovers(settings: Any) -> list[str]:
    return [name for name in get_args(Crossover) if not (_binary(settings) and name in crossovers.ONLY_REAL)]


def _mutations(settings: Any) -> list[str]:
    unsuited = mutations.ONLY_REAL if _binary(settings) else mutations.ONLY_BINARY
    return [name for name in get_args(Mutation) if name not in unsuited]


def _in_tournament(settings: Any) -> bool:
    return bool(settings.selection == "tournament")


def selection_setting(default: Selection) -> Any:
    return setting(default, "Selection", "How parents are chosen.", live=True, group="Operators")


def scaling_setting(default: Scaling) -> Any:
    return setting(
        default,
        "Fitness scaling",
        "Linear: the best gets c times the mean. Sigma: max(0, f − mean + c · sd). Power: f to the power c.",
        live=True,
        shown=lambda settings: settings.weighs_fitness,
    )


def constant_setting(default: float) -> Any:
    return setting(
        default,
        "Scaling constant",
        "The c of the fitness scaling.",
        symbol="c",
        gt=0,
        le=1000,
        live=True,
        stops=(1, 1.2, 1.5, 2, 3, 5, 10, 20, 30, 50, 100),
        shown=lambda settings: settings.weighs_fitness and settings.fitness_scaling != "none",
    )


class BreedingOptions(Settings):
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
    genome: Literal["real", "binary"] = setting(
        "real", "Genome", "A gene is a coordinate, or a bit.", group="Algorithm"
    )
    bits: int = setting(16, "Bits", "For each variable.", symbol="b", ge=1, le=52, group="Algorithm", shown=_binary)
    gray: bool = setting(False, "Gray code", "Neighbouring values differ in just one bit.", shown=_binary)
    start_population: Literal["random", "corner"] = setting(
        "random", "Start", "Individuals begin anywhere, or all near the lower bounds."
    )
    crossover: Crossover | None = setting(
        None,
        "Crossover",
        "Unless given: blend, but one-point for bits.",
        live=True,
        group="Operators",
        offered=_crossovers,
    )
    crossover_rate: float = chance(
        0.9, "Crossover rate", "The chance that two parents are crossed, not copied.", group="Operators"
    )
    mutation: Mutation | None = setting(
        None, "Mutation", "Unless given: gaussian, but flip for bits.", live=True, group="Operators", offered=_mutations
    )
    mutation_rate: float | None = chance(
        None,
        "Mutation rate",
        "The chance that a gene mutates. Unless given: 0.1, but at most one gene a child.",
        group="Operators",
    )
    mutation_size: float = setting(
        0.05,
        "Mutation size",
        "The deviation of a Gaussian step, as a share of the gene's range.",
        symbol="σ",
        ge=0,
        le=10,
        live=True,
        group="Operators",
        stops=(0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5),
        shown=lambda settings: settings.mutation == "gaussian",
    )
    mutation_unit: Literal["gene", "individual"] = setting(
        "gene",
        "Mutation unit",
        "The rate is each gene's, or the share of children that get one mutated gene.",
        live=True,
    )
    generations: int | None = setting(
        None,
        "Generations",
        f"The planned length. Unless given: {USUAL_GENERATIONS}, but no end in the lab.",
        unset="no end",
        ge=0,
        le=10**12,
        live=True,
    )
    evaluations: int | None = setting(
        None,
        "Evaluations",
        "A plan in evaluations. Playing stops before it would be exceeded.",
        unset="no end",
        ge=2,
        le=10**15,
        live=True,
    )
    target_value: float | None = setting(
        None, "Stop at value", "Stop when the best is at least this good.", unset="never", live=True
    )
    patience: int | None = setting(
        None,
        "Patience",
        "Stop after so many generations without a new best.",
        unset="endless",
        ge=1,
        le=10**12,
        live=True,
    )
    min_diversity: float | None = setting(
        None, "Least diversity", "Stop when the diversity is down to this.", unset="never", ge=0, live=True
    )

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        if self.evaluations is not None and self.evaluations < self.population:
            raise InputError(f"evaluations must be at least {self.population:,}, which the first population takes.")
        for name, suited in (("crossover", _crossovers(self)), ("mutation", _mutations(self))):
            if getattr(self, name) not in (None, *suited):
                raise InputError(
                    f"The {getattr(self, name)} {name} does not suit a {self.genome} genome; "
                    f"choose from {', '.join(suited)}."
                )
        if self.gray and not _binary(self):
            raise InputError("gray needs a binary genome.")
        return self


class SelectingOptions(Settings):
    selection: Selection = selection_setting("tournament")
    tournament_size: int = setting(
        2,
        "Tournament size",
        "How many are drawn to compete.",
        symbol="k",
        ge=1,
        le=1000,
        live=True,
        stops=(1, 2, 3, 4, 5, 7, 10, 20),
        shown=_in_tournament,
    )
    tournament_probability: float = chance(
        1.0, "Best wins", "The chance that a tournament's best wins it.", symbol="p", shown=_in_tournament
    )
    fitness_scaling: Scaling = scaling_setting("none")
    scaling_constant: float = constant_setting(2.0)

    @property
    def weighs_fitness(self) -> bool:
        """Whether the size of a fitness matters, and not just its rank."""
        return self.selection in ("roulette", "deterministic", "remainder")

    @model_validator(mode="after")
    def _scaling_is_possible(self) -> Self:
        if self.fitness_scaling == "linear" and self.scaling_constant < 1:
            raise InputError(f"scaling_constant must be at least 1 for linear scaling, not {self.scaling_constant:g}.")
        return self
