import numpy as np
import pytest

import learnscope as ls
from learnscope.data.generators import SOURCES


@pytest.mark.parametrize("name", [name for name, source in SOURCES.items() if not source.fixed])
def test_size_noise_and_seed(name):
    def points(**recipe):
        data = ls.dataset(name, size=600, **recipe)
        assert (len(data), data.task) == (600, SOURCES[name].task)
        return data.values if data.task == "regression" else data.inputs

    np.testing.assert_array_equal(points(seed=1), points(seed=1))
    assert not np.array_equal(points(seed=1), points(seed=2))
    assert np.std(points(noise=0.3) - points(noise=0)) == pytest.approx(0.3, rel=0.1)


@pytest.mark.parametrize(
    ("name", "rule"),
    [
        ("and", lambda x, y: x + y == 2),
        ("or", lambda x, y: x + y > 0),
        ("xor", lambda x, y: x != y),
        ("xor-clouds", lambda x, y: x * y < 0),
        ("separable", lambda x, y: x + y > 0),
        ("circles", lambda x, y: np.hypot(x, y) < 1.7),
        ("ring", lambda x, y: np.hypot(x, y) < 1),
        ("checkerboard", lambda x, y: (np.round(x / 2) + np.round(y / 2)) % 2),
        ("step", lambda x: x >= 0),
        ("sine", np.sin),
    ],
)
def test_without_noise_the_targets_follow_the_rule(name, rule):
    data = ls.dataset(name, noise=0)
    np.testing.assert_array_equal(data.targets, rule(*data.inputs.T))


def test_overlapping_classes_overlap_even_without_noise():
    data = ls.dataset("overlapping", size=2000, noise=0)
    assert 0.75 < np.mean((data.inputs @ (0.7, 0.5) > 0) == data.labels) < 0.9


@pytest.mark.parametrize("classes", [2, 7, 100])
def test_blobs_are_equally_large_and_apart(classes):
    data = ls.dataset("blobs", classes=classes, size=10 * classes, noise=0)
    assert np.bincount(data.labels).tolist() == [10] * classes
    distances = np.linalg.norm(data.inputs[:, None] - data.inputs, axis=2)
    assert distances[data.labels[:, None] != data.labels].min() > 0.9


def test_a_formula_is_sampled_where_it_has_a_value():
    data = ls.dataset("formula", formula="x^2 - y", noise=0)
    np.testing.assert_allclose(data.targets, data.inputs[:, 0] ** 2 - data.inputs[:, 1])
    assert ls.dataset("formula", formula="log(x)").inputs.min() > 0
    assert 100 < len(ls.dataset("formula", formula="exp(x^6)")) < 200


@pytest.mark.parametrize(
    ("name", "shape", "classes"), [("iris", (150, 4), 3), ("wine", (178, 13), 3), ("digits", (1797, 64), 10)]
)
def test_real_data_are_scaled_unless_told_otherwise(name, shape, classes):
    data = ls.dataset(name)
    assert (data.inputs.shape, len(data.classes), data.default_scaling) == (shape, classes, "standard")


@pytest.mark.parametrize(
    ("name", "recipe", "message"),
    [
        ("mons", {}, "moons"),
        ("moons", {"size": 10**9}, "size"),
        ("moons", {"noise": -1}, "noise"),
        ("blobs", {"size": 4, "classes": 10}, "10 classes need at least 10 points"),
        ("formula", {"formula": "sqrt(-1 - x^2)"}, "no finite value"),
        ("formula", {"formula": "x +"}, "position"),
    ],
)
def test_a_bad_recipe_gets_its_cause(name, recipe, message):
    with pytest.raises(ls.InputError, match=message):
        ls.dataset(name, **recipe)
