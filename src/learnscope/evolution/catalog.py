"""The built-in objectives. Each is a formula in the language that users type."""

import math
from itertools import product
from typing import Any, NamedTuple


class BuiltIn(NamedTuple):
    title: str
    formula: str
    bounds: Any
    optima: tuple[tuple[float, ...], ...]  # the global ones; a single number stands for every variable
    maximize: bool = False


# sin √|x| is 1 at the first of these, −1 at the second, and so on.
_CRESTS = [(math.pi * (k + 0.5)) ** 2 for k in range(7)]
_SINE = tuple(
    point for half in (_CRESTS[::2], _CRESTS[1::2]) for point in product([*half, *(-x for x in half)], repeat=2)
)
# Shubert's factor repeats after 2π, and the product is lowest where one is highest and the other lowest.
_LOWS, _HIGHS = ([x + 2 * math.pi * k for k in (-1, 0, 1)] for x in (-1.425128428, -0.800321100))
_SHUBERT = (*product(_LOWS, _HIGHS), *product(_HIGHS, _LOWS))
_VINCENT = tuple(product([math.exp(math.pi * (0.5 + 2 * k) / 10) for k in range(-2, 4)], repeat=2))

BUILT_IN = {
    "himmelblau": BuiltIn(
        "Himmelblau",
        "(x^2+y-11)^2 + (x+y^2-7)^2",
        (-6, 6),
        ((3, 2), (-2.805118, 3.131313), (-3.779310, -3.283186), (3.584428, -1.848127)),
    ),
    "sine": BuiltIn("Sine", "100 * sin(sqrt(abs(x))) * sin(sqrt(abs(y)))", (-500, 500), _SINE, maximize=True),
    "schwefel": BuiltIn("Schwefel", "418.9828872724*n - sum(xi*sin(sqrt(abs(xi))))", (-500, 500), ((420.968746,),)),
    "ripples": BuiltIn(
        "Ripples", "0.5 - (sin(sqrt(x^2+y^2))^2 - 0.5) / (1 + 0.001*(x^2+y^2))^2", (-10, 10), ((0, 0),), maximize=True
    ),
    "peaks-1d": BuiltIn(
        "Peaks on a line",
        "100 * exp(-abs(x)/50) * (1 - cos(2*pi*x/25))",
        (-100, 100),
        ((-11.868074,), (11.868074,)),
        maximize=True,
    ),
    "foxholes": BuiltIn(
        "Foxholes",
        "1 / (0.002 + sum(j, 1, 25, 1 / (j + (x + 32 - 16*((j-1)%5))^6 + (y + 32 - 16*floor((j-1)/5))^6)))",
        (-65.536, 65.536),
        ((-31.97833, -31.97833),),
    ),
    "rastrigin": BuiltIn("Rastrigin", "10*n + sum(xi^2 - 10*cos(2*pi*xi))", (-5.12, 5.12), ((0,),)),
    "ackley": BuiltIn(
        "Ackley", "20 + e - 20*exp(-0.2*sqrt(mean(xi^2))) - exp(mean(cos(2*pi*xi)))", (-32.768, 32.768), ((0,),)
    ),
    "rosenbrock": BuiltIn(
        "Rosenbrock", "sum(i, 1, n-1, 100*(x[i+1] - x[i]^2)^2 + (1 - x[i])^2)", (-2.048, 2.048), ((1,),)
    ),
    "equal-maxima": BuiltIn(
        "Equal maxima", "sin(5*pi*x)^6", (0, 1), ((0.1,), (0.3,), (0.5,), (0.7,), (0.9,)), maximize=True
    ),
    "camel": BuiltIn(
        "Six-hump camel",
        "(4 - 2.1*x^2 + x^4/3)*x^2 + x*y + (4*y^2 - 4)*y^2",
        ((-1.9, 1.9), (-1.1, 1.1)),
        ((0.089842, -0.712656), (-0.089842, 0.712656)),
    ),
    "shubert": BuiltIn(
        "Shubert", "sum(j, 1, 5, j*cos((j+1)*x + j)) * sum(j, 1, 5, j*cos((j+1)*y + j))", (-10, 10), _SHUBERT
    ),
    "vincent": BuiltIn("Vincent", "(sin(10*ln(x)) + sin(10*ln(y))) / 2", (0.25, 10), _VINCENT, maximize=True),
}
