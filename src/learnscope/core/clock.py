"""Time in a run: steps make rounds (epochs or generations), and some rounds are measured."""

import numpy as np

from learnscope.core.arrays import Array, Floats, records
from learnscope.core.jit import inline

# What the last round's end, or a failed step, said about the run.
GOING, CONVERGED, STALLED, DIVERGED = range(4)

ROWS_PER_DOUBLING = 32


def new_clock() -> Array:
    """`rounds` counts the whole rounds, and `cursor` the steps of the present one."""
    return records(step=np.int64, rounds=np.int64, cursor=np.int64, verdict=np.int64)


@inline
def curve_row(round_number: int) -> int:
    """The curve's last row at this round.

    Each of the first 64 rounds has a row, then every second, every fourth, and so on. So measuring
    costs ever less, the curve never fills, and its rows do not depend on how the run was sliced.
    """
    row = 0
    while round_number >= 2 * ROWS_PER_DOUBLING:
        round_number //= 2
        row += ROWS_PER_DOUBLING
    return row + round_number


@inline
def is_measured(round_number: int) -> bool:
    return curve_row(round_number) != curve_row(round_number - 1)


def new_curve(metrics: int) -> Floats:
    """Room for the longest run. A row is the round's number, then the learner's metrics."""
    return np.empty((curve_row(2**63 - 1) + 1, 1 + metrics))
