"""The big picture of each bench, and the table of the views that combine in it."""

from collections.abc import Callable
from typing import Any, NamedTuple

from learnscope.core.capabilities import HasPopulation, Predicts
from learnscope.core.learner import Moment
from learnscope.core.numbers import counted, show
from learnscope.core.scene import Scene
from learnscope.views.boundary import draw_boundary
from learnscope.views.grid import draw_grid
from learnscope.views.landscape import Landscape, draw_contours, draw_map
from learnscope.views.linearity import draw_lines, has_lines
from learnscope.views.look import Look
from learnscope.views.plane import Plane
from learnscope.views.population import draw_individuals, draw_mating, draw_optima
from learnscope.views.samples import draw_last_sample, draw_samples


class View(NamedTuple):
    title: str  # empty for what is always drawn
    draw: Callable[[Any, Scene], None]
    applies: Callable[[Moment], bool]
    on_at_first: bool = True


def _predicts(moment: Moment) -> bool:
    return isinstance(moment.learner, Predicts)


def _has_plane(moment: Moment) -> bool:
    return _predicts(moment) and moment.problem.train.inputs.shape[1] > 1


def _evolves(moment: Moment) -> bool:
    return isinstance(moment.learner, HasPopulation)


# In the order of painting.
VIEWS = {
    "grid": View("Grid", draw_grid, lambda m: _has_plane(m) or (_predicts(m) and bool(m.problem.train.classes))),
    "boundary": View("Boundary", draw_boundary, _has_plane),
    "samples": View("", draw_samples, _predicts),
    "curve": View("Curve", draw_boundary, lambda m: _predicts(m) and not _has_plane(m)),
    "line": View("Weight vector", draw_lines, lambda m: _has_plane(m) and has_lines(m)),
    "this sample": View("", draw_last_sample, _predicts),
    "map": View("Map", draw_map, _evolves),
    "contours": View("Contours", draw_contours, lambda m: _evolves(m) and m.problem.dimensions > 1),
    "individuals": View("", draw_individuals, _evolves),
    "optima": View("Optima", draw_optima, lambda m: _evolves(m) and len(m.problem.optima) > 0, on_at_first=False),
    "lineage": View("Lineage", draw_mating, _evolves),
}

FIRST_VIEWS = frozenset(name for name, view in VIEWS.items() if view.on_at_first)


def offered_views(moment: Moment) -> dict[str, str]:
    return {name: view.title for name, view in VIEWS.items() if view.title and view.applies(moment)}


def coordinate_names(moment: Moment) -> list[str]:
    """What the plane's axes can be."""
    return list(moment.problem.formula.variables if _evolves(moment) else moment.problem.train.input_names)


def picture(moment: Moment, look: Look) -> Scene:
    ground = Landscape(moment, look) if _evolves(moment) else Plane(moment, look)
    scene = Scene("plane", ground.x, ground.y, summary=_summary(moment))
    if (others := len(coordinate_names(moment)) - 2) > 0:
        kind, held = ("variable", "the best point") if _evolves(moment) else ("input", "the mean")
        scene.caption = f"A slice, with the {counted(others, 'other ' + kind)} held at {held}."
    for name, view in VIEWS.items():
        if (name in look.views or not view.title) and view.applies(moment):
            view.draw(ground, scene)
    return scene


def _summary(moment: Moment) -> str:
    figures = ", ".join(f"{name.replace('_', ' ')} {show(value, 3)}" for name, value in moment.metrics.items())
    return f"{moment.learner.title}, {moment.learner.round_name} {moment.clock.rounds}: {figures}."
