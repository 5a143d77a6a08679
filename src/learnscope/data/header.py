"""Where a table's data begin, and which of the rows above them is its header."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from learnscope.data.columns import is_missing, is_number

SAMPLE_LINES = 200

Row = tuple[int, list[str]]  # a line's number and its cells


def first_data_row(rows: list[Row], width: int) -> int:
    """Titles and the header end where cells begin to look like those further down."""
    sample = [cells for _, cells in rows[-SAMPLE_LINES:] if len(cells) == width]
    if len(sample) == 1:
        return next((i for i, (_, cells) in enumerate(rows) if any(map(looks_numeric, cells))), len(rows))
    columns = list(zip(*sample, strict=True))
    numeric = [i for i, column in enumerate(columns) if mostly_numbers(column[len(column) // 2 :])]
    for index, (_, cells) in enumerate(rows):
        if len(cells) != width:
            # A short or long row of numbers is damaged data, not a title.
            numbers = [i for i, cell in enumerate(cells) if looks_numeric(cell)]
            begins_alike = bool(numbers) and numbers == [i for i in numeric if i < len(cells)]
            is_data = len(cells) > 1 and (begins_alike or 2 * len(numbers) > len(cells))
        elif numeric:
            is_data = mostly_numbers([cells[i] for i in numeric]) and not (
                index < 5
                and not any(_is_plain_header(above, width) for _, above in rows[:index])
                and _is_numeric_header(cells, rows[index + 1 : SAMPLE_LINES], numeric)
            )
            is_data |= all(is_missing(cells[i]) for i in numeric) and any(cells[i] for i in numeric)
        else:
            below = [row for _, row in rows[index + 1 : index + SAMPLE_LINES] if len(row) == width]
            is_data = 2 * sum(any(cell == row[i] for row in below) for i, cell in enumerate(cells) if cell) >= width
        if is_data:
            return index
    return min(1, len(rows) - 1)


def find_header(above: list[Row], columns: list[Sequence[str]]) -> Row | None:
    """Of the rows above the data, the first that names the most columns."""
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
    return max(candidates, key=lambda row: len(set(row[1]) - {""}), default=None)


def _is_plain_header(cells: list[str], width: int) -> bool:
    return len(cells) == width and all(cells) and not any(map(looks_numeric, cells))


def _is_numeric_header(cells: list[str], below: list[Row], numeric: list[int]) -> bool:
    """Whether a row of rising numbers names its columns, as 0, 1, 2 or years or wavelengths do."""
    rows = [row for _, row in below if len(row) == len(cells)]
    numbers = [_value(cells[i]) for i in numeric if looks_numeric(cells[i])]
    if len(rows) < 5 or len(numbers) < max(2, len(numeric) - 1) or any(a >= b for a, b in pairwise(numbers)):
        return False
    columns = list(zip(*rows, strict=True))
    if any(_is_usual_fraction(cells[i], columns[i]) for i in numeric[:3]):
        return False
    for cell, column in zip(cells, columns, strict=True):  # a word that stands alone above numbers or classes
        if not looks_numeric(cell) and not is_missing(cell) and cell not in column:
            repeats = Counter(column).values()
            if (mostly_numbers(column) and cell.isalpha()) or min(repeats) >= 3:
                return True
    evenly_spaced = len(numbers) > 2 and len({b - a for a, b in pairwise(numbers)}) == 1
    return evenly_spaced and all(_stands_out(cells[i], columns[i]) for i in numeric[:3])


def _is_usual_fraction(cell: str, column: Sequence[str]) -> bool:
    values = [_value(other) for other in column if looks_numeric(other)]
    if cell.isdigit() or not looks_numeric(cell) or not values:
        return False
    return 2 * min(values) - max(values) <= _value(cell) <= 2 * max(values) - min(values)


def _stands_out(cell: str, column: Sequence[str]) -> bool:
    values = [_value(other) for other in column if looks_numeric(other)]
    if not cell.isdigit() or not values:
        return False
    far = 2 * (max(values) - min(values))
    return not any(map(str.isdigit, column)) or not min(values) - far <= int(cell) <= max(values) + far


def _are_row_names(column: Sequence[str]) -> bool:
    return len(set(column)) == len(column) and all(cell.isdigit() or not looks_numeric(cell) for cell in column)


def mostly_numbers(cells: Sequence[str]) -> bool:
    present = [cell for cell in cells if not is_missing(cell)]
    return bool(present) and 2 * sum(map(looks_numeric, present)) >= len(present)


def looks_numeric(cell: str) -> bool:
    return is_number(_plain(cell))


def _value(cell: str) -> float:
    return float(_plain(cell))


def _plain(cell: str) -> str:
    return cell.replace(",", ".").replace("−", "-")
