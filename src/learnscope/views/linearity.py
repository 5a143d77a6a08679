"""A perceptron's line: its sides, weight vector and equation, and whether any line would do."""

import math

import numpy as np

from learnscope.core.arrays import Floats
from learnscope.core.capabilities import HasLines, Line
from learnscope.core.learner import Moment
from learnscope.core.numbers import show, typeset
from learnscope.core.rounding import tidy
from learnscope.core.scene import Block, Key, Labels, Lines, Scene
from learnscope.data.prepared import Prepared
from learnscope.data.separability import training_separability
from learnscope.views import palette
from learnscope.views.geometry import joined, line_across, line_in_plane, screen_normal
from learnscope.views.look import Look
from learnscope.views.plane import Plane


def _lines_of(moment: Moment) -> list[Line]:
    return moment.learner.lines(moment.state, moment.problem) if isinstance(moment.learner, HasLines) else []


def has_lines(moment: Moment) -> bool:
    return bool(_lines_of(moment))


def has_pocket(moment: Moment) -> bool:
    """Whether the line that answers is kept apart from the one that learns."""
    return len(_lines_of(moment)) > 1


def draw_lines(plane: Plane, scene: Scene) -> None:
    for number, line in enumerate(_lines_of(plane.moment)):
        weights = line_in_plane(line.weights, plane.projection.origin, plane.projection.basis)
        ends = line_across(weights, plane.x, plane.y)
        if number == 0 and len(ends) == 2:
            _draw_normal(plane, scene, weights, ends)
        elif number > 0:  # the first is the boundary itself
            scene.layers[line.name] = Lines(ends, "accent", dashed=True)
            scene.legend.append(Key(f"{line.name} line", "accent", dashed=True))


def draw_line_before(plane: Plane, scene: Scene) -> None:
    """Where the learning line lay before the last step, if that moved it."""
    if (step := plane.look.step) is None:
        return
    old, new = (step.values[name][0][0] for name in ("weights_before", "weights"))
    if (old != new).any() and len(ends := line_across(plane.line(old), plane.x, plane.y)) == 2:
        scene.layers["line before"] = Lines(ends, "ink", opacity=0.55, dashed=True)
        scene.legend.append(Key("line before", "muted", dashed=True))


def draw_margin(plane: Plane, scene: Scene) -> None:
    """The widest empty band between two classes."""
    found = training_separability(plane.problem)
    if found is None or found.line is None or found.margin is None:
        scene.caption += " No line separates these classes." if found else ""
        return
    edges = [
        line_across(plane.line(found.line) + np.array([shift, 0, 0]), plane.x, plane.y)
        for shift in (found.margin, -found.margin)
    ]
    scene.layers["margin"] = Lines(joined(edges), palette.DARK_GREEN, width=1.6, dashed=True)
    scene.legend.append(Key("widest margin", palette.DARK_GREEN, dashed=True))


def _draw_normal(plane: Plane, scene: Scene, weights: Floats, ends: Floats) -> None:
    normal = screen_normal(weights, plane.x, plane.y)
    middle, aside = ends.mean(axis=0), 0.72 * ends[0] + 0.28 * ends[1]
    scene.layers["weight vector"] = Lines(np.array([middle, middle + 0.13 * normal]), width=2, arrows=True)
    places = np.array([aside + 0.04 * normal, aside - 0.04 * normal, middle + 0.16 * normal])
    scene.layers["sides"] = Labels(places, ("+", "−", "w"), "ink", size=18, halo=True)


def line_blocks(moment: Moment, look: Look) -> list[Block]:
    notes = [Block("note", "", ((note,),)) for note in linearity_notes(moment)]
    if not (lines := _lines_of(moment)) or len(lines[0].weights) != 3:
        return notes
    title, rows = "The line", _equation(lines[0], moment.problem)
    if has_pocket(moment):
        title, rows = "The pocket's line", [*rows, ("Learning line", _equation(lines[1], moment.problem)[0][1])]
    return [Block("table", title, tuple(rows)), *notes]


def _equation(line: Line, problem: Prepared) -> list[tuple[str, str]]:
    x, y = map(typeset, problem.train.input_names)
    units = np.r_[1, problem.input_scaler.unit]  # in which the weights can be compared
    bias, across, up = (tidy(line.weights * units) / units).tolist()
    if across == up == 0:
        return [("Line", "none: w₁ and w₂ are zero")]
    if up == 0:
        return [("Line", f"{x} = {show(-bias / across)}, vertical"), ("Slope", "infinite"), ("Angle", "90°")]
    slope, intercept = -across / up, -bias / up
    return [
        ("Line", f"{y} = {show(intercept)} {'−' if slope < 0 else '+'} {show(abs(slope))} {x}"),
        ("Slope", show(slope)),
        ("Angle", f"{show(math.degrees(math.atan(slope)), 3)}°"),
        ("Intercept", show(intercept)),
    ]


def linearity_notes(moment: Moment) -> list[str]:
    return [_verdict(moment.problem)] if isinstance(moment.learner, HasLines) and moment.problem.train.classes else []


def _verdict(problem: Prepared) -> str:
    found = training_separability(problem)
    if found is None:
        return "The data are too large to check whether they are linearly separable."
    if not found.separable:
        return "The training data are not linearly separable."
    units = " in scaled units" if problem.scaled else ""
    margin = "" if found.margin is None else f", with a margin of {show(found.margin, 3)}{units}"
    return f"The training data are linearly separable{margin}."
