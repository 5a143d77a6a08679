"""Online training of a Gaussian map on 1,000 samples, with decaying rate and radius."""

from functools import partial

import numpy as np
from minisom import MiniSom

import learnscope as ls
from benchmarks.timing import compared


def ours(side, points, epochs):
    return ls.Run(ls.SOM(rows=side, columns=side, epochs=epochs), ls.Dataset(points), seed=0).advance().steps


def minisom(side, points):
    decays = {"decay_function": "linear_decay_to_zero", "sigma_decay_function": "linear_decay_to_one"}
    MiniSom(side, side, points.shape[1], side / 2, 0.3, random_seed=0, **decays).train(points, 3000, random_order=True)
    return 3000


def rows():
    for side, inputs, epochs, target in ((10, 2, 100, 100), (30, 64, 20, 15)):
        points = np.random.default_rng(0).normal(size=(1000, inputs))
        own, peer = partial(ours, side, points, epochs), partial(minisom, side, points)
        yield compared(f"Map, {side}×{side} on {inputs} inputs", "samples/s", own, "MiniSom", peer, target)
