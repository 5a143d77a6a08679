"""Prints docs/settings.md from the settings' declarations: python scripts/settings_reference.py > docs/settings.md"""

import sys

from learnscope.core.numbers import as_typed
from learnscope.data.generators import Recipe
from learnscope.data.prepared import Preparation
from learnscope.lab.learners import NETWORKS, SCHEMES

HEAD = """# Settings

Each is an argument in Python, a flag in the shell (`learning_rate` is `--learning-rate`) and a control in the lab. ↻
marks those that may change in mid-run. `scripts/settings_reference.py` writes this page.
"""


def row(declaration):
    about = declaration.about
    default = (about.unset or "auto") if declaration.default is None else as_typed(declaration.default)
    if declaration.name == "scaling_range":
        default = " ".join(map(as_typed, declaration.default))
    label = " ".join(filter(None, [about.label, about.symbol, "↻" * about.live]))
    cells = (f"`{declaration.name}`", label, default, declaration.expects, about.help)
    return "| " + " | ".join(cell.replace("|", r"\|").replace("*", r"\*") for cell in cells) + " |"


def table(title, rows):
    return "\n".join(
        [f"\n## {title}\n", "| Setting | In the lab | Default | Takes | Meaning |", "|---|---|---|---|---|", *rows, ""]
    )


def family(title, learners):
    """What all of them declare alike stands once."""
    rows = {learner: list(map(row, learner.declarations())) for learner in learners.values()}
    shared = [line for line in next(iter(rows.values())) if sum(line in own for own in rows.values()) >= len(rows) - 1]
    yield table(title, shared)
    for learner, own in rows.items():
        lacking = [line.split()[1] for line in shared if not any(other.split()[1] == line.split()[1] for other in own)]
        heading = f"{learner.title}: `{learner.__name__}`, `{learner.name}`"
        lines = [line for line in own if line not in shared]
        yield (table(heading, lines) if lines else f"\n## {heading}\n") + (
            f"\nIt has no {', '.join(lacking)}.\n" * bool(lacking)
        )


def page():
    parts = [HEAD, *family("Every network", NETWORKS), *family("Every genetic algorithm", SCHEMES)]
    parts += [table("Options of `Run` for a network", map(row, Preparation.declarations()))]
    return "".join([*parts, table("Generated data", map(row, Recipe.declarations()))])


if __name__ == "__main__":
    sys.stdout.buffer.write(page().encode())
