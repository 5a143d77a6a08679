"""FANN's training files: a line of three counts, then inputs and outputs on alternate lines."""

import re

import numpy as np

from learnscope.core import limits
from learnscope.core.errors import InputError
from learnscope.data.table import Table

_COUNTS = re.compile(r"\s*(\d{1,9})[ \t]+(\d{1,9})[ \t]+(\d{1,9})[ \t]*[\r\n]")


def fann_table(text: str) -> Table | None:
    """None if the text is not such a file."""
    if not (head := _COUNTS.match(text)):
        return None
    count, inputs, outputs = map(int, head.groups())
    first_rows = [line.split() for line in text[head.end() : head.end() + 1_000_000].splitlines() if line.strip()][:2]
    if list(map(len, first_rows)) != [inputs, outputs]:
        return None
    if inputs == outputs == 3 and _lines(text) != 2 * count + 1:  # a plain table with three columns
        return None
    limits.check("The table", count * (inputs + outputs), "cells", limits.CELLS)
    rows = [(number, line.split()) for number, line in enumerate(text.splitlines(), 1) if line.strip()][1:]
    for (number, cells), width in zip(rows, [inputs, outputs] * len(rows), strict=False):
        if len(cells) != width:
            raise InputError(f"Line {number} has {len(cells)} numbers where this FANN file needs {width}.")
    if len(rows) != 2 * count:
        raise InputError(f"This FANN file announces {count:,} samples, but holds {len(rows) / 2:,g}.")
    table = np.array([a + b for (_, a), (_, b) in zip(rows[::2], rows[1::2], strict=True)], dtype=object)
    names = [f"x{i + 1}" for i in range(inputs)] + (["y"] if outputs == 1 else [f"y{i + 1}" for i in range(outputs)])
    lines, targets = [number for number, _ in rows[::2]], list(range(inputs, inputs + outputs))
    return Table(names, table.T.tolist(), lines, named=False, targets=targets)


def _lines(text: str) -> int:
    return sum(bool(line.strip()) for line in text.splitlines())
