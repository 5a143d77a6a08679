"""A run as a file of the kind that its name's ending asks for."""

import os
from collections import deque
from dataclasses import replace
from pathlib import Path
from typing import Any

from learnscope.core.disk import writable, write_atomically
from learnscope.core.errors import InputError, checked_count, quoted, unknown
from learnscope.export import animation, replay
from learnscope.export.figures import FIGURE_FORMATS, FigureFormat, figure_bytes
from learnscope.export.film import MOST_FRAMES, film
from learnscope.export.script import script
from learnscope.export.selection import Names, Selection, listed, select
from learnscope.export.tables import tables_of
from learnscope.lab.chronicle import Chronicle
from learnscope.lab.run import Run

_SEEING = ("view", "hide", "axes", "window")
OPTIONS: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(map(str, FIGURE_FORMATS), _SEEING),
    "gif": (*_SEEING, "frames"),
    "html": (*_SEEING, "frames"),
    "csv": ("view",),
    "py": (),
}
TRAIL_FRAMES = 60


def kind_of(path: str | os.PathLike[str]) -> str:
    """Refuses a file that cannot be made, before any time is spent."""
    writable(path)
    if (kind := Path(path).suffix.lower().removeprefix(".")) not in OPTIONS:
        *most, last = (f".{own}" for own in OPTIONS)
        raise InputError(
            f"An export's name ends in {', '.join(most)} or {last}, but {quoted(Path(path).name)} does not."
        )
    return kind


def export(run: Run, path: str | os.PathLike[str], **options: Any) -> None:
    """The options are those of `Run.export`."""
    kind, given = kind_of(path), {name: value for name, value in options.items() if value is not None}
    if stray := [name for name in given if name not in OPTIONS[kind]]:
        raise InputError(f"{stray[0]} does not apply to a .{kind} file.")
    if kind == "py":
        content = script(run).encode()
    elif kind == "csv":
        content = table_bytes(run, given.get("view"))
    else:
        frames = given.pop("frames", None)
        content = shown_bytes(run, select(run.moment(), **given), kind, frames)
    write_atomically(path, content)


def table_bytes(run: Run, view: Names) -> bytes:
    tables, (name, *others) = tables_of(run), listed(view) or ["curve"]
    if others:
        raise InputError(f"A CSV file holds one table: {' or '.join(tables)}.")
    if name.lower() not in tables:
        raise unknown(f"{run.learner.name} table", name, tables)
    return tables[name.lower()](run).encode()


def shown_bytes(run: Run, selection: Selection, kind: str, frames: int | None = None) -> bytes:
    """A figure, a GIF or a replay."""
    if frames is not None and not 2 <= checked_count("frames", frames) <= MOST_FRAMES:
        raise InputError(f"frames must be from 2 to {MOST_FRAMES}, not {frames:,}.")
    if kind in FIGURE_FORMATS:
        return _figure(run, selection, kind)
    if kind == "html":
        return replay.replay_html(run, selection.look, frames or replay.USUAL_FRAMES).encode()
    return animation.gif_bytes(run, selection, frames or animation.USUAL_FRAMES)


def _figure(run: Run, selection: Selection, format: FigureFormat) -> bytes:
    look = replace(selection.look, chronicle=Chronicle.of(run.timeline))
    if selection.needs_past and not look.past:
        ((_, last),) = deque(film(run, look, TRAIL_FRAMES), maxlen=1)
        look = replace(look, past=last.past)
    return figure_bytes(selection.scenes(run.moment(), look), format)
