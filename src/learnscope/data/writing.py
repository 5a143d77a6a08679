"""Tables as CSV that a spreadsheet opens as it stands."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

import numpy as np

from learnscope.data.columns import is_number
from learnscope.data.dataset import Dataset

_LIKE_A_FORMULA = re.compile(r"\s*[=+\-@]")


def as_csv(header: Sequence[object], rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([_cell(value) for value in row] for row in (header, *rows))
    return text.getvalue()


def dataset_csv(data: Dataset) -> str:
    targets = (
        np.empty((len(data), 0)) if data.targets is None else data.targets.reshape(len(data), len(data.target_names))
    )
    rows = ([*point, *target] for point, target in zip(data.inputs.tolist(), targets.tolist(), strict=True))
    return as_csv([*data.input_names, *data.target_names], rows)


def _cell(value: object) -> object:
    """An apostrophe keeps a spreadsheet from running text as a formula. The reader takes it off again."""
    if isinstance(value, str) and _LIKE_A_FORMULA.match(value) and not is_number(value):
        return "'" + value
    return "" if value != value else value


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _LIKE_A_FORMULA.match(cell, 1) else cell
