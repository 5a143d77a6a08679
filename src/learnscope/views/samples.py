"""The samples themselves: training points solid, test points hollow."""

import numpy as np

from learnscope.core.scene import Key, Layer, Points, Scene
from learnscope.data.prepared import Prepared
from learnscope.views import palette
from learnscope.views.memory import remembered
from learnscope.views.plane import Plane, places, target_span

MOST_POINTS = 4000
MOST_KEYS = 12
VALUE_SHADES = 11


def draw_samples(plane: Plane, scene: Scene) -> None:
    problem = plane.problem
    scene.layers |= sample_layers(problem, plane.axes)
    for label, name in enumerate((problem.train.classes or ())[:MOST_KEYS]):
        text = name if isinstance(name, str) else f"class {name}"
        scene.legend.insert(label, Key(text, palette.class_color(label), palette.class_shape(label)))
    keys = [] if problem.train.classes else [Key("sample", palette.BLUE if plane.is_curve else "muted", "circle")]
    keys += [Key("test point", "muted", "circle", hollow=True)] if len(problem.test) else []
    place = min(len(problem.train.classes or ()), MOST_KEYS)
    scene.legend[place:place] = keys
    if max(len(problem.train), len(problem.test)) > MOST_POINTS:
        scene.caption += f" Only a sample of the {len(problem.train) + len(problem.test):,} points is drawn."


@remembered
def sample_layers(problem: Prepared, axes: tuple[int, int]) -> dict[str, Layer]:
    count = len(problem.train) + len(problem.test)
    radius = 7.0 if count <= 20 else 3.8 if count <= 400 else 3.0 if count <= 1500 else 2.0
    layers: dict[str, Layer] = {}
    for role, data in {"test": problem.test, "train": problem.train}.items():
        if len(data) > MOST_POINTS:
            data = data.take(np.random.default_rng(0).choice(len(data), MOST_POINTS, replace=False))
        points, hollow = places(problem, data, axes), role == "test"
        if data.classes:
            for label in np.unique(data.labels).tolist():
                color, shape = palette.class_color(label), palette.class_shape(label)
                layers[f"{role} {label}"] = Points(points[data.labels == label], color, shape, radius, hollow)
        elif data.inputs.shape[1] == 1:
            layers[role] = Points(points, palette.BLUE, "circle", radius, hollow)
        else:
            shades = np.interp(data.values[:, 0], target_span(problem), (0, VALUE_SHADES - 1)).round()
            for shade in np.unique(shades):
                color = palette.value_color(shade / (VALUE_SHADES - 1))
                layers[f"{role} {shade}"] = Points(points[shades == shade], color, "circle", radius, hollow)
    return layers


def draw_last_sample(plane: Plane, scene: Scene) -> None:
    if plane.look.step is not None:
        sample = plane.problem.train.take(np.array([plane.look.step.values["sample"]]))
        point = places(plane.problem, sample, plane.axes)
        scene.layers["this sample"] = Points(point, "accent", radius=11, ring=True)
        scene.legend.append(Key("this sample", "accent", "circle", hollow=True))
