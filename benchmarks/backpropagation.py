"""Sigmoid networks with momentum on 500 samples. Each turn of learnscope is a new `Run`, with history on."""

import warnings
from functools import partial

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

import learnscope as ls
from benchmarks import fann
from benchmarks.timing import compared

RATE, MOMENTUM = 0.1, 0.9
SMALL, SHALLOW, WIDE = (2, 8, 8, 1), (2, 20, 1), (64, 128, 10)


def data_for(sizes):
    if sizes[0] == 2:
        return ls.dataset("moons", size=500)
    x = np.random.default_rng(0).normal(size=(500, sizes[0]))
    return ls.Dataset(x, x[:, : sizes[-1]].argmax(axis=1))


def ours(sizes, data, batch):
    epochs = 100 if sizes == WIDE else 2000
    net = ls.MLP(hidden=sizes[1:-1], learning_rate=RATE, momentum=MOMENTUM, batch_size=batch, epochs=epochs)
    return ls.Run(net, data, seed=0, scaling="none").advance().steps


def scikit_learn(sizes, data, batch):
    epochs = min(10 * batch, 300)
    net = MLPClassifier(
        sizes[1:-1], activation="logistic", solver="sgd", alpha=0, batch_size=batch, learning_rate_init=RATE,
        momentum=MOMENTUM, nesterovs_momentum=False, max_iter=epochs, n_iter_no_change=epochs, random_state=0,
    )  # fmt: skip
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return net.fit(data.inputs, data.labels).n_iter_ * len(data)


def rows():
    for sizes in (SMALL, SHALLOW, WIDE):
        data, name = data_for(sizes), "-".join(map(str, sizes))
        for batch in (1, 32, 500):
            target = None if sizes == WIDE else 200 if batch == 1 else 2
            own, peer = (partial(contender, sizes, data, batch) for contender in (ours, scikit_learn))
            yield compared(f"{name}, batches of {batch}", "samples/s", own, "scikit-learn", peer, target)
        peer = None
        if fann.installed():
            wanted = np.eye(len(data.classes))[data.labels, -sizes[-1] :]
            peer = partial(fann.Fann(sizes, data.inputs, wanted, RATE, MOMENTUM).train, 50 if sizes == WIDE else 1000)
        yield compared(f"{name}, batches of 1", "samples/s", partial(ours, sizes, data, 1), "FANN", peer, 2)
    yield decision_picture()


def decision_picture(side=256):
    """A trained 2-8-8-1 network's answers over a grid, through `predict`."""
    run = ls.Run(ls.MLP(hidden=(8, 8)), data_for(SMALL), seed=0).advance(epochs=50)
    grid = np.stack(np.meshgrid(*[np.linspace(-3, 3, side)] * 2), axis=-1).reshape(-1, 2)
    peer = fann.Fann(SMALL, grid, np.zeros((len(grid), 1)), RATE, MOMENTUM).answer_all if fann.installed() else None
    return compared(f"A {side}×{side} decision picture", "points/s", lambda: len(run.predict(grid)), "FANN", peer, 5)
