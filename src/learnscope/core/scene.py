"""What views return: scenes of plain layers in the data's own units, and tables of text.

A colour is "#rrggbb", or one of the theme's: ink, muted, faint, paper, rim, accent.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from learnscope.core.arrays import Array, Floats

Box = tuple[float, float, float, float]  # left, bottom, right, top
Shape = Literal["circle", "square", "triangle", "diamond", "down", "cross", "plus", "star"]


@dataclass(frozen=True, eq=False)
class Raster:
    pixels: Array  # (rows, columns, 4) RGBA bytes, the top row first
    box: Box


@dataclass(frozen=True, eq=False)
class Tiles:
    """Small framed pictures of equal size."""

    pixels: Array  # (tiles, rows, columns, 4)
    boxes: Floats  # (tiles, 4)


@dataclass(frozen=True, eq=False)
class Facets:
    """Filled quadrangles, painted in order."""

    points: Floats  # (facets, 4, 2)
    pixels: Array  # (facets, 4): their colours


@dataclass(frozen=True, eq=False)
class Lines:
    points: Floats  # (points, 2); a row of NaN lifts the pen
    color: str = "ink"
    width: float = 1.5
    opacity: float = 1.0
    dashed: bool = False
    filled: bool = False  # paint the inside in place of the outline
    arrows: bool = False  # put a head on the end of each stroke


@dataclass(frozen=True, eq=False)
class Links:
    """S-shaped curves between neurons."""

    ends: Floats  # (links, 4): from x, y to x, y
    widths: Floats
    color: str


@dataclass(frozen=True, eq=False)
class Points:
    points: Floats  # (points, 2)
    color: str = "ink"
    shape: Shape = "circle"
    radius: float = 3.6
    hollow: bool = False
    ring: bool = False  # only an outline, to be drawn around other marks
    rim: str = "rim"


@dataclass(frozen=True, eq=False)
class Labels:
    points: Floats
    texts: tuple[str, ...]
    color: str = "muted"
    size: float = 11
    align: Literal["left", "center", "right"] = "center"
    halo: bool = False  # a rim in the paper's colour, to be read over a picture


Layer = Raster | Tiles | Facets | Lines | Links | Points | Labels


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    name: str = ""
    log: bool = False
    whole: bool = False  # ticks only at whole numbers
    ticks: tuple[str, ...] = ()  # the names of categories that lie at 0, 1, 2…, in place of numbers


@dataclass(frozen=True)
class Key:
    """A legend's entry: a mark, or a stroke if it has no shape."""

    label: str
    color: str = "ink"
    shape: Shape | None = None
    hollow: bool = False
    ring: bool = False
    dashed: bool = False


@dataclass(frozen=True)
class ColorBar:
    title: str
    colors: tuple[str, ...]  # from the bottom up
    low: str
    high: str


class Action(NamedTuple):
    """What a gesture asks of the bench."""

    kind: str
    values: tuple[Any, ...]


@dataclass(frozen=True, eq=False)
class Spots:
    """Places that answer the pointer. Each function is given the index of the one that it is on."""

    points: Floats
    tell: Callable[[int], Sequence[str]]
    reach: float = 8  # in pixels
    click: Callable[[int], Action] | None = None
    drag: Callable[[int, Floats], Action] | None = None  # also given where it is dragged to


@dataclass(eq=False)
class Scene:
    """A `plane` is square with a legend, and so is a `lattice`, which has no axes.

    A `chart` fills its place, and a `drawing` does so without axes.
    """

    style: Literal["plane", "lattice", "chart", "drawing"]
    x: Axis
    y: Axis
    summary: str = ""  # for screen readers
    caption: str = ""
    layers: dict[str, Layer] = field(default_factory=dict)  # painted in order
    legend: list[Key] = field(default_factory=list)
    color_bar: ColorBar | None = None
    title: str = ""
    zooms: bool = False
    # These stay on the server. Later spots lie above earlier ones.
    spots: list[Spots] = field(default_factory=list)
    tell: Callable[[Floats], Sequence[str]] | None = None  # of any other point
    click: Callable[[Floats], Action] | None = None
    swipe: Callable[[Floats], Action] | None = None  # given the drag so far, in shares of the plot
    scrub: Callable[[Floats, bool], Action] | None = None  # given where the pointer is, and whether it is still down


@dataclass(frozen=True)
class Block:
    """Text beside the pictures: a `table` of cells, a `grid` with headings, a `card` or a `note` of lines.

    Only the one cell of `markup` is HTML, and that comes from `Card.html`, which escapes all text.
    """

    style: Literal["table", "grid", "card", "note", "figure", "bars", "phases", "code", "markup", "clipping"]
    title: str
    rows: tuple[tuple[str, ...], ...]


@dataclass(frozen=True)
class Tip:
    """What the pointer is on."""

    lines: tuple[str, ...] = ()
    cursor: str = ""


Panel = Scene | list[Block] | Tip
