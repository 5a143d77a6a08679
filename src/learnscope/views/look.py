"""What views are told beside the moment itself: what the user wants to see, and how they are watching."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from learnscope.core.capabilities import Place
from learnscope.core.explanation import Explanation, Phase
from learnscope.core.learner import Moment
from learnscope.core.scene import Box
from learnscope.lab.chronicle import Chronicle

COMPONENTS = (-1, -2)  # as axes: the first two principal components
Corners = tuple[tuple[float, float], ...]


class Polygon(NamedTuple):
    corners: Corners
    is_hole: bool


@dataclass(frozen=True)
class Look:
    views: frozenset[str] = frozenset()  # the names of those that are switched on
    axes: tuple[int, int] | None = None  # the inputs or variables that span the plane, if the user chose them
    window: Box | None = None  # the part of the plane that is zoomed to
    turn: tuple[float, float] = (0.35, 0.95)  # of a surface: around its upright, and how steeply it is seen
    curve: str = "values"  # what the evolution graph shows
    curve_over: str = "generation"
    hidden_layer: int = -1  # whose space is shown
    surface: tuple[Place, Place] | None = None  # the weights under the error surface, if the user chose them
    selected: tuple[int, int] | None = None  # the array and row of the weights that are open for typing
    polygons: tuple[Polygon, ...] = ()
    unfinished: Polygon | None = None  # the one that is being drawn
    width: float = 400  # of the panel, in CSS pixels
    height: float = 300
    still: bool = True  # nothing moves, so there is time for a finer picture
    detail: float = 1.0  # the share of its usual pixels and work that a picture gets; less on a busy server
    interactive: bool = True  # a figure has no buttons, handles or hints for the pointer
    steps: tuple[Explanation, ...] = ()  # the last few, unless the run is too fast to follow
    phase: int = 0  # of the step, counted round and round
    weight: int | None = None  # the column of the selected row that the step follows
    speed: float = 0  # steps a second
    past: tuple[Moment, ...] = ()  # some earlier moments of the run, the oldest first
    chronicle: Chronicle | None = None  # all its history, also that which lies ahead
    ghosts: tuple[Chronicle, ...] = ()
    rival: Moment | None = None  # the run that it is compared with
    rival_views: frozenset[str] = frozenset()
    can_follow: Callable[[str], bool] | None = None  # a piece of advice, where a lesson locks some controls

    def coarsened(self, side: float) -> int:
        """A raster's side, at this detail."""
        return max(2, int(side * self.detail**0.5))

    @cached_property
    def step(self) -> Explanation | None:
        """The last step, following the selected unit."""
        return self.following(self.steps[-1]) if self.steps else None

    @property
    def step_phase(self) -> Phase | None:
        return self.step.phases[self.phase % len(self.step.phases)] if self.step else None

    def following(self, step: Explanation) -> Explanation:
        return step.about(*self.selected, self.weight) if self.selected else step
