"""Where a map's units stand on their lattice. They are numbered row by row."""

from functools import lru_cache

import numpy as np

from learnscope.core.arrays import Floats
from learnscope.core.capabilities import Lattice
from learnscope.core.jit import inline

# Between √2, the diagonal neighbour on a rectangular lattice, and √3, the nearest stranger on a hexagonal one.
NEIGHBORLY = 1.5


@lru_cache(maxsize=16)
def lay_lattice(rows: int, columns: int, hexagonal: bool) -> Lattice:
    row, column = np.divmod(np.arange(rows * columns), columns)
    places = np.column_stack([column + 0.5 * (row % 2), row * 3**0.5 / 2] if hexagonal else [column, row]).astype(float)
    pairs = []
    for down, across in ((0, 1), (1, -1), (1, 0), (1, 1)):
        units = np.flatnonzero((row + down < rows) & (column + across >= 0) & (column + across < columns))
        pairs.append(np.column_stack([units, units + down * columns + across]))
    edges = np.vstack(pairs)
    lengths = np.hypot(*(places[edges[:, 0]] - places[edges[:, 1]]).T)
    return Lattice(places, edges[lengths < NEIGHBORLY], edges[lengths < 1.01], hexagonal)


@inline
def are_neighbors(places: Floats, one: int, other: int) -> bool:
    across, down = places[0, one] - places[0, other], places[1, one] - places[1, other]
    return bool(across * across + down * down < NEIGHBORLY * NEIGHBORLY)
