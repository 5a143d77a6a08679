"""`learnscope data`, and the flags that say how to read a file."""

from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

from learnscope.cli.flags import Json, many
from learnscope.cli.report import note, print_result
from learnscope.core.errors import InputError, unknown
from learnscope.data.dataset import Dataset
from learnscope.data.generators import SOURCES, dataset
from learnscope.data.reading import read_data

REPEATED = Parameter(negative=False, json_list=False, allow_leading_hyphen=True)
Target = Annotated[
    list[str] | None, REPEATED, Parameter(help="The column to learn: a name or a number from 1. Repeatable.")
]
Ignore = Annotated[list[str] | None, REPEATED, Parameter(help="A column to leave out. Repeatable.")]
Classes = Annotated[list[str] | None, many("Keep only these classes.")]
Task = Annotated[str | None, Parameter(help="classification or regression. Unless given, the target tells.")]


def named_data(name: str, generating: dict[str, Any], **reading: Any) -> Dataset:
    """A file, or else built-in data."""
    reading = {flag: value for flag, value in reading.items() if value}
    if Path(name).is_file() or Path(name).suffix or Path(name).parent != Path():
        if generating:
            raise InputError("--size, --noise and their like apply to built-in data, not to a file.")
        return read_data(name, **reading)
    if name.lower() not in SOURCES:
        raise unknown("file or data set", name, SOURCES)
    if reading:
        raise InputError("--target, --ignore, --classes and --task apply to a file, not to built-in data.")
    if unused := [flag for flag in generating if flag not in SOURCES[name.lower()].takes]:
        raise InputError(f"The data set {name} has no {unused[0]} to set.")
    return dataset(name, **generating)


def describe(
    file: str,
    /,
    *,
    target: Target = None,
    ignore: Ignore = None,
    classes: Classes = None,
    task: Task = None,
    json: Json = False,
) -> None:
    data = named_data(file, {}, target=target, ignore=ignore, classes=classes, task=task)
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
