"""The wheel of chances, from which a mating's parents were drawn."""

from learnscope.core.learner import Moment
from learnscope.core.scene import Axis, Scene
from learnscope.views.look import Look


def has_wheel(look: Look) -> bool:
    return look.step is not None and "chances" in look.step.values and look.step_phase is look.step.phases[0]


def wheel(moment: Moment, look: Look) -> Scene:
    return Scene("drawing", Axis(0, look.width), Axis(0, look.height))
