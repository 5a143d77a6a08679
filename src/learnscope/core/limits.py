"""The sizes past which input is refused, before memory is taken."""

from learnscope.core.errors import InputError

FILE_BYTES = 100_000_000
LINK_LENGTH, LINK_UNPACKED = 100_000, 4_000_000
CELLS = 20_000_000
CLASSES = 100
MAGNITUDE = 1e100  # squares and sums of such numbers are still finite
WEIGHTS = 2_000_000
WEIGHT_SIZE = 1e25
LAYERS = 16
CORNERS = 200
DRAWN_POINTS = 5_000
POPULATION = 100_000
SHARING_POPULATION = 5_000
DIMENSIONS = 1_000
GENES = 10_000_000
FORMULA_LENGTH = 2_000
FORMULA_DEPTH = 100
FORMULA_STEPS = 200_000  # once its sums are written out
HISTORY_BYTES = 64_000_000
RUNS, VARIANTS, JOBS = 20_000, 400, 256  # of one experiment
EARLIER_RUNS, EXPERIMENTS = 10, 10  # that a tab of the lab keeps; the former for each bench
LESSON_RUNS = 30  # of the lessons' parts that were left, on each bench

IN_A_CLASS = {
    "FILE_BYTES": 20_000_000,
    "CELLS": 1_000_000,
    "WEIGHTS": 300_000,
    "SHARING_POPULATION": 2_000,
    "GENES": 200_000,
    "FORMULA_STEPS": 20_000,
    "HISTORY_BYTES": 16_000_000,
    "RUNS": 600,
    "EARLIER_RUNS": 3,
    "LESSON_RUNS": 8,
    "EXPERIMENTS": 3,
}
_where = ""


def lower_for_a_class() -> None:
    """For the rest of this process, whose memory many users share."""
    globals().update(IN_A_CLASS, _where=" on a class's server")


def check(holder: str, amount: int, things: str, limit: int, spare: int = 0) -> None:
    """`spare` is by how much an estimated amount may be too high."""
    if amount > limit + spare:
        raise InputError(f"{holder} has {amount:,} {things}, and the limit is {limit:,}{_where}.")
