"""Even out how a file spells its cells: decimal commas, letter case and stray blanks."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from learnscope.core.errors import InputError, quoted
from learnscope.core.numbers import MAYBE_THOUSANDS
from learnscope.data.matching import key
from learnscope.data.table import Table

_COMMA_NUMBER = re.compile(r"[+-]?(\d*,\d+|\d+,)([eE][+-]?\d+)?")
_POINT_NUMBER = re.compile(r"[+-]?\d*\.\d+")


def with_decimal_points(table: Table, wanted: Sequence[int]) -> dict[int, Sequence[str]]:
    """The wanted columns of text, with decimal commas as points. 1,234 is refused if it may mean either."""
    columns = {index: cells for index in wanted if not isinstance(cells := table.columns[index], np.ndarray)}
    spelled = {index: set(cells) for index, cells in columns.items() if re.search("[,−]", "".join(cells))}
    commas = {cell for cells in spelled.values() for cell in cells if _COMMA_NUMBER.fullmatch(_signed(cell))}
    if commas:
        _refuse_thousands(table, columns, commas)
    for index, distinct in spelled.items():
        plain = {cell: _signed(cell).replace(",", ".") if cell in commas else _signed(cell) for cell in distinct}
        columns[index] = [plain[cell] for cell in columns[index]]
    return columns


def _signed(cell: str) -> str:
    return "-" + cell[1:] if cell.startswith("−") else cell


def _refuse_thousands(table: Table, columns: dict[int, Sequence[str]], commas: set[str]) -> None:
    dotted = [cells for cells in columns.values() if "." in "".join(cells)]
    points = {cell for cells in dotted for cell in cells if _POINT_NUMBER.fullmatch(cell)}
    if not all(map(MAYBE_THOUSANDS.fullmatch, commas)):
        doubtful = points if all(map(MAYBE_THOUSANDS.fullmatch, points)) else set()
    else:
        doubtful = commas if points or table.separator != ";" else set()
    for cells in columns.values() if doubtful else ():
        for line, cell in zip(table.lines, cells, strict=True):
            if cell in doubtful:
                raise InputError(
                    f"On line {line}, the mark in {quoted(cell)} may be decimal or may group thousands; "
                    "save the numbers with decimal points and no grouping."
                )


def with_one_spelling(cells: Sequence[str]) -> tuple[Sequence[str], list[tuple[str, str]]]:
    """Text that differs only in case or blanks, in its commonest spelling; and the pairs so joined."""
    usual: dict[str, str] = {}
    spellings = {cell: usual.setdefault(key(cell), cell) for cell, _ in Counter(cells).most_common()}
    joined = [(cell, spelling) for cell, spelling in spellings.items() if cell != spelling]
    return ([spellings[cell] for cell in cells] if joined else cells), joined
