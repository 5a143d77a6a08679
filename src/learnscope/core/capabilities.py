"""What a learner may be able to do. Views and `Run` ask for these, never for a class."""

from abc import ABCMeta
from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol, Self, runtime_checkable

import numpy as np
from numpy.random import Generator

from learnscope.core.arrays import Floats, Ints
from learnscope.core.errors import InputError
from learnscope.core.learner import State


class Response(NamedTuple):
    """A network's answer to some points, a row for each."""

    outputs: Floats
    evidence: Floats  # smooth; the highest column wins, and a single column divides two classes at 0
    labels: Ints  # the winning class

    def checked(self) -> Self:
        """For answers that go to the user, who could not tell from a class that it came of an overflow."""
        if not np.isfinite(self.outputs).all():
            raise InputError("The network's answer overflows for these inputs.")
        return self


class Line(NamedTuple):
    """The points where w₀ + w₁x₁ + w₂x₂ + ... = 0, in the data's own units."""

    name: str
    weights: Floats


class WeightTitle(NamedTuple):
    """How an array of weights is shown: a row for each unit."""

    title: str
    layer: int  # of its units, with the inputs as layer 0
    letter: str
    first: int | None  # the first column's index: 0 if that is a bias; None for a single column


Place = tuple[int, int, int]  # of a weight: its array, row and column


class Phases(NamedTuple):
    names: tuple[str, ...]
    present: int
    border: int  # the epoch at which the first ends


class Lattice(NamedTuple):
    places: Floats  # (units, 2): across and down
    neighbors: Ints  # (pairs, 2)
    threads: Ints  # the pairs without the diagonal ones
    hexagonal: bool


class Prototypes(NamedTuple):
    """Units that are points in the scaled input space."""

    points: Floats
    widths: Floats | None = None
    lattice: Lattice | None = None
    labels: Ints | None = None  # their classes
    counts: Ints | None = None  # (units, classes), from which those were chosen
    before: Floats | None = None  # where they stood then


class Best(NamedTuple):
    point: Floats
    value: float


class Members(NamedTuple):
    """A population as selection sees it."""

    points: Floats
    values: Floats
    fitness: Floats
    chances: Floats  # of being drawn as a parent, within its deme
    demes: Ints
    bits: Floats | None  # (individuals, variables, bits)


class Brood(NamedTuple):
    children: Floats  # (children, variables): the points bred in the present generation, or else in the last
    parents: Floats  # (children, 2, variables)


class Newcomers(NamedTuple):
    """Evaluated individuals, and the places in the population that they take."""

    places: Ints
    rows: Floats
    values: Floats


class _ByClass(type(Protocol)):  # type: ignore[misc]
    """Remembers each class's answer. Python 3.11 searches again every time, and a frame asks a hundred times."""

    __instancecheck__ = ABCMeta.__instancecheck__


@runtime_checkable
class Predicts(Protocol, metaclass=_ByClass):
    def respond(self, state: State, problem: Any, inputs: Floats) -> Response:
        """`inputs` are in the data's own units."""


@runtime_checkable
class HasWeights(Protocol, metaclass=_ByClass):
    def get_weights(self, state: State) -> list[Floats]: ...

    def shapes(self, problem: Any) -> list[tuple[int, ...]]: ...

    def weight_titles(self, problem: Any) -> list[WeightTitle]: ...

    def check_weights(self, problem: Any, weights: object) -> list[Floats]:
        """From the form that users give."""

    def settings_to_keep_weights(self) -> dict[str, Any]:
        """Those without which a new run would throw given weights away."""

    def public_weights(self, weights: list[Floats]) -> Any:
        """In the form that users get."""

    def put_weights(self, state: State, problem: Any, weights: list[Floats]) -> None: ...


@runtime_checkable
class TakesSamples(Protocol, metaclass=_ByClass):
    def take_samples(self, state: State, problem: Any) -> None:
        """Bring the state in line with other samples of the same kind."""


@runtime_checkable
class HasLayers(HasWeights, Protocol):
    def links(self, state: State) -> list[Floats]:
        """For each layer, the (units, inputs) numbers that tie it to the layer below."""

    def layer_outputs(self, state: State, problem: Any, inputs: Floats) -> list[Floats]:
        """What each layer puts out for these points, beginning with the inputs as it sees them."""

    def layer_ranges(self, problem: Any) -> list[tuple[float, float] | None]:
        """The outputs at the two ends of each layer's colour scale, if it has such."""


@runtime_checkable
class HasCuts(HasWeights, Protocol):
    def first_layer(self, state: State) -> Floats:
        """Neurons that each cut the input space in two. They are the first array of weights."""


@runtime_checkable
class Reshapes(HasLayers, Protocol):
    def reshaped(
        self, state: State, how: str, layer: int, unit: int, rng: Generator
    ) -> tuple[dict[str, Any], list[Floats]]:
        """The settings and weights after "add", "remove", "add layer" or "remove layer"; hidden layers count from 0."""


@runtime_checkable
class HasErrorSurface(HasWeights, Protocol):
    def scores_over(
        self, state: State, problem: Any, places: Sequence[Place], trials: Floats, stride: int = 1
    ) -> Floats:
        """Error and accuracy on every `stride`th training row, with each row of `trials` in place of some weights."""


@runtime_checkable
class HasPhases(Protocol, metaclass=_ByClass):
    def phases(self, state: State) -> Phases: ...


@runtime_checkable
class HasPrototypes(Protocol, metaclass=_ByClass):
    def prototypes(self, state: State, problem: Any) -> Prototypes: ...


@runtime_checkable
class Competes(HasPrototypes, Protocol):
    def winners(self, state: State, problem: Any, inputs: Floats) -> Ints:
        """The nearest unit to each point."""


@runtime_checkable
class HasCenters(HasPrototypes, Protocol):
    def move_center(self, state: State, problem: Any, unit: int, point: Floats) -> None: ...


@runtime_checkable
class TakesLabels(HasPrototypes, Protocol):
    def check_labels(self, state: State, problem: Any, names: Any) -> Ints:
        """From the name of each unit's class to its number."""

    def put_labels(self, state: State, labels: Ints) -> None: ...


@runtime_checkable
class HasActivation(Protocol, metaclass=_ByClass):
    def activation_curve(self, potentials: Floats) -> tuple[Floats, Floats]:
        """The function and its derivative."""


@runtime_checkable
class HasLines(Protocol, metaclass=_ByClass):
    def lines(self, state: State, problem: Any) -> list[Line]:
        """The straight boundaries that it holds, the one it answers with first."""


@runtime_checkable
class HasPopulation(Protocol, metaclass=_ByClass):
    def get_population(self, state: State) -> tuple[Floats, Floats]:
        """The points and their values."""

    def members(self, state: State, problem: Any) -> Members: ...

    def fitness_at(self, state: State, problem: Any, points: Floats, values: Floats) -> Floats:
        """The fitness that individuals at these points would have in the population."""

    def brood(self, state: State) -> Brood: ...

    def deme_rows(self) -> list[tuple[int, int]]:
        """Each deme's first individual, and the one after its last."""

    def check_individuals(self, state: State, problem: Any, points: object, whole: bool) -> Newcomers:
        """A whole population, or one point to take the worst individual's place."""

    def put_individuals(self, state: State, problem: Any, newcomers: Newcomers) -> None: ...

    def get_best(self, state: State) -> Best: ...

    def get_counts(self, state: State) -> dict[str, int]:
        """How many evaluations, selections and so on there have been."""


@runtime_checkable
class TakesChoices(Protocol, metaclass=_ByClass):
    def check_choices(self, state: State, problem: Any, choices: dict[str, Any]) -> dict[str, Any]:
        """What a user chose in place of the next step's random draws, as plain lists that pass this check again."""

    def put_choices(self, state: State, problem: Any, choices: dict[str, Any]) -> None: ...


@runtime_checkable
class HasNiches(HasPopulation, Protocol):
    def niche_radius(self) -> float:
        """With each axis counted as 1 long."""


@runtime_checkable
class Migrates(HasPopulation, Protocol):
    def migrations(self, state: State) -> tuple[int, Ints]:
        """The generation of the last migration, and its pairs of individuals: the original and the copy."""
