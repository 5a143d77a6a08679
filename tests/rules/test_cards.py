"""A step's cards say everything that its result depends on. `test_explanations` checks their arithmetic."""

import numpy as np
import pytest

import learnscope as ls
from learnscope.core.numbers import show
from learnscope.views.look import Look
from learnscope.views.pictures import picture

LINE = ls.Dataset([[0, 0], [3, 4], [6, 8]], ["a", "b", "c"])  # its diameter is 10


def on_paper(learner, weights=None, data=LINE):
    return ls.Run(learner, data, seed=1, shuffle=False, scaling="none", weights=weights)


def test_both_neurons_that_a_mistake_moves_are_told_and_named_by_class():
    run = on_paper(ls.Perceptron(learning_rate=0.5), [[[9, 0, 0], [0, 0, 0], [0, 2, 2]]])
    step = run.advance(steps=1).step()
    assert "Change of neuron 2 (class b)" in str(step)
    assert "from neuron 3 (class c)\n    w ← w − ε x\n    = (0, 2, 2) − 0.5 · (1, 3, 4) = (−0.5, 0.5, 0)" in str(step)
    assert "No mistake" not in str(step.about(unit=0))


@pytest.mark.parametrize(
    ("output", "biases", "loss"),
    [
        ("softmax", np.log([1, 2, 5]), np.log(8)),
        ("sigmoid", np.log([1, 3, 4]), np.log(2 * 4 * 5)),
        ("sigmoid", [0, 100, -100], np.log(2) + 100),  # an output that is rounded to 1
    ],
)
def test_the_cross_entropy_is_worked_out(output, biases, loss):
    net = ls.MLP(hidden=(), loss="cross-entropy", output_activation=output)
    card = on_paper(net, [np.c_[biases, np.zeros((3, 2))]]).step().phases[1].cards[0]
    assert card.text[1].endswith(f") = {show(loss)}")


def test_an_update_says_what_it_sums_and_leaves_out():
    step = on_paper(ls.MLP(hidden=(4,), batch_size=3, l2=0.1)).advance(steps=2).step()
    assert "G is the sum over its 2 earlier samples." in str(step)
    assert "3 of its 5 weights" in str(step)
    assert "no penalty" not in str(step)
    assert "no penalty" in str(step.about(1, 0, 0))


def test_a_long_sample_has_its_target_on_a_line_of_its_own():
    step = ls.Run(ls.Perceptron(), ls.dataset("iris"), seed=1, shuffle=False).step()
    assert step.cards[0].text[1] == "d = (1, 0, 0)"


def test_a_conscience_shows_its_bias_and_the_nearest_unit_that_lost():
    net = ls.Kohonen(units=5, conscience="desieno", conscience_rate=0.5, conscience_strength=2)
    run = on_paper(net, [[k, 0] for k in range(1, 6)])
    step = run.step()
    _, bias, verdict = step.phases[1].cards
    assert bias.text[1:] == ["= 20 · (1 / 5 − 0.1) = 2", "γ is 2 times the data's diameter, 10."]
    assert [row[:3] for row in verdict.cells.rows] == [
        ("Unit", "1", "2"),
        ("r", "1", "2"),
        ("b", "−8", "2"),
        ("r − b", "9", "0"),
    ]
    scene = picture(run.moment(), Look(steps=(step,)))
    assert scene.layers["nearest"].points.tolist() == [[1, 0]]
    assert {"winner: unit 2", "nearest: unit 1"} <= {key.label for key in scene.legend}


@pytest.mark.parametrize(("neighbors", "worked"), [(1, "= 2 · 5 = 10"), (2, "= 2 · (5 + 10) / 2 = 15")])
def test_a_width_is_worked_out_unless_it_was_typed(neighbors, worked):
    run = on_paper(ls.RBF(units=3, centers="random", width_factor=2, width_neighbors=neighbors))
    assert worked in str(run.step())
    centers, widths, outputs = run.weights
    run.set_weights([centers, widths + 1, outputs])
    assert "Width of" not in str(run.step())


def test_the_step_that_ends_the_placing_tells_the_widths():
    run = on_paper(ls.RBF(units=2, epochs=10))
    steps = [run.step() for _ in range(3)]
    assert [step.phases[-1].name for step in steps] == ["Move", "Move", "Widths"]
    assert str(steps[-1]).endswith(f"= {show(1.5 * np.linalg.norm(np.subtract(*run.weights[0])))}")


def test_a_map_works_out_the_pull_on_a_neighbor():
    step = on_paper(ls.SOM(rows=1, columns=3, radius=1), [[0, 1], [0, 2], [0, 3]]).step()
    assert "unit 2, at d = 1 from the winner\n    h = exp(−d² / (2 σ²))\n    = exp(−1² / (2 · 1²)) = 0.6065" in str(
        step
    )
