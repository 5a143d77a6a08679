"""The drawing tools, above the picture."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from nicegui import ui

from learnscope.app.controls.desk import Desk
from learnscope.app.controls.export_menu import sample_downloads
from learnscope.app.controls.widgets import box, button, choice, complaint, set_attribute
from learnscope.app.state import drawing
from learnscope.views.palette import class_color

MOST_CLASS_BUTTONS = 26


def pen_bar(desk: Desk) -> None:
    bench = desk.bench

    def key() -> Any:
        return bench.is_drawing and (bench.run.problem.train.classes, bench.run.problem.train.task)

    desk.rebuild(key, lambda: _tools(desk) if bench.is_drawing else None, "chips pen")


def _tools(desk: Desk) -> None:
    bench, train = desk.bench, desk.bench.run.problem.train

    def pick(text: str, field: str, value: Any) -> ui.element:
        async def choose() -> None:
            bench.pen = replace(bench.pen, **{field: value})

        return choice(desk, text, lambda: getattr(bench.pen, field) == value, choose)

    def action(text: str, job: Callable[..., None], help: str) -> ui.element:
        return button(text, lambda: desk.attempt(bench.do(partial(job, bench)), error), help=help)

    with box("chips"):
        for tool, help in drawing.TOOLS.items():
            set_attribute(pick(tool.capitalize(), "tool", tool), "title", help)
    with box("chips"):
        for label, name in enumerate((train.classes or ())[:MOST_CLASS_BUTTONS]):
            with pick("", "label", label).classes("swatch").style(f"--class: {class_color(label)}"):
                ui.label(str(name))
        if train.classes:
            action("+ Class", drawing.add_class, "Add a class. The network starts anew.")
    with box("chips"):
        pick("Training", "is_test", False)
        pick("Test", "is_test", True)
    with box("chips"):
        undo = action("Undo", drawing.undo, "Take back the last stroke (Ctrl Z)").props("aria-keyshortcuts=Control+z")
        blank = "Begin with an empty sheet. “Previous run” brings this one back."
        action("Blank", drawing.begin_blank, blank)
        action("Function", partial(drawing.begin_blank, of_function=True), "Draw the samples of a one-input function")
        button("Save CSV", partial(_save_csv, desk), help="Download the points; test points go in a second file")
        pick("Done", "tool", "")
    error = complaint()
    desk.follow(undo, lambda: set_attribute(undo, "aria-disabled", not getattr(bench.setup.source, "before", None)))


def _save_csv(desk: Desk) -> None:
    for name, content in sample_downloads(desk.bench).values():
        ui.download.content(content(), name, "text/csv")
