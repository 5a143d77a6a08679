"""Runs a formula as a postfix program: x^2 + y is `x, to the power 2, y, add`.

Each step works on the top of a stack, whose entries are whole blocks of points. So the cost of deciding what
a step means is shared by many points.
"""

from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from learnscope.core.arrays import Floats, Ints, aligned_zeros
from learnscope.core.jit import inline, kernel
from learnscope.core.packs import LANES, Packs, any_true, filled
from learnscope.core.series import LARGEST_ANGLE, sine
from learnscope.core.vectors import in_packs

BLOCK = 128


class Op(IntEnum):
    # These push an entry.
    NUMBER, VARIABLE = range(2)
    # These change the top entry.
    NEG, WHOLE_POWER, ABS, SQRT, EXP, LN, LOG2, LOG10, FLOOR, CEIL, ROUND, SIGN = range(2, 14)
    SIN, COS, TAN, ASIN, ACOS, ATAN, SINH, COSH, TANH = range(14, 23)
    # These make one entry of the top two.
    ADD, SUB, MUL, DIV, POW, MOD, MIN, MAX, ATAN2 = range(23, 32)


@inline
def arguments_of(code: int) -> int:
    """The entries that a step takes from the stack. It always puts one back."""
    return 0 if code <= Op.VARIABLE else 1 if code < Op.ADD else 2


class Program(NamedTuple):
    codes: Ints  # of `Op`
    operands: Floats  # the number, the variable's index, or the whole power
    height: int  # of the stack

    def new_stack(self) -> Floats:
        return aligned_zeros(self.height + 1, BLOCK)  # with a row to work in


@kernel
def evaluate(program: Program, stack: Floats, rows: Floats, first_column: int, values: Floats) -> None:
    """The variables stand in each row from `first_column` on."""
    for first in range(0, len(rows), BLOCK):
        block, top = rows[first : first + BLOCK], -1
        used = (len(block) + LANES - 1) & -LANES  # rounded up to whole packs
        for place, code in enumerate(program.codes):
            operand = program.operands[place]
            top += 1 - arguments_of(code)
            a, b = stack[top, :used], stack[top + 1, :used]
            if code == Op.VARIABLE:
                column = block[:, first_column + int(operand)]
                for i in range(len(block)):
                    a[i] = column[i]
            elif code == Op.SIN or code == Op.COS:  # Numba compiles `in` to a loop
                _wave(code, a, b)
            elif code <= Op.WHOLE_POWER or Op.ADD <= code <= Op.DIV:
                _calculate(code, operand, in_packs(a), in_packs(b))
            else:
                for i in range(len(block)):
                    a[i] = _unary(code, a[i]) if code < Op.ADD else _binary(code, a[i], b[i])
        for i in range(len(block)):
            values[first + i] = stack[0, i]


@inline
def _calculate(code: int, operand: float, a: Packs, b: Packs) -> None:
    """The common operations, a pack at a time."""
    for j in range(len(a)):
        if code == Op.NUMBER:
            a[j] = filled(operand)
        elif code == Op.NEG:
            a[j] = -1.0 * a[j]
        elif code == Op.WHOLE_POWER:
            base = a[j]
            for _ in range(int(operand) - 1):
                a[j] *= base
        elif code == Op.ADD:
            a[j] = a[j] + b[j]
        elif code == Op.SUB:
            a[j] = a[j] - b[j]
        elif code == Op.MUL:
            a[j] = a[j] * b[j]
        else:
            a[j] = a[j] / b[j]


@inline
def _wave(code: int, a: Floats, spare: Floats) -> None:
    """Sine or cosine, a pack at a time. The few angles that are too large for that get the C library's."""
    angles, kept, too_large = in_packs(a), in_packs(spare), False
    for j in range(len(angles)):
        kept[j] = angle = angles[j]
        too_large |= any_true(angle * angle > LARGEST_ANGLE**2)
        angles[j] = sine(angle, 0.5 * (code == Op.COS))
    for i in range(len(a) if too_large else 0):
        if abs(spare[i]) > LARGEST_ANGLE:
            a[i] = np.sin(spare[i]) if code == Op.SIN else np.cos(spare[i])


@inline
def _unary(code: int, a: float) -> Any:
    if code == Op.ABS:
        return np.abs(a)
    if code == Op.SQRT:
        return np.sqrt(a)
    if code == Op.EXP:
        return np.exp(a)
    if code == Op.LN:
        return np.log(a)
    if code == Op.LOG2:
        return np.log2(a)
    if code == Op.LOG10:
        return np.log10(a)
    if code == Op.TAN:
        return np.tan(a)
    if code == Op.ASIN:
        return np.arcsin(a)
    if code == Op.ACOS:
        return np.arccos(a)
    if code == Op.ATAN:
        return np.arctan(a)
    if code == Op.SINH:
        return np.sinh(a)
    if code == Op.COSH:
        return np.cosh(a)
    if code == Op.TANH:
        return np.tanh(a)
    if code == Op.FLOOR:
        return np.floor(a)
    if code == Op.CEIL:
        return np.ceil(a)
    if code == Op.ROUND:
        return np.rint(a)
    return np.sign(a)


@inline
def _binary(code: int, a: float, b: float) -> Any:
    if code == Op.POW:
        return np.power(a, b)
    if code == Op.MOD:
        return np.mod(a, b)
    if code == Op.MIN:
        return np.minimum(a, b)
    if code == Op.MAX:
        return np.maximum(a, b)
    return np.arctan2(a, b)
