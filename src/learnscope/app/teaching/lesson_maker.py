"""The dialog in which a lecturer makes a lesson of the experiment on screen."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

from nicegui import html, ui

from learnscope import lessons
from learnscope.app.controls.desk import Controls, Desk
from learnscope.app.controls.files import copy_link
from learnscope.app.controls.widgets import box, button, choice, complaint, prose, set_attribute
from learnscope.app.state.bench import Bench
from learnscope.app.state.setups import Generated, Setup
from learnscope.app.state.study import Part, Study
from learnscope.app.teaching.course import Course
from learnscope.core.capabilities import HasPopulation, Reshapes
from learnscope.core.errors import InputError
from learnscope.lab.run import Run
from learnscope.lessons import CONTROLS, MEASUREMENTS, Lesson
from learnscope.lessons.measurements import Work
from learnscope.lessons.parts import MOST_GOALS, PROSE_LENGTH

RELATIONS = {">=": "at least", "<=": "at most", "=": "exactly", "near": "about"}


@dataclass
class GoalDraft:
    measurement: str
    relation: str
    value: str
    text: str = ""
    hint: str = ""

    def keys(self) -> dict[str, Any]:
        """Those of the file."""
        plain = f"Reach this: {MEASUREMENTS[self.measurement].label} {RELATIONS[self.relation]} {self.value}."
        check = f"{self.measurement} {self.relation} {self.value}"
        return {"text": self.text.strip() or plain, "hint": self.hint, "check": check}


@dataclass
class Draft:
    run: Run
    setup: Setup
    views: frozenset[str]
    title: str = ""
    explanation: str = ""
    afterwards: str = ""
    question: str = ""
    choices: str = ""  # one a line, with a star before the right one
    why: str = ""
    open: set[str] = field(default_factory=lambda: {"seed"})
    goals: list[GoalDraft] = field(default_factory=list)

    def controls(self) -> dict[str, tuple[str, str]]:
        """The caption and help of each that could be opened."""
        learner = self.run.learner
        own = ["individuals", "matings"] if isinstance(learner, HasPopulation) else ["weights", "drawing"]
        general = ["settings", "model", "data", "seed", *own, *["polygons"] * isinstance(learner, Reshapes), "by_hand"]
        captions = {name: name.replace("_", " ").capitalize() for name in general} | {"settings": "All settings"}
        settings = [d for d in learner.declarations() if d.about.group and d.about.shown(learner)]
        return {d.name: (d.about.label, d.about.help) for d in settings} | {
            name: (captions[name], CONTROLS[name]) for name in general
        }

    def lesson(self) -> Lesson:
        if not self.title.strip():
            raise InputError("Give the lesson a title.")
        source = self.setup.source
        return lessons.from_run(
            self.run,
            title=self.title,
            goals=[goal.keys() for goal in self.goals],
            explanation=self.explanation,
            afterwards=self.afterwards,
            prediction=self._prediction(),
            open=[name for name in self.controls() if name in self.open],
            views=self.views,
            by_hand=self.setup.by_hand,
            generated=(source.name, source.recipe) if isinstance(source, Generated) else None,
        )

    def _prediction(self) -> dict[str, Any] | None:
        lines = [line.strip() for line in self.choices.splitlines() if line.strip()]
        if not (self.question.strip() or lines):
            return None
        right = [number for number, line in enumerate(lines, 1) if line.startswith("*")]
        if not self.question.strip() or len(lines) < 2 or len(right) != 1:
            raise InputError("A prediction needs a question and two or more answers, with a * before the right one.")
        choices = [line.removeprefix("*") for line in lines]
        return {"question": self.question, "choices": choices, "answer": right[0], "why": self.why}


_DRAFTS: WeakKeyDictionary[Bench, Draft] = WeakKeyDictionary()  # what is typed outlives the dialog and the page


def maker_button(desk: Desk, course: Course) -> None:
    bench = desk.bench

    async def open_maker() -> None:
        run, setup, views = await bench.player.do(lambda: (bench.run.branch(), bench.setup, bench.look.views))
        draft = _DRAFTS.setdefault(bench, Draft(run, setup, views))
        if setup.part is None:  # in a trial, the experiment is still the one that the lesson was made of
            draft.run, draft.setup, draft.views = run, setup, views
        moment = draft.run.moment()
        values = await asyncio.to_thread(_measured, Work(moment))
        draft.goals = [goal for goal in draft.goals if goal.measurement in values]
        checks = await asyncio.to_thread(lessons.suggested_checks, moment)
        if not desk.dialogs.is_deleted:  # the user may have left meanwhile
            with desk.dialogs.clear():
                Maker(desk, course, draft, values, checks)

    def update() -> None:
        part = bench.setup.part
        make.visible, edit.visible = part is None, part is not None and part.study.is_trial

    make = button("Make lesson", open_maker, help="Of the experiment on screen, to pass on as a file or a link")
    edit = button("Edit lesson", open_maker)
    desk.follow(make, update)


def _measured(work: Work) -> dict[str, float]:
    """The numbers that goals about this run can be set on."""
    family = "evolution" if isinstance(work.moment.learner, HasPopulation) else "networks"
    offered = (pair for pair in MEASUREMENTS.items() if pair[1].of in (family, "both"))
    values = {name: own.read(work) for name, own in offered if own.kind in ("number", "share")}
    return {name: value for name, value in values.items() if value is not None}


def _written(measurement: str, value: float) -> str:
    """As a check takes it, and a share in per cent, as the bench shows it."""
    if MEASUREMENTS[measurement].kind == "share":
        return f"{100 * value:.3g} %"
    return f"{value:.0f}" if 1000 <= abs(value) < 1e9 else f"{value:.3g}"


def _met_from_the_start(lesson: Lesson) -> str:
    verdicts = Part(Study(lesson), 0).judged(lesson.start().moment())
    return " ".join(
        f"Goal {goal + 1} is met before the student does anything." for goal in verdicts if verdicts[goal].met
    )


class Maker:
    def __init__(self, desk: Desk, course: Course, draft: Draft, values: dict[str, float], suggested: list[str]):
        self.desk, self.course, self.draft, self.values = desk, course, draft, values
        self.controls = Controls()
        self.suggested = [
            GoalDraft(name, relation, _written(name, float(value)))
            for name, relation, value in map(str.split, suggested)
        ]
        if not draft.goals:
            self._add_goal()
        with ui.dialog(value=True).props("transition-duration=0") as self.dialog, box("card sheet maker"):
            with box("chips"):
                ui.label("Make a lesson").classes("title")
                ui.label("It begins where “Restart” leads, with the views that are on.").classes("remark")
            with box("columns"):
                with box("stack"):
                    self._texts()
                with box("stack"):
                    self._open_controls()
                    html.h2("Goals")
                    self.controls.rebuild(lambda: list(map(id, draft.goals)), self._goals)
            self._buttons()

    def _texts(self) -> None:
        draft = self.draft
        _text(draft, "title", "Title", "Title")
        area = _text(draft, "explanation", "Explanation", r"The explanation, in Markdown, with formulas as $\eta x$", 4)
        with box("card written").props("aria-label=Preview") as preview:
            prose(draft.explanation)

        def show_preview() -> None:
            with preview.clear():
                prose(draft.explanation[:PROSE_LENGTH])

        area.on_value_change(show_preview)
        html.h2("A prediction, if you like")
        _text(draft, "question", "Question", "Question")
        _text(draft, "choices", "Answers", "One answer a line, with a * before the right one", 3)
        _text(draft, "why", "Why", "Why that is so")
        html.h2("When every goal is met")
        _text(draft, "afterwards", "Afterwards", "What to understand", 2)

    def _open_controls(self) -> None:
        async def toggle(name: str) -> None:
            self.draft.open ^= {name}

        def is_open(name: str) -> bool:
            return name in self.draft.open

        html.h2("Students may change")
        with box("chips"):
            for name, (caption, help) in self.draft.controls().items():
                element = choice(self.controls, caption, partial(is_open, name), partial(toggle, name))
                set_attribute(element, "title", help)

    def _goals(self) -> None:
        for number, goal in enumerate(self.draft.goals, 1):
            with box("stack goal-draft"):
                self._goal(goal, f"Goal {number}")
        if len(self.draft.goals) < MOST_GOALS:
            button("+ Goal", self._add_goal, "plain link")

    def _goal(self, goal: GoalDraft, label: str) -> None:
        def remove() -> None:
            self.draft.goals = [own for own in self.draft.goals if own is not goal]
            self.controls.sync()

        def tell() -> None:
            practice = "" if MEASUREMENTS[goal.measurement].in_result else " A handed-in run cannot prove it."
            now.text = f"On screen it is {_written(goal.measurement, self.values[goal.measurement])}.{practice}"

        def measure() -> None:
            """The value begins as the one on screen."""
            fresh = GoalDraft(
                goal.measurement, goal.relation, _written(goal.measurement, self.values[goal.measurement])
            )
            usual = next((own for own in self.suggested if own.measurement == goal.measurement), fresh)
            relation.value, value.value = usual.relation, usual.value
            tell()

        with box("condition"):
            names = {name: MEASUREMENTS[name].label[0].upper() + MEASUREMENTS[name].label[1:] for name in self.values}
            _menu(goal, "measurement", f"{label} measurement", names).on_value_change(measure)
            relation = _menu(goal, "relation", f"{label} comparison", RELATIONS)
            value = _text(goal, "value", f"{label} value", "value")
            button("Remove", remove, "plain link").set_visibility(len(self.draft.goals) > 1)
        now = ui.label().classes("remark")
        tell()
        _text(goal, "text", f"{label} text", "The goal in your own words, if you like")
        _text(goal, "hint", f"{label} hint", "A hint")

    def _add_goal(self) -> None:
        used = {goal.measurement for goal in self.draft.goals}
        fresh = (replace(goal) for goal in self.suggested if goal.measurement not in used)
        self.draft.goals.append(next(fresh, GoalDraft("steps", ">=", "1")))
        self.controls.sync()

    def _buttons(self) -> None:
        def action(text: str, use: Callable[[Lesson], Awaitable[None]], classes: str = "chip") -> None:
            async def act() -> None:
                lesson = await asyncio.to_thread(self.draft.lesson)
                warning.text = await asyncio.to_thread(_met_from_the_start, lesson)
                await use(lesson)

            button(text, lambda: self.desk.attempt(act(), error), classes)

        async def try_out(lesson: Lesson) -> None:
            await self.course.begin(Part(Study(lesson, is_trial=True), 0))
            self.dialog.close()

        async def save(lesson: Lesson) -> None:
            ui.download.content(lessons.to_text(lesson).encode(), lesson.file_stem + lessons.SUFFIX)

        async def link(lesson: Lesson) -> None:
            await copy_link(f"#lesson={lessons.to_link(lesson)}", news)

        error, warning = complaint(), complaint()
        with box("chips"):
            action("Try it", try_out, "chip primary")
            action("Save file", save)
            action("Copy its link", link)
            news = ui.label().classes("remark").props("role=status")
            button("Close", self.dialog.close, "chip push", "What you typed is kept")


def _text(owner: Any, name: str, label: str, placeholder: str, rows: int = 0) -> ui.input:
    element = (ui.textarea if rows else ui.input)(placeholder=placeholder, value=getattr(owner, name))
    element.props(f"dense outlined autocomplete=off {f'rows={rows}' * bool(rows)}")
    set_attribute(element, "aria-label", label)
    return element.on_value_change(lambda event: setattr(owner, name, event.value or ""))


def _menu(owner: Any, name: str, label: str, options: dict[str, str]) -> ui.select:
    element = ui.select(options, value=getattr(owner, name)).props("dense outlined options-dense transition-duration=0")
    set_attribute(element, "aria-label", label)
    return element.on_value_change(lambda event: setattr(owner, name, event.value))
