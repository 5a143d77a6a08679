"""A lesson: something to predict, goals to reach, and what to understand afterwards."""

import re
from collections.abc import Iterable
from functools import cached_property
from typing import Annotated, Any, Self

from pydantic import Field, ValidationError, model_validator

from learnscope.core.errors import InputError
from learnscope.core.learner import Moment
from learnscope.lab.experiments.experiment import Experiment
from learnscope.lab.run import Run
from learnscope.lessons import parts
from learnscope.lessons.conditions import Condition, Verdict
from learnscope.lessons.measurements import ON_THE_CLOCK, Work
from learnscope.lessons.parts import ONE_OR_MANY, Paragraph, Part, Prose, Sentence, Title
from learnscope.lessons.stages import Stage


class Prediction(Part):
    question: Sentence
    choices: tuple[Sentence, ...] = Field(min_length=2, max_length=parts.MOST_CHOICES)
    answer: int  # the right choice, counted from 1
    why: Paragraph = ""

    @model_validator(mode="after")
    def _answer_is_a_choice(self) -> Self:
        if not 1 <= self.answer <= len(self.choices):
            raise InputError(f"answer is the number of the right choice, from 1 to {len(self.choices)}.")
        return self


class Goal(Part):
    text: Sentence
    hint: Paragraph = ""
    check: Annotated[tuple[Prose, ...], ONE_OR_MANY] = Field(min_length=1, max_length=parts.MOST_CHECKS)  # all at once
    practice: bool = False  # a stop on the way, which the run that is handed in has left behind
    marked: bool = False  # although it takes the file's word for how far the run has come
    start: Stage | None = None  # a new stage, for this goal and those after it


class Lesson(Part):
    """Goals and stages are counted from 0. All texts but the title and the summary are Markdown."""

    title: Title
    summary: Paragraph = ""
    first_stage: Stage = Field(alias="start")
    prediction: Prediction | None = Field(None, alias="predict")
    goals: tuple[Goal, ...] = Field(alias="goal", min_length=1, max_length=parts.MOST_GOALS)
    explanation: Prose = ""
    afterwards: Prose = ""

    @classmethod
    def of(cls, document: dict[str, Any]) -> Self:
        """From the keys of the file."""
        try:
            lesson = cls.model_validate(document)
        except ValidationError as error:
            keys: dict[str, type[Part]] = {"start": Stage, "predict": Prediction, "goal": Goal, "": cls}
            names = {key: [own.alias or name for name, own in part.model_fields.items()] for key, part in keys.items()}
            raise parts.in_one_sentence(error, names) from None
        if lesson.goals[0].start:
            raise parts.at(("goal", 0), "The first goal's stage is [start]; only later goals bring their own.")
        for goal, conditions in enumerate(lesson.conditions):  # a bad one is refused now
            unseen = [own.name for own in conditions if not own.measurement.in_result and own.name not in ON_THE_CLOCK]
            if lesson.goals[goal].marked and (unseen or lesson.goals[goal].practice):
                raise parts.at(("goal", goal), f"A goal with {unseen[0] if unseen else 'practice'} cannot be marked.")
        return lesson

    @property
    def file_stem(self) -> str:
        return "-".join(re.findall(r"\w+", self.title.lower()))[:60] or "lesson"

    @property
    def stages(self) -> list[Stage]:
        return [self.first_stage, *(goal.start for goal in self.goals if goal.start)]

    def stage_of(self, goal: int) -> int:
        return sum(own.start is not None for own in self.goals[: goal + 1])

    def goals_of(self, stage: int) -> list[int]:
        return [goal for goal in range(len(self.goals)) if self.stage_of(goal) == stage]

    def start(self, stage: int = 0) -> Run:
        return self.stages[stage].start()

    @cached_property
    def conditions(self) -> list[list[Condition]]:
        """Of each goal."""

        def read(goal: int, number: int, text: str) -> Condition:
            try:
                return Condition.read(text, self.stages[self.stage_of(goal)])
            except InputError as error:
                raise parts.at(("goal", goal, "check", number), error) from None

        return [[read(k, *check) for check in enumerate(goal.check)] for k, goal in enumerate(self.goals)]

    def is_practice(self, goal: int) -> bool:
        """Whether a run that is handed in cannot show it."""
        in_result = all(own.measurement.in_result for own in self.conditions[goal])
        return self.goals[goal].practice or not (in_result or self.goals[goal].marked)

    def check(self, goal: int, moment: Moment, experiments: Iterable[Experiment] = ()) -> Verdict:
        """Whether the goal is met at this moment. `experiments` are those that the student has started."""
        stage = self.stages[self.stage_of(goal)]
        if moment.learner.name not in stage.models:
            return Verdict(False, "this goal is about another model")
        is_free = stage.takes_any_subject
        if not is_free and not stage.has_subject_of(moment.problem):
            return Verdict(False, f"this goal is about {'another objective' if stage.evolves else 'other data'}")
        done = [own for own in experiments if own.finished == len(own.jobs) and (is_free or stage.was_tried_in(own))]
        return self.judge(goal, Work(moment, done))

    def judge(self, goal: int, work: Work) -> Verdict:
        """The conditions alone. The progress is that of the first that fails, or else of the last."""
        for condition in self.conditions[goal]:
            if not (verdict := condition.check(work)).met:
                break
        return verdict
