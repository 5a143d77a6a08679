"""Learning vector quantization (Kohonen, 1990): units have classes, and are pulled or pushed."""

import math
from typing import Literal, NamedTuple

import numpy as np

from learnscope.core.arrays import Floats, Ints, Record
from learnscope.core.jit import inline, kernel
from learnscope.core.packs import LANES
from learnscope.core.vectors import lowest
from learnscope.networks import epochs, measuring
from learnscope.networks.kohonen import Contest, compete
from learnscope.networks.som import Map, organize
from learnscope.networks.units import WINNER, Units, measure_units, move, point_of, rank, square_distances

Variant = Literal["lvq1", "olvq1", "lvq2.1", "lvq3"]
LVQ1, OLVQ1, LVQ2, LVQ3 = range(4)
HIGHEST_OWN_RATE = 0.3
FAR = 1e150  # the distance to a class that has no unit


class Codebook(NamedTuple):
    units: Units
    labels: Ints  # each unit's class
    counts: Ints  # (units, classes): the samples that each unit won when it was labelled
    own_rates: Floats  # OLVQ1's
    pair: Ints  # the last sample's nearest and second nearest unit
    moves: Floats  # and the signed rates at which they moved
    sample_labels: Ints
    variant: int
    window: float
    both_right: float
    highest_rate: float
    # Before the units have classes they learn as a Kohonen network or as a map.
    placing: bool
    on_map: bool
    contest: Contest
    som: Map


@epochs.learn_sample.register
def learn_sample(book: Codebook, x: Floats, d: Floats, now: Record) -> float:
    if book.placing:
        return organize(book.som, x, now.rate, now.radius) if book.on_map else compete(book.contest, x, now.rate)
    units, label = book.units, book.sample_labels[now.sample]
    square_distances(units, x, units.squares)
    first = book.pair[0] = lowest(units.squares, units.number, -1)
    second = book.pair[1] = lowest(units.squares, units.number, first)
    if not units.squares[first] < epochs.RUNAWAY * 1e150:  # pushing can go on without end
        return math.nan
    book.moves[0], book.moves[1] = choose_moves(book, first, second, label, now.rate)
    move(units, first, x, book.moves[0])
    move(units, second, x, book.moves[1])
    return 0.0 if book.labels[first] == label else 1.0 if len(d) > 1 else 0.5  # ½ Σ (y − d)²


@inline
def choose_moves(book: Codebook, first: int, second: int, label: int, rate: float) -> tuple[float, float]:
    """The rates ±α at which the nearest and the second nearest unit move: w ← w ± α (x − w)."""
    first_right, second_right = book.labels[first] == label, book.labels[second] == label
    s = 1.0 if first_right else -1.0
    if book.variant == LVQ1:
        return s * rate, 0.0
    if book.variant == OLVQ1:
        own = book.own_rates[first]
        book.own_rates[first] = min(book.highest_rate, own / (1.0 + s * own))
        return s * own, 0.0
    near, far = math.sqrt(book.units.squares[first]), math.sqrt(book.units.squares[second])
    if first_right != second_right and near > far * (1.0 - book.window) / (1.0 + book.window):
        return s * rate, -s * rate
    if book.variant == LVQ3 and first_right and second_right and first != second:
        return book.both_right * rate, book.both_right * rate
    return 0.0, 0.0


@epochs.end_epoch.register
def end_epoch(book: Codebook, exam: measuring.Exam) -> None:
    if book.placing:
        label_units(book.units, exam.train.inputs, exam.train.labels, book.counts, book.labels)


@kernel
def label_units(units: Units, inputs: Floats, classes: Ints, counts: Ints, labels: Ints) -> None:
    """Each unit takes the class that it wins most often; if it wins nothing, that of its nearest sample."""
    for unit in range(units.number):
        for label in range(counts.shape[1]):
            counts[unit, label] = 0
    for first in range(0, len(inputs), LANES):
        for lane in rank(units, inputs, first):
            counts[int(units.ranks[WINNER, lane]), classes[first + lane]] += 1
    for unit in range(units.number):
        labels[unit] = measuring.highest(counts[unit])
        if counts[unit, labels[unit]] == 0:
            labels[unit] = classes[_nearest_sample(units, unit, inputs)]


@inline
def _nearest_sample(units: Units, unit: int, inputs: Floats) -> int:
    w, nearest, least = point_of(units, unit), 0, np.inf
    for row in range(len(inputs)):
        square = 0.0
        for i in range(len(w)):
            square += (inputs[row, i] - w[i]) * (inputs[row, i] - w[i])
        if square < least:
            nearest, least = row, square
    return nearest


@measuring.answer.register
def answer(book: Codebook, inputs: Floats, potentials: Floats, outputs: Floats) -> None:
    """The nearest unit's class. A class's potential falls with the distance to its own nearest unit."""
    units, single = book.units, outputs.shape[1] == 1
    for row in range(len(inputs)):
        square_distances(units, inputs[row], units.spare)
        label = book.labels[lowest(units.spare, units.number, -1)]
        if single:
            outputs[row, 0], potentials[row, 0] = label, _distance(book, 0) - _distance(book, 1)
            continue
        for k in range(outputs.shape[1]):
            outputs[row, k], potentials[row, k] = k == label, -FAR
        for unit in range(units.number):
            own = book.labels[unit]
            potentials[row, own] = max(potentials[row, own], -math.sqrt(units.spare[unit]))


@inline
def _distance(book: Codebook, label: int) -> float:
    least = FAR * FAR
    for unit in range(book.units.number):
        least = min(least, book.units.spare[unit]) if book.labels[unit] == label else least
    return math.sqrt(least)


@measuring.measure.register
def measure(book: Codebook, exam: measuring.Exam) -> float:
    measure_units(book.units, exam, book.som.places[: 2 * book.on_map])
    return measuring.measure_answers(book, exam)
