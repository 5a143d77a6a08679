"""Formulas are written once, and shown as text in a terminal or as MathML on a page."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import islice
from xml.etree.ElementTree import Element, tostring

import numpy as np

from learnscope.core.arrays import Floats
from learnscope.core.numbers import factor, show

Term = float | Floats
MOST_TERMS = 3
_LOWERED = "₀₁₂₃₄₅₆₇₈₉ᵢⱼₖᵣ"
_RAISED = str.maketrans(_LOWERED, "0123456789ijkr")

# From what is readable as text to LaTeX, in this order. A minus without blanks around it is a sign, and stays.
_TO_LATEX: tuple[tuple[str, str | Callable[[re.Match[str]], str]], ...] = (
    (r"(?<=\d)e(−?\d+)", r"{\\times}10^{\1}"),
    (r"(?<![\\A-Za-z])[A-Za-z]{3,}", r"\\text{\g<0>}"),
    (f"[{_LOWERED}]+", lambda lowered: f"_{{{lowered[0].translate(_RAISED)}}}"),
    (" − ", " - "),
    (" / ", r"\\,/\\,"),
    *{"²": "^{2}", "·": r"\\cdot ", "←": r"\\leftarrow ", "→": r"\\to ", "±": r"\\pm ", "≥": r"\\geq "}.items(),
    *{"≤": r"\\leq ", "Σ": r"\\sum ", "Δ": r"\\mathrm{Δ}", ";": r",\\quad "}.items(),
    (r"(?<=[\w)}′]) (?=[^\W\d]|[(\[‖]|\\text|\\mathrm)", r"\\,"),
)
_COMMA = "&#x0002C;"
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
        formula = re.sub(pattern, replacement, formula)
    terms, before = [Element("math")], ""
    for part in convert_to_element(formula)[0]:
        if part.text in _BREAKS_BEFORE:
            part.set("form", "infix")
        commas = sum(earlier.text == _COMMA for earlier in terms[-1])
        after_comma = before == _COMMA and (commas >= MOST_TERMS or part.tag == "mspace")  # short vectors stay whole
        if len(terms[-1]) and (part.text in _BREAKS_BEFORE or after_comma):
            terms.append(Element("math"))
        terms[-1].append(part)
        before = part.text or ""
    return "<wbr>".join(tostring(term, "unicode") for term in terms).replace("&amp;", "&")


def worked(formula: str, numbers: str, result: Term | str) -> tuple[Math, Math]:
    """A formula, and beneath it the same with a step's numbers and what they come to."""
    return Math(formula), Math(f"= {numbers} = {bold(result)}")


def substituted(formula: str, terms: Mapping[str, Term], result: Term | str) -> tuple[Math, Math]:
    """`worked`, with numbers put in for the symbols on the right of "y = ..." or "y ← ...".

    Products are written with " · ", which is shown only between numbers.
    """

    def number(symbol: re.Match[str]) -> str:
        if isinstance(term := terms[symbol[0]], np.ndarray):
            return vector(term)
        opens = right[: symbol.start()][-1:] in ("", "(") and not right.startswith("²", symbol.end())
        return show(term) if opens else factor(term)

    right = re.split(" [=←] ", formula, maxsplit=1)[1]
    symbols = "|".join(map(re.escape, sorted(terms, key=len, reverse=True)))
    numbers = re.sub(f"(?<![A-Za-z])(?:{symbols})(?![A-Za-z])", number, right)
    return worked(formula.replace(" · ", " "), numbers, result)


def bold(result: Term | str) -> str:
    if isinstance(result, np.ndarray):
        return _listed(map(bold, result))
    return rf"\mathbf{{{result if isinstance(result, str) else show(result)}}}"


def vector(numbers: Iterable[float]) -> str:
    return _listed(map(show, numbers))


def _listed(entries: Iterable[str]) -> str:
    return "(" + ", ".join(shortened(entries, 2 * MOST_TERMS)) + ")"


def sum_of_products(left: Iterable[float], right: Iterable[float]) -> str:
    return " + ".join(shortened((f"{factor(a)} · {factor(b)}" for a, b in zip(left, right, strict=True)), 8))


def shortened(terms: Iterable[str], most: int = MOST_TERMS) -> Sequence[str]:
    first = list(islice(terms, most + 2))
    return first if len(first) <= most + 1 else [*first[:most], "…"]
