"""The page: its header, and the bench that the address names."""

import asyncio
from functools import partial
from typing import Any, NamedTuple

from nicegui import html, ui

from learnscope import lessons
from learnscope.app.bench_page.data_section import DataSection
from learnscope.app.bench_page.inside_column import inside_column
from learnscope.app.bench_page.objective_section import ObjectiveSection
from learnscope.app.bench_page.settings_column import open_settings, settings_column
from learnscope.app.bench_page.stage_column import stage_column
from learnscope.app.controls.desk import Desk
from learnscope.app.controls.files import file_tools
from learnscope.app.controls.widgets import box, button, set_attribute
from learnscope.app.experiments.experiments_page import experiments_page
from learnscope.app.hosting.guard import student_of
from learnscope.app.state.keeping import Keeper
from learnscope.app.state.plans import plan_for
from learnscope.app.state.workspace import Workspaces
from learnscope.app.teaching.course import Course
from learnscope.app.teaching.goal_list import experiment_goals
from learnscope.app.teaching.lesson_column import LessonColumn
from learnscope.app.teaching.lesson_maker import maker_button
from learnscope.app.teaching.lessons_page import lessons_page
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
            "Inside": ("diagnoses", "diagram", "editor", "step", "line", "labels"),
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
PATHS = {name: layout.path for name, layout in LAYOUTS.items()} | {"experiments": "/experiments", "lessons": "/lessons"}
REPEATS = 30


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
            waiting = ui.label("Preparing the learning rules. The very first time, they take a few seconds to compile.")
            waiting.classes("preparing")
            if name in LAYOUTS:
                await _bench(workspaces, course, name, tools)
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


def _closed_tab_button(desk: Desk, workspaces: Workspaces, keeper: Keeper, name: str) -> None:
    """It stands in the place of "Previous run" until the tab has work of its own."""
    bench, stem = desk.bench, workspaces.closed_tab(name)
    if stem is None or keeper.has_file:
        return
    first_setup = bench.setup

    async def restore() -> None:
        await workspaces.keep(urgently=True)
        await keeper.restore(stem)

    def is_fresh() -> bool:
        return bench.setup is first_setup and bench.run.is_untouched and not bench.earlier

    element = button("Closed tab", lambda: desk.attempt(restore()), help="Bring back the runs of the last closed tab")
    desk.follow(element, lambda: element.set_visibility(is_fresh()))


async def _bench(workspaces: Workspaces, course: Course, name: str, tools: ui.element) -> None:
    layout, workspace = LAYOUTS[name], course.workspace

    async def repeat() -> None:
        await desk.bench.do(lambda: None)  # so that the setup is that of the moment on show
        await workspace.board.start(plan_for(desk.bench.setup, seeds=str(REPEATS)))
        ui.navigate.to(PATHS["experiments"])

    async def take_run(opened: Opened) -> None:
        course.go_to(await workspace.adopt(opened))

    desk = Desk(await workspace.show(name), lambda: workspace.benches["networks"].setup, take_run, course.open_file)
    with tools.clear():
        back = button(
            "Previous run", lambda: desk.attempt(desk.bench.bring_back()), help="Bring back a run that was replaced"
        )
        _closed_tab_button(desk, workspaces, workspace.keepers[name], name)
        desk.waiting = ui.label("Working… A rule's first use compiles it.").classes("remark")
        desk.waiting.visible = False
        desk.follow(back, lambda: back.set_visibility(bool(desk.bench.earlier)))
        file_tools(desk, "Drop or paste a table anywhere." * (name == "networks"), workspace.trouble)
        workspace.trouble = ""
        maker_button(desk, course)
        button("Present", None, "chip start-presenting", "The stage alone, in large type (P)").props(
            "aria-keyshortcuts=p"
        )
    lesson: LessonColumn | None = None

    def columns() -> None:
        nonlocal lesson
        settings = (desk, layout.subject(desk), layout.models, layout.groups)
        part = desk.bench.setup.part
        lesson = part and LessonColumn(desk, course, part, partial(open_settings, *settings))
        if lesson is None:
            settings_column(*settings)
        stage_column(desk, layout.reroll, layout.models, {f"Repeat over {REPEATS} seeds": repeat})
        inside_column(desk, layout.tabs)
        button("Leave (Esc)", classes="plain stop-presenting").props("aria-keyshortcuts=Escape")
        course.note_place()

    def keep_up() -> None:
        if not desk.dialogs.is_deleted:
            desk.keep_up()
            if lesson:
                lesson.judge.keep_up()

    desk.rebuild(lambda: desk.bench.setup.part, columns, "bench")
    workspace.on_frame = keep_up
