"""The table of the panels that a page can show."""

from collections.abc import Callable
from typing import NamedTuple

from learnscope.core.capabilities import HasActivation, HasLayers, HasLines, HasPopulation, HasWeights
from learnscope.core.learner import Learner, Moment
from learnscope.core.scene import Panel
from learnscope.views import tables
from learnscope.views.activation import activation_plot
from learnscope.views.curves import error_curve, evolution_curve
from learnscope.views.diagram import diagram
from learnscope.views.linearity import line_blocks
from learnscope.views.look import Look
from learnscope.views.pictures import picture


class PanelKind(NamedTuple):
    show: Callable[[Moment, Look], Panel]
    needs: type = Learner  # a capability
    interval: float = 0.0  # seconds between updates while the run plays; faster text cannot be read

    def applies(self, moment: Moment) -> bool:
        return isinstance(moment.learner, self.needs)


def _curve(moment: Moment, look: Look) -> Panel:
    return (evolution_curve if isinstance(moment.learner, HasPopulation) else error_curve)(moment, look)


PANELS = {
    "picture": PanelKind(picture),
    "curve": PanelKind(_curve),
    "readouts": PanelKind(tables.readouts, interval=0.1),
    "step": PanelKind(tables.last_step),
    "statistics": PanelKind(tables.statistics, interval=0.25),
    "diagram": PanelKind(diagram, HasLayers),
    "activation": PanelKind(activation_plot, HasActivation, interval=0.1),
    "line": PanelKind(line_blocks, HasLines, interval=0.1),
    "weights": PanelKind(tables.weight_tables, HasWeights, interval=0.25),
    "population": PanelKind(tables.population_table, HasPopulation, interval=0.25),
    "optima": PanelKind(tables.optima_held, HasPopulation, interval=0.1),
}
