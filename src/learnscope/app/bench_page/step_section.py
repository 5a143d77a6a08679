"""The last step: a button for each phase, its formulas, and the code behind them."""

from dataclasses import replace
from functools import partial

from nicegui import html, ui

from learnscope.app.controls.desk import Desk
from learnscope.app.controls.widgets import box, button, choice, panel
from learnscope.core.explanation import Explanation
from learnscope.views.wheel import has_wheel


def step_section(desk: Desk) -> None:
    bench = desk.bench

    def step() -> Explanation | None:
        return next(reversed(bench.player.errands.steps), None)

    def phases() -> list[str]:
        return [phase.name for phase in told.phases] if (told := step()) else []

    def phase_buttons() -> None:
        for number, name in enumerate(names := phases()):
            choice(
                desk, f"{number + 1} {name}", partial(is_shown, number, len(names)), partial(bench.see, phase=number)
            )

    def is_shown(number: int, count: int) -> bool:
        return bench.look.phase % count == number

    def update() -> None:
        told, table.visible = step(), not bench.setup.by_hand
        heading.text, code.visible = told.title if told else f"This {bench.run.learner.step_name}", told is not None

    with html.h2():
        heading = ui.label()
    desk.rebuild(phases, phase_buttons, "chips step-phases")
    wheel = panel("wheel")
    desk.follow(
        wheel, lambda: wheel.set_visibility(has_wheel(replace(bench.look, steps=(told,) if (told := step()) else ())))
    )
    panel("step")
    with box("links"):
        code = button(
            "Show the code", partial(_show_code, desk), "plain link", "The source that computed these numbers"
        )
        table = choice(
            desk, "Table of steps", lambda: bench.shows_steps, partial(bench.toggle, "steps"), classes="plain link"
        )
    desk.follow(code, update)


def _show_code(desk: Desk) -> None:
    with desk.dialogs.clear(), ui.dialog(value=True) as dialog, box("card sheet"):
        with box("chips"):
            ui.label("The code that took this step").classes("title")
            button("Close", dialog.close, "chip push")
        ui.label("Numba compiles these very functions, for one step and for ten million.").classes("remark")
        panel("code")
