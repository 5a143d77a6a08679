import numpy as np
import pytest
from scipy.spatial.distance import cdist

import learnscope as ls

MOONS, HILLS = ls.dataset("moons", size=40), ls.dataset("hills", size=40)


def design(data, centers, widths):
    return np.c_[np.ones(len(data)), np.exp(-((cdist(data.inputs, centers) / widths) ** 2))]


def nearest_widths(centers, q):
    return np.sort(cdist(centers, centers), axis=1)[:, 1 : q + 1].mean(axis=1)


@pytest.mark.parametrize(("data", "output"), [(MOONS, "linear"), (MOONS, "step"), (HILLS, "linear")])
def test_the_delta_rule(data, output):
    net = ls.RBF(units=11, centers="random", output_activation=output, learning_rate=0.07)
    run = ls.Run(net, data, seed=0, shuffle=False)
    centers, widths, (w,) = run.weights
    for phi, d in [*zip(design(data, centers, widths), data.targets, strict=True)] * 2:
        w -= 0.07 * ((w @ phi if output == "linear" else float(w @ phi >= -1e-12)) - d) * phi
    np.testing.assert_allclose(run.advance(epochs=2).weights[2], [w], atol=1e-12)
    potentials = design(data, centers, widths) @ w
    expected = potentials >= (0.5 if output == "linear" else -1e-12) if data.classes else potentials
    np.testing.assert_allclose(run.predict(data.inputs), expected)


@pytest.mark.parametrize("centers", ["random", "grid", "ols", "kohonen"])
@pytest.mark.parametrize(("output", "low"), [("linear", 0), ("step", -1)])
def test_widths_and_least_squares_follow_the_centers(centers, output, low):
    net = ls.RBF(
        units=6, centers=centers, solver="least-squares", output_activation=output, width_neighbors=2, width_factor=1.2
    )
    run = ls.Run(net, MOONS, seed=0).advance()
    for _ in ("as placed", "as dragged"):
        points, widths, (w,) = run.weights
        np.testing.assert_allclose(widths, 1.2 * nearest_widths(points, 2))
        phi = design(MOONS, points, widths)
        np.testing.assert_allclose(phi.T @ (phi @ w - np.where(MOONS.labels, 1, low)), 0, atol=1e-9)
        run.move_center(2, [0.3, 0.4])
    assert run.weights[0][2].tolist() == [0.3, 0.4]


def test_random_centers_are_distinct_samples():
    centers = ls.Run(ls.RBF(units=40, centers="random"), MOONS, seed=0).weights[0]
    assert sorted(centers.tolist()) == sorted(MOONS.inputs.tolist())


@pytest.mark.parametrize(("units", "shape"), [(9, (3, 3)), (12, (4, 3)), (16, (4, 4)), (25, (5, 5))])
def test_grid_centers_are_the_middles_of_equal_cells(units, shape):
    data = ls.Dataset([[0, 0], [6.6, 6]], ["a", "b"])
    centers = ls.Run(ls.RBF(units=units, centers="grid"), data, scaling="none").weights[0]
    for column, count, span in zip(centers.T, shape, (6.6, 6), strict=True):
        np.testing.assert_allclose(np.unique(column), (np.arange(count) + 0.5) / count * span)


def test_ols_takes_the_sample_that_lowers_the_residual_most():
    width = ls.Run(ls.RBF(units=5, centers="random"), HILLS, seed=0).weights[1].mean()
    taken = []
    for _ in range(5):

        def residual(candidate):
            phi = design(HILLS, HILLS.inputs[[*taken, candidate]], width)
            return np.linalg.norm(phi @ np.linalg.lstsq(phi, HILLS.targets)[0] - HILLS.targets)

        taken.append(min(range(40), key=residual))
    np.testing.assert_array_equal(ls.Run(ls.RBF(units=5, centers="ols"), HILLS, seed=0).weights[0], HILLS.inputs[taken])


def test_setting_the_present_weights_or_cutting_the_plan_short_loses_no_phase():
    plain, edited = (ls.Run(ls.RBF(), MOONS, seed=1).advance(epochs=5) for _ in range(2))
    edited.set_weights(edited.weights)
    assert edited.branch().advance().metrics == plain.advance().metrics
    edited.change(epochs=5)
    assert edited.advance().metrics["train_accuracy"] > 0.8


def test_the_phases_come_in_turn():
    run = ls.Run(ls.RBF(units=5, epochs=20), MOONS, seed=0)
    start, placed, done = run.weights, run.advance(epochs=2).weights, run.advance().weights
    assert (start[0] != placed[0]).any()
    assert not placed[2].any()
    np.testing.assert_allclose(placed[1], 1.5 * nearest_widths(placed[0], 1))
    np.testing.assert_array_equal(done[0], placed[0])
    assert run.metrics["train_accuracy"] > 0.8


@pytest.mark.parametrize("centers", ["random", "grid", "ols", "kohonen"])
@pytest.mark.parametrize("units", [1, 4, 9])
def test_no_width_is_zero(centers, units):
    run = ls.Run(ls.RBF(units=units, centers=centers), ls.dataset("xor"), seed=0).advance()
    assert run.weights[1].min() > 0.1
