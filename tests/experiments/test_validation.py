"""Cross-validation against scikit-learn's, and against leaks."""

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import LeaveOneOut, cross_val_predict

import learnscope as ls
from learnscope.lab.learners import NETWORKS

IRIS = ls.dataset("iris")


def test_every_row_is_tested_once_and_each_fold_has_its_share_of_each_class():
    labels = ["a"] * 7 + ["b"] * 23 + ["c"] * 5
    found = ls.validate(ls.Perceptron(epochs=1), ls.Dataset(np.arange(35.0)[:, None], labels), folds=5, seed=1)
    counts = confusion_matrix(np.unique(labels, return_inverse=True)[1], found.fold_of_row)[:3]
    assert np.ptp(counts, axis=1).max() == 1
    assert counts.sum(axis=0).tolist() == [7] * 5
    assert found.confusion.sum(axis=1).tolist() == [7, 23, 5]


def test_folds_mean_spread_and_confusion_are_those_of_a_plain_loop():
    learners = [ls.LVQ(epochs=6), ls.MLP(epochs=6)]
    found = ls.validate(learners, IRIS, folds=4, seed=3)
    for learner, entry in zip(learners, found.summary, strict=True):
        answers, accuracies = IRIS.targets.copy(), []
        for held in (found.fold_of_row == fold for fold in range(4)):
            run = ls.Run(learner, ls.Dataset(IRIS.inputs[~held], IRIS.targets[~held]), seed=3).advance()
            answers[held] = run.predict(IRIS.inputs[held])
            accuracies.append(np.mean(answers[held] == IRIS.targets[held]))
        assert [fold["test_accuracy"] for fold in entry["folds"]] == pytest.approx(accuracies)
        assert entry["mean"]["test_accuracy"] == pytest.approx(np.mean(accuracies))
        assert entry["std"]["test_accuracy"] == pytest.approx(np.std(accuracies, ddof=1))
        assert entry["confusion"] == confusion_matrix(IRIS.targets, answers).tolist()


def test_leaving_one_out_of_a_line_gives_the_residuals_of_least_squares():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(12, 1))
    y = 2 * x[:, 0] + rng.normal(size=12)
    line = ls.MLP(hidden=(), batch_size="all", learning_rate=0.3, momentum=0, epochs=300)
    found = ls.validate(line, ls.Dataset(x, y), folds="loo")
    residuals = cross_val_predict(LinearRegression(), x, y, cv=LeaveOneOut()) - y
    assert [fold["test_rmse"] for fold in found.folds] == pytest.approx(np.abs(residuals), abs=1e-6)
    assert found.summary[0]["pooled_rmse"] == pytest.approx(np.mean(residuals**2) ** 0.5)
    wild = ls.validate(line.changed(learning_rate=50), ls.Dataset(x, y))
    assert (wild.mean, wild.summary[0]["diverged"], wild.table()[1].count("diverged") > 0) == ({}, 5, True)


def test_scaling_and_filling_are_fitted_inside_the_fold():
    data = ls.Dataset([[0, 10], [1, 20], [2, None], [1000, 6000]], [0.5, 1.5, 2.5, 3.5])
    scaler = ls.validate(ls.Perceptron(epochs=1), data, folds="loo", scaling="range").open(3).problem.input_scaler
    assert scaler.unscaled(np.array([[0.0, 0], [1, 1]])).tolist() == [[0, 10], [2, 20]]
    assert scaler.mean[1] == 15


def test_shuffled_labels_are_learned_by_heart_but_tested_at_chance():
    rng = np.random.default_rng(0)
    data = ls.Dataset(rng.normal(size=(240, 12)), rng.permutation(["a", "b", "c"] * 80))
    mean = ls.validate(ls.MLP(hidden=(30,), epochs=300), data, seed=1).mean
    assert mean["train_accuracy"] > 0.9
    assert mean["test_accuracy"] == pytest.approx(1 / 3, abs=0.08)


def test_wine_reaches_its_reference_accuracy():
    means = [ls.validate(ls.MLP(hidden=(5,)), ls.dataset("wine"), seed=seed).mean["test_accuracy"] for seed in range(5)]
    assert np.median(means) >= 0.96


@pytest.mark.parametrize("name", NETWORKS)
def test_every_network_is_measured_on_the_held_out_rows(name):
    found = ls.validate(NETWORKS[name](), IRIS, folds=3, seed=1)
    if found.confusion is not None:
        assert found.mean["test_accuracy"] > 0.8
        return
    run = found.open(1)
    distances = np.linalg.norm(run.problem.test_rows.inputs[:, None] - run.weights, axis=2).min(axis=1)
    assert found.folds[1]["test_quantization_error"] == pytest.approx(distances.mean())


@pytest.mark.parametrize(
    ("labels", "choices", "cause"),
    [
        ("aaaaaabbb", {}, "The class 'b' has 3 rows, fewer than the 5 folds; use at most 3 folds"),
        ("aaaaaab", {"folds": "loo"}, "The class 'b' has 1 row, so it cannot be both"),
        ("aabb", {"folds": 1}, "from 2 to the number of rows"),
        ("aabb", {"folds": 5}, "from 2 to the number of rows"),
        ("aabb", {"folds": "many"}, "or loo"),
        ("aabb", {"folds": 2, "test_share": 0.2}, "does not apply"),
    ],
)
def test_folds_that_cannot_be_made_get_a_sentence(labels, choices, cause):
    with pytest.raises(ls.InputError, match=cause):
        ls.validate(ls.MLP(), ls.Dataset(np.arange(len(labels))[:, None], list(labels)), **choices)
