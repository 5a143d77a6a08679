"""Runs a formula as a postfix program, over a block of points at a time."""

from typing import Any, NamedTuple

import numpy as np

from learnscope.core.arrays import Floats, Ints
from learnscope.core.jit import inline, kernel

UNARY = (
    "neg", "square", "abs", "sqrt", "exp", "ln", "log2", "log10", "sin", "cos", "tan",
    "asin", "acos", "atan", "sinh", "cosh", "tanh", "floor", "ceil", "round", "sign",
)  # fmt: skip
BINARY = ("add", "sub", "mul", "div", "pow", "mod", "min", "max", "atan2")
CODES = {name: code for code, name in enumerate(("number", "variable", *UNARY, *BINARY))}
(
    NUMBER, VARIABLE, NEG, SQUARE, ABS, SQRT, EXP, LN, LOG2, LOG10, SIN, COS, TAN,
    ASIN, ACOS, ATAN, SINH, COSH, TANH, FLOOR, CEIL, ROUND, SIGN,
    ADD, SUB, MUL, DIV, POW, MOD, MIN, MAX, ATAN2,
) = CODES.values()  # fmt: skip

BLOCK = 128


class Program(NamedTuple):
    codes: Ints
    operands: Floats  # the number, or the variable's index, for the codes that push one
    height: int  # of the stack

    def new_stack(self) -> Floats:
        return np.empty((self.height, BLOCK))


@kernel
def evaluate(program: Program, stack: Floats, points: Floats, values: Floats) -> None:
    for first in range(0, len(points), BLOCK):
        block, top = points[first : first + BLOCK], -1
        count = len(block)
        for place, code in enumerate(program.codes):
            if code <= VARIABLE:
                top += 1
                operand, pushed = program.operands[place], stack[top]
                for i in range(count):
                    pushed[i] = operand if code == NUMBER else block[i, int(operand)]
            elif code < ADD:
                _apply_unary(code, stack[top, :count])
            else:
                top -= 1
                _apply_binary(code, stack[top, :count], stack[top + 1])
        for i in range(count):
            values[first + i] = stack[0, i]


@inline
def _apply_unary(code: int, a: Floats) -> None:
    if code == SQUARE:  # the common cases get loops of their own, which the compiler vectorizes
        for i in range(len(a)):
            a[i] *= a[i]
    else:
        for i in range(len(a)):
            a[i] = _unary(code, a[i])


@inline
def _apply_binary(code: int, a: Floats, b: Floats) -> None:
    if code == ADD:
        for i in range(len(a)):
            a[i] += b[i]
    elif code == SUB:
        for i in range(len(a)):
            a[i] -= b[i]
    elif code == MUL:
        for i in range(len(a)):
            a[i] *= b[i]
    else:
        for i in range(len(a)):
            a[i] = _binary(code, a[i], b[i])


@inline
def _unary(code: int, a: float) -> Any:
    if code == NEG:
        return -a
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
    if code == SIN:
        return np.sin(a)
    if code == COS:
        return np.cos(a)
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
    if code == DIV:
        return a / b
    if code == POW:
        return np.power(a, b)
    if code == MOD:
        return np.mod(a, b)
    if code == MIN:
        return np.minimum(a, b)
    if code == MAX:
        return np.maximum(a, b)
    return np.arctan2(a, b)
