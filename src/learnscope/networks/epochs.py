"""The loop over samples and epochs, written once for every network.

A network joins by registering its own bodies for the dispatched functions below. Its `model` is a
NamedTuple of its state's arrays and its settings.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from learnscope.core.arrays import Array, Floats, Ints, Record
from learnscope.core.clock import CONVERGED, DIVERGED, GOING, curve_row, is_measured
from learnscope.core.jit import dispatched, inline, kernel
from learnscope.data.prepared import Rows
from learnscope.networks.activations import TIE

METRICS = ("train_error", "train_accuracy", "train_rmse", "test_error", "test_accuracy", "test_rmse")

# A run has diverged when the squares of its weights add up to more than this. Stopping long before
# overflow keeps the errors and pictures of the last state finite too.
RUNAWAY = 1e60

BLOCK = 32  # rows answered at a time; their signals stay in the fastest cache


class Plan(NamedTuple):
    shuffle: bool
    rate_growth: float
    target_error: float
    heed_stop: bool


class Exam(NamedTuple):
    """What measuring needs."""

    train: Rows
    test: Rows
    divide: float  # a single output at or above this means the second class
    target_units: Floats  # the size of one scaled unit of each target
    potentials: Floats  # (BLOCK, outputs), to work in
    outputs: Floats


@dispatched
def learn_sample(model: Any, x: Floats, d: Floats, rate: float, last: bool) -> float:
    """Learn from one sample, perhaps the epoch's last. Returns ½ Σ (y − d)², or NaN on divergence."""
    raise NotImplementedError


@dispatched
def answer(model: Any, inputs: Floats, potentials: Floats, outputs: Floats) -> None:
    """Write the output layer's response to at most BLOCK rows, and leave the state as it is."""
    raise NotImplementedError


@dispatched
def end_epoch(model: Any, exam: Exam) -> None:
    """Whatever else the network does between epochs."""


@kernel
def train(
    model: Any,
    exam: Exam,
    plan: Plan,
    clocks: Array,
    progress: Array,
    order: Ints,
    rng: Generator,
    steps: int,
    curve: Floats,
) -> None:
    clock, now, samples = clocks[0], progress[0], exam.train
    for _ in range(steps):
        if clock.cursor == 0:
            now.error_sum = 0.0
            if plan.shuffle:
                _shuffle(order, rng)
        now.sample = order[clock.cursor]
        clock.cursor += 1
        clock.step += 1
        last = clock.cursor == len(order)
        error = learn_sample(model, samples.inputs[now.sample], samples.wanted[now.sample], now.rate, last)
        if not np.isfinite(error):
            clock.verdict = DIVERGED
            return
        now.error_sum += error
        if last:
            now.rate += plan.rate_growth * (1.0 - now.rate)
            end_epoch(model, exam)
            _close_epoch(model, exam, clock, now.error_sum / len(order), plan.target_error, curve)
            if plan.heed_stop and clock.verdict != GOING:
                return


@inline
def _shuffle(order: Ints, rng: Generator) -> None:
    for i in range(len(order) - 1, 0, -1):
        j = int(rng.random() * (i + 1))
        order[i], order[j] = order[j], order[i]


@inline
def _close_epoch(model: Any, exam: Exam, clock: Record, error: float, target: float, curve: Floats) -> None:
    clock.rounds += 1
    clock.cursor = 0
    # The error summed while learning is free but lags behind, so a true measurement confirms it.
    reached = error <= target and score(model, exam, exam.train)[0] <= target
    clock.verdict = CONVERGED if reached else GOING
    if is_measured(clock.rounds):
        row = curve[curve_row(clock.rounds)]
        row[0] = clock.rounds
        row[1], row[2], row[3] = score(model, exam, exam.train)
        row[4], row[5], row[6] = score(model, exam, exam.test)


@kernel
def score(model: Any, exam: Exam, rows: Rows) -> tuple[float, float, float]:
    """Error, accuracy and root mean square error; NaN for those that do not apply."""
    count, width = rows.wanted.shape
    classes = len(rows.labels) > 0
    squares, squares_in_units, right = 0.0, 0.0, 0
    for first in range(0, count, BLOCK):
        block = rows.inputs[first : first + BLOCK]
        answer(model, block, exam.potentials, exam.outputs)
        for r in range(len(block)):
            for k in range(width):
                miss = exam.outputs[r, k] - rows.wanted[first + r, k]
                squares += miss * miss
                squares_in_units += miss * miss * exam.target_units[k] * exam.target_units[k]
            if classes:
                right += decide(exam.potentials[r], exam.outputs[r], exam.divide) == rows.labels[first + r]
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
