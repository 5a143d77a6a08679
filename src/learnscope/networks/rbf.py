"""The RBF network's settings and phases. The rule itself is in `gaussians`."""

from typing import ClassVar, Literal, Self

import numpy as np
from numpy.random import Generator

from learnscope.core import limits
from learnscope.core.arrays import Floats
from learnscope.core.capabilities import Phases, Place, Prototypes, WeightTitle
from learnscope.core.errors import InputError
from learnscope.core.explanation import Explanation, Focus
from learnscope.core.learner import State
from learnscope.core.settings import setting
from learnscope.data.dataset import Dataset
from learnscope.data.prepared import Preparation, Prepared, prepare
from learnscope.networks import units
from learnscope.networks.activations import firing_threshold
from learnscope.networks.centers import grid_centers, ols_centers, suitable_units, widths_of
from learnscope.networks.competitive import first_points
from learnscope.networks.gaussians import Gaussians, respond_all
from learnscope.networks.kohonen import Kohonen, suited_units
from learnscope.networks.network import is_placing, phase_of, planned_epochs, require_targets, steps_to
from learnscope.networks.perceptron import Neurons, empty_neurons
from learnscope.networks.rbf_explanation import WidthRule, center_in, explain_gaussians, with_widths
from learnscope.networks.schedules import Ramp
from learnscope.networks.supervised import Descending, neuron_title
from learnscope.networks.telling import Step


class RBF(Descending):
    """Radial basis functions: centres are placed, given widths, and then their responses are weighed."""

    name: ClassVar[str] = "rbf"
    title: ClassVar[str] = "RBF"

    epochs: int = planned_epochs(200)
    units: int | None = suited_units()
    centers: Literal["random", "grid", "ols", "kohonen"] = setting(
        "kohonen",
        "Centres",
        "At random samples, on a grid, by orthogonal least squares, or by self-organization.",
        group="Network",
    )
    width_factor: float = setting(
        1.5,
        "Width factor",
        "A width is this times the mean distance to the nearest other centres.",
        ge=1e-6,
        le=1e6,
        live=True,
        group="Network",
        stops=(0.2, 0.3, 0.5, 0.7, 1, 1.2, 1.5, 2, 3, 5),
    )
    width_neighbors: int = setting(
        1, "Neighbours", "How many nearest centres a width is measured to.", symbol="q", ge=1, le=100, live=True
    )
    output_activation: Literal["linear", "step"] = setting("linear", "Output", "The function of the output neurons.")
    solver: Literal["delta", "least-squares"] = setting(
        "delta", "Solver", "The output weights learn sample by sample, or are solved for at once.", group="Network"
    )
    placing_share: float = setting(
        0.1,
        "Placing share",
        "The share of the epochs in which the centres organize themselves.",
        ge=0,
        le=1,
        shown=lambda settings: settings.centers == "kohonen",
    )

    @property
    def unit_count(self) -> int:
        return self.units or 1

    @property
    def follows_plan(self) -> bool:
        return self._solves

    @property
    def _solves(self) -> bool:
        return self.solver == "least-squares"

    def _suited_to(self, data: Dataset, test: Dataset | None, options: Preparation, seed: int) -> tuple[Self, Prepared]:
        require_targets(data)
        if self.output_activation == "step" and not data.classes:
            raise InputError("A step output needs classes, and the target is a regression.")
        return self, prepare(data, test, options, seed, (0.0, 1.0), bounded=False)

    def completed(self, problem: Prepared) -> Self:
        sized = self._with_defaults(units=suitable_units(problem, per_class=6))
        if self._solves:
            limits.check("The least-squares problem", sized.unit_count * len(problem.train), "cells", limits.CELLS)
        # Each response is at most 1, so this rate cannot diverge.
        return sized._with_defaults(learning_rate=float(f"{min(0.1, 1 / (1 + sized.unit_count)):.1g}"))

    def shapes(self, problem: Prepared) -> list[tuple[int, ...]]:
        count = self.unit_count
        return [(count, len(problem.input_names)), (count,), (problem.outputs, 1 + count)]

    def weight_titles(self, problem: Prepared) -> list[WeightTitle]:
        return [WeightTitle("Centres", 1, "c", 1), WeightTitle("Widths", 1, "b", None), neuron_title("Output layer", 2)]

    def phases(self, state: State) -> Phases:
        return phase_of(state, ("Centres", "Widths", "Output weights"))

    def steps_left(self, state: State, problem: Prepared) -> int:
        """Least squares needs one step; the rest of that epoch shows its answers."""
        first = state["border"][0] + min(self.epochs, 1)  # a plan that is cut short still has all its phases
        return steps_to(state, first if self._solves else max(self.epochs, first))

    def learn(
        self, state: State, problem: Prepared, rng: Generator, steps: int, curve: Floats, heed_stop: bool
    ) -> None:
        if steps_to(state, state["border"][0]) == 0:
            self._solve(state, problem)
        super().learn(state, problem, rng, steps, curve, heed_stop)

    def adjust(self, state: State, problem: Prepared, changed: frozenset[str]) -> None:
        super().adjust(state, problem, changed)
        if changed & {"width_factor", "width_neighbors"}:
            self._refit(state, problem)
        elif "samples" in changed and steps_to(state, state["border"][0]) < 0:
            self._solve(state, problem)

    def get_weights(self, state: State) -> list[Floats]:
        count = self.unit_count
        return [units.get_points(state, count), state["widths"][:count].copy(), state["weights"].copy()]

    def check_weights(self, problem: Prepared, weights: object) -> list[Floats]:
        checked = super().check_weights(problem, weights)
        if (checked[1] < 1e-150).any():
            raise InputError("Every width must be above zero.")
        return checked

    def put_weights(self, state: State, problem: Prepared, weights: list[Floats]) -> None:
        """Widths of the user's own end the self-organization, which would replace them."""
        new_widths = not np.array_equal(weights[1], state["widths"][: self.unit_count])
        units.put_points(state, weights[0])
        state["widths"][: self.unit_count], state["weights"][:] = weights[1:]
        if is_placing(state) and new_widths:
            state["border"][0] = state["clock"][0].rounds
            self._lay_ramps(state)

    def move_center(self, state: State, problem: Prepared, unit: int, point: Floats) -> None:
        centers = units.get_points(state, self.unit_count)
        centers[unit] = point
        units.put_points(state, centers)
        self._refit(state, problem)

    def prototypes(self, state: State, problem: Prepared) -> Prototypes:
        centers, widths, _ = self.get_weights(state)
        return Prototypes(centers, widths=None if is_placing(state) else widths)

    def links(self, state: State) -> list[Floats]:
        centers, _, output = self.get_weights(state)
        return [centers, output[:, 1:]]

    def layer_outputs(self, state: State, problem: Prepared, inputs: Floats) -> list[Floats]:
        seen = problem.seen(inputs)
        return [seen, self._responses(state, problem, seen), self.scaled_outputs(state, problem, inputs)]

    def layer_ranges(self, problem: Prepared) -> list[tuple[float, float] | None]:
        return [(-1.0, 1.0), problem.levels if problem.train.classes else None]  # φ = 0 has no colour

    def explain(self, before: State, after: State, problem: Prepared, focus: Focus | None) -> Explanation:
        step, old, new = Step(before, after, problem), self.get_weights(before), self.get_weights(after)
        rule = WidthRule(self.width_factor, self.width_neighbors)
        if is_placing(before):
            placing = self._placer().explain(before, after, problem, center_in(focus))
            return placing if is_placing(after) else with_widths(placing, new, rule)
        return explain_gaussians(step, old, new, self.output_activation, self._solves, rule, focus)

    def _placer(self) -> Kohonen:
        return Kohonen(units=self.unit_count, learning_rate=0.3, conscience="none")

    def _border(self) -> int:
        return min(round(self.placing_share * self.epochs), max(self.epochs - 1, 0)) if self.centers == "kohonen" else 0

    def _cross_border(self, state: State, problem: Prepared) -> None:
        state["widths"][: self.unit_count] = self._widths(units.get_points(state, self.unit_count), problem)

    def _widths(self, centers: Floats, problem: Prepared) -> Floats:
        return self.width_factor * widths_of(centers, self.width_neighbors, problem.diameter)

    def _refit(self, state: State, problem: Prepared) -> None:
        """The widths follow the centres, and solved weights follow both."""
        self._cross_border(state, problem)
        if steps_to(state, state["border"][0]) < 0:
            self._solve(state, problem)

    def _solve(self, state: State, problem: Prepared) -> None:
        if self._solves:
            rows = problem.train_rows
            design = np.column_stack([np.ones(len(rows.inputs)), self._responses(state, problem, rows.inputs)])
            wanted = 2 * rows.wanted - 1 if self.output_activation == "step" else rows.wanted
            state["weights"][:] = np.linalg.lstsq(design, wanted, rcond=1e-10)[0].T

    def _responses(self, state: State, problem: Prepared, seen: Floats) -> Floats:
        responses = np.empty((len(seen), len(state["phi"])))
        respond_all(self._model(state, problem), seen, responses)
        return responses[:, : self.unit_count]

    def _empty_state(self, problem: Prepared) -> State:
        state = self._placer()._empty_state(problem) | empty_neurons(problem.outputs, self.unit_count)
        state |= {"widths": units.per_unit(self.unit_count), "phi": units.per_unit(self.unit_count)}
        state["widths"][:] = 1
        return state

    def _first_weights(self, state: State, problem: Prepared, rng: Generator) -> list[Floats]:
        rows, count = problem.train_rows, self.unit_count
        centers = (
            grid_centers(rows.inputs, count)
            if self.centers == "grid"
            else first_points("samples", count, rows.inputs, rng)
        )
        if self.centers == "ols":  # with the width that random centres would have
            centers = ols_centers(rows.inputs, rows.wanted, count, float(self._widths(centers, problem).mean()), rng)
        return [centers, self._widths(centers, problem), np.zeros(self.shapes(problem)[2])]

    def _ramps(self, state: State) -> list[Ramp]:
        if is_placing(state):
            return [ramp._replace(setting="", end=int(state["border"][0])) for ramp in self._placer()._ramps(state)]
        return super()._ramps(state)

    def _model(self, state: State, problem: Prepared) -> Gaussians:
        w, linear = state["weights"], self.output_activation == "linear"
        output = Neurons(
            w, w, state["pocket_accuracy"], state["xi"], state["y"], linear, 0.0, firing_threshold(True), False
        )
        contest = self._placer()._model(state, problem)
        return Gaussians(contest.units, state["widths"], state["phi"], output, self._solves, is_placing(state), contest)

    def _dividing_potential(self) -> float:
        return 0.5 if self.output_activation == "linear" else 0.0

    def _error_to_reach(self) -> float:
        return self.target_error or 0.0 if self.output_activation == "step" else super()._error_to_reach()

    def _flat_index(self, state: State, place: Place) -> int:
        return int(np.ravel_multi_index(place[1:], state["weights"].shape))
