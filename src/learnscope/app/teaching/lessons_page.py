"""The Lessons page: a gallery of the course, with each lesson's progress."""

from collections.abc import Awaitable, Callable
from functools import partial

from nicegui import html, ui

from learnscope.app.controls.desk import Controls
from learnscope.app.controls.files import file_button
from learnscope.app.controls.widgets import box, button, complaint, panel, set_attribute
from learnscope.app.state.study import Study
from learnscope.app.teaching.course import Course
from learnscope.app.teaching.lesson_pictures import PREFIX
from learnscope.lessons import unbroken


async def lessons_page(course: Course, tools: ui.element) -> None:
    await course.workspace.show_board()
    studies, controls = await course.studies(), Controls()
    under_way = next((part for part in course.under_way()), None)
    with tools:
        error = complaint()
        controls.complain(error, course.workspace.trouble)
        course.workspace.trouble = ""
        controls.waiting = ui.label("Preparing the lesson…").classes("remark")
        controls.waiting.visible = False
        help = "A lesson that you were given. You can also drop it on the page."
        opener = file_button(controls, "Open a lesson", help, lambda _, content: course.open_file(content), error)
        opener.classes("takes-drops")

    def card(study: Study, number: str, open: Callable[[], Awaitable[None]]) -> None:
        is_present = under_way is not None and under_way.study.key == study.key
        with button("", lambda: controls.attempt(open(), error), "card lesson-card") as whole:
            if study.name:
                with box("cover"):
                    panel(PREFIX + study.name)
            with box("stack"):
                html.h3(f"{number}{study.lesson.title}")
                ui.label(unbroken(study.lesson.summary)).classes("remark summary-text")
                _progress(study, is_present)
        set_attribute(whole, "aria-current", is_present)

    with box("course"):
        with box("chips"):
            ui.label("Predict, try, understand. Each lesson takes a few minutes, and checks your work as you go.")
            done = sum(study.is_done for study in studies.values())
            ui.label(f"{done} of {len(studies)} done. Your progress stays in this browser.").classes("remark push")
        with box("gallery"):
            if under_way and not under_way.study.name:
                card(under_way.study, "", partial(course.open, under_way.study.lesson))
            for number, (name, study) in enumerate(studies.items(), 1):
                card(study, f"{number}. ", partial(course.open_named, name))
            with box("stack own-lesson"):
                html.h3("Your own lesson")
                ui.label("Set up an experiment on either bench, and press “Make lesson”.").classes("remark")


def _progress(study: Study, is_present: bool) -> None:
    count = len(study.lesson.goals)
    with box("progress"):
        for goal in range(count):
            box("tick met" if goal in study.met else "tick")
        words = "Done" if study.is_done else f"{len(study.met)} of {count}" if study.met else ""
        ui.label(words or ("Under way" if is_present else "")).classes("remark")
