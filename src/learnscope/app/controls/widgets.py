"""The lab's small building blocks."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from nicegui import html, ui

from learnscope.app.controls.desk import Controls
from learnscope.lessons import as_html, as_inline_html


def box(classes: str, tag: str = "div") -> ui.element:
    return ui.element(tag).classes(classes)


def panel(name: str) -> ui.element:
    """A place for the stage to show one of the panels in `views.panels`."""
    return ui.element().props(f'data-panel="{name}"')


def prose(markdown: str, inline: bool = False) -> ui.element:
    """A lesson's text, which `as_html` has made harmless."""
    return ui.html((as_inline_html if inline else as_html)(markdown), sanitize=False).classes("prose")


def complaint() -> ui.label:
    return ui.label().classes("error").props("role=alert")


def set_attribute(element: ui.element, name: str, value: str | bool) -> None:
    text = str(value).lower() if isinstance(value, bool) else value
    if element.props.get(name) != text:
        element.props[name] = text


def set_class(element: ui.element, name: str, wanted: bool) -> None:
    if (name in element.classes) != wanted:
        element.classes(toggle=name)


def button(text: str, on_click: Callable[[], Any] | None = None, classes: str = "chip", help: str = "") -> ui.element:
    element: ui.element = html.button(text).classes(classes).props("type=button")
    if on_click:
        element.on("click", on_click, args=[])
    if help:
        set_attribute(element, "title", help)
    return element


def choice(
    desk: Controls,
    text: str,
    chosen: Callable[[], bool],
    choose: Callable[[], Awaitable[Any]],
    error: ui.label | None = None,
    classes: str = "chip",
) -> ui.element:
    """A button that shows whether it is the chosen one."""
    element = button(text, lambda: desk.attempt(choose(), error), classes)
    desk.follow(element, lambda: set_attribute(element, "aria-pressed", chosen()))
    return element


def gallery(
    desk: Controls,
    titles: dict[str, str],
    featured: Callable[[], tuple[str, ...]],
    choose: Callable[[str], Awaitable[Any]],
    chosen: Callable[[], str],
    beside_menu: Callable[[ui.label], Any],
    pictured: bool = False,
) -> None:
    """Thumbnails of a few data sets or objectives, and a menu of them all, which may be `pictured` too."""

    def is_chosen(name: str) -> bool:
        return chosen() == name

    def thumbnails() -> None:
        for name in featured():
            picked = choice(desk, "", partial(is_chosen, name), partial(choose, name), error, "thumbnail")
            with picked.props(f'aria-label="{titles[name]}" title="{titles[name]}"'):
                panel(name)

    top, row, error = box(""), box("chips"), complaint()
    with top:
        desk.rebuild(featured, thumbnails, "chips")
    with row:
        more = button("").props("aria-haspopup=menu")
        with more:
            caption = ui.label()
            with ui.menu().props("transition-duration=0").classes("tiles" * pictured):
                for name, title in titles.items():
                    with (
                        ui.menu_item(on_click=lambda n=name: desk.attempt(choose(n), error)).props("dense"),
                        ui.item_section(),
                    ):
                        if pictured:
                            with box("thumbnail"):
                                panel(f"menu {name}")
                        ui.label(title)
        beside_menu(error)

    def name_the_choice() -> None:
        from_menu = chosen() in titles and chosen() not in featured()
        caption.text = f"{titles[chosen()] if from_menu else 'More'} ▾"
        set_class(more, "chosen", from_menu)

    desk.follow(more, name_the_choice)
