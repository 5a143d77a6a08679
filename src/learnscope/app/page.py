"""The page: its header, and the bench that the address names."""

import asyncio
from functools import partial

from nicegui import html, ui

from learnscope import lessons
from learnscope.app.bench_page.layout import LAYOUTS, bench_page
from learnscope.app.controls.widgets import box, button, set_attribute
from learnscope.app.experiments.experiments_page import experiments_page
from learnscope.app.hosting.guard import student_of
from learnscope.app.state.workspace import Workspaces
from learnscope.app.teaching.course import Course
from learnscope.app.teaching.goal_list import experiment_goals
from learnscope.app.teaching.lessons_page import lessons_page
from learnscope.core.errors import InputError
from learnscope.lab.storage import from_link

MOST_FRAGMENT = 900_000  # the page cannot send more at once
PATHS = {name: layout.path for name, layout in LAYOUTS.items()} | {"experiments": "/experiments", "lessons": "/lessons"}


def add_pages(workspaces: Workspaces, first_lesson: lessons.Lesson | None) -> None:
    async def page() -> None:
        for sheet in ("lab", "controls", "hand", "experiments", "lessons", "presenter"):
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
        course = Course(workspace, PATHS)
        await course.resume(first_lesson)
        await _open_link(course)
        dark.value = workspace.dark
        dark.on_value_change(lambda event: setattr(workspace, "dark", event.value))

        async def show(name: str) -> None:
            for other, link in links.items():
                set_attribute(link, "aria-current", "page" if other == name else "false")
            workspace.on_frame, course.page = lambda: None, name
            tools.clear()  # they are those of the page that is left
            waiting = ui.label("Preparing the learning rules. The very first time, they take a few seconds to compile.")
            waiting.classes("preparing").props("aria-busy=true")
            if name in LAYOUTS:
                await bench_page(workspaces, course, name, tools)
            elif name == "lessons":
                await lessons_page(course, tools)
            else:
                await experiments_page(workspace, tools, PATHS, partial(experiment_goals, course))
            waiting.delete()

        ui.sub_pages({path: partial(show, name) for name, path in PATHS.items()})
        if course.destination:
            ui.navigate.to(PATHS[course.destination])
        ui.run_javascript(f"import(new URL('static/lab.js', location)).then(lab => lab.connect('{workspace.token}'))")

    for path in PATHS.values():
        ui.page(path, response_timeout=30)(page)


async def _open_link(course: Course) -> None:
    """Open the address's run or lesson. The fragment goes, so that a reload keeps later work."""
    taking = "const fragment = location.hash; history.replaceState(null, '', location.pathname);"
    fragment = await ui.run_javascript(f"{taking} return fragment.slice(0, {MOST_FRAGMENT});", timeout=60)
    kind, _, text = (fragment or "").partition("=")  # None if the tab has closed meanwhile
    try:
        if kind == "#run":
            course.go_to(await course.workspace.adopt(await asyncio.to_thread(from_link, text)))
        elif kind == "#lesson":
            await course.open(await asyncio.to_thread(lessons.from_link, text))
    except InputError as error:
        course.workspace.trouble = str(error)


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
