"""What a learner may be able to do. Views and `Run` ask for these, never for a class."""

from typing import Any, NamedTuple, Protocol, runtime_checkable

from learnscope.core.arrays import Floats, Ints
from learnscope.core.learner import State


class Response(NamedTuple):
    """A network's answer to some points, a row for each."""

    outputs: Floats
    evidence: Floats  # smooth; the highest column wins, and a single column divides two classes at 0
    labels: Ints  # the winning class


class Line(NamedTuple):
    """The points where w₀ + w₁x₁ + w₂x₂ + ... = 0, in the data's own units."""

    name: str
    weights: Floats


class Best(NamedTuple):
    point: Floats
    value: float


@runtime_checkable
class Predicts(Protocol):
    def respond(self, state: State, problem: Any, inputs: Floats) -> Response:
        """`inputs` are in the data's own units."""


@runtime_checkable
class HasWeights(Protocol):
    def get_weights(self, state: State) -> list[Floats]: ...

    def check_weights(self, state: State, weights: object) -> list[Floats]: ...

    def put_weights(self, state: State, problem: Any, weights: list[Floats]) -> None: ...


@runtime_checkable
class HasLayers(HasWeights, Protocol):
    def layer_outputs(self, state: State, problem: Any, inputs: Floats) -> list[Floats]:
        """What each layer puts out for these points, beginning with the inputs as it sees them."""

    def layer_ranges(self, problem: Any) -> list[tuple[float, float] | None]:
        """The lowest and highest output of each layer of neurons, if it has such."""


@runtime_checkable
class HasActivation(Protocol):
    def activation_curve(self, potentials: Floats) -> tuple[Floats, Floats]:
        """The function and its derivative."""


@runtime_checkable
class HasLines(Protocol):
    def lines(self, state: State, problem: Any) -> list[Line]:
        """The straight boundaries that it holds, the one it answers with first."""


@runtime_checkable
class HasPopulation(Protocol):
    def get_population(self, state: State) -> tuple[Floats, Floats]:
        """The points and their values."""

    def check_population(self, problem: Any, points: object) -> Floats: ...

    def put_population(self, state: State, problem: Any, points: Floats) -> None: ...

    def get_best(self, state: State) -> Best: ...

    def get_counts(self, state: State) -> dict[str, int]:
        """How many evaluations, selections and so on there have been."""
