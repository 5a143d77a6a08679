import numpy as np
import pytest

import learnscope as ls


def labels_of(run):
    return run.moment().state["labels"]


@pytest.mark.parametrize("variant", ["lvq1", "olvq1", "lvq2.1", "lvq3"])
@pytest.mark.parametrize("name", ["moons", "blobs"])
def test_labelling_and_fine_tuning_against_plain_numpy(variant, name):
    data = ls.dataset(name, size=60, noise=0.8)
    w = np.vstack([np.random.default_rng(0).normal(size=(9, 2)), [9, -9]])
    run = ls.Run(ls.LVQ(units=10, variant=variant, placing_share=0, epochs=2), data, shuffle=False, weights=w)

    distances = np.linalg.norm(data.inputs[:, None] - w, axis=2)
    won = [data.labels[distances.argmin(axis=1) == unit] for unit in range(10)]
    labels = [
        np.bincount(own).argmax() if len(own) else data.labels[distances[:, k].argmin()] for k, own in enumerate(won)
    ]
    assert len(won[-1]) == 0
    assert labels_of(run).tolist() == labels

    own, start = np.full(10, 0.3), w.copy()
    for x, label, rate in zip(
        [*data.inputs] * 2, [*data.labels] * 2, np.linspace(0.02, 0, 120, endpoint=False), strict=True
    ):
        distances = np.linalg.norm(x - w, axis=1)
        a, b = pair = distances.argsort()[:2]
        signs = np.array([1 if labels[unit] == label else -1 for unit in pair])
        if variant == "lvq1":
            w[a] += signs[0] * rate * (x - w[a])
        elif variant == "olvq1":
            w[a] += signs[0] * own[a] * (x - w[a])
            own[a] = min(0.3, own[a] / (1 + signs[0] * own[a]))
        elif signs.sum() == 0 and distances[a] / distances[b] > 0.7 / 1.3:
            w[pair] += signs[:, None] * rate * (x - w[pair])
        elif signs.sum() == 2 and variant == "lvq3":
            w[pair] += 0.1 * rate * (x - w[pair])
    assert np.abs(w - start).max() > 0.01
    np.testing.assert_allclose(run.advance().weights, w, atol=1e-12)
    answers = np.array(labels)[np.linalg.norm(data.inputs[:, None] - w, axis=2).argmin(axis=1)]
    np.testing.assert_array_equal(run.predict(data.inputs), answers)
    assert run.metrics["train_accuracy"] == pytest.approx(np.mean(answers == data.labels))


@pytest.mark.parametrize(
    ("settings", "placer"),
    [
        ({"units": 6}, ls.Kohonen(units=6, start_weights="samples", learning_rate=0.3, epochs=5)),
        ({"rows": 2, "columns": 3}, ls.SOM(rows=2, columns=3, epochs=5)),
    ],
)
def test_its_first_phase_is_a_kohonen_network_or_a_map(settings, placer):
    run = ls.Run(ls.LVQ(epochs=10, **settings), ls.dataset("moons"), seed=2)
    phases = [run.learner.phases(run.advance(steps=steps).moment().state).present for steps in (999, 1)]
    np.testing.assert_array_equal(run.weights, ls.Run(placer, ls.dataset("moons"), seed=2).advance().weights)
    assert phases == [0, 1]
    assert run.step().values["rate"] == 0.02
    assert run.advance().epoch == 10


def test_it_goes_on_from_a_trained_map():
    data = ls.dataset("moons", noise=0.3)
    som = ls.Run(ls.SOM(rows=3, columns=4), data, seed=0).advance()
    run = ls.Run(ls.LVQ(rows=3, columns=4, placing_share=0), data, seed=0, weights=som.weights)
    assert run.metrics["topographic_error"] == som.metrics["topographic_error"]
    assert run.advance().metrics["train_accuracy"] > 0.95


def test_it_says_when_a_class_has_no_unit():
    run = ls.Run(ls.LVQ(units=2), ls.dataset("blobs"), seed=0).advance()
    (remark,) = run.learner.remarks(run.moment().state, run.problem)
    assert f"No unit has the class {({0, 1, 2} - set(labels_of(run).tolist())).pop()}" in remark


def test_classes_given_by_hand_decide_the_moves_and_are_saved(tmp_path):
    data = ls.Dataset([[0, 0], [4, 0]], ["a", "b"])
    learner = ls.LVQ(units=2, placing_share=0, learning_rate=0.5, decay="none")
    run = ls.Run(learner, data, weights=[[1, 0], [3, 0]], scaling="none", shuffle=False)
    run.set_labels(["b", "a"])
    assert list(run.predict(data.inputs)) == ["b", "a"]
    run.advance(steps=2).save(tmp_path / "run")
    again = ls.load(tmp_path / "run").rewind(step=0).advance(steps=1)
    assert again.weights.tolist() == [[1.5, 0], [3, 0]]  # pushed away from (0, 0) by half the distance


@pytest.mark.parametrize(
    ("learner", "classes", "cause"),
    [
        (ls.LVQ(units=2), ["a", "b"], "still being placed"),
        (ls.LVQ(units=2, placing_share=0), "ab", "each of the 2 units"),
        (ls.LVQ(units=2, placing_share=0), ["a", "c"], "'c'"),
        (ls.Kohonen(units=2), ["a", "b"], "units with classes"),
    ],
)
def test_classes_that_cannot_be_given(learner, classes, cause):
    run = ls.Run(learner, ls.Dataset([[0, 0], [4, 0]], ["a", "b"]))
    with pytest.raises(ls.InputError, match=cause):
        run.set_labels(classes)
    assert run.is_untouched
