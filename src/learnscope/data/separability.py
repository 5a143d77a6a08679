"""Whether straight boundaries can tell the classes apart at all."""

from typing import NamedTuple

import numpy as np

from learnscope.core.arrays import Floats, Ints
from learnscope.core.memory import remembered
from learnscope.data.prepared import Prepared

MOST_COEFFICIENTS = 300_000  # of the linear program; a larger one takes seconds
QUICK_COEFFICIENTS = 20_000


class Separability(NamedTuple):
    separable: bool
    margin: float | None = None  # for two classes: the best boundary's distance from the nearest sample
    line: Floats | None = None  # that boundary: w₀ + w·x is the signed distance from it


@remembered
def training_separability(problem: Prepared) -> Separability | None:
    """Of the training rows as the network sees them."""
    return separability(problem.train_rows.inputs, problem.train.labels)


@remembered
def is_surely_inseparable(problem: Prepared) -> bool:
    """Quick on data of any size: if some of the rows cannot be separated, then neither can all."""
    inputs, labels = problem.train_rows.inputs, problem.train.labels
    affordable = QUICK_COEFFICIENTS // _coefficients_per_row(len(problem.train.classes or ()), inputs.shape[1])
    if len(inputs) <= affordable:
        found = training_separability(problem)
    else:
        some = np.random.default_rng(0).choice(len(inputs), max(affordable, 1), replace=False)
        found = separability(inputs[some], labels[some])
    return found is not None and not found.separable


def _coefficients_per_row(classes: int, inputs: int) -> int:
    return max(classes - 1, 1) * 2 * (1 + inputs)


def separability(inputs: Floats, labels: Ints) -> Separability | None:
    """None if the data are too large to check at once."""
    from scipy import optimize, sparse

    present, labels = np.unique(labels, return_inverse=True)
    count, width = len(present), 1 + inputs.shape[1]
    if len(inputs) * _coefficients_per_row(count, inputs.shape[1]) > MOST_COEFFICIENTS:
        return None
    if count == 1:
        return Separability(True)
    spread = np.ptp(inputs, axis=0)
    x = np.column_stack([np.ones(len(inputs)), (inputs - inputs.mean(axis=0)) / np.where(spread, spread, 1)])

    # Are there weights with which each sample's own class leads every other by 1: (wₖ − w_own)·x ≤ −1?
    sample, rival = np.nonzero(labels[:, None] != np.arange(count))
    rows = np.repeat(np.arange(len(sample)), width)

    def potentials(classes: Ints) -> sparse.coo_array:
        columns = (classes[:, None] * width + np.arange(width)).ravel()
        return sparse.coo_array((x[sample].ravel(), (rows, columns)), shape=(len(sample), count * width))

    leads = potentials(rival) - potentials(labels[sample])
    result = optimize.linprog(np.zeros(count * width), leads, -np.ones(len(sample)), bounds=(None, None))
    if not result.success:
        return Separability(False)
    return _widest(inputs, labels) if count == 2 else Separability(True)


def _widest(inputs: Floats, labels: Ints) -> Separability:
    """The boundary halfway between the nearest points of the two classes' convex hulls."""
    from scipy import optimize

    centered = inputs - inputs.mean(axis=0)
    size = np.abs(centered).max()
    signed = np.where(labels[:, None] == 1, centered, -centered) / size
    # Find the nearest mixtures of each class; two heavy rows make each mixture's shares add up to 1.
    heavy = 1e4
    system = np.vstack([signed.T, heavy * (labels == 0), heavy * (labels == 1)])
    shares, _ = optimize.nnls(system, np.r_[np.zeros(inputs.shape[1]), heavy, heavy])
    normal = shares @ signed / (np.linalg.norm(shares @ signed) or 1.0)
    below, above = (inputs[labels == 0] @ normal).max(), (inputs[labels == 1] @ normal).min()
    return Separability(True, max(float(above - below) / 2, 0.0), np.r_[-(above + below) / 2, normal])
