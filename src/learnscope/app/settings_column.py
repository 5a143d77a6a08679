"""The left column: what is learned, by which model, with which settings."""

from dataclasses import replace
from typing import Any, Protocol

from nicegui import html

from learnscope.app.desk import Desk
from learnscope.app.forms import Form, control
from learnscope.app.model_tools import model_tools
from learnscope.app.widgets import box, button, choice, complaint, set_attribute
from learnscope.core.learner import Learner
from learnscope.core.settings import About


class Section(Protocol):
    heading: str

    def build(self) -> None: ...

    def build_folded(self) -> None: ...


def settings_column(desk: Desk, subject: Section, models: dict[str, type[Learner]], groups: tuple[str, str]) -> None:
    bench = desk.bench
    form = Form(desk, lambda: bench.run.learner, bench.change)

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
        if desk.unfolded:
            form.add("")
            subject.build_folded()

    def fold() -> None:
        desk.unfolded = not desk.unfolded
        set_attribute(toggle, "aria-expanded", desk.unfolded)
        desk.sync()

    with box("side", "aside").props('aria-label="Settings"'):
        html.h2(subject.heading)
        subject.build()
        html.h2(groups[0])
        buttons, error = box("chips"), complaint()
        with buttons:
            for name in models:
                model_button(name)
        desk.rebuild(lambda: bench.setup.model, model_settings)
        control(desk, About("Seed", "The same seed gives the same run."), lambda: bench.run.seed, reseed)
        toggle = button("More settings", fold, "plain fold").props('aria-expanded="false"')
        desk.rebuild(lambda: (bench.setup.model, desk.unfolded), folded)
