"""Samples as a script gives them: built-in data by name where that yields the very same rows, or else in full."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from learnscope.core.arrays import Floats
from learnscope.core.errors import InputError
from learnscope.data.dataset import Dataset
from learnscope.data.generators import SOURCES, Recipe, dataset
from learnscope.export.literals import Appendix, call, literal

USUAL_SEEDS = (*range(10), 42)
MOST_TRIED_ROWS = 2_000_000

Parts = tuple[Dataset, ...]  # the training rows, and the test rows if there are any
Split = Callable[[Dataset], Parts]


class Written(NamedTuple):
    lines: list[str]
    data: Dataset  # what they make


def are_same(ones: Parts, others: Parts) -> bool:
    return all(
        one.classes == other.classes
        and np.array_equal(one.labels, other.labels)
        and np.array_equal(_numbers(one), _numbers(other), equal_nan=True)
        for one, other in zip(ones, others, strict=True)
    )


def by_name(parts: Parts, split: Split, hint: Recipe | None) -> Written | None:
    """A run does not keep its data's recipe, so likely ones are tried."""
    if (name := parts[0].name) not in SOURCES:
        return None
    for recipe in _likely_recipes(name, parts, split, hint or Recipe()):
        with suppress(InputError):
            if are_same(split(data := dataset(name, **recipe)), parts):
                unusual = {key: recipe[key] for key in SOURCES[name].takes if recipe[key] != getattr(Recipe(), key)}
                return Written([f"data = {call('ls.dataset', repr(name), **unusual)}"], data)
    return None


def _likely_recipes(name: str, parts: Parts, split: Split, hint: Recipe) -> Iterator[dict[str, Any]]:
    size, rows = sum(map(len, parts)), _numbers(parts[0])
    yield dict(hint)
    for seed in () if SOURCES[name].fixed else USUAL_SEEDS[: max(1, MOST_TRIED_ROWS // (3 * size))]:
        recipe = dict(hint) | {"size": size, "seed": seed, "classes": max(2, len(parts[0].classes or ()))}
        with suppress(InputError):
            # The scatter grows in proportion to the noise, so two trials tell how much there was.
            clean, noisy = (_numbers(split(dataset(name, **recipe | {"noise": noise}))[0]) for noise in (0, 1))
            if clean.shape == rows.shape:
                noise = np.abs(rows - clean).sum() / np.abs(noisy - clean).sum()
                yield recipe | {"noise": float(f"{noise:.9g}")}


def _numbers(data: Dataset) -> Floats:
    return np.hstack([data.inputs, data.values])


def in_full(variable: str, data: Dataset, appendix: Appendix) -> Written:
    """Text inputs stand as the 0/1 inputs that they became."""
    prefix = "TEST_" if variable == "test" else ""
    lines = [f"# The inputs are {literal(data.input_names[:20])}."] if data.named and not prefix else []
    inputs = appendix.mention(f"{prefix}INPUTS", data.inputs)
    if not data.classes:
        targets = [] if data.targets is None else [appendix.mention(f"{prefix}TARGETS", data.targets)]
        task = {"task": "regression"} if targets else {}
        made = Dataset(data.inputs, data.targets, task=data.task)
        return Written([*lines, f"{variable} = {call('ls.Dataset', inputs, *targets, **task)}"], made)

    names = [data.classes[label] for label in data.labels]
    with suppress(InputError):
        if are_same((made := Dataset(data.inputs, names, task=data.task),), (data,)):
            classes = appendix.mention(f"{prefix}CLASSES", names)
            return Written([*lines, f"{variable} = {call('ls.Dataset', inputs, classes, task=data.task)}"], made)

    # A class has no rows, or its name would be read as something else.
    made, labels = Dataset(data.inputs, data.labels, task=data.task), appendix.mention(f"{prefix}LABELS", data.labels)
    made.classes, made.labels = data.classes, data.labels
    lines.append(f"{variable} = {call('ls.Dataset', inputs, labels, task=data.task)}")
    return Written([*lines, f"{variable}.classes, {variable}.labels = {data.classes!r}, np.array({labels})"], made)
