"""A setting is declared once. Validation, the lab's forms and the shell's flags derive from that."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, Self, Union, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, ValidationError, ValidationInfo, field_validator

from learnscope.core.errors import InputError, quoted, unknown
from learnscope.core.numbers import typed_number


@dataclass(frozen=True)
class About:
    """What people are told about a setting, and how the lab offers it."""

    label: str
    help: str
    symbol: str = ""
    live: bool = False  # may change in the middle of a run
    group: str = ""  # its heading in the lab; without one it is folded away under "More settings"
    stops: tuple[float, ...] = ()  # the positions of its slider
    shown: Callable[[Any], bool] = lambda settings: True  # false where it has no effect in the lab
    offered: Callable[[Any], Sequence[str]] | None = None  # the choices that make sense with the other settings
    unset: str = ""  # what an empty field means
    expects: str = ""  # what a valid value is, where type and range do not say it


def setting(default: Any, label: str, help: str, **details: Any) -> Any:
    """Declare a setting. `details` are those of `About`, and pydantic's ge, gt, le and lt."""
    limits = {key: details.pop(key) for key in ("ge", "gt", "le", "lt") if key in details}
    field = Field(default, description=help, **limits)
    field.metadata.append(About(label, help, **details))
    return field


def _alternatives(annotation: Any) -> Iterator[Any]:
    if get_origin(annotation) in (Union, UnionType):
        for member in get_args(annotation):
            yield from _alternatives(member)
    else:
        yield annotation


@dataclass(frozen=True)
class Declaration:
    """One setting, as forms and flags read it."""

    name: str
    default: Any
    about: About
    kinds: tuple[Any, ...]
    limits: dict[str, float]

    @property
    def many(self) -> bool:
        return get_origin(self.kinds[0]) is tuple

    @property
    def optional(self) -> bool:
        return NoneType in self.kinds

    @property
    def choices(self) -> tuple[str, ...]:
        kind = get_args(self.kinds[0])[0] if self.many else self.kinds[0]
        return get_args(kind) if get_origin(kind) is Literal else ()

    @property
    def expects(self) -> str:
        if self.about.expects:
            return self.about.expects
        if self.choices:
            return f"{'any' if self.many else 'one'} of {', '.join(self.choices)}"
        if bool in self.kinds:
            return "true or false"
        words = {"ge": "at least", "gt": "above", "le": "at most", "lt": "below"}
        span = " and ".join(f"{words[key]} {limit:,}" for key, limit in self.limits.items())
        return ("a whole number" if int in self.kinds else "a finite number") + (span and f", {span}")


class Settings(BaseModel):
    """A frozen, checked set of settings."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    def __init__(self, **values: Any) -> None:
        try:
            super().__init__(**values)
        except ValidationError as error:
            raise self._in_one_sentence(error, values) from None

    @classmethod
    @cache
    def declaration(cls, name: str) -> Declaration:
        if name not in cls.model_fields:
            raise unknown("setting", name, cls.model_fields)
        field = cls.model_fields[name]
        about = next(item for item in field.metadata if isinstance(item, About))
        limits = {
            key: getattr(item, key) for key in ("ge", "gt", "le", "lt") for item in field.metadata if hasattr(item, key)
        }
        return Declaration(name, field.default, about, tuple(_alternatives(field.annotation)), limits)

    @classmethod
    def declarations(cls) -> list[Declaration]:
        return [cls.declaration(name) for name in cls.model_fields]

    def changed(self, **changes: Any) -> Self:
        """A copy with some settings changed. Unlike `model_copy`, it checks them."""
        return type(self)(**{**dict(self), **changes})

    @field_validator("*", mode="before")
    @classmethod
    def _as_people_type(cls, value: Any, info: ValidationInfo) -> Any:
        if not isinstance(value, str) or info.field_name is None:
            return value
        declaration, text = cls.declaration(info.field_name), value.strip().lower()
        if declaration.many:
            return text.replace(", ", " ").split()
        if declaration.optional and text in ("", "auto", "none") and text not in declaration.choices:
            return None
        return typed_number(text) if float in declaration.kinds and re.search("[,−]", text) else text

    @classmethod
    def _in_one_sentence(cls, error: ValidationError, values: dict[str, Any]) -> InputError:
        first = error.errors()[0]
        if isinstance(cause := first.get("ctx", {}).get("error"), InputError):
            return cause
        name = str(first["loc"][0])
        if first["type"] == "extra_forbidden":
            return unknown("setting", name, cls.model_fields)
        return InputError(f"{name} must be {cls.declaration(name).expects}, not {quoted(values[name])}.")


def unusual(settings: Settings) -> dict[str, Any]:
    """Those that are not at their defaults."""
    return {name: value for name, value in settings if value != settings.declaration(name).default}
