"""The last step phase by phase, the source of its rule, and a table of the last few."""

from typing import Any

import numpy as np

from learnscope.core.learner import Moment
from learnscope.core.notation import vector
from learnscope.core.numbers import show, subscript
from learnscope.core.scene import Block
from learnscope.views.look import Look

MOST_COPIED = 100  # numbers of one vector


def this_step(moment: Moment, look: Look) -> list[Block]:
    if look.step_phase is None:
        name = moment.learner.step_name
        hint = f"Press “+ {name.capitalize()}” or →, pause, or slow down, to follow one {name} through the arithmetic."
        return [Block("note", "", ((hint,),))]
    return [Block("markup", "", (("".join(card.html for card in look.step_phase.cards),),))]


def rule_code(moment: Moment, look: Look) -> list[Block]:
    phases = look.step.phases if look.step else ()
    return [Block("code", f"{k} {phase.name}", ((phase.code,),)) for k, phase in enumerate(phases, 1) if phase.rules]


def step_table(moment: Moment, look: Look) -> list[Block]:
    """To be read, and once more to be copied into a spreadsheet: a number in each cell, with all its digits."""
    if not look.steps:
        return [Block("note", "", ((f"Each {moment.learner.step_name} that you take gets a row here.",),))]
    rows = [look.following(step).row for step in look.steps]
    rows = [row for row in rows if row.keys() == rows[-1].keys()]  # another phase has other columns
    first = int(moment.clock.step) - len(rows) + 1
    shown = [(f"{number:,}", *map(_readable, row.values())) for number, row in enumerate(rows, first)]
    spread = [_spread({"step": str(number)} | row) for number, row in enumerate(rows, first)]
    heading = tuple(dict.fromkeys(name for row in spread for name in row))
    copied = [tuple(row.get(name, "") for name in heading) for row in spread]
    return [Block("grid", "", (("step", *rows[-1]), *shown)), Block("clipping", "", (heading, *copied))]


def _readable(cell: Any) -> str:
    return cell if isinstance(cell, str) else vector(cell) if np.ndim(cell) else show(cell)


def _spread(row: dict[str, Any]) -> dict[str, str]:
    """A neuron's weights begin with its bias, w₀."""
    cells = {}
    for name, cell in row.items():
        if np.ndim(cell) == 0:
            cells[name] = cell if isinstance(cell, str) else f"{cell + 0:.15g}"
            continue
        first = 0 if name in ("w", "Δw") and "ξ" in row else 1
        cells |= {name + subscript(k): f"{number + 0:.15g}" for k, number in enumerate(cell[:MOST_COPIED], first)}
    return cells
