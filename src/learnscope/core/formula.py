"""The formula language. Its text is parsed, and the tree translated to a postfix program; it is never run as Python."""

import ast
import math
import re
from itertools import accumulate

import numpy as np

from learnscope.core import limits
from learnscope.core.arrays import Floats
from learnscope.core.errors import InputError, quoted
from learnscope.core.formula_text import TOO_DEEP, FormulaText
from learnscope.core.postfix import Op, Program, arguments_of, evaluate

LETTERS = ("x", "y", "z")
COUNTERS = ("i", "j", "k")
CONSTANTS = {"pi": math.pi, "e": math.e}
DIMENSIONS = ("n", "d")  # either stands for the number of variables
SIGNS = {ast.Add: Op.ADD, ast.Sub: Op.SUB, ast.Mult: Op.MUL, ast.Div: Op.DIV, ast.Pow: Op.POW, ast.Mod: Op.MOD}
AGGREGATES = {"sum": Op.ADD, "mean": Op.ADD, "prod": Op.MUL}
FUNCTIONS = {op.name.lower(): op for op in Op if Op.ABS <= op <= Op.TANH or op >= Op.POW}
FUNCTIONS |= {"log": Op.LN, "arcsin": Op.ASIN, "arccos": Op.ACOS, "arctan": Op.ATAN}
MULTIPLIED_OUT = 8  # whole powers up to this are products, which is far quicker


class Formula:
    """A checked formula in `dimensions` variables; unless given, as many as it mentions."""

    def __init__(self, text: str, dimensions: int | None = None):
        limits.check("The formula", len(text), "characters", limits.FORMULA_LENGTH)
        self.text = text.strip()
        parsed = FormulaText(self.text)
        mentioned = {name for name in _names_in(parsed.tree) if _number_of(name)}
        self.runs_over_variables = any(map(_runs_over_variables, ast.walk(parsed.tree)))
        self.dimensions = dimensions or max([2 if self.runs_over_variables else 1, *map(_number_of, mentioned)])
        limits.check("The formula", self.dimensions, "dimensions", limits.DIMENSIONS)
        self.variables = variable_names(self.dimensions, lettered=mentioned <= {*LETTERS})
        self.program = _Translator(parsed, self.dimensions).translate()

    def __call__(self, points: Floats) -> Floats:
        """The value at each row of `points`."""
        points = np.array(points, dtype=np.float64, order="C")
        if points.ndim != 2 or points.shape[1] != self.dimensions:
            raise InputError(f"Points must have the shape (rows, {self.dimensions}), not {points.shape}.")
        values = np.empty(len(points))
        evaluate(self.program, self.program.new_stack(), points, 0, values)
        return values


def variable_names(count: int, lettered: bool = True) -> tuple[str, ...]:
    return LETTERS[:count] if lettered and count <= len(LETTERS) else tuple(f"x{i + 1}" for i in range(count))


def _number_of(name: str) -> int:
    """Which variable a name is, from 1; 0 if it is none."""
    if name in LETTERS:
        return LETTERS.index(name) + 1
    return int(name[1:]) if re.fullmatch(r"x[1-9]\d*", name) else 0


def _names_in(tree: ast.expr) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}


def _runs_over_variables(node: ast.AST) -> bool:
    """As sum(xi^2) and x[i] do."""
    match node:
        case ast.Call(func=ast.Name(id=name), args=[_]):
            return name in AGGREGATES
    return isinstance(node, ast.Subscript)


class _Translator:
    """Walks the tree, and writes each node's step after those of its arguments. Sums are written out term by term."""

    def __init__(self, text: FormulaText, dimensions: int):
        self.text, self.dimensions = text, dimensions
        self.steps: list[tuple[Op, float]] = []
        self.whole_numbers = dict.fromkeys(DIMENSIONS, dimensions)  # inside a sum, its counter too

    def translate(self) -> Program:
        self._emit(self.text.tree, 0)
        codes, operands = zip(*self.steps, strict=True)
        height = max(accumulate(1 - arguments_of(code) for code in codes))
        return Program(np.array(codes, np.int64), np.array(operands, np.float64), height)

    def _step(self, op: Op, operand: float = 0) -> None:
        self.steps.append((op, operand))

    def _error(self, node: ast.expr, cause: str) -> InputError:
        return self.text.error(node.col_offset, cause)

    def _emit(self, node: ast.expr, depth: int) -> None:
        if depth > limits.FORMULA_DEPTH:
            raise InputError(TOO_DEEP)
        limits.check("With its sums written out, the formula", len(self.steps), "steps", limits.FORMULA_STEPS)
        match node:
            case ast.Constant(value=int() | float() as value):
                self._step(Op.NUMBER, float(str(value)))  # by way of text, so 400 digits make inf
            case ast.Name():
                self._emit_name(node)
            case ast.Subscript(value=ast.Name(id="x")):
                self._emit_variable(self._whole(node.slice, depth), node)
            case ast.UnaryOp(op=ast.UAdd()):
                self._emit(node.operand, depth + 1)
            case ast.UnaryOp(op=ast.USub()):
                self._emit(node.operand, depth + 1)
                self._step(Op.NEG)
            case ast.BinOp() if type(node.op) in SIGNS:
                self._emit_chain(node, depth)
            case ast.Call(func=ast.Name(id=name), keywords=[]) if name in AGGREGATES:
                self._emit_aggregate(name, node, depth)
            case ast.Call(func=ast.Name(id=name), keywords=[]):
                self._emit_function(name, node, depth)
            case ast.Tuple():
                comma = max(self.text.source.find(",", node.col_offset), 0)
                raise self.text.error(comma, "a comma is out of place; decimals take a point")
            case _:
                part = self.text.source[node.col_offset : node.end_col_offset]
                raise self._error(node, f"{quoted(part)} is not part of the language")

    def _emit_name(self, node: ast.Name) -> None:
        name, numbers = node.id, CONSTANTS | self.whole_numbers
        if name in numbers:
            self._step(Op.NUMBER, numbers[name])
        elif number := _number_of(name):
            self._emit_variable(number, node)
        elif name == "xi" and "i" in numbers:
            self._emit_variable(self.whole_numbers["i"], node)
        elif name in FUNCTIONS or name in AGGREGATES:
            raise self._error(node, f"{name} needs brackets, as in {name}(x)")
        elif name in ("xi", "i"):
            raise self._error(node, f"{name} belongs inside sum, prod or mean")
        else:
            raise self._error(node, f"{quoted(name)} is unknown; the variables are x, y, z, or x1, x2 and so on")

    def _emit_variable(self, number: int, node: ast.expr) -> None:
        if not 1 <= number <= self.dimensions:
            raise self._error(node, f"there is no variable {number}, as there are {self.dimensions}")
        self._step(Op.VARIABLE, number - 1)

    def _emit_chain(self, node: ast.expr, depth: int) -> None:
        """a + b + c + ... leans left, and is one level deep however long it is."""
        links = []
        while isinstance(node, ast.BinOp) and type(node.op) in SIGNS:
            links.append((SIGNS[type(node.op)], node.right))
            node = node.left
        self._emit(node, depth + 1)
        for op, right in reversed(links):
            match op, right:
                case Op.POW, ast.Constant(value=int() as exponent) if 1 <= exponent <= MULTIPLIED_OUT:
                    self._step(Op.WHOLE_POWER, exponent)
                case _:
                    self._emit(right, depth + 1)
                    self._step(op)

    def _emit_function(self, name: str, node: ast.Call, depth: int) -> None:
        if name not in FUNCTIONS:
            hint = f"write {name}*(...)" if _number_of(name) or name in CONSTANTS else "the manual lists them"
            raise self._error(node, f"{quoted(name)} is not a function; {hint}")
        if len(node.args) != (count := arguments_of(FUNCTIONS[name])):
            raise self._error(node, f"{name} takes {'two arguments' if count == 2 else 'one argument'}")
        for argument in node.args:
            self._emit(argument, depth + 1)
        self._step(FUNCTIONS[name])

    def _emit_aggregate(self, name: str, node: ast.Call, depth: int) -> None:
        """sum(term) runs i over the variables, and sum(j, first, last, term) runs j over whole numbers."""
        match node.args:
            case [term]:
                counter, counts = "i", range(1, self.dimensions + 1)
                if not {"i", "xi"} & _names_in(term):  # NumPy's habit: sum(x^2)
                    raise self._error(node, f"{name} must use xi for each variable, as in {name}(xi^2)")
            case [ast.Name(id=counter), first, last, term] if counter in COUNTERS:
                counts = range(self._whole(first, depth), self._whole(last, depth) + 1)
            case _:
                raise self._error(node, f"write {name}(xi^2), or {name}(j, 1, 5, j*x) with i, j or k")
        if counter in self.whole_numbers:
            raise self._error(node, f"{name} cannot stand inside another that also counts with {counter}")
        if not counts:
            raise self._error(node, f"{name} has no terms; it may need more variables")
        for count in counts:
            self.whole_numbers[counter] = count
            self._emit(term, depth + 1)
            if count != counts[0]:
                self._step(AGGREGATES[name])
        del self.whole_numbers[counter]
        if name == "mean":
            self._step(Op.NUMBER, len(counts))
            self._step(Op.DIV)

    def _whole(self, node: ast.expr, depth: int) -> int:
        """An index, or the end of a sum."""
        match node:
            case ast.Constant(value=int() as value) if value < 10**9:
                return value
            case ast.Name(id=name) if name in self.whole_numbers:
                return self.whole_numbers[name]
            case ast.UnaryOp(op=ast.USub()) if depth < limits.FORMULA_DEPTH:
                return -self._whole(node.operand, depth + 1)
            case ast.BinOp(op=ast.Add() | ast.Sub()) if depth < limits.FORMULA_DEPTH:
                sign = 1 if isinstance(node.op, ast.Add) else -1
                return self._whole(node.left, depth + 1) + sign * self._whole(node.right, depth + 1)
        raise self._error(node, "a whole number is needed, such as 3, n-1 or i+1")
