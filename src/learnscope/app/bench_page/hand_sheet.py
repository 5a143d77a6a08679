"""The sheet that the "By hand" switch lays beside the picture, and the table of steps beneath it."""

from collections.abc import Callable
from functools import partial

from nicegui import html, ui

from learnscope.app.controls.desk import Desk
from learnscope.app.controls.widgets import box, button, complaint, panel, set_attribute
from learnscope.app.state import by_hand
from learnscope.app.state.bench import Bench
from learnscope.core.capabilities import HasPopulation
from learnscope.lab.run import Run

MATING_FIELDS = {
    "Parents": "Two members by their numbers, such as 1 2.",
    "Cut after": "The gene after which to cut; two for two-point crossover, or none to copy the parents.",
    "Mutate child 1": "Its genes that mutate, or none.",
    "Mutate child 2": "Its genes that mutate, or none.",
}
# Browsers allow copying only within the click itself, so the text is already on the page.
_COPY = """(event) => navigator.clipboard.writeText(document.querySelector('.block-clipping pre')?.textContent ?? '')
    .then(() => { event.target.textContent = 'Copied'; setTimeout(() => event.target.textContent = 'Copy', 1500) })"""


def hand_switch(desk: Desk) -> None:
    bench = desk.bench
    if not bench.allows("by_hand"):
        return

    async def turn(on: bool) -> None:
        if on != bench.setup.by_hand:
            await desk.attempt(bench.do(partial(by_hand.switch, bench, on)))

    switch = ui.switch("By hand", value=bench.setup.by_hand, on_change=lambda event: turn(event.value))
    switch.props("dense left-label").classes("push")
    set_attribute(switch, "title", "Check a calculation on paper: type its start, and get a table of its steps")
    desk.follow(switch, lambda: switch.set_value(bench.setup.by_hand))


def hand_sheet(desk: Desk) -> None:
    def build() -> None:
        if not desk.bench.setup.by_hand:
            return
        if isinstance(desk.bench.run.learner, HasPopulation):
            hint = "A member a line: its variables, or its bits"
            _typed(desk, "Start population", hint, by_hand.population_text, by_hand.take_population, "individuals")
            if desk.bench.allows("matings"):
                _mating(desk)
        else:
            _typed(
                desk,
                "Samples",
                "A sample a line, the wanted output last",
                by_hand.samples_text,
                by_hand.take_samples,
                "data",
            )
            _typed(
                desk,
                "Start weights",
                "A unit a line; a neuron's bias first, an LVQ unit's class last",
                by_hand.weights_text,
                by_hand.take_weights,
                "weights",
            )

    desk.rebuild(lambda: desk.bench.setup.by_hand, build, "hand")


def step_table(desk: Desk) -> None:
    def build() -> None:
        if desk.bench.shows_steps:
            panel("steps").props("tabindex=0 aria-label='The last steps'")
            button("Copy", help="For a spreadsheet, with all digits").on("click", js_handler=_COPY)

    desk.rebuild(lambda: desk.bench.shows_steps, build, "step-table")


def _typed(
    desk: Desk, label: str, hint: str, read: Callable[[Run], str], take: Callable[[Bench, str], None], control: str
) -> None:
    bench, shown, shown_for = desk.bench, "", None

    async def enter() -> None:
        if area.value != shown and bench.allows(control):
            await desk.attempt(bench.do(partial(take, bench, area.value)), error)

    def update() -> None:
        nonlocal shown, shown_for
        run = bench.run
        if (key := (run, run.problem, sum(not edit.step for edit in run.timeline.edits))) != shown_for:
            is_being_mended = area.value != shown and error.text
            shown, shown_for = read(run), key
            area.value = area.value if is_being_mended else shown

    with box("chips"):
        html.h2(label)
        if bench.allows(control):
            button("Use", enter, "plain link push", f"Start again with these {label.split()[-1].lower()} (Ctrl Enter)")
    area = ui.textarea(placeholder=hint).props("dense outlined spellcheck=false wrap=off")
    area.props["readonly"] = not bench.allows(control)
    area.on("keydown.ctrl.enter", enter, args=[]).on("focusout", enter, args=[])
    for attribute, text in {"aria-label": label, "title": hint}.items():
        set_attribute(area, attribute, text)
    error = complaint()
    desk.follow(area, update)


def _mating(desk: Desk) -> None:
    bench = desk.bench
    fields: list[ui.input] = []

    async def mate() -> None:
        await desk.attempt(bench.do(partial(by_hand.mate, bench, *(field.value for field in fields))), error)

    with box("chips"):
        html.h2("The next mating")
        button("Mate", mate, "chip push", "With these choices; what is empty is drawn at random")
    for label, help in MATING_FIELDS.items():
        with box("control"):
            ui.label(label)
            fields.append(ui.input(placeholder="random").props("dense outlined autocomplete=off"))
        fields[-1].on("keydown.enter", mate, args=[])
        for attribute, text in {"aria-label": label, "title": help}.items():
            set_attribute(fields[-1], attribute, text)
    error = complaint()
