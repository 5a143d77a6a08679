"""What views are told beside the moment itself: what the user wants to see, and how they are watching."""

from dataclasses import dataclass

from learnscope.core.explanation import Explanation


@dataclass(frozen=True)
class Look:
    views: frozenset[str] = frozenset()  # the names of those that are switched on
    axes: tuple[int, int] = (0, 1)  # the inputs or variables that span the plane
    width: float = 400  # of the panel, in CSS pixels
    height: float = 300
    still: bool = True  # the run is paused, so there is time for a finer picture
    step: Explanation | None = None  # the last step, if it was taken singly
    speed: float = 0  # steps a second
