"""Trail: earlier boundaries, curves or unit positions, fading."""

import numpy as np

from learnscope.core.arrays import Floats
from learnscope.core.capabilities import HasPrototypes
from learnscope.core.learner import Moment
from learnscope.core.memory import remembered
from learnscope.core.scene import Box, Key, Lines, Scene
from learnscope.views.boundary import boundary
from learnscope.views.look import Look
from learnscope.views.plane import Plane, answers

MOST_CURVES = 7
SPACING = 1.4  # each earlier curve is from so many times fewer steps
MOST_PATH_POINTS = 1200


def draw_trail(plane: Plane, scene: Scene) -> None:
    if not any(moment.clock.step < plane.moment.clock.step for moment in plane.look.past):
        scene.caption += " The trail grows as the run goes on." * plane.look.interactive
        return
    if answers(plane.moment):
        earlier = _milestones([moment for moment in plane.look.past if answers(moment)])
        for age, moment in enumerate(reversed(earlier)):
            curve = _boundary_at(moment, plane.axes, plane.look.window)
            scene.layers[f"trail {age}"] = Lines(curve, width=1, opacity=0.5 * 0.78**age)
    elif isinstance(plane.moment.learner, HasPrototypes):
        _draw_paths(plane, scene)
    scene.legend.append(Key("earlier", "#9aa1b2" if answers(plane.moment) else "accent"))


def _milestones(past: list[Moment]) -> list[Moment]:
    chosen: list[Moment] = []
    for moment in past:
        if not chosen or moment.clock.step >= SPACING * chosen[-1].clock.step:
            chosen.append(moment)
    return chosen[-MOST_CURVES:]


@remembered
def _boundary_at(moment: Moment, axes: tuple[int, int], window: Box | None) -> Floats:
    return boundary(Plane(moment, Look(axes=axes, window=window, still=False), finest=72))


@remembered
def _points_at(moment: Moment) -> Floats:
    assert isinstance(moment.learner, HasPrototypes)
    return moment.learner.prototypes(moment.state, moment.problem).points[: MOST_PATH_POINTS // 2]


def _draw_paths(plane: Plane, scene: Scene) -> None:
    now = _points_at(plane.moment)
    length = min(24, MOST_PATH_POINTS // len(now))
    stations = [plane.unit_places(points) for points in (*map(_points_at, plane.look.past[-length:]), now)]
    for age, end in enumerate(range(len(stations), 1, -6)):
        paths = np.stack([*stations[max(end - 7, 0) : end], np.full_like(stations[0], np.nan)], axis=1)
        scene.layers[f"trail {age}"] = Lines(paths.reshape(-1, 2), "accent", width=1.2, opacity=0.7 * 0.6**age)
