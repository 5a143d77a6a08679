"""What a population is judged by: a formula, its bounds and a direction."""

import re
from dataclasses import dataclass
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np

from learnscope.core import limits
from learnscope.core.arrays import Floats
from learnscope.core.errors import InputError, quoted, unknown
from learnscope.core.formula import Formula


@dataclass(frozen=True, eq=False, repr=False)
class Objective:
    name: str
    formula: Formula
    low: Floats
    high: Floats
    maximize: bool
    optima: Floats  # (known optima, dimensions); may have no rows

    @property
    def dimensions(self) -> int:
        return self.formula.dimensions

    def __call__(self, point: Any) -> float:
        return float(self.formula(np.reshape(point, (1, -1)))[0])

    def __repr__(self) -> str:
        return f"<Objective: {'maximize' if self.maximize else 'minimize'} {self.formula.text}>"


class BuiltIn(NamedTuple):
    title: str
    formula: str
    bounds: Any
    maximize: bool = False
    optima: tuple[tuple[float, ...], ...] = ()  # one number stands for every variable


BUILT_IN = {
    "himmelblau": BuiltIn(
        "Himmelblau",
        "(x^2+y-11)^2 + (x+y^2-7)^2",
        (-6, 6),
        optima=((3, 2), (-2.805118, 3.131313), (-3.779310, -3.283186), (3.584428, -1.848127)),
    ),
    "rastrigin": BuiltIn("Rastrigin", "10*n + sum(xi^2 - 10*cos(2*pi*xi))", (-5.12, 5.12), optima=((0,),)),
    "ripples": BuiltIn(
        "Ripples", "0.5 - (sin(sqrt(x^2+y^2))^2 - 0.5) / (1 + 0.001*(x^2+y^2))^2", (-10, 10), True, ((0, 0),)
    ),
    "schwefel": BuiltIn(
        "Schwefel", "418.9828872724*n - sum(xi*sin(sqrt(abs(xi))))", (-500, 500), optima=((420.968746,),)
    ),
    "ackley": BuiltIn(
        "Ackley", "20 + e - 20*exp(-0.2*sqrt(mean(xi^2))) - exp(mean(cos(2*pi*xi)))", (-32.768, 32.768), optima=((0,),)
    ),
    "camel": BuiltIn(
        "Six-hump camel",
        "(4 - 2.1*x^2 + x^4/3)*x^2 + x*y + (4*y^2 - 4)*y^2",
        ((-1.9, 1.9), (-1.1, 1.1)),
        optima=((0.089842, -0.712656), (-0.089842, 0.712656)),
    ),
    "equal-maxima": BuiltIn("Equal maxima", "sin(5*pi*x)^6", (0, 1), True, ((0.1,), (0.3,), (0.5,), (0.7,), (0.9,))),
}


def objective(
    name_or_formula: str, *, bounds: Any = None, dimensions: int | None = None, maximize: bool | None = None
) -> Objective:
    """A built-in objective by name, or a formula, which needs bounds and is minimized unless told otherwise.

    `bounds` is one pair (low, high) for all variables, or a pair for each.
    """
    if not isinstance(name_or_formula, str):
        raise InputError(f"An objective is a name or a formula, not {quoted(name_or_formula)}.")
    if dimensions is not None and not (isinstance(dimensions, Integral) and dimensions >= 1):
        raise InputError(f"dimensions must be a whole number from 1, not {quoted(dimensions)}.")
    if maximize not in (None, True, False):
        raise InputError(f"maximize must be true or false, not {quoted(maximize)}.")
    name = name_or_formula.strip().lower()
    if known := BUILT_IN.get(name):
        return _built_in(name, known, bounds, dimensions, maximize)
    if re.fullmatch(r"[a-z]{4,}(-[a-z0-9]+)?", name):
        raise unknown("objective", name, BUILT_IN)
    formula = Formula(name_or_formula, dimensions)
    if bounds is None:
        raise InputError("A formula needs bounds: the lowest and highest value of its variables.")
    formula, low, high = _bounded(formula, bounds, may_widen=dimensions is None)
    return Objective(formula.text, formula, low, high, bool(maximize), np.empty((0, formula.dimensions)))


def _built_in(name: str, known: BuiltIn, bounds: Any, dimensions: int | None, maximize: bool | None) -> Objective:
    formula = Formula(known.formula)
    if scalable := formula.runs_over_variables:
        formula = Formula(known.formula, dimensions)
    elif dimensions not in (None, formula.dimensions):
        raise InputError(f"The dimensions of {name} are fixed at {formula.dimensions}.")
    formula, low, high = _bounded(formula, known.bounds if bounds is None else bounds, scalable and not dimensions)
    maximize = known.maximize if maximize is None else bool(maximize)
    optima = np.broadcast_to(np.array(known.optima, np.float64), (len(known.optima), formula.dimensions))
    _, usual_low, usual_high = _bounded(formula, known.bounds, may_widen=False)
    still_optimal = maximize == known.maximize and (usual_low <= low).all() and (high <= usual_high).all()
    inside = ((low <= optima) & (optima <= high)).all(axis=1)
    return Objective(name, formula, low, high, maximize, optima[inside & still_optimal])


def _bounded(formula: Formula, bounds: Any, may_widen: bool) -> tuple[Formula, Floats, Floats]:
    try:
        pairs = np.array(bounds, dtype=np.float64, ndmin=2)
    except (TypeError, ValueError):
        pairs = np.empty(0)
    if pairs.ndim != 2 or pairs.shape[1] != 2 or not len(pairs):
        raise InputError(f"Bounds are two numbers, low and high, once or for each variable, not {quoted(bounds)}.")
    if not (np.abs(pairs) <= limits.MAGNITUDE).all() or not (pairs[:, 0] < pairs[:, 1]).all():
        raise InputError(f"Each lower bound must be below its upper bound, and both within ±{limits.MAGNITUDE:g}.")
    if may_widen and len(pairs) > formula.dimensions:
        formula = Formula(formula.text, len(pairs))
    if len(pairs) not in (1, formula.dimensions):
        raise InputError(f"There are {len(pairs)} pairs of bounds for {formula.dimensions} variables.")
    low, high = np.broadcast_to(pairs, (formula.dimensions, 2)).T
    return formula, low.copy(), high.copy()
