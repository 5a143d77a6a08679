"""A table of samples, ready to be learned."""

from collections.abc import Sequence
from copy import copy
from typing import Any, Self

import numpy as np

from learnscope.core import limits
from learnscope.core.arrays import Array, Floats, Ints
from learnscope.core.errors import InputError, quoted
from learnscope.core.numbers import counted
from learnscope.data.columns import Column, columns_of, names_of

TASKS = ("classification", "regression")


class Dataset:
    """Inputs and, optionally, targets, from arrays, lists or data frames.

    Text, or up to ten distinct whole numbers, make classes; `task` overrides that guess.
    """

    name: str
    notes: tuple[str, ...]
    default_scaling: str
    named: bool  # whether the column names are the user's own

    columns: dict[str, tuple[str, ...] | None]  # the inputs as given, with the categories of text ones
    inputs: Floats  # (rows, inputs); text is one-hot coded, and missing cells are NaN
    missing: int

    target_names: tuple[str, ...]
    target_is_guess = False  # it is merely the last column
    classes: tuple[Any, ...] | None  # sorted
    labels: Ints  # each row's position in `classes`; empty for a regression
    values: Floats  # (rows, targets); without columns for classes

    def __init__(self, inputs: Any, targets: Any = None, *, task: str | None = None, name: str = "data"):
        input_columns = columns_of(inputs, "inputs", lambda count: [f"x{i + 1}" for i in range(count)])
        target_columns = [] if targets is None else columns_of(targets, "targets", _target_names)
        self._fill(input_columns, target_columns, task, name, (), named=bool(names_of(inputs)))

    @classmethod
    def from_columns(
        cls, inputs: list[Column], targets: list[Column], task: str | None, name: str, notes: Sequence[str], named: bool
    ) -> Self:
        data = cls.__new__(cls)
        data._fill(inputs, targets, task, name, notes, named)
        return data

    def __len__(self) -> int:
        return len(self.inputs)

    def __repr__(self) -> str:
        return f"<Dataset {self.name}: {self.summary}>"

    @property
    def summary(self) -> str:
        parts = [counted(len(self), "row"), counted(len(self.columns), "input")]
        if self.classes:
            return ", ".join([*parts, counted(len(self.classes), "class", "classes")])
        return ", ".join([*parts, "regression" if self.target_names else "no target"])

    @property
    def task(self) -> str | None:
        return "classification" if self.classes else "regression" if self.target_names else None

    @property
    def outline(self) -> tuple[int, int, int]:
        """The numbers of inputs, regression targets and classes, which all the data of one run share."""
        return self.inputs.shape[1], self.values.shape[1], len(self.classes or ())

    @property
    def input_names(self) -> list[str]:
        """A name for each column of `inputs`."""
        return [
            name if category is None else f"{name}={category}"
            for name, categories in self.columns.items()
            for category in categories or [None]
        ]

    @property
    def targets(self) -> Array | None:
        """Class names or values, in the form that `Run.predict` returns."""
        return self.as_targets(self.labels, self.values) if self.target_names else None

    def as_targets(self, labels: Ints, values: Floats) -> Array:
        if self.classes:
            return np.array(self.classes)[labels]
        return values[:, 0] if values.shape[1] == 1 else values

    def confusion(self, answers: Ints) -> Ints:
        """How often each true class, in a row, got each answer."""
        count = len(self.classes or ())
        return np.bincount(self.labels * count + answers, minlength=count * count).reshape(count, count)

    def take(self, rows: Array) -> Self:
        """Some of the rows, with the same columns and classes."""
        part = copy(self)
        part.inputs, part.values = self.inputs[rows], self.values[rows]
        part.labels = self.labels[rows] if self.classes else self.labels
        return part

    def joined(self, other: Self) -> Self:
        """These rows, then those of another part of the same data."""
        both = copy(self)
        both.inputs, both.values = np.vstack([self.inputs, other.inputs]), np.vstack([self.values, other.values])
        both.labels = np.concatenate([self.labels, other.labels])
        return both

    def for_clustering(self) -> Self:
        """Classes stay, to colour the samples. Other targets are dropped, but a mere last column becomes an input."""
        if self.task != "regression":
            return self
        data = copy(self)
        data.target_names, data.values = (), self.values[:, :0]
        if self.target_is_guess:
            data.columns = self.columns | dict.fromkeys(self.target_names)
            data.inputs = np.hstack([self.inputs, self.values])
            data.notes = (
                f"The last column, {quoted(self.target_names[0])}, is not classes, so it is an input.",
                *self.notes[1:],
            )
        return data

    def _fill(
        self,
        inputs: list[Column],
        targets: list[Column],
        task: str | None,
        name: str,
        notes: Sequence[str],
        named: bool,
    ) -> None:
        self.name, self.notes, self.named, self.default_scaling = name, tuple(notes), named, "standard"
        if targets:
            inputs, targets = self._rows_with_targets(inputs, targets)
        self._code_inputs(inputs)
        self._code_targets(targets, task)
        for array in (self.inputs, self.labels, self.values):
            array.flags.writeable = False  # runs share a data set

    def _rows_with_targets(self, inputs: list[Column], targets: list[Column]) -> list[list[Column]]:
        rows, wanted = len(inputs[0].values), len(targets[0].values)
        if rows != wanted:
            raise InputError(f"The inputs have {counted(rows, 'row')}, but the targets have {wanted:,}.")
        known = np.asarray(~np.isnan([target.values for target in targets]).any(axis=0))
        if not known.any():
            raise InputError(f"No row has a value for the target {quoted(targets[0].name)}.")
        if known.all():
            return [inputs, targets]
        self.notes += (f"Left out {counted(rows - int(known.sum()), 'row')} without a target.",)
        return [[column.take(known) for column in group] for group in (inputs, targets)]

    def _code_inputs(self, columns: list[Column]) -> None:
        self.columns = {column.name: column.categories for column in columns}
        if len(self.columns) < len(columns):
            raise InputError("Two input columns have the same name.")
        width = sum(len(column.categories or [None]) for column in columns)
        rows = len(columns[0].values)
        limits.check("After one-hot coding the table", rows * width, "cells", limits.CELLS)
        self.inputs = np.column_stack([_coded(column) for column in columns])
        self.missing = sum(int(np.isnan(column.values).sum()) for column in columns)
        if self.missing:
            self.notes += (f"The training mean stands in for {counted(self.missing, 'missing cell')}.",)
        for column in columns:
            if column.categories is not None:
                count = len(column.categories)
                hint = "; if these are row names, ignore the column" if count > max(10, rows / 2) else ""
                self.notes += (f"{quoted(column.name)} is text and became {counted(count, 'input')} of 0 or 1{hint}.",)

    def _code_targets(self, columns: list[Column], task: str | None) -> None:
        if task is not None and task not in TASKS:
            raise InputError(f"task must be classification or regression, not {quoted(task)}.")
        self.target_names = tuple(column.name for column in columns)
        self.classes, self.labels, self.values = None, np.empty(0, np.int64), np.empty((len(self), 0))
        if not columns:
            return
        if task == "classification" or (not task and len(columns) == 1 and columns[0].looks_like_classes):
            if len(columns) > 1:
                raise InputError(f"Classification needs one target column, not {len(columns)}.")
            self.classes, self.labels = columns[0].distinct()
            limits.check(f"The target {quoted(columns[0].name)}", len(self.classes), "classes", limits.CLASSES)
        elif text := [column.name for column in columns if column.categories is not None]:
            raise InputError(f"A regression needs numbers as targets, but {quoted(text[0])} is text.")
        else:
            self.values = np.column_stack([column.values for column in columns])


def _target_names(count: int) -> list[str]:
    return ["y"] if count == 1 else [f"y{i + 1}" for i in range(count)]


def _coded(column: Column) -> Floats:
    if column.categories is None:
        return column.values
    codes = column.values[:, None]
    return np.where(np.isnan(codes), np.nan, codes == np.arange(len(column.categories)))
