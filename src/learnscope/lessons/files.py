"""A lesson as text: a TOML head between two +++ lines, then Markdown. Change the format only together with VERSION."""

import re
import tomllib
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

import tomlkit

from learnscope.core import limits, links
from learnscope.core.errors import InputError, quoted, unknown
from learnscope.data.reading import decoded, read_bytes
from learnscope.lessons.feasibility import require_feasible
from learnscope.lessons.lesson import Lesson
from learnscope.lessons.parts import LESSON_BYTES, at

VERSION = 1
SUFFIX = ".md"
COURSE = Path(__file__).parent / "course"
_FENCE = re.compile(r"^[ \t]*\+\+\+[ \t]*$", re.MULTILINE)
_AFTERWARDS = re.compile(r"^#{1,3}[ \t]*afterwards[ \t]*$", re.MULTILINE | re.IGNORECASE)


@cache
def built_in() -> dict[str, Lesson]:
    """The course by name, in its order."""
    files = sorted(COURSE.glob(f"*{SUFFIX}"))
    return {file.stem.partition("-")[2]: _read(file.read_text(encoding="utf-8")) for file in files}


def find(name: str) -> Lesson:
    """A built-in lesson by its name or number, or a file."""
    course = built_in()
    known = course | {str(number): lesson for number, lesson in enumerate(course.values(), 1)}
    if name in known:
        return known[name]
    if not Path(name).suffix and not Path(name).exists():
        raise unknown("lesson or file", name, course)
    return parse(read_bytes(name))


def parse(content: str | bytes) -> Lesson:
    """Each stage is started once, so a lesson that opens also runs."""
    limits.check("The lesson", len(content), "bytes", LESSON_BYTES)
    if (text := content if isinstance(content, str) else decoded(content)) is None:
        raise InputError("The lesson is not plain text; save it as a text file.")
    lesson = _read(text)
    for number, stage in enumerate(lesson.stages):
        try:
            start = stage.try_out().moment()
        except InputError as error:
            raise at(("goal", lesson.goals_of(number)[0], "start") if number else ("start",), error) from None
        for goal in lesson.goals_of(number):
            for check, condition in enumerate(lesson.conditions[goal]):
                try:
                    require_feasible(condition, stage, start)
                except InputError as error:
                    raise at(("goal", goal, "check", check), error) from None
    return lesson


def to_text(lesson: Lesson) -> str:
    head = lesson.model_dump(mode="json", by_alias=True, exclude_defaults=True, exclude={"explanation", "afterwards"})
    for stage in (head["start"], *(goal["start"] for goal in head["goal"] if "start" in goal)):
        stage.update({key: _laid_out(value) for key, value in stage.items()})
    afterwards = lesson.afterwards and f"\n## Afterwards\n\n{lesson.afterwards}\n"
    return f"+++\n{tomlkit.dumps({'format': VERSION} | head)}+++\n\n{lesson.explanation}\n{afterwards}"


def fingerprint(lesson: Lesson) -> str:
    """A short name under which progress can be kept. It changes with the lesson."""
    return sha256(lesson.model_dump_json().encode()).hexdigest()[:16]


def to_link(lesson: Lesson) -> str:
    """What follows `#lesson=` in an address."""
    if not (text := links.pack(to_text(lesson).encode(), LESSON_BYTES)):
        raise InputError("This lesson is too large for a link; save it as a file instead.")
    return text


def from_link(text: str) -> Lesson:
    return parse(links.unpack(text, LESSON_BYTES).decode(errors="replace"))


def _read(text: str) -> Lesson:
    text = re.sub(r"\r*\n|\r", "\n", text.lstrip("\ufeff"))
    before, *rest = _FENCE.split(text, maxsplit=2)
    if before.strip() or not rest:
        raise InputError("This is not a lesson: its first line must be +++.")
    if len(rest) < 2:
        raise InputError("The lesson's head is never closed; end it with a line of +++.")
    head = _head("\n" * before.count("\n") + rest[0])  # so that the lines are numbered as in the file
    if type(version := head.pop("format", 1)) is not int or version < 1:
        raise InputError(f"format must be a whole number from 1, not {quoted(version)}.")
    if version > VERSION:
        raise InputError(f"The lesson was written for a newer learnscope, in format {version}; upgrade to open it.")
    texts = dict(zip(("explanation", "afterwards"), _AFTERWARDS.split(rest[1], maxsplit=1), strict=False))
    if twice := texts.keys() & head.keys():
        raise InputError(f"The {min(twice)} belongs after the second +++, not in the head.")
    return Lesson.of(head | texts)


def _head(text: str) -> dict[str, Any]:
    text = "\n".join(line.rstrip(" \t") for line in text.replace("\xa0", " ").split("\n"))  # as copied from a web page
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        found = re.fullmatch(r"(.*) \(at (?:line (\d+), .*|end of document)\)", str(error), re.DOTALL)
        if not found:
            raise InputError("The lesson's head holds a value that is too long or too deeply nested.") from None
        lines = text.rstrip().split("\n")
        number = min(int(found[2] or len(lines)), len(lines))
        line = lines[number - 1].strip()
        hint = ""
        if "\\" in found[1] or "escape" in found[1].lower() or "hex" in found[1]:
            hint = "; put text with formulas in 'single quotes'"
        elif re.search(r"[=\[,]\s*[“”„‘’]", line):
            hint = '; use "straight quotes"'
        raise InputError(f"Line {number} of the lesson, {quoted(line)}, is not TOML: {found[1]}{hint}.") from None


def _laid_out(value: Any) -> Any:
    """Settings on one line, and a table of rows on many."""
    if isinstance(value, dict):
        table = tomlkit.inline_table()
        table.update({key: "auto" if own is None else own for key, own in value.items()})
        return table
    if isinstance(value, str) and "\n" in value and "\r" not in value and not _FENCE.search(value):
        return tomlkit.value(
            '"""\n' + "\n".join(tomlkit.string(line).as_string()[1:-1] for line in value.split("\n")) + '"""'
        )
    return value
