"""The exponential and the sine of a pack, by their series."""

import math

from learnscope.core.jit import inline
from learnscope.core.packs import Pack, low_bits_as_exponent, maximum, minimum

# Adding this rounds to a whole number k, and leaves the exponent field of 2ᵏ in the lowest bits.
_ROUNDER = 1.5 * 2.0**52 + 1023
_LN2_HIGH, _LN2_LOW = 0.6931471803691238, 1.9082149292705877e-10  # k times the first is exact


@inline
def exp(x: Pack) -> Pack:
    """eˣ = 2ᵏ·eʳ with |r| ≤ ½ ln 2, where Taylor's series to r¹² is good to 1e-15."""
    x = maximum(-300.0, minimum(300.0, x))  # keeps squares finite; NaN passes
    rounded = x * 1.4426950408889634 + _ROUNDER
    k = rounded - _ROUNDER
    r = x - k * _LN2_HIGH - k * _LN2_LOW
    r2 = r * r
    r4 = r2 * r2
    # Three short series that the processor works on side by side.
    low = 1.0 + r + r2 * (1 / 2 + r * (1 / 6))
    middle = 1 / 24 + r * (1 / 120) + r2 * (1 / 720 + r * (1 / 5040))
    high = 1 / 40320 + r * (1 / 362880) + r2 * (1 / 3628800 + r * (1 / 39916800)) + r4 * (1 / 479001600)
    return (low + r4 * (middle + r4 * high)) * low_bits_as_exponent(rounded)


LARGEST_ANGLE = 1e5
_PI_PARTS = (3.1415926534682512, 1.2154201012607932e-10, 4.044532497591901e-21)  # k times the first two is exact
_SINE_TERMS = tuple((-1) ** k / math.factorial(2 * k + 1) for k in range(10, 0, -1))


@inline
def sine(x: Pack, half_turns: float) -> Pack:
    """sin(x + π · half_turns) = ± sin r with |r| ≤ π/2, where Taylor's series to r²¹ is good to 1e-16."""
    k = (x * (1 / math.pi) + half_turns + _ROUNDER) - _ROUNDER
    turns = k - half_turns
    r = x - turns * _PI_PARTS[0] - turns * _PI_PARTS[1] - turns * _PI_PARTS[2]
    r2 = r * r
    series = 0.0 * r2
    for term in _SINE_TERMS:
        series = series * r2 + term
    odd = k - 2.0 * ((0.5 * k + _ROUNDER) - _ROUNDER)
    value = r + r * r2 * series
    return (1.0 - 2.0 * odd * odd) * minimum(1.0, maximum(-1.0, value))
