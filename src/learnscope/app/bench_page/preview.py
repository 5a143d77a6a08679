"""A table's first rows, under what was understood of each column."""

from nicegui import ui

from learnscope.app.controls.widgets import box, button
from learnscope.core.numbers import show
from learnscope.data.dataset import Dataset
from learnscope.data.reading import column_names
from learnscope.data.table import Table

MOST_ROWS, MOST_COLUMNS = 8, 30


def show_preview(name: str, table: Table, data: Dataset | None) -> None:
    """`data` is None if the table cannot be used as it is understood now."""
    names = column_names(table)
    shown = [*range(min(len(names), MOST_COLUMNS) - 1), len(names) - 1]
    with ui.dialog(value=True).props("transition-duration=0") as dialog, box("card sheet"):
        ui.label(f"{name}: {data.summary}" if data else name).classes("title")
        with box("preview").props("tabindex=0").style(f"--rows: {2 + min(MOST_ROWS, len(table.lines))}"):
            for index in shown:
                role = _role(names[index], data)
                ui.label(names[index]).classes("heading")
                ui.label(role).classes("role")
                for cell in table.columns[index][:MOST_ROWS]:
                    ui.label(cell if isinstance(cell, str) else show(cell, 6)).classes("remark" * (role == "left out"))
        unseen = [f"{len(names) - len(shown):,} columns before the last are not shown."] * (len(names) > len(shown))
        ui.label("\n".join([*unseen, *(data.notes if data else table.notes)[:MOST_COLUMNS]])).classes("remark")
        with box("chips"):
            button("Close", dialog.close)
    dialog.on("hide", dialog.delete)


def _role(name: str, data: Dataset | None) -> str:
    if data is None:
        return ""
    if name in data.target_names:
        return "target, classes" if data.classes else "target, numbers"
    if name not in data.columns:
        return "left out"
    return "input, text" if data.columns[name] else "input"
