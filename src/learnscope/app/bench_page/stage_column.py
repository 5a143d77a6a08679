"""The middle column: the pictures, and the transport over the curve."""

from functools import partial

from nicegui import ui

from learnscope.app.bench_page.history_bar import Extras, history_bar
from learnscope.app.bench_page.picture_card import picture_card
from learnscope.app.controls.desk import Desk
from learnscope.app.controls.forms import stop_slider
from learnscope.app.controls.widgets import box, button, panel, set_attribute
from learnscope.core.capabilities import HasPopulation
from learnscope.core.learner import Learner
from learnscope.lab.speeds import SPEEDS
from learnscope.views.curves import EVOLUTION_CURVES


def stage_column(desk: Desk, reroll: str, models: dict[str, type[Learner]], extras: Extras) -> None:
    with box("middle", "section").props('aria-label="Stage"'):
        picture_card(desk)
        with box("card timeline"):
            with box("transport"):
                _play_button(desk)
                _step_buttons(desk, reroll)
                _speed_slider(desk)
            panel("readouts")
            with box("graph"):
                panel("curve")
                if isinstance(desk.bench.run.learner, HasPopulation):
                    _graph_buttons(desk)
            history_bar(desk, models, extras)


def _graph_buttons(desk: Desk) -> None:
    """Each names what the evolution graph shows, and goes on to the next."""

    def add(field: str, options: tuple[str, ...]) -> None:
        def following() -> str:
            return options[(options.index(getattr(desk.bench.look, field)) + 1) % len(options)]

        element = button(
            "", lambda: desk.attempt(desk.bench.see(**{field: following()})), "plain", f"Show {' or '.join(options)}"
        )
        with element:
            caption = ui.label()

        def update() -> None:
            is_fixed = field == "curve_over" and desk.bench.rival_setup is not None  # two are compared by evaluations
            caption.text = "evaluation" if is_fixed else f"{getattr(desk.bench.look, field)} ⇄"

        desk.follow(element, update)

    with box("switches"):
        add("curve", EVOLUTION_CURVES)
        add("curve_over", ("generation", "evaluation"))


def _play_button(desk: Desk) -> None:
    bench, player = desk.bench, desk.bench.player
    element = button("", lambda: desk.attempt(bench.play_or_pause()), "play")
    with element.props('aria-keyshortcuts="Space" title="Play or pause (Space)"'):
        icon = ui.icon("play_arrow")

    def update() -> None:
        icon.name = "pause" if player.playing else "play_arrow"
        set_attribute(element, "aria-label", "Pause" if player.playing else "Play")

    desk.follow(element, update)


def _step_buttons(desk: Desk, reroll: str) -> None:
    bench, learner = desk.bench, desk.bench.run.learner
    button("Restart", lambda: desk.attempt(bench.restart()), help="Go back to the same start")
    if bench.allows("seed"):
        button(reroll, lambda: desk.attempt(bench.reroll()), help="Begin from another random start")
    back = button(
        "Back",
        partial(bench.do, bench.player.back),
        help=f"One {learner.step_name} back (←; Shift ← for a whole {learner.round_name})",
    )
    set_attribute(back, "aria-keyshortcuts", "ArrowLeft")
    desk.follow(back, lambda: set_attribute(back, "aria-disabled", not bench.run.steps))
    button("", partial(bench.do, bench.player.back_a_round), "offstage").props("aria-keyshortcuts=Shift+ArrowLeft")
    for name, job, keys, hint in (
        (learner.step_name, bench.player.step, "ArrowRight", "→"),
        (learner.round_name, bench.player.finish_round, "Shift+ArrowRight", "Shift →"),
    ):
        element = button(f"+ {name.capitalize()}", partial(bench.do, job), help=f"One more {name} ({hint})")
        set_attribute(element, "aria-keyshortcuts", keys)
    if isinstance(learner, HasPopulation) or bench.setup.part:
        button(
            "+ 10", partial(bench.do, partial(bench.player.finish_round, 10)), help=f"Ten more {learner.round_name}s"
        )


def _speed_slider(desk: Desk) -> None:
    player, learner = desk.bench.player, desk.bench.run.learner

    def choose(index: int) -> None:
        player.speed = SPEEDS[index]
        label.text = player.speed.label(learner)

    with box("speed"):
        label = ui.label()
        slider = stop_slider(len(SPEEDS), "Speed")
    slider.value = SPEEDS.index(player.speed)
    slider.on_value_change(lambda event: choose(event.value))
    choose(slider.value)
    desk.follow(slider, lambda: slider.set_value(SPEEDS.index(player.speed)))  # other data may bring another
