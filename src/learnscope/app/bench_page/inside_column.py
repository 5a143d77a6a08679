"""The right column of a bench: the inside of the learner, under a few tabs."""

from functools import partial

from learnscope.app.bench_page.editor import Editor
from learnscope.app.bench_page.hand_sheet import hand_switch
from learnscope.app.bench_page.step_section import step_section
from learnscope.app.controls.desk import Desk
from learnscope.app.controls.widgets import box, button, panel, set_attribute
from learnscope.core.capabilities import HasLayers
from learnscope.views.panels import PANELS, PanelKind


def inside_column(desk: Desk, tabs: dict[str, tuple[str, ...]]) -> None:
    chosen = next(iter(tabs))

    def choose(title: str) -> None:
        nonlocal chosen
        chosen = title
        desk.sync()

    def shown_panels() -> list[str]:
        for title, element in buttons.items():
            set_attribute(element, "aria-pressed", title == chosen)
        return [name for name in tabs[chosen] if name == "editor" or is_on(PANELS[name], name)]

    def is_on(kind: PanelKind, name: str) -> bool:
        views = desk.bench.look.views
        return kind.applies(desk.bench.moment) and (not kind.title or (name in views and "off" not in views))

    def build() -> None:
        for name in shown_panels():
            if name == "step":
                step_section(desk)
            elif name == "diagram":
                _diagram(desk)
            else:
                Editor(desk, offers_tables=chosen == "Weights") if name == "editor" else panel(name)

    with box("side", "aside").props('aria-label="Inside" tabindex=0'):
        with box("tabs"):
            buttons = {title: button(title, partial(choose, title), classes="") for title in tabs}
            hand_switch(desk)
        desk.rebuild(shown_panels, build)


def _diagram(desk: Desk) -> None:
    """A small network leaves more room for its formulas."""
    place = panel("diagram")

    def update() -> None:
        moment = desk.bench.moment
        if isinstance(moment.learner, HasLayers):
            rows = str(max(max(links.shape) for links in moment.learner.links(moment.state)))
            if place.style.get("--rows") != rows:
                place.style["--rows"] = rows

    desk.follow(place, update)
