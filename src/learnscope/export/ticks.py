"""Where an axis puts its values, and which of them are named, as in stage/axes.js."""

import math

import numpy as np

from learnscope.core.arrays import Floats
from learnscope.core.scene import Axis

FAR = 1e3  # lengths of the axis; nothing is drawn towards a point much further away
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def shares(axis: Axis, values: Floats) -> Floats:
    """0 at the low end and 1 at the high one."""
    with np.errstate(all="ignore"):
        low, high, at = ((np.log10(v) if axis.log else np.asarray(v)) / 2 for v in (axis.low, axis.high, values))
        return np.asarray(np.clip((at - low) / (high - low), -FAR, FAR) if high != low else at * 0 + 0.5)


def ticks(axis: Axis, count: float) -> list[tuple[float, str]]:
    """At most about `count` round values, or else the categories, with their labels."""
    if axis.ticks:
        return list(enumerate(axis.ticks))
    low, high = sorted(math.log10(end) if axis.log else end for end in (axis.low, axis.high))
    rough = max(high / count - low / count, 1 if axis.log or axis.whole else 0)
    if not 1e-300 < rough < math.inf:
        return [(axis.low, _number(axis.low))]
    power = 10.0 ** math.floor(math.log10(rough))
    step = math.ceil(rough) if axis.log else next(k * power for k in (1, 2, 5, 10, 20) if k * power >= rough * 0.999)
    multiples = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
    if len(multiples) < 2 and count < 10:  # a single tick gives no scale
        return ticks(axis, 1.3 * count)
    values = [float(f"{k * step:.14g}") for k in multiples]
    if not axis.log:
        return [(value, _number(value)) for value in values]
    return [(10**e, f"{10**e:g}" if abs(e) <= 2 else "10" + f"{e:.0f}".translate(_RAISED)) for e in values]


def _number(value: float) -> str:
    is_plain = value == 0 or 1e-3 <= abs(value) < 1e6
    text = f"{value:,.14g}" if is_plain else np.format_float_scientific(value, trim="-", exp_digits=1)
    return text.replace("-", "−").replace("+", "")
