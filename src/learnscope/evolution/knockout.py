"""The worst member of a population that changes one at a time, kept by a knockout in which the worse goes on.

The tree lies in one array. Its second half holds the merits, and each node k before that the lower of the nodes
2k and 2k + 1, so node 1 is the lowest of all. A change or a search takes log N steps.
"""

import numpy as np

from learnscope.core.arrays import Floats
from learnscope.core.jit import inline

OUT = np.inf  # in place of a merit: never the worst


def knockout(merits: Floats) -> Floats:
    leaves = 1 << (len(merits) - 1).bit_length()
    tree = np.full(2 * leaves, OUT)
    tree[leaves : leaves + len(merits)] = merits
    while leaves := leaves // 2:
        tree[leaves : 2 * leaves] = np.minimum(tree[2 * leaves : 4 * leaves : 2], tree[2 * leaves + 1 : 4 * leaves : 2])
    return tree


@inline
def enter(tree: Floats, row: int, merit: float) -> None:
    node = len(tree) // 2 + row
    tree[node] = merit
    while node > 1:
        merit = min(merit, tree[node ^ 1])  # against its sibling
        node >>= 1
        tree[node] = merit


@inline
def take_worst(tree: Floats, start: int) -> int:
    """Its row, which is then out. Of equal ones it is the first from `start` on, going round at the end."""
    leaves, lowest = len(tree) // 2, tree[1]
    node = leaves + start
    while tree[node] > lowest:  # on to the largest branch that begins just after this one; the last leads to node 1
        node += 1
        while node & 1 == 0:
            node >>= 1
    while node < leaves:
        node = 2 * node + int(tree[2 * node] > lowest)
    enter(tree, node - leaves, OUT)
    return node - leaves
