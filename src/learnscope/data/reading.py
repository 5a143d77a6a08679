"""The one way in for data files: from the lab, the shell and Python."""

import os
import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import chardet
import numpy as np

from learnscope.core import limits
from learnscope.core.errors import InputError, quoted, unknown
from learnscope.core.numbers import counted
from learnscope.data.columns import Column, is_missing, is_number, label_column, number_column, parse_column
from learnscope.data.dataset import Dataset
from learnscope.data.declared import arff_table, orange_table, pak_table, with_orange_flags
from learnscope.data.delimited import split_table
from learnscope.data.fann import fann_table
from learnscope.data.matching import key, positions
from learnscope.data.spelling import with_decimal_points, with_one_spelling
from learnscope.data.spreadsheets import SIGNATURES, workbook_table
from learnscope.data.table import Cells, Table
from learnscope.data.writing import dataset_csv, unguarded

ColumnChoice = str | int | Iterable[str | int]

_ROW_NAMES = re.compile(r"id|row[ ._]?(names?|id)|unnamed: 0", re.IGNORECASE)
_LIKE_CLASSES = re.compile(r"class(es)?|labels?|target|species", re.IGNORECASE)
_LIKE_ID = re.compile(r"(?i:.*[ ._-]id|id[ ._-].*)|.*[a-z]I[Dd]")

# A table has few letters to guess from, and with every code page in the running, German passes for Icelandic.
USUAL_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *(f"cp{page}" for page in (850, 852, 866, 874, 932, 949, *range(1250, 1259))),
    *("iso8859-2", "iso8859-5", "iso8859-7", "koi8-r", "koi8-u", "mac-roman", "gb18030", "big5", "euc-jp"),
)


def read_data(
    path: str | os.PathLike[str],
    *,
    target: ColumnChoice | None = None,
    ignore: ColumnChoice = (),
    classes: Iterable[object] | None = None,
    task: str | None = None,
) -> Dataset:
    """Read a data file. Columns are given by name or by number from 1; `target="none"` reads only inputs."""
    return interpret(read_table(path), Path(path).name, target, ignore, classes, task)


def read_test_data(
    path: str | os.PathLike[str],
    training: Dataset,
    target: ColumnChoice | None = None,
    ignore: ColumnChoice = (),
    classes: Iterable[object] | None = None,
) -> Dataset:
    """Read a test file as the training file was read. If both have headers, names find the columns."""
    try:
        return interpret_test(read_table(path), Path(path).name, training, target, ignore, classes)
    except InputError as error:
        raise InputError(f"Test file: {error}") from None


def interpret_test(
    table: Table,
    name: str,
    training: Dataset,
    target: ColumnChoice | None,
    ignore: ColumnChoice,
    classes: Iterable[object] | None = None,
) -> Dataset:
    names, used = column_names(table), {key(name) for name in (*training.columns, *training.target_names)}
    # Without headers the names are "column 1" and so on, which mean the same only in a table of the same width.
    is_alike = not (table.named or target or ignore) and used <= set(map(key, names)) and key(names[-1]) in used
    if is_alike or (table.named and training.named):
        target, ignore = training.target_names or "none", [name for name in names if key(name) not in used]
    return interpret(table, name, target, ignore, classes, training.task)


def read_inputs(path: str | os.PathLike[str], training: Dataset, ignore: ColumnChoice = ()) -> Dataset:
    """Read every row of a file to predict from. It may hold the training file's other columns too."""
    table = read_table(path)
    names, left_out = column_names(table), _listed(ignore)
    wanted = {key(name) for name in training.columns}
    if (table.named and training.named) or (not left_out and wanted <= set(map(key, names))):
        left_out = [name for name in names if key(name) not in wanted]
    elif not left_out and len(names) == len(training.columns) + len(training.target_names):
        left_out = names[len(training.columns) :]
    # Without a header nothing shows that the columns are in the training file's order.
    guessed = [f"Left out {quoted(name)}." for name in left_out[:5] if not (table.named or ignore)]
    return interpret(replace(table, not_inputs=(), notes=table.notes + guessed), Path(path).name, "none", left_out)


def reinterpret(
    data: Dataset,
    target: ColumnChoice | None = None,
    ignore: ColumnChoice = (),
    classes: Iterable[object] | None = None,
    task: str | None = None,
) -> Dataset:
    """Built-in data, as if they were a file that declares its target."""
    table = split_table(dataset_csv(data))
    targets = range(len(data.columns), len(table.columns))
    table = replace(table, targets=tuple(targets), tasks=dict.fromkeys(targets, data.task or ""))
    chosen = interpret(table, data.name, target, ignore, classes, task)
    chosen.default_scaling, chosen.named = data.default_scaling, data.named
    chosen.target_is_guess |= data.target_is_guess and not (target or task)
    return chosen


def read_bytes(path: str | os.PathLike[str]) -> bytes:
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"A file's name is needed, not {quoted(path)}.")
    try:
        with Path(path).open("rb") as file:
            limits.check("The file", size := os.fstat(file.fileno()).st_size, "bytes", limits.FILE_BYTES)
            return file.read(size or limits.FILE_BYTES + 1)  # a pipe has no size
    except OSError as error:
        raise InputError(f"Cannot read {str(path)!r}: {(error.strerror or 'unknown cause').lower()}.") from None


def read_table(path: str | os.PathLike[str]) -> Table:
    return parse_table(read_bytes(path))


def parse_table(content: bytes) -> Table:
    """The content tells the format; names such as .data and .dat say nothing."""
    limits.check("The file", len(content), "bytes", limits.FILE_BYTES)
    if content.startswith(SIGNATURES):
        return workbook_table(content)
    if (text := decoded(content)) is None:
        raise InputError("The file is not text, nor a workbook; save the table as CSV or xlsx.")
    declared = arff_table(text) or fann_table(text) or orange_table(text) or pak_table(text)
    return declared or with_orange_flags(split_table(text))


def decoded(content: bytes) -> str | None:
    """Text in any usual encoding, or None if it is not text."""
    # A table's numbers would drown its few letters. In UTF-16 and UTF-32, which have zeros, every byte must stay.
    letters = content if content.isascii() or b"\0" in content else content.translate(None, b"0123456789.")
    encoding = chardet.detect(letters, max_bytes=len(letters) + 1, include_encodings=USUAL_ENCODINGS)["encoding"]
    return None if encoding is None else content.decode(encoding, errors="replace")


def column_names(table: Table) -> list[str]:
    """A name of its own for every column."""
    names: dict[str, None] = {}
    for number, heading in enumerate(table.names, 1):
        name = " ".join(unguarded(heading).split()) or f"column {number}"
        while name in names:
            name += f" ({number})"
        names[name] = None
    return list(names)


def interpret(
    table: Table,
    name: str,
    target: ColumnChoice | None = None,
    ignore: ColumnChoice = (),
    classes: Iterable[object] | None = None,
    task: str | None = None,
) -> Dataset:
    """Decide which columns of a table are inputs and which are targets."""
    names, notes, told = column_names(table), list(table.notes), task is not None
    no_target = [str(choice).lower() for choice in _listed(target)] == ["none"] or (
        target is None and table.targets == ()
    )
    ignored = set(_indices(ignore, names))
    targets = [] if no_target else _indices(target, names) or [i for i in table.targets or () if i not in ignored]
    if both := ignored.intersection(targets):
        raise InputError(f"The column {quoted(names[both.pop()])} is both the target and ignored.")
    inputs = []
    for index, cells in enumerate(table.columns):
        if index in targets or index in ignored or not (table.names[index] or _has_cells(cells)):
            continue
        if index in table.not_inputs:
            notes.append(f"Left out {quoted(names[index])}, which the file does not declare as an input.")
        elif _is_empty(table, index):
            notes.append(f"Left out {quoted(names[index])}, which is empty.")
        elif _identifies_rows(table, index):
            notes.append(f"Left out {quoted(names[index])}, which names the rows.")
        else:
            inputs.append(index)
    by_default = not targets and not no_target and len(inputs) > 1
    if by_default:
        inputs, targets = inputs[:-1], inputs[-1:]
    if not inputs:
        raise InputError("No column is left as an input: a table needs at least one input beside its target.")

    cells_of = with_decimal_points(table, inputs + targets)
    columns = {i: _column(names[i], cells_of.get(i, table.columns[i]), table, i, notes) for i in inputs + targets}
    task = task or (table.tasks.get(targets[0]) if len(targets) == 1 else None)
    if not targets and not no_target and columns[inputs[0]].categories is not None:
        raise InputError("The file is a single column of text, and not a table.")
    if by_default:
        notes.insert(0, _default_target_note(columns[targets[0]], [columns[i] for i in inputs], task))
    if classes is not None:
        kept = _rows_of_classes([columns[i] for i in targets], _listed(classes))
        columns = {index: column.take(kept) for index, column in columns.items()}
        task = task or "classification"
    data = Dataset.from_columns(
        [columns[i] for i in inputs], [columns[i] for i in targets], task, name, notes, table.named
    )
    data.target_is_guess = by_default and not told
    data.notes += _lone_class_notes(data)
    return data


def _listed(choice: Any) -> list[Any]:
    if choice is None:
        return []
    return list(choice) if isinstance(choice, Iterable) and not isinstance(choice, str) else [choice]


def _indices(choices: ColumnChoice | None, names: list[str]) -> list[int]:
    indices, listed = [], _listed(choices)
    for choice, index in zip(listed, positions(listed, names), strict=True):
        if index is None or not isinstance(choice, str):
            if not re.fullmatch(r"-?\d{1,9}", str(choice).strip()):
                raise unknown("column", choice, names)
            if not 1 <= int(choice) <= len(names):
                raise InputError(f"There is no column {choice}; they are numbered from 1 to {len(names)}.")
            index = int(choice) - 1
        indices.append(index)
    return list(dict.fromkeys(indices))


def _identifies_rows(table: Table, index: int) -> bool:
    heading, cells = table.names[index], table.columns[index]
    if _ROW_NAMES.fullmatch(heading) or (
        table.named and not heading and not any(map(_has_cells, table.columns[:index]))
    ):
        return True
    if not (_LIKE_ID.fullmatch(heading) or (table.named and not heading)):
        return False
    counts = (cells % 1 == 0).all() if isinstance(cells, np.ndarray) else all(map(str.isdigit, cells))
    return bool(heading or counts) and len(set(cells)) == len(cells)


def _is_empty(table: Table, index: int) -> bool:
    cells = table.columns[index]
    return not _has_cells(cells) or (
        not isinstance(cells, np.ndarray) and index not in table.verbatim and all(map(is_missing, cells))
    )


def _has_cells(cells: Cells) -> bool:
    return isinstance(cells, np.ndarray) or any(cells)


def _column(name: str, cells: Cells, table: Table, index: int, notes: list[str]) -> Column:
    def locate(row: int) -> str:
        return f"line {table.lines[row]}"

    if isinstance(cells, np.ndarray):
        return number_column(name, np.ascontiguousarray(cells), locate)
    if index in table.verbatim and not all(map(is_number, set(cells) - {""})):
        return label_column(name, cells)
    if "'" in "".join(cells):
        cells = list(map(unguarded, cells))
    column = parse_column(name, cells, locate)
    if column.categories is None or len(set(map(key, column.categories))) == len(column.categories):
        return column
    cells, joined = with_one_spelling(cells)
    notes += [f"In {quoted(name)}, {quoted(rare)} is read as {quoted(usual)}." for rare, usual in joined[:3]]
    return parse_column(name, cells, locate)


def _default_target_note(target: Column, inputs: list[Column], task: str | None) -> str:
    note = f"The target is the last column, {quoted(target.name)}."
    if task == "regression" or _LIKE_CLASSES.fullmatch(target.name):
        return note
    rivals = [column for column in inputs if _LIKE_CLASSES.fullmatch(column.name)]
    if not target.looks_like_classes:
        # Few values alone are no sign: the inputs of a designed experiment have few, too.
        texts = [column for column in inputs if column.categories is not None]
        rivals += [inputs[0], *(texts if len(texts) == 1 else ())]
    for column in rivals:
        if column.looks_like_classes and 2 <= (count := len(column.distinct()[0])) <= len(column.values) / 3:
            return f"{note} {quoted(column.name)}, with {counted(count, 'value')}, looks more like the classes."
    return note


def _lone_class_notes(data: Dataset) -> tuple[str, ...]:
    """Where the other classes are large, one with a single row is likely a typo."""
    sizes = np.bincount(data.labels)
    if not data.classes or len(data) < 10 * len(data.classes):
        return ()
    return tuple(f"The class {quoted(data.classes[k])} has only one row." for k in np.flatnonzero(sizes == 1)[:3])


def _rows_of_classes(targets: list[Column], wanted: list[object]) -> Any:
    if len(targets) != 1 or not wanted:
        raise InputError("Choosing classes needs one target column and at least one class.")
    classes, labels = targets[0].distinct()
    places = positions(wanted, classes)
    if None in places:
        raise unknown("class", wanted[places.index(None)], map(str, classes))
    return np.isin(labels, np.array(places))
