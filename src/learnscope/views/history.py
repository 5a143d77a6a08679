"""What makes the curve a timeline: the playhead, the edits, the best epoch, and the ghosts of other futures."""

from collections.abc import Callable

import numpy as np

from learnscope.core.arrays import Floats
from learnscope.core.numbers import show
from learnscope.core.scene import Action, Key, Labels, Lines, Points, Scene, Spots
from learnscope.lab.chronicle import Chronicle
from learnscope.views import palette

WHOLE_ROUNDS = 30  # on a longer axis a drag stops only between rounds
MOST_MARKS = 200
MOST_DEEDS = 3

Across = Callable[[Floats], Floats]  # between positions and the axis's own units


def ghost_name(number: int) -> str:
    return f"ghost {number + 1}"


def ghost_story(ghost: Chronicle, present: Chronicle) -> list[str]:
    """How far it came, and how the present run differs."""
    shared = 0
    while shared < min(len(ghost.edits), len(present.edits)) and _alike(ghost, present, shared):
        shared += 1
    unit, lines = ghost.start.learner.round_name, []
    for whose, chronicle in (("There", ghost), ("Here", present)):
        steps = list(dict.fromkeys(edit.step for edit in chronicle.edits[shared:]))[:MOST_DEEDS]
        deeds = [deed for step in steps for deed in chronicle.deeds_at(step, shared)][:MOST_DEEDS]
        lines += [f"{whose}: {', '.join(deeds)}."] if deeds else []
    return [f"An earlier future, up to {unit} {int(ghost.end):,}.", *lines]


def _alike(one: Chronicle, other: Chronicle, number: int) -> bool:
    a, b = one.edits[number], other.edits[number]
    return a[:2] == b[:2] and (a.kind != "settings" or a.value == b.value)


def make_timeline(scene: Scene, chronicle: Chronicle, to_position: Across) -> None:
    """The pointer moves the run through time."""
    is_log = scene.x.log  # functions that the scene holds must not hold the scene
    unit, whole = chronicle.start.learner.round_name, to_position(np.array([scene.x.high]))[0] > WHOLE_ROUNDS

    def position_at(place: Floats) -> float:
        position = max(0.0, float(to_position(10 ** np.minimum(place[:1], 20) if is_log else place[:1])[0]))
        return (
            chronicle.end if position >= chronicle.end else min(round(position), chronicle.end) if whole else position
        )

    def tell(place: Floats) -> list[str]:
        position = position_at(place)
        return [f"Go to {unit} {f'{int(position):,}' if whole else show(position, 3)}"] if chronicle.last_step else []

    scene.tell, scene.scrub = tell, lambda place, held: Action("seek", (position_at(place), held))


def draw_playhead(scene: Scene, across: float) -> None:
    scene.layers["playhead"] = Lines(np.array([(across, scene.y.low), (across, scene.y.high)]), "accent", 1.5)
    scene.layers["handle"] = Points(np.array([(across, scene.y.low)]), "accent", radius=5.5)


def draw_edits(scene: Scene, chronicle: Chronicle, to_axis: Across) -> None:
    positions = dict(zip((edit.step for edit in chronicle.edits), chronicle.edit_positions, strict=True))
    steps = (
        [step for step in positions if chronicle.deeds_at(step)] if len(positions) <= MOST_MARKS else list(positions)
    )
    if not chronicle.last_step or not (steps := steps[:: 1 + len(steps) // MOST_MARKS]):
        return
    points = np.column_stack(
        [to_axis(np.array([positions[step] for step in steps])), np.full(len(steps), scene.y.high)]
    )

    def tell(k: int) -> list[str]:
        when = f"{chronicle.start.learner.round_name.capitalize()} {show(positions[steps[k]])}"
        return [f"{when}: {', '.join(chronicle.deeds_at(steps[k])[:MOST_DEEDS])}.", "Click to go there."]

    scene.layers["edits"] = Points(points, palette.ORANGE, "down", radius=4.2)
    scene.legend.append(Key("edit", palette.ORANGE, "down"))
    scene.spots.append(Spots(points, tell, 7, lambda k: Action("go to", (steps[k],))))


def draw_best(scene: Scene, chronicle: Chronicle, test_errors: Floats) -> None:
    if chronicle.last_step and (best := chronicle.best_round) is not None:
        point = test_errors[test_errors[:, 0] == best][:1]
        lines = [f"The best test error on record, in epoch {best:,}.", "Click to go there."]
        scene.layers["best epoch"] = Points(point, palette.GOLD, "star", radius=6)
        scene.spots.append(Spots(point, lambda _: lines, 6, lambda _: Action("seek", (best, False))))


def draw_ghosts(scene: Scene, curves: list[Floats], ghosts: tuple[Chronicle, ...], present: Chronicle) -> None:
    if not ghosts:
        return
    ends = np.array([curve[-1] for curve in curves])
    strokes = np.vstack([np.vstack([curve, (np.nan, np.nan)]) for curve in curves])
    scene.layers["ghosts"] = Lines(strokes, palette.PURPLE, 1.4, opacity=0.6)
    scene.layers["ghost ends"] = Points(ends, palette.PURPLE, radius=6.5, hollow=True)
    scene.layers["ghost names"] = Labels(ends, tuple(str(k + 1) for k in range(len(ends))), palette.PURPLE, 9.5)
    scene.legend.append(Key("ghost", palette.PURPLE))

    def tell(k: int) -> list[str]:
        return [*ghost_story(ghosts[k], present), "Click to return to it."]

    scene.spots.append(Spots(ends, tell, 9, lambda k: Action("ghost", (k,))))
