"""`learnscope data`, and the flags that say how to read a file."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

from learnscope.cli.flags import Json, many
from learnscope.cli.report import note, print_result
from learnscope.core.errors import InputError, unknown
from learnscope.data.dataset import Dataset
from learnscope.data.generators import SOURCES, dataset
from learnscope.data.reading import read_data, read_test_data, reinterpret

REPEATED = Parameter(negative=False, json_list=False, allow_leading_hyphen=True)
Target = Annotated[
    list[str] | None, REPEATED, Parameter(help="The column to learn: a name or a number from 1. Repeatable.")
]
Ignore = Annotated[list[str] | None, REPEATED, Parameter(help="A column to leave out. Repeatable.")]
Test = Annotated[Path | None, Parameter(help="A file of test data.")]


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class Reading:
    """A command with a parameter of this type has all these flags."""

    target: Target = None
    ignore: Ignore = None
    classes: Annotated[list[str] | None, many("Keep only these classes.")] = None
    task: Annotated[str | None, Parameter(help="classification or regression. Unless given, the target tells.")] = None

    @property
    def given(self) -> dict[str, Any]:
        return {flag: value for flag, value in vars(self).items() if value}

    def data(self, name: str, **generating: Any) -> Dataset:
        """A file, or else built-in data."""
        if Path(name).is_file() or Path(name).suffix or Path(name).parent != Path():
            if generating:
                raise InputError("--size, --noise and their like apply to built-in data, not to a file.")
            return read_data(name, **self.given)
        if name.lower() not in SOURCES:
            raise unknown("file or data set", name, SOURCES)
        if unused := [flag for flag in generating if flag not in SOURCES[name.lower()].takes]:
            raise InputError(f"The data set {name} has no {unused[0]} to set.")
        data = dataset(name, **generating)
        return reinterpret(data, **self.given) if self.given else data

    def test_data(self, file: Path | None, training: Dataset) -> Dataset | None:
        return read_test_data(file, training, self.target, self.ignore or (), self.classes) if file else None


AS_IT_IS = Reading()


def introduction(data: Dataset) -> list[str]:
    return [f"{data.name}: {data.summary}.", *data.notes]


def describe(file: str, /, *, reading: Reading = AS_IT_IS, json: Json = False) -> None:
    data = reading.data(file)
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
