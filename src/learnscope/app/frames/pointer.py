"""What the mouse or a finger does on a scene: reading off, clicking, dragging, zooming and panning."""

import asyncio
from typing import Any

import numpy as np

from learnscope.app.state.bench import Bench
from learnscope.app.state.building import ACTIONS
from learnscope.app.state.drawing import BRUSHES, Stroke
from learnscope.core.errors import InputError
from learnscope.core.scene import Action, Scene, Spots, Tip
from learnscope.stage.touch import Touch

DOUBLE_CLICK_SECONDS = 0.4
SPRAY_SECONDS = 0.12  # between the points of a spray that is held still
CLICK_PIXELS = 4  # a press that moves less is a click


class Pointer:
    """One for each connection."""

    def __init__(self) -> None:
        self._scenes: dict[str, Scene] = {}
        self.is_dragging = False
        self._waiting_clicks: list[asyncio.Task[None]] = []
        self._stroke: Stroke | None = None
        self._spraying: asyncio.Task[None] | None = None
        self._over: dict[str, Any] | None = None
        self._press: tuple[Touch, tuple[Spots, int] | None] | None = None

    def show(self, scenes: dict[str, Scene]) -> None:
        """Note the scenes that the page is being sent."""
        self._scenes = self._scenes | scenes

    def let_go(self) -> None:
        self._stroke = None

    def tip(self, bench: Bench) -> Tip:
        touch = self._touch(self._over) if self._over else None
        if touch is None or not touch.is_inside or self.is_dragging:
            return Tip(cursor="grabbing" if self.is_dragging else "")
        if self._draws(bench):
            return Tip(cursor="grab" if bench.pen.tool == "move" else "crosshair")
        if found := touch.spot():
            spots, index = found
            return Tip(tuple(spots.tell(index)), "grab" if spots.drag else "pointer" if spots.click else "")
        lines = touch.scene.tell(touch.place) if touch.scene.tell else ()
        if touch.scene.scrub:
            return Tip(tuple(lines), "ew-resize" if lines else "")
        return Tip(
            tuple(lines),
            "crosshair" if bench.look.unfinished and touch.scene.zooms else "grab" if touch.scene.swipe else "",
        )

    async def handle(self, gesture: dict[str, Any], bench: Bench) -> None:
        kind, touch = gesture["kind"], self._touch(gesture)
        self._over = None if kind == "leave" else gesture
        if touch is None:
            return
        if kind != "wheel" and (self._stroke or self._draws(bench)):
            await self._draw(kind, touch, bench)
        elif kind == "down":
            self._press = (touch, touch.spot()) if touch.is_inside else None
        elif kind == "move" and self._press:
            await self._drag(touch, bench)
        elif kind in ("up", "cancel"):
            press, dragged = self._press, self.is_dragging
            self._press, self.is_dragging = None, False
            if press and press[0].scene.scrub and (dragged or not press[1]):
                await _scrub(press[0], touch, bench, held=False)
            elif press and not dragged and kind == "up":
                await self._click(touch, press[1], bench)
            bench.player.on_change()
        elif kind == "wheel" and touch.scene.zooms:
            await bench.zoom(float(gesture["factor"]), *touch.shares)
        elif kind == "double" and touch.scene.zooms:
            for click in self._waiting_clicks:
                click.cancel()
            await (_perform(Action("close", ()), bench) if bench.look.unfinished else bench.see(window=None))

    def _draws(self, bench: Bench) -> bool:
        return bench.is_drawing and self._over is not None and self._over["panel"] == "picture"

    async def _draw(self, kind: str, touch: Touch, bench: Bench) -> None:
        if kind == "down" and touch.is_inside:
            self._stroke = Stroke(touch.span / touch.pixels, touch.low, touch.low + touch.span)
        elif kind != "move" or not bench.is_drawing:
            self.let_go()
        if (stroke := self._stroke) and (touch.is_inside or bench.pen.tool in BRUSHES):
            await _perform(Action("draw", (stroke, touch.place)), bench)
            if kind == "down" and bench.pen.tool == "spray":
                self._spraying = asyncio.create_task(self._spray_on(stroke, bench))

    async def _spray_on(self, stroke: Stroke, bench: Bench) -> None:
        while True:
            await asyncio.sleep(SPRAY_SECONDS)
            if self._stroke is not stroke or not bench.is_drawing or bench.pen.tool != "spray":
                return
            if self._over and (touch := self._touch(self._over)) and touch.is_inside:
                await _perform(Action("draw", (stroke, None)), bench)

    def _touch(self, gesture: dict[str, Any]) -> Touch | None:
        if (scene := self._scenes.get(gesture["panel"])) is None:
            return None
        return Touch(scene, np.array(gesture["shares"], np.float64), np.array(gesture["pixels"], np.float64))

    async def _drag(self, touch: Touch, bench: Bench) -> None:
        assert self._press is not None
        start, found = self._press
        self.is_dragging |= bool(np.hypot(*((touch.shares - start.shares) * touch.pixels)) > CLICK_PIXELS)
        if self.is_dragging and found and found[0].drag:
            await _perform(found[0].drag(found[1], start.low + touch.shares * start.span), bench)
        elif self.is_dragging and start.scene.scrub:
            await _scrub(start, touch, bench, held=True)
        elif self.is_dragging and start.scene.swipe:
            await _perform(start.scene.swipe(touch.shares - start.shares), bench)
        elif self.is_dragging and start.scene.zooms:
            low = start.low - (touch.shares - start.shares) * start.span
            await bench.see(window=(*low.tolist(), *(low + start.span).tolist()))

    async def _click(self, touch: Touch, found: tuple[Spots, int] | None, bench: Bench) -> None:
        if found and found[0].click:
            await _perform(found[0].click(found[1]), bench)
        elif touch.scene.zooms and bench.look.unfinished:
            await _perform(Action("add corner", (touch.place,)), bench)
        elif touch.scene.click and bench.look.window:  # it may be half of the double click that undoes the zoom
            later = _perform(touch.scene.click(touch.place), bench, DOUBLE_CLICK_SECONDS)
            self._waiting_clicks = [*(c for c in self._waiting_clicks if not c.done()), asyncio.create_task(later)]
        elif touch.scene.click:
            await _perform(touch.scene.click(touch.place), bench)


async def _scrub(start: Touch, touch: Touch, bench: Bench, held: bool) -> None:
    """The axis is the one that was pressed on, and the history the present one, which may have grown since."""
    if touch.scene.scrub:
        await bench.seek(*touch.scene.scrub(start.low + touch.shares * start.span, held).values)


async def _perform(action: Action, bench: Bench, delay: float = 0) -> None:
    await asyncio.sleep(delay)
    try:
        await bench.do(lambda: ACTIONS[action.kind](bench, *action.values))
    except IndexError:  # the run was replaced since the scene was drawn
        return
    except InputError as error:
        bench.notice = str(error)
        bench.player.on_change()
