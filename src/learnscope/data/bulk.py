"""The rows of a long file in any text format. Its head is read with care, and shows NumPy how to parse the rest."""

import re
from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import starmap
from typing import Any

import numpy as np

from learnscope.core.errors import InputError
from learnscope.core.numbers import MAYBE_THOUSANDS
from learnscope.data.columns import is_missing, is_number
from learnscope.data.table import Cells

BLANKS = " "
HEAD_LINES = 500

Line = tuple[int, str]  # with its number

_DECIMAL = re.compile(r"[-+−]?(\d*[.,]\d+|\d+,)([eE][-+]?\d+)?")
_MARKS = bytes.maketrans(b",.", b".,")


def columns_of_lines(
    lines: list[Line],
    cells_of: Callable[[int, str], list[str]],
    separator: str,
    word: Callable[[str], str] = str.strip,
    labels: Sequence[int] = (),
) -> list[Cells]:
    """`cells_of` cuts a line into all its cells. The rest is as for `columns_in_bulk`."""
    if not lines:
        raise InputError("The file has no rows of data.")

    def with_care(lines: list[Line]) -> list[Cells]:
        return [*zip(*starmap(cells_of, lines), strict=True)]

    head = with_care(lines[:HEAD_LINES])
    return columns_in_bulk([line for _, line in lines], head, separator, word, labels) or with_care(lines)


def columns_in_bulk(
    lines: list[str],
    head: Sequence[Cells],
    separator: str,
    word: Callable[[str], str] = str.strip,
    labels: Sequence[int] = (),
    quote: str | None = None,
) -> list[Cells] | None:
    """A column for each of the head's, or None unless there are many lines and each is a row like the head's.

    `word` tidies a cell of text, or raises ValueError if that needs more care. The columns of `labels` stay text.
    """
    if len(lines) < 2 * HEAD_LINES:
        return None
    plain = _marks_swapped if _has_decimal_commas(head) else str
    numeric = [k for k, cells in enumerate(head) if k not in labels and _holds_numbers(list(map(plain, cells)))]
    kinds = [(str(k), float if k in numeric else object) for k in range(len(head))]
    tidy = cache(lambda cell: _unless_decimal(word(plain(cell))))  # equal cells share one string
    words = {k: tidy for k in range(len(head)) if k not in numeric}
    delimiter = None if separator == BLANKS else plain(separator)
    load = partial(np.loadtxt, list(map(plain, lines)), kinds, None, delimiter, quotechar=quote)
    # NumPy's own conversion is twice as fast, but knows no missing cells.
    for numbers in ({}, dict.fromkeys(numeric, _number)):
        try:
            rows: Any = load(converters=words | numbers)
        except ValueError:
            continue
        columns = [rows[name] if kind is float else rows[name].tolist() for name, kind in kinds]
        return columns if len(rows) == len(lines) else None
    return None


def _has_decimal_commas(head: Sequence[Cells]) -> bool:
    marked = (cell for cells in head for cell in map(str, cells) if "," in cell)
    return any(is_number(cell.replace(",", ".")) and not MAYBE_THOUSANDS.fullmatch(cell) for cell in marked)


def _unless_decimal(word: str) -> str:
    """Whether its mark is decimal or groups thousands depends on the marks in every other column."""
    if _DECIMAL.fullmatch(word):
        raise ValueError
    return word


def _marks_swapped(text: str) -> str:
    """Commas as points and points as commas, so that doing it again restores a word."""
    return text.encode().translate(_MARKS).decode()


def _holds_numbers(cells: list[str]) -> bool:
    try:
        return not np.isnan([*map(_number, cells)]).all()
    except ValueError:
        return False


def _number(cell: str) -> float:
    if "_" in cell:  # Python would read 1_2 as twelve
        raise ValueError
    try:
        return float(cell)
    except ValueError:
        if is_missing(cell.strip()):
            return np.nan
        raise
