"""What stands where on each bench's page."""

from functools import partial
from typing import Any, NamedTuple

from nicegui import ui

from learnscope.app.bench_page.data_section import DataSection
from learnscope.app.bench_page.inside_column import inside_column
from learnscope.app.bench_page.objective_section import ObjectiveSection
from learnscope.app.bench_page.settings_column import open_settings, settings_column
from learnscope.app.bench_page.stage_column import stage_column
from learnscope.app.controls.desk import Desk
from learnscope.app.controls.files import file_tools
from learnscope.app.controls.widgets import button
from learnscope.app.state.keeping import Keeper
from learnscope.app.state.plans import plan_for
from learnscope.app.state.workspace import Workspaces
from learnscope.app.teaching.course import Course
from learnscope.app.teaching.lesson_column import LessonColumn
from learnscope.app.teaching.lesson_maker import maker_button
from learnscope.core.learner import Learner
from learnscope.lab.learners import NETWORKS, SCHEMES
from learnscope.lab.storage import Opened

REPEATS = 30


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


async def bench_page(workspaces: Workspaces, course: Course, name: str, tools: ui.element) -> None:
    layout, workspace = LAYOUTS[name], course.workspace

    async def repeat() -> None:
        await desk.bench.do(lambda: None)  # so that the setup is that of the moment on show
        await workspace.board.start(plan_for(desk.bench.setup, seeds=str(REPEATS)))
        course.go_to("experiments")

    async def take_run(opened: Opened) -> None:
        course.go_to(await workspace.adopt(opened))

    desk = Desk(await workspace.show(name), lambda: workspace.benches["networks"].setup, take_run, course.open_file)
    with tools:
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
