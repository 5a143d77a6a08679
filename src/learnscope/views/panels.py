"""The table of the panels that a page can show."""

from collections.abc import Callable
from typing import NamedTuple

from learnscope.core.capabilities import HasActivation, HasErrorSurface, HasLayers, HasLines, HasPhases, HasPrototypes
from learnscope.core.learner import Moment
from learnscope.core.scene import Panel
from learnscope.views import map_cells, steps, tables
from learnscope.views.activation import activation_plot
from learnscope.views.curves import curve
from learnscope.views.diagram import diagram
from learnscope.views.error_surface import error_surface
from learnscope.views.hidden_space import hidden_layers, hidden_space
from learnscope.views.linearity import line_blocks
from learnscope.views.look import Look
from learnscope.views.parallel import parallel_coordinates
from learnscope.views.pictures import VIEWS, Test, can, competes, evolves, is_map, network
from learnscope.views.population_tables import optima_held, population_table
from learnscope.views.rivalry import own_picture, rival_picture
from learnscope.views.wheel import wheel


class PanelKind(NamedTuple):
    show: Callable[[Moment, Look], Panel]
    applies: Test = lambda moment: True
    interval: float = 0.0  # seconds between updates while the run plays; faster text cannot be read
    title: str = ""  # if it is a view that can be switched on
    help: str = ""
    on_at_first: bool | Test = False


def _cannot_be_seen_whole(moment: Moment) -> bool:
    return bool(moment.problem.train.inputs.shape[1] > 2)


# Pictures that stand beside the big one.
COMPANIONS = {
    "hidden space": PanelKind(
        hidden_space, lambda m: hidden_layers(m) > 0, 0, "Hidden space", "The samples as a hidden layer sees them"
    ),
    "error surface": PanelKind(
        error_surface, can(HasErrorSurface), 0, "Error surface", "The error over two weights, with the path taken"
    ),
    "u-matrix": PanelKind(
        map_cells.u_matrix, is_map, 0, "U-matrix", "Each unit's distance from its neighbours", _cannot_be_seen_whole
    ),
    "components": PanelKind(map_cells.component_planes, is_map, 0, "Components", "Each input's value over the map"),
    "hits": PanelKind(
        map_cells.hits, is_map, 0, "Hits", "The samples that each unit wins, by class", _cannot_be_seen_whole
    ),
    "parallel": PanelKind(
        parallel_coordinates,
        lambda m: evolves(m) and m.problem.dimensions > 2,
        0,
        "All variables",
        "Parallel coordinates",
        True,
    ),
}

PANELS = COMPANIONS | {
    "picture": PanelKind(own_picture),
    "rival": PanelKind(rival_picture),
    "curve": PanelKind(curve),
    "readouts": PanelKind(tables.readouts, interval=0.1),
    "phases": PanelKind(tables.phase_strip, can(HasPhases)),
    "step": PanelKind(steps.this_step),
    "steps": PanelKind(steps.step_table),
    "diagnoses": PanelKind(tables.diagnoses, interval=0.7),
    "wheel": PanelKind(wheel, evolves),
    "code": PanelKind(steps.rule_code),
    "statistics": PanelKind(tables.statistics, interval=0.25),
    "diagram": PanelKind(diagram, can(HasLayers), 0, "Network", "The diagram, under Inside", lambda m: not competes(m)),
    "activation": PanelKind(activation_plot, can(HasActivation), interval=0.1),
    "line": PanelKind(line_blocks, can(HasLines), interval=0.1),
    "labels": PanelKind(tables.label_counts, can(HasPrototypes), interval=0.25),
    "weights": PanelKind(tables.weight_tables, network, interval=0.25),
    "population": PanelKind(population_table, evolves, interval=0.25),
    "held": PanelKind(optima_held, evolves, interval=0.1),
}


def offered_views(moment: Moment) -> dict[str, tuple[str, str]]:
    """The title and help of each view that can be switched on."""
    views = (*VIEWS.items(), *PANELS.items())
    return {name: (view.title, view.help) for name, view in views if view.title and view.applies(moment)}


def first_views(moment: Moment) -> frozenset[str]:
    views = ((name, view.on_at_first) for name, view in (*VIEWS.items(), *PANELS.items()) if view.applies(moment))
    return frozenset(name for name, on in views if (on(moment) if callable(on) else on))


def picture_names(moment: Moment, look: Look) -> list[str]:
    """The big picture, and its companions that are switched on."""
    return ["picture", *(name for name, kind in COMPANIONS.items() if name in look.views and kind.applies(moment))]
