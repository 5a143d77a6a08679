"""An experiment's results as a figure or a table."""

from collections.abc import Callable
from html import escape
from typing import cast

from learnscope.core.errors import InputError, quoted, unknown
from learnscope.core.explanation import NOT_TYPESET
from learnscope.export.figures import FIGURE_FORMATS, FigureFormat, figure_bytes
from learnscope.lab.experiments.experiment import Experiment
from learnscope.views.experiments import Angle, offered_scenes, readable


def exporter(suffix: str, view: str | None = None) -> Callable[[Experiment, Angle], bytes]:
    """A figure holds every picture, and a CSV file every run, unless `view` names one picture, or the summary."""
    kind = suffix.lower().removeprefix(".")

    def figure(experiment: Experiment, angle: Angle) -> bytes:
        scenes = offered_scenes(experiment)
        if view is not None and view not in scenes:
            raise unknown("view", view, scenes)
        chosen = [view] if view else list(scenes)[:2]
        return figure_bytes([scenes[name](experiment, angle) for name in chosen], cast(FigureFormat, kind))

    def table(experiment: Experiment, angle: Angle) -> bytes:
        return (experiment.table_csv() if view == "summary" else experiment.runs_csv()).encode()

    if kind == "csv" and view not in (None, "runs", "summary"):
        raise unknown("table", view, ("runs", "summary"))
    if kind not in (*FIGURE_FORMATS, "csv"):
        raise InputError(f"An experiment is written as png, svg, pdf or csv, not {quoted(suffix)}.")
    return table if kind == "csv" else figure


def table_html(experiment: Experiment) -> str:
    header, *rows = ([escape(cell) for cell in row] for row in readable(experiment.table()))
    lines = [
        "".join(f"<th>{cell}</th>" for cell in header),
        *("".join(f"<td>{cell}</td>" for cell in row) for row in rows),
    ]
    return f'<table class="{NOT_TYPESET}">' + "".join(f"<tr>{line}</tr>" for line in lines) + "</table>"
