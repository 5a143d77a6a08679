"""The middle column: the views, the picture, and the transport over its curve."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from nicegui import ui

from learnscope.app.desk import Desk
from learnscope.app.forms import control, stop_slider
from learnscope.app.player import SPEEDS
from learnscope.app.widgets import box, button, choice, panel, set_attribute, set_class
from learnscope.core.numbers import counted, typeset
from learnscope.core.settings import About
from learnscope.lab.run import draw_seed
from learnscope.views.pictures import coordinate_names, offered_views

MOST_AXIS_CHOICES = 200


def stage_column(desk: Desk, reroll: str) -> Callable[[], None]:
    """Returns what keeps the play button and the banner true while the run plays by itself."""
    bench = desk.bench

    def offer() -> Any:
        moment = bench.run.moment()
        return offered_views(moment), coordinate_names(moment)[:MOST_AXIS_CHOICES]

    with box("middle", "section").props('aria-label="Stage"'):
        desk.rebuild(offer, lambda: _view_buttons(desk, *offer()), "chips")
        with box("card picture"):
            panel("picture")
            update_banner = _banner(desk)
        with box("card timeline"):
            with box("transport"):
                update_play = _play_button(desk)
                _step_buttons(desk, reroll)
                _speed_slider(desk)
            panel("readouts")
            panel("curve")

    def follow_run() -> None:
        update_play()
        update_banner()

    follow_run()
    return follow_run


def _view_buttons(desk: Desk, views: dict[str, str], coordinates: list[str]) -> None:
    bench = desk.bench

    def view_button(name: str) -> None:
        choice(desk, views[name], lambda: name in bench.look.views, lambda: bench.see(views=bench.look.views ^ {name}))

    def axis_menu(which: int, label: str) -> None:
        async def choose(index: int) -> None:
            axes = list(bench.look.axes)
            if index == axes[1 - which]:
                axes[1 - which] = axes[which]
            axes[which] = index
            await bench.see(axes=tuple(axes))

        about = About(label, "What this axis of the picture shows.")
        control(desk, about, lambda: bench.look.axes[which], choose, choices=dict(enumerate(map(typeset, coordinates))))

    for name in views:
        view_button(name)
    if len(coordinates) > 2:
        box("push")
        axis_menu(0, "Across")
        axis_menu(1, "Up")
    undo = button("Undo new run", lambda: desk.attempt(bench.undo()), help="Bring back the run that was replaced")
    undo.classes("" if len(coordinates) > 2 else "push")
    desk.follow(undo, lambda: undo.set_visibility(bool(bench.replaced)))


def _banner(desk: Desk) -> Callable[[], None]:
    banner = ui.label().classes("banner").props("role=status")

    def update() -> None:
        run, text = desk.bench.run, ""
        if not desk.bench.player.playing and run.status == "converged":
            text = f"Converged after {counted(run.epoch, run.learner.round_name)}: {run.learner.stop_rule()}."
        banner.text = run.divergence or text
        banner.visible = bool(banner.text)
        set_class(banner, "alarm", bool(run.divergence))

    return update


def _play_button(desk: Desk) -> Callable[[], None]:
    bench, player = desk.bench, desk.bench.player
    element = button("", lambda: bench.do(lambda: player.pause() if player.playing else player.play()), "play")
    with element.props('aria-keyshortcuts="Space" title="Play or pause (Space)"'):
        icon = ui.icon("play_arrow")

    def update() -> None:
        icon.name = "pause" if player.playing else "play_arrow"
        set_attribute(element, "aria-label", "Pause" if player.playing else "Play")

    return update


def _step_buttons(desk: Desk, reroll: str) -> None:
    bench, learner = desk.bench, desk.bench.run.learner
    button("Restart", lambda: desk.attempt(bench.start(lambda setup: setup)), help="Go back to the same start")
    button(
        reroll,
        lambda: desk.attempt(bench.start(lambda setup: replace(setup, seed=draw_seed()))),
        help="Begin from another random start",
    )
    for name, job, keys, hint in (
        (learner.step_name, bench.player.step, "ArrowRight", "→"),
        (learner.round_name, bench.player.finish_round, "Shift+ArrowRight", "Shift →"),
    ):
        element = button(f"+ {name.capitalize()}", partial(bench.do, job), help=f"One more {name} ({hint})")
        set_attribute(element, "aria-keyshortcuts", keys)


def _speed_slider(desk: Desk) -> None:
    player, learner = desk.bench.player, desk.bench.run.learner

    def choose(index: int) -> None:
        count, of_rounds = player.speed = SPEEDS[index]
        unit = learner.round_name if of_rounds else learner.step_name
        label.text = "Flat out" if count == math.inf else f"{counted(int(count), unit)}/s"

    with box("speed"):
        label = ui.label()
        slider = stop_slider(len(SPEEDS), "Speed")
    slider.value = SPEEDS.index(player.speed)
    slider.on_value_change(lambda event: choose(event.value))
    choose(slider.value)
