"""Kohonen networks and maps, against plain NumPy and MiniSom."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from minisom import MiniSom

import learnscope as ls

POINTS = np.random.default_rng(0).normal(size=(40, 3))
CONSCIENCES = ["desieno", "single-pass", "frequency"]


def in_order(learner, points=POINTS, **options):
    return ls.Run(learner, ls.Dataset(points), seed=1, shuffle=False, scaling="none", **options)


@pytest.mark.parametrize("conscience", ["none", *CONSCIENCES])
@pytest.mark.parametrize("units", [1, 5, 19])
def test_the_kohonen_rule(conscience, units):
    run = in_order(ls.Kohonen(units=units, conscience=conscience, learning_rate=0.8, epochs=3))
    w, wins, f = run.weights, np.zeros(units), np.full(units, 1 / units)
    gamma = 15 * np.linalg.norm(np.ptp(POINTS, axis=0))
    for x, rate in zip([*POINTS] * 3, np.linspace(0.8, 0.008, 120, endpoint=False), strict=True):
        distances = np.linalg.norm(x - w, axis=1)
        if conscience == "desieno":
            f += 0.01 * (np.eye(units)[distances.argmin()] - f)
        scores = {"none": distances, "frequency": wins * distances}.get(conscience, distances - gamma * (1 / units - f))
        winner = np.lexsort([distances, scores])[0]
        if conscience == "single-pass":
            f += 0.01 * (np.eye(units)[winner] - f)
        wins[winner] += 1
        w[winner] += rate * (x - w[winner])
    np.testing.assert_allclose(run.advance().weights, w, atol=1e-12)
    distances = np.linalg.norm(POINTS[:, None] - w, axis=2)
    np.testing.assert_array_equal(run.predict(POINTS), distances.argmin(axis=1))
    dead = units - len(set(distances.argmin(axis=1)))
    assert run.metrics == {"quantization_error": pytest.approx(distances.min(axis=1).mean()), "dead_units": dead}


@pytest.mark.parametrize("seed", range(10))
def test_only_plain_competition_leaves_dead_units_on_uneven_clusters(seed):
    def dead(conscience):
        return (
            ls.Run(ls.Kohonen(conscience=conscience), ls.dataset("uneven"), seed=seed).advance().metrics["dead_units"]
        )

    assert dead("none") > 0
    assert list(map(dead, CONSCIENCES)) == [0, 0, 0]


@pytest.mark.parametrize(("rows", "columns"), [(5, 5), (3, 7), (1, 20), (11, 7)])
@pytest.mark.parametrize(("neighborhood", "radius"), [("gaussian", 1.3), ("bubble", 2)])
def test_the_rectangular_map_against_minisom(rows, columns, neighborhood, radius):
    run = in_order(ls.SOM(rows=rows, columns=columns, neighborhood=neighborhood, radius=radius, decay="none"))
    # MiniSom's bubble leaves out its rim, and its rate has not decayed at step 0.
    peer = MiniSom(rows, columns, 3, radius + (neighborhood == "bubble"), 0.3, neighborhood_function=neighborhood)
    peer._weights = run.weights.reshape(rows, columns, 3)
    for x in POINTS[:12]:
        peer.update(x, peer.winner(x), 0, 1)
    np.testing.assert_allclose(run.advance(steps=12).weights, peer.get_weights().reshape(-1, 3), atol=1e-12)
    assert run.metrics["quantization_error"] == pytest.approx(peer.quantization_error(POINTS))
    assert run.metrics["topographic_error"] == pytest.approx(peer.topographic_error(POINTS))


@pytest.mark.parametrize("neighborhood", ["gaussian", "bubble"])
def test_the_hexagonal_map(neighborhood):
    run = in_order(ls.SOM(rows=11, columns=7, lattice="hexagonal", neighborhood=neighborhood, radius=3, epochs=1))
    places = np.array([complex(column + row % 2 / 2, row * 3**0.5 / 2) for row in range(11) for column in range(7)])
    apart, w = np.abs(places[:, None] - places), run.weights
    for x, share in zip(POINTS, np.arange(40) / 40, strict=True):
        d, radius = apart[np.linalg.norm(x - w, axis=1).argmin()], 3 - 2.9 * share
        h = np.exp(-(d**2) / (2 * radius**2)) if neighborhood == "gaussian" else d <= radius + 1e-9
        w += (0.3 - 0.297 * share) * h[:, None] * (x - w)
    np.testing.assert_allclose(run.advance().weights, w, atol=1e-12)
    first, second = np.linalg.norm(POINTS[:, None] - w, axis=2).argsort(axis=1)[:, :2].T
    assert run.metrics["topographic_error"] == pytest.approx(np.mean(apart[first, second] > 1.001))


@pytest.mark.parametrize(
    ("lattice", "radius", "moved"), [("rectangular", 1, 9), ("hexagonal", 1, 7), ("hexagonal", 0, 1)]
)
def test_how_many_neighbors_a_unit_has(lattice, radius, moved):
    weights = np.where(np.arange(25)[:, None] == 12, [1.0], [5.0])
    run = in_order(ls.SOM(lattice=lattice, neighborhood="bubble", radius=radius), [[0.0]], weights=weights)
    assert (run.advance(steps=1).weights != weights).sum() == moved


def test_a_map_can_begin_in_the_plane_of_the_principal_components():
    points = POINTS * [0.1, 5, 2]
    weights = in_order(ls.SOM(rows=3, columns=6, start_weights="pca"), points).weights.reshape(3, 6, 3)
    _, _, directions = np.linalg.svd(points - points.mean(axis=0))
    for step, direction in (
        (weights[0, 1] - weights[0, 0], directions[0]),
        (weights[1, 0] - weights[0, 0], directions[1]),
    ):
        assert abs(step @ direction) == pytest.approx(np.linalg.norm(step))


def rates(run, count):
    return [run.step().values["rate"] for _ in range(count)]


def test_a_decay_holds_its_last_value_and_is_laid_anew_from_the_present_rate():
    run = in_order(ls.Kohonen(learning_rate=1, epochs=4), [[0.0]])
    assert rates(run.branch(), 6) == pytest.approx([1, 0.7525, 0.505, 0.2575, 0.01, 0.01])
    run.advance(epochs=2).change(epochs=7)
    assert rates(run, 7) == pytest.approx([0.505, 0.406, 0.307, 0.208, 0.109, 0.01, 0.01])
    exponential = in_order(ls.Kohonen(learning_rate=1, epochs=2, decay="exponential"), [[0.0]])
    assert rates(exponential, 3) == pytest.approx([1, 0.1, 0.01])


@given(learner=st.sampled_from([ls.Kohonen, ls.SOM]), decay=st.sampled_from(["linear", "exponential", "none"]))
def test_at_a_rate_of_zero_nothing_moves(learner, decay):
    run = in_order(learner(learning_rate=0, decay=decay, epochs=2))
    np.testing.assert_array_equal(run.weights, run.advance(epochs=3).weights)


def test_a_last_column_that_is_not_classes_is_an_input(tmp_path):
    np.savetxt(tmp_path / "points.csv", POINTS, delimiter=",")
    data = ls.read_data(tmp_path / "points.csv")
    run = ls.Run(ls.SOM(), data, test=data)
    assert (run.weights.shape, len(run.predict(data))) == ((25, 3), 40)
    assert ls.Run(ls.SOM(), ls.read_data(tmp_path / "points.csv", target=1)).weights.shape == (25, 2)
