"""Text formats that declare their own columns: Weka's ARFF, Orange's .tab, and SOM_PAK's and LVQ_PAK's .dat.

Each reader returns None if the text is not in its format.
"""

import re
import shlex
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from learnscope.core import limits
from learnscope.core.errors import InputError, quoted
from learnscope.core.numbers import counted
from learnscope.data.bulk import BLANKS, Line, columns_of_lines
from learnscope.data.header import looks_numeric
from learnscope.data.table import Cells, Table

HEAD = 200_000  # characters that tell the format

_ATTRIBUTE = re.compile(r"""@attribute\s+('[^']*'|"[^"]*"|[^\s{]+)\s*(.+)""", re.IGNORECASE)
_ARFF_MARKS = re.compile("""['"{%]""")
_ORANGE_TYPES = {"c": "regression", "continuous": "regression", "d": "classification", "discrete": "classification"}
_ORANGE_OTHER = ("s", "string", "text", "t", "time")
_ORANGE_FLAGS = {"class": "target", "c": "target"} | dict.fromkeys(("meta", "m", "ignore", "i", "weight", "w"), "other")
_ORANGE_NAME = re.compile(r"(?!#)([cmiw]?)([CDST]?)#([^\W\d].*)")
_PAK_HEAD = re.compile(r"(\d{1,9})(\s+(hexa|rect)\b.*)?")
_PAK_OPTIONS = ("weight=", "fixed=")


def _content(text: str, comment: str) -> Iterator[Line]:
    for number, line in enumerate(text.splitlines(), 1):
        if line.strip() and not line.startswith(comment):
            yield number, line


def _as_declared(number: int, cells: list[str], width: int, kind: str) -> list[str]:
    if len(cells) != width:
        raise InputError(f"Line {number} has {counted(len(cells), 'value')} where this {kind} file declares {width}.")
    return cells


def _missing_as_empty(cells: Cells, mark: str) -> Cells:
    return cells if isinstance(cells, np.ndarray) else ["" if cell == mark else cell for cell in cells]


def _check_size(text: str, width: int) -> None:
    lines = max(text.count("\n"), text.count("\r"))
    limits.check("The table", width * lines, "cells", limits.CELLS, spare=width * width)


def arff_table(text: str) -> Table | None:
    if not re.search(r"^\s*@(relation|attribute)\s", text[:HEAD], re.IGNORECASE | re.MULTILINE):
        return None
    lines = ((number, line.strip()) for number, line in _content(text, "%") if not line.lstrip().startswith("%"))
    names, kinds = [], []
    for number, line in lines:
        if line.lower().startswith("@data"):
            break
        if declared := _ATTRIBUTE.match(line):
            names.append(declared[1].strip("'\""))
            kinds.append((number, declared[2].strip()))
    else:
        raise InputError("This ARFF file ends before its @data line.")
    _check_size(text, len(names))
    listed = {i: _arff_words(number, kind[1:]) for i, (number, kind) in enumerate(kinds) if kind.startswith("{")}
    zeros = [(listed.get(i) or ["0"])[0] for i in range(len(names))]

    def cells_of(number: int, line: str) -> list[str]:
        return _as_declared(number, _arff_cells(number, line, zeros), len(names), "ARFF")

    rows = list(lines)
    columns, numbers = columns_of_lines(rows, cells_of, ",", _arff_word, list(listed)), [number for number, _ in rows]
    for i, categories in listed.items():
        columns[i] = cells = _missing_as_empty(columns[i], "?")
        if strays := set(cells) - {"", *categories}:
            row = next(row for row, cell in enumerate(cells) if cell in strays)
            raise InputError(
                f"On line {numbers[row]}, {quoted(cells[row])} is not among the values declared for {quoted(names[i])}."
            )
    return Table(
        names,
        columns,
        numbers,
        ",",
        targets=[i for i, name in enumerate(names) if name.lower() == "class"][-1:] or None,
        not_inputs=[i for i, (_, kind) in enumerate(kinds) if kind.lower().startswith(("string", "date"))],
        verbatim=list(listed),
        tasks={i: "classification" if i in listed else "regression" for i in range(len(names))},
    )


def _arff_words(number: int, text: str) -> list[str]:
    """Values between commas or blanks, in either kind of quotes, up to a comment or a closing brace."""
    words = shlex.shlex(text, posix=True)
    words.whitespace, words.whitespace_split, words.commenters = ", \t", True, "%}"
    try:
        return [word.strip() for word in words]
    except ValueError:
        raise InputError(f"On line {number}, a quotation mark is never closed.") from None


def _arff_word(cell: str) -> str:
    """A plain value, or one in plain quotes."""
    if not (found := re.fullmatch(r"""(['"]?)([^'"{}%\\]*)\1""", cell.strip())):
        raise ValueError
    return found[2].strip()


def _arff_cells(number: int, line: str, zeros: list[str]) -> list[str]:
    if not _ARFF_MARKS.search(line):
        return [cell.strip() for cell in line.split(",")] if "," in line else line.split()
    cells = _arff_words(number, line.removeprefix("{"))
    if not line.startswith("{"):
        return cells
    # A sparse row: pairs of a place and a value. The others are 0, or the first of their categories.
    given = dict(zip(cells[::2], cells[1::2], strict=False))
    row = [given.pop(str(place), zero) for place, zero in enumerate(zeros)]
    if given or len(cells) % 2 or "}" not in line:
        raise InputError(f"Line {number}, {quoted(line)}, is not a row of this ARFF file.")
    return row


def orange_table(text: str) -> Table | None:
    head = [(number, _tabbed(line)) for number, line in islice(_content(text[:HEAD], "# "), 3)]
    if len(head) < 3 or len(head[0][1]) < 2 or any(map(looks_numeric, head[1][1])):
        return None
    if head[2][0] > head[1][0] + 1 and not _are_flags(head[2][1]):  # the row of flags is empty
        head[2] = head[1][0] + 1, []
    names, (kinds, flags) = head[0][1], ([cell.lower() for cell in row] + [""] * len(head[0][1]) for _, row in head[1:])
    roles = [_ORANGE_FLAGS.get(flag.split(" ")[0]) for flag in flags]
    known = sum(kind in _ORANGE_TYPES or kind in _ORANGE_OTHER for kind in kinds)
    known += "class" in flags and all(kinds[: len(names)])  # every type may be a list of values
    if not known or not _are_flags(flags):
        return None
    _check_size(text, len(names))

    def cells_of(number: int, line: str) -> list[str]:
        return _as_declared(number, (cells := _tabbed(line)) + [""] * (len(names) - len(cells)), len(names), "Orange")

    rows = [(number, line) for number, line in _content(text, "# ") if number > head[2][0]]
    places = range(len(names))
    return Table(
        names,
        columns_of_lines(rows, cells_of, "\t"),
        [number for number, _ in rows],
        "\t",
        targets=[i for i in places if roles[i] == "target"] or None,
        not_inputs=[i for i in places if roles[i] == "other" or kinds[i] in _ORANGE_OTHER],
        tasks={i: _ORANGE_TYPES[kinds[i]] for i in places if kinds[i] in _ORANGE_TYPES},
    )


def _tabbed(line: str) -> list[str]:
    return [cell.strip() for cell in line.split("\t")]


def _are_flags(cells: list[str]) -> bool:
    return all(not cell or "=" in cell or cell.lower().split(" ")[0] in _ORANGE_FLAGS for cell in cells)


def with_orange_flags(table: Table) -> Table:
    """Orange's other header is a single row, with flags before the names: cD#kind is a discrete class."""
    flagged = {i: found for i, name in enumerate(table.names) if (found := _ORANGE_NAME.fullmatch(name))}
    if not any(found[2] for found in flagged.values()):
        return table
    roles = {i: _ORANGE_FLAGS.get(found[1]) for i, found in flagged.items()}
    kinds = {i: found[2].lower() for i, found in flagged.items()}
    return replace(
        table,
        names=[flagged[i][3] if i in flagged else name for i, name in enumerate(table.names)],
        targets=[i for i in flagged if roles[i] == "target"] or None,
        not_inputs=[i for i in flagged if roles[i] == "other" or kinds[i] in _ORANGE_OTHER],
        tasks={i: _ORANGE_TYPES[kind] for i, kind in kinds.items() if kind in _ORANGE_TYPES},
    )


def pak_table(text: str) -> Table | None:
    head = [line.strip() for _, line in _content(text[:HEAD], "#")][:2]
    if len(head) < 2 or not (declared := _PAK_HEAD.fullmatch(head[0])):
        return None
    width, first = int(declared[1]), head[1].split()
    if len(first) < max(width, 2) or not width or not all(looks_numeric(cell) or cell == "x" for cell in first[:width]):
        return None
    _check_size(text, width)

    rows = list(_content(text, "#"))[1:]
    is_labeled = any(len(line.split()) > width for _, line in rows)

    def cells_of(number: int, line: str) -> list[str]:
        words = line.split()
        label = next((word for word in words[width:] if not word.startswith(_PAK_OPTIONS)), "")
        return _as_declared(number, words[:width], width, "SOM_PAK") + [label] * is_labeled

    columns = columns_of_lines(rows, cells_of, BLANKS, _pak_word, [width])
    inputs = [_missing_as_empty(cells, "x") for cells in columns[:width]]
    names, lines = [f"x{i + 1}" for i in range(width)], [number for number, _ in rows]
    if not is_labeled or not any(labels := columns[width]):
        return Table(names, inputs, lines, named=False, targets=())
    return Table(
        [*names, "label"],
        [*inputs, labels],
        lines,
        named=False,
        targets=[width],
        tasks={width: "classification"},
        verbatim=[width],
    )


def _pak_word(cell: str) -> str:
    if cell.startswith(_PAK_OPTIONS):
        raise ValueError
    return cell
