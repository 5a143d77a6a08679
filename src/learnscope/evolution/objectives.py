"""What a population is judged by: a formula or a function, its bounds and a direction."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from numbers import Integral
from typing import Any

import numpy as np

from learnscope.core import limits
from learnscope.core.arrays import Floats, finite_array
from learnscope.core.errors import InputError, quoted, unknown
from learnscope.core.formula import Formula, variable_names
from learnscope.core.learner import Moment
from learnscope.evolution.catalog import BUILT_IN, BuiltIn
from learnscope.evolution.statistics import count_holders

NEAR = 0.01  # of each range: an individual this close holds an optimum


@dataclass(frozen=True, eq=False, repr=False)
class Objective:
    name: str
    values: Callable[[Floats], Floats]  # at each row of points
    low: Floats
    high: Floats
    maximize: bool
    optima: Floats  # (known optima, dimensions); may have no rows
    embodied: Callable[[Floats], Moment] | None = None  # where a point is a network's weights: that network
    origin: tuple[Any, Any, str] | None = None  # and the data, network and score that it was made from

    @property
    def formula(self) -> Formula | None:
        return self.values if isinstance(self.values, Formula) else None

    @property
    def dimensions(self) -> int:
        return len(self.low)

    @property
    def variables(self) -> tuple[str, ...]:
        return variable_names(self.dimensions) if self.formula is None else self.formula.variables

    def __call__(self, point: Any) -> float:
        return float(self.values(finite_array(np.ravel(point), "The point", (self.dimensions,))[None])[0])

    def __repr__(self) -> str:
        return f"<Objective: {'maximize' if self.maximize else 'minimize'} {self.name}>"

    def holders(self, points: Floats, reach: float = NEAR) -> list[int]:
        """How many of the points lie at each known optimum, and nearer to it than to another."""
        counts = np.zeros(len(self.optima), np.int64)
        if len(counts):
            points, optima = (np.array(rows, np.float64, order="C") for rows in (points, self.optima))
            count_holders(points, optima, self.high - self.low, float(reach), counts)
        return list(map(int, counts))


def objective(
    what: str | Callable[[Floats], float],
    *,
    bounds: Any = None,
    dimensions: int | None = None,
    maximize: bool | None = None,
) -> Objective:
    """A built-in objective by name, a formula, or a function of one point.

    The last two need `bounds`, one pair (low, high) for all variables or a pair for each, and are minimized
    unless told otherwise. A function with one pair has two variables unless `dimensions` is given.
    """
    if dimensions is not None and not (isinstance(dimensions, Integral) and dimensions >= 1):
        raise InputError(f"dimensions must be a whole number from 1, not {quoted(dimensions)}.")
    limits.check("The objective", dimensions or 0, "dimensions", limits.DIMENSIONS)
    if maximize not in (None, True, False):
        raise InputError(f"maximize must be true or false, not {quoted(maximize)}.")
    if isinstance(what, Objective):
        raise InputError(f"This is an objective already; to change it, give its name or formula: {quoted(what.name)}.")
    if callable(what):
        pairs = pairs_of(bounds)
        low, high = spread(pairs, dimensions or (len(pairs) if np.ndim(bounds) == 2 else 2))
        name = getattr(what, "__name__", "function")
        return Objective(name, partial(_call_on_each, what), low, high, bool(maximize), np.empty((0, len(low))))
    if not isinstance(what, str):
        raise InputError(f"An objective is a name, a formula or a function, not {quoted(what)}.")
    name = what.strip().lower()
    if known := BUILT_IN.get(name):
        return _built_in(name, known, bounds, dimensions, maximize)
    if re.fullmatch(r"[a-z]{4,}(-[a-z0-9]+)?", name):
        raise unknown("objective", name, BUILT_IN)
    formula, pairs = Formula(what, dimensions), pairs_of(bounds)
    if dimensions is None and len(pairs) > formula.dimensions:
        formula = Formula(what, len(pairs))
    low, high = spread(pairs, formula.dimensions)
    return Objective(formula.text, formula, low, high, bool(maximize), np.empty((0, len(low))))


def _call_on_each(function: Callable[[Floats], Any], points: Floats) -> Floats:
    values = np.empty(len(points))
    for k, point in enumerate(points):
        value = function(point.copy())
        if np.size(value) != 1 or np.asarray(value).dtype.kind not in "biuf":
            raise InputError(f"The objective must return one real number, not {quoted(value)}.")
        values[k] = np.ravel(value)[0]
    return values


def _built_in(name: str, known: BuiltIn, bounds: Any, dimensions: int | None, maximize: bool | None) -> Objective:
    formula, pairs = Formula(known.formula), pairs_of(known.bounds if bounds is None else bounds)
    if formula.runs_over_variables:
        formula = Formula(known.formula, dimensions or max(2, len(pairs)))
    elif dimensions not in (None, formula.dimensions):
        raise InputError(f"The dimensions of {name} are fixed at {formula.dimensions}.")
    (low, high), (usual_low, usual_high) = (spread(p, formula.dimensions) for p in (pairs, pairs_of(known.bounds)))
    maximize = known.maximize if maximize is None else bool(maximize)
    optima = np.broadcast_to(np.array(known.optima, np.float64), (len(known.optima), formula.dimensions))
    still_optimal = maximize == known.maximize and (usual_low <= low).all() and (high <= usual_high).all()
    inside = ((low <= optima) & (optima <= high)).all(axis=1)
    return Objective(name, formula, low, high, maximize, optima[inside & still_optimal])


def pairs_of(bounds: Any) -> Floats:
    if bounds is None:
        raise InputError("This objective needs bounds: the lowest and highest value of its variables.")
    try:
        pairs = np.array(bounds, dtype=np.float64, ndmin=2)
    except (TypeError, ValueError):
        pairs = np.empty(0)
    if pairs.ndim != 2 or pairs.shape[1] != 2 or not len(pairs):
        raise InputError(f"Bounds are two numbers, low and high, once or for each variable, not {quoted(bounds)}.")
    if not (np.abs(pairs) <= limits.MAGNITUDE).all() or not (pairs[:, 0] < pairs[:, 1]).all():
        raise InputError(f"Each lower bound must be below its upper bound, and both within ±{limits.MAGNITUDE:g}.")
    return pairs


def spread(pairs: Floats, dimensions: int) -> tuple[Floats, Floats]:
    """The lower and the upper bound of each variable."""
    limits.check("The objective", dimensions, "dimensions", limits.DIMENSIONS)
    if len(pairs) not in (1, dimensions):
        raise InputError(f"There are {len(pairs)} pairs of bounds for {dimensions} variables.")
    low, high = np.broadcast_to(pairs, (dimensions, 2)).T
    return low.copy(), high.copy()
