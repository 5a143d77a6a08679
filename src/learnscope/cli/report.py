"""Results go to standard output; progress and notes go to standard error."""

import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from learnscope.core.numbers import aligned, show


def note(lines: Iterable[str]) -> None:
    for line in lines:
        print(line, file=sys.stderr)


def print_result(result: dict[str, Any], as_json: bool, only_in_json: tuple[str, ...] = ()) -> None:
    if as_json:
        print(json.dumps(result, allow_nan=False))
        return
    print(aligned(dict(_rows({name: value for name, value in result.items() if name not in only_in_json})).items()))


def print_table(rows: Iterable[Sequence[str]]) -> None:
    print(aligned(rows).replace("−", "-"))


def _rows(result: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for name, value in result.items():
        if isinstance(value, dict):
            yield from _rows(value, "" if name == "metrics" else f"{name} ")
        elif value is not None:
            yield prefix + name.replace("_", " "), _text(value)


def _text(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(f"({_text(item)})" if isinstance(item, list) else _text(item) for item in value)
    # A plain hyphen, so that numbers can be pasted into other programs.
    return show(value, 6).replace("−", "-") if isinstance(value, float) else str(value)
