"""The Experiments page: a plan on the left, the results as they arrive, and one variant's runs on the right."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from nicegui import html, ui

from learnscope.app import warming
from learnscope.app.controls.desk import Controls
from learnscope.app.controls.export_menu import export_menu
from learnscope.app.controls.forms import control
from learnscope.app.controls.widgets import box, button, complaint, panel, set_attribute
from learnscope.app.experiments.plan_column import PlanColumn
from learnscope.app.state.plans import EXAMPLES, plan_for
from learnscope.app.state.workspace import Workspace
from learnscope.core.errors import InputError
from learnscope.core.scene import Action
from learnscope.core.settings import About
from learnscope.export.experiments import exporter
from learnscope.export.figures import FIGURE_FORMATS
from learnscope.lab.experiments.trials import Trial
from learnscope.views import experiments as views
from learnscope.views.look import Look

REFRESH_SECONDS = 0.4
MOST_LISTED = 200


async def experiments_page(
    workspace: Workspace, tools: ui.element, paths: dict[str, str], above: Callable[[Controls], None]
) -> None:
    """`above` builds what stands over the results."""
    board = workspace.board
    await workspace.show_board()
    if board.plan is None:
        board.plan = plan_for((await workspace.opened("networks")).setup)
    elif not board.plan.example and (setup := workspace.benches[board.plan.bench].setup) not in (
        board.plan.setup,
        board.lent,
    ):
        is_alike = setup.model == board.plan.setup.model
        board.plan = replace(board.plan, setup=setup) if is_alike else plan_for(setup)
    ResultsPage(workspace, tools, paths, above)


class ResultsPage:
    def __init__(
        self, workspace: Workspace, tools: ui.element, paths: dict[str, str], above: Callable[[Controls], None]
    ):
        self.workspace, self.board, self.paths = workspace, workspace.board, paths
        self.controls = Controls(lambda: self.board.plan.labels if self.board.plan else {})
        self._seen: Any = None
        with tools:
            self.controls.rebuild(lambda: self.board.shown, self._export_menu, "chips")
        with box("bench experiments") as self._whole:
            PlanColumn(self.controls, workspace)
            with box("middle", "section").props('aria-label="Results"'):
                above(self.controls)
                self._progress()
                self.controls.rebuild(lambda: self.board.shown, self._results, "results")
            with box("side", "aside").props('aria-label="Runs" tabindex=0'):
                self.controls.rebuild(lambda: self.board.shown, self._one_variant)
            ui.timer(REFRESH_SECONDS, self._refresh)
        self.board.on_click = self._clicked

    def _refresh(self) -> None:
        state = [(entry.experiment.finished, entry.experiment.is_done) for entry in self.board.entries]
        if state != self._seen:
            self._seen = state
            self.controls.sync()
            self.board.on_change()

    async def _clicked(self, action: Action) -> None:
        if action.kind == "open":
            await self._open(*action.values)
        else:
            self.board.see(variant=action.values[0])
            self.controls.sync()

    async def _open(self, trial: Trial) -> None:
        assert self.board.shown is not None
        _, plan, experiment = self.board.shown
        if trial.status == "failed":
            self.controls.complain(self._error, trial.trouble)
            return
        job, bench = experiment.job_of(trial), await self.workspace.opened(plan.bench)
        run = await asyncio.to_thread(experiment.material.start, job)

        def take() -> None:
            setup, part = plan.setup_of(job, run), bench.setup.part
            if part and not part.could_lead_to(run):
                bench.require("put this run on its bench", "all")
            self.board.lent = replace(setup, part=part)
            bench.take(self.board.lent, run, Look())
            bench.player.errands.go_to(trial.steps + (trial.status == "diverged"))

        try:
            await bench.do(take)
        except InputError as error:
            self.controls.complain(self._error, str(error))
            return
        with self._whole:
            ui.navigate.to(self.paths[plan.bench])

    def _progress(self) -> None:
        board = self.board

        def status() -> str:
            if board.shown is None:
                return ""
            experiment = board.shown.experiment
            done = f"{experiment.finished:,} of {len(experiment.jobs):,} runs"
            if experiment.error:
                return f"Stopped after {done}: {experiment.error}"
            if experiment.is_done:
                return f"Cancelled after {done}" if experiment.finished < len(experiment.jobs) else done
            progress = f"{done}…" if experiment.finished else "Starting the first runs…"
            return progress if warming.DONE.exists() else f"{progress} The rules are being compiled, this once."

        def update() -> None:
            label.text, bar.visible = status(), bool(board.shown and not board.shown.experiment.is_done)
            if board.shown:
                set_attribute(bar, "value", f"{board.shown.experiment.finished / len(board.shown.experiment.jobs):.3f}")

        with box("chips heading") as row:
            self.controls.rebuild(lambda: (list(board.entries), self._metrics()), self._choices, "chips")
            label = ui.label().classes("remark push").props("role=status")
            bar = ui.element("progress").props("aria-label=Progress")
        self._error = complaint()
        self.controls.follow(row, update)

    def _metrics(self) -> list[str]:
        return views.offered_metrics(self.board.shown.experiment) if self.board.shown else []

    def _choices(self) -> None:
        board = self.board

        async def show(number: int) -> None:
            board.show(next(entry for entry in board.entries if entry.number == number))

        async def measure(metric: str) -> None:
            board.see(metric=metric)

        if len(board.entries) > 1:
            titles = {
                n: f"{n}: {', '.join([*map(views.titled, plan.models), *dict(plan.varied)]).replace('_', ' ')}"
                for n, plan, _ in board.entries
            }
            about = About("Experiment", f"The last {board.entries.maxlen} are kept while the lab runs.")
            control(self.controls, about, lambda: board.shown and board.shown.number, show, choices=titles)
        if board.shown and (metrics := self._metrics()):
            titles_of = {name: views.measure_title(board.shown.experiment, name) for name in metrics}
            about = About("Show", "What the pictures measure.")
            control(self.controls, about, lambda: board.angle.metric or metrics[0], measure, choices=titles_of)

    def _results(self) -> None:
        if self.board.shown is None:
            with box("card welcome"):
                html.h3("Try some settings twenty times each, and get the table and the figure.")
                ui.label("Choose what to compare, and press Run. Or begin with an example:")
                self._examples()
            return
        with box("card charts"):
            for name in views.offered_scenes(self.board.shown.experiment):
                panel(name)
        with box("card summary"):
            panel("summary").props("tabindex=0 aria-label=Summary")

    def _examples(self) -> None:
        with box("chips"):
            for title, plan in EXAMPLES.items():
                button(title, lambda plan=plan: self.controls.attempt(self.board.start(plan), self._error))  # type: ignore[misc]

    def _one_variant(self) -> None:
        if self.board.shown is None:
            ui.label("Each run will be listed here, to be opened on its bench.").classes("remark").style(
                "margin-top: 1rem"
            )
            return
        board, experiment = self.board, self.board.shown.experiment

        async def choose(variant: int) -> None:
            board.see(variant=variant)

        def runs() -> None:
            metric = views.metric_of(experiment, board.angle)
            for trial in experiment.runs_of(board.angle.variant)[:MOST_LISTED]:
                with button("", partial(self._open, trial), "chip lost" if trial.trouble else "chip", trial.trouble):
                    ui.label(views.run_name(trial))
                    ui.label(views.run_result(experiment, trial, metric))

        html.h2("The runs of")
        names = {number: views.titled(experiment.name_of(number)) for number in range(len(experiment.variants))}
        control(
            self.controls,
            About("Variant", "Whose runs are listed."),
            lambda: board.angle.variant,
            choose,
            choices=names,
            wide=True,
        )
        panel("confusion")
        ui.label("A click opens a run on its bench.").classes("remark")
        self.controls.rebuild(lambda: (board.angle, len(experiment.runs_of(board.angle.variant))), runs, "runs")
        html.h2("Examples")
        self._examples()

    def _export_menu(self) -> None:
        if self.board.shown is None:
            return
        experiment = self.board.shown.experiment

        def offer(suffix: str, view: str) -> tuple[str, Any]:
            return f"{view.replace(' ', '-')}.{suffix}", lambda: exporter(suffix, view)(experiment, self.board.angle)

        offers = {
            f"{view.capitalize()}: {suffix.upper()}": offer(suffix, view)
            for view in views.offered_scenes(experiment)
            for suffix in FIGURE_FORMATS
        }
        export_menu(offers | {"The table": offer("csv", "summary"), "Every run": offer("csv", "runs")})
