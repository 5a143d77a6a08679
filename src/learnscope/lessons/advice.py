"""The lab's advice, as far as a student can follow it with a stage's open controls."""

import re

from learnscope.lab.learners import LEARNERS
from learnscope.lessons.stages import Stage

# Settings are named by their labels, and other controls by these words.
_WORDS_FOR = {
    "model": ("multilayer network", "scheme"),
    "data": ("more samples",),
    "scaling": ("scaling", "scale the data"),
    "seed": ("seed",),
}


def can_follow(stage: Stage, model: str, advice: str) -> bool:
    """Whether it names nothing that is locked."""
    controls = {own.about.label.lower(): own.name for own in LEARNERS[model].declarations()}
    controls |= {word: control for control, words in _WORDS_FOR.items() for word in words}
    longest_first = "|".join(map(re.escape, sorted(controls, key=len, reverse=True)))
    return all(stage.is_open(controls[word]) for word in re.findall(rf"\b(?:{longest_first})\b", advice.lower()))


def without_locked_advice(stage: Stage, model: str, remark: str) -> str:
    """A remark says what is so, and may end on what to do about it."""
    found = re.fullmatch(r"(.*?)(?:; | until |: )(.*)", remark, re.DOTALL)
    return f"{found[1]}." if found and not can_follow(stage, model, found[2]) else remark
