"""What Kohonen networks, maps and LVQ have in common, on the Python side of their kernels."""

from abc import abstractmethod
from typing import Any, Literal, Self

import numpy as np
from numpy.random import Generator

from learnscope.core.arrays import Floats, Ints
from learnscope.core.capabilities import Lattice, Prototypes, WeightTitle
from learnscope.core.learner import State
from learnscope.core.settings import setting
from learnscope.data.dataset import Dataset
from learnscope.data.prepared import Preparation, Prepared, prepare
from learnscope.networks import units
from learnscope.networks.network import RATES, Network, planned_epochs
from learnscope.networks.schedules import Ramp

LAST_SHARE = 0.01  # of the first rate


def unit_rate(default: float | None, help: str, symbol: str) -> Any:
    return setting(default, "Learning rate", help, symbol=symbol, ge=0, le=1, live=True, group="Learning", stops=RATES)


class Competitive(Network):
    epochs: int = planned_epochs(100)
    decay: Literal["linear", "exponential", "none"] = setting(
        "linear", "Decay", "How rates and radii shrink over the planned length.", live=True
    )

    @property
    @abstractmethod
    def unit_count(self) -> int: ...

    @property
    def follows_plan(self) -> bool:
        return self.decay != "none"

    def map_lattice(self) -> Lattice | None:
        return None

    def _suited_to(self, data: Dataset, test: Dataset | None, options: Preparation, seed: int) -> tuple[Self, Prepared]:
        test = test.for_clustering() if isinstance(test, Dataset) else test
        return self, prepare(data.for_clustering(), test, options, seed, (0.0, 1.0), bounded=False)

    def shapes(self, problem: Prepared) -> list[tuple[int, ...]]:
        return [(self.unit_count, len(problem.input_names))]

    def weight_titles(self, problem: Prepared) -> list[WeightTitle]:
        return [WeightTitle("Units", 1, "w", first=1)]

    def get_weights(self, state: State) -> list[Floats]:
        return [units.get_points(state, self.unit_count)]

    def put_weights(self, state: State, problem: Prepared, weights: list[Floats]) -> None:
        units.put_points(state, weights[0])

    def public_weights(self, weights: list[Floats]) -> Any:
        return weights[0]

    def check_weights(self, problem: Prepared, weights: object) -> list[Floats]:
        return super().check_weights(problem, [weights])

    def prototypes(self, state: State, problem: Prepared) -> Prototypes:
        return Prototypes(self.get_weights(state)[0], lattice=self.map_lattice())

    def winners(self, state: State, problem: Prepared, inputs: Floats) -> Ints:
        winners = np.empty(len(inputs), np.int64)
        units.find_winners(units.units_of(state, self.unit_count), problem.seen(inputs), winners)
        return winners

    def links(self, state: State) -> list[Floats]:
        return self.get_weights(state)

    def layer_outputs(self, state: State, problem: Prepared, inputs: Floats) -> list[Floats]:
        wins = self.winners(state, problem, inputs)[:, None] == np.arange(self.unit_count)
        return [problem.seen(inputs), wins.astype(np.float32)]

    def layer_ranges(self, problem: Prepared) -> list[tuple[float, float] | None]:
        return [(-1.0, 1.0)]  # so that only a win has a colour

    def _ramp(self, name: str, first: float, last: float, end: int) -> Ramp:
        return Ramp(name, first, None if self.decay == "none" else last, end, self.decay == "exponential")


def first_points(kind: str, number: int, inputs: Floats, rng: Generator) -> Floats:
    """Random points in the box around the data, samples, or the data's centre."""
    if kind == "random":
        return np.asarray(rng.uniform(inputs.min(axis=0), inputs.max(axis=0), (number, inputs.shape[1])))
    if kind == "center":
        return np.tile(inputs.mean(axis=0), (number, 1))
    distinct = np.unique(inputs[rng.permutation(len(inputs))[: 20 * number + 1000]], axis=0)
    return distinct[np.resize(rng.permutation(len(distinct)), number)]
