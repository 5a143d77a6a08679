"""Points written in genes: the coordinates themselves, or so many bits for each, plain or Gray."""

from collections.abc import Sequence

import numpy as np

from learnscope.core.arrays import Floats
from learnscope.core.errors import InputError, quoted
from learnscope.core.jit import inline, kernel
from learnscope.core.numbers import counted
from learnscope.evolution.colony import Space


@inline
def decode(row: Floats, space: Space) -> None:
    """x = low + (high − low) k / (2ᵇ − 1), written after the row's bits."""
    dimensions = len(space.low)
    for i in range(dimensions):
        k = bit = 0
        for place in range(i * space.bits, (i + 1) * space.bits):
            # A Gray bit says whether the plain one changes.
            bit = bit ^ int(row[place]) if space.gray else int(row[place])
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


def read_bits(texts: Sequence[str], space: Space) -> Floats:
    """The rows for some strings of bits, such as "01101 11000". Blanks mean nothing."""
    if not space.bits:
        raise InputError("Strings of bits need a binary genome; give the points as numbers.")
    genes = space.bits * len(space.low)
    rows = np.zeros((len(texts), genes + len(space.low)))
    for row, text in zip(rows, texts, strict=True):
        bits = "".join(text.split())
        if bits.strip("01"):
            raise InputError(f"{quoted(text)} is not a string of bits, which has only 0 and 1.")
        if len(bits) != genes:
            raise InputError(f"An individual has {counted(genes, 'bit')}, but {quoted(text)} has {len(bits):,}.")
        row[:genes] = np.frombuffer(bits.encode(), np.uint8) == ord("1")
    _decode_all(rows, space)
    return rows


@kernel
def _decode_all(rows: Floats, space: Space) -> None:
    for k in range(len(rows)):
        decode(rows[k], space)
