"""From a formula as it was typed to Python's syntax tree, with errors that point into the typed text."""

import ast
import re
from itertools import accumulate

from learnscope.core import limits
from learnscope.core.errors import InputError, quoted

TOO_DEEP = f"The formula is nested too deeply; the limit is {limits.FORMULA_DEPTH} levels."

# `ast` would read x^2+y as x^(2+y), so ^ is respelled before parsing.
_RESPELLED = {"^": "**", "²": "**2", "³": "**3", "−": "-", "·": "*", "×": "*", "π": "pi"}
_RESPELLED |= dict(zip("₀₁₂₃₄₅₆₇₈₉ᵢ", "0123456789i", strict=True))  # the lab itself writes x₁
_INSTEAD = {"|": "abs(x)", "√": "sqrt(x)", "∑": "sum(xi)", "∏": "prod(xi)"}
_INSTEAD |= {raised: f"x^{digit}" for digit, raised in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")}
_HEAD = re.compile(r"(\s*[a-z]\s*(\([\w\s,]*\))?\s*=(?!=))?\s*")  # "f(x, y) = ", if it is there
_MISSING_TIMES = re.compile(
    r"""(?<![\w.]) [\d.]+ (?![\d.] | e[+-]?\d) \s* [a-z(]  # 2x and 2(, but not 2e5
      | \) \s* [\w(]                                       # )x and )(
      | \b (?:[xyz]|pi) \s* [xyz] \b                       # xy and pi x""",
    re.VERBOSE,
)


class FormulaText:
    def __init__(self, typed: str):
        if raised := re.search(r"[²³][²³\d.]", typed):
            raise _error_at(raised.start() + 1, "write a power of two digits as x^23")
        if lowered := re.search("(?<![xX₀-₉])[₀-₉]", typed):
            raise _error_at(lowered.start() + 1, "a subscript belongs right after x, as in x₁²")
        pieces = [" " if letter.isspace() else _RESPELLED.get(letter, letter.lower()) for letter in typed]
        respelled = "".join(pieces)
        self.source = _HEAD.sub("", respelled, count=1)
        positions = [position for position, piece in enumerate(pieces, 1) for _ in piece]
        # Where each letter of the source was typed, and where the text ends.
        self._positions = [*positions[len(respelled) - len(self.source) :], len(typed) + 1]
        self._refuse_common_slips()
        self.tree = self._parse()

    def error(self, offset: int, cause: str) -> InputError:
        """`offset` counts in the source, as the tree's nodes do."""
        return _error_at(self._positions[min(offset, len(self.source))], cause)

    def _refuse_common_slips(self) -> None:
        if not self.source:
            raise InputError("The formula is empty.")
        if stray := re.search(r"[^a-z0-9_ +\-*/%().,\[\]]", self.source):
            hint = f"; write {_INSTEAD[stray[0]]}" if stray[0] in _INSTEAD else ""
            raise self.error(stray.start(), f"{quoted(stray[0])} is not part of the language{hint}")
        if power := re.search(r"\b(sin|cos|tan|ln|log)\*\*", self.source):
            raise self.error(power.start(), f"the power goes after the brackets, as in {power[1]}(x)^2")
        if joined := _MISSING_TIMES.search(self.source):
            raise self.error(joined.end() - 1, "a product needs its sign, as in 2*x")

    def _parse(self) -> ast.expr:
        nesting = max(accumulate((letter == "(") - (letter == ")") for letter in self.source))
        limits.check("The formula", nesting, "levels", limits.FORMULA_DEPTH)
        try:
            return ast.parse(self.source, mode="eval").body
        except SyntaxError as error:
            unpaired = self.source.count("(") != self.source.count(")")
            cause = "the brackets do not pair up" if unpaired else "something is missing or out of place"
            raise self.error(error.offset - 1 if error.offset else len(self.source), cause) from None
        except (RecursionError, MemoryError):
            raise InputError(TOO_DEEP) from None


def _error_at(position: int, cause: str) -> InputError:
    return InputError(f"At position {position} of the formula, {cause}.")
