"""`learnscope lessons` and `learnscope mark`."""

import sys
from json import dumps
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from learnscope.cli.flags import Json
from learnscope.cli.report import note, print_table
from learnscope.core.disk import writable, write_atomically
from learnscope.core.errors import InputError
from learnscope.core.numbers import counted
from learnscope.data.writing import as_csv
from learnscope.lessons import SUFFIX, built_in, find, to_text
from learnscope.lessons.marking import Marker

LessonName = Annotated[str, Parameter(help="A built-in lesson's name or number, or a lesson file.")]


def lessons(lesson: LessonName = "", /, *, json: Json = False) -> None:
    """Given one, prints its file."""
    if lesson:
        text = to_text(find(lesson))
        sys.stdout.buffer.write((dumps(text) if json else text).encode())  # a file, whatever the code page
    elif json:
        print(dumps([{"name": name, "title": own.title, "summary": own.summary} for name, own in built_in().items()]))
    else:
        print_table((str(number), name, own.title) for number, (name, own) in enumerate(built_in().items(), 1))


def mark(
    lesson: LessonName,
    /,
    *runs: Annotated[Path, Parameter(help="The saved runs that were handed in.")],
    csv: Annotated[Path | None, Parameter(help="Write the table to this file too.")] = None,
    json: Json = False,
) -> None:
    marker = Marker(find(lesson))
    if not runs:
        raise InputError("Name the saved runs to mark, after the lesson.")
    if csv is not None and writable(csv).exists() and csv.suffix in (".learnscope", SUFFIX):
        raise InputError(f"--csv would overwrite {str(csv)!r}; give it a name such as marks.csv.")
    marks = [(_printable(str(path)), marker.mark_file(path)) for path in runs]
    header, *rows = table = marker.table(marks)
    if csv is not None:
        write_atomically(csv, as_csv(header, rows).encode("utf-8-sig"))
    if json:
        print(dumps([dict(zip(header, row, strict=True)) for row in rows]))
    else:
        print_table(["" if cell is None else _printable(str(cell)) for cell in row] for row in table)
    if unmarked := sum(own.stage is None for _, own in marks):
        note([f"{counted(unmarked, 'file')} of {len(marks):,} could not be marked."])


def _printable(text: str) -> str:
    """Students name their own files, and a terminal obeys control characters."""
    return "".join(letter if letter.isprintable() else "?" for letter in text)
