import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit, softmax

import learnscope as ls

FUNCTIONS = {
    "sigmoid": lambda xi, steepness: expit(steepness * xi),
    "bipolar": lambda xi, steepness: np.tanh(steepness * xi / 2),
    "tanh": lambda xi, steepness: np.tanh(steepness * xi),
    "relu": lambda xi, steepness: np.maximum(xi, 0),
    "linear": lambda xi, steepness: xi,
    "softmax": lambda xi, steepness: softmax(steepness * xi, axis=-1),
    "step": lambda xi, steepness: 1.0 * (xi >= 0),
}
HIDDEN = ["sigmoid", "bipolar", "tanh", "relu", "linear"]
OUTPUTS = [(name, "squared") for name in [*HIDDEN, "softmax"]] + [
    ("sigmoid", "cross-entropy"),
    ("softmax", "cross-entropy"),
]


def forward(weights, x, net):
    for layer in weights:
        name = net.output_activation if layer is weights[-1] else net.activation
        x = FUNCTIONS[name](layer[:, 0] + x @ layer[:, 1:].T, net.steepness)
    return x


def loss(weights, x, d, net):
    y = forward(weights, x, net)
    penalty = sum(net.l1 * np.abs(w[:, 1:]).sum() + net.l2 / 2 * (w[:, 1:] ** 2).sum() for w in weights)
    if net.loss == "squared":
        return 0.5 * ((y - d) ** 2).sum() / len(x) + penalty
    others = 0 if net.output_activation == "softmax" else (1 - d) * np.log(1 - y)
    return -(d * np.log(y) + others).sum() / len(x) + penalty


def numerical_gradient(weights, x, d, net):
    gradients = [np.zeros_like(layer) for layer in weights]
    for layer, gradient in zip(weights, gradients, strict=True):
        for place in np.ndindex(layer.shape):
            kept = layer[place]
            for side in (1, -1):
                layer[place] = kept + side * 1e-6
                gradient[place] += side * loss(weights, x, d, net) / 2e-6
            layer[place] = kept
    return gradients


def assert_layers_close(found, expected, tolerance):
    for a, b in zip(found, expected, strict=True):
        np.testing.assert_allclose(a, b, rtol=0, atol=tolerance)


def test_the_worked_example():
    net = ls.MLP(hidden=(2,), output_activation="sigmoid", learning_rate=0.5, momentum=0.9)
    run = ls.Run(net, ls.Dataset([[1, 0.5]], [1], task="regression"), scaling="none")
    run.set_weights([[[0.1, 0.4, -0.3], [-0.2, 0.2, 0.5]], [[0.05, 0.6, -0.7]]])
    assert run.metrics["train_error"] == pytest.approx(0.1239463614, abs=1e-8)
    assert_layers_close(run.step().values["y"], [[0.5866175789, 0.5621765009], [0.5021117366]], 1e-8)
    hidden = [[0.109055084, 0.409055084, -0.295472458], [-0.210722695, 0.189277305, 0.494638653]]
    assert_layers_close(run.weights, [hidden, [[0.112234923, 0.636508100, -0.665012989]]], 1e-8)
    hidden = [[0.126214242, 0.426214242, -0.286892879], [-0.229989525, 0.170010475, 0.485005238]]
    assert_layers_close(run.advance(steps=1).weights, [hidden, [[0.226829159, 0.704020009, -0.600939187]]], 1e-8)


@pytest.mark.parametrize("activation", HIDDEN)
@pytest.mark.parametrize(("output", "loss_name"), OUTPUTS)
def test_gradients_agree_with_numerical_ones(activation, output, loss_name):
    data = ls.dataset("blobs", size=6)
    net = ls.MLP(
        hidden=(9, 3), activation=activation, output_activation=output, loss=loss_name, steepness=1.7,
        learning_rate=1, momentum=0, batch_size="all", l1=0.01, l2=0.02, weight_range=0.7,
    )  # fmt: skip
    run = ls.Run(net, data, seed=5)
    before = run.weights
    low = -1 if output in ("bipolar", "tanh") else 0
    wanted = np.where(np.eye(3)[data.labels], 1, low)
    found = [old - new for old, new in zip(before, run.advance(epochs=1).weights, strict=True)]
    assert np.abs(found[0]).max() > 1e-3
    assert_layers_close(found, numerical_gradient(before, data.inputs, wanted, net), 1e-7)


@given(
    hidden=st.lists(st.integers(1, 19), max_size=3),
    batch=st.sampled_from([1, 2, 4, 100, "all"]),
    mode=st.sampled_from(["mean", "sum"]),
    inputs=st.integers(1, 10),
    outputs=st.integers(1, 10),
)
def test_momentum_and_batches_against_plain_numpy(hidden, batch, mode, inputs, outputs):
    rng = np.random.default_rng(0)
    x, d = rng.normal(size=(7, inputs)), rng.normal(size=(7, outputs))
    net = ls.MLP(hidden=hidden, learning_rate=0.01, momentum=0.8, batch_size=batch, batch_gradient=mode)
    run = ls.Run(net, ls.Dataset(x, d), seed=1, scaling="none", shuffle=False)
    weights, size = run.weights, 7 if batch == "all" else batch
    changes = [0] * len(weights)
    for first in [*range(0, 7, size)] * 3:
        signals = [x[first : first + size]]
        for w in weights:
            xi = w[:, 0] + signals[-1] @ w[:, 1:].T
            signals.append(xi if w is weights[-1] else expit(xi))
        delta = signals.pop() - d[first : first + size]
        for k, y in reversed(list(enumerate(signals))):
            gradient = delta.T @ np.c_[np.ones(len(y)), y] / (len(y) if mode == "mean" else 1)
            delta = delta @ weights[k][:, 1:] * y * (1 - y)
            changes[k] = 0.8 * changes[k] - 0.01 * gradient
            weights[k] = weights[k] + changes[k]
    assert_layers_close(run.advance(epochs=3).weights, weights, 1e-12)


@pytest.mark.parametrize("name", ["sigmoid", "bipolar", "tanh", "relu", "linear", "step"])
def test_activations_are_exact_over_the_whole_range(name):
    xi = np.r_[np.linspace(-40, 40, 4001), -1e300, -800, 800, 1e300]
    found, _ = ls.MLP(hidden=(1,), activation=name, steepness=1.3).activation_curve(xi)
    np.testing.assert_allclose(found, FUNCTIONS[name](xi, 1.3), rtol=1e-14, atol=1e-15)


def test_metrics_and_predictions_against_plain_numpy():
    rng = np.random.default_rng(1)
    x, d = rng.normal(5, 3, (70, 3)), rng.normal([100, -4], [20, 0.5], (70, 2))
    run = ls.Run(ls.MLP(hidden=(5,)), ls.Dataset(x, d), seed=0).advance(epochs=2)
    y = forward(run.weights, (x - x.mean(0)) / x.std(0), run.learner)
    answers = y * d.std(0) + d.mean(0)
    np.testing.assert_allclose(run.predict(x), answers)
    error = 0.5 * (((answers - d) / d.std(0)) ** 2).sum(axis=1).mean()
    assert run.metrics == pytest.approx({"train_error": error, "train_rmse": np.sqrt(((answers - d) ** 2).mean())})


@pytest.mark.parametrize("rows", [1, 7, 8, 9, 33, 70])
@pytest.mark.parametrize("output", ["sigmoid", "softmax"])
def test_any_number_of_rows_gets_the_answers_that_learning_sees(rows, output):
    x = np.random.default_rng(2).normal(size=(70, 3))
    net = ls.MLP(hidden=(9, 17), output_activation=output, learning_rate=0)
    run = ls.Run(net, ls.Dataset(x, np.arange(70) % 10), seed=0, scaling="none", shuffle=False)
    answers = run.learner.respond(run.moment().state, run.problem, x[:rows]).outputs
    np.testing.assert_allclose(answers, forward(run.weights, x[:rows], run.learner), rtol=1e-13)
    np.testing.assert_array_equal(answers[-1], run.advance(steps=rows - 1).step().values["y"][-1])


def test_extra_inputs_let_a_network_without_hidden_layers_learn_xor_and_the_ring():
    for name, extras in {"xor-clouds": ["x1*x2"], "ring": ["x1^2", "x2^2"]}.items():
        run = ls.Run(ls.MLP(hidden=(), extra_inputs=extras, epochs=50), ls.dataset(name, noise=0.05), seed=0).advance()
        assert run.weights[0].shape == (1, 3 + len(extras))
        assert run.metrics["train_accuracy"] == 1


def test_regression_targets_are_scaled_into_a_bounded_outputs_range():
    x = np.linspace(0, 1, 40)
    run = ls.Run(ls.MLP(output_activation="tanh"), ls.Dataset(x, 1000 + 50.5 * x), seed=0).advance()
    assert run.metrics["train_rmse"] < 2


def test_setting_weights_clears_the_momentum():
    trained = ls.Run(ls.MLP(), ls.dataset("xor"), seed=0, shuffle=False).advance(epochs=5)
    fresh = ls.Run(ls.MLP(), ls.dataset("xor"), seed=1, shuffle=False)
    for run in (trained, fresh):
        run.set_weights(trained.weights)
    assert_layers_close(trained.advance(steps=1).weights, fresh.advance(steps=1).weights, 0)


def test_the_target_error_is_confirmed_by_a_true_measurement():
    run = ls.Run(ls.MLP(target_error=0.01), ls.dataset("moons"), seed=0).advance()
    assert run.status == "converged"
    assert run.metrics["train_error"] <= 0.01
    assert run.epoch < run.learner.epochs
