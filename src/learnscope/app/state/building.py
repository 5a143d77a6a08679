"""What gestures do on a bench: above all, building networks by hand. These run on the player's thread."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from learnscope.app.state.bench import Bench
from learnscope.core.arrays import Floats
from learnscope.core.capabilities import HasCenters, HasWeights, Reshapes
from learnscope.core.errors import InputError
from learnscope.networks.lvq import LVQ
from learnscope.networks.polygons import SHAPING, network_over, seen_corners
from learnscope.views.look import Polygon


def select(bench: Bench, array: int, row: int, column: int | None = None) -> None:
    bench.look = replace(bench.look, selected=(array, row), weight=column)


def set_row(bench: Bench, array: int, row: int, values: Floats | float, column: int | slice = slice(None)) -> None:
    bench.require("set weights by hand", "weights")
    network, moment = bench.run.learner, bench.run.moment()
    assert isinstance(network, HasWeights)
    weights = network.get_weights(moment.state)
    weights[array].reshape(len(weights[array]), -1)[row, column] = values
    if array == 0 and isinstance(network, HasCenters):  # so that the widths follow
        bench.run.move_center(row, moment.problem.input_scaler.unscaled(weights[0][row]))
    else:
        bench.run.set_weights(network.public_weights(weights))
    bench.look = replace(bench.look, polygons=())  # they no longer tell what the network is


def move_center(bench: Bench, unit: int, point: Floats) -> None:
    bench.require("move centres by hand", "weights")
    bench.run.move_center(unit, point)


def place_individual(bench: Bench, point: Floats) -> None:
    bench.require("place individuals", "individuals")
    bench.run.place(point)


def reshape(bench: Bench, how: str, layer: int, unit: int) -> None:
    bench.require("change the layers", "hidden")
    run = bench.run
    assert isinstance(run.learner, Reshapes)
    settings, weights = run.learner.reshaped(run.moment().state, how, layer, unit, np.random.default_rng())
    setup = bench.setup.with_settings(**settings)
    look = replace(bench.look, selected=None, polygons=(), hidden_layer=-1)
    bench.take(setup, setup.start(weights), look, keep_present=run.has_history or how == "remove layer")


def continue_as_lvq(bench: Bench) -> None:
    setup = replace(bench.setup, model=LVQ.name, passing=LVQ.settings_to_continue(bench.run.learner))
    bench.take(setup, setup.start(bench.run.weights), replace(bench.look, selected=None))


def begin_polygon(bench: Bench, is_hole: bool) -> None:
    """Or give up the one that was begun."""
    present = bench.look.unfinished
    wanted = None if present is not None and present.is_hole == is_hole else Polygon((), is_hole)
    if wanted is not None and is_hole and not bench.look.polygons:
        raise InputError("Draw a region first; holes are cut out of regions.")
    bench.player.pause()
    bench.look = replace(bench.look, unfinished=wanted)


def add_corner(bench: Bench, place: Floats) -> None:
    if (present := bench.look.unfinished) is not None:
        corners = dict.fromkeys([*present.corners, (float(place[0]), float(place[1]))])  # a double click adds one
        bench.look = replace(bench.look, unfinished=present._replace(corners=tuple(corners)))


def close_polygon(bench: Bench) -> None:
    if bench.look.unfinished is not None:
        _build(bench, (*bench.look.polygons, bench.look.unfinished))


def move_corner(bench: Bench, number: int, corner: int, place: Floats) -> None:
    polygons = list(bench.look.polygons)
    corners = list(polygons[number].corners)
    corners[corner] = (float(place[0]), float(place[1]))
    polygons[number] = polygons[number]._replace(corners=tuple(corners))
    _build(bench, tuple(polygons))


def remove_polygon(bench: Bench) -> None:
    if len(bench.look.polygons) > 1:
        _build(bench, bench.look.polygons[:-1])
    else:
        bench.begin(bench.setup)


def _build(bench: Bench, polygons: tuple[Polygon, ...]) -> None:
    run = bench.run
    regions, holes = (
        [seen_corners(p.corners, run.problem) for p in polygons if p.is_hole == kind] for kind in (False, True)
    )
    learner, weights = network_over(run.learner, regions, holes)
    setup = replace(bench.setup, passing={name: getattr(learner, name) for name in SHAPING})
    look = replace(bench.look, polygons=polygons, unfinished=None, selected=None, hidden_layer=-1)
    bench.take(setup, setup.start(weights), look, keep_present=run.has_history or not bench.look.polygons)


def turn(bench: Bench, *angles: float) -> None:
    bench.look = replace(bench.look, turn=(angles[0], angles[1]))


ACTIONS: dict[str, Callable[..., None]] = {
    "select": select,
    "row": set_row,
    "center": move_center,
    "reshape": reshape,
    "corner": move_corner,
    "add corner": add_corner,
    "place": place_individual,
    "draw": lambda bench, stroke, place: stroke.reach(bench, place),
    "turn": turn,
    "seek": lambda bench, position, held: bench.player.seek(position, held),
    "go to": lambda bench, step: bench.player.go_to(step),
    "ghost": lambda bench, number: bench.player.return_to(number),
    "close": close_polygon,
}
