"""Networks built by hand."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import learnscope as ls

PLANE = ls.Dataset([[-9, -9], [9, 9]], [0, 1])


def star(rng, center, radius):
    """A random polygon, concave as a rule, in either direction."""
    count = rng.integers(3, 12)
    angles = (np.arange(count) + rng.uniform(0, 0.9, count)) * 2 * np.pi / count * rng.choice([-1, 1])
    return center + radius * rng.uniform(0.25, 1, (count, 1)) * np.c_[np.cos(angles), np.sin(angles)]


def inside(points, polygon):
    """By the number of sides that a ray to the right crosses."""
    (x, y), (ax, ay), (bx, by) = points.T[:, :, None], polygon.T, np.roll(polygon, -1, axis=0).T
    return (((ay > y) != (by > y)) & (x < ax + (y - ay) * (bx - ax) / (by - ay))).sum(axis=1) % 2 == 1


def built(regions, holes=()):
    learner, weights = ls.polygon_network(regions, holes)
    return ls.Run(learner, PLANE, weights=weights, scaling="none")


@given(seed=st.integers(0, 10**6), regions=st.integers(1, 3), holes=st.integers(0, 2))
def test_the_network_fires_inside_the_regions_and_outside_the_holes(seed, regions, holes):
    rng = np.random.default_rng(seed)
    drawn = [
        [star(rng, rng.uniform(-1, 1, 2), size) for _ in range(count)] for count, size in ((regions, 3), (holes, 1.2))
    ]
    points = rng.uniform(-4, 4, (2000, 2))
    within = [sum((inside(points, polygon) for polygon in group), np.zeros(2000)) > 0 for group in drawn]
    np.testing.assert_array_equal(built(*drawn).predict(points) == 1, within[0] & ~within[1])


def test_a_convex_region_takes_a_unit_for_each_side_and_one_and():
    assert built([[(0, 0), (4, 0), (5, 2), (2, 4), (-1, 2)]]).learner.hidden == (5, 1)


def test_a_polygon_that_crosses_itself():
    bow_tie = [(0, 0), (4, 4), (4, 0), (0, 4)]
    assert built([bow_tie]).predict([(0.5, 2), (3.5, 2), (2, 0.5), (2, 3.5)]).tolist() == [1, 1, 0, 0]


@pytest.mark.parametrize(
    ("regions", "message"),
    [
        ([], "at least one region"),
        ([[(0, 0), (1, 1)]], "three corners"),
        ([[(0, 0), (1, 1), (2, 2)]], "no area"),
        ([[0, 1, 2]], "shape"),
    ],
)
def test_bad_polygons(regions, message):
    with pytest.raises(ls.InputError, match=message):
        ls.polygon_network(regions)


def test_softened_it_goes_on_learning():
    learner, weights = ls.polygon_network([[(-0.6, -0.6), (0.6, -0.6), (0, 0.6)]])
    run = ls.Run(learner, ls.dataset("ring"), weights=weights, seed=0)
    hard = run.advance(epochs=5).metrics["train_accuracy"]
    run.change(activation="sigmoid", output_activation="sigmoid", steepness=3, learning_rate=0.01)
    assert hard < 0.8
    assert run.advance(epochs=100).metrics["train_accuracy"] > 0.98


@pytest.mark.parametrize(("at_zero", "expected"), [(True, [0, 1, 1, 0]), (False, [0, 0, 0, 0])])
def test_xor_from_typed_threshold_units(at_zero, expected):
    net = ls.MLP(hidden=(2,), activation="step", output_activation="step", fires_at_zero=at_zero)
    run = ls.Run(net, ls.dataset("xor"), weights=[[[-1, 1, 1], [1, -1, -1]], [[-2, 1, 1]]])
    assert run.predict(ls.dataset("xor").inputs).tolist() == expected


@pytest.mark.parametrize(
    ("how", "layer", "hidden"),
    [
        ("add", 0, (4, 1)),
        ("remove", 0, (2, 1)),
        ("remove", 1, (3,)),
        ("remove layer", 0, (1,)),
        ("add layer", 0, (3, 1, 1)),
    ],
)
def test_reshaping_keeps_the_other_weights(how, layer, hidden):
    run = ls.Run(ls.MLP(hidden=(3, 1)), ls.dataset("moons"), seed=0).advance(epochs=3)
    settings, weights = run.learner.reshaped(run.moment().state, how, layer, 1, np.random.default_rng(0))
    other = ls.Run(run.learner.changed(**settings), ls.dataset("moons"), weights=weights)
    assert other.learner.hidden == hidden
    assert any(np.array_equal(old, new) for old in run.weights for new in other.weights)
    assert (other.metrics == run.metrics) == (how == "add")


@pytest.mark.parametrize("activation", ["sigmoid", "bipolar", "tanh", "relu"])
def test_a_new_layer_leaves_the_answers_nearly_as_they_were(activation):
    run = ls.Run(ls.MLP(activation=activation), ls.dataset("moons"), seed=0).advance()
    settings, weights = run.learner.reshaped(run.moment().state, "add layer", 0, 0, np.random.default_rng(0))
    assert (
        ls.Run(run.learner.changed(**settings), ls.dataset("moons"), weights=weights).metrics["train_accuracy"] > 0.97
    )
