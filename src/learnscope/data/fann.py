"""FANN's training files: a line of three counts, then inputs and outputs on alternate lines."""

import re
from itertools import cycle

from learnscope.core import limits
from learnscope.core.errors import InputError
from learnscope.core.numbers import counted
from learnscope.data.bulk import BLANKS, columns_of_lines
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
    rows = [(number, line) for number, line in enumerate(text.splitlines(), 1) if line.strip()][1:]
    if inputs == outputs == 3 and len(rows) != 2 * count:  # a plain table with three columns
        return None
    limits.check("The table", count * (inputs + outputs), "cells", limits.CELLS)
    for (number, line), width in zip(rows, cycle([inputs, outputs])):
        if (found := len(line.split())) != width:
            raise InputError(f"Line {number} has {counted(found, 'number')} where this FANN file needs {width}.")
    if len(rows) != 2 * count:
        raise InputError(f"This FANN file announces {count:,} samples, but holds {len(rows) / 2:,g}.")
    samples = [(number, f"{x} {d}") for (number, x), (_, d) in zip(rows[::2], rows[1::2], strict=True)]
    columns = columns_of_lines(samples, lambda _, line: line.split(), BLANKS)
    names = [f"x{i + 1}" for i in range(inputs)] + (["y"] if outputs == 1 else [f"y{i + 1}" for i in range(outputs)])
    lines, targets = [number for number, _ in samples], list(range(inputs, inputs + outputs))
    return Table(names, columns, lines, named=False, targets=targets)
