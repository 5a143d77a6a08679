"""The row beneath the curve: moments to jump to, ghosts to return to, and a second run to compare with."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from nicegui import ui

from learnscope.app.controls.desk import Desk
from learnscope.app.controls.widgets import box, button, complaint
from learnscope.app.state import comparing
from learnscope.core.learner import Learner
from learnscope.lab.chronicle import Chronicle
from learnscope.views.history import ghost_name, ghost_story

Extras = dict[str, Callable[[], Awaitable[None]]]  # further links, by their text


def history_bar(desk: Desk, models: dict[str, type[Learner]], extras: Extras) -> None:
    bench, bar, error = desk.bench, box("history"), complaint()

    def link(text: str, job: Any, help: str, keys: str = "") -> ui.element:
        element = button(text, lambda: desk.attempt(bench.do(job), error), "plain link", help)
        return element.props(f"aria-keyshortcuts={keys}") if keys else element

    def return_to(number: int) -> None:
        if number < len(bench.run.ghost_timelines):  # the run may have been replaced since the link was shown
            bench.player.return_to(number)

    def ghost_links() -> None:
        for number, ghost in enumerate(bench.run.ghost_timelines):
            story = " ".join(ghost_story(Chronicle.of(ghost), Chronicle.of(bench.run.timeline)))
            link(ghost_name(number).capitalize(), partial(return_to, number), f"Return to it. {story}")

    def comparison() -> None:
        if bench.rival_setup:
            link("Swap A and B", partial(comparing.swap, bench), "The controls are those of run A")
            link("Close B", partial(comparing.end, bench), "“Previous run” brings it back")
            return
        offers = {"A copy of this run": None} | {
            m.title: name for name, m in models.items() if name != bench.setup.model and bench.allows("model")
        }
        opener = button("Compare with ▾", classes="plain link", help="A second run beside this one, in lockstep")
        with opener.props("aria-haspopup=true"), ui.menu().props("transition-duration=0"):
            for title, model in offers.items():
                job = partial(bench.do, partial(comparing.begin, bench, model))
                ui.menu_item(title, lambda job=job: desk.attempt(job(), error)).props("dense")

    def update() -> None:
        hint.visible = start.visible = bench.run.has_history
        hint.visible &= not (bench.run.ghost_timelines or bench.rival_setup)  # their links need its room
        best.visible = bench.run.has_history and "test_error" in bench.moment.metrics
        end.visible = bench.run.steps < bench.run.timeline.last_step

    with bar:
        hint = ui.label("Drag the curve to go back.")
        start = link("Start", lambda: bench.player.go_to(0), "Go back to the start, and keep the future (Home)", "Home")
        best = link("Best test epoch", bench.player.go_to_best, "Go to the lowest test error that was recorded")
        end = link(
            "End", lambda: bench.player.go_to(bench.run.timeline.last_step), "Go to the furthest moment (End)", "End"
        )
        desk.rebuild(lambda: bench.run.ghost_timelines, ghost_links, "links")
        desk.rebuild(lambda: (bench.rival_setup is None, bench.setup.model), comparison, "links push")
        for text, action in extras.items():
            button(text, lambda action=action: desk.attempt(action(), error), "plain link")  # type: ignore[misc]
    desk.follow(bar, update)
