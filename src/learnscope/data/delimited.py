"""Delimited text, as people really save it, to a table of named columns of cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import compress, count
from typing import Any

import numpy as np

from learnscope.core import limits
from learnscope.core.errors import InputError, quoted
from learnscope.core.numbers import MAYBE_THOUSANDS, counted
from learnscope.data.columns import is_missing, is_number
from learnscope.data.header import SAMPLE_LINES, Row, find_header, first_data_row, looks_numeric, mostly_numbers
from learnscope.data.table import Cells, Table

BLANKS = " "
SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars", BLANKS: "blanks"}

HEAD_LINES = 500

_COMMENT = re.compile(r"#(?!N/A|[A-Z/0]+[!?])|%|//|```")  # #DIV/0! is a spreadsheet's cell
_QUOTED = re.compile(r'(?<![^\t;,| ])"(?:[^"]|"")*"')


def split_table(text: str) -> Table:
    if "\r" in text:  # looking is far quicker than replacing nothing
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    lines = text.replace("\0", "").split("\n")
    sample = [line for line in lines[:: len(lines) // SAMPLE_LINES + 1] if _has_content(line)]
    sample = sample or [line for line in lines if _has_content(line)][:SAMPLE_LINES]
    if not sample:
        raise InputError("The file has no rows of data.")
    sample = [_QUOTED.sub(lambda cell: re.sub("[\t;|]", "_", cell[0]), line) for line in sample]  # no separators there
    fits = {separator: _fit(sample, separator) for separator in SEPARATORS}
    separator = max(fits, key=lambda candidate: fits[candidate])
    width = fits[separator][1]
    limits.check("The table", width * sum(map(bool, lines)), "cells", limits.CELLS + width * SAMPLE_LINES)
    try:
        return _long_table(lines, separator) or _tabulate(lines, separator)
    except InputError:
        if separator != "\t" or fits[BLANKS] != fits[separator]:
            raise
        return _tabulate(lines, BLANKS)  # doubled tabs that the sample missed


def _long_table(lines: list[str], separator: str) -> Table | None:
    """A long file is understood from its head. NumPy then parses it ten times as fast, if the rest is as regular."""
    if len(lines) < 2 * HEAD_LINES:
        return None
    try:
        head = _tabulate(lines[:HEAD_LINES], separator)
        body = lines[head.lines[0] - 1 :]
        numbers = list(compress(count(head.lines[0]), body))
        rows = _parsed(body, head, separator)
    except ValueError:
        return None
    parts = [rows[name] for name in rows.dtype.names or ()]
    columns: list[Cells] = [list(map(str.strip, part.tolist())) if part.dtype == object else part for part in parts]
    commented = parts[0].dtype == object and any(_COMMENT.match(cell) for cell in set(columns[0]))
    return replace(head, columns=columns, lines=numbers) if len(rows) == len(numbers) and not commented else None


def _parsed(body: list[str], head: Table, separator: str) -> Any:
    """A record for each row, with numbers where the head has them. A ValueError if some row is unlike the head."""
    marked = (cell for column in head.columns for cell in map(str, column) if "," in cell)
    commas = any(is_number(cell.replace(",", ".")) and not MAYBE_THOUSANDS.fullmatch(cell) for cell in marked)

    def number(cell: str) -> float:
        if "_" in cell or (commas and "." in cell):
            raise ValueError
        try:
            return float(cell.replace(",", ".") if commas else cell)
        except ValueError:
            if is_missing(cell.strip()):
                return np.nan
            raise

    def holds_numbers(column: Cells) -> bool:
        try:
            return not np.isnan([number(str(cell)) for cell in column]).all()
        except ValueError:
            return False

    numeric = [k for k, column in enumerate(head.columns) if holds_numbers(column)]
    kinds = [(str(k), float if k in numeric else object) for k in range(len(head.columns))]
    load = partial(np.loadtxt, body, kinds, None, None if separator == BLANKS else separator, quotechar='"', ndmin=1)
    rows: Any
    try:
        rows = load()
    except ValueError:
        rows = load(converters=dict.fromkeys(numeric, number))  # slower, but knows missing cells and commas
        if np.isnan([rows[str(k)] for k in numeric]).all(axis=0).any():
            raise  # perhaps an empty row, which is no sample
    return rows


def _has_content(line: str) -> bool:
    return bool(line.strip(' \t,;|"\x1a\ufeff')) and not _COMMENT.match(line.lstrip())


def _cells(lines: Sequence[str], separator: str) -> Iterator[Row]:
    if separator == BLANKS:
        lines = [" ".join(line.split()) for line in lines]
    reader = csv.reader((line + "\n" for line in lines), delimiter=separator, skipinitialspace=True)
    first_line = 1
    try:
        for cells in reader:
            # A cell may hold a line break, but not what looks like whole rows.
            if reader.line_num > first_line and any(cell.count(separator) >= max(len(cells) - 1, 1) for cell in cells):
                raise csv.Error
            yield first_line, [cell.strip() for cell in cells]
            first_line = reader.line_num + 1
    except csv.Error:
        raise InputError(f"On line {first_line}, a quotation mark is never closed or a cell is too long.") from None


def _fit(sample: list[str], separator: str) -> tuple[float, int]:
    """How well a separator cuts lines into equally many numbers, and into how many cells."""
    try:
        rows = [next(_cells([line], separator))[1] for line in sample]
    except InputError:
        return 0.0, 1
    width = _usual_width(rows)
    even = [cell for cells in rows if len(cells) == width for cell in cells]
    if width < 2:
        return 0.0, 1
    numeric = sum(looks_numeric(cell) or is_missing(cell) for cell in even) / len(even)
    # Text holds blanks and commas, but a stronger separator that is left inside a cell is a bad sign.
    stronger = re.compile("[\t;,]" if separator == BLANKS else "[\t;]")
    whole = sum(looks_numeric(cell) or not stronger.search(cell) for cell in even) / len(even)
    return len(even) / width / len(rows) * (0.5 + numeric) * whole, width


def _usual_width(rows: Sequence[list[str]]) -> int:
    """The commonest number of cells. A tie goes to the later rows, as titles come first."""
    return Counter(len(cells) for cells in reversed(rows)).most_common(1)[0][0]


def _tabulate(lines: list[str], separator: str) -> Table:
    content = [line if _has_content(line) else "" for line in lines]
    rows = [row for row in _cells(content, separator) if row[1]]
    width = _usual_width([cells for _, cells in rows]) if rows else 0
    comments = [
        number for number, line in enumerate(lines, 1) if not content[number - 1] and _COMMENT.match(line.lstrip())
    ]
    if comments and not mostly_numbers([cells[0] for _, cells in rows[-SAMPLE_LINES:]]):
        marked = {number: cells for number in comments if (cells := _marked_row(lines[number - 1], separator, width))}
        rows, comments = sorted([*rows, *marked.items()]), [number for number in comments if number not in marked]
    return table_of_rows(rows, separator, lines, comments)


def table_of_rows(rows: list[Row], separator: str, lines: Sequence[str] = (), comments: Sequence[int] = ()) -> Table:
    """Find the header and the data among some rows. A text file also gives its `lines`, and which are `comments`."""
    if not rows:
        raise InputError("The file has no rows of data.")
    width = _usual_width([cells for _, cells in rows])
    first = first_data_row(rows, width)
    above, body = rows[:first], rows[first:]
    if not body:
        raise InputError("The file has no rows of data.")
    for line, cells in body:
        if len(cells) < width or any(cells[width:]):
            raise InputError(
                f"Line {line} has {counted(len(cells), 'cell')} where the other rows have {width} "
                f"(reading {SEPARATORS[separator]} as the separator)."
            )
    columns: list[Sequence[str]] = [*zip(*(cells[:width] for _, cells in body), strict=True)]
    # Between blanks a title can have as many words as the header below it; elsewhere a second row holds units.
    header = find_header(above[::-1] if separator == BLANKS else above, columns) or _commented_header(
        lines[: body[0][0] - 1], separator, width
    )
    notes = [
        f"Skipped line {line}, {quoted(' '.join(cells).strip())}, which is neither the header nor data."
        for line, cells in above[:5]
        if line != (header[0] if header else None)
    ]
    if among := [number for number in comments if number > body[0][0]]:
        notes.append(f"Skipped {counted(len(among), 'comment line')} among the rows, the first on line {among[0]}.")
    if header is None:
        notes.append("There is no header: the first row is data.")
    names = header[1] if header else [""] * width
    return Table(names, list(columns), [line for line, _ in body], separator, header is not None, notes)


def _marked_row(line: str, separator: str, width: int) -> list[str]:
    """The cells of a row that only begins like a comment, as with the name #1 or the colour #ff0000."""
    cells = next(_cells([line], separator))[1]
    return cells if len(cells) == width and not line[1:2].isspace() and any(map(looks_numeric, cells)) else []


def _commented_header(lines: Sequence[str], separator: str, width: int) -> Row | None:
    """A header behind a #, as `numpy.savetxt` writes it, or one that begins with "% fat".

    Between blanks it cannot be told from a remark.
    """
    last = lines[-1].strip() if lines else ""
    if separator == BLANKS or not last.startswith(("#", "%")):
        return None
    cells = next(_cells([last], separator))[1]
    cells[0] = cells[0].lstrip("# ")
    return (len(lines), cells) if len(cells) == width and not mostly_numbers(cells) else None
