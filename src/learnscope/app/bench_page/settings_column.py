"""The left column: what is learned, by which model, with which settings."""

from dataclasses import replace
from typing import Any, Protocol

from nicegui import html, ui

from learnscope.app.bench_page.model_tools import model_tools
from learnscope.app.controls.desk import Desk
from learnscope.app.controls.forms import Form, as_text, control
from learnscope.app.controls.widgets import box, button, choice, complaint, set_attribute
from learnscope.core.learner import Learner
from learnscope.core.settings import About


class Section(Protocol):
    heading: str

    def build(self) -> None: ...

    def build_folded(self) -> None: ...


def settings_column(desk: Desk, subject: Section, models: dict[str, type[Learner]], groups: tuple[str, str]) -> None:
    with box("side", "aside").props('aria-label="Settings"'):
        open_settings(desk, subject, models, groups)


def open_settings(desk: Desk, subject: Section, models: dict[str, type[Learner]], groups: tuple[str, str]) -> None:
    """All of them, or those that a lesson opens. Settings that it names singly are not folded away."""
    bench = desk.bench
    form = Form(desk, lambda: bench.run.learner, bench.change, is_open=bench.allows)

    def model_button(name: str) -> None:
        choice(
            desk,
            models[name].title,
            lambda: bench.setup.model == name,
            lambda: bench.switch(lambda setup: setup.with_model(name)),
            error,
        )

    def model_settings() -> None:
        form.add(groups[0])
        model_tools(desk)
        html.h2(groups[1])
        form.add(groups[1])

    async def reseed(text: Any) -> None:
        await bench.start(lambda setup: replace(setup, seed=int(text) if text.strip().isdecimal() else text))

    def folded() -> None:
        if desk.unfolded or not bench.allows("settings"):
            form.add("")
            subject.build_folded()

    def fold() -> None:
        desk.unfolded = not desk.unfolded
        set_attribute(toggle, "aria-expanded", desk.unfolded)
        desk.sync()
        if desk.unfolded:
            toggle.run_method("scrollIntoView", {"block": "center", "behavior": "smooth"})

    html.h2(subject.heading)
    subject.build()
    html.h2(groups[0])
    if bench.allows("model"):
        buttons, error = box("chips"), complaint()
        with buttons:
            for name in models:
                model_button(name)
    desk.rebuild(lambda: bench.setup.model, model_settings)
    if bench.allows("seed"):
        control(desk, About("Seed", "The same seed gives the same run."), lambda: bench.run.seed, reseed)
    if bench.allows("settings"):
        toggle = button("More settings", fold, "plain fold")
        set_attribute(toggle, "aria-expanded", desk.unfolded)
    desk.rebuild(lambda: (bench.setup.model, desk.unfolded), folded)
    if not bench.allows("settings"):
        _fixed_settings(desk)


def _fixed_settings(desk: Desk) -> None:
    def text() -> str:
        learner = desk.bench.run.learner
        fixed = (d for d in learner.declarations() if d.about.group and not desk.bench.allows(d.name))
        told = ((d.about, as_text(getattr(learner, d.name))) for d in fixed if d.about.shown(learner))
        return "; ".join([learner.title, *(f"{about.label}: {value}" for about, value in told if value)])

    with box("remark", "details"):
        html.summary("Fixed by this lesson")
        label = ui.label()
    desk.follow(label, lambda: label.set_text(text()))
