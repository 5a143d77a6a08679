"""A lesson beside the bench: what to read, predict, reach and understand, over the controls that it opens."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from nicegui import html, ui

from learnscope.app.controls.desk import Desk
from learnscope.app.controls.files import packed
from learnscope.app.controls.widgets import box, button, complaint, prose, set_attribute, set_class
from learnscope.app.state.study import Part, Study
from learnscope.app.teaching.course import Course
from learnscope.app.teaching.goal_list import Judge, goal_row
from learnscope.core.numbers import counted
from learnscope.lab import storage
from learnscope.lessons import Prediction, built_in
from learnscope.lessons.marking import Marker


class LessonColumn:
    def __init__(self, desk: Desk, course: Course, part: Part, controls: Callable[[], None]):
        self.desk, self.bench, self.course, self.part = desk, desk.bench, course, part
        self.study, self.lesson = part.study, part.study.lesson
        self._gave_up = False  # the student asked for the ending before meeting every goal
        with box("side lesson", "aside").props('aria-label="Lesson"') as whole:
            with box("reading").props("tabindex=0"):
                self._heading()
                prose(self.lesson.explanation)
                desk.rebuild(lambda: self.study.has_predicted, self._task)
                desk.rebuild(self._shows_ending, self._ending)
            with box("open-controls") as opened:
                controls()
            self._buttons()
        self.judge = Judge(course, part, whole, desk.keep_up)
        desk.follow(opened, lambda: opened.set_visibility(self.study.has_predicted))

    def _heading(self) -> None:
        if self.study.name:
            html.h2(f"Lesson {list(built_in()).index(self.study.name) + 1} of {len(built_in())}")
        html.h3(self.lesson.title)

    def _task(self) -> None:
        if self.lesson.prediction and not self.study.has_predicted:
            self._question(self.lesson.prediction)
            return
        with box("stack comes-into-view" if self.lesson.prediction or self.part.number else "stack"):
            self._parts()
            for goal in self.part.goals:
                goal_row(self.desk, self.study, goal)
            self.desk.rebuild(lambda: (self._part_is_done(), self._shows_ending()), self._way_on, "chips")

    def _question(self, prediction: Prediction) -> None:
        def answer(number: int) -> None:
            self.study.answer = number
            self.course.note_progress(self.study)
            self.desk.sync()
            self.judge.keep_up()

        html.h2("Predict first")
        prose(prediction.question, inline=True)
        for number, text in enumerate(prediction.choices, 1):
            with button("", partial(answer, number), "chip answer"):
                prose(text, inline=True)

    # Goals

    def _parts(self) -> None:
        with box("chips parts"):
            html.h2("Try it")
            for number in range(count := len(self.lesson.stages)):
                if count > 1:
                    self._part_button(Part(self.study, number))

    def _part_button(self, part: Part) -> None:
        is_present = part == self.part
        element = self._action(f"Part {part.number + 1}", None if is_present else partial(self.course.begin, part))
        set_attribute(element, "aria-pressed", is_present)
        self.desk.follow(element, lambda: set_class(element, "met", self.study.met >= set(part.goals)))

    def _part_is_done(self) -> bool:
        return self.study.met >= set(self.part.goals)

    def _way_on(self) -> None:
        def give_up() -> None:
            self._gave_up = True
            self.desk.sync()

        if self._part_is_done() and not self.study.is_done:
            later = self.part.number + 1 < len(self.lesson.stages)
            part = Part(self.study, self.part.number + 1) if later else self.study.open_part
            text = f"Go on to part {part.number + 1}"
            self._action(text, partial(self.course.begin, part), "chip primary comes-into-view")
        elif self.part.number + 1 == len(self.lesson.stages) and not self._shows_ending() and self._has_ending():
            button("Stuck? Read the ending", give_up, "plain")

    # The end

    def _has_ending(self) -> bool:
        return bool(self.lesson.afterwards or self.lesson.prediction)

    def _shows_ending(self) -> bool:
        return self.study.has_predicted and (self.study.is_done or self._gave_up)

    def _ending(self) -> None:
        if not self._shows_ending():
            return
        with box("stack comes-into-view"):
            html.h2("Understand" if self._has_ending() else "Every goal is met")
            if prediction := self.lesson.prediction:
                self._outcome(prediction)
            prose(self.lesson.afterwards)
            with box("chips"):
                if following := self.study.following:
                    self._action("Next lesson", partial(self.course.open_named, following), "chip primary")
                button("All lessons", partial(self.course.go_to, "lessons"))

    def _outcome(self, prediction: Prediction) -> None:
        with box("outcome"):
            prose(prediction.question, inline=True).classes("remark")
            if self.study.answer == prediction.answer:
                prose(f"**You were right:** {prediction.choices[prediction.answer - 1]}", inline=True)
            else:
                prose(f"**You said:** {prediction.choices[(self.study.answer or 1) - 1]}", inline=True)
                prose(f"**In fact:** {prediction.choices[prediction.answer - 1]}", inline=True)
            prose(prediction.why, inline=True)

    def _buttons(self) -> None:
        self._error, self._news = complaint(), ui.label().classes("remark").props("role=status")
        with box("chips foot"):
            self._action("Start again", self._start_again, help="From the top, with no goal met")
            self._action("Hand in", self._hand_in, help="Download this run, to be marked")
            self._action(
                "Leave", self.course.leave, "chip push", "Keep this run and your progress, and open every control"
            )

    async def _start_again(self) -> None:
        fresh = Study(self.lesson, self.study.name, self.study.is_trial)
        self.course.note_progress(fresh)
        await self.course.begin(Part(fresh, 0), afresh=True)

    async def _hand_in(self) -> None:
        """A tick may be of an earlier moment, so the student is told what the file itself shows."""
        await self.bench.do(self.bench.player.pause)
        content = await packed(self.bench, storage.to_bytes)
        mark = await asyncio.to_thread(lambda: Marker(self.lesson).mark(*storage.from_bytes(content)))
        has_parts = len(self.lesson.stages) > 1
        name = f"{self.study.name or self.lesson.file_stem}{f'-part-{self.part.number + 1}' * has_parts}.learnscope"
        ui.download.content(content, name)
        goals = counted(len(mark.verdicts), "marked goal")
        lines = [f"Saved {name}.", f"It meets {mark.met} of {goals}." if mark.verdicts else "No goal of it is marked."]
        lines += [f"Its marker will be told: {'; '.join(mark.notes)}."] * bool(mark.notes)
        self._news.text = " ".join(lines + ["Each part has a file of its own."] * has_parts)

    def _action(
        self, text: str, action: Callable[[], Awaitable[Any]] | None, classes: str = "chip", help: str = ""
    ) -> ui.element:
        return button(text, action and (lambda: self.desk.attempt(action(), self._error)), classes, help)
