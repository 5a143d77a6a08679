"""Tables as CSV that a spreadsheet opens as it stands."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from learnscope.data.columns import is_number
from learnscope.data.dataset import Dataset

_LIKE_A_FORMULA = re.compile(r"'*\s*[=+\-@]")  # a name's own apostrophe must survive the reader too
_NEEDS_QUOTES = re.compile(r'[",;|\t\r\n]|^(#|%|//)')  # any usual separator, or the start of a comment


def as_csv(header: Sequence[object], rows: Iterable[Sequence[object]]) -> str:
    return "".join((",".join(map(_cell, row)) or '""') + "\n" for row in (header, *rows))


def dataset_csv(data: Dataset) -> str:
    """The columns as they were given: a text input is text again, and not its 0/1 inputs."""
    columns, start = [], 0
    for categories in data.columns.values():
        block = data.inputs[:, start : (start := start + len(categories or [None]))]
        if categories is None:
            columns.append(block[:, 0].tolist())
        else:
            places = np.where(block.max(axis=1) == 1, block.argmax(axis=1), -1)
            columns.append(np.array([*categories, ""], dtype=object)[places].tolist())
    if data.targets is not None:
        columns += data.targets.reshape(len(data), len(data.target_names)).T.tolist()
    return as_csv([*data.columns, *data.target_names], zip(*columns, strict=True))


def _cell(value: object) -> str:
    """An apostrophe keeps a spreadsheet from running text as a formula. The reader takes it off again."""
    if not isinstance(value, str):
        return "" if value is None or value != value else str(value)
    text = "'" + value if _LIKE_A_FORMULA.match(value) and not is_number(value) else value
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _LIKE_A_FORMULA.match(cell, 1) else cell
