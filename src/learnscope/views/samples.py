"""The samples: training points solid, test points hollow, in the colour of their target or of the answer."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from learnscope.core.arrays import Array, Floats
from learnscope.core.capabilities import Competes, Response
from learnscope.core.memory import remembered
from learnscope.core.notation import vector
from learnscope.core.scene import Key, Layer, Lines, Points, Scene, Spots
from learnscope.data.dataset import Dataset
from learnscope.data.prepared import Prepared
from learnscope.views import palette
from learnscope.views.geometry import segments
from learnscope.views.plane import Plane, answers
from learnscope.views.projection import MOST_NAMED, places, target_span

MOST_POINTS = 4000
VALUE_SHADES = 11
TOLERANCE = 0.1  # of the targets' range: a regression's answer further off than this is wrong


class Shown(NamedTuple):
    """The samples that are drawn, the test ones first."""

    data: Dataset
    is_test: Array
    numbers: Array  # of their rows in the training or test data
    radius: float


@remembered
def shown_samples(problem: Prepared) -> Shown:
    parts = (problem.test, problem.train)
    rows = [np.sort(np.random.default_rng(0).permutation(len(part))[:MOST_POINTS]) for part in parts]
    test, train = (part.take(chosen) for part, chosen in zip(parts, rows, strict=True))
    count = len(test) + len(train)
    radius = 7.0 if count <= 20 else 3.8 if count <= 400 else 3.0 if count <= 1500 else 2.0
    return Shown(test.joined(train), np.arange(count) < len(test), np.concatenate(rows), radius)


@remembered
def shown_places(problem: Prepared, axes: tuple[int, int]) -> Floats:
    return places(problem, shown_samples(problem).data, axes)


def draw_samples(plane: Plane, scene: Scene) -> None:
    problem, shown, points = plane.problem, shown_samples(plane.problem), shown_places(plane.problem, plane.axes)
    if "output" in plane.look.views and answers(plane.moment):
        response = plane.respond(shown.data.inputs)
        scene.layers |= sample_marks(problem, points, response.labels if shown.data.classes else response.outputs[:, 0])
        scene.caption += " Colours are the answers."
    else:
        scene.layers |= _plain_marks(problem, plane.axes, isinstance(plane.moment.learner, Competes))
    scene.legend[:0] = sample_keys(problem)
    scene.spots.insert(0, Spots(points, partial(tell_sample, plane)))
    if len(shown.data) < (count := len(problem.train) + len(problem.test)):
        scene.caption += f" Only a sample of the {count:,} points is drawn."


@remembered
def _plain_marks(problem: Prepared, axes: tuple[int, int], behind_units: bool) -> dict[str, Layer]:
    marks = sample_marks(problem, shown_places(problem, axes))
    return {key: replace(mark, radius=0.72 * mark.radius) if behind_units else mark for key, mark in marks.items()}


def sample_marks(problem: Prepared, points: Floats, answered: Array | None = None) -> dict[str, Points]:
    """A mark's shape tells the sample's class, and its colour the answer if that is given."""
    data, is_test, _, radius = shown_samples(problem)
    shapes = data.labels if data.classes else np.ones(len(data), np.int64)
    if data.classes:
        tints, color = data.labels if answered is None else answered, palette.class_color
    elif data.target_names and (data.inputs.shape[1] > 1 or answered is not None):
        values = data.values[:, 0] if answered is None else np.nan_to_num(answered)
        tints = np.interp(values, target_span(problem), (0, VALUE_SHADES - 1)).round().astype(np.int64)

        def color(label: int) -> str:
            return palette.value_color(label / (VALUE_SHADES - 1))
    else:
        tints, color = shapes, palette.class_color
    groups = (~is_test * 128 + shapes) * 128 + tints
    layers = {}
    for group, first in zip(*np.unique(groups, return_index=True), strict=True):
        mark = color(int(tints[first])), palette.class_shape(int(shapes[first]))
        layers[f"samples {group}"] = Points(points[groups == group], *mark, radius, hollow=bool(is_test[first]))
    return layers


def class_titles(data: Dataset) -> list[str]:
    """A bare number would be taken for a value."""
    return [name if isinstance(name, str) else f"class {name}" for name in data.classes or ()]


def sample_keys(problem: Prepared) -> list[Key]:
    names = class_titles(problem.train)
    keys = [Key(name, palette.class_color(k), palette.class_shape(k)) for k, name in enumerate(names[:MOST_NAMED])]
    if len(names) > MOST_NAMED:
        keys.append(Key(f"and {len(names) - MOST_NAMED} more", "paper"))
    shaded = problem.train.target_names and problem.train.inputs.shape[1] > 1
    keys = keys or [Key("sample", "muted" if shaded else palette.BLUE, "circle")]
    return [*keys, Key("test point", "muted", "circle", hollow=True)] if len(problem.test) else keys


def tell_sample(plane: Plane, index: int) -> list[str]:
    data, is_test, numbers, _ = shown_samples(plane.problem)
    lines = [f"{'Test' if is_test[index] else 'Training'} sample {numbers[index] + 1:,}: {vector(data.inputs[index])}"]
    if data.target_names:
        lines += [
            f"Class: {data.classes[data.labels[index]]}" if data.classes else f"Wanted: {vector(data.values[index])}"
        ]
    return [*lines, *plane.tell_answer(data.inputs[index : index + 1])]


def draw_correctness(plane: Plane, scene: Scene) -> None:
    data, _, _, radius = shown_samples(plane.problem)
    response = plane.respond(data.inputs)
    if data.classes:
        wrong, word = response.labels != data.labels, "wrong"
    else:
        allowed = TOLERANCE * np.ptp(plane.problem.train.values, axis=0)
        wrong, word = (np.abs(response.outputs - data.values) > allowed).any(axis=1), "far off"
    points = shown_places(plane.problem, plane.axes)[wrong]
    scene.layers["wrong"] = Points(points, palette.RED, radius=radius + 4.5, ring=True)
    scene.legend.append(Key(f"{word}: {wrong.sum():,} of {len(wrong):,}", palette.RED, "circle", ring=True))
    scene.caption += "" if data.classes else f" Far off is more than {TOLERANCE:.0%} of the target's range."


def draw_discrete(plane: Plane, scene: Scene) -> None:
    """With one input: the network's value at each sample, tied to the wanted one."""
    wanted = shown_places(plane.problem, plane.axes)
    given = np.column_stack([wanted[:, 0], heights(plane, plane.respond(wanted[:, :1]))])
    scene.layers["ties"] = Lines(segments(wanted, given), "muted", width=1, opacity=0.7)
    color = "ink" if plane.problem.train.classes else palette.ORANGE
    scene.layers["answers"] = Points(given, color, "diamond", 2.6)
    scene.legend.append(Key("answer", color, "diamond"))


def heights(plane: Plane, response: Response) -> Array:
    """How high answers stand over a single input."""
    return response.labels if plane.problem.train.classes and plane.problem.outputs > 1 else response.outputs[:, 0]


def draw_last_sample(plane: Plane, scene: Scene) -> None:
    if plane.look.step is not None:
        sample = plane.look.step.values["example"]
        scene.layers["this sample"] = Points(places(plane.problem, sample, plane.axes), "accent", radius=11, ring=True)
        scene.legend.append(Key("this sample", "accent", "circle", ring=True))
