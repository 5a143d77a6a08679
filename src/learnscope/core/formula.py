"""The formula language. Text is parsed with `ast` and translated to a postfix program; it is never run."""

import ast
import math
import re
from itertools import accumulate

import numpy as np

from learnscope.core import limits, postfix
from learnscope.core.arrays import Floats
from learnscope.core.errors import InputError, quoted
from learnscope.core.postfix import BINARY, CODES, UNARY, Program

CONSTANTS = {"pi": math.pi, "e": math.e}
LETTERS = ("x", "y", "z")
COUNTERS = ("i", "j", "k")
AGGREGATES = {"sum": "add", "mean": "add", "prod": "mul"}
FUNCTIONS = {name: name for name in (*UNARY[2:], "pow", "mod", "min", "max", "atan2")}
FUNCTIONS |= {"log": "ln", "arcsin": "asin", "arccos": "acos", "arctan": "atan"}

_OPERATORS = {ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.Div: "div", ast.Pow: "pow", ast.Mod: "mod"}
# `ast` would read x^2+y as x^(2+y), so ^ is respelled before parsing.
_RESPELLED = {"^": "**", "²": "**2", "³": "**3", "−": "-", "·": "*", "×": "*", "π": "pi"}
_MISSING_TIMES = re.compile(r"(?<![\w.])[\d.]+(?![\d.]|e[+-]?\d)\s*[a-z(]|\)\s*[\w(]|\b([xyz] *|pi *)[xyz]\b")
_HEAD = re.compile(r"\s*[a-z]\s*(\([\w\s,]*\))?\s*=(?!=)")  # "f(x, y) ="


class Formula:
    """A checked formula in `dimensions` variables; unless given, as many as it mentions."""

    def __init__(self, text: str, dimensions: int | None = None):
        limits.check("The formula", len(text), "characters", limits.FORMULA_LENGTH)
        self.text = text.strip()
        translator = _Translator(self.text)
        self.dimensions = dimensions or translator.mentioned_dimensions()
        limits.check("The formula", self.dimensions, "dimensions", limits.DIMENSIONS)
        self.runs_over_variables = translator.runs_over_variables
        self.program = translator.translate(self.dimensions)
        lettered = self.dimensions <= len(LETTERS) and not any(map(_number_of, translator.names - {*LETTERS}))
        self.variables = LETTERS[: self.dimensions] if lettered else tuple(f"x{i + 1}" for i in range(self.dimensions))

    def __call__(self, points: Floats) -> Floats:
        """The value at each row of `points`."""
        points = np.array(points, dtype=np.float64, order="C")
        if points.ndim != 2 or points.shape[1] != self.dimensions:
            raise InputError(f"Points must have the shape (rows, {self.dimensions}), not {points.shape}.")
        values = np.empty(len(points))
        postfix.evaluate(self.program, self.program.new_stack(), points, 0, values)
        return values


def _number_of(name: str) -> int:
    """Which variable a name is, from 1; 0 if it is none."""
    return LETTERS.index(name) + 1 if name in LETTERS else int(name[1:]) if re.fullmatch(r"x[1-9]\d*", name) else 0


def _runs_over_variables(node: ast.AST) -> bool:
    is_short_sum = isinstance(node, ast.Call) and getattr(node.func, "id", "") in AGGREGATES and len(node.args) == 1
    return is_short_sum or isinstance(node, ast.Subscript)


class _Translator:
    def __init__(self, text: str):
        if raised := re.search("[²³]{2}", text):
            raise InputError(f"At position {raised.start() + 1} of the formula, write a power of two digits as x^23.")
        pieces = [" " if letter.isspace() else _RESPELLED.get(letter, letter.lower()) for letter in text]
        source = "".join(pieces)
        start = head.end() if (head := _HEAD.match(source)) else 0
        self.source = source[start:].lstrip()
        places = [place for place, piece in enumerate(pieces, 1) for _ in piece]
        self.places = [*places[len(source) - len(self.source) :], len(text) + 1]
        self.tree = self._parse()
        self.names = {node.id for node in ast.walk(self.tree) if isinstance(node, ast.Name)}
        self.steps: list[tuple[str, float]] = []
        self.dimensions = 0
        self.counters: dict[str, int] = {}  # inside sums: their present values
        self.runs_over_variables = any(map(_runs_over_variables, ast.walk(self.tree)))

    def mentioned_dimensions(self) -> int:
        return max([2 if self.runs_over_variables else 1, *map(_number_of, self.names)])

    def translate(self, dimensions: int) -> Program:
        self.dimensions = dimensions
        self._emit(self.tree, 0)
        growth = (-1 if name in BINARY else int(name not in UNARY) for name, _ in self.steps)
        codes = np.array([CODES[name] for name, _ in self.steps], dtype=np.int64)
        return Program(codes, np.array([operand for _, operand in self.steps], np.float64), max(accumulate(growth)))

    def _parse(self) -> ast.expr:
        if not self.source:
            raise InputError("The formula is empty.")
        if stray := re.search(r"[^a-z0-9_ +\-*/%().,\[\]]", self.source):
            hint = "; write abs(x)" if stray[0] == "|" else ""
            raise self._error(stray.start(), f"{quoted(stray[0])} is not part of the language{hint}")
        if power := re.search(r"\b(sin|cos|tan|ln|log)\*\*", self.source):
            raise self._error(power.start(), f"the power goes after the brackets, as in {power[1]}(x)^2")
        if joined := _MISSING_TIMES.search(self.source):
            raise self._error(joined.end() - 1, "a product needs its sign, as in 2*x")
        nesting = max(accumulate((letter == "(") - (letter == ")") for letter in self.source))
        limits.check("The formula", nesting, "levels", limits.FORMULA_DEPTH)
        try:
            return ast.parse(self.source, mode="eval").body
        except SyntaxError as error:
            unpaired = self.source.count("(") != self.source.count(")")
            cause = "the brackets do not pair up" if unpaired else "something is missing or out of place"
            raise self._error((error.offset or len(self.source) + 1) - 1, cause) from None
        except (RecursionError, MemoryError):
            raise self._too_deep() from None

    def _error(self, offset: int, cause: str) -> InputError:
        return InputError(f"At position {self.places[min(offset, len(self.source))]} of the formula, {cause}.")

    def _too_deep(self) -> InputError:
        return InputError(f"The formula is nested too deeply; the limit is {limits.FORMULA_DEPTH} levels.")

    def _emit(self, node: ast.expr, depth: int) -> None:
        if depth > limits.FORMULA_DEPTH:
            raise self._too_deep()
        limits.check("With its sums written out, the formula", len(self.steps), "steps", limits.FORMULA_STEPS)
        match node:
            case ast.Constant(value=int() | float() as value):
                self.steps.append(("number", float(str(value))))  # by way of text, so 400 digits make inf
            case ast.Name():
                self._emit_name(node)
            case ast.UnaryOp(op=ast.USub() | ast.UAdd()):
                self._emit(node.operand, depth + 1)
                self.steps += [("neg", 0)] if isinstance(node.op, ast.USub) else []
            case ast.BinOp() if type(node.op) in _OPERATORS:
                self._emit_chain(node, depth)
            case ast.Call(func=ast.Name(id=name), keywords=[]):
                self._emit_call(name, node, depth)
            case ast.Subscript(value=ast.Name(id="x")):
                self._emit_variable(self._whole(node.slice, depth), node)
            case ast.Tuple():
                raise self._error(
                    max(self.source.find(",", node.col_offset), 0), "a comma is out of place; decimals take a point"
                )
            case _:
                part = self.source[node.col_offset : node.end_col_offset]
                raise self._error(node.col_offset, f"{quoted(part)} is not part of the language")

    def _emit_chain(self, node: ast.expr, depth: int) -> None:
        """a + b + c + ... leans left, and is one level deep however long it is."""
        links = []
        while isinstance(node, ast.BinOp) and type(node.op) in _OPERATORS:
            links.append((_OPERATORS[type(node.op)], node.right))
            node = node.left
        self._emit(node, depth + 1)
        for operation, right in reversed(links):
            exponent = right.value if isinstance(right, ast.Constant) else None
            if operation == "pow" and isinstance(exponent, int) and 1 <= exponent <= 8:
                self.steps.append(("whole power", exponent))
            else:
                self._emit(right, depth + 1)
                self.steps.append((operation, 0))

    def _emit_name(self, node: ast.Name) -> None:
        name, number = node.id, _number_of(node.id)
        if name in CONSTANTS or name in ("n", "d"):
            self.steps.append(("number", CONSTANTS.get(name, self.dimensions)))
        elif name in self.counters:
            self.steps.append(("number", self.counters[name]))
        elif number or (name == "xi" and "i" in self.counters):
            self._emit_variable(number or self.counters["i"], node)
        elif name in FUNCTIONS or name in AGGREGATES:
            raise self._error(node.col_offset, f"{name} needs brackets, as in {name}(x)")
        elif name in ("xi", "i"):
            raise self._error(node.col_offset, f"{name} belongs inside sum, prod or mean")
        else:
            raise self._error(node.col_offset, f"{quoted(name)} is unknown; the variables are x, y, z or x1, x2, ...")

    def _emit_call(self, name: str, node: ast.Call, depth: int) -> None:
        if name not in FUNCTIONS and name not in AGGREGATES:
            hint = f"write {name}*(...)" if _number_of(name) or name in CONSTANTS else "the manual lists them"
            raise self._error(node.col_offset, f"{quoted(name)} is not a function; {hint}")
        if name in AGGREGATES:
            self._emit_aggregate(name, node, depth)
            return
        count = 2 if FUNCTIONS[name] in BINARY else 1
        if len(node.args) != count:
            raise self._error(node.col_offset, f"{name} takes {'two arguments' if count == 2 else 'one argument'}")
        for argument in node.args:
            self._emit(argument, depth + 1)
        self.steps.append((FUNCTIONS[name], 0))

    def _emit_variable(self, number: int, node: ast.expr) -> None:
        if not 1 <= number <= self.dimensions:
            raise self._error(node.col_offset, f"there is no variable {number}, as there are {self.dimensions}")
        self.steps.append(("variable", number - 1))

    def _emit_aggregate(self, name: str, node: ast.Call, depth: int) -> None:
        """sum(term) runs i over the variables, and sum(j, first, last, term) runs j over whole numbers."""
        match node.args:
            case [term]:
                counter, counts = "i", range(1, self.dimensions + 1)
                if not {"i", "xi"} & {getattr(part, "id", "") for part in ast.walk(term)}:  # NumPy's habit: sum(x^2)
                    raise self._error(node.col_offset, f"{name} must use xi for each variable, as in {name}(xi^2)")
            case [ast.Name(id=counter), first, last, term] if counter in COUNTERS:
                counts = range(self._whole(first, depth), self._whole(last, depth) + 1)
            case _:
                raise self._error(node.col_offset, f"write {name}(xi^2), or {name}(j, 1, 5, j*x) with i, j or k")
        if counter in self.counters:
            raise self._error(node.col_offset, f"{name} cannot stand inside another that also counts with {counter}")
        if not counts:
            raise self._error(node.col_offset, f"{name} has no terms; it may need more variables")
        for count in counts:
            self.counters[counter] = count
            self._emit(term, depth + 1)
            self.steps += [(AGGREGATES[name], 0)] if count != counts[0] else []
        del self.counters[counter]
        self.steps += [("number", len(counts)), ("div", 0)] if name == "mean" else []

    def _whole(self, node: ast.expr, depth: int) -> int:
        """An index, or the end of a sum."""
        match node:
            case ast.Constant(value=int() as value) if value < 10**9:
                return value
            case ast.Name(id=name) if name in self.counters or name in ("n", "d"):
                return self.counters.get(name, self.dimensions)
            case ast.UnaryOp(op=ast.USub()) if depth < limits.FORMULA_DEPTH:
                return -self._whole(node.operand, depth + 1)
            case ast.BinOp(op=ast.Add() | ast.Sub()) if depth < limits.FORMULA_DEPTH:
                sign = 1 if isinstance(node.op, ast.Add) else -1
                return self._whole(node.left, depth + 1) + sign * self._whole(node.right, depth + 1)
        raise self._error(node.col_offset, "a whole number is needed, such as 3, n-1 or i+1")
