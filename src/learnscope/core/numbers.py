"""Numbers and symbols as people read them."""

import math
import re
from collections.abc import Iterable, Sequence

from learnscope.core.errors import InputError, quoted

MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")


def show(number: float, digits: int = 4) -> str:
    """A number with about this many significant digits and a true minus sign. Never "nan"."""
    if not math.isfinite(number):
        return "undefined"
    whole = 10**digits <= abs(number) < 1e9
    text = f"{number:.0f}" if whole else f"{number + 0.0:.{digits}g}"  # + 0.0 turns −0 into 0
    return text.replace("e-0", "e-").replace("e+0", "e").replace("e+", "e").replace("-", "−")


def typed_number(text: str) -> float:
    """A number as people type it, with a decimal point or comma."""
    text = text.strip().replace("−", "-")
    if MAYBE_THOUSANDS.fullmatch(text) and "," in text:
        raise InputError(
            f"The comma in {quoted(text)} may be decimal or may group thousands; write a point, or nothing."
        )
    try:
        return float(text.replace(",", "."))
    except ValueError:
        raise InputError(f"{quoted(text)} is not a number.") from None


def factor(number: float) -> str:
    """A number that can stand in a product: negative ones are put in brackets."""
    return f"({show(number)})" if number < 0 else show(number)


def subscript(number: int) -> str:
    return str(number).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def typeset(name: str) -> str:
    """x1 as x₁, x1^2 as x₁², and any other name as it is."""
    if not re.fullmatch(r"(sin\()?x\d+(\)|\^2|\*x2)?", name):
        return name
    name = name.replace("^2", "²").replace("*", "").replace("sin(", "sin ").removesuffix(")")
    return re.sub(r"[0-9]+", lambda digits: subscript(int(digits[0])), name)


def bit_string(bits: Iterable[Iterable[float]]) -> str:
    """A word of bits for each variable."""
    text = " ".join("".join(str(int(bit)) for bit in word) for word in bits)
    return text if len(text) <= 80 else text[:79] + "…"


def as_typed(value: object) -> str:
    """A setting's value as one word that reads back as the same: layers as 8x8."""
    match value:
        case None:
            return "auto"
        case bool():
            return str(value).lower()
        case float():
            return f"{value:.12g}"
        case tuple():
            separator = "x" if all(isinstance(part, int) for part in value) else " "
            return separator.join(map(as_typed, value)) or "none"
    return str(value)


def as_said(value: object) -> str:
    """A setting's value for a sentence: rounded, and layers as 8-8."""
    if isinstance(value, tuple):
        return "-".join(map(str, value)) or "none"
    return show(value) if isinstance(value, float) else str(value).lower()


def typed_list(text: str) -> list[str]:
    """Values between commas. Where semicolons or blanks alone separate them, a comma is decimal."""
    text = text.strip(" ,")
    if ";" in text:
        parts = text.split(";")
    elif re.search(r"\s", text) and not re.search(r",\s|\s,", text):
        parts = text.split()
    else:
        parts = text.split(",")
    return [part.strip() for part in parts if part.strip()]


def aligned(rows: Iterable[Sequence[str]]) -> str:
    """A table for a terminal."""
    rows = list(rows)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
