"""The objective as a map with contours, or as a curve if it has one variable."""

from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from learnscope.core.arrays import Floats
from learnscope.core.capabilities import HasPopulation
from learnscope.core.explanation import vector
from learnscope.core.learner import Moment
from learnscope.core.numbers import counted, show, typeset
from learnscope.core.scene import Axis, ColorBar, Key, Lines, Raster, Scene
from learnscope.evolution.objectives import Objective
from learnscope.views import palette
from learnscope.views.geometry import box_of, contours, grid_points, padded_axis, zoomed
from learnscope.views.look import Look
from learnscope.views.memory import remembered

CURVE_POINTS = 1200
FRAME_WORK = 2_000_000  # steps of the formula that a moving map may cost


class Relief(NamedTuple):
    shading: Raster
    contours: Lines
    bar: ColorBar


class Landscape:
    """With more than two variables, the others are held at the best point."""

    def __init__(self, moment: Moment, look: Look):
        assert isinstance(moment.learner, HasPopulation)
        self.moment, self.look, self.learner = moment, look, moment.learner
        self.objective: Objective = moment.problem
        self.is_curve = self.objective.dimensions == 1
        self.axes = (0, 0) if self.is_curve else look.axes or (0, 1)
        self.best = self.learner.get_best(moment.state)
        self.x, self.y = (variable_axis(self.objective, axis) for axis in self.axes)
        if self.is_curve:
            self.y = _height_axis(self.objective)
        self.x, self.y = zoomed(self.x, self.y, look.window)

    @property
    def caption(self) -> str:
        others = self.objective.dimensions - 2
        return f"A slice, with {counted(others, 'other variable')} held at the best point." if others > 0 else ""

    def tell(self, place: Floats) -> list[str]:
        point = self.best.point.copy()
        point[self.axes[1]], point[self.axes[0]] = place[1], place[0]
        return [f"f{vector(point)} = {show(self.objective(point))}"]

    @cached_property
    def relief(self) -> Relief:
        if self.objective.dimensions == 2:
            return relief(self.objective, self.axes, self._side(20 * FRAME_WORK, 400), (0.0, 0.0))
        side = self._side(FRAME_WORK * (10 if self.look.still else 1), 200)
        return relief(self.objective, self.axes, side, tuple(self.best.point))

    def places(self, points: Floats, values: Floats | None = None) -> Floats:
        if not self.is_curve:
            return points[:, self.axes]
        return np.column_stack([points[:, 0], self.objective.formula(points) if values is None else values])

    def _side(self, budget: int, finest: int) -> int:
        work = len(self.objective.formula.program.codes) + self.objective.dimensions
        return int(np.clip((budget / work) ** 0.5, 4, finest))


def variable_axis(objective: Objective, index: int) -> Axis:
    return Axis(float(objective.low[index]), float(objective.high[index]), typeset(objective.formula.variables[index]))


def draw_map(landscape: Landscape, scene: Scene) -> None:
    if landscape.is_curve:
        scene.layers["objective"] = _curve(landscape.objective)
        scene.legend.append(Key("objective", palette.BLUE))
    else:
        scene.layers["map"], scene.color_bar = landscape.relief.shading, landscape.relief.bar


def draw_contours(landscape: Landscape, scene: Scene) -> None:
    lines = landscape.relief.contours
    scene.layers["contours"] = lines if "map" in scene.layers else replace(lines, color="muted")


@remembered
def relief(objective: Objective, axes: tuple[int, int], side: int, others: tuple[float, ...]) -> Relief:
    x, y = (variable_axis(objective, axis) for axis in axes)
    values = objective.formula(grid_points(x, y, side, axes, np.array(others))).reshape(side, side)
    finite = values[np.isfinite(values)]
    low, high = (float(finite.min()), float(finite.max())) if len(finite) else (0.0, 0.0)
    with np.errstate(all="ignore"):
        # The distance from the best value, so that light means good in either direction.
        shares = (high - values if objective.maximize else values - low) / ((high - low) or 1.0)
        # Where steep walls would leave the valleys in one colour, the scale is logarithmic.
        logarithmic = bool(len(finite) and 0 < np.median(shares[np.isfinite(shares)]) < 0.2)
        if logarithmic:
            shares = np.log1p(1000 * shares) / np.log1p(1000)
    title = f"f({', '.join(map(typeset, objective.formula.variables))})" if objective.dimensions == 2 else "f"
    colors = palette.LANDSCAPE[::-1] if objective.maximize else palette.LANDSCAPE
    # The raster's cells miss the very extreme, so digits that are small against the range mean nothing.
    ends = (show(0 if abs(end) < (high - low) / 1000 else end, 3) for end in (low, high))
    levels = np.linspace(0, 1, 13 if logarithmic else 7)[1:-1]
    return Relief(
        Raster(palette.landscape_shades(shares), box_of(x, y)),
        Lines(contours(x, y, shares, levels), "#ffffff", width=0.9, opacity=0.65),
        ColorBar(title + (", log" if logarithmic else ""), colors, *ends),
    )


@remembered
def _curve(objective: Objective) -> Lines:
    x = np.linspace(objective.low, objective.high, CURVE_POINTS)
    return Lines(np.column_stack([x, objective.formula(x)]), palette.BLUE, width=2)


def _height_axis(objective: Objective) -> Axis:
    heights = _curve(objective).points[:, 1]
    heights = heights[np.abs(heights) < 1e300]
    return padded_axis(heights if len(heights) else np.zeros(1), f"f({objective.formula.variables[0]})")
