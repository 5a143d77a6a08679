from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import load_iris
from sklearn.svm import SVC

import learnscope as ls
from learnscope.data.separability import separability


def by_hand(data, weights, **settings):
    run = ls.Run(ls.Perceptron(**settings), data, shuffle=False, scaling="none")
    run.set_weights([weights])
    return run


def test_the_worked_example():
    run = by_hand(ls.dataset("and"), [[-0.25, 0.5, -0.5]], learning_rate=0.5)
    after_each_epoch = [
        (-0.25, 0.5, 0),
        (-0.25, 0.5, 0.5),
        (-0.25, 1, 0.5),
        (-0.75, 1, 0.5),
        (-0.75, 1, 1),
        (-1.25, 1, 0.5),
    ]
    for expected in after_each_epoch:
        np.testing.assert_allclose(run.advance(epochs=1).weights[0], [expected], rtol=0, atol=1e-8)
        assert run.status == "running"
    assert (run.advance().epoch, run.status) == (7, "converged")


@given(
    tenths=st.tuples(*[st.integers(-9, 9)] * 3),
    rate=st.integers(1, 9),
    table=st.sampled_from(["and", "or", "xor"]),
    activation=st.sampled_from(["step", "sign"]),
    at_zero=st.booleans(),
)
def test_it_agrees_with_exact_arithmetic_where_the_potential_is_zero_on_paper(tenths, rate, table, activation, at_zero):
    data, low = ls.dataset(table), 0 if activation == "step" else -1
    w = [Fraction(tenth, 10) for tenth in tenths]
    run = by_hand(data, [w], learning_rate=rate / 10, activation=activation, fires_at_zero=at_zero)
    for _ in range(12):
        for point, target in zip(data.inputs, data.targets, strict=True):
            x = [1, *map(int, point)]
            xi = sum(a * b for a, b in zip(w, x, strict=True))
            y = 1 if xi > 0 or (xi == 0 and at_zero) else low
            w = [a - Fraction(rate, 10) * b * (y - (1 if target else low)) for a, b in zip(w, x, strict=True)]
    np.testing.assert_allclose(run.advance(epochs=12).weights[0][0], np.array(w, float), atol=1e-12)


@pytest.mark.parametrize("activation", ["step", "sign"])
def test_many_classes_move_the_right_neuron_and_the_winner(activation):
    data, w = ls.dataset("blobs", size=30, noise=0.8), np.random.default_rng(0).normal(size=(3, 3))
    run = by_hand(data, w, learning_rate=0.3, activation=activation).advance(epochs=3)
    for x, label in [*zip(np.c_[np.ones(30), data.inputs], data.labels, strict=True)] * 3:
        winner = np.argmax(w @ x)
        w[label] += 0.3 * x
        w[winner] -= 0.3 * x
    np.testing.assert_allclose(run.weights[0], w, atol=1e-12)


def test_three_clusters_in_a_row_are_learned():
    x = np.random.default_rng(0).normal(np.repeat([-3, 0, 3], 20), 0.3)
    run = ls.Run(ls.Perceptron(), ls.Dataset(x, np.repeat(["a", "b", "c"], 20)), seed=0).advance()
    assert (run.status, run.metrics["train_accuracy"]) == ("converged", 1)


def test_the_linear_output_fits_a_line_in_the_datas_own_units():
    x = np.linspace(100, 200, 50)
    run = ls.Run(ls.Perceptron(), ls.Dataset(x, 3.5 * x - 20), seed=0).advance()
    np.testing.assert_allclose(run.predict([0, 1000]), [-20, 3480], atol=1e-6)


def test_the_pocket_never_gets_worse_and_answers():
    data = ls.dataset("moons", noise=0.4)
    plain, pocket = (ls.Run(ls.Perceptron(pocket=p, epochs=100), data, seed=1).advance() for p in (False, True))
    np.testing.assert_array_equal(pocket.weights[0], plain.weights[0])
    np.testing.assert_array_equal(pocket.curve["train_accuracy"], np.maximum.accumulate(plain.curve["train_accuracy"]))
    assert np.mean(pocket.predict(data.inputs) == data.targets) == plain.curve["train_accuracy"].max()


def test_the_rate_grows_towards_one():
    run = ls.Run(ls.Perceptron(learning_rate=0.2, rate_growth=0.25), ls.dataset("xor")).advance(epochs=3)
    assert run.step().values["rate"] == pytest.approx(1 - 0.8 * 0.75**3)


def test_the_line_is_given_in_the_datas_own_units():
    data = ls.dataset("separable")
    data = ls.Dataset(data.inputs * [100, 0.1] + [500, 3], data.targets)
    run = ls.Run(ls.Perceptron(), data, seed=0).advance()
    (line,) = run.learner.lines(run.moment().state, run.problem)
    np.testing.assert_array_equal(line.weights[0] + data.inputs @ line.weights[1:] > 0, data.targets == 1)


def test_separability_of_iris():
    x, labels = load_iris(return_X_y=True)
    widest = SVC(kernel="linear", C=1e8, tol=1e-8).fit(x, labels == 0)
    assert separability(x, labels == 0)[:2] == (True, pytest.approx(1 / np.linalg.norm(widest.coef_), rel=1e-4))
    assert separability(x[50:], labels[50:]) == (False, None, None)
    assert separability(x, labels) == (False, None, None)


def test_separability_of_truth_tables_and_blobs():
    found = {
        name: separability(ls.dataset(name).inputs, ls.dataset(name).labels)[:2] for name in ("and", "xor", "blobs")
    }
    assert found == {"and": (True, pytest.approx(2**0.5 / 4)), "xor": (False, None), "blobs": (True, None)}
