"""What views return: scenes of plain layers in the data's own units, and tables of text.

A colour is "#rrggbb", or one of the theme's: ink, muted, faint, paper, accent.
"""

from dataclasses import dataclass, field
from typing import Literal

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


@dataclass(frozen=True, eq=False)
class Labels:
    points: Floats
    texts: tuple[str, ...]
    color: str = "muted"
    size: float = 11
    align: Literal["left", "center", "right"] = "center"


Layer = Raster | Tiles | Lines | Links | Points | Labels


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    name: str = ""
    log: bool = False
    whole: bool = False  # ticks only at whole numbers


@dataclass(frozen=True)
class Key:
    """A legend's entry: a mark, or a stroke if it has no shape."""

    label: str
    color: str = "ink"
    shape: Shape | None = None
    hollow: bool = False
    dashed: bool = False


@dataclass(frozen=True)
class ColorBar:
    title: str
    colors: tuple[str, ...]  # from the bottom up
    low: str
    high: str


@dataclass(eq=False)
class Scene:
    """A `plane` is square with its legend beside it, a `chart` fills its place, a `drawing` has no axes."""

    style: Literal["plane", "chart", "drawing"]
    x: Axis
    y: Axis
    summary: str = ""  # for screen readers
    caption: str = ""
    layers: dict[str, Layer] = field(default_factory=dict)  # painted in order
    legend: list[Key] = field(default_factory=list)
    color_bar: ColorBar | None = None


@dataclass(frozen=True)
class Block:
    """Text beside the pictures: a `table` of cells, a `grid` with headings, a `card` or a `note` of lines."""

    style: Literal["table", "grid", "card", "note", "figure", "bars"]
    title: str
    rows: tuple[tuple[str, ...], ...]


Panel = Scene | list[Block]
