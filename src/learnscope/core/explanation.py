"""One step of learning, told with its own numbers."""

import inspect
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from html import escape
from typing import Any, NamedTuple

from learnscope.core.errors import InputError
from learnscope.core.notation import Math
from learnscope.core.numbers import aligned

NOT_TYPESET = "mathjax_ignore tex2jax_ignore"  # classes that keep a notebook from reading dollars in a name as LaTeX


class Focus(NamedTuple):
    """What an explanation follows: a row of one of the arrays of weights, and one weight in it. All count from 0."""

    layer: int
    unit: int
    weight: int | None = None


class Cells(NamedTuple):
    """A small table. Its first row and its first column are headings."""

    rows: tuple[tuple[str, ...], ...]
    lit: frozenset[tuple[int, int]] = frozenset()  # rows and columns
    cuts: tuple[int, ...] = ()  # the columns that have a line before them


@dataclass(frozen=True)
class Card:
    """A formula, and the same formula with the step's numbers in it. A line that is not `Math` is plain text."""

    title: str
    lines: tuple[str, ...] = ()
    cells: Cells | None = None
    is_key: bool = False  # the one that its phase is about

    @property
    def text(self) -> list[str]:
        table = aligned(self.cells.rows).splitlines() if self.cells else []
        return [*table, *(line.text if isinstance(line, Math) else line for line in self.lines)]

    @property
    def html(self) -> str:
        """The lab and notebooks both show this."""
        lines = (
            f'<p class="math">{line.mathml}</p>' if isinstance(line, Math) else f"<p>{escape(line)}</p>"
            for line in self.lines
        )
        table = _table(self.cells) if self.cells else ""
        classes = "step-card key" if self.is_key else "step-card"
        return f'<div class="{classes}"><h3>{escape(self.title)}</h3>{table}{"".join(lines)}</div>'


def _table(cells: Cells) -> str:
    def cell(row: int, column: int) -> str:
        tag = "td" if row and column else "th"
        marks = {"lit": (row, column) in cells.lit, "cut": column in cells.cuts}
        classes = " ".join(name for name, applies in marks.items() if applies)
        return f'<{tag} class="{classes}">{escape(cells.rows[row][column])}</{tag}>'

    rows = ("".join(cell(row, column) for column in range(len(own))) for row, own in enumerate(cells.rows))
    return "<table>" + "".join(f"<tr>{row}</tr>" for row in rows) + "</table>"


class Phase(NamedTuple):
    name: str
    cards: tuple[Card, ...]
    rules: tuple[Callable[..., Any], ...] = ()  # the functions that did this part of the step

    @property
    def code(self) -> str:
        source = "\n\n".join(inspect.getsource(getattr(rule, "py_func", rule)) for rule in self.rules)
        return re.sub(r"  # noqa.*", "", source)


@dataclass(frozen=True, repr=False, eq=False)
class Explanation:
    """Each of its `values` is a field too, so `step.xi` is `step.values["xi"]`."""

    title: str
    phases: tuple[Phase, ...] = ()
    values: dict[str, Any] = field(default_factory=dict)  # what the compiled rule left behind, at full precision
    row: dict[str, Any] = field(default_factory=dict)  # its line in a table of steps: numbers, vectors or text
    focus: Focus | None = None
    retell: Callable[[Focus], "Explanation"] | None = None

    @property
    def cards(self) -> tuple[Card, ...]:
        return tuple(card for phase in self.phases for card in phase.cards)

    @property
    def code(self) -> str:
        """The source of the rule that took this step."""
        return Phase("", (), tuple(dict.fromkeys(rule for phase in self.phases for rule in phase.rules))).code

    def about(self, layer: int = 0, unit: int = 0, weight: int | None = None) -> "Explanation":
        """The same step, following `run.weights[layer][unit][weight]`."""
        if self.retell is None:
            raise InputError("This step has no neurons or units to follow.")
        return self.retell(Focus(layer, unit, weight))

    def __getattr__(self, name: str) -> Any:
        if name not in (values := vars(self).get("values", {})):
            raise AttributeError(f"This step has no value {name!r}, only {', '.join(values)}.")
        return values[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.values]

    def __repr__(self) -> str:
        lines = [self.title]
        for number, phase in enumerate(self.phases, 1):
            lines += ["", f"{number} {phase.name}"]
            for card in phase.cards:
                lines += [f"  {card.title}", *(f"    {line}" for line in card.text)]
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        phases = "".join(
            f"<section><h2>{number} {escape(phase.name)}</h2>{''.join(card.html for card in phase.cards)}</section>"
            for number, phase in enumerate(self.phases, 1)
        )
        opening = f'<div class="learnscope-step {NOT_TYPESET}">'
        return f"<style>{_NOTEBOOK_STYLE}</style>{opening}<header>{escape(self.title)}</header>{phases}</div>"


_NOTEBOOK_STYLE = """
div.learnscope-step {
  display: flex; flex-wrap: wrap; gap: 0 1em;
  header { flex: 1 0 100%; font-weight: 700 }
  section { flex: 1 1 20em; max-width: 34em }
  h2, h3 { margin: 0.5em 0 0.2em !important; font-size: 0.9em !important; opacity: 0.75 }
  p { margin: 0.25em 0 !important; text-align: left !important }
  math { font: 1.05em "STIX Two Math", "Cambria Math", "Latin Modern Math", "DejaVu Math TeX Gyre", math }
  math { math-style: normal }
  [mathvariant="bold"] { font-weight: 700 }
  table { margin: 0.2em 0 !important; table-layout: auto !important }
  tr { background: none !important }
  .step-card { margin: 0.4em 0; padding: 0.1em 0.8em 0.4em; border-radius: 0.5em; background: #8881 }
  .step-card { overflow: auto hidden }
  .key, .lit { background: #5566ee22 }
  .cut { border-left: 2px solid #56e }
}"""
