"""One tab's experiments. They go on while the tab shows a bench."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from time import monotonic
from typing import Any, NamedTuple

import numpy as np

from learnscope.app.state.plans import Plan
from learnscope.app.state.setups import Setup
from learnscope.core import limits
from learnscope.core.errors import InputError
from learnscope.core.scene import Action, Panel, Scene, Spots, Tip
from learnscope.lab.experiments.experiment import Experiment
from learnscope.stage.touch import Touch
from learnscope.views.experiments import Angle, confusion_blocks, offered_scenes, summary_blocks


class Entry(NamedTuple):
    number: int
    plan: Plan
    experiment: Experiment


class Board:
    def __init__(self, on_change: Callable[[], None]):
        self.plan: Plan | None = None
        self.entries: deque[Entry] = deque(maxlen=limits.EXPERIMENTS)
        self.shown: Entry | None = None
        self.angle = Angle()
        self.lent: Setup | None = None  # that of the run which was last opened on a bench
        self.on_change = on_change
        self.on_click: Callable[[Action], Awaitable[None]] | None = None  # while its page is open
        self._scenes: dict[str, Scene] = {}
        self._over: dict[str, Any] | None = None
        self._started_at = 0.0

    @property
    def running(self) -> Experiment | None:
        return next((entry.experiment for entry in self.entries if not entry.experiment.is_done), None)

    async def start(self, plan: Plan) -> None:
        if self.running:
            raise InputError("An experiment is still running; wait for it, or cancel it on the Experiments page.")
        experiment = await asyncio.to_thread(plan.experiment)
        number = self.entries[-1].number + 1 if self.entries else 1
        self.entries.append(Entry(number, plan, experiment.start(in_processes=True)))
        self._started_at = monotonic()
        self.show(self.entries[-1])

    def end_after(self, seconds: float) -> None:
        if (experiment := self.running) and monotonic() > self._started_at + seconds:
            experiment.error = InputError(f"an experiment may take {seconds:g} seconds on a class's server.")
            experiment.cancel()

    def show(self, entry: Entry) -> None:
        self.shown, self.plan, self.angle = entry, entry.plan, Angle()
        self.on_change()

    def see(self, **changes: Any) -> None:
        self.angle = replace(self.angle, **changes)
        self.on_change()

    async def stop(self) -> None:
        if experiment := self.running:
            experiment.cancel()
            with suppress(InputError):  # its time was up
                await asyncio.to_thread(experiment.wait, 5)

    def panels(self) -> dict[str, Panel]:
        if self.shown is None:
            return {}
        experiment, angle = self.shown.experiment, self.angle
        self._scenes = {name: draw(experiment, angle) for name, draw in offered_scenes(experiment).items()}
        return {**self._scenes, "summary": summary_blocks(experiment), "confusion": confusion_blocks(experiment, angle)}

    async def handle(self, gesture: dict[str, Any]) -> None:
        self._over = None if gesture["kind"] == "leave" else gesture
        if gesture["kind"] == "up" and (found := self._spot()) and found[0].click and self.on_click:
            self._over = None
            await self.on_click(found[0].click(found[1]))

    def tip(self) -> Tip:
        return Tip(tuple(found[0].tell(found[1])), "pointer") if (found := self._spot()) else Tip()

    def _spot(self) -> tuple[Spots, int] | None:
        if self._over is None or (scene := self._scenes.get(self._over["panel"])) is None:
            return None
        return Touch(scene, *(np.array(self._over[name], np.float64) for name in ("shares", "pixels"))).spot()
