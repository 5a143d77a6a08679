"""One column of a table: numbers or text, with missing cells."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from learnscope.core import limits
from learnscope.core.arrays import Array, Floats, Ints
from learnscope.core.errors import InputError, quoted

MISSING = frozenset({"", "?", "na", "n/a", "#n/a", "nan", "null", "<na>"})
MOST_WHOLE_CLASSES = 10

_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?|[+-]?(?i:inf(inity)?)")
# Amounts such as "$5", "12 %", "3.5 kg" or "1 200", which must not turn into categories.
_DRESSED_NUMBER = re.compile(r"[-+]?[$€£]?\s?[-+]?\d[\d\s.,']*(%|[$€£]|\s[^\W\d]{1,3}|(?<=[.,]\d)[a-z]{1,2})?")

Locate = Callable[[int], str]  # a row's number -> "line 12"


def is_missing(cell: str) -> bool:
    return cell.lower() in MISSING and cell != "Na"  # sodium


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    values: Floats  # the numbers, or for text the positions in `categories`; NaN where missing
    categories: tuple[str, ...] | None = None

    def take(self, rows: Array) -> "Column":
        return Column(self.name, self.values[rows], self.categories)

    def distinct(self) -> tuple[tuple[Any, ...], Ints]:
        """The values that occur, in sorted order, and each row's position among them (−1 if missing)."""
        positions = np.where(np.isnan(self.values), -1, np.searchsorted(self._present, self.values))
        if self.categories is not None:
            return tuple(self.categories[int(code)] for code in self._present), positions
        return tuple(map(int if self._is_whole else float, self._present)), positions

    @property
    def looks_like_classes(self) -> bool:
        return self.categories is not None or (len(self._present) <= MOST_WHOLE_CLASSES and self._is_whole)

    @cached_property
    def _present(self) -> Floats:
        return np.unique(self.values[~np.isnan(self.values)])

    @property
    def _is_whole(self) -> bool:
        return bool((self._present == np.round(self._present)).all())


def number_column(name: str, values: Floats, locate: Locate) -> Column:
    if (too_large := np.flatnonzero(np.abs(values) > limits.MAGNITUDE)).size:
        row = int(too_large[0])
        raise InputError(
            f"On {locate(row)}, {quoted(name)} is {values[row]:g}, and the limit is ±{limits.MAGNITUDE:g}."
        )
    return Column(name, values)


def parse_column(name: str, cells: Sequence[str], locate: Locate) -> Column:
    """Numbers if the cells are numbers, categories if they are text, and an error for a stray typo."""
    if "_" not in "".join(cells):  # Python would read 1_2 as twelve
        try:
            numbers = np.array(cells, dtype=np.float64)
        except ValueError:
            pass
        else:
            return number_column(name, numbers, locate)

    counts = Counter(cells)
    present = [cell for cell in counts if not is_missing(cell)]
    words = {cell: counts[cell] for cell in present if not is_number(cell)}
    if words and not _is_text(words, sum(counts[cell] for cell in present), len(present)):
        stray = next(iter(words))
        raise InputError(
            f"On {locate(cells.index(stray))}, {quoted(stray)} in {quoted(name)} is not a plain number; "
            "correct it, or ignore that column."
        )
    categories = tuple(sorted(present, key=str.casefold)) if words else None
    codes = dict.fromkeys(counts, np.nan)
    codes |= {cell: float(i if words else cell) for i, cell in enumerate(categories or present)}
    values = np.fromiter(map(codes.__getitem__, cells), np.float64, len(cells))
    return Column(name, values, categories) if words else number_column(name, values, locate)


def _is_text(words: dict[str, int], cells: int, distinct: int) -> bool:
    if distinct > MOST_WHOLE_CLASSES and all(_DRESSED_NUMBER.fullmatch(word) for word in words):
        return False
    if sum(words.values()) > cells / 2:
        return True
    # Grades such as 2, 3, 4, "more" are categories: the word is far too common for a typo.
    return distinct <= MOST_WHOLE_CLASSES and min(words.values()) >= max(3, cells / 10)


def label_column(name: str, cells: Sequence[str]) -> Column:
    """Each cell is a label just as it stands, be it a digit, a capital or a question mark."""
    categories = tuple(sorted(set(cells) - {""}))
    codes = {"": np.nan} | {label: float(code) for code, label in enumerate(categories)}
    return Column(name, np.fromiter(map(codes.__getitem__, cells), np.float64, len(cells)), categories)


def columns_of(table: Any, role: str, default_names: Callable[[int], list[str]]) -> list[Column]:
    """The columns of an array, a list of rows, a data frame or a series."""
    try:
        array = np.asarray(table)
    except ValueError:
        raise InputError(f"The rows of the {role} must all have the same length.") from None
    if array.ndim not in (1, 2) or array.size == 0 or array.dtype.kind in "cmM":
        raise InputError(f"The {role} must be a table of numbers or text, with a row for each sample.")
    limits.check(f"The table of {role}", array.size, "cells", limits.CELLS)
    array = array.reshape(len(array), -1)
    names = names_of(table) or default_names(array.shape[1])

    def locate(row: int) -> str:
        return f"row {row + 1}"

    if array.dtype.kind in "biuf":
        return [number_column(n, np.asarray(c, np.float64), locate) for n, c in zip(names, array.T, strict=True)]
    return [
        parse_column(name, [_as_cell(value) for value in column], locate)
        for name, column in zip(names, array.T, strict=True)
    ]


def names_of(table: Any) -> list[str]:
    """The column names of a data frame or a series, if it has real ones."""
    names = list(getattr(table, "columns", [getattr(table, "name", None)]))
    return names if all(isinstance(name, str) for name in names) else []


def _as_cell(value: object) -> str:
    if isinstance(value, bool | np.bool_):
        return str(int(value))
    return "" if value is None else str(value).strip()
