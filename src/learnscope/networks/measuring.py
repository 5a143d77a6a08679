"""A network's answers and errors over many samples."""

from typing import Any, NamedTuple

import numpy as np

from learnscope.core.arrays import Floats, Ints
from learnscope.core.jit import dispatched, inline, kernel, pasted
from learnscope.data.prepared import Rows
from learnscope.networks.activations import TIE

METRICS = (
    *("train_error", "train_accuracy", "train_rmse", "test_error", "test_accuracy", "test_rmse"),
    *("quantization_error", "topographic_error", "dead_units"),
)
TRAIN, TEST, QUANTIZATION, TOPOGRAPHIC, DEAD = 0, 3, 6, 7, 8

BLOCK = 32  # rows answered at a time; their signals stay in the fastest cache


class Exam(NamedTuple):
    """What measuring needs."""

    train: Rows
    test: Rows
    divide: float  # a single output at or above this means the second class
    target_units: Floats  # the size of one scaled unit of each target
    potentials: Floats  # (BLOCK, outputs), to work in
    outputs: Floats
    metrics: Floats  # METRICS; those that a network does not write stay NaN


@dispatched
def answer(model: Any, inputs: Floats, potentials: Floats, outputs: Floats) -> None:
    """Write the output layer's response to at most BLOCK rows, and leave the state as it is."""
    raise NotImplementedError


@dispatched
def measure(model: Any, exam: Exam) -> float:
    """Write the metrics, and return the one that `target_error` refers to."""
    return measure_answers(model, exam)


@kernel
def examine(model: Any, exam: Exam) -> float:
    return float(measure(model, exam))


@pasted
def measure_answers(model: Any, exam: Exam) -> float:
    metrics = exam.metrics
    for at, rows in ((TRAIN, exam.train), (TEST, exam.test)):
        metrics[at], metrics[at + 1], metrics[at + 2] = score(model, exam, rows)
    return float(metrics[TRAIN])


@kernel
def score(model: Any, exam: Exam, rows: Rows) -> tuple[float, float, float]:
    """Error, accuracy and root mean square error; NaN for those that do not apply."""
    count, width = rows.wanted.shape
    classes = len(rows.labels) > 0
    squares, squares_in_units, right = 0.0, 0.0, 0
    for first in range(0, count, BLOCK):
        block = rows.inputs[first : first + BLOCK]
        answer(model, block, exam.potentials, exam.outputs)
        wanted, labels = rows.wanted[first:], rows.labels[first:]
        for k in range(width):
            own = 0.0
            for r in range(len(block)):
                own += (exam.outputs[r, k] - wanted[r, k]) * (exam.outputs[r, k] - wanted[r, k])
            squares += own
            squares_in_units += own * exam.target_units[k] * exam.target_units[k]
        for r in range(len(block) if classes else 0):
            right += decide(exam.potentials[r], exam.outputs[r], exam.divide) == labels[r]
    error = 0.5 * squares / count
    if classes:
        return error, right / count, np.nan
    return error, np.nan, np.sqrt(squares_in_units / (count * width))


@kernel
def answer_all(model: Any, inputs: Floats, divide: float, xi: Floats, y: Floats, labels: Ints) -> None:
    for first in range(0, len(inputs), BLOCK):
        answer(model, inputs[first : first + BLOCK], xi[first:], y[first:])
    for r in range(len(inputs)):
        labels[r] = decide(xi[r], y[r], divide)


@inline
def decide(potentials: Floats, outputs: Floats, divide: float) -> int:
    """The class that an output layer names."""
    return int(outputs[0] >= divide) if len(outputs) == 1 else highest(potentials)


@inline
def highest(potentials: Floats) -> int:
    """The neuron with the highest potential; of equal ones, the first."""
    winner = 0
    for k in range(1, len(potentials)):
        if potentials[k] > potentials[winner] + TIE:
            winner = k
    return winner


@kernel
def score_trials(model: Any, exam: Exam, weights: Floats, places: Ints, trials: Floats, scores: Floats) -> None:
    """The training error and accuracy with each row of values put at some places of the model's own `weights`."""
    for k in range(len(trials)):
        for i in range(len(places)):
            weights[places[i]] = trials[k, i]
        scores[k, 0], scores[k, 1], _ = score(model, exam, exam.train)
