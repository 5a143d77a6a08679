"""The objective, or the fitness that it gives, as a map with contours; with one variable, as a curve."""

from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from learnscope.core.arrays import Array, Floats
from learnscope.core.capabilities import HasPopulation
from learnscope.core.learner import Moment
from learnscope.core.memory import remembered
from learnscope.core.notation import vector
from learnscope.core.numbers import counted, show, typeset
from learnscope.core.scene import Axis, ColorBar, Key, Lines, Raster, Scene
from learnscope.evolution.objectives import Objective
from learnscope.views import palette
from learnscope.views.geometry import box_of, contours, grid_points, padded_axis, zoomed
from learnscope.views.look import Look

CURVE_POINTS = 900
FRAME_WORK = 6_000_000  # steps of the formula that a moving map may cost
CALL_WORK = 3000  # what a call of a Python function counts as
PLAIN = 0.9  # the share of the map without fitness, from which its own contours show nothing
ON_A_PLAIN = " The fitness is 0 almost everywhere, so the contours are the objective's."


class ValueScale(NamedTuple):
    """From values to shares: 0 at the best and 1 at the worst, so that light means good in either direction."""

    low: float
    high: float
    maximize: bool
    log_from: str = ""  # the end at which the scale is stretched: "best", "worst" or neither

    @classmethod
    def suiting(cls, values: Floats, maximize: bool) -> "ValueScale":
        finite = values[np.isfinite(values)]
        if not len(finite):
            return cls(0.0, 0.0, maximize)
        even = cls(float(finite.min()), float(finite.max()), maximize)
        middle = np.median(even.shares(finite[:: len(finite) // 5000 + 1]))
        # Steep walls would leave the valleys in one colour, and needles the plain on which they stand.
        return even._replace(log_from="best" if 0 < middle < 0.2 else "worst" if middle > 0.99 else "")

    def shares(self, values: Floats) -> Floats:
        with np.errstate(all="ignore"):
            shares = (self.high - values if self.maximize else values - self.low) / ((self.high - self.low) or 1.0)
            if self.log_from == "best":
                shares = np.log1p(1000 * shares) / np.log1p(1000)
            elif self.log_from == "worst":
                shares = 1 - np.log1p(1e6 * (1 - shares)) / np.log1p(1e6)
        return shares


class Relief(NamedTuple):
    scale: ValueScale
    shares: Floats  # (side, side)
    shading: Raster
    contours: Lines
    bar: ColorBar
    remark: str = ""


class Landscape:
    """With more than two variables, the others are held at the best point."""

    def __init__(self, moment: Moment, look: Look):
        assert isinstance(moment.learner, HasPopulation)
        self.moment, self.look, self.learner = moment, look, moment.learner
        self.objective: Objective = moment.problem
        self.is_curve = self.objective.dimensions == 1
        self.shows_fitness = "fitness" in look.views
        self.axes = (0, 0) if self.is_curve else look.axes or (0, 1)
        self.best = self.learner.get_best(moment.state)
        self.bounds = variable_axis(self.objective, self.axes[0]), variable_axis(self.objective, self.axes[1])
        self.x, self.y = self.bounds[0], self._height_axis() if self.is_curve else self.bounds[1]
        self.x, self.y = zoomed(self.x, self.y, look.window)

    @property
    def caption(self) -> str:
        others = self.objective.dimensions - 2
        notes = [f"A slice, with {counted(others, 'other variable')} held at the best point."] if others > 0 else []
        if self.shows_fitness and len(self.learner.deme_rows()) > 1:
            notes.append("This is the fitness among all demes together; each selects by its own.")
        return " ".join(notes)

    def point_at(self, place: Floats) -> Floats:
        point = self.best.point.copy()
        point[self.axes[1]], point[self.axes[0]] = place[1], place[0]
        return point

    def tell(self, place: Floats) -> list[str]:
        point = self.point_at(place)
        if ((point < self.objective.low) | (point > self.objective.high)).any():
            return ["Outside the bounds"]
        return [f"f{vector(point)} = {show(self.objective(point))}", "Click to put an individual here."]

    def places(self, points: Floats) -> Floats:
        return np.column_stack([points[:, 0], self.heights(points)]) if self.is_curve else points[:, self.axes]

    def hides(self, points: Floats) -> Array:
        return np.zeros(len(points), bool)

    def draped(self, line: Floats) -> Floats:
        """The places of a line that is given on the ground."""
        return line

    def heights(self, points: Floats) -> Floats:
        values = self.objective.values(points)
        return (
            self.learner.fitness_at(self.moment.state, self.objective, points, values) if self.shows_fitness else values
        )

    def relief(self, finest: int) -> Relief:
        """Of the part of the bounds that is in sight."""
        x, y = (_overlap(bound, seen) for bound, seen in zip(self.bounds, (self.x, self.y), strict=True))
        is_fixed = (
            self.objective.dimensions == 2 and not self.shows_fitness and (self.look.still or not self.look.window)
        )
        formula = self.objective.formula
        work = (len(formula.program.codes) if formula else CALL_WORK) + 2 * self.objective.dimensions
        work += 4 * len(self.learner.get_population(self.moment.state)[1]) * self.shows_fitness
        side = int(np.clip((FRAME_WORK * (10 if is_fixed or self.look.still else 1) / work) ** 0.5, 4, finest))
        side = side if is_fixed or self.look.still else min(side, 110)
        side = side if is_fixed else self.look.coarsened(side)
        others = tuple(self.best.point) if self.objective.dimensions > 2 else (0.0, 0.0)
        if not self.shows_fitness:
            return objective_relief(self.objective, x, y, self.axes, side, others)
        fitness = self.heights(grid_points(x, y, side, self.axes, np.array(others)))
        relief = shade(fitness.reshape(side, side), x, y, "fitness", maximize=True)
        if np.mean(fitness == 0) < PLAIN:
            return relief
        lines = objective_relief(self.objective, x, y, self.axes, side, others).contours
        return relief._replace(contours=lines, remark=ON_A_PLAIN)

    @cached_property
    def map(self) -> Relief:
        return self.relief(400)

    @cached_property
    def curve(self) -> Floats:
        """With one variable. It has as many points in sight however far it is zoomed."""
        seen = _overlap(self.bounds[0], zoomed(*self.bounds, self.look.window)[0])
        return _broken_at_poles(self.places(np.linspace(seen.low, seen.high, CURVE_POINTS)[:, None]))

    def _height_axis(self) -> Axis:
        heights = self.heights(np.linspace(self.objective.low, self.objective.high, CURVE_POINTS))
        heights = heights[np.abs(heights) < 1e300]
        return padded_axis(
            heights if len(heights) else np.zeros(1), "fitness" if self.shows_fitness else f"f({self.bounds[0].name})"
        )


def _broken_at_poles(curve: Floats) -> Floats:
    """A pole is a leap over half the curve's height, against the slope on both sides of it."""
    with np.errstate(all="ignore"):
        rises, height = np.diff(curve[:, 1]), np.ptp(np.nan_to_num(curve[:, 1], posinf=0, neginf=0))
        leaps = (np.abs(rises[1:-1]) > height / 2) & (rises[1:-1] * rises[:-2] < 0) & (rises[1:-1] * rises[2:] < 0)
    return np.insert(curve, np.flatnonzero(leaps) + 2, np.nan, axis=0)


def variable_axis(objective: Objective, index: int) -> Axis:
    return Axis(float(objective.low[index]), float(objective.high[index]), typeset(objective.variables[index]))


def _overlap(bound: Axis, seen: Axis) -> Axis:
    low, high = max(bound.low, seen.low), min(bound.high, seen.high)
    return Axis(low, high, bound.name) if low < high else bound


def draw_map(landscape: Landscape, scene: Scene) -> None:
    if landscape.is_curve:
        scene.layers["objective"] = Lines(landscape.curve, palette.BLUE, width=2)
        scene.legend.append(Key("fitness" if landscape.shows_fitness else "objective", palette.BLUE))
    else:
        scene.layers["map"], scene.color_bar = landscape.map.shading, landscape.map.bar
        scene.caption += landscape.map.remark


def draw_contours(landscape: Landscape, scene: Scene) -> None:
    lines = replace(landscape.map.contours, points=landscape.draped(landscape.map.contours.points))
    scene.layers["contours"] = lines if "map" in scene.layers else replace(lines, color="muted")


@remembered
def objective_relief(
    objective: Objective, x: Axis, y: Axis, axes: tuple[int, int], side: int, others: tuple[float, ...]
) -> Relief:
    values = objective.values(grid_points(x, y, side, axes, np.array(others))).reshape(side, side)
    title = f"f({', '.join(map(typeset, objective.variables))})" if objective.dimensions == 2 else "f"
    return shade(values, x, y, title, objective.maximize)


def shade(values: Floats, x: Axis, y: Axis, title: str, maximize: bool) -> Relief:
    scale = ValueScale.suiting(values, maximize)
    shares, low, high, logarithmic = scale.shares(values), scale.low, scale.high, bool(scale.log_from)
    # The raster's cells miss the very extreme, so digits that are small against the range mean nothing.
    ends = (show(0 if abs(end) < (high - low) / 1000 else end, 3) for end in (low, high))
    levels = np.linspace(0, 1, 13 if logarithmic else 7)[1:-1]
    return Relief(
        scale,
        shares,
        Raster(palette.landscape_shades(shares), box_of(x, y)),
        Lines(contours(x, y, shares, levels), "#ffffff", width=0.9, opacity=0.65),
        ColorBar(title + (", log" if logarithmic else ""), palette.LANDSCAPE[:: -1 if maximize else 1], *ends),
    )
