"""Built-in data sets, generated from a size, a noise level and a seed."""

import json
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator
from platformdirs import user_cache_path

from learnscope.core import limits
from learnscope.core.arrays import Array, Floats
from learnscope.core.errors import InputError, unknown
from learnscope.core.settings import Settings, setting
from learnscope.data.columns import Column
from learnscope.data.dataset import Dataset


class Recipe(Settings):
    size: int = setting(
        200,
        "Points",
        "How many points are generated.",
        ge=4,
        le=1_000_000,
        group="Data",
        stops=(20, 50, 100, 150, 200, 300, 500, 1000, 2000),
    )
    noise: float = setting(
        0.15,
        "Noise",
        "The standard deviation of the scatter added to each point.",
        ge=0,
        le=100,
        group="Data",
        stops=tuple(step / 20 for step in range(17)),
    )
    classes: int = setting(
        3, "Classes", "Of blobs.", ge=2, le=limits.CLASSES, group="Data", stops=(2, 3, 4, 5, 6, 8, 10)
    )
    formula: str = setting("sin(2*x) * exp(-x^2/5)", "Formula", "In x, or in x and y, from −3 to 3.", group="Data")
    seed: int = setting(0, "Data seed", "Chooses the points.", ge=0)


Shape = Callable[..., tuple[Floats, Any]]  # of a size, a generator, and the settings that the source names as its own


class Source(NamedTuple):
    title: str
    shape: Shape | None  # None for real data, which come with scikit-learn
    task: str | None = "classification"
    fixed: bool = False  # it has no size and no noise
    own: tuple[str, ...] = ()  # the other settings of a Recipe that it takes

    @property
    def takes(self) -> tuple[str, ...]:
        return () if self.fixed else ("size", "noise", "seed", *self.own)


def _classes(size: int, count: int) -> Array:
    return np.arange(size) % count


def _polar(radius: Any, angle: Floats) -> Floats:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def _moons(size: int, rng: Generator) -> tuple[Floats, Array]:
    labels = _classes(size, 2)
    upper = _polar(1.4, rng.uniform(0, np.pi, size)) * (1, 1.6) - (0.7, 0.45)
    return np.where(labels[:, None] == 0, upper, -upper), labels


def _ring(size: int, rng: Generator) -> tuple[Floats, Array]:
    labels = _classes(size, 2)
    radius = np.where(labels == 0, 1.8, 0.8 * np.sqrt(rng.random(size)))
    return _polar(radius, rng.uniform(0, 2 * np.pi, size)), labels


def _xor_clouds(size: int, rng: Generator) -> tuple[Floats, Array]:
    corners = np.array([(-1, -1), (-1, 1), (1, 1), (1, -1)])[_classes(size, 4)]
    return corners * rng.uniform(0.35, 1.9, (size, 2)), _classes(size, 2)


def _spirals(size: int, rng: Generator) -> tuple[Floats, Array]:
    labels, along = _classes(size, 2), np.sqrt(np.linspace(0.01, 1, size))
    return _polar(3.2 * along, 2.6 * np.pi * along + np.pi * labels), labels


def _discs(centers: list[tuple[float, float]], radius: float) -> Shape:
    def shape(size: int, rng: Generator) -> tuple[Floats, Array]:
        labels = _classes(size, len(centers))
        offsets = _polar(radius * np.sqrt(rng.random(size)), rng.uniform(0, 2 * np.pi, size))
        return np.array(centers)[labels] + offsets, labels

    return shape


def _truth_table(*answers: int) -> Shape:
    return lambda size, rng: (np.array([(0.0, 0.0), (0.0, 1.0), (1.0, 0.0), (1.0, 1.0)]), np.array(answers))


def _sine(size: int, rng: Generator) -> tuple[Floats, Array]:
    x = np.sort(rng.uniform(-np.pi, np.pi, size))
    return x[:, None], np.sin(x)


def _hills(size: int, rng: Generator) -> tuple[Floats, Array]:
    x = rng.uniform(-2, 2, (size, 2))
    return x, np.sin(1.5 * x[:, 0]) + np.cos(1.5 * x[:, 1])


def _square(size: int, rng: Generator) -> tuple[Floats, None]:
    return rng.uniform(-2, 2, (size, 2)), None


def _triangle(size: int, rng: Generator) -> tuple[Floats, None]:
    return rng.dirichlet(np.ones(3), size) @ np.array([(-2.4, -2), (2.4, -2), (0, 2.2)]), None


def _band(size: int, rng: Generator) -> tuple[Floats, None]:
    return _polar(np.sqrt(rng.uniform(1.6**2, 2.2**2, size)), rng.uniform(0, 2 * np.pi, size)), None


def _uneven(size: int, rng: Generator) -> tuple[Floats, None]:
    small = _classes(size, 10)[:, None] == 0
    return rng.normal(np.where(small, 2.2, -1.2), np.where(small, 0.15, 0.5), (size, 2)), None


def _circles(size: int, rng: Generator) -> tuple[Floats, Array]:
    labels = _classes(size, 2)
    return _polar(2.2 - labels, rng.uniform(0, 2 * np.pi, size)), labels


def _checkerboard(size: int, rng: Generator) -> tuple[Floats, Array]:
    cells = np.column_stack(np.divmod(_classes(size, 9), 3))
    return 2 * (cells - 1) + rng.uniform(-0.7, 0.7, (size, 2)), cells.sum(axis=1) % 2


def _blobs(size: int, rng: Generator, classes: int) -> tuple[Floats, Array]:
    if size < classes:
        raise InputError(f"{classes} classes need at least {classes} points, not {size}.")
    centers = _polar(1.3 / np.sin(np.pi / classes), 2 * np.pi * (np.arange(classes) / classes - 5 / 12))
    return _discs(centers.tolist(), 0.8)(size, rng)


def _step(size: int, rng: Generator) -> tuple[Floats, Array]:
    x = np.sort(rng.uniform(-3, 3, size))
    return x[:, None], 1.0 * (x >= 0)


def _typed(size: int, rng: Generator, formula: str) -> tuple[Floats, Array]:
    """Where the formula has no value, or one past the limit, there is no sample."""
    from learnscope.core.formula import Formula

    function = Formula(formula)
    limits.check("The data set", size * function.dimensions, "cells", limits.CELLS)
    x = rng.uniform(-3, 3, (size, function.dimensions))
    if not (finite := np.abs(y := function(x)) <= limits.MAGNITUDE).any():
        raise InputError("The formula has no finite value between −3 and 3.")
    return x[finite], y[finite]


def _bundled(name: str) -> Dataset:
    found = _from_scikit_learn(name)
    inputs = [Column(heading, np.array(column)) for heading, column in found["inputs"].items()]
    categories = None if name == "digits" else tuple(found["classes"])
    return Dataset.from_columns(
        inputs, [Column("class", np.array(found["labels"], float), categories)], None, name, (), True
    )


def _from_scikit_learn(name: str) -> Any:
    """By way of the cache, since importing it takes longer than most training."""
    kept = user_cache_path("learnscope") / f"{name}-{version('scikit-learn')}.json"
    with suppress(OSError, ValueError):
        return json.loads(kept.read_bytes())
    from sklearn import datasets

    found = getattr(datasets, f"load_{name}")()
    inputs = dict(zip(map(str, found.feature_names), found.data.T.tolist(), strict=True))
    plain = {"inputs": inputs, "classes": list(map(str, found.target_names)), "labels": found.target.tolist()}
    with suppress(OSError):
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_text(json.dumps(plain))
    return plain


SOURCES = {
    "moons": Source("Moons", _moons),
    "ring": Source("Ring and core", _ring),
    "xor-clouds": Source("XOR clouds", _xor_clouds),
    "spirals": Source("Spirals", _spirals),
    "separable": Source("Separable", _discs([(-1.1, -0.8), (1.1, 0.8)], 0.9)),
    "overlapping": Source("Overlapping", _discs([(-0.7, -0.5), (0.7, 0.5)], 1.5)),
    "blobs": Source("Blobs", _blobs, own=("classes",)),
    "circles": Source("Circles", _circles),
    "checkerboard": Source("Checkerboard", _checkerboard),
    "and": Source("AND", _truth_table(0, 0, 0, 1), fixed=True),
    "or": Source("OR", _truth_table(0, 1, 1, 1), fixed=True),
    "xor": Source("XOR", _truth_table(0, 1, 1, 0), fixed=True),
    "sine": Source("Sine", _sine, task="regression"),
    "step": Source("Step", _step, task="regression"),
    "formula": Source("A formula", _typed, task="regression", own=("formula",)),
    "hills": Source("Hills", _hills, task="regression"),
    "square": Source("Uniform square", _square, task=None),
    "triangle": Source("Uniform triangle", _triangle, task=None),
    "band": Source("Uniform ring", _band, task=None),
    "uneven": Source("Uneven clusters", _uneven, task=None),
    **{name: Source(name.capitalize(), None, fixed=True) for name in ("iris", "wine", "digits")},
}


def dataset(name: str, **recipe: Any) -> Dataset:
    """A built-in data set. Generated ones take `size`, `noise` and `seed`, and some `classes` or `formula`."""
    name = str(name).strip().lower()
    if name not in SOURCES:
        raise unknown("data set", name, SOURCES)
    source, wanted = SOURCES[name], Recipe(**recipe)
    if source.shape is None:
        return _bundled(name)
    rng = np.random.default_rng(wanted.seed)
    inputs, targets = source.shape(wanted.size, rng, **{own: getattr(wanted, own) for own in source.own})
    if source.task == "regression":
        targets = rng.normal(targets, wanted.noise)
    elif not source.fixed:
        inputs = rng.normal(inputs, wanted.noise)
    data = Dataset(inputs, targets, task=source.task, name=name)
    data.default_scaling, data.target_is_guess = "none", inputs.shape[1] == 1  # a map can trace a curve
    return data
