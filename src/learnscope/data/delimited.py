"""Delimited text, as people really save it, to a table of named columns of cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import compress, count
from operator import not_

from learnscope.core import limits
from learnscope.core.errors import InputError, quoted
from learnscope.core.numbers import counted
from learnscope.data.bulk import BLANKS, HEAD_LINES, columns_in_bulk
from learnscope.data.columns import is_missing
from learnscope.data.header import SAMPLE_LINES, Row, find_header, first_data_row, looks_numeric, mostly_numbers
from learnscope.data.table import Table

SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars", BLANKS: "blanks"}

_NUMBER_STARTS = frozenset("-0123456789")  # these tell most rows from comments at a glance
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
    limits.check("The table", width * sum(map(bool, lines)), "cells", limits.CELLS, spare=width * SAMPLE_LINES)
    content = [line if line[:1] in _NUMBER_STARTS or _has_content(line) else "" for line in lines]
    try:
        table = _long_table(lines, content, separator) or _tabulate(lines, content, separator)
    except InputError:
        if separator != "\t" or fits[BLANKS] != fits[separator]:
            raise
        table = _tabulate(lines, content, BLANKS)  # doubled tabs that the sample missed
    skipped = [number for number in _comments(lines, content) if number > table.lines[0]]
    if among := skipped and sorted(set(skipped).difference(table.lines)):
        table.notes.append(
            f"Skipped {counted(len(among), 'comment line')} among the rows, the first on line {among[0]}."
        )
    return table


def _long_table(lines: list[str], content: list[str], separator: str) -> Table | None:
    if len(lines) < 2 * HEAD_LINES:
        return None
    try:
        head = _tabulate(lines[:HEAD_LINES], content[:HEAD_LINES], separator)
    except InputError:
        return None
    body = content[head.lines[0] - 1 :]
    columns = columns_in_bulk(list(filter(None, body)), head.columns, separator, partial(_word, separator), quote='"')
    if columns is None or (isinstance(columns[0], list) and _marked_rows(lines, content, separator, len(columns))):
        return None
    return replace(head, columns=columns, lines=list(compress(count(head.lines[0]), body)))


def _word(separator: str, cell: str) -> str:
    if cell.lstrip().startswith('"'):  # after a blank, NumPy takes a quotation mark for a letter
        raise ValueError
    return " ".join(cell.split()) if separator == BLANKS else cell.strip()


def _has_content(line: str) -> bool:
    return bool(line.strip(' \t,;|"\x1a\ufeff')) and not _COMMENT.match(line.lstrip())


def _comments(lines: list[str], content: list[str]) -> list[int]:
    dropped = compress(count(1), map(not_, content))
    return [number for number in dropped if _COMMENT.match(lines[number - 1].lstrip())]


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


def _tabulate(lines: list[str], content: list[str], separator: str) -> Table:
    """`content` is the lines, with comments and empty rows blanked."""
    rows = [row for row in _cells(content, separator) if row[1]]
    if rows and not mostly_numbers([cells[0] for _, cells in rows[-SAMPLE_LINES:]]):
        rows = sorted(rows + _marked_rows(lines, content, separator, _usual_width([cells for _, cells in rows])))
    return table_of_rows(rows, separator, lines)


def table_of_rows(rows: list[Row], separator: str, lines: Sequence[str] = ()) -> Table:
    """Find the header and the data among some rows. A text file also gives its `lines`."""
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
    if header is None:
        notes.append("There is no header: the first row is data.")
    names = header[1] if header else [""] * width
    return Table(names, list(columns), [line for line, _ in body], separator, header is not None, notes)


def _marked_rows(lines: list[str], content: list[str], separator: str, width: int) -> list[Row]:
    """The rows that only begin like a comment, as with the name #1 or the colour #ff0000."""
    marked = (number for number in _comments(lines, content) if not re.match(r"\s*(#|%|//)\s", lines[number - 1]))
    rows = ((number, next(_cells([lines[number - 1]], separator))[1]) for number in marked)
    return [(number, cells) for number, cells in rows if len(cells) == width and any(map(looks_numeric, cells))]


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
