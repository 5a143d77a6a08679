"""The live stage in a notebook.

It has no thread: the run learns a little whenever the page asks for a frame. So the kernel stays free, and
nothing happens while nobody is watching.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, ClassVar

import anywidget
import numpy as np
import traitlets

from learnscope.core.capabilities import HasPopulation
from learnscope.core.errors import InputError, quoted
from learnscope.core.learner import Moment
from learnscope.core.scene import Action, Panel, Scene, Spots, Tip
from learnscope.export.turns import turns
from learnscope.lab.player import Player
from learnscope.lab.run import Run
from learnscope.lab.speeds import SPEEDS, Speed
from learnscope.stage.frames import FrameWriter
from learnscope.stage.script import joined, painter_script, stage_style
from learnscope.stage.touch import Touch
from learnscope.views.look import Look
from learnscope.views.panels import PANELS, first_views, offered_views, picture_names
from learnscope.views.wheel import has_wheel

TURN_SECONDS = 0.025  # of learning, between two frames
REM_PIXELS = 13  # the lab sets the size of its page's letters, and a notebook's are not ours to set


@dataclass
class Viewer:
    """One of the places in which a stage is displayed."""

    writer: FrameWriter = field(default_factory=FrameWriter)
    sizes: dict[str, list[float]] = field(default_factory=dict)
    scenes: dict[str, Scene] = field(default_factory=dict)
    is_ready: bool = False  # for a frame
    is_behind: bool = True
    tip: Tip = field(default_factory=Tip)
    tip_is_new: bool = False
    pressed: Touch | None = None  # where the timeline was taken hold of


class Stage(anywidget.AnyWidget):
    _esm = painter_script() + joined(__package__, "static/board.js", "static/notebook.js")
    sheet = traitlets.Unicode().tag(sync=True)  # not `_css`, which would go to the whole page
    _open: ClassVar[list["Stage"]] = []

    def __init__(self, run: Run, views: Iterable[str] | None = None):
        moment = run.moment()
        self._look = Look(first_views(moment) if views is None else _checked_views(moment, views))
        self._run, self._notice = run, ""
        self._viewers: dict[str, Viewer] = {}
        speed = Speed(3 if isinstance(run.learner, HasPopulation) else 10, of_rounds=True)
        self._player = Player(speed, self._note_change, self._report)
        self._player.load(run)
        super().__init__(sheet=_style())
        self.on_msg(lambda _, message, __: turns().take(partial(self._hear, message)))
        self._open.append(self)
        turns().after_each_cell.append(self._follow_cell)

    def __repr__(self) -> str:
        return f"<Live stage of {self._run!r}>"

    def close(self) -> None:
        if self in self._open:
            self._open.remove(self)
            turns().after_each_cell.remove(self._follow_cell)
        super().close()

    # From the page and the cells

    def _hear(self, message: dict[str, Any]) -> None:
        name, player, rest = message["viewer"], self._player, None
        if message.get("gone"):
            self._viewers.pop(name, None)
            player.playing &= bool(self._viewers)
            return
        viewer = self._viewers.setdefault(name, Viewer())
        if message.get("sizes", viewer.sizes) != viewer.sizes:
            viewer.sizes, viewer.is_behind = message["sizes"], True
        if "order" in message:
            self._obey(Action(message["order"], tuple(message["values"])))
        if "gesture" in message:
            self._feel(viewer, message["gesture"])
        if message.get("ready"):
            viewer.is_ready, rest = True, player.catch_up(TURN_SECONDS)
        for stage in self._open:
            stage._send_frames()
        if viewer.is_ready and rest is not None:
            viewer.is_ready = False
            self.send({"viewer": name, "ask_again_in": rest})

    def _follow_cell(self) -> None:
        """It may have done anything to the run."""
        if self._viewers:
            self._notice = ""
            self._player.errands.stay()
            if self._player.playing:
                self._player.play()
            self._note_change()
            self._send_frames()

    def _obey(self, action: Action) -> None:
        self._notice = ""
        with self._reporting():
            self._orders()[action.kind](*action.values)
        self._note_change()

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self._report(error)

    def _report(self, error: Exception) -> None:
        """The user's own code may fail, and a widget's traceback is shown nowhere."""
        self._notice = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"

    def _orders(self) -> dict[str, Callable[..., None]]:
        player = self._player

        def arrived(job: Callable[[], None]) -> None:
            player.errands.work(TURN_SECONDS, only_travel=True)
            player.errands.stay()
            player.is_scrubbed = False
            job()

        moves = {"play": self._play_or_pause, "step": player.step, "round": player.finish_round}
        moves |= {"back": player.back, "back a round": player.back_a_round}
        return {name: partial(arrived, job) for name, job in moves.items()} | {
            "seek": player.seek,
            "go to": player.go_to,
            "end": lambda: player.go_to(self._run.timeline.last_step),
            "ghost": player.return_to,
            "speed": self._set_speed,
            "view": lambda name: self._see(views=self._look.views ^ {name}),
            "phase": lambda number: self._see(phase=number),
        }

    def _set_speed(self, stop: int) -> None:
        self._player.speed = SPEEDS[stop]

    def _see(self, **changes: Any) -> None:
        self._look = replace(self._look, **changes)

    def _play_or_pause(self) -> None:
        if self._player.playing:
            self._player.pause()
            return
        self._player.play()
        if not self._player.playing:
            self._notice = "The plan is done. Drag along the curve to go back."

    def _feel(self, viewer: Viewer, gesture: dict[str, Any]) -> None:
        """The pointer reads off values, and moves the run through time. Edits are left to the cells."""
        if (scene := viewer.scenes.get(gesture["panel"])) is None:
            return
        kind, touch = gesture["kind"], Touch(scene, np.array(gesture["shares"]), np.array(gesture["pixels"]))
        spots, index = touch.spot() or (None, 0)
        if kind == "down" and spots and spots.click:
            self._obey(spots.click(index))
        elif kind == "down" and touch.is_inside:
            viewer.pressed = touch
        if (start := viewer.pressed) and scene.scrub:
            self._obey(scene.scrub(start.low + touch.shares * start.span, kind in ("down", "move")))
        if kind not in ("down", "move"):
            viewer.pressed = None
        lines: tuple[str, ...] = ()
        if touch.is_inside and kind != "leave" and not viewer.pressed:
            if spots:
                lines = tuple(spots.tell(index))
            elif scene.tell:
                lines = tuple(scene.tell(touch.place))
        tip = Tip(lines, "ew-resize" if scene.scrub else "")
        viewer.tip, viewer.tip_is_new = tip, viewer.tip_is_new or tip != viewer.tip

    # To the page

    def _note_change(self) -> None:
        for stage in self._open:
            for viewer in stage._viewers.values():
                viewer.is_behind |= stage._run is self._run

    def _send_frames(self) -> None:
        for name, viewer in self._viewers.items():
            if viewer.is_ready and (viewer.is_behind or viewer.tip_is_new):
                panels, controls = self._seen_by(viewer) if viewer.is_behind else ({}, None)
                viewer.is_ready = viewer.is_behind = viewer.tip_is_new = False
                self.send({"viewer": name, "controls": controls}, [viewer.writer.frame(panels | {"tip": viewer.tip})])

    def _seen_by(self, viewer: Viewer) -> tuple[dict[str, Panel], dict[str, Any]]:
        player = self._player
        seen = player.snapshot()
        moment = seen.moment
        still = not (seen.playing or player.is_scrubbed or player.errands.goal is not None)
        look = replace(
            self._look, still=still, steps=seen.steps, past=seen.past, chronicle=seen.chronicle, ghosts=seen.ghosts
        )
        panels: dict[str, Panel] = {}
        for name, (width, height) in viewer.sizes.items():
            if not PANELS[name].applies(moment):
                continue
            with self._reporting():
                panels[name] = panel = PANELS[name].show(moment, replace(look, width=width, height=height))
                if isinstance(panel, Scene):
                    panels[name] = viewer.scenes[name] = _hands_off(panel)
        return panels, self._controls(moment, look)

    def _controls(self, moment: Moment, look: Look) -> dict[str, Any]:
        player, learner, step = self._player, moment.learner, look.step
        return {
            "playing": player.playing,
            "units": (learner.step_name, learner.round_name),
            "speed": (SPEEDS.index(player.speed), len(SPEEDS), player.speed.label(learner)),
            "views": [(name, *texts, name in look.views) for name, texts in _offered(moment).items()],
            "pictures": picture_names(moment, look),
            "heading": step.title if step else f"This {learner.step_name}",
            "phases": [(phase.name, phase is look.step_phase) for phase in (step.phases if step else ())],
            "has_wheel": has_wheel(look),
            "banner": self._run.divergence or self._notice or player.errands.excuse,
        }


def _offered(moment: Moment) -> dict[str, tuple[str, str]]:
    """The network's diagram is the lab's tool for building, and stays there."""
    return {name: texts for name, texts in offered_views(moment).items() if name != "diagram"}


def _checked_views(moment: Moment, views: Iterable[str]) -> frozenset[str]:
    names, offered = [views] if isinstance(views, str) else list(views), _offered(moment)
    if unknown := [name for name in names if name not in offered]:
        raise InputError(f"This run has no view {quoted(unknown[0])}, only {', '.join(offered)}.")
    return frozenset(names)


def _hands_off(scene: Scene) -> Scene:
    """The wheel scrolls the notebook, and no tip offers an edit."""

    def is_kept(spots: Spots) -> bool:
        return bool(scene.scrub) or not (spots.click or spots.drag)

    return replace(scene, zooms=False, spots=list(filter(is_kept, scene.spots)))


def _style() -> str:
    sheet = stage_style() + joined(__package__, "static/board.css", "static/notebook.css")
    return re.sub(r"([\d.]+)rem\b", lambda size: f"{REM_PIXELS * float(size[1]):g}px", sheet)
