"""Views and tables at their edges: many classes and units, one input, several outputs, a vertical line."""

from collections import Counter

import numpy as np
import pytest

import learnscope as ls
from learnscope.views.activation import activation_plot
from learnscope.views.diagram import diagram
from learnscope.views.hidden_space import hidden_space
from learnscope.views.linearity import line_blocks
from learnscope.views.look import Look
from learnscope.views.pictures import picture
from learnscope.views.tables import label_counts, statistics

MOONS = ls.dataset("moons")


def in_a_row(classes):
    return ls.Dataset(np.arange(3.0 * classes)[:, None], np.repeat([f"c{k:02}" for k in range(classes)], 3))


def drawn(run, *views):
    return picture(run.moment(), Look(frozenset(views)))


@pytest.mark.parametrize("residue", [0, 0.1 + 0.2 - 0.3])
def test_a_vertical_line_has_its_angle(residue):
    run = ls.Run(ls.Perceptron(), ls.dataset("and"), weights=[[[-0.1, 0.2, residue]]])
    table = line_blocks(run.moment(), Look())[0]
    assert dict(table.rows) == {"Line": "x₁ = 0.5, vertical", "Slope": "infinite", "Angle": "90°"}


def test_the_pockets_line_is_told_from_the_one_that_learns():
    learner = ls.Perceptron(pocket=True, learning_rate=0.5)
    run = ls.Run(learner, ls.dataset("and"), shuffle=False, weights=[[[-0.25, 0.5, -0.5]]]).advance(steps=3)
    table = line_blocks(run.moment(), Look())[0]
    assert table.title == "The pocket's line"
    assert (table.rows[0][1], table.rows[-1]) == ("x₂ = −0.5 + 1 x₁", ("Learning line", "x₂ = −1.5 + 0 x₁"))
    assert "pocket's line" in [key.label for key in drawn(run, "boundary").legend]


def test_twenty_classes_have_a_confusion_matrix_and_a_legend_that_counts_them():
    run = ls.Run(ls.Perceptron(), in_a_row(20), seed=1)
    matrix = statistics(run.moment(), Look())[-1].rows
    assert [sum(map(int, row[1:])) for row in matrix[1:]] == [3] * 20
    assert drawn(run).legend[-1].label == "and 8 more"


def test_forty_classes_have_their_commonest_confusions():
    data = in_a_row(40)
    run = ls.Run(ls.Perceptron(), data, seed=1)
    pairs = zip(np.array(data.classes)[data.labels], run.predict(data.inputs), strict=True)
    wrong = Counter(f"{true} taken for {given}" for true, given in pairs if true != given)
    rows = statistics(run.moment(), Look())[-1].rows
    assert all(wrong[name] == int(count) for name, count in rows)
    assert [int(count) for _, count in rows] == [count for _, count in wrong.most_common(40)]


def test_every_unit_of_a_map_is_in_the_table_of_counts():
    run = ls.Run(ls.LVQ(rows=4, columns=7, lattice="hexagonal", placing_share=0), MOONS, seed=1)
    table, note = label_counts(run.moment(), Look())
    assert table.rows[0] == ("Unit", "class 0", "class 1", "class given")
    assert (len(table.rows), sum(int(row[1]) + int(row[2]) for row in table.rows[1:])) == (29, len(MOONS))
    assert "nearest sample" in note.rows[0][0]
    assert statistics(run.moment(), Look())[1].rows[0] == ("Topology", "2-28, a hexagonal 4 × 7 map")


def test_the_diagram_has_links_of_zero_and_marks_each_outputs_class():
    run = ls.Run(ls.MLP(hidden=(2,), start_weights="zeros"), in_a_row(3))
    layers = diagram(run.moment(), Look()).layers
    assert len(layers["links of zero"].ends) == 1 * 2 + 2 * 3
    marks = [(layers[f"class {k}"].color, layers[f"class {k}"].shape) for k in range(3)]
    assert marks == [(key.color, key.shape) for key in drawn(run).legend]


def test_bells_have_their_sum_where_the_curve_is_something_else():
    run = ls.Run(ls.RBF(units=3, centers="grid", solver="least-squares"), in_a_row(3), scaling="none").advance()
    scene, (centers, widths, outputs) = drawn(run, "bells"), run.weights
    x, total = scene.layers["sum of bells"].points.T
    np.testing.assert_allclose(
        total, outputs[0, 0] + np.exp(-(((x[:, None] - centers.T) / widths) ** 2)) @ outputs[0, 1:]
    )
    assert "class c00" in scene.caption
    assert scene.y.ticks == ("c00", "c01", "c02")
    assert "sum of bells" not in drawn(ls.Run(ls.RBF(), in_a_row(2), seed=1).advance(), "bells").layers


def test_the_answers_are_not_hidden_under_the_curve():
    layers = list(drawn(ls.Run(ls.Perceptron(), ls.dataset("sine"), seed=1), "discrete", "continuous").layers)
    assert layers.index("boundary") < layers.index("answers")


def test_a_picture_says_what_it_leaves_out():
    two_outputs = ls.Dataset(MOONS.inputs, MOONS.inputs**2, task="regression")
    assert "first of 2 outputs" in drawn(ls.Run(ls.MLP(), two_outputs, seed=1)).caption
    assert "first 60 units" in drawn(ls.Run(ls.Kohonen(units=61), MOONS, seed=1), "wins").caption
    assert "trail grows" in drawn(ls.Run(ls.MLP(), MOONS, seed=1), "trail").caption


def test_a_steep_functions_derivative_stays_in_its_plot():
    scene = activation_plot(ls.Run(ls.MLP(steepness=20), MOONS, seed=1).moment(), Look())
    assert (*scene.layers["scale"].texts, scene.layers["slope"].points[:, 1].max()) == ("σ′ ÷ 5", 1)


def test_the_grid_waits_until_an_rbf_network_has_output_weights():
    run = ls.Run(ls.RBF(centers="grid"), MOONS, seed=1)
    assert "grid" not in drawn(run, "grid").layers
    assert "grid" in drawn(run.advance(epochs=1), "grid").layers


def test_the_hidden_space_says_when_samples_hide_each_other():
    quadrants = [[[0, 1, 0], [0, 0, 1]], [[0, 1, 1]]]
    hard, soft = (ls.Run(ls.MLP(hidden=2, activation=name), MOONS, weights=quadrants) for name in ("step", "tanh"))
    assert hidden_space(hard.moment(), Look()).caption == "The 200 samples fall on 4 points."
    assert not hidden_space(soft.moment(), Look()).caption
