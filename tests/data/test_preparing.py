import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.preprocessing import MinMaxScaler, StandardScaler

import learnscope as ls


def prepared(inputs, **options):
    return ls.Run(ls.MLP(), ls.Dataset(inputs, np.arange(len(inputs)) % 2), seed=0, **options).problem


@pytest.mark.parametrize(
    ("options", "peer"),
    [
        ({}, StandardScaler()),
        ({"scaling": "range"}, MinMaxScaler()),
        ({"scaling": "range", "scaling_range": (-2, 3)}, MinMaxScaler((-2, 3))),
    ],
)
def test_scaling_is_fitted_on_the_training_rows_only(options, peer):
    problem = prepared(np.random.default_rng(0).normal(50, 9, (40, 3)), test_share=0.25, **options)
    np.testing.assert_allclose(problem.test_rows.inputs, peer.fit(problem.train.inputs).transform(problem.test.inputs))


@pytest.mark.parametrize("scaling", ["standard", "range"])
def test_constant_tiny_and_logical_columns(scaling):
    bits = np.arange(1000) % 2
    seen = prepared(
        np.c_[np.full(1000, 14.62), 1 + 1e-10 * bits, bits, 2 * bits - 1], scaling=scaling
    ).train_rows.inputs
    assert not seen[:, 0].any()
    assert np.ptp(seen[:, 1]) == pytest.approx(2 if scaling == "standard" else 1)
    np.testing.assert_array_equal(seen[:, 2:], np.c_[bits, 2 * bits - 1])


def test_a_missing_input_takes_the_training_mean():
    assert prepared([[2.0], [None], [7.0], [np.nan]], scaling="none").train_rows.inputs.ravel().tolist() == [
        2,
        4.5,
        7,
        4.5,
    ]


@given(counts=st.lists(st.integers(1, 40), min_size=2, max_size=5), share=st.floats(0, 0.95), seed=st.integers(0, 99))
def test_the_split_is_stratified_and_keeps_every_class_in_training(counts, share, seed):
    labels = np.repeat(np.arange(len(counts)), counts)
    problem = ls.Run(ls.MLP(), ls.Dataset(np.arange(len(labels)), labels), seed=seed, test_share=share).problem
    held = np.bincount(problem.test.labels, minlength=len(counts))
    assert (np.abs(held - share * np.array(counts)) <= 1 + 1e-9).all()
    assert (held < counts).all()
    assert sorted([*problem.train.inputs[:, 0], *problem.test.inputs[:, 0]]) == list(range(len(labels)))


def test_data_frames_keep_their_names_and_predict_by_them():
    frame = pd.DataFrame({"size": [1.0, 2, 8, 9], "color": ["red", "red", "blue", None], "kind": [*"aabb"]})
    data = ls.Dataset(frame[["size", "color"]], frame["kind"])
    assert (data.input_names, data.target_names) == (["size", "color=blue", "color=red"], ("kind",))
    run = ls.Run(ls.MLP(), data, seed=0).advance()
    for inputs in (frame[["color", "size"]], data, data.inputs):
        assert run.predict(inputs).tolist() == [*"aabb"]
    assert run.predict([1.5, "red"]).tolist() == ["a"]


def test_a_data_set_does_not_follow_the_array_it_was_made_from():
    inputs = np.ones((3, 2))
    data = ls.Dataset(inputs, [0, 1, 0])
    inputs[:] = 5
    assert (data.inputs == 1).all()
