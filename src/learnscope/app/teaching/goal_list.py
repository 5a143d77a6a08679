"""A lesson's goals on the page, and judging them while the student works."""

import asyncio
from collections.abc import Callable
from functools import partial
from time import monotonic
from typing import Any

from nicegui import background_tasks, html, ui

from learnscope.app.controls.desk import Controls
from learnscope.app.controls.widgets import box, button, prose, set_attribute, set_class
from learnscope.app.state.study import Part, Study
from learnscope.app.teaching.course import Course
from learnscope.lessons import unbroken

PLAYING_REST, REST_PER_WORK = 0.25, 20  # so that judging takes a twentieth of a core from a run, at most


class Judge:
    """It works aside, never on two moments at once, and for as long as its owner is on the page."""

    def __init__(self, course: Course, part: Part, owner: ui.element, show: Callable[[], None]):
        self._course, self._part, self._owner, self._show = course, part, owner, show
        self._bench, self._board = course.workspace.benches[part.bench], course.workspace.board
        self._judged: Any = None
        self._is_judging = False

    def keep_up(self) -> None:
        if not self._is_judging and self._part.study.has_predicted:
            self._is_judging = True
            background_tasks.create(self._judge())

    async def _judge(self) -> None:
        bench = self._bench
        try:
            while not self._owner.is_deleted and self._judged != (work := self._work()):
                self._judged = work
                part, moment = await bench.player.do(lambda: (bench.setup.part, bench.moment))
                if part != self._part:
                    return
                began, experiments = monotonic(), [entry.experiment for entry in self._board.entries]
                if part.study.take(await asyncio.to_thread(part.judged, moment, experiments)):
                    self._course.note_progress(part.study)
                rested = monotonic() + max(PLAYING_REST, REST_PER_WORK * (monotonic() - began))
                self._show()
                while bench.player.playing and monotonic() < rested:
                    await asyncio.sleep(PLAYING_REST / 4)
        finally:
            self._is_judging = False

    def _work(self) -> Any:
        """It differs whenever there is something new to judge."""
        return self._bench.moment, [entry.experiment.is_done for entry in self._board.entries]


def goal_row(controls: Controls, study: Study, number: int) -> None:
    goal = study.lesson.goals[number]
    with box("goal") as row:
        mark = box("tick").props("role=img")
        prose(goal.text, inline=True)
        progress = ui.label().classes("remark")
        with box("hint", "details") as hint:
            html.summary("Hint")
            prose(goal.hint, inline=True)

    def update() -> None:
        is_met, verdict = number in study.met, study.verdicts.get(number)
        set_class(row, "met", is_met)
        set_attribute(mark, "aria-label", "Met" if is_met else "Not met yet")
        now = [] if is_met or verdict is None else [f"Now: {unbroken(verdict.progress)}"]
        progress.text = " · ".join(now if study.lesson.is_practice(number) else ["For marks", *now])
        hint.visible = bool(goal.hint) and not is_met

    controls.follow(row, update)


def experiment_goals(course: Course, controls: Controls) -> None:
    """For the Experiments page: the goals that are met there, and the way back."""
    for part in course.under_way():
        with box("card stack errand") as card:
            with box("chips"):
                ui.label(part.study.lesson.title).classes("remark")
                button("Back to the lesson", partial(course.go_to, part.bench), "plain link push")
            for goal in filter(part.study.needs_experiment, part.goals if part.study.has_predicted else ()):
                goal_row(controls, part.study, goal)
        controls.follow(card, Judge(course, part, card, controls.sync).keep_up)
