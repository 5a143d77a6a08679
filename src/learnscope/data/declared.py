"""Text formats that declare their own columns: Weka's ARFF, Orange's .tab, and SOM_PAK's and LVQ_PAK's .dat.

Each function returns None if the text is not in its format.
"""

import re
import shlex
from collections.abc import Iterator

from learnscope.core import limits
from learnscope.core.errors import InputError, quoted
from learnscope.core.numbers import counted
from learnscope.data.header import Row, looks_numeric
from learnscope.data.table import Cells, Table

HEAD = 200_000  # characters that tell the format

_ATTRIBUTE = re.compile(r"""@attribute\s+('[^']*'|"[^"]*"|[^\s{]+)\s*(.+)""", re.IGNORECASE)
_ORANGE_TYPES = {"c": "regression", "continuous": "regression", "d": "classification", "discrete": "classification"}
_ORANGE_OTHER = ("s", "string", "text", "t", "time")
_ORANGE_FLAGS = {"class": "target", "c": "target"} | dict.fromkeys(("meta", "m", "ignore", "i", "weight", "w"), "other")
_PAK_HEAD = re.compile(r"(\d{1,9})(\s+(hexa|rect)\b.*)?")


def _content(text: str, comment: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(text.splitlines(), 1):
        if line.strip() and not line.startswith(comment):
            yield number, line


def _columns(rows: list[Row], width: int, kind: str) -> list[Cells]:
    if not rows:
        raise InputError("The file has no rows of data.")
    for number, cells in rows:
        if len(cells) != width:
            raise InputError(
                f"Line {number} has {counted(len(cells), 'value')} where this {kind} file declares {width}."
            )
    return [*zip(*(cells for _, cells in rows), strict=True)]


def _check_size(text: str, width: int) -> None:
    limits.check("The table", width * max(text.count("\n"), text.count("\r")), "cells", limits.CELLS + width * width)


def arff_table(text: str) -> Table | None:
    if not re.search(r"^\s*@(relation|attribute)\s", text[:HEAD], re.IGNORECASE | re.MULTILINE):
        return None
    lines = ((number, line.strip()) for number, line in _content(text, "%") if not line.lstrip().startswith("%"))
    names, kinds = [], []
    for _, line in lines:
        if line.lower().startswith("@data"):
            break
        if declared := _ATTRIBUTE.match(line):
            names.append(declared[1].strip("'\""))
            kinds.append(declared[2].strip())
    _check_size(text, len(names))
    rows = [(number, _arff_cells(number, line, kinds)) for number, line in lines]
    numeric = [kind.lower().startswith(("numeric", "real", "integer")) for kind in kinds]
    tasks = {i: "regression" if numeric[i] else "classification" for i in range(len(kinds))}
    not_inputs = [i for i, kind in enumerate(kinds) if kind.lower().startswith(("string", "date"))]
    targets = [i for i, name in enumerate(names) if name.lower() == "class"] or None
    columns = _columns(rows, len(names), "ARFF")
    return Table(
        names, columns, [number for number, _ in rows], ",", targets=targets, not_inputs=not_inputs, tasks=tasks
    )


def _arff_cells(number: int, line: str, kinds: list[str]) -> list[str]:
    if not re.search("""['"{%]""", line):
        return [cell.strip() for cell in line.split(",")] if "," in line else line.split()
    words = shlex.shlex(line.strip("{}"), posix=True)
    words.whitespace, words.whitespace_split, words.commenters = ", \t", True, "%"
    try:
        cells = list(words)
        if not line.startswith("{"):
            return cells
        # A sparse row: pairs of a place and a value. The others are 0, or the first of their categories.
        row = [kind.strip("{}").split(",")[0].strip(" '\"") if kind.startswith("{") else "0" for kind in kinds]
        for place, value in zip(cells[::2], cells[1::2], strict=True):
            row[int(place)] = value
    except (ValueError, IndexError):
        raise InputError(f"Line {number}, {quoted(line)}, is not a row of this ARFF file.") from None
    return row


def orange_table(text: str) -> Table | None:
    head = [[cell.strip() for cell in line.split("\t")] for line in text[:HEAD].lstrip("\r\n").splitlines()[:3]]
    if len(head) < 3 or len(head[0]) < 2 or any(map(looks_numeric, head[1])):
        return None
    names, (kinds, flags) = head[0], ([cell.lower() for cell in row] + [""] * len(head[0]) for row in head[1:])
    roles = [_ORANGE_FLAGS.get(flag.split(" ")[0]) for flag in flags]
    known = sum(kind in _ORANGE_TYPES or kind in _ORANGE_OTHER for kind in kinds)
    if not known or any(flag and not role and "=" not in flag for flag, role in zip(flags, roles, strict=True)):
        return None
    _check_size(text, len(names))
    first = text.count("\n", 0, len(text) - len(text.lstrip("\r\n"))) + 3
    rows = [(n, [cell.strip() for cell in line.split("\t")]) for n, line in _content(text, "\0") if n > first]
    rows = [(n, cells + [""] * (len(names) - len(cells))) for n, cells in rows]
    places = range(len(names))
    return Table(
        names,
        _columns(rows, len(names), "Orange"),
        [number for number, _ in rows],
        "\t",
        targets=[i for i in places if roles[i] == "target"] or None,
        not_inputs=[i for i in places if roles[i] == "other" or kinds[i] in _ORANGE_OTHER],
        tasks={i: _ORANGE_TYPES[kinds[i]] for i in places if kinds[i] in _ORANGE_TYPES},
    )


def pak_table(text: str) -> Table | None:
    head = [line.strip() for _, line in _content(text[:HEAD], "#")][:2]
    if len(head) < 2 or not (declared := _PAK_HEAD.fullmatch(head[0])):
        return None
    width, first = int(declared[1]), head[1].split()
    if len(first) < max(width, 2) or not width or not all(looks_numeric(cell) or cell == "x" for cell in first[:width]):
        return None
    _check_size(text, width)
    rows = []
    for number, line in list(_content(text, "#"))[1:]:
        words = line.split()
        label = next((word for word in words[width:] if not word.startswith(("weight=", "fixed="))), "")
        rows.append(
            (number, [*("" if word == "x" else word for word in words[:width]), label])
        )  # x marks a missing value
    *inputs, labels = _columns(rows, width + 1, "SOM_PAK")
    names, lines = [f"x{i + 1}" for i in range(width)], [number for number, _ in rows]
    if not any(labels):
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
