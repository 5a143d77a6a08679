"""The Export menu: a general one, and the one for what a bench shows."""

import asyncio
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from itertools import groupby
from pathlib import PurePath

from nicegui import ui

from learnscope.app.controls.desk import Desk
from learnscope.app.controls.widgets import box, button, complaint, set_attribute
from learnscope.app.hosting.darkroom import develop
from learnscope.app.state.bench import Bench
from learnscope.app.state.setups import Generated, NetworkWeights
from learnscope.core.errors import InputError
from learnscope.data.prepared import Prepared
from learnscope.data.writing import dataset_csv
from learnscope.export.figures import FIGURE_FORMATS
from learnscope.export.files import shown_bytes, table_bytes
from learnscope.export.script import script
from learnscope.export.selection import Selection, panels_on
from learnscope.export.tables import tables_of
from learnscope.lab.run import Run
from learnscope.views.panels import PANELS

Downloads = Mapping[str, tuple[str, Callable[[], bytes]]]  # title -> the file's name, and what makes its content


def export_menu(downloads: Downloads) -> None:
    """A row for each title, with a button that names the file's kind. "Curve: PNG" and "Curve: SVG" share a row.

    Files are made on a thread of their own. An InputError is shown in the menu.
    """
    client, under_way = ui.context.client, set[str]()

    async def download(title: str) -> None:
        if title in under_way:
            return
        name, make = downloads[title]
        under_way.add(title)
        error.text, caption.text = "", "Exporting…"
        try:
            content = await asyncio.to_thread(make)
        except InputError as trouble:
            error.text = str(trouble)
            menu.open()
        else:
            client.download(content, name)
        finally:
            under_way.remove(title)
            caption.text = "Exporting…" if under_way else "Export ▾"

    with button("", help="Figures, films, tables and scripts").props("aria-haspopup=true"):
        caption = ui.label("Export ▾")
        with ui.menu().props("transition-duration=0").classes("exports") as menu:
            for row, titles in groupby(downloads, lambda title: title.partition(": ")[0]):
                ui.label(row)
                with box("chips"):
                    for title in titles:
                        chip = button(PurePath(downloads[title][0]).suffix[1:].upper(), partial(download, title))
                        set_attribute(chip.on("click", menu.close, args=[]), "aria-label", title)
            error = complaint()


def bench_exports(desk: Desk) -> None:
    desk.rebuild(lambda: _names(desk.bench), lambda: export_menu(_downloads(desk.bench)), "")


def _names(bench: Bench) -> list[str]:
    return [name for name, _ in _downloads(bench).values()]


def _downloads(bench: Bench) -> Downloads:
    model, moment = bench.setup.model, bench.moment
    pictures = panels_on(moment, replace(bench.look, rival=moment if bench.player.errands.rival else None))[:-1]
    parts = [name for name in (*pictures, "curve", "diagram") if PANELS[name].applies(moment)]
    titles = {"picture": "Picture", "rival": "Picture of B", "curve": "Curve"}
    downloads: dict[str, tuple[str, Callable[[], bytes]]] = {}
    for part in (None, *parts):
        row = "All on the stage" if part is None else titles.get(part) or PANELS[part].title
        stem = f"{model} {part or ''}".strip().replace(" ", "-")
        for kind in FIGURE_FORMATS:
            downloads[f"{row}: {kind.upper()}"] = (f"{stem}.{kind}", partial(_shown, bench, kind, part))
    downloads["Film of the run"] = (f"{model}.gif", partial(_shown, bench, "gif"))
    downloads["Replay with a slider"] = (f"{model}.html", partial(_shown, bench, "html"))
    for table in tables_of(bench.run):
        downloads[f"{table.capitalize()} as a table"] = (f"{model}-{table}.csv", partial(_table, bench, table))
    downloads |= sample_downloads(bench)
    downloads["Script that repeats it"] = (f"{model}_run.py", partial(_script, bench))
    return downloads


def sample_downloads(bench: Bench) -> Downloads:
    def content(part: str) -> bytes:
        return dataset_csv(getattr(bench.run.problem, part)).encode("utf-8-sig")

    parts = {"train": ("Training data", "points.csv"), "test": ("Test data", "test-points.csv")}
    return {
        title: (name, partial(content, part))
        for part, (title, name) in parts.items()
        if isinstance(bench.run.problem, Prepared) and len(getattr(bench.run.problem, part))
    }


def _on_screen(bench: Bench) -> tuple[Run, Selection]:
    """Copies, so that the run may play on."""

    def copied() -> tuple[Run, Selection]:
        seen, rival = bench.player.snapshot(), bench.player.errands.rival
        look = replace(bench.look, past=seen.past, ghosts=seen.ghosts, rival=seen.rival, selected=None, weight=None)
        look = replace(
            look, unfinished=None, rival_views=bench.switches.views_of(seen.rival) if seen.rival else frozenset()
        )
        return bench.run.branch(), Selection(panels_on(seen.moment, look), look, rival.branch() if rival else None)

    return asyncio.run(bench.player.do(copied))


def _shown(bench: Bench, kind: str, part: str | None = None) -> bytes:
    run, selection = _on_screen(bench)
    make = partial(shown_bytes, run, selection._replace(panels=(part,)) if part else selection, kind)
    return develop(make) if bench.player.turns else make()


def _table(bench: Bench, table: str) -> bytes:
    return table_bytes(_on_screen(bench)[0], table)


def _script(bench: Bench) -> bytes:
    source = bench.setup.source
    data = source.data if isinstance(source, NetworkWeights) else source
    return script(_on_screen(bench)[0], data.recipe if isinstance(data, Generated) else None).encode()
