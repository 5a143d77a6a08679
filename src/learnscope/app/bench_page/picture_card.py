"""The buttons of the views, and the card with the pictures that they switch on."""

from collections.abc import Callable
from functools import partial
from typing import Any

from nicegui import ui

from learnscope.app.bench_page.hand_sheet import hand_sheet, step_table
from learnscope.app.bench_page.pen_bar import pen_bar
from learnscope.app.controls.desk import Desk
from learnscope.app.controls.forms import control
from learnscope.app.controls.widgets import box, button, choice, panel, set_attribute, set_class
from learnscope.core.numbers import typeset
from learnscope.core.settings import About
from learnscope.lessons.advice import without_locked_advice
from learnscope.views.error_surface import offered_weights, surface_axes
from learnscope.views.hidden_space import hidden_layers
from learnscope.views.look import COMPONENTS
from learnscope.views.panels import PANELS, offered_views, picture_names
from learnscope.views.pictures import ONLY_FLAT, coordinate_names, explores, pictured
from learnscope.views.projection import axes_of

MOST_AXIS_CHOICES = 200
OFF = {"off": ("Off", "No picture: the numbers and the curve go on, at full speed")}


def picture_card(desk: Desk) -> None:
    bench = desk.bench

    def offered() -> dict[str, tuple[str, str]]:
        idle = ONLY_FLAT if "surface" in bench.look.views else ()
        return {name: about for name, about in offered_views(bench.moment).items() if name not in idle} | OFF

    def view_buttons() -> None:
        for name, (title, help) in offered().items():
            element = choice(desk, title, lambda name=name: name in bench.look.views, partial(bench.toggle, name))  # type: ignore[misc]
            set_attribute(element, "title", help)

    def shown() -> list[str]:
        if "off" in bench.look.views:
            return []
        return ["picture", "rival"] if bench.rival_setup else picture_names(bench.moment, bench.look)

    def pictures() -> None:
        for name in shown():
            panel(name)
        if not shown():
            ui.label("The pictures are off, and the run goes flat out.").classes("preparing")

    desk.rebuild(offered, view_buttons, "chips views")
    with box("card picture"):
        pen_bar(desk)
        desk.rebuild(lambda: (bench.moment.problem, shown()), lambda: _choices(desk, shown()), "chips choices")
        with box("worktop"):
            desk.rebuild(shown, pictures, "pictures")
            hand_sheet(desk)
        _zoom_buttons(desk)
        step_table(desk)
        _banner(desk)


def _choices(desk: Desk, shown: list[str]) -> None:
    """The run's phases, and what the pictures' axes can be."""
    bench, moment = desk.bench, desk.bench.moment
    if PANELS["phases"].applies(moment):
        panel("phases")
    if len(names := coordinate_names(moment)[:MOST_AXIS_CHOICES]) > 2 and shown:
        columns = dict(enumerate(map(typeset, names)))
        if explores(moment):
            _pair_menus(desk, ("Across", "Up"), [columns] * 2, lambda: bench.look.axes or (0, 1), "axes")
        else:
            offers = [{component: f"Component {-component}"} | columns for component in COMPONENTS]
            _pair_menus(
                desk, ("Across", "Up"), offers, lambda: axes_of(pictured(bench.moment).problem, bench.look), "axes"
            )
    if "hidden space" in shown and (count := hidden_layers(moment)) > 1:
        about, layers = About("Layer", "The hidden layer whose space is shown."), {k: str(k + 1) for k in range(count)}
        control(
            desk, about, lambda: bench.look.hidden_layer % count, lambda k: bench.see(hidden_layer=k), choices=layers
        )
    if "error surface" in shown:
        _pair_menus(
            desk,
            ("Error over", "and"),
            [offered_weights(moment)] * 2,
            lambda: surface_axes(bench.moment, bench.look),
            "surface",
        )


def _pair_menus(
    desk: Desk, labels: tuple[str, str], offers: list[dict[Any, str]], read: Callable[[], Any], field: str
) -> None:
    """Two menus that always name two different things. The principal components go only together."""

    async def choose(which: int, value: Any) -> None:
        pair = list(read())
        if value in COMPONENTS:
            pair = list(COMPONENTS)
        else:
            pair = [0, 1] if tuple(pair) == COMPONENTS else pair
            pair[1 - which], pair[which] = pair[which if value == pair[1 - which] else 1 - which], value
        await desk.bench.see(**{field: tuple(pair)}, **({"window": None} if field == "axes" else {}))

    for which, label in enumerate(labels):
        about = About(label, "What this axis of the picture shows.")
        control(desk, about, lambda which=which: read()[which], partial(choose, which), choices=offers[which])  # type: ignore[misc]


def _zoom_buttons(desk: Desk) -> None:
    bench = desk.bench
    with box("zoom") as buttons:
        for text, label, factor in (("+", "Zoom in", 0.7), ("−", "Zoom out", 1 / 0.7)):
            element = button(text, partial(bench.zoom, factor), help=f"{label} (or use the wheel; drag to pan)")
            set_attribute(element, "aria-label", label)
        whole = button("All", lambda: desk.attempt(bench.see(window=None)), help="Show the whole plane (double click)")

    def update() -> None:
        buttons.visible, whole.visible = not bench.look.views & {"off", "surface"}, bench.look.window is not None

    desk.follow(buttons, update)


def _banner(desk: Desk) -> None:
    bench, banner = desk.bench, ui.label().classes("banner").props("role=status")

    def of_use(remark: str) -> str:
        part = bench.setup.part
        return without_locked_advice(part.stage, bench.setup.model, remark) if part else remark

    def news() -> str:
        run, moment = bench.run, bench.moment
        if bench.look.unfinished is not None:
            return bench.notice or "Click the corners in the picture, then the first one again."
        if bench.player.playing or bench.notice:
            return bench.notice
        if bench.player.errands.goal is not None:
            return (
                ""
                if bench.player.is_scrubbed
                else f"Replaying to {run.learner.step_name} {bench.player.errands.goal:,}…"
            )
        if bench.player.errands.excuse:
            return bench.player.errands.excuse
        if run.status == "converged":
            return f"Converged: {run.learner.stop_rule()}."
        remarks = " ".join(map(of_use, moment.learner.remarks(moment.state, moment.problem)))
        return remarks or ("The run has reached its planned end." if bench.setup.part and not run.steps_left else "")

    def update() -> None:
        banner.text = of_use(bench.run.divergence or "") or news()
        banner.visible = bool(banner.text)
        set_class(banner, "alarm", bool(bench.run.divergence))

    desk.follow(banner, update)
