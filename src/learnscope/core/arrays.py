"""Array types, and the few array helpers that learners share."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from learnscope.core.errors import InputError

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Array = NDArray[Any]
Record = Any  # one element of `records(...)`; its fields are read and written as attributes

CACHE_LINE = 64


def records(count: int = 1, /, **fields: type) -> Array:
    """Named numbers, all zero, in a plain array that kernels can change in place."""
    return np.zeros(count, np.dtype((np.record, list(fields.items())), align=True))


def aligned_zeros(*shape: int) -> Floats:
    """Zeros that begin on a cache line, where the processor reads eight of them at once."""
    size = math.prod(shape)
    memory = np.zeros(size + CACHE_LINE // 8)
    skip = -memory.ctypes.data % CACHE_LINE // 8
    return memory[skip : skip + size].reshape(shape)


def aligned_copy(array: Array) -> Array:
    if array.dtype != np.float64:
        return array.copy()
    twin = aligned_zeros(*array.shape)
    twin[...] = array
    return twin


def finite_array(values: object, what: str, shape: tuple[int, ...]) -> Floats:
    """A user's numbers as a new array, checked here because kernels check nothing."""
    try:
        array = np.array(values, dtype=np.float64, order="C")
    except (TypeError, ValueError):
        raise InputError(f"{what} must be numbers in the shape {shape}.") from None
    if array.shape != shape:
        raise InputError(f"{what} must have the shape {shape}, not {array.shape}.")
    if not np.isfinite(array).all():
        raise InputError(f"{what} must be finite numbers.")
    return array
