"""The loop over samples and epochs, written once for every network.

A network joins by registering its own bodies for the dispatched functions here and in `measuring`.
Its `model` is a NamedTuple of its state's arrays and its settings.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from learnscope.core.arrays import Array, Floats, Ints, Record
from learnscope.core.chance import shuffle
from learnscope.core.clock import CONVERGED, DIVERGED, GOING, curve_row, is_measured
from learnscope.core.jit import dispatched, kernel, pasted
from learnscope.core.vectors import SHORT_ROW, fetch_row
from learnscope.networks.measuring import Exam, examine
from learnscope.networks.schedules import RADIUS, RATE, value_at

# A run has diverged when the squares of its weights add up to more than this. Stopping long before
# overflow keeps the errors and pictures of the last state finite too.
RUNAWAY = 1e60

# Shuffled rows of data larger than the processor's cache are asked for some steps before their turn.
CACHED_NUMBERS, LOOKAHEAD = 32_000, 6


class Course(NamedTuple):
    """Where the learning stands, and how it is to go on."""

    clock: Array
    now: Array  # the last step's sample, rate and radius; whether it ended the epoch; the epoch's error so far
    order: Ints
    schedules: Array
    shuffle: bool
    rate_growth: float
    target_error: float
    heed_stop: bool


@dispatched
def learn_sample(model: Any, x: Floats, d: Floats, now: Record) -> float:
    """Learn from one sample. Returns the error that it had, or NaN on divergence."""
    raise NotImplementedError


@dispatched
def end_epoch(model: Any, exam: Exam) -> None:
    """Whatever else the network does between epochs."""


@kernel
def train(model: Any, exam: Exam, course: Course, rng: Generator, steps: int, curve: Floats) -> None:
    clock, now, order, samples = course.clock[0], course.now[0], course.order, exam.train
    rate, radius = course.schedules[RATE], course.schedules[RADIUS]
    looks_ahead = samples.inputs.size > CACHED_NUMBERS and samples.inputs.shape[1] <= SHORT_ROW
    for _ in range(steps):
        if clock.cursor == 0:
            now.error_sum = 0.0
            if course.shuffle:
                shuffle(order, rng)
        now.sample, now.rate, now.radius = order[clock.cursor], value_at(rate, clock.step), value_at(radius, clock.step)
        clock.cursor += 1
        clock.step += 1
        now.ends_epoch = clock.cursor == len(order)
        if looks_ahead:
            coming = order[min(clock.cursor + LOOKAHEAD, len(order) - 1)]
            fetch_row(samples.inputs, coming)
            fetch_row(samples.wanted, coming)
        error = learn_sample(model, samples.inputs[now.sample], samples.wanted[now.sample], now)
        if not np.isfinite(error):
            clock.verdict = DIVERGED
            return
        now.error_sum += error
        if now.ends_epoch:
            rate.last += course.rate_growth * (1.0 - rate.last)
            end_epoch(model, exam)
            _close_epoch(model, exam, clock, now.error_sum / len(order), course.target_error, curve)
            if course.heed_stop and clock.verdict != GOING:
                return


@pasted
def _close_epoch(model: Any, exam: Exam, clock: Record, error: float, target: float, curve: Floats) -> None:
    clock.rounds += 1
    clock.cursor = 0
    clock.verdict = GOING
    # The error summed while learning is free but lags behind, so a true measurement confirms it.
    if error <= target or is_measured(clock.rounds):
        if max(error, examine(model, exam)) <= target:
            clock.verdict = CONVERGED
        if is_measured(clock.rounds):
            row = curve[curve_row(clock.rounds)]
            row[0] = clock.rounds
            for k in range(len(exam.metrics)):
                row[1 + k] = exam.metrics[k]
