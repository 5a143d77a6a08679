"""The page: its header, and the bench that the address names."""

import asyncio
from functools import partial
from typing import Any, NamedTuple

from nicegui import html, ui

from learnscope.app.data_section import DataSection
from learnscope.app.desk import Desk
from learnscope.app.experiments_page import experiments_page
from learnscope.app.files import file_tools
from learnscope.app.guard import student_of
from learnscope.app.inside_column import inside_column
from learnscope.app.objective_section import ObjectiveSection
from learnscope.app.plans import plan_for
from learnscope.app.settings_column import settings_column
from learnscope.app.stage_column import stage_column
from learnscope.app.widgets import box, button, set_attribute
from learnscope.app.workspace import Workspace, Workspaces
from learnscope.core.errors import InputError
from learnscope.core.learner import Learner
from learnscope.lab.learners import NETWORKS, SCHEMES
from learnscope.lab.storage import Opened, from_link

MOST_FRAGMENT = 900_000  # the page cannot send more at once


class Layout(NamedTuple):
    path: str
    subject: Any  # the section that chooses what is learned
    models: dict[str, type[Learner]]
    groups: tuple[str, str]  # the headings of the model's settings
    reroll: str
    tabs: dict[str, tuple[str, ...]]  # the right column's panels


LAYOUTS = {
    "networks": Layout(
        "/",
        DataSection,
        NETWORKS,
        ("Network", "Learning"),
        "New weights",
        {
            "Inside": ("diagnoses", "diagram", "step", "editor", "line", "labels"),
            "Weights": ("editor", "weights"),
            "Statistics": ("statistics",),
        },
    ),
    "evolution": Layout(
        "/evolution",
        ObjectiveSection,
        SCHEMES,
        ("Algorithm", "Operators"),
        "New start",
        {"Inside": ("diagnoses", "step", "held"), "Population": ("population",), "Statistics": ("statistics",)},
    ),
}
PATHS = {name: layout.path for name, layout in LAYOUTS.items()} | {"experiments": "/experiments"}
REPEATS = 30


def add_pages(workspaces: Workspaces) -> None:
    async def page() -> None:
        for sheet in ("lab", "controls", "hand", "experiments", "presenter"):
            ui.add_head_html(f'<link rel="stylesheet" href="static/{sheet}.css">')
        dark = ui.dark_mode(None)
        links, tools = _header(dark)
        client = ui.context.client
        await client.connected(timeout=60)  # only then is it known which tab this is
        try:
            workspace = await workspaces.of_tab(str(client.tab_id), student_of(client.request))
        except InputError as error:
            ui.label(str(error)).classes("preparing").props("role=alert")
            return
        if client.is_deleted:
            return
        workspace.pages += 1
        client.on_delete(workspace.note_page_gone)
        linked = await _open_link(workspace)
        dark.value = workspace.dark
        dark.on_value_change(lambda event: setattr(workspace, "dark", event.value))

        async def show(name: str) -> None:
            for other, link in links.items():
                set_attribute(link, "aria-current", "page" if other == name else "false")
            workspace.on_frame = lambda: None
            waiting = ui.label("Preparing the learning rules. The very first time, they take a few seconds to compile.")
            waiting.classes("preparing")
            await (_bench(workspace, name, tools) if name in LAYOUTS else experiments_page(workspace, tools, PATHS))
            waiting.delete()

        ui.sub_pages({path: partial(show, name) for name, path in PATHS.items()})
        if linked:
            ui.navigate.to(LAYOUTS[linked].path)
        ui.run_javascript(f"import(new URL('static/lab.js', location)).then(lab => lab.connect('{workspace.token}'))")

    for path in PATHS.values():
        ui.page(path, response_timeout=30)(page)


async def _open_link(workspace: Workspace) -> str | None:
    """Returns the bench that the address's run went to. The fragment goes, so that a reload keeps later work."""
    taking = "const fragment = location.hash; history.replaceState(null, '', location.pathname);"
    fragment = await ui.run_javascript(f"{taking} return fragment.slice(0, {MOST_FRAGMENT});", timeout=60)
    if fragment.startswith("#run="):
        try:
            return await workspace.adopt(await asyncio.to_thread(from_link, fragment.removeprefix("#run=")))
        except InputError as error:
            workspace.trouble = str(error)
    return None


def _header(dark: ui.dark_mode) -> tuple[dict[str, ui.link], ui.element]:
    """Returns the links to the benches, and a place for the present bench's tools."""
    with box("top", "header"):
        html.h1("learnscope")
        with box("tabs", "nav"):
            links = {name: ui.link(name.capitalize(), path) for name, path in PATHS.items()}
        tools = box("push chips")
        theme = button("Light or dark", classes="plain")
        theme.on("click", lambda event: dark.set_value(event.args), js_handler="() => emit(!Quasar.Dark.isActive)")
    return links, tools


async def _bench(workspace: Workspace, name: str, tools: ui.element) -> None:
    layout = LAYOUTS[name]

    async def repeat() -> None:
        await desk.bench.do(lambda: None)  # so that the setup is that of the moment on show
        await workspace.board.start(plan_for(desk.bench.setup, seeds=str(REPEATS)))
        ui.navigate.to(PATHS["experiments"])

    async def take_run(opened: Opened) -> None:
        if (home := await workspace.adopt(opened)) != name:
            ui.navigate.to(LAYOUTS[home].path)

    desk = Desk(await workspace.show(name), lambda: workspace.benches["networks"].setup, take_run)
    with tools.clear():
        back = button(
            "Previous run", lambda: desk.attempt(desk.bench.bring_back()), help="Bring back a run that was replaced"
        )
        desk.waiting = ui.label("Working… A rule's first use compiles it.").classes("remark")
        desk.waiting.visible = False
        desk.follow(back, lambda: back.set_visibility(bool(desk.bench.earlier)))
        file_tools(desk, "Drop or paste a table anywhere." * (name == "networks"), workspace.trouble)
        workspace.trouble = ""
        button("Present", None, "chip start-presenting", "The stage alone, in large type (P)").props(
            "aria-keyshortcuts=p"
        )
    with box("bench") as whole:
        settings_column(desk, layout.subject(desk), layout.models, layout.groups)
        stage_column(desk, layout.reroll, layout.models, {f"Repeat over {REPEATS} seeds": repeat})
        inside_column(desk, layout.tabs)
        button("Leave (Esc)", classes="plain stop-presenting").props("aria-keyshortcuts=Escape")
    workspace.on_frame = lambda: None if whole.is_deleted else desk.keep_up()
