"""Formulas are written once, and shown as text in a terminal or as MathML on a page."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from xml.etree.ElementTree import Element, tostring

from learnscope.core.numbers import factor, show

MOST_TERMS = 3
_LOWERED = "₀₁₂₃₄₅₆₇₈₉ᵢⱼₖᵣ"
_RAISED = str.maketrans(_LOWERED, "0123456789ijkr")

# From what is readable as text to LaTeX, in this order. A minus without blanks around it is a sign, and stays.
_TO_LATEX = (
    (r"(?<=\d)e(−?\d+)", r"{\\times}10^{\1}"),
    (r"(?<![\\A-Za-z])[A-Za-z]{3,}", r"\\text{\g<0>}"),
    (f"[{_LOWERED}]+", lambda lowered: f"_{{{lowered[0].translate(_RAISED)}}}"),
    (" − ", " - "),
    (" / ", r"\\,/\\,"),
    *{"²": "^{2}", "·": r"\\cdot ", "←": r"\\leftarrow ", "→": r"\\to ", "±": r"\\pm ", "≥": r"\\geq "}.items(),
    *{"≤": r"\\leq ", "Σ": r"\\sum ", "Δ": r"\\mathrm{Δ}", ";": r",\\quad "}.items(),
    (r"(?<=[\w)}′]) (?=[^\W\d]|[(\[‖]|\\text|\\mathrm)", r"\\,"),
)
_BREAKS_BEFORE = ("&#x0003D;", "&#x0002B;", "&#x02212;")  # =, + and −


class Math(str):
    r"""A formula as it reads in plain text, such as "ξ = Σ wᵢ xᵢ", never with a user's words in it.

    It may also hold LaTeX's `\frac{a}{b}`, `^{...}`, `_{...}` and `\mathbf{...}`. Three letters or more are a
    word and stand upright, and a semicolon sets two formulas side by side.
    """

    @property
    def text(self) -> str:
        text = re.sub(r"\\mathbf\{([^{}]*)\}", r"\1", self)
        text = re.sub(r"\be\^\{([^{}]*)\}", r"exp(\1)", text)
        text = re.sub(r"([_^])\{([^{}]*)\}", lambda script: script[1] + _bracketed(script[2]), text)
        while (plain := re.sub(r"\\frac\{([^{}]*)\}\{([^{}]*)\}", _quotient, text)) != text:
            text = plain
        return text.replace(";", ",")

    @property
    def mathml(self) -> str:
        return _mathml(self)


def _bracketed(term: str) -> str:
    return f"({term})" if " " in re.sub(r"\([^()]*\)|‖[^‖]*‖", "", term) else term


def _quotient(fraction: re.Match[str]) -> str:
    return f"{_bracketed(fraction[1])} / {_bracketed(fraction[2])}"


@lru_cache(maxsize=256)
def _mathml(formula: str) -> str:
    """Browsers do not break a `<math>` element across lines, so there is one for each term."""
    from latex2mathml.converter import convert_to_element

    for pattern, replacement in _TO_LATEX:
        formula = re.sub(pattern, replacement, formula)  # type: ignore[call-overload]
    terms, before = [Element("math")], ""
    for part in convert_to_element(formula)[0]:
        if part.text in _BREAKS_BEFORE:
            part.set("form", "infix")
        if len(terms[-1]) and (part.text in _BREAKS_BEFORE or before == "&#x0002C;"):
            terms.append(Element("math"))
        terms[-1].append(part)
        before = part.text or ""
    return "<wbr>".join(tostring(term, "unicode") for term in terms).replace("&amp;", "&")


def worked(formula: str, numbers: str, result: float | str) -> tuple[Math, Math]:
    """A formula, and beneath it the same with a step's numbers and what they come to."""
    return Math(formula), Math(f"= {numbers} = {bold(result)}")


def bold(result: float | str) -> str:
    return rf"\mathbf{{{result if isinstance(result, str) else show(result)}}}"


def vector(numbers: Iterable[float]) -> str:
    return "(" + ", ".join(shortened([show(number) for number in numbers], 2 * MOST_TERMS)) + ")"


def sum_of_products(left: Iterable[float], right: Iterable[float]) -> str:
    return " + ".join(shortened([f"{factor(a)} · {factor(b)}" for a, b in zip(left, right, strict=True)], 8))


def shortened(terms: Sequence[str], most: int = MOST_TERMS) -> Sequence[str]:
    return terms if len(terms) <= most + 1 else [*terms[:most], "…"]
