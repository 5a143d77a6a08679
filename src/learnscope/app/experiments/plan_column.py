"""The Experiments page's left column: what is compared, on what, and how often."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial
from typing import Any

from nicegui import html, ui

from learnscope.app.controls.desk import Controls
from learnscope.app.controls.forms import control
from learnscope.app.controls.widgets import box, button, choice, complaint
from learnscope.app.state.plans import Plan, plan_for
from learnscope.app.state.workspace import Workspace
from learnscope.core.settings import About
from learnscope.data.dataset import Dataset
from learnscope.lab.learners import NETWORKS, SCHEMES

SHARED = {"networks": ("epochs", "target_error"), "evolution": ("evaluations", "target_value")}


class PlanColumn:
    def __init__(self, controls: Controls, workspace: Workspace):
        self.controls, self.workspace, self.board = controls, workspace, workspace.board
        with box("side", "aside").props('aria-label="Plan"'):
            self._subject()
            controls.rebuild(lambda: self.plan.bench, self._models)
            html.h2("Vary")
            controls.rebuild(lambda: (self.plan.models, [name for name, _ in self.plan.varied]), self._varied)
            html.h2("Runs")
            self._repeats()
            controls.rebuild(lambda: self.plan.bench, self._shared)
            self._start_button()

    @property
    def plan(self) -> Plan:
        assert self.board.plan is not None
        return self.board.plan

    async def _revise(self, **changes: Any) -> None:
        await self._adopt(lambda: replace(self.plan, **changes))

    async def _adopt(self, make: Callable[[], Plan]) -> None:
        plan = make()
        assert plan.learners  # a bad value is refused here, next to its field
        self.board.plan = plan

    def _subject(self) -> None:
        async def take(name: str) -> None:
            setup = (await self.workspace.opened(name)).setup
            self.board.plan = plan_for(setup, validates=self.plan.validates and name == "networks")

        def summary() -> str:
            plan, subject = self.plan, self.plan.setup.source.subject
            what = f"{subject.name}: {subject.summary}" if isinstance(subject, Dataset) else f"{subject.name}"
            return f"{what}. " + (
                f"The example “{plan.example}”." if plan.example else "Other settings are as on the bench."
            )

        def is_from(name: str) -> bool:
            return self.plan.bench == name and not self.plan.example

        html.h2("Start from")
        row, error = box("chips"), complaint()
        with row:
            for name in SHARED:
                choice(self.controls, f"{name.capitalize()} bench", partial(is_from, name), partial(take, name), error)
        remark = ui.label().classes("remark")
        self.controls.follow(remark, lambda: remark.set_text(summary()))

    def _models(self) -> None:
        models = NETWORKS if self.plan.bench == "networks" else SCHEMES

        async def toggle(model: str) -> None:
            chosen = tuple(name for name in models if (name in self.plan.models) != (name == model))
            await self._adopt(lambda: self.plan.with_models(chosen or (model,)))

        html.h2("Compare one or more")
        row, error = box("chips"), complaint()
        with row:
            for name, model in models.items():
                choice(self.controls, model.title, partial(self._compares, name), partial(toggle, name), error)

    def _compares(self, model: str) -> bool:
        return model in self.plan.models

    def _varied(self) -> None:
        offered = {"": "Nothing"} | {name: declaration.about.label for name, declaration in self.plan.offered.items()}
        names = [name for name, _ in self.plan.varied]

        def add(place: int, label: str, name: str) -> None:
            about = About(label, "A setting that takes each of some values.")
            vary: Callable[..., Awaitable[None]] = lambda *own: self._adopt(lambda: self.plan.varying(place, *own))  # noqa: E731
            control(self.controls, about, lambda: name, vary, choices=offered)
            if name:
                about = About(f"{offered[name]} values", "With commas between them; layers as 8x8.")
                control(self.controls, about, lambda: dict(self.plan.varied).get(name), partial(vary, name), wide=True)

        for place, (label, name) in enumerate(zip(("Setting", "And"), [*names, ""], strict=False)):
            add(place, label, name)

    def _repeats(self) -> None:
        def validates(wanted: bool) -> bool:
            return self.plan.validates == wanted

        with box("chips") as kinds:
            for text, wanted in {"Many seeds": False, "Cross-validation": True}.items():
                choice(self.controls, text, partial(validates, wanted), partial(self._revise, validates=wanted))
        self.controls.follow(kinds, lambda: kinds.set_visibility(self.plan.bench == "networks"))
        seeds = About("Seeds", "How many times each is run, from the seeds 1, 2, 3 and so on.")
        folds = About("Folds", "The parts that are each held out once; loo leaves out one row at a time.")
        for about, name in ((seeds, "seeds"), (folds, "folds")):
            self._text(about, name, partial(validates, name == "folds"))

    def _text(self, about: About, name: str, shown: Callable[[], bool]) -> None:
        control(
            self.controls, about, lambda: getattr(self.plan, name), lambda text: self._revise(**{name: text}), shown
        )

    def _shared(self) -> None:
        def add(name: str, about: About) -> None:
            def read() -> Any:
                values = {getattr(learner, name, None) for learner in self.plan.learners}
                return values.pop() if len(values) == 1 else None

            async def write(text: str) -> None:
                others = {own: value for own, value in self.plan.shared.items() if own != name}
                await self._revise(shared=others | ({name: text} if text.strip() or name == target else {}))

            control(self.controls, about, read, write)

        length, target = SHARED[self.plan.bench]
        add(length, About(length.capitalize(), "The length of every run.", unset="as planned"))
        add(
            target,
            About(
                f"Target {target.removeprefix('target_')}",
                "A run that gets there stops, and is a success.",
                unset="none",
            ),
        )

    def _start_button(self) -> None:
        async def start() -> None:
            await self.controls.attempt(self.board.start(self.plan), error)

        async def cancel() -> None:
            await self.controls.attempt(self.board.stop(), error)

        row, error = box("chips"), complaint()
        with row:
            go, stop = button("Run", start, "chip primary"), button("Cancel", cancel, help="What has finished is kept")

        def update() -> None:
            go.visible, stop.visible = not self.board.running, bool(self.board.running)

        self.controls.follow(row, update)
