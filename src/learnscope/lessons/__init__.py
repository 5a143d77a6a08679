"""Lessons that check themselves. They are data, and run no code."""

from learnscope.lessons.conditions import Condition, Verdict
from learnscope.lessons.files import SUFFIX, built_in, find, fingerprint, from_link, parse, to_link, to_text
from learnscope.lessons.lesson import Goal, Lesson, Prediction
from learnscope.lessons.making import from_run, suggested_checks
from learnscope.lessons.measurements import MEASUREMENTS
from learnscope.lessons.prose import as_html, as_inline_html, unbroken
from learnscope.lessons.stages import CONTROLS, Stage

__all__ = [
    "CONTROLS",
    "MEASUREMENTS",
    "SUFFIX",
    "Condition",
    "Goal",
    "Lesson",
    "Prediction",
    "Stage",
    "Verdict",
    "as_html",
    "as_inline_html",
    "built_in",
    "find",
    "fingerprint",
    "from_link",
    "from_run",
    "parse",
    "suggested_checks",
    "to_link",
    "to_text",
    "unbroken",
]
