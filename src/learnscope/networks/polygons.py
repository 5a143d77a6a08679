"""From polygons to a network of threshold units that fires inside them.

The first hidden layer has a unit for each side. The second has an AND for each convex piece. The output
unit is the OR of the regions' pieces, unless a piece of a hole fires.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from learnscope.core import limits
from learnscope.core.arrays import Floats, finite_array
from learnscope.core.errors import InputError
from learnscope.core.learner import Learner
from learnscope.data.prepared import Prepared
from learnscope.networks.mlp import HARD, MLP

SHAPING = ("hidden", "activation", "output_activation", "steepness", "fires_at_zero", "extra_inputs", "loss")


class Built(NamedTuple):
    learner: MLP
    weights: list[Floats]


def polygon_network(regions: Sequence[Any], holes: Sequence[Any] = ()) -> Built:
    """Each polygon is a list of corners (x, y), in the units that the network sees."""
    if not len(regions):
        raise InputError("A network needs at least one region; holes are cut out of regions.")
    inside, outside = ([piece for polygon in group for piece in convex_pieces(polygon)] for group in (regions, holes))
    pieces = inside + outside
    limits.check("The network", (sum(map(len, pieces)) + 1) * len(pieces), "weights", limits.WEIGHTS)
    sides = np.vstack([_sides(piece) for piece in pieces])
    owns = np.repeat(np.eye(len(pieces)), [len(piece) for piece in pieces], axis=1)
    ands = np.column_stack([0.5 - owns.sum(axis=1), owns])
    output = np.array([[-0.5, *[1.0] * len(inside), *[-float(len(inside))] * len(outside)]])
    learner = MLP(hidden=(len(sides), len(pieces)), activation="step", output_activation="step", steepness=HARD)
    return Built(learner, [sides, ands, output])


def network_over(present: Learner, regions: Sequence[Any], holes: Sequence[Any]) -> Built:
    """The polygons' network, with the other settings of the present one."""
    if not isinstance(present, MLP):
        raise InputError("Only a multilayer network can be built from polygons.")
    learner, weights = polygon_network(regions, holes)
    return Built(present.changed(**{name: getattr(learner, name) for name in SHAPING}), weights)


def seen_corners(corners: Any, problem: Prepared) -> Floats:
    """Corners in the data's own units, as the network sees them."""
    if problem.train.inputs.shape[1] != 2 or len(problem.train.classes or ()) != 2:
        raise InputError("Polygons need data with two inputs and two classes.")
    return problem.input_scaler.scaled(finite_array(corners, "A polygon's corners", (len(corners), 2)))


def convex_pieces(polygon: Any) -> list[Floats]:
    """Each piece's corners, anticlockwise. The polygon is cut into triangles, which are joined where they can be."""
    import shapely

    count = len(polygon) if hasattr(polygon, "__len__") else 0
    if count < 3:
        raise InputError("A polygon needs at least three corners.")
    limits.check("The polygon", count, "corners", limits.CORNERS)
    whole = shapely.make_valid(shapely.Polygon(finite_array(polygon, "A polygon's corners", (count, 2))))
    pieces: list[Any] = []
    for piece in shapely.get_parts(shapely.constrained_delaunay_triangles(whole)):
        while (partner := next((other for other in pieces if _join_convexly(piece, other)), None)) is not None:
            pieces.remove(partner)
            piece = piece.union(partner).convex_hull
        pieces.append(piece)
    if not pieces:
        raise InputError("The polygon has no area: its corners lie on one line.")
    return [shapely.get_coordinates(shapely.orient_polygons(piece))[:-1] for piece in pieces]


def _join_convexly(one: Any, other: Any) -> bool:
    return bool(one.intersects(other) and one.union(other).convex_hull.area <= (one.area + other.area) * (1 + 1e-12))


def _sides(corners: Floats) -> Floats:
    """For each side, the unit whose potential is the distance from it, positive inwards."""
    along = np.roll(corners, -1, axis=0) - corners
    inwards = np.column_stack([-along[:, 1], along[:, 0]]) / np.hypot(*along.T)[:, None]
    return np.column_stack([-(inwards * corners).sum(axis=1), inwards])
