"""The second painter: any scenes as a PNG, SVG or PDF file for a report or a slide."""

import io
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Literal

from learnscope.core.errors import InputError, quoted
from learnscope.core.scene import Scene

FigureFormat = Literal["png", "svg", "pdf"]
FIGURE_FORMATS: tuple[FigureFormat, ...] = ("png", "svg", "pdf")
DOTS_AN_INCH = 180

_STYLE = {
    "text.parse_math": False,  # a class may be called $x$
    "lines.scale_dashes": False,
    "image.composite_image": False,
    "svg.fonttype": "none",  # text stays text, to be searched and edited
    "svg.hashsalt": "learnscope",
    "pdf.fonttype": 42,
}
_UNDATED: dict[str, dict[str, Any]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}
_ONE_AT_A_TIME = threading.Lock()  # Matplotlib's settings and fonts are shared by all threads


def figure_bytes(scenes: Sequence[Scene], format: FigureFormat) -> bytes:
    """Pictures stand side by side, and charts lie beneath them. The same scenes give the same bytes."""
    if format not in FIGURE_FORMATS:
        raise InputError(f"A figure is png, svg or pdf, not {quoted(format)}.")
    return next(painted([scenes], format, DOTS_AN_INCH))


def painted(versions: Sequence[Sequence[Scene]], format: str, dpi: float) -> Iterator[bytes]:
    """A file for each version of the same scenes, all with the same layout."""
    from learnscope.export.canvas import Canvas
    from learnscope.export.plates import paint_scene, places_for

    if not all(versions):
        raise InputError("There is nothing to draw.")
    with _own_style():
        places, size = places_for(versions)
    for scenes in versions:
        with _own_style():
            canvas, file = Canvas(*size), io.BytesIO()
            for scene, place in zip(scenes, places, strict=True):
                paint_scene(canvas, scene, place)
            canvas.figure.savefig(file, format=format, dpi=dpi, metadata=_UNDATED.get(format))
        yield file.getvalue()


@contextmanager
def _own_style() -> Iterator[None]:
    from matplotlib import style

    with _ONE_AT_A_TIME, style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")  # no font has it
        yield
