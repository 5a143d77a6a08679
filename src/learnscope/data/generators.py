"""Built-in data sets, generated from a size, a noise level and a seed."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from learnscope.core.arrays import Array, Floats
from learnscope.core.errors import unknown
from learnscope.core.settings import Settings, setting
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
    seed: int = setting(0, "Data seed", "Chooses the points.", ge=0)


Shape = Callable[[int, Generator], tuple[Floats, Any]]


class Source(NamedTuple):
    title: str
    shape: Shape
    task: str | None = "classification"
    fixed: bool = False  # a truth table, which has no size and no noise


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


SOURCES = {
    "moons": Source("Moons", _moons),
    "ring": Source("Ring and core", _ring),
    "xor-clouds": Source("XOR clouds", _xor_clouds),
    "spirals": Source("Spirals", _spirals),
    "separable": Source("Separable", _discs([(-1.1, -0.8), (1.1, 0.8)], 0.9)),
    "blobs": Source("Three blobs", _discs([(-1.3, -0.8), (1.3, -0.8), (0.0, 1.3)], 0.8)),
    "and": Source("AND", _truth_table(0, 0, 0, 1), fixed=True),
    "or": Source("OR", _truth_table(0, 1, 1, 1), fixed=True),
    "xor": Source("XOR", _truth_table(0, 1, 1, 0), fixed=True),
    "sine": Source("Sine", _sine, task="regression"),
    "hills": Source("Hills", _hills, task="regression"),
    "square": Source("Uniform square", _square, task=None),
    "triangle": Source("Uniform triangle", _triangle, task=None),
    "band": Source("Uniform ring", _band, task=None),
    "uneven": Source("Uneven clusters", _uneven, task=None),
}


def dataset(name: str, **recipe: Any) -> Dataset:
    """A built-in data set. It takes `size`, `noise` and `seed`."""
    name = str(name).strip().lower()
    if name not in SOURCES:
        raise unknown("data set", name, SOURCES)
    source, wanted = SOURCES[name], Recipe(**recipe)
    rng = np.random.default_rng(wanted.seed)
    inputs, targets = source.shape(wanted.size, rng)
    if source.task == "regression":
        targets = rng.normal(targets, wanted.noise)
    elif not source.fixed:
        inputs = rng.normal(inputs, wanted.noise)
    data = Dataset(inputs, targets, task=source.task, name=name)
    data.default_scaling, data.target_is_guess = "none", inputs.shape[1] == 1  # a map can trace a curve
    return data
