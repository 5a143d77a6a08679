"""`learnscope export`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from learnscope.cli.flags import many
from learnscope.export import files
from learnscope.lab.storage import load

VIEW = """What to draw: picture, curve, diagram, or any view of the lab, such as hidden-space or contours.
For CSV: curve, weights or population. Unless given, the picture with its usual views, and the curve."""


def export(
    run: Annotated[Path, Parameter(help="A saved run.")],
    out: Annotated[Path, Parameter(help="Ends in .png, .svg, .pdf, .gif, .html, .csv or .py.")],
    /,
    *,
    view: Annotated[list[str] | None, many(" ".join(VIEW.split()))] = None,
    hide: Annotated[list[str] | None, many("Usual views to leave out, such as grid or curve.")] = None,
    axes: Annotated[tuple[str, str] | None, many("Two inputs or variables: names, or numbers from 1.")] = None,
    window: Annotated[
        tuple[float, float, float, float] | None, many("The part of the plane: LEFT RIGHT BOTTOM TOP.")
    ] = None,
    frames: Annotated[int | None, Parameter(help="Of a GIF or a replay; at most 200.")] = None,
) -> None:
    files.kind_of(out)
    files.export(load(run), out, view=view, hide=hide, axes=axes, window=window, frames=frames)
