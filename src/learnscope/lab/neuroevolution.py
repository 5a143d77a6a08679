"""The objective that joins the two halves: the genes are a small network's weights."""

from dataclasses import replace
from typing import Any

import numpy as np

from learnscope.core.arrays import Floats
from learnscope.core.errors import InputError, quoted
from learnscope.core.learner import Moment, copy_state
from learnscope.data.dataset import Dataset
from learnscope.evolution.objectives import Objective, pairs_of, spread
from learnscope.lab.run import Run
from learnscope.networks.mlp import MLP
from learnscope.networks.supervised import Layered

SCORES = ("error", "accuracy")
USUAL_BOUNDS = (-10.0, 10.0)
USUAL_HIDDEN = (4,)


def network_objective(
    data: Dataset, network: Layered | None = None, *, score: str = "error", bounds: Any = USUAL_BOUNDS
) -> Objective:
    """Minimize a network's training error, or maximize its accuracy.

    A point is its weights, layer by layer, row by row.
    """
    network = MLP(hidden=USUAL_HIDDEN) if network is None else network
    if not isinstance(network, Layered):
        raise InputError(f"Only the weights of a Perceptron or an MLP can evolve, not those of {quoted(network)}.")
    if score not in SCORES:
        raise InputError(f"score must be error or accuracy, not {quoted(score)}.")
    template = Run(network, data, seed=0).moment()
    if score == "accuracy" and not data.classes:
        raise InputError("Accuracy needs classes, and the target is a regression.")
    learner, problem = template.learner, template.problem
    assert isinstance(learner, Layered)
    shapes = learner.shapes(problem)
    low, high = spread(pairs_of(bounds), sum(rows * columns for rows, columns in shapes))
    places = [(layer, row, column) for layer, shape in enumerate(shapes) for row, column in np.ndindex(*shape)]

    def values(points: Floats) -> Floats:
        return learner.scores_over(template.state, problem, places, points)[:, SCORES.index(score)]

    def embodied(point: Floats) -> Moment:
        state, parts = copy_state(template.state), np.split(point, np.cumsum([np.prod(shape) for shape in shapes])[:-1])
        learner.put_weights(state, problem, [part.reshape(shape) for part, shape in zip(parts, shapes, strict=True)])
        return replace(template, state=state)

    return Objective(
        "network", values, low, high, score == "accuracy", np.empty((0, len(low))), embodied, (data, learner, score)
    )
