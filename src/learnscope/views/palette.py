"""Colours and shapes. A class is told by both; the colours are Okabe and Ito's, safe for colour-blind eyes."""

from collections.abc import Sequence

import numpy as np

from learnscope.core.arrays import Array, Floats
from learnscope.core.scene import Shape

ORANGE, BLUE, GREEN, GOLD = "#d55e00", "#0072b2", "#009e73", "#e69f00"
PINK, PURPLE = "#cc79a7", "#8a63c4"
DARK, DARK_GREEN, RED = "#1b2030", "#0b6b2f", "#d0112b"
CLASS_COLORS = (ORANGE, BLUE, GREEN, PINK, GOLD, "#56b4e9", "#8c6d31", "#7f7f7f", "#7b52ab", "#b5ab13")
CLASS_SHAPES: tuple[Shape, ...] = ("square", "circle", "triangle", "diamond", "down", "cross", "plus")
# The light theme, for figures. Pages take theirs from stage/theme.css.
THEME = {
    "ink": "#1b2030",
    "muted": "#545d73",
    "faint": "#dcdfe7",
    "paper": "#ffffff",
    "rim": "#ffffff",
    "accent": "#3a4bc8",
}

# Shades are translucent, so that one picture serves the light theme and the dark.
SIGNED = (f"{ORANGE}85", f"{ORANGE}00", f"{BLUE}00", f"{BLUE}85")
SIGNED_BAR = (f"{ORANGE}85", "#80808000", f"{BLUE}85")
LANDSCAPE = ("#fbf6c8", "#cfe9c6", "#a5d8cf", "#8bbdd8", "#85a3cc", "#7c8cb8")


def class_color(label: int) -> str:
    return CLASS_COLORS[label % len(CLASS_COLORS)]


def class_shape(label: int) -> Shape:
    return CLASS_SHAPES[label % len(CLASS_SHAPES)]


def _bytes(color: str) -> list[int]:
    return list(bytes.fromhex(color[1:].ljust(8, "f")))


def _ramp(colors: Sequence[str], places: Sequence[float]) -> Array:
    """256 pixels, each as one 32-bit number, since those are looked up four times as fast."""
    channels = np.array([_bytes(color) for color in colors]).T
    ramp = np.column_stack([np.interp(np.linspace(0, 1, 256), places, channel) for channel in channels])
    return ramp.round().astype(np.uint8).view(np.uint32).ravel()


_SIGNED = _ramp(SIGNED, (0, 0.4999, 0.5001, 1))
_LANDSCAPE = _ramp(LANDSCAPE, np.linspace(0, 1, len(LANDSCAPE)).tolist())
_CLASSES = np.stack([_ramp((f"{color}00", f"{color}85"), (0, 1)) for color in CLASS_COLORS])


def _levels(shares: Floats) -> Array:
    return np.asarray(np.fmin(np.fmax(shares, 0.0), 1.0) * 255 + 0.5, np.uint8)


def _pixels(packed: Array) -> Array:
    return np.ascontiguousarray(packed)[..., None].view(np.uint8)


def signed_shades(shares: Floats) -> Array:
    """Orange at 0, clear at one half, blue at 1."""
    return _pixels(_SIGNED.take(_levels(shares)))


def class_shades(labels: Array, strengths: Floats) -> Array:
    return _pixels(_CLASSES[labels % len(CLASS_COLORS), _levels(strengths)])


def landscape_shades(shares: Floats) -> Array:
    """Light at 0 and dark at 1; clear where the value is undefined."""
    return _pixels(np.where(np.isfinite(shares), _LANDSCAPE.take(_levels(shares)), 0).astype(np.uint32))


def value_color(share: float) -> str:
    """A solid colour on the scale of `signed_shades`."""
    end = np.array(_bytes(ORANGE if share < 0.5 else BLUE)[:3])
    return "#" + bytes((170 + (end - 170) * abs(2 * share - 1) ** 0.7).astype(np.uint8)).hex()
