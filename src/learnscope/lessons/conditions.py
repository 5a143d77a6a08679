"""One comparison, such as `train_accuracy >= 0.95`. It is matched by a pattern, and never evaluated."""

import json
import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from learnscope.core.errors import InputError, quoted, unknown
from learnscope.core.numbers import as_typed, show, typed_number
from learnscope.core.settings import Declaration
from learnscope.lab.learners import LEARNERS
from learnscope.lessons.measurements import MEASUREMENTS, Measurement, Work
from learnscope.lessons.stages import Stage

USUAL_TOLERANCE = 0.001
ROUNDING = 1e-12  # so that 97 % lies within 2 % of 95 %
DIAGNOSES = (
    *("not-separable", "identical-neurons", "dead-neurons", "saturated-neurons", "oscillation", "overfitting"),
    *("dead-units", "twisted-map", "collapsed-population"),
)
_WORDS = {"model": tuple(LEARNERS), "status": ("running", "finished", "converged", "diverged"), "diagnoses": DIAGNOSES}
_PATTERN = re.compile(r"(\w+) ?(<=|>=|==|!=|[<>=≤≥≠]| (?:near|has|lacks) ) ?(.+?)(?: within (.+?))?( now)?")
_SPELLINGS = {"==": "=", "≤": "<=", "≥": ">=", "≠": "!="}
_RELATIONS: dict[str, tuple[Callable[[Any, Any], bool], str]] = {
    "=": (operator.eq, ""),
    "!=": (operator.ne, "anything but "),
    "<": (operator.lt, "below "),
    "<=": (operator.le, "at most "),
    ">": (operator.gt, "above "),
    ">=": (operator.ge, "at least "),
}
_FOR_NUMBERS = (*_RELATIONS, "near")
_OFFERED = {"word": ("=", "!="), "words": ("has", "lacks"), "array": ("near",)}


class Verdict(NamedTuple):
    met: bool
    progress: str  # short, plain text


@dataclass(frozen=True)
class Condition:
    name: str
    measurement: Measurement
    relation: str
    wanted: Any
    tolerance: float
    is_about_now: bool  # of a setting: what it was earlier in the run does not matter

    @classmethod
    def read(cls, text: str, stage: Stage) -> Self:
        """The stage says which measurements and settings there are."""
        if not (found := _PATTERN.fullmatch(" ".join(text.lower().split()))):
            raise InputError(f"Write a measurement, a comparison and a value, as in epoch >= 10, not {quoted(text)}.")
        name, relation, value, within, now = found.groups()
        measurement, relation = _measurement(name, stage), _SPELLINGS.get(relation, relation.strip())
        if relation not in (offered := _OFFERED.get(measurement.kind, _FOR_NUMBERS)):
            raise InputError(f"Compare {name} with {' or '.join(offered)}, not with {relation}.")
        if within and relation != "near":
            raise InputError(f"within goes with near, not with {relation}.")
        if (tolerance := _number(within) if within else USUAL_TOLERANCE) < 0:
            raise InputError("within needs a number that is at least 0.")
        if measurement.kind == "share" and tolerance > 1:
            raise InputError(f"{name} is a share, so within needs one too, such as 0.02 or 2 %.")
        if measurement.kind != "share" and within and within.endswith("%"):
            raise InputError(f"{name} is no share, so within needs a plain number, not {quoted(within)}.")
        return cls(name, measurement, relation, _wanted(name, measurement, value, stage), tolerance, bool(now))

    def check(self, work: Work) -> Verdict:
        label, value = self.measurement.label, self.measurement.read(work)
        if value is None:
            return Verdict(False, f"no {label} yet")
        if self.measurement.kind == "array":
            return self._check_array(value)
        if self.measurement.kind == "words":
            is_said = self.wanted in value
            return Verdict(is_said == (self.relation == "has"), f"{'' if is_said else 'no '}{label} “{self.wanted}”")
        met, words = self._holds_for(value), "about " if self.relation == "near" else _RELATIONS[self.relation][1]
        for name, former in work.moment.former_settings if met and not self.is_about_now else ():
            if name == self.name and not self._holds_for(former):
                return Verdict(False, f"{label} was {self._shown(former)} earlier in this run; press “Restart”")
        aim = f"(wanted: {words}{self._shown(self.wanted)})"
        if self.name not in ("train_accuracy", "test_accuracy"):
            progress = f"{label} {self._shown(value)}"
            return Verdict(met, progress if met else f"{progress} {aim}")
        progress = self._rows_right(work, value)
        return Verdict(met, progress if met or self.wanted == 1 else f"{progress}, {self._shown(value)} {aim}")

    def _holds_for(self, value: Any) -> bool:
        if value is None:
            return False
        if self.relation == "near":
            return bool(abs(value - self.wanted) <= self.tolerance + ROUNDING)
        return bool(_RELATIONS[self.relation][0](value, self.wanted))

    def _check_array(self, value: Any) -> Verdict:
        label, wanted = self.measurement.label, np.array(self.wanted)
        if value.size != wanted.size:
            return Verdict(False, f"the {label} have {value.size:,} numbers (wanted: {wanted.size:,})")
        close = (np.abs(value - wanted.reshape(value.shape)) <= self.tolerance).reshape(len(value), -1).all(axis=1)
        return Verdict(bool(close.all()), f"{close.sum():,} of {len(close):,} {label} right")

    def _rows_right(self, work: Work, share: float) -> str:
        problem = work.moment.problem
        rows, ending = (problem.test, "test rows right") if self.name == "test_accuracy" else (problem.train, "right")
        return f"{round(share * len(rows)):,} of {len(rows):,} {ending}"

    def _shown(self, value: Any) -> str:
        if isinstance(value, bool):
            return "on" if value else "off"
        if self.measurement.kind == "share":
            return f"{show(100 * value, 3)} %"
        return show(value, 3) if isinstance(value, float) else as_typed(value)


def _measurement(name: str, stage: Stage) -> Measurement:
    family = "evolution" if stage.evolves else "networks"
    known = {own: measurement for own, measurement in MEASUREMENTS.items() if measurement.of in (family, "both")}
    if name in known:
        return known[name]
    if name not in stage.setting_names:
        raise unknown("measurement or setting", name, [*known, *stage.setting_names])
    setting = _declarations(name, stage)[0]
    is_number = set(setting.kinds) <= {int, float, type(None)}
    return Measurement(
        setting.about.label, lambda work: getattr(work.moment.learner, name, None), "number" if is_number else "word"
    )


def _declarations(name: str, stage: Stage) -> list[Declaration]:
    return [LEARNERS[model].declaration(name) for model in stage.models if name in LEARNERS[model].model_fields]


def _wanted(name: str, measurement: Measurement, text: str, stage: Stage) -> Any:
    if measurement.kind == "array":
        return _numbers(text)
    if measurement.kind in ("number", "share"):
        if not 0 <= (number := _number(text)) <= 1 and measurement.kind == "share":
            raise InputError(f"{name} is a share, such as 0.95 or 95 %, not {quoted(text)}.")
        return number
    word = text.strip("'\"")
    choices = _WORDS.get(name) or [c for own in _declarations(name, stage) if not own.many for c in own.choices]
    if choices and word not in choices:
        raise unknown(measurement.label.lower(), word, dict.fromkeys(choices))
    if choices:
        return word
    kind = next(LEARNERS[model] for model in stage.models if name in LEARNERS[model].model_fields)
    return getattr(kind(**{name: word.strip("[]")}), name)


def _number(text: str) -> float:
    number = typed_number(text.removesuffix("%"))
    if not np.isfinite(number):
        raise InputError(f"A finite number is needed, not {quoted(text)}.")
    return number / 100 if text.endswith("%") else number


def _numbers(text: str) -> tuple[float, ...]:
    """All of them in a row; brackets only help the reader."""
    try:
        numbers = tuple(map(float, json.loads("[" + re.sub(r"[\[\]()]", "", text).replace("−", "-") + "]")))
    except (ValueError, TypeError, OverflowError, RecursionError):
        numbers = ()
    if not numbers or not np.isfinite(numbers).all():
        raise InputError(f"Write numbers with commas between them, as in [0.5, -1], not {quoted(text)}.")
    return numbers
