"""What all parts of a lesson share: limits, and errors that name the key."""

import re
from collections.abc import Mapping, Sequence
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints, ValidationError

from learnscope.core.errors import InputError, quoted, unknown

LESSON_BYTES = 1_000_000
PROSE_LENGTH, PARAGRAPH_LENGTH, TITLE_LENGTH = 20_000, 2_000, 200
MOST_GOALS, MOST_CHECKS, MOST_CHOICES = 20, 10, 8
MOST_CELLS = 200_000  # of a stage's data, weights or population
_COMMAND_WITH_N = re.compile(r"\n(?:u|abla|eq?|eg|i|ot|otin|mid|leq|geq|less|gtr|[ew]arrow)(?![a-z])")


def _with_its_backslashes(text: str) -> str:
    """Between double quotes, TOML quietly reads the start of \\beta, \\nu or \\theta as a control character."""
    formulas = [own for own in re.findall(r"\$\$?([^$]+)\$\$?", text) if not own.endswith("\n")]  # not set as a block
    if re.search(r"[\b\f]|\r[a-z]|\$[^$]*\t[a-z]", text) or any(map(_COMMAND_WITH_N.search, formulas)):
        raise InputError("A backslash was lost; put text with formulas in 'single quotes'.")
    return text


Title = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=TITLE_LENGTH)]
Paragraph = Annotated[
    str, StringConstraints(strip_whitespace=True, max_length=PARAGRAPH_LENGTH), AfterValidator(_with_its_backslashes)
]
Sentence = Annotated[Paragraph, Field(min_length=1)]
Prose = Annotated[str, StringConstraints(strip_whitespace=True, max_length=PROSE_LENGTH)]
Name = Annotated[str, StringConstraints(strip_whitespace=True, to_lower=True, max_length=TITLE_LENGTH)]
ONE_OR_MANY = BeforeValidator(lambda given: [given] if isinstance(given, str) else given)

_EXPECTED = {"string_type": "text in quotes", "tuple_type": "a list", "dict_type": "a table", "model_type": "a table"}


class Part(BaseModel):
    """A table of the file's head."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


def in_one_sentence(error: ValidationError, keys_of: Mapping[str, Sequence[str]]) -> InputError:
    """`keys_of` has the keys that each table takes, and under "" those of the head itself."""
    first = min(error.errors(), key=lambda own: own["type"] != "extra_forbidden")  # a typo also leaves a key missing
    kind, path = first["type"], first["loc"]
    if kind == "extra_forbidden":
        table = next((part for part in reversed(path[:-1]) if isinstance(part, str)), "")
        return at(path[:-1], unknown("key", path[-1], keys_of[table]))
    if kind == "missing":
        return at(path[:-1], f"The key {quoted(path[-1])} is missing.")
    if isinstance(cause := first.get("ctx", {}).get("error"), InputError):
        return at(path, cause)
    if kind in _EXPECTED:
        return at(path, f"This must be {_EXPECTED[kind]}, not {quoted(first['input'])}.")
    words = first["msg"].partition(", unable")[0].replace(" after validation", "").split(" ", 1)
    return at(path, f"This {words[-1]}.")


def at(path: Sequence[Any], cause: object) -> InputError:
    """For example "In goal 2, check 1: ..."; people count from 1."""
    place = "".join(f" {part + 1}" if isinstance(part, int) else f", {part}" for part in path).removeprefix(", ")
    return InputError(f"In {place}: {cause}" if place else str(cause))
