"""Flags, derived from the declarations of settings."""

import inspect
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from cyclopts import App, Group, Parameter

from learnscope.core.errors import InputError, unknown
from learnscope.core.learner import Learner
from learnscope.core.settings import Declaration, Settings

Seed = Annotated[int | None, Parameter(help="Unless given, one is drawn and reported.")]
Save = Annotated[Path | None, Parameter(help="Save the run to this file.")]
Json = Annotated[bool, Parameter(negative=False, help="Print the result as one JSON value.")]


def many(help: str, **details: Any) -> Parameter:
    """A flag that takes several values."""
    return Parameter(help=help, consume_multiple=1, negative=False, json_list=False, **details)


def as_flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def idle_flags(given: Iterable[str], users: Sequence[Settings]) -> list[str]:
    """A note for each of the given settings that makes no difference to any of these."""

    def matters(name: str, user: Settings) -> bool:
        # The lab may play on past the plan, but the shell never does.
        return name in type(user).model_fields and (name == "epochs" or user.declaration(name).about.shown(user))

    idle = sorted(name for name in given if not any(matters(name, user) for user in users))
    return [f"{as_flag(name)} has no effect with these settings." for name in idle]


def learner_commands(
    kind: str, learners: dict[str, type[Learner]], action: Callable[..., int], **sections: type[Settings]
) -> App:
    """One subcommand for each learner. It has the flags of `action`, of the learner and of each section.

    `action` is handed the learner, and under each section's name the values that were given for it.
    """
    commands = App(name=action.__name__)
    for name, learner in learners.items():
        commands.command(_command(learner, action, sections), name=name, help=inspect.getdoc(learner))

    @commands.default
    def refuse(*words: Annotated[str, Parameter(show=False, allow_leading_hyphen=True)]) -> None:
        if words and not words[0].startswith("-"):
            raise unknown(kind, words[0], learners)
        raise InputError(f"Name the {kind} first: {', '.join(learners)}.")

    return commands


def with_all_settings(
    action: Callable[..., int], learners: dict[str, type[Learner]], **sections: type[Settings]
) -> Callable[..., int]:
    """One command with the flags of every learner. `action` gets those that were given as `settings`."""
    every = {
        d.name: replace(d, default=None) for learner in reversed(learners.values()) for d in learner.declarations()
    }
    groups = {"settings": list(every.values())} | {name: own.declarations() for name, own in sections.items()}
    return _with_flags(action, groups, action)


def _command(
    learner: type[Learner], action: Callable[..., int], sections: dict[str, type[Settings]]
) -> Callable[..., int]:
    groups = {name: own.declarations() for name, own in {"settings": learner, **sections}.items()}
    return _with_flags(action, groups, lambda settings, **rest: action(learner(**settings), **rest))


def _with_flags(
    action: Callable[..., int], groups: dict[str, list[Declaration]], call: Callable[..., int]
) -> Callable[..., int]:
    own = [p for p in inspect.signature(action).parameters.values() if p.name not in ("learner", *groups)]
    taken = {parameter.name for parameter in own}
    # Where a section's name is taken, as by --seed, the flag becomes --data-seed.
    flags = {
        f"data_{declaration.name}" if declaration.name in taken else declaration.name: (section, declaration)
        for section, declarations in groups.items()
        for declaration in declarations
    }

    def command(*words: str, **given: Any) -> int:
        values: dict[str, dict[str, Any]] = {section: {} for section in groups}
        for flag in flags.keys() & given.keys():
            section, declaration = flags[flag]
            values[section][declaration.name] = given.pop(flag)
        return call(*words, **values, **given)

    headings = {section: Group.create_ordered(section.title()) for section in groups}
    parameters = [
        *own,
        *(_flag(name, declaration, headings[section]) for name, (section, declaration) in flags.items()),
    ]
    command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return command


def _flag(name: str, declaration: Declaration, group: Group) -> inspect.Parameter:
    """Values stay text, so that the settings check them as they do for the lab and for Python."""
    default, about = declaration.default, declaration.about
    help = " ".join(
        [
            f"{about.symbol}: {about.help}" if about.symbol else about.help,
            *([f"[{', '.join(declaration.choices)}]"] if declaration.choices else []),
            *([] if default in (None, ()) else [f"[default: {default}]"]),
        ]
    )
    details: dict[str, Any] = {"group": group, "show_default": False, "metavar": ""}
    annotation: Any
    if bool in declaration.kinds:
        annotation = Annotated[bool | None, Parameter(help=help, **details)]
    elif declaration.many:
        annotation = Annotated[list[str] | None, many(help, **details)]
    else:
        annotation = Annotated[str | None, Parameter(help=help, **details)]
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
