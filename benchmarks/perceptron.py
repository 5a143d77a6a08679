"""The perceptron on two classes that overlap, shuffled, for a fixed number of epochs."""

from functools import partial

import numpy as np
from sklearn.linear_model import Perceptron

import learnscope as ls
from benchmarks.timing import compared


def ours(data, epochs):
    return ls.Run(ls.Perceptron(epochs=epochs), data, seed=0, scaling="none").advance().steps


def scikit_learn(data, epochs):
    return Perceptron(max_iter=epochs, tol=None, random_state=0).fit(data.inputs, data.labels).n_iter_ * len(data)


def rows():
    rng = np.random.default_rng(0)
    for count, inputs, epochs in ((500, 2, 500), (10_000, 20, 100), (2000, 200, 100)):
        x = rng.normal(size=(count, inputs))
        data = ls.Dataset(x, x[:, 0] + rng.normal(0, 0.5, count) > 0)
        own, peer = (partial(contender, data, epochs) for contender in (ours, scikit_learn))
        yield compared(f"Perceptron, {count:,} rows of {inputs} inputs", "samples/s", own, "scikit-learn", peer, 2)
