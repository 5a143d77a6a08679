"""Runs a formula as a postfix program, over a block of points at a time."""

from typing import Any, NamedTuple

import numpy as np

from learnscope.core.arrays import Floats, Ints, aligned_zeros
from learnscope.core.jit import inline, kernel
from learnscope.core.packs import LANES, Packs, any_true, filled
from learnscope.core.series import LARGEST_ANGLE, sine
from learnscope.core.vectors import in_packs

UNARY = (
    "neg", "whole power", "abs", "sqrt", "exp", "ln", "log2", "log10", "sin", "cos", "tan",
    "asin", "acos", "atan", "sinh", "cosh", "tanh", "floor", "ceil", "round", "sign",
)  # fmt: skip
BINARY = ("add", "sub", "mul", "div", "pow", "mod", "min", "max", "atan2")
CODES = {name: code for code, name in enumerate(("number", "variable", *UNARY, *BINARY))}
(
    NUMBER, VARIABLE, NEG, WHOLE_POWER, ABS, SQRT, EXP, LN, LOG2, LOG10, SIN, COS, TAN,
    ASIN, ACOS, ATAN, SINH, COSH, TANH, FLOOR, CEIL, ROUND, SIGN,
    ADD, SUB, MUL, DIV, POW, MOD, MIN, MAX, ATAN2,
) = CODES.values()  # fmt: skip

BLOCK = 128


class Program(NamedTuple):
    codes: Ints
    operands: Floats  # the number, the variable's index, or the whole power
    height: int  # of the stack

    def new_stack(self) -> Floats:
        return aligned_zeros(self.height + 1, BLOCK)  # with a row to work in


@kernel
def evaluate(program: Program, stack: Floats, rows: Floats, first_column: int, values: Floats) -> None:
    """The variables stand in each row from `first_column` on."""
    for first in range(0, len(rows), BLOCK):
        block, top = rows[first : first + BLOCK], -1
        used = (len(block) + LANES - 1) & -LANES
        for place, code in enumerate(program.codes):
            operand = program.operands[place]
            top += 1 if code <= VARIABLE else -1 if code >= ADD else 0
            a, b = stack[top, :used], stack[top + 1, :used]
            if code == VARIABLE:
                column = block[:, first_column + int(operand)]
                for i in range(len(block)):
                    a[i] = column[i]
            elif code == SIN or code == COS:  # noqa: SIM109 - Numba compiles `in` to a loop
                _wave(code, a, b)
            elif code <= WHOLE_POWER or ADD <= code <= DIV:
                _calculate(code, operand, in_packs(a), in_packs(b))
            else:
                for i in range(len(block)):
                    a[i] = _unary(code, a[i]) if code < ADD else _binary(code, a[i], b[i])
        for i in range(len(block)):
            values[first + i] = stack[0, i]


@inline
def _calculate(code: int, operand: float, a: Packs, b: Packs) -> None:
    """The common operations, a pack at a time."""
    for j in range(len(a)):
        if code == NUMBER:
            a[j] = filled(operand)
        elif code == NEG:
            a[j] = -1.0 * a[j]
        elif code == WHOLE_POWER:
            base = a[j]
            for _ in range(int(operand) - 1):
                a[j] *= base
        else:
            a[j] = (
                a[j] + b[j]
                if code == ADD
                else a[j] - b[j]
                if code == SUB
                else a[j] * b[j]
                if code == MUL
                else a[j] / b[j]
            )


@inline
def _wave(code: int, a: Floats, spare: Floats) -> None:
    """Sine or cosine, a pack at a time. The few angles that are too large for that get the C library's."""
    angles, kept, too_large = in_packs(a), in_packs(spare), False
    for j in range(len(angles)):
        kept[j] = angle = angles[j]
        too_large |= any_true(angle * angle > LARGEST_ANGLE**2)
        angles[j] = sine(angle, 0.5 * (code == COS))
    for i in range(len(a) if too_large else 0):
        if abs(spare[i]) > LARGEST_ANGLE:
            a[i] = np.sin(spare[i]) if code == SIN else np.cos(spare[i])


@inline
def _unary(code: int, a: float) -> Any:
    if code == ABS:
        return np.abs(a)
    if code == SQRT:
        return np.sqrt(a)
    if code == EXP:
        return np.exp(a)
    if code == LN:
        return np.log(a)
    if code == LOG2:
        return np.log2(a)
    if code == LOG10:
        return np.log10(a)
    if code == TAN:
        return np.tan(a)
    if code == ASIN:
        return np.arcsin(a)
    if code == ACOS:
        return np.arccos(a)
    if code == ATAN:
        return np.arctan(a)
    if code == SINH:
        return np.sinh(a)
    if code == COSH:
        return np.cosh(a)
    if code == TANH:
        return np.tanh(a)
    if code == FLOOR:
        return np.floor(a)
    if code == CEIL:
        return np.ceil(a)
    if code == ROUND:
        return np.rint(a)
    return np.sign(a)


@inline
def _binary(code: int, a: float, b: float) -> Any:
    if code == POW:
        return np.power(a, b)
    if code == MOD:
        return np.mod(a, b)
    if code == MIN:
        return np.minimum(a, b)
    if code == MAX:
        return np.maximum(a, b)
    return np.arctan2(a, b)
