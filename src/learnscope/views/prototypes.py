"""Units that are points in the plane: RBF centres, Kohonen units, a map's lattice, LVQ's codebook."""

from dataclasses import replace
from functools import partial

import numpy as np

from learnscope.core.arrays import Floats, Ints
from learnscope.core.capabilities import Competes, HasCenters, HasLayers
from learnscope.core.explanation import Explanation
from learnscope.core.learner import Moment
from learnscope.core.memory import remembered
from learnscope.core.notation import vector
from learnscope.core.numbers import counted, show
from learnscope.core.rounding import tidy
from learnscope.core.scene import Action, Key, Labels, Lines, Points, Scene, Spots
from learnscope.views import palette
from learnscope.views.geometry import segments
from learnscope.views.plane import Plane, answers
from learnscope.views.samples import heights

MOST_UNITS = 2500
MOST_NUMBERED = 60
MOST_CIRCLES = 300
MOST_ARROWS = 100
SHORTEST_ARROW = 0.01  # as a share of the picture
ARROW_GAP = 0.02  # so that the unit does not hide the head
PULL_GRADES = 5
MOVE_COLOR = "#b03fc0"


@remembered
def training_winners(moment: Moment) -> Ints:
    assert isinstance(moment.learner, Competes)
    return moment.learner.winners(moment.state, moment.problem, moment.problem.train.inputs)


def hits_of(plane: Plane) -> Ints:
    """How many training samples each unit is nearest to."""
    return np.bincount(training_winners(plane.moment), minlength=len(plane.prototypes.points))


def draw_units(plane: Plane, scene: Scene) -> None:
    units = plane.prototypes
    points = plane.unit_places(units.points[:MOST_UNITS])
    radius = _unit_radius(len(points))
    drag = None
    if isinstance(plane.moment.learner, HasCenters):
        scene.layers["units"] = Points(points, palette.DARK_GREEN, "cross", radius)
        scene.legend.append(Key("centre", palette.DARK_GREEN, "cross"))
        drag = partial(_drag_center, plane, points)
    elif units.labels is not None:
        for label in np.unique(units.labels).tolist():
            mark = palette.class_color(label), palette.class_shape(label)
            scene.layers[f"units {label}"] = Points(
                points[units.labels[:MOST_UNITS] == label], *mark, radius + 0.5, rim="ink"
            )
        scene.legend.append(Key("unit", "ink", "square", ring=True))
    else:
        dead = hits_of(plane)[:MOST_UNITS] == 0
        scene.layers["units"] = Points(points[~dead], "ink", radius=radius - 1)
        # On a map, units that win nothing are no fault: they bridge the gaps between clusters.
        idle = Key("", "muted", "diamond") if units.lattice else Key("", palette.RED, "cross")
        scene.layers["dead units"] = Points(points[dead], idle.color, idle.shape or "cross", radius - 1)
        scene.legend += [Key("unit", "ink", "circle"), replace(idle, label=f"dead: {dead.sum()}")]
    scene.spots.append(Spots(points, partial(_tell_unit, plane), 10, lambda unit: Action("select", (0, unit)), drag))
    if plane.look.step is not None:
        _light_units(plane.look.step, points, radius, scene)
    if len(units.points) > MOST_UNITS:
        scene.caption += f" Only {MOST_UNITS:,} units are drawn."


def _light_units(step: Explanation, points: Floats, radius: float, scene: Scene) -> None:
    """One ring for each unit that the cards speak of. The legend gives their numbers."""
    values, ringed = step.values, set()

    def ring(role: str, unit: int, color: str) -> None:
        if unit < len(points) and unit not in ringed:
            ringed.add(unit)
            scene.layers[role] = Points(points[[unit]], color, radius=radius + 5, ring=True)
            scene.legend.append(Key(f"{role}: unit {unit + 1}", color, "circle", ring=True))

    if "winner" in values:
        ring("winner", values["winner"], palette.GOLD)
    if "considered" in values:
        ring("second", values["considered"][-1], palette.GREEN)
    if "conscience" in values:
        ring("nearest", int(values["distances"].argmin()), palette.GREEN)
    if step.focus:
        ring("followed", values.get("center", step.focus.unit), MOVE_COLOR)


def draw_moves(plane: Plane, scene: Scene) -> None:
    """The last step's: a halo for each neighbour's pull, and an arrow from each old place."""
    if (step := plane.look.step) is None or "winner" not in step.values:
        return
    old, new = (plane.unit_places(step.values[name][:MOST_UNITS]) for name in ("weights_before", "weights"))
    if "pulls" in step.values:
        grades = np.rint(step.values["pulls"][:MOST_UNITS] * PULL_GRADES)
        for grade in range(1, PULL_GRADES + 1):
            radius = _unit_radius(len(new)) * (0.9 + 0.7 * grade / PULL_GRADES)
            scene.layers[f"pull {grade}"] = Points(new[grades == grade], palette.GOLD, radius=radius)
        scene.legend.append(Key("pull h", palette.GOLD, "circle"))
    lengths = np.hypot(*((new - old) / (plane.x.high - plane.x.low, plane.y.high - plane.y.low)).T)
    longest = np.argsort(-lengths)[:MOST_ARROWS]
    if len(moved := longest[lengths[longest] > SHORTEST_ARROW]):
        scene.layers["old places"] = Points(old[moved], MOVE_COLOR, radius=2.5, hollow=True)
        shares = np.maximum(1 - ARROW_GAP / lengths[moved, None], 0.5)
        tips = old[moved] + shares * (new - old)[moved]
        scene.layers["moves"] = Lines(segments(old[moved], tips), MOVE_COLOR, width=1.6, arrows=True)
        scene.legend.append(Key("this move", MOVE_COLOR))


def _unit_radius(count: int) -> float:
    return 6.5 if count <= 60 else 4.5 if count <= 200 else 2.4


def _drag_center(plane: Plane, places: Floats, unit: int, to: Floats) -> Action:
    """It moves within the plane, and keeps its distance from it."""
    point = plane.problem.input_scaler.unscaled(plane.prototypes.points[unit])
    return Action("center", (unit, point + (to - places[unit]) @ plane.projection.basis))


def _tell_unit(plane: Plane, unit: int) -> list[str]:
    units = plane.prototypes
    point = plane.problem.input_scaler.unscaled(units.points[unit])
    lines = [f"Unit {unit + 1} at {vector(tidy(point))}"]
    if units.labels is not None:
        lines += [f"Class: {(plane.problem.train.classes or ())[units.labels[unit]]}"]
    if units.widths is not None:
        lines += [f"Width b = {show(units.widths[unit])}" + (", scaled" if plane.problem.scaled else "")]
    if isinstance(plane.moment.learner, Competes):
        return [*lines, f"Nearest to {counted(int(hits_of(plane)[unit]), 'training sample')}"]
    return [*lines, "Drag it to move it."]


def draw_wins(plane: Plane, scene: Scene) -> None:
    points = plane.unit_places(plane.prototypes.points[:MOST_NUMBERED])
    lift = (0, (-0.035 if plane.is_curve else 0.032) * (plane.y.high - plane.y.low))
    scene.layers["wins"] = Labels(points + lift, tuple(map(str, hits_of(plane)[:MOST_NUMBERED])), "ink", 12, halo=True)
    some = f" by the first {MOST_NUMBERED} units" * (len(plane.prototypes.points) > MOST_NUMBERED)
    scene.caption += f" Numbers count the samples won{some}."


def draw_lattice(plane: Plane, scene: Scene) -> None:
    assert plane.prototypes.lattice is not None
    color = "accent" if answers(plane.moment) else "ink"  # apart from the boundary
    threads, points = plane.prototypes.lattice.threads[: 3 * MOST_UNITS], plane.unit_places(plane.prototypes.points)
    scene.layers["lattice"] = Lines(
        segments(points[threads[:, 0]], points[threads[:, 1]]), color, width=1.6 if len(points) < 200 else 0.8
    )
    scene.legend.append(Key("lattice", color))


def draw_shifts(plane: Plane, scene: Scene) -> None:
    if plane.prototypes.before is not None:
        before, now = (
            plane.unit_places(points[:MOST_UNITS]) for points in (plane.prototypes.before, plane.prototypes.points)
        )
        scene.layers["before"] = Points(before, "muted", radius=3.5, ring=True)
        scene.layers["shifts"] = Lines(segments(before, now), palette.RED, width=1.6, arrows=True)
        scene.legend += [Key("when labelled", "muted", "circle", ring=True), Key("shift", palette.RED)]


def draw_widths(plane: Plane, scene: Scene) -> None:
    """A circle in the scaled space, where φ has fallen to 1/e."""
    if plane.prototypes.widths is None:
        return
    angles = np.r_[np.linspace(0, 2 * np.pi, 41), np.nan]
    circle = np.column_stack([np.cos(angles), np.sin(angles)]) / np.linalg.norm(plane.seen_frame[1], axis=1)
    centers, widths = plane.unit_places(plane.prototypes.points[:MOST_CIRCLES]), plane.prototypes.widths[:MOST_CIRCLES]
    outlines = (centers[:, None] + widths[:, None, None] * circle).reshape(-1, 2)
    scene.layers["widths"] = Lines(outlines, palette.DARK_GREEN, width=1, opacity=0.8 if len(widths) <= 12 else 0.45)
    scene.legend.append(Key("width", palette.DARK_GREEN))


def draw_bells(plane: Plane, scene: Scene) -> None:
    """With one input: each response times its weight, above the bias, under their sum."""
    network, problem = plane.moment.learner, plane.problem
    assert isinstance(network, HasLayers)
    if not answers(plane.moment):
        return
    x, output = plane.points[::3], network.get_weights(plane.moment.state)[-1][0]
    phi = network.layer_outputs(plane.moment.state, problem, x)[1]
    bells = output[0] + (phi * output[1:])[:, :MOST_CIRCLES].T
    if not problem.train.classes:
        bells = bells * problem.target_scaler.unit[0] + problem.target_scaler.origin[0]
    strokes = np.stack([np.broadcast_to(x[:, 0], bells.shape), bells], axis=2)
    points = np.pad(strokes, ((0, 0), (0, 1), (0, 0)), constant_values=np.nan).reshape(-1, 2)
    scene.layers["bells"] = Lines(points, palette.DARK_GREEN, width=1.2, opacity=0.7)
    scene.legend.append(Key("weighted bell", palette.DARK_GREEN))
    total = output[0] + phi @ output[1:]
    if problem.train.classes and not np.allclose(total, heights(plane, plane.respond(x))):  # the curve is not their sum
        scene.layers["sum of bells"] = Lines(np.column_stack([x[:, 0], total]), palette.DARK_GREEN, 2, dashed=True)
        scene.legend.append(Key("their sum", palette.DARK_GREEN, dashed=True))
        scene.caption += f" The bells are those of class {problem.train.classes[0]}." * (problem.outputs > 1)
