"""The self-organizing map (Kohonen, 1982): the winner takes its neighbours on a lattice along."""

import math
from typing import ClassVar, Literal, NamedTuple, Self

import numpy as np
from numpy.random import Generator

from learnscope.core import limits
from learnscope.core.arrays import Floats, Ints, Record, aligned_zeros
from learnscope.core.capabilities import Lattice
from learnscope.core.explanation import Explanation, Focus
from learnscope.core.jit import inline
from learnscope.core.learner import State
from learnscope.core.packs import any_true, packs
from learnscope.core.series import exp
from learnscope.core.settings import setting
from learnscope.core.vectors import in_packs, lowest
from learnscope.data.prepared import Prepared
from learnscope.networks import epochs, measuring
from learnscope.networks.competitive import LAST_SHARE, Competitive, first_points, unit_rate
from learnscope.networks.lattice import lay_lattice
from learnscope.networks.schedules import Ramp
from learnscope.networks.som_explanation import explain_map
from learnscope.networks.telling import Step
from learnscope.networks.units import Units, empty_units, measure_units, per_unit, square_distances, units_of

SIDES = (1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20, 30, 50)
LatticeKind = Literal["rectangular", "hexagonal"]
Neighborhood = Literal["gaussian", "bubble"]
LONELY = 0.1  # at this radius the winner moves alone


class Map(NamedTuple):
    units: Units
    places: Floats  # (2, units): across and down the lattice
    pulls: Floats  # h: how strongly each unit followed the last sample
    winner: Ints  # (1,)
    gaussian: bool
    hexagonal: bool


@epochs.learn_sample.register
def learn_sample(som: Map, x: Floats, d: Floats, now: Record) -> float:
    return organize(som, x, now.rate, now.radius)


@inline
def organize(som: Map, x: Floats, rate: float, radius: float) -> float:
    """w ← w + θ h (x − w), for every unit. Returns the distance to the winner."""
    units = som.units
    square_distances(units, x, units.squares)
    winner = som.winner[0] = lowest(units.squares, units.number, -1)
    neighborhood(som, winner, radius)
    w, h = packs(units.weights, 0, units.weights.shape[:2]), in_packs(som.pulls)
    for j in range(len(h)):
        if any_true(h[j] > 1e-20):  # a weaker pull changes no digit
            pull = rate * h[j]
            for i in range(len(x)):
                w[j, i] += pull * (x[i] - w[j, i])
    return math.sqrt(units.squares[winner])


@inline
def neighborhood(som: Map, winner: int, radius: float) -> None:
    """h = exp(−d² / 2σ²) at the distance d from the winner on the lattice; or, in a bubble, 1 up to d = σ."""
    across, down, h = in_packs(som.places[0]), in_packs(som.places[1]), in_packs(som.pulls)
    reach = radius * radius + 1e-15 + 1e-14 * radius * radius  # so that rounding loses no unit on the rim
    x, y, fading = som.places[0, winner], som.places[1, winner], -0.5 / reach
    for j in range(len(h)):
        dx, dy = across[j] - x, down[j] - y
        if som.gaussian:
            h[j] = exp((dx * dx + dy * dy) * fading)
        elif som.hexagonal:
            h[j] = dx * dx + dy * dy < reach + 1e-9
        else:  # a square, so that all eight neighbours lie within a radius of 1
            h[j] = (dx * dx < reach) * (dy * dy < reach)


@measuring.measure.register
def measure(som: Map, exam: measuring.Exam) -> float:
    return measure_units(som.units, exam, som.places)


class SOM(Competitive):
    """A self-organizing map: units on a lattice, which learn together with their neighbours."""

    name: ClassVar[str] = "som"
    title: ClassVar[str] = "Map"
    rate_names: ClassVar[tuple[str, ...]] = ("Learning rate", "Radius")

    rows: int = setting(
        5, "Rows", "With one row, the map is a chain.", ge=1, le=limits.WEIGHTS, group="Network", stops=SIDES
    )
    columns: int = setting(5, "Columns", "The units in a row.", ge=1, le=limits.WEIGHTS, group="Network", stops=SIDES)
    lattice: LatticeKind = setting("rectangular", "Lattice", "Each unit has eight neighbours, or six.", group="Network")
    neighborhood: Neighborhood = setting(
        "gaussian",
        "Neighbourhood",
        "The pull fades with the distance, or is equal within the radius.",
        live=True,
        group="Network",
    )
    learning_rate: float = unit_rate(0.3, "The share of the way that the winner moves, at first.", "θ")
    radius: float | None = setting(
        None,
        "Radius",
        "The neighbourhood's reach on the lattice, at first. Unless given, half the map's length.",
        symbol="σ",
        ge=0,
        le=1e7,
        live=True,
        group="Learning",
        stops=(0, 0.5, 1, 1.5, 2, 2.5, 3, 4, 5, 7, 10, 15, 25),
    )
    start_weights: Literal["random", "samples", "pca"] = setting(
        "random", "Start", "Units begin at random points, at samples, or in the plane of the two principal components."
    )

    @property
    def unit_count(self) -> int:
        return self.rows * self.columns

    def completed(self, problem: Prepared) -> Self:
        return self._with_defaults(radius=max(self.rows, self.columns) / 2)

    def map_lattice(self) -> Lattice:
        return lay_lattice(self.rows, self.columns, self.lattice == "hexagonal")

    def _empty_state(self, problem: Prepared) -> State:
        state = empty_units(self.unit_count, len(problem.input_names))
        return state | {"pulls": per_unit(self.unit_count), "winner": np.zeros(1, np.int64)}

    def _first_weights(self, state: State, problem: Prepared, rng: Generator) -> list[Floats]:
        if self.start_weights != "pca":
            return [first_points(self.start_weights, self.unit_count, problem.train_rows.inputs, rng)]
        places, (mean, directions, spreads) = self.map_lattice().places, problem.principal_plane
        places = (places - places.mean(axis=0)) / np.maximum(places.std(axis=0), 1e-9)
        longer_first = places if self.columns >= self.rows else places[:, ::-1]
        return [mean + longer_first * spreads @ directions]

    def _ramps(self, state: State) -> list[Ramp]:
        return [
            self._ramp("learning_rate", self.learning_rate, LAST_SHARE * self.learning_rate, self.epochs),
            self._ramp("radius", self.radius or 0.0, LONELY, self.epochs),
        ]

    def _model(self, state: State, problem: Prepared) -> Map:
        places = aligned_zeros(2, len(state["pulls"]))
        places[:, : self.unit_count] = self.map_lattice().places.T
        gaussian, hexagonal = self.neighborhood == "gaussian", self.lattice == "hexagonal"
        return Map(units_of(state, self.unit_count), places, state["pulls"], state["winner"], gaussian, hexagonal)

    def explain(self, before: State, after: State, problem: Prepared, focus: Focus | None) -> Explanation:
        step, rules = Step(before, after, problem), (neighborhood, organize)
        return explain_map(step, self.map_lattice(), self.columns, self.neighborhood, focus, rules)
