"""Text for figures: fonts that have its letters, its width, and lines that fit."""

import unicodedata
from functools import cache, lru_cache

from matplotlib.font_manager import FontProperties, fontManager, get_font
from matplotlib.textpath import text_to_path

FAMILY = "DejaVu Sans"  # it comes with Matplotlib, and has Latin, Greek, Cyrillic and the signs of formulas
MOST_LETTERS = 200


def printable(text: str) -> str:
    """Control characters have no shape, and would spoil an SVG file."""
    return "".join(" " if unicodedata.category(letter) in ("Cc", "Cs", "Cn") else letter for letter in text)


def families_for(text: str) -> list[str]:
    """The usual font, and after it installed ones for the letters that it lacks."""
    return [*dict.fromkeys([FAMILY, *(_family_with(letter) for letter in text if not letter.isascii())]), "sans-serif"]


@cache
def _family_with(letter: str) -> str:
    upright = (font for font in fontManager.ttflist if font.style == "normal" and font.weight == 400)
    for font in sorted(upright, key=lambda font: (font.name != FAMILY, "Sans" not in font.name, font.name)):
        if not font.name.startswith("Last Resort") and ord(letter) in _letters_of(font.fname):
            return font.name
    return FAMILY


@cache
def _letters_of(path: str) -> frozenset[int]:
    try:
        return frozenset(get_font(path).get_charmap())
    except (OSError, RuntimeError):  # it was removed since Matplotlib listed it
        return frozenset()


@lru_cache(maxsize=4096)
def width_of(text: str, size: float = 11) -> float:
    font = FontProperties(family=families_for(text := printable(text)), size=size)
    return float(text_to_path.get_text_width_height_descent(text, font, ismath=False)[0]) if text else 0.0


def fitted(text: str, room: float, size: float = 11) -> str:
    shown = text[:MOST_LETTERS]
    while len(shown) > 1 and (width := width_of(shown, size)) > room:
        shown = shown[: max(0, min(len(shown) - 2, int(len(shown) * room / width)))] + "…"
    return shown


def wrapped(text: str, room: float, size: float = 11) -> list[str]:
    lines: list[str] = []
    for word in text.split():
        if lines and width_of(joined := f"{lines[-1]} {word}", size) <= room:
            lines[-1] = joined
        else:
            lines.append(fitted(word, room, size))
    return lines
