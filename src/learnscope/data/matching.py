"""Bring other samples into the columns and classes of the training data, by name."""

from collections.abc import Hashable, Iterable, Sequence
from copy import copy
from typing import Any
from unicodedata import normalize

import numpy as np

from learnscope.core.arrays import Floats
from learnscope.core.errors import InputError, quoted
from learnscope.core.numbers import counted
from learnscope.data.columns import is_number, names_of
from learnscope.data.dataset import Dataset


def key(name: object) -> str:
    """What two spellings of one name have in common: `Class ` and `class`, or 1 and 1.0."""
    text = normalize("NFC", " ".join(str(name).split()).casefold())  # é may be one character, or e and an accent
    return repr(float(text)) if is_number(text) else text


def positions(wanted: Iterable[object], names: Sequence[object]) -> list[int | None]:
    """Where each wanted name stands among the others; the same spelling is preferred to a like one."""
    places = [*enumerate(names)][::-1]  # so that the first wins
    same, like = {name: place for place, name in places}, {key(name): place for place, name in places}
    return [same[name] if isinstance(name, Hashable) and name in same else like.get(key(name)) for name in wanted]


def position(name: object, names: Sequence[object]) -> int | None:
    return positions([name], names)[0]


def matched_inputs(given: Any, training: Dataset) -> Floats:
    """Inputs to predict from: a data set, a table, or a single point."""
    if isinstance(given, Dataset):
        return _matched_columns(given if training.target_names else given.for_clustering(), training)
    if given is None:
        raise InputError("There are no inputs to predict from.")
    width = training.inputs.shape[1]
    if (
        not np.iterable(given)
        or isinstance(given, str)
        or (width > 1 and all(np.ndim(cell) == 0 for cell in given) and not names_of(given))
    ):
        given = [given]
    data = Dataset(given)
    already_coded = not data.named and data.inputs.shape[1] == len(data.columns) == width
    return data.inputs if already_coded else _matched_columns(data, training)


def matched(test: Dataset, training: Dataset) -> Dataset:
    if not training.target_names:
        result = training.take(np.zeros(len(test), np.int64))
        result.name, result.notes, result.inputs = test.name, test.notes, _matched_columns(test, training)
        return result
    if len(test.target_names) != len(training.target_names):
        raise InputError(
            f"{quoted(test.name)} has {counted(len(test.target_names), 'target')}, "
            f"but the training data have {len(training.target_names)}."
        )
    result = copy(training)
    result.name, result.notes, result.inputs = test.name, test.notes, _matched_columns(test, training)
    targets = np.asarray(test.targets).reshape(len(test), -1)
    if training.classes:
        names, rows = np.unique(targets[:, 0], return_inverse=True)
        labels = positions(names.tolist(), training.classes)
        if None in labels:
            raise InputError(
                f"{quoted(test.name)} has the class {quoted(names[labels.index(None)].item())}, "
                "which the training data do not have."
            )
        result.labels, result.values = np.array(labels)[rows], np.empty((len(test), 0))
    elif targets.dtype.kind not in "if":
        raise InputError(f"The target of {quoted(test.name)} is text, but the training target is numbers.")
    else:
        order = positions(training.target_names, test.target_names)
        result.values = (targets if None in order else targets[:, np.array(order)]).astype(np.float64)
    return result


def _matched_columns(other: Dataset, training: Dataset) -> Floats:
    names = list(other.columns)
    by_name = other.named and training.named
    if not by_name and len(names) != len(training.columns):
        raise InputError(f"Expected {counted(len(training.columns), 'input')}, but got {len(names)}.")
    ends = np.cumsum([len(categories or [None]) for categories in other.columns.values()])
    blocks = np.split(other.inputs, ends[:-1], axis=1)
    parts = []
    places = positions(training.columns, names) if by_name else range(len(names))
    for found, (name, categories) in zip(places, training.columns.items(), strict=True):
        if found is None:
            raise InputError(f"{quoted(other.name)} has no input {quoted(name)}, which the training data have.")
        parts.append(_recoded(name, blocks[found], other.columns[names[found]], categories))
    return np.hstack(parts)


def _recoded(name: str, block: Floats, given: Sequence[Any] | None, wanted: Sequence[str] | None) -> Floats:
    """One column in the training data's coding. A category that training never saw is all zeros."""
    if wanted is None:
        if given is not None:
            raise InputError(f"The input {quoted(name)} is text here, but numbers in the training data.")
        return block
    missing = np.isnan(block[:, :1])
    if given is None:
        given = np.unique(block[~missing]).tolist()
        block = (block == np.array(given)).astype(np.float64)
    recoded = np.zeros((len(block), len(wanted)))
    for source, place in enumerate(positions(given, wanted)):
        if place is not None:
            recoded[:, place] += block[:, source]
    return np.where(missing, np.nan, recoded)
