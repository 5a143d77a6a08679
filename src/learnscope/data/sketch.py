"""Samples that are drawn by hand: points of classes in a plane, or points of a one-input function."""

from copy import copy
from dataclasses import dataclass, replace
from string import ascii_uppercase
from typing import Self

import numpy as np

from learnscope.core import limits
from learnscope.core.arrays import Array, Floats
from learnscope.core.errors import InputError
from learnscope.data.dataset import Dataset

NAME = "drawing"


def can_sketch(data: Dataset) -> bool:
    """Whether a place in the picture says all that there is to say about a sample's numbers."""
    in_a_plane = (data.inputs.shape[1], data.values.shape[1]) in ((2, 0), (1, 1))
    return in_a_plane and not any(data.columns.values()) and len(data) <= limits.DRAWN_POINTS


@dataclass(frozen=True, eq=False)
class Sketch:
    """Every change makes a new one."""

    data: Dataset
    is_test: Array

    @classmethod
    def of(cls, train: Dataset, test: Dataset) -> Self:
        return cls(train.joined(test), np.arange(len(train) + len(test)) >= len(train))

    @classmethod
    def blank(cls, of_function: bool = False) -> Self:
        """A network cannot start on nothing, so it has two points."""
        if of_function:
            data = Dataset([[-2.0], [2.0]], [-1.0, 1.0], task="regression", name=NAME)
        else:
            data = Dataset([[-2.0, -2.0], [2.0, 2.0]], ["A", "B"], name=NAME)
        data.default_scaling = "none"
        return cls(data, np.zeros(2, bool))

    @property
    def train(self) -> Dataset:
        return self.data.take(~self.is_test)

    @property
    def test(self) -> Dataset:
        return self.data.take(self.is_test)

    @property
    def places(self) -> Floats:
        return np.hstack([self.data.inputs, self.data.values])

    def added(self, places: Floats, label: int, is_test: bool) -> Self:
        limits.check("The drawing", len(self.data) + len(places), "points", limits.DRAWN_POINTS)
        labels = np.r_[self.data.labels, np.full(len(places) if self.data.classes else 0, label)]
        return self._with(np.vstack([self.places, places]), labels, np.r_[self.is_test, [is_test] * len(places)])

    def moved(self, row: int, place: Floats) -> Self:
        places = self.places
        places[row] = place
        return self._with(places, self.data.labels, self.is_test)

    def relabelled(self, rows: Array, label: int, is_test: bool) -> Self:
        rows = self._sparing_the_last(rows)
        labels = np.where(rows, label, self.data.labels) if self.data.classes else self.data.labels
        return self._with(self.places, labels, np.where(rows, is_test, self.is_test))

    def erased(self, rows: Array) -> Self:
        kept = ~self._sparing_the_last(rows)
        return replace(self, data=self.data.take(kept), is_test=self.is_test[kept])

    def with_class(self, place: Floats) -> tuple[Self, int]:
        """With the first point of one more class. Also returns that class's label."""
        old = self.data.classes or ()
        limits.check("The drawing", len(old) + 1, "classes", len(ascii_uppercase))
        unused = ascii_uppercase if isinstance(old[0], str) else range(len(old) + 1)
        name = next(name for name in unused if name not in old)
        data = copy(self.data)
        data.classes = tuple(sorted((*old, name)))
        label = data.classes.index(name)
        data.labels = data.labels + (data.labels >= label)
        return replace(self, data=data).added(place[None], label, is_test=False), label

    def _sparing_the_last(self, rows: Array) -> Array:
        """Every class keeps a training point."""
        groups = self.data.labels if self.data.classes else np.zeros(len(rows), np.int64)
        rows = rows.copy()
        for group in np.setdiff1d(groups[~self.is_test], groups[~self.is_test & ~rows]):
            rows[np.argmax((groups == group) & ~self.is_test)] = False
        return rows

    def _with(self, places: Floats, labels: Array, is_test: Array) -> Self:
        if (np.abs(places) > limits.MAGNITUDE).any():
            raise InputError(f"Points must lie within ±{limits.MAGNITUDE:g}.")
        data, inputs = copy(self.data), self.data.inputs.shape[1]
        data.inputs, data.values, data.labels = places[:, :inputs].copy(), places[:, inputs:].copy(), labels
        return replace(self, data=data, is_test=is_test.astype(bool))
