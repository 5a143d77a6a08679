"""The one error that users are meant to see."""

from collections.abc import Iterable
from difflib import get_close_matches
from numbers import Integral


class InputError(ValueError):
    """Bad input. The message is one sentence that names the cause."""


def quoted(value: object) -> str:
    """A user's value, short enough to stand in a sentence."""
    text = repr(str(value)) if isinstance(value, str) else " ".join(str(value).split())
    return text if len(text) <= 60 else text[:57] + "..."


def unknown(kind: str, name: object, known: Iterable[str]) -> InputError:
    """The error for a name that is not among the known ones, with the likeliest of those."""
    names = list(known)
    transposed = [own for own in names if sorted(own) == sorted(str(name))]
    if close := transposed or get_close_matches(str(name), names, n=1):
        hint = f"did you mean {quoted(close[0])}?"
    else:
        hint = f"choose from {', '.join(names[:20])}{', ...' if len(names) > 20 else '.'}"
    return InputError(f"There is no {kind} {quoted(name)}; {hint}")


def checked_index(name: str, value: object, count: int) -> int:
    if (index := checked_count(name, value)) >= count:
        raise InputError(f"{name} must be below {count:,}, not {index:,}.")
    return index


def checked_count(name: str, value: object) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < 0:
        raise InputError(f"{name} must be a whole number, at least 0, not {quoted(value)}.")
    return int(value)
