"""The big picture of each bench, and the table of the views that combine in it."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

from learnscope.core.capabilities import (
    Competes,
    HasCenters,
    HasCuts,
    HasNiches,
    HasPhases,
    HasPopulation,
    HasPrototypes,
    HasWeights,
    Migrates,
    Predicts,
)
from learnscope.core.learner import Moment
from learnscope.core.numbers import show
from learnscope.core.scene import Action, Box, Scene
from learnscope.views import population, prototypes, samples
from learnscope.views.boundary import draw_boundary
from learnscope.views.geometry import box_of
from learnscope.views.grid import draw_grid
from learnscope.views.hidden_lines import draw_hidden_lines
from learnscope.views.landscape import Landscape, draw_contours, draw_map
from learnscope.views.linearity import draw_line_before, draw_lines, draw_margin, has_lines
from learnscope.views.look import Look
from learnscope.views.map_cells import lattice_of
from learnscope.views.plane import Plane, answers
from learnscope.views.polygons import draw_polygons
from learnscope.views.surface import Surface, surface_scene
from learnscope.views.trail import draw_trail
from learnscope.views.voronoi import draw_cells

Test = Callable[[Moment], bool]


class View(NamedTuple):
    title: str  # empty for what is always drawn
    help: str
    draw: Callable[[Any, Scene], None] | None  # None where it alters how another is drawn
    needs: tuple[Test, ...]  # to be offered
    on_at_first: bool | Test = False
    ready: Test = lambda moment: True  # to be drawn now

    def applies(self, moment: Moment) -> bool:
        return all(test(moment) for test in self.needs)


def can(capability: Any) -> Test:
    return lambda moment: isinstance(moment.learner, capability)


def _two_inputs(moment: Moment) -> bool:
    return bool(moment.problem.train.inputs.shape[1] > 1)


def _one_input(moment: Moment) -> bool:
    return not _two_inputs(moment)


def _has_grid(moment: Moment) -> bool:
    return _two_inputs(moment) or moment.problem.train.task != "regression"


def is_map(moment: Moment) -> bool:
    return lattice_of(moment) is not None


def _plain_contest(moment: Moment) -> bool:
    return not is_map(moment) and not isinstance(moment.learner, Predicts)


def _has_shades(moment: Moment) -> bool:
    """Output weights that are still zero would flood the plane with one colour, just when the widths are on show."""
    learner = moment.learner
    if isinstance(learner, HasCenters) and isinstance(learner, HasWeights):
        return answers(moment) and bool(learner.get_weights(moment.state)[-1].any())
    return answers(moment) or not isinstance(learner, Predicts)


network, predicts, competes, evolves = can(HasWeights), can(Predicts), can(Competes), can(HasPopulation)


def explores(moment: Moment) -> bool:
    """Whether the picture is a landscape. For a network's weights it is the best network."""
    return evolves(moment) and moment.problem.embodied is None


def _two_variables(moment: Moment) -> bool:
    return bool(moment.problem.dimensions > 1)


def _selects(moment: Moment) -> bool:
    return hasattr(moment.learner, "selection")


# In the order of painting.
VIEWS = {
    "grid": View("Grid", "The answer over the whole plane", draw_grid, (network, _has_grid), predicts, _has_shades),
    "flat": View("Flat", "The grid without shades of strength", None, (predicts, _has_grid, lambda m: not competes(m))),
    "cells": View("Voronoi", "The region that each unit wins", draw_cells, (competes,), _plain_contest),
    "trail": View("Trail", "Earlier boundaries, curves or unit positions", draw_trail, (network,)),
    "widths": View(
        "Widths", "Where each response has fallen to 1/e", prototypes.draw_widths, (can(HasCenters), _two_inputs), True
    ),
    "boundary": View("Boundary", "Where the answer changes", draw_boundary, (predicts, _two_inputs), True, answers),
    "samples": View("", "", samples.draw_samples, (network,)),
    "output": View("Output", "Each sample in the colour of the network's answer", None, (predicts,)),
    "correctness": View(
        "Correctness", "Rings around the wrong samples", samples.draw_correctness, (predicts,), ready=answers
    ),
    "bells": View(
        "Bells", "Each response times its weight", prototypes.draw_bells, (can(HasCenters), _one_input), True
    ),
    "continuous": View("Continuous", "The network's curve", draw_boundary, (predicts, _one_input), True, answers),
    "discrete": View(
        "Discrete",
        "The answer at each sample, tied to the wanted one",
        samples.draw_discrete,
        (predicts, _one_input),
        ready=answers,
    ),
    "line": View("Vector", "The line's sides and weight vector", draw_lines, (network, _two_inputs, has_lines), True),
    "line before": View("", "", draw_line_before, (network, _two_inputs, has_lines)),
    "margin": View("Margin", "The widest band between the classes", draw_margin, (network, _two_inputs, has_lines)),
    "hidden lines": View(
        "Hidden lines", "Each first-layer neuron's line, to be dragged", draw_hidden_lines, (can(HasCuts),)
    ),
    "lattice": View("Lattice", "Threads between the map's neighbours", prototypes.draw_lattice, (is_map,), True),
    "moves": View("", "", prototypes.draw_moves, (can(HasPrototypes),)),
    "units": View("", "", prototypes.draw_units, (can(HasPrototypes),)),
    "shifts": View(
        "Shifts", "Each unit's move since it got its class", prototypes.draw_shifts, (competes, can(HasPhases)), True
    ),
    "wins": View("Wins", "How many samples each unit is nearest to", prototypes.draw_wins, (competes,), _plain_contest),
    "polygons": View("", "", draw_polygons, (can(HasCuts),)),
    "this sample": View("", "", samples.draw_last_sample, (network,)),
    "map": View("Map", "The objective; light is good", draw_map, (explores,), True),
    "surface": View("Surface", "The landscape in three dimensions, to be turned", None, (explores, _two_variables)),
    "fitness": View(
        "Fitness", "The fitness that selection sees, in place of the objective", None, (explores, _selects)
    ),
    "contours": View("Contours", "Curves of equal value", draw_contours, (explores, _two_variables), True),
    "radii": View(
        "Radii", "Within which individuals share their fitness", population.draw_radii, (explores, can(HasNiches))
    ),
    "optima": View(
        "Optima", "The known optima", population.draw_optima, (explores, lambda m: len(m.problem.optima) > 0)
    ),
    "lineage": View(
        "Lineage", "Lines from parents to this generation's children", population.draw_lineage, (explores,)
    ),
    "tracks": View(
        "Trail", "Earlier populations, and the way of the best", population.draw_population_trail, (explores,)
    ),
    "individuals": View("", "", population.draw_individuals, (explores,)),
    "migrants": View(
        "Migrants", "Who has just come from another deme", population.draw_migrants, (explores, can(Migrates)), True
    ),
    "mating": View("", "", population.draw_mating, (explores,)),
}
EMBODIED_VIEWS = frozenset({"grid", "boundary", "continuous"})
ONLY_FLAT = ("map", "radii")


def pictured(moment: Moment) -> Moment:
    """What the big picture is of."""
    if not isinstance(moment.learner, HasPopulation) or moment.problem.embodied is None:
        return moment
    best: Moment = moment.problem.embodied(moment.learner.get_best(moment.state).point)
    return best


def coordinate_names(moment: Moment) -> list[str]:
    """What the plane's axes can be."""
    return list(moment.problem.variables if explores(moment) else pictured(moment).problem.train.input_names)


def _ground(moment: Moment, look: Look) -> Landscape | Plane:
    if not explores(moment):
        return Plane(pictured(moment), look)
    if "surface" in look.views and _two_variables(moment):
        return Surface(moment, replace(look, window=None))
    return Landscape(moment, look)


def window_of(moment: Moment, look: Look) -> Box:
    ground = _ground(moment, look)
    return box_of(ground.x, ground.y)


def picture(moment: Moment, look: Look) -> Scene:
    if evolves(moment) and not explores(moment):
        scene = picture(pictured(moment), replace(look, views=EMBODIED_VIEWS, steps=(), past=()))
        scene.title = "The best network so far"
        return scene
    ground = _ground(moment, look)
    if isinstance(ground, Surface):
        scene = surface_scene(ground)
    else:
        scene = Scene("plane", ground.x, ground.y, caption=ground.caption, zooms=True, tell=ground.tell)
        if isinstance(ground, Landscape):
            scene.click = lambda place: Action("place", (ground.point_at(place),))
    scene.summary = _summary(moment)
    for name, view in VIEWS.items():
        wanted = (name in look.views or not view.title) and not (isinstance(ground, Surface) and name in ONLY_FLAT)
        if view.draw and wanted and view.applies(moment) and view.ready(moment):
            view.draw(ground, scene)
    return scene


def _summary(moment: Moment) -> str:
    figures = ", ".join(f"{name.replace('_', ' ')} {show(value, 3)}" for name, value in moment.metrics.items())
    return f"{moment.learner.title}, {moment.learner.round_name} {moment.clock.rounds}: {figures}."
