"""What the views draw, checked against the networks' own answers."""

import numpy as np
import pytest

import learnscope as ls
from learnscope.views.curves import curve
from learnscope.views.error_surface import error_surface
from learnscope.views.hidden_space import hidden_space
from learnscope.views.look import Look
from learnscope.views.map_cells import hits, u_matrix
from learnscope.views.pictures import picture
from learnscope.views.population_tables import population_table
from learnscope.views.rivalry import own_picture

BLOBS = ls.dataset("blobs")
STRETCHED = ls.Dataset(BLOBS.inputs * [100, 0.1] + [500, 3], BLOBS.labels == 0)


def drawn(run, view, **look):
    return picture(run.moment(), Look(frozenset([view]), **look))


def corners(layer):
    return layer.points[np.isfinite(layer.points[:, 0])]


@pytest.mark.parametrize(
    "learner", [ls.Perceptron(), ls.MLP(), ls.RBF(), ls.RBF(output_activation="step"), ls.LVQ()], ids=lambda n: n.name
)
@pytest.mark.parametrize("data", [STRETCHED, BLOBS], ids=["two classes", "three"])
def test_the_answer_changes_across_the_boundary(learner, data):
    run = ls.Run(learner, data, seed=0).advance()
    scene = drawn(run, "boundary")
    points, step = (
        corners(scene.layers["boundary"]),
        np.array([scene.x.high - scene.x.low, scene.y.high - scene.y.low]) / 250,
    )
    around = np.array([run.predict(points + step * way) for way in ((1, 1), (1, -1), (-1, 1), (-1, -1))])
    assert len(points) > 100
    assert (around != around[0]).any(axis=0).mean() > 0.99


def test_voronoi_corners_are_equally_far_from_two_units_in_the_scaled_space():
    run = ls.Run(ls.Kohonen(), STRETCHED, seed=0).advance()
    scene = drawn(run, "cells")
    points = corners(scene.layers["cells"])
    inner = points[
        ~(
            np.isclose(points, [scene.x.low, scene.y.low]).all(axis=1)
            | (np.isclose(points[:, :1], [scene.x.low, scene.x.high]).any(axis=1))
        )
    ]
    seen = (inner - STRETCHED.inputs.mean(axis=0)) / STRETCHED.inputs.std(axis=0)
    distances = np.sort(np.linalg.norm(seen[:, None] - run.weights, axis=2), axis=1)
    assert len(inner) > 30
    np.testing.assert_allclose(distances[:, 0], distances[:, 1])


@pytest.mark.parametrize("inputs", [2, 4])
def test_a_dragged_line_follows_the_pointer(inputs):
    data = ls.Dataset(np.c_[STRETCHED.inputs, BLOBS.inputs**2][:, :inputs], STRETCHED.labels)
    run = ls.Run(ls.MLP(hidden=(1,)), data, weights=[[[0.1] + [1] * inputs], [[0, 1]]])
    for which in (1, 2):  # the handle that moves, and the one that turns
        scene = drawn(run, "hidden lines")
        middle = scene.layers["line handles"].points[0]
        to = middle + np.array([scene.x.high - scene.x.low, scene.y.low - scene.y.high]) * 0.1
        _, _, row = scene.spots[which].drag(0, to).values
        length = np.linalg.norm(run.weights[0][0, 1:])
        run.set_weights([[row], run.weights[1]])
        after = drawn(run, "hidden lines").layers
        start, end = corners(after["hidden lines"])
        assert np.linalg.det([end - start, (to if which == 1 else middle) - start]) == pytest.approx(0, abs=1e-9)
        assert np.linalg.norm(row[1:]) == pytest.approx(length)
    normal = np.diff(corners(after["hidden normals"]), axis=0)[0]
    np.testing.assert_allclose(normal / normal[0], (to - middle) / (to - middle)[0])


def test_width_circles_lie_where_the_response_is_one_over_e():
    run = ls.Run(ls.RBF(units=1, centers="random"), STRETCHED, seed=0)
    (center,), (width,), _ = run.weights
    seen = (corners(drawn(run, "widths").layers["widths"]) - STRETCHED.inputs.mean(axis=0)) / STRETCHED.inputs.std(
        axis=0
    )
    np.testing.assert_allclose(np.linalg.norm(seen - center, axis=1), width)


def test_xor_is_separable_in_hidden_space():
    run = ls.Run(ls.MLP(hidden=(3,), epochs=3000), ls.dataset("xor"), seed=0).advance()
    boundary, *classes = hidden_space(run.moment(), Look()).layers.values()
    assert classes[0].points[:, 0].max() < boundary.points[0, 0] < classes[1].points[:, 0].min()


@pytest.mark.parametrize(
    ("learner", "places"),
    [
        (ls.MLP(hidden=(11, 3)), ((0, 9, 2), (1, 2, 10))),
        (ls.RBF(), ((2, 0, 0), (2, 0, 3))),
        (ls.Perceptron(activation="linear"), ((0, 0, 1), (0, 0, 2))),
    ],
)
def test_the_error_surface_is_the_error_with_two_weights_replaced(learner, places):
    run = ls.Run(learner, STRETCHED, seed=0).advance(epochs=30)
    scene, weights = error_surface(run.moment(), Look(surface=places)), run.weights
    place = np.array(
        [axis.low + (axis.high - axis.low) * share / 48 for axis, share in ((scene.x, 10.5), (scene.y, 30.5))]
    )
    for (array, *index), value in zip(places, place, strict=True):
        weights[array][tuple(index)] = value
    run.set_weights(weights)
    assert float(scene.tell(place)[-1].split()[-1].replace("−", "-")) == pytest.approx(
        run.metrics["train_error"], rel=0.01
    )


def test_the_u_matrix_and_the_hits_of_a_chain():
    data = ls.Dataset([0.1, -0.1, 0.2, 7.5], [*"aabb"])
    moment = ls.Run(ls.SOM(rows=1, columns=3), data, weights=[[0], [1], [7]], scaling="none").moment()
    told = [[view(moment, Look()).spots[0].tell(unit)[1:] for unit in range(3)] for view in (u_matrix, hits)]
    assert told == [[["Distance: 1"], ["Distance: 3.5"], ["Distance: 6"]], [["a: 2", "b: 1"], ["No sample"], ["b: 1"]]]


def test_correctness_rings_the_wrong_samples():
    run = ls.Run(ls.Perceptron(), ls.dataset("xor"), weights=[[[-0.5, 1, 1]]])
    assert drawn(run, "correctness").layers["wrong"].points.tolist() == [[1, 1]]


@pytest.mark.parametrize("children", [1, 2])
@pytest.mark.parametrize("replaces", ["worst", "parent", "random"])
def test_incremental_lineage_starts_where_the_parents_stood_at_their_mating(children, replaces):
    run = ls.Run(ls.Incremental(population=12, children=children, replaces=replaces), ls.objective("camel"), seed=1)
    assert not len(drawn(run, "lineage").layers["lineage"].points)
    run.advance(generations=1)
    parents = [run.step().values["parent_points"] for _ in range(12 // children)]
    starts = drawn(run, "lineage").layers["lineage"].points[::3]
    assert np.array_equal(starts, np.repeat(parents, children, axis=0).reshape(-1, 2))


def test_a_bowls_contours_seen_from_above_are_circles_and_its_rim_hides_them_from_the_side():
    moment = ls.Run(ls.SimpleGA(), ls.objective("x^2 + y^2", bounds=(-1, 1)), seed=1).moment()
    above, aside = (picture(moment, Look(frozenset(["surface", "contours"]), turn=(0, t))) for t in (np.pi / 2, 0.2))
    radii, seen = (np.hypot(*scene.layers["contours"].points.T) for scene in (above, aside))
    assert np.unique(radii[np.isfinite(radii)].round(2)).size <= 10
    assert 0 < np.isfinite(seen).sum() < 0.8 * np.isfinite(radii).sum()
    assert (aside.layers["heights"].texts[0], "heights" in above.layers) == ("0", False)
    assert float(aside.layers["heights"].texts[1]) == pytest.approx(2, abs=0.1)


def test_a_plain_of_no_fitness_keeps_the_objectives_contours():
    run = ls.Run(ls.Sharing(), ls.objective("himmelblau"), seed=1)
    look = Look(frozenset(["map", "fitness", "contours"]))
    assert not picture(run.moment(), look).caption
    scene = picture(run.advance(generations=40).moment(), look)
    assert "objective's" in scene.caption
    assert np.nanmax(np.abs(scene.layers["contours"].points)) > 5  # far from every optimum


def test_long_genomes_are_folded_and_lose_no_bit():
    run = ls.Run(ls.SimpleGA(population=4, genome="binary", bits=20), ls.objective("camel"), seed=1)
    heading, first, *_ = population_table(run.moment(), Look())[0].rows
    cell = first[heading.index("bits")]
    assert max(map(len, cell.splitlines())) <= 16
    assert [int(bit) for bit in "".join(cell.split())] == run.members.bits[0].ravel().tolist()


@pytest.mark.parametrize("interactive", [True, False])
@pytest.mark.parametrize(("over", "first"), [("generation", 1), ("evaluation", 10)])
def test_only_a_long_run_gets_a_logarithmic_timeline(interactive, over, first):
    run = ls.Run(ls.SimpleGA(population=10), ls.objective("himmelblau"), seed=0)
    look = Look(curve_over=over, interactive=interactive)
    assert not curve(run.advance(generations=1000).moment(), look).x.log
    axis = curve(run.advance(generations=9000).moment(), look).x
    assert (axis.log, axis.low, axis.name) == (True, first, over)


def test_a_comparisons_caption_keeps_abbreviations_in_capitals():
    moment = ls.Run(ls.MLP(), ls.dataset("sine"), seed=0, test_share=0.2).moment()
    assert ", test RMSE " in own_picture(moment, Look(rival=moment)).caption
