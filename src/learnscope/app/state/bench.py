"""One bench of one tab: its setup, its run, and how that is looked at."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from learnscope.app.state import comparing
from learnscope.app.state.looking import ViewSwitches, on_same_plane, zoomed
from learnscope.app.state.notes import setup_of
from learnscope.app.state.setups import FEW_ROWS, Data, Samples, Setup
from learnscope.app.state.shelf import LeftParts, Shelf, would_lose_data
from learnscope.core.capabilities import HasWeights
from learnscope.core.errors import InputError
from learnscope.core.learner import Moment
from learnscope.data.prepared import Prepared
from learnscope.data.sketch import can_sketch
from learnscope.lab.player import Player
from learnscope.lab.run import Run, draw_seed
from learnscope.lab.speeds import Speed
from learnscope.lab.storage import Opened
from learnscope.networks.mlp import MLP
from learnscope.views.look import Look
from learnscope.views.pictures import picture

TABLE_ROWS = 40
BRISK = Speed(100, True)
ARRIVAL_SECONDS = 2  # that a change waits for a replay to end
ABOUT_THE_START = ("start_weights", "weight_range", "centers", "placing_share")


@dataclass(frozen=True)
class Pen:
    tool: str = ""  # one of `drawing.TOOLS`, while it is in hand
    label: int = 0
    is_test: bool = False


def given_classes(run: Run) -> list[Any]:
    """Those of LVQ's units at the start, if they were typed."""
    given = [edit.value for edit in run.timeline.edits if edit[:2] == (0, "labels")]
    return [run.problem.train.classes[label] for label in given[-1]] if given else []


class Bench:
    """Changes are made on the player's thread. A failed one raises InputError, and leaves all as it was."""

    def __init__(self, setup: Setup, speed: Speed, on_change: Callable[[], None]):
        self.setup, self.look, self.pen = setup, Look(), Pen()
        self.player = Player(speed, on_change)
        self.earlier, self.left_parts, self.switches = Shelf(), LeftParts(), ViewSwitches()
        self._usual_speed = self._offered_speed = speed
        self.rival_setup: Setup | None = None
        self._as_set_up: tuple[Any, Any] | None = None  # the run's learner and problem that the setup last agreed with
        self._compiled: set[type] = set()
        self.notice = ""  # what the last change did that the user may not expect

    @property
    def run(self) -> Run:
        return self.player.run

    @property
    def moment(self) -> Moment:
        """A recent one, safe to read while the run plays."""
        return self.player.latest

    @property
    def is_open(self) -> bool:
        return hasattr(self.player, "latest")

    @property
    def is_drawing(self) -> bool:
        problem, has_pen = self.run.problem, self.pen.tool and self.look.unfinished is None
        return bool(has_pen) and isinstance(problem, Prepared) and can_sketch(problem.train)

    @property
    def shows_steps(self) -> bool:
        return self.setup.by_hand or "steps" in self.look.views

    def allows(self, *controls: str) -> bool:
        """Whether any of them is open. A lesson closes some; `lessons.CONTROLS` has their names."""
        return self.setup.part is None or any(map(self.setup.part.stage.is_open, controls))

    def require(self, what: str, *controls: str) -> None:
        if not self.allows(*controls):
            raise InputError(f"This lesson does not let you {what}. “Leave” opens every control.")

    async def do(self, job: Callable[[], Any]) -> None:
        def noted() -> None:
            self.notice = ""
            if self.is_open:
                self.player.errands.work(ARRIVAL_SECONDS, only_travel=True)
                self.player.errands.stay()
                self.player.errands.excuse, self.player.is_scrubbed = "", False
                self._follow_the_run()
            job()
            comparing.share_subject(self)
            self.player.snapshot()

        await self.player.do(noted)
        self.player.on_change()

    async def seek(self, position: float, held: bool) -> None:
        """Unlike other jobs, this does not wait for the last one's replay."""
        self.notice = ""
        await self.player.do(lambda: self.player.seek(position, held))
        self.player.on_change()

    def _follow_the_run(self) -> None:
        """Going back in time, or playing on from there, brings other settings and samples."""
        run, (learner, problem) = self.run, self._as_set_up or (self.run.learner, self.run.problem)
        setup = self.setup
        if learner is not run.learner:
            setup = setup.with_settings(**{k: value for k, value in run.learner if value != getattr(learner, k)})
        if problem is not run.problem and isinstance(setup.source, Data):
            setup = replace(setup, source=Samples(run.problem.train, run.problem.test))
        self.agree(setup)

    def agree(self, setup: Setup) -> None:
        """This describes the run as it stands."""
        self.setup, self._as_set_up = setup, (self.run.learner, self.run.problem)

    async def open(self) -> None:
        def job() -> None:
            if not self.is_open:
                self.show(self.setup, self.setup.start(), self.look)

        await self.do(job)

    async def adopt(self, opened: Opened) -> None:
        """A run from a file or a link. It stands paused."""

        def job() -> None:
            self.player.pause()
            self.take(setup_of(*opened), opened.run, Look(), keep_present=self.is_open)

        await self.do(job)

    # New runs

    async def start(self, revise: Callable[[Setup], Setup]) -> None:
        await self.do(lambda: self.begin(revise(self.setup)))

    async def switch(self, revise: Callable[[Setup], Setup]) -> None:
        """To other data or another model. A trained network keeps its weights if they still fit."""

        def job() -> None:
            setup = revise(self.setup)
            keep = setup.model == self.setup.model and not self.run.is_untouched and not self.run.divergence
            if keep and isinstance(self.run.learner, HasWeights):
                setup, weights = (
                    replace(setup, passing=setup.passing | self.run.learner.settings_to_keep_weights()),
                    self.run.weights,
                )
            else:
                weights = None
            self.begin_anyhow(setup, weights)
            if not self.run.is_untouched:
                self.notice = "The network has kept its weights. Press “New weights” to begin afresh."

        await self.do(job)

    async def reroll(self) -> None:
        await self.start(lambda setup: replace(setup, seed=draw_seed(), passing={}))

    async def restart(self) -> None:
        def job() -> None:
            self.player.pause()
            start = self.run.restarted()
            if start.is_untouched and any(edit.kind == "data" for edit in start.timeline.edits):
                start = self.setup.start()  # sizes that were left to the lab now suit the drawn points
            self.take(self.setup, start, self.look)

        await self.do(job)

    async def play_or_pause(self) -> None:
        def job() -> None:
            if self.player.playing:
                self.player.pause()
                return
            self.player.play()
            if not self.player.playing:
                longer = ", or make the plan longer" * self.allows(f"{self.run.learner.round_name}s")
                self.notice = f"The plan is done. Press “Restart”{longer}."

        await self.do(job)

    async def bring_back(self) -> None:
        """The last run that was replaced. The present one goes to the end of the line."""

        def job() -> None:
            if self.earlier:
                setup, run, look = self.earlier.pop()
                if not self.run.is_untouched or would_lose_data(self.setup, setup):
                    self.earlier.appendleft((self.setup, self.run, self.look))
                if self.setup.part and not setup.part:
                    self.notice = "This run is from before the lesson. “Lessons” leads back to where you were."
                self.player.pause()
                self.show(setup, run, look)

        await self.do(job)

    def begin_anyhow(self, setup: Setup, weights: Any = None) -> None:
        try:
            self.begin(setup, weights)
        except InputError:
            self.begin(setup.without_settings())
            self.notice = "Some settings did not suit these data, so all are back at their defaults."

    def begin(self, setup: Setup, weights: Any = None, otherwise: Setup | None = None) -> None:
        """With the weights if they fit. Otherwise the settings that came with them go too."""
        run = None
        with suppress(InputError):
            run = None if weights is None else setup.start(weights)
        if not (inherits := run is not None):
            setup = replace(otherwise or setup, passing={})
        run = run or setup.start()
        if inherits and (classes := given_classes(self.run)) and np.array_equal(weights, self.given_weights()):
            with suppress(InputError):
                run.set_labels(classes)
        same_plane = setup.source is self.setup.source and setup.model == self.setup.model
        look = on_same_plane(self.look) if same_plane else Look()
        if inherits and (same_plane or not (run.problem.scaled or self.run.problem.scaled)):
            look = replace(look, polygons=self.look.polygons)
        self.take(setup, run, look, keep_present=self.run.has_history or not inherits)

    def take(self, setup: Setup, run: Run, look: Look, keep_present: bool = True, keep_data: bool = True) -> None:
        if (keep_present and not self.run.is_untouched) or (keep_data and would_lose_data(self.setup, setup)):
            self.earlier.put(self.setup, self.run, self.look)
        self.show(setup, run, look)

    # Changes to the present run

    async def change(self, name: str, value: Any) -> None:
        """Change a setting: in mid-run if it allows that and the run has begun, else with a new run."""

        def job() -> None:
            run = self.run
            changes = run.learner.changes_for(name, value)
            setup = self.setup.with_settings(**changes)
            if run.is_untouched or run.learner.fixed_differences(run.learner.changed(**changes).completed(run.problem)):
                plain = replace(self.setup, passing={}).with_settings(**changes)
                self.begin(setup, None if name in ABOUT_THE_START else self.given_weights(), plain)
            else:
                self.player.change(**changes)
                self.agree(setup)

        await self.do(job)

    def given_weights(self) -> Any:
        """The start weights, if they were typed, built or handed on."""
        start = self.run.restarted()
        return start.weights if isinstance(start.learner, HasWeights) and not start.is_untouched else None

    async def see(self, **changes: Any) -> None:
        await self.player.do(lambda: self._look_with(replace(self.look, **changes)))
        self.player.on_change()

    async def zoom(self, factor: float, across: float = 0.5, up: float = 0.5) -> None:
        await self.see(window=zoomed(self.moment, self.look, factor, (across, up)))

    async def toggle(self, view: str) -> None:
        self.switches.switch(self.setup.model, view, view not in self.look.views)
        await self.see(views=self.switches.views_of(self.moment))

    def _look_with(self, look: Look) -> None:
        self.look, self.player.hurries = look, "off" in look.views
        self.player.shown_steps = TABLE_ROWS if self.shows_steps else 1

    def compile(self, run: Run) -> None:
        """Now, while the page says that it is working, so that the picture and play then answer at once."""
        if type(run.learner) not in self._compiled:
            moment = run.branch().advance(steps=1).moment()
            picture(moment, Look(self.switches.views_of(moment), still=False))
            self._compiled.add(type(run.learner))

    def _change_part(self, setup: Setup, run: Run) -> None:
        """The part that is left keeps its run. If another comes with a new one, its own becomes the previous run."""
        if self.setup.place:
            self.left_parts.put(self.setup.place, self.setup, self.run, self.look)
        if setup.place and (left := self.left_parts.pop(setup.place, None)) and left[1] is not run:
            self.earlier.put(replace(left[0], part=setup.part), *left[1:])

    def _offer_speed(self, setup: Setup, run: Run) -> None:
        """Unless the user or a lesson has chosen one. On a truth table, backpropagation needs hundreds of epochs."""
        if self.player.speed == self._offered_speed and not setup.part:
            is_slow = isinstance(run.learner, MLP) and len(run.problem.train) < FEW_ROWS
            is_own_work = setup.by_hand or isinstance(setup.source, Samples)
            self.player.speed = self._offered_speed = BRISK if is_slow and not is_own_work else self._usual_speed

    def show(self, setup: Setup, run: Run, look: Look) -> None:
        self.compile(run)
        if setup.part != self.setup.part:
            self._change_part(setup, run)
        self.player.pauses_at_plan = setup.part is not None
        self._offer_speed(setup, run)
        self.player.load(run)
        self.agree(setup)
        self._look_with(replace(look, views=self.switches.views_of(self.moment)))
