"""How many centres there are, where they are placed, and how wide they are."""

import math

import numpy as np
from numpy.random import Generator

from learnscope.core.arrays import Floats
from learnscope.data.prepared import Prepared

MOST_CANDIDATES = 2000  # samples that orthogonal least squares looks at
MANY_UNITS = 30
COINCIDING = 1e-6  # of the data's diameter: centres this close count as one


def suitable_units(problem: Prepared, per_class: int) -> int:
    """Few enough to be followed by eye, and more only where the classes are too tangled for those."""
    stride, classes = 1 + problem.train_rows.inputs.size // 100_000, len(problem.train.classes or ())
    inputs, labels = problem.train_rows.inputs[::stride], problem.train.labels[::stride]
    most = min(MANY_UNITS if not classes else max(MANY_UNITS, per_class * classes), len(np.unique(inputs, axis=0)))
    if not classes:
        return min(most, max(4, len(inputs) // 4), MANY_UNITS // 3 if inputs.shape[1] == 1 else most)
    few, purity = min(per_class * classes, most), []
    nearest, owners, center = np.full(len(inputs), np.inf), np.zeros(len(inputs), np.int64), inputs[0]
    for unit in range(most):  # each goes to the sample that is furthest from the others
        squares = ((inputs - center) ** 2).sum(axis=1)
        owners[squares < nearest], nearest = unit, np.minimum(nearest, squares)
        center = inputs[nearest.argmax()]
        purity.append(
            np.bincount(owners * classes + labels, minlength=most * classes).reshape(most, -1).max(axis=1).sum()
        )
    return most if purity[-1] - max(purity[: 4 * classes]) > 0.17 * len(inputs) else few


def grid_centers(inputs: Floats, number: int) -> Floats:
    """The middles of equal cells of the box around the data. If there are cells to spare, evenly chosen ones."""
    low, span = inputs.min(axis=0), np.ptp(inputs, axis=0)
    counts = np.ones(len(span), np.int64)
    while math.prod(counts.tolist()) < number:
        # The axis with the longest cells gets one more. The margin keeps a near square from becoming 5 × 4 for 16.
        counts[np.argmax((span + span.max()) / counts**2)] += 1
    cells = np.linspace(0, math.prod(counts.tolist()) - 1, number).round().astype(np.int64)
    steps = cells[:, None] // np.cumprod([1, *counts[:-1]]) % counts
    return np.asarray(low + (steps + 0.5) / counts * span)


def ols_centers(inputs: Floats, wanted: Floats, number: int, width: float, rng: Generator) -> Floats:
    """Orthogonal least squares (Chen, Cowan and Grant, 1991).

    Again and again, take the sample whose response, made orthogonal to those taken, explains most of the targets.
    """
    from scipy.spatial.distance import cdist

    if len(inputs) > MOST_CANDIDATES:
        kept = rng.choice(len(inputs), MOST_CANDIDATES, replace=False)
        inputs, wanted = inputs[kept], wanted[kept]
    responses = np.exp(-cdist(inputs, inputs, "sqeuclidean") / width**2)  # a row for each candidate
    responses -= responses.mean(axis=1, keepdims=True)  # the bias is taken first
    free, taken = np.ones(len(inputs), bool), []
    for _ in range(min(number, len(inputs))):
        energy = np.einsum("ij,ij->i", responses, responses)
        explained = ((responses @ wanted) ** 2).sum(axis=1) / np.maximum(energy, 1e-12)
        best = int(np.argmax(np.where(free, explained * (energy > 1e-12), -1)))
        taken.append(best)
        free[best] = False
        responses -= np.outer(responses @ responses[best] / max(energy[best], 1e-12), responses[best])
    return inputs.take(np.resize(taken, number), axis=0)


def widths_of(centers: Floats, neighbors: int, diameter: float) -> Floats:
    """The mean distance to the nearest other centres. A centre with no other gets half the data's diameter."""
    from scipy.spatial import KDTree

    cells = np.round((centers - centers[0]) / (COINCIDING * diameter))
    _, first, same = np.unique(cells, axis=0, return_index=True, return_inverse=True)
    if len(first) == 1:
        return np.full(len(centers), diameter / 2)
    distances, _ = KDTree(centers[first]).query(centers[first], k=min(neighbors + 1, len(first)))
    return np.asarray(np.maximum(distances[:, 1:].mean(axis=1), COINCIDING * diameter)[same.ravel()])
