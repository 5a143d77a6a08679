"""A timeline as people see it: measured in epochs or generations, with its edits and curve."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from learnscope.core.arrays import Floats
from learnscope.core.clock import curve_row
from learnscope.core.numbers import as_said
from learnscope.lab.timeline import Checkpoint, Edit, Timeline

_DEEDS = {
    "weights": "weights set",
    "center": "a centre moved",
    "labels": "units given classes",
    "data": "samples edited",
    "individuals": "individuals set",
    "choices": "a mating chosen by hand",
}


class Stretch(NamedTuple):
    """Steps with no edit between them."""

    step: int
    rounds: int
    cursor: int
    round_length: int

    def position(self, step: int) -> float:
        return self.rounds + (self.cursor + step - self.step) / self.round_length


@dataclass(frozen=True, eq=False)
class Chronicle:
    """A copy, so it can be drawn while the run goes on. A position counts rounds, with their fractions."""

    start: Checkpoint
    edits: tuple[Edit, ...]
    last_step: int
    curve: Floats
    left_at: int

    @classmethod
    def of(cls, timeline: Timeline) -> Self:
        curve = timeline.curve[: curve_row(timeline.last_round) + 1].copy()
        return cls(timeline.checkpoints[0], tuple(timeline.edits), timeline.last_step, curve, timeline.left_at)

    @cached_property
    def _stretches(self) -> list[Stretch]:
        """One from the start, and one from each edit. New samples, or a whole new population, begin the round again."""
        learner, clock = self.start.learner, self.start.clock
        stretches = [
            Stretch(self.start.step, int(clock.rounds), int(clock.cursor), learner.round_length(self.start.problem))
        ]
        for step, kind, value in self.edits:
            last = stretches[-1]
            whole, cursor = divmod(last.cursor + step - last.step, last.round_length)
            again = kind == "data" or (kind == "individuals" and len(value.places) > 1)
            length = learner.round_length(value) if kind == "data" else last.round_length
            stretches.append(Stretch(step, last.rounds + whole, 0 if again else cursor, length))
        return stretches

    @property
    def end(self) -> float:
        return self._stretches[-1].position(self.last_step)

    @property
    def edit_positions(self) -> list[float]:
        return [stretch.position(edit.step) for stretch, edit in zip(self._stretches, self.edits, strict=False)]

    @property
    def best_round(self) -> int | None:
        names = self.start.learner.metric_names
        if "test_error" not in names:
            return None
        rows = self.curve[self.curve[:, 0] >= self._stretches[0].position(self.start.step)]
        errors = rows[:, 1 + names.index("test_error")]
        return int(rows[np.nanargmin(errors), 0]) if np.isfinite(errors).any() else None

    def step_at(self, round_number: int, share: float = 0.0) -> int:
        """The first step at which so many rounds, and a share of the next, were done; or else the nearest."""
        ends = [*(edit.step for edit in self.edits), self.last_step]
        for (first, rounds, cursor, length), end in zip(self._stretches, ends, strict=True):
            if (step := first + (round_number - rounds) * length + round(share * length) - cursor) <= end:
                return max(step, first)
        return self.last_step

    def deeds_at(self, step: int, first_edit: int = 0) -> list[str]:
        """What was done after so many steps."""
        deeds: dict[str, str] = {}
        for _, kind, value in (edit for edit in self.edits[first_edit:] if edit.step == step):
            if kind != "settings":
                deeds[kind] = _DEEDS[kind]
                continue
            for name, new in value.items():
                label = self.start.learner.declaration(name).about.label.lower()
                deeds[name] = f"{label} set to {as_said(new)}"
        return list(deeds.values())
