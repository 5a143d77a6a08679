"""`learnscope data`, and the flags that say how to read a file."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from learnscope.cli.flags import Json, many
from learnscope.cli.report import note, print_result
from learnscope.data.reading import read_data

REPEATED = Parameter(negative=False, json_list=False, allow_leading_hyphen=True)
Target = Annotated[
    list[str] | None, REPEATED, Parameter(help="The column to learn: a name or a number from 1. Repeatable.")
]
Ignore = Annotated[list[str] | None, REPEATED, Parameter(help="A column to leave out. Repeatable.")]
Classes = Annotated[list[str] | None, many("Keep only these classes.")]
Task = Annotated[str | None, Parameter(help="classification or regression. Unless given, the target tells.")]


def describe(
    file: Path,
    /,
    *,
    target: Target = None,
    ignore: Ignore = None,
    classes: Classes = None,
    task: Task = None,
    json: Json = False,
) -> None:
    data = read_data(file, target=target, ignore=ignore or (), classes=classes, task=task)
    result = {
        "rows": len(data),
        "inputs": list(data.columns),
        "targets": list(data.target_names),
        "classes": [str(name) for name in data.classes] if data.classes else None,
        "missing": data.missing,
        "notes": list(data.notes),
    }
    note(() if json else data.notes)
    print_result(result, json, only_in_json=("notes",))
