"""Hidden lines: where each first-layer neuron cuts the plane, with its + side. They can be moved and turned."""

import numpy as np

from learnscope.core.arrays import Floats
from learnscope.core.capabilities import HasCuts
from learnscope.core.notation import vector
from learnscope.core.scene import Action, Key, Labels, Lines, Points, Scene, Spots
from learnscope.views.geometry import contours, joined, line_across, screen_normal, segments
from learnscope.views.plane import Plane

MOST_LINES = 32
COLOR = "#7b3fa0"


def draw_hidden_lines(plane: Plane, scene: Scene) -> None:
    assert isinstance(plane.moment.learner, HasCuts)
    neurons = plane.moment.learner.first_layer(plane.moment.state)
    scene.legend.append(Key("neuron's line", COLOR))
    if len(neurons) > MOST_LINES:
        scene.caption += f" The lines of the first {MOST_LINES} neurons are drawn."
    if plane.problem.extra_inputs:  # they bend the lines
        seen = plane.problem.seen(plane.grid(64))
        curves = (
            contours(plane.x, plane.y, (w[0] + seen @ w[1:]).reshape(64, 64), [0.0]) for w in neurons[:MOST_LINES]
        )
        scene.layers["hidden lines"] = Lines(joined(curves), COLOR, width=1.3, opacity=0.8)
        return
    lines = [(unit, plane.line(weights)) for unit, weights in enumerate(neurons[:MOST_LINES])]
    seen_lines = [(unit, line, ends) for unit, line in lines if len(ends := line_across(line, plane.x, plane.y)) == 2]
    if not seen_lines:
        return
    units = [unit for unit, _, _ in seen_lines]
    starts, ends = np.array([ends for _, _, ends in seen_lines]).transpose(1, 0, 2)
    middles = (starts + ends) / 2
    tips = middles + 0.075 * np.array([screen_normal(line, plane.x, plane.y) for _, line, _ in seen_lines])
    scene.layers["hidden lines"] = Lines(segments(starts, ends), COLOR, width=1.3, opacity=0.8)
    focus = plane.look.step.focus if plane.look.step else None
    if focus and focus.layer == 0 and focus.unit in units:
        scene.layers["followed line"] = Lines(seen_lines[units.index(focus.unit)][2], COLOR, width=3)
    scene.layers["hidden normals"] = Lines(segments(middles, tips), COLOR, width=1.3)
    if plane.look.interactive:
        scene.layers["line handles"] = Points(middles, COLOR, "diamond", radius=4.5)
    scene.layers["turning handles"] = Points(tips, COLOR, radius=6, hollow=True)
    scene.layers["plus signs"] = Labels(tips, ("+",) * len(tips), COLOR, size=12)

    def add_handles(places: Floats, hint: str, turns: bool) -> None:
        def drag(k: int, to: Floats) -> Action:
            weights = neurons[units[k]]
            moved = _turned(plane, weights, middles[k], to) if turns else _through(plane, weights, to)
            return Action("row", (0, units[k], moved))

        def tell(k: int) -> list[str]:
            return [f"Neuron {units[k] + 1}: w = {vector(neurons[units[k]])}", hint]

        scene.spots.append(Spots(places, tell, 9, lambda k: Action("select", (0, units[k])), drag))

    add_handles(middles, "Drag to move its line.", turns=False)
    add_handles(tips, "Drag to turn its line.", turns=True)


def _through(plane: Plane, weights: Floats, place: Floats) -> Floats:
    """The same neuron with the bias that puts its line through a place."""
    line = plane.line(weights)
    return np.array([weights[0] - line[0] - line[1:] @ place, *weights[1:]])


def _turned(plane: Plane, weights: Floats, pivot: Floats, towards: Floats) -> Floats:
    """The neuron with its + side towards a place. Its weights keep their length, and their part outside the plane."""
    basis, spans = plane.seen_frame[1], np.array([plane.x.high - plane.x.low, plane.y.high - plane.y.low])
    lift = np.linalg.pinv(basis)
    within, wanted = lift @ (basis @ weights[1:]), lift @ ((towards - pivot) / spans**2)
    if not wanted.any():
        return weights
    turned = weights[1:] - within + wanted * np.linalg.norm(within) / np.linalg.norm(wanted)
    return _through(plane, np.array([0.0, *turned]), pivot)
