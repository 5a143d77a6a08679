"""Controls, derived from the declarations of settings."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Any

from nicegui import ui

from learnscope.app.controls.desk import Controls, labelled
from learnscope.app.controls.widgets import box, complaint, set_attribute
from learnscope.core.errors import InputError
from learnscope.core.numbers import typeset
from learnscope.core.settings import About, Declaration, Settings

Write = Callable[[Any], Awaitable[Any]]
Submit = Callable[[Any], Awaitable[None]]
Show = Callable[[Any], object]

STOP_RULES = ("generations", "evaluations", "target_value", "patience", "min_diversity")
_CAPTIONS = {"relu": "ReLU", "desieno": "DeSieno", "center": "One place", "least-squares": "Least squares"}
_CAPTIONS |= {name: name.upper() for name in ("pca", "ols", "lvq1", "olvq1", "lvq2.1", "lvq3")}


@dataclass(frozen=True)
class Form:
    """Some settings on the page: how to read them, and how to change one."""

    desk: Controls
    read: Callable[[], Settings]
    write: Callable[[str, Any], Awaitable[Any]]
    applies: Callable[[str], bool] = lambda name: True
    is_open: Callable[[str], bool] = lambda name: True  # a lesson closes some

    def add(self, group: str) -> None:
        """The controls under one heading; those without a heading if `group` is empty."""

        def comes_later(declaration: Declaration) -> bool:
            return not (declaration.about.stops if group == "Learning" else declaration.name in STOP_RULES)

        # The base classes declare the plan first, but the rates matter more.
        for declaration in sorted(self.read().declarations(), key=comes_later):
            if declaration.about.group == group:
                self._add_one(declaration)

    def _add_one(self, declaration: Declaration) -> None:
        if not self.is_open(declaration.name):
            return
        if (offered := declaration.about.offered) is None:
            self._add_control(declaration, declaration.choices)
        else:
            self.desk.rebuild(
                lambda: offered(self.read()), lambda: self._add_control(declaration, offered(self.read()))
            )

    def _add_control(self, declaration: Declaration, choices: Sequence[str]) -> None:
        name, about = declaration.name, declaration.about

        def is_declared() -> bool:
            """Not when the model has been switched, and its controls are about to go."""
            return name in type(self.read()).model_fields

        async def write(value: Any) -> None:
            try:
                if is_declared():
                    await self.write(name, value)
            except InputError as error:
                raise InputError(labelled(str(error), {name: about.label})) from None

        control(
            self.desk,
            about,
            read=lambda: getattr(self.read(), name) if is_declared() else declaration.default,
            write=write,
            shown=lambda: is_declared() and self.applies(name) and bool(about.shown(self.read())),
            choices={choice: _caption(choice) for choice in choices},
            many=declaration.many,
        )


def _caption(choice: str) -> str:
    return _CAPTIONS.get(choice) or (typeset(choice) if typeset(choice) != choice else choice.capitalize())


def control(
    desk: Controls,
    about: About,
    read: Callable[[], Any],
    write: Write,
    shown: Callable[[], bool] = lambda: True,
    choices: dict[Any, str] | None = None,
    wide: bool = False,
    many: bool = False,
) -> None:
    """A labelled control of the kind that suits the value, with room for an error beneath it."""

    async def submit(value: Any) -> None:
        if value != read():
            await desk.attempt(write(value), error)
        elif wide:
            desk.forgive()

    with box("control wide" if wide else "control") as row:
        if not wide:
            with ui.label(f"{about.label} {about.symbol}"):
                ui.tooltip(about.help).props('anchor="center right" self="center left" delay=300')
        if choices:
            show = _menu(about, submit, choices, read(), many)
        elif isinstance(read(), bool):
            show = _switch(about, submit, read())
        else:
            show = _slider(about, submit) if about.stops else _field(about, submit, "outlined")
        error = complaint()

    def update() -> None:
        row.visible = shown()
        if row.visible and not (error.text and wide):  # a long formula with a slip in it stays, to be mended
            show(read())

    desk.follow(row, update)


def _described(element: ui.element, about: About) -> None:
    set_attribute(element, "aria-label", about.label)
    set_attribute(element, "aria-description", about.help)


def _menu(about: About, submit: Submit, choices: dict[Any, str], value: Any, many: bool) -> Show:
    values = list(choices)  # the page knows them by their positions

    def positions(value: Any) -> Any:
        return [values.index(one) for one in value] if many else values.index(value) if value in values else None

    def choose(event: Any) -> Awaitable[None] | None:
        return (
            None
            if event.value is None
            else submit(tuple(values[k] for k in event.value) if many else values[event.value])
        )

    menu = ui.select(dict(enumerate(choices.values())), multiple=many, value=positions(value), on_change=choose)
    menu.props("dense outlined options-dense transition-duration=0")
    _described(menu, about)
    return lambda value: menu.set_value(positions(value))


def _switch(about: About, submit: Submit, value: bool) -> Show:
    switch = ui.switch(value=value, on_change=lambda event: submit(event.value)).props("dense")
    _described(switch, about)
    return switch.set_value


def _field(about: About, submit: Submit, style: str) -> Show:
    field, shown = ui.input().props(f"dense {style} spellcheck=false autocomplete=off"), ""

    async def enter() -> None:
        nonlocal shown
        if field.value != shown:
            shown = field.value
            await submit(field.value)

    def show(value: Any) -> None:
        nonlocal shown
        if field.value == shown:  # otherwise something is being typed
            field.value = shown = as_text(value)

    field.on("keydown.enter", enter, args=[]).on("focusout", enter, args=[])
    _described(field, about)
    set_attribute(field, "placeholder", about.unset)
    return show


def _slider(about: About, submit: Submit) -> Show:
    """A slider over the declared stops, and beside it the value, where any other can be typed."""
    with box("slider"):
        slider = stop_slider(len(about.stops), f"{about.label} slider")
        show_text = _field(about, submit, "borderless")
    held = False

    async def slide(event: Any) -> None:
        """A setting that needs a new run waits for the release."""
        nonlocal held
        held = True
        if about.live:
            await submit(about.stops[event.args])
        else:
            show_text(about.stops[event.args])

    async def release(event: Any) -> None:
        nonlocal held
        held = False
        await submit(about.stops[event.args])

    def show(value: float) -> None:
        if not held:
            slider.value = min(range(len(about.stops)), key=lambda i: abs(about.stops[i] - value))
        if not held or about.live:
            show_text(value)

    slider.on("update:model-value", slide).on("change", release)
    return show


def stop_slider(stops: int, label: str) -> ui.slider:
    slider = ui.slider(min=0, max=stops - 1).props('dense thumb-size="1.05rem" track-size="0.25rem"')
    set_attribute(slider, "aria-label", label)
    return slider


def as_text(value: Any) -> str:
    if isinstance(value, tuple):
        return ", ".join(map(as_text, value)) or "none"
    return "" if value is None else f"{value:.12g}" if isinstance(value, float) else str(value)
