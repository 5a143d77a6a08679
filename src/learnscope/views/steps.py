"""The last step phase by phase, and the source of its rule."""

from learnscope.core.learner import Moment
from learnscope.core.scene import Block
from learnscope.views.look import Look


def this_step(moment: Moment, look: Look) -> list[Block]:
    if look.step_phase is None:
        name = moment.learner.step_name
        hint = f"Press “+ {name.capitalize()}” or →, pause, or slow down, to follow one {name} through the arithmetic."
        return [Block("note", "", ((hint,),))]
    return [Block("markup", "", (("".join(card.html for card in look.step_phase.cards),),))]


def rule_code(moment: Moment, look: Look) -> list[Block]:
    phases = look.step.phases if look.step else ()
    return [Block("code", f"{k} {phase.name}", ((phase.code,),)) for k, phase in enumerate(phases, 1) if phase.rules]
