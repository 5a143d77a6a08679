"""Points written in genes: the coordinates themselves, or so many bits for each, plain or Gray."""

import numpy as np

from learnscope.core.arrays import Floats
from learnscope.core.jit import inline, kernel
from learnscope.evolution.colony import Space


@inline
def decode(row: Floats, space: Space) -> None:
    """x = low + (high − low) k / (2ᵇ − 1), written after the row's bits."""
    dimensions = len(space.low)
    for i in range(dimensions):
        k = bit = 0
        for place in range(i * space.bits, (i + 1) * space.bits):
            bit = (
                bit ^ int(row[place]) if space.gray else int(row[place])
            )  # a Gray bit says whether the plain one changes
            k = 2 * k + bit
        x = space.low[i] + (space.high[i] - space.low[i]) * k / ((1 << space.bits) - 1)
        row[dimensions * space.bits + i] = min(x, space.high[i])


def encode(points: Floats, space: Space) -> Floats:
    """The rows for some points. With bits, they stand for the nearest points that bits can."""
    if not space.bits:
        return points
    k = np.rint((points - space.low) / (space.high - space.low) * (2**space.bits - 1)).astype(np.int64)
    k ^= (k >> 1) * space.gray
    rows = np.hstack([((k[:, :, None] >> np.arange(space.bits)[::-1]) & 1).reshape(len(k), -1), points])
    _decode_all(rows, space)
    return rows


@kernel
def _decode_all(rows: Floats, space: Space) -> None:
    for k in range(len(rows)):
        decode(rows[k], space)
