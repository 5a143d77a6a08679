"""Delimited text, as people really save it, to a table of named columns of cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from learnscope.core import limits
from learnscope.core.errors import InputError, quoted
from learnscope.core.numbers import counted
from learnscope.data.columns import is_missing, is_number

BLANKS = " "
SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars", BLANKS: "blanks"}
SAMPLE_LINES = 200

_COMMENT = re.compile(r"#(?!N/A|[A-Z/0]+[!?])|%|//")  # #DIV/0! is a spreadsheet's cell


@dataclass(frozen=True)
class Table:
    names: list[str]  # empty strings where there is no heading
    columns: list[Sequence[str]]
    lines: list[int]  # each row's line in the file
    separator: str
    named: bool
    notes: list[str]


Row = tuple[int, list[str]]  # a line's number and its cells


def split_table(text: str) -> Table:
    lines = text.replace("\0", "").replace("\r\n", "\n").replace("\r", "\n").split("\n")
    sample = [line for line in lines[:: len(lines) // SAMPLE_LINES + 1] if _has_content(line)]
    sample = sample or [line for line in lines if _has_content(line)][:SAMPLE_LINES]
    if not sample:
        raise InputError("The file has no rows of data.")
    fits = {separator: _fit(sample, separator) for separator in SEPARATORS}
    separator = max(fits, key=lambda candidate: fits[candidate])
    width = fits[separator][1]
    limits.check("The table", width * sum(map(bool, lines)), "cells", limits.CELLS + width * SAMPLE_LINES)
    try:
        return _tabulate(lines, separator)
    except InputError:
        if separator != "\t" or fits[BLANKS] != fits[separator]:
            raise
        return _tabulate(lines, BLANKS)  # doubled tabs that the sample missed


def _has_content(line: str) -> bool:
    return bool(line.strip(' \t,;|"\x1a\ufeff')) and not _COMMENT.match(line.lstrip())


def _cells(lines: Sequence[str], separator: str) -> Iterator[Row]:
    if separator == BLANKS:
        lines = [" ".join(line.split()) for line in lines]
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    first_line = 1
    try:
        for cells in reader:
            yield first_line, [cell.strip() for cell in cells]
            first_line = reader.line_num + 1
    except csv.Error:
        raise InputError(f"On line {first_line}, a quotation mark is never closed or a cell is too long.") from None


def _looks_numeric(cell: str) -> bool:
    return is_number(cell.replace(",", ".").replace("−", "-"))


def _fit(sample: list[str], separator: str) -> tuple[float, int]:
    """How well a separator cuts lines into equally many numbers, and into how many cells."""
    try:
        rows = [cells for _, cells in _cells(sample, separator)]
    except InputError:
        return 0.0, 1
    width = _usual_width(rows)
    even = [cell for cells in rows if len(cells) == width for cell in cells]
    if width < 2:
        return 0.0, 1
    numeric = sum(_looks_numeric(cell) or is_missing(cell) for cell in even) / len(even)
    # Text holds blanks and commas, but a stronger separator that is left inside a cell is a bad sign.
    stronger = re.compile("[\t;,]" if separator == BLANKS else "[\t;]")
    whole = sum(_looks_numeric(cell) or not stronger.search(cell) for cell in even) / len(even)
    return len(even) / width / len(rows) * (0.5 + numeric) * whole, width


def _usual_width(rows: Sequence[list[str]]) -> int:
    """The commonest number of cells. A tie goes to the later rows, as titles come first."""
    return Counter(len(cells) for cells in reversed(rows)).most_common(1)[0][0]


def _tabulate(lines: list[str], separator: str) -> Table:
    content = [line if _has_content(line) else "" for line in lines]
    rows = [row for row in _cells(content, separator) if row[1]]
    width = _usual_width([cells for _, cells in rows])
    first = _first_data_row(rows, width)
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
    header = _header(above, columns) or _commented_header(lines[: body[0][0] - 1], separator, width)
    notes = [
        f"Skipped line {line}, {quoted(' '.join(cells).strip())}, which is neither the header nor data."
        for line, cells in above[:5]
        if line != (header[0] if header else None)
    ]
    names = header[1] if header else [""] * width
    return Table(names, columns, [line for line, _ in body], separator, header is not None, notes)


def _first_data_row(rows: list[Row], width: int) -> int:
    """Titles and the header end where cells begin to look like those further down."""
    sample = [cells for _, cells in rows[-SAMPLE_LINES:] if len(cells) == width]
    if len(sample) == 1:
        return next((i for i, (_, cells) in enumerate(rows) if any(map(_looks_numeric, cells))), len(rows))
    columns = list(zip(*sample, strict=True))
    numeric = [i for i, column in enumerate(columns) if _mostly_numbers(column[len(column) // 2 :])]
    for index, (_, cells) in enumerate(rows):
        if len(cells) != width:
            # A short or long row of numbers is damaged data, not a title.
            numbers = [i for i, cell in enumerate(cells) if _looks_numeric(cell)]
            begins_alike = bool(numbers) and numbers == [i for i in numeric if i < len(cells)]
            is_data = len(cells) > 1 and (begins_alike or 2 * len(numbers) > len(cells))
        elif numeric:
            is_data = _mostly_numbers([cells[i] for i in numeric]) and not _numbers_columns(cells, columns)
            is_data |= all(is_missing(cells[i]) for i in numeric) and any(cells[i] for i in numeric)
        else:
            below = [row for _, row in rows[index + 1 : index + SAMPLE_LINES] if len(row) == width]
            is_data = any(cell and cell == row[i] for row in below for i, cell in enumerate(cells))
        if is_data:
            return index
    return min(1, len(rows) - 1)


def _mostly_numbers(cells: Sequence[str]) -> bool:
    present = [cell for cell in cells if not is_missing(cell)]
    return bool(present) and 2 * sum(map(_looks_numeric, present)) >= len(present)


def _numbers_columns(cells: list[str], columns: list[tuple[str, ...]]) -> bool:
    """Whether a row is a header of the form 0, 1, 2 above columns that hold fractions."""
    counts_up = any(cells[:-1] == [str(start + i) for i in range(len(cells) - 1)] for start in (0, 1))
    return counts_up and len(cells) > 2 and not any(cell.isdigit() for column in columns[:2] for cell in column[1:])


def _header(above: list[Row], columns: list[Sequence[str]]) -> Row | None:
    """Of the rows above the data, the one that names the most columns."""
    width = len(columns)
    filled = sum(any(column) for column in columns)
    candidates = []
    for line, cells in above:
        if len(cells) == width - 1 and _are_row_names(columns[0]):
            cells = ["", *cells]  # R leaves out the heading of its row names
        elif not any(cells[width:]) and not any(any(column) for column in columns[len(cells) :]):
            cells = (cells + [""] * width)[:width]
        if len(cells) == width and sum(map(bool, cells)) >= min(2, filled):
            candidates.append((line, cells))
    return max(reversed(candidates), key=lambda row: len(set(row[1]) - {""}), default=None)


def _are_row_names(column: Sequence[str]) -> bool:
    return len(set(column)) == len(column) and all(cell.isdigit() or not _looks_numeric(cell) for cell in column)


def _commented_header(lines: list[str], separator: str, width: int) -> Row | None:
    """The header that `numpy.savetxt` writes behind a #. Between blanks it cannot be told from a remark."""
    last = lines[-1].strip() if lines else ""
    if separator == BLANKS or not last.startswith("#"):
        return None
    cells = next(_cells([last], separator))[1]
    cells[0] = cells[0].lstrip("# ")
    return (len(lines), cells) if len(cells) == width and not _mostly_numbers(cells) else None
