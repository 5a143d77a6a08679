"""A thread that owns a run and plays it, so that learning never waits for the page."""

import asyncio
import logging
import math
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from queue import Empty, SimpleQueue
from time import perf_counter, thread_time
from typing import Any, NamedTuple, TypeVar

from learnscope.core.explanation import Explanation
from learnscope.core.learner import Learner, Moment
from learnscope.core.numbers import counted
from learnscope.lab.chronicle import Chronicle
from learnscope.lab.errands import SLICE_SECONDS, Errands
from learnscope.lab.run import Run
from learnscope.lab.turns import Turns

SHORTEST_REST = 0.008
PHASE_PAUSE = 1.2  # seconds to look at a phase that takes no step
MOST_PAST, PAST_BYTES, PAST_SPACING = 200, 10_000_000, 1.02  # the earlier moments that trails are drawn from
EXPLAINED_RATE = 3  # up to so many steps a second, each is explained
FRAME_PATIENCE = 0.025  # seconds that a picture waits for errands

Result = TypeVar("Result")


class Speed(NamedTuple):
    per_second: float
    of_rounds: bool

    def label(self, learner: Learner) -> str:
        unit = learner.round_name if self.of_rounds else learner.step_name
        return "Flat out" if self.per_second == math.inf else f"{counted(int(self.per_second), unit)}/s"


SPEEDS = (
    *(Speed(steps, False) for steps in (1, 3, 10, 30)),
    *(Speed(rounds, True) for rounds in (1, 3, 10, 30, 100, 300, 1000, math.inf)),
)


class Snapshot(NamedTuple):
    moment: Moment
    steps: tuple[Explanation, ...]
    playing: bool
    steps_per_second: float
    past: tuple[Moment, ...]
    chronicle: Chronicle
    ghosts: tuple[Chronicle, ...]
    rival: Moment | None


def _log(error: Exception) -> None:
    logging.getLogger(__name__).error("The run stopped on an internal error.", exc_info=error)


class Player:
    """Its methods, and anything else that changes the run, are to be called through `do`.

    Whoever shares the run with other code never calls `do`, so that there is no thread, and calls `catch_up`.
    """

    run: Run
    errands: Errands
    latest: Moment

    def __init__(self, speed: Speed, on_change: Callable[[], None], on_failure: Callable[[Exception], None] = _log):
        self.speed, self.playing, self.on_change = speed, False, on_change
        self._on_failure = on_failure  # hears what goes wrong in the work that it does of its own accord
        self.shown_steps = 1  # how many of the last are explained
        self.is_scrubbed = False
        self.hurries = False  # goes flat out whatever the speed
        self.turns: Turns | None = None  # if it shares the cores with other players
        self._is_held = False
        self._last_rest, self._rests_until = 0.0, 0.0  # for their sake
        self._past: tuple[Moment, ...] = ()
        self.pauses_at_plan = False  # once, even where play could go on past it
        self._heed_stop, self._heed_plan = True, False
        self._paid_until = 0.0  # the time up to which the steps that the speed asks for are taken
        self._lap = (0.0, 0)  # the time and step from which the true speed is being measured
        self._true_speed = 0.0
        self._jobs: SimpleQueue[tuple[Callable[[], Any], Future[Any]] | None] = SimpleQueue()
        self._thread = threading.Thread(target=self._work, daemon=True)

    async def do(self, job: Callable[[], Result]) -> Result:
        """Run a job on the player's thread, between two slices of learning."""
        if self._thread.ident is None:
            self._thread.start()
        future: Future[Result] = Future()
        self._jobs.put((job, future))
        return await asyncio.wrap_future(future)

    async def hold(self, held: bool) -> None:
        """While it is held it does jobs, and nothing of its own accord. It needs no `do`."""
        if held != self._is_held:
            self._is_held = held
            await self.do(lambda: None)  # wakes the thread

    def catch_up(self, seconds: float) -> float | None:
        """Do what is due on the caller's thread, for about so long. Returns the seconds until more is due, if any."""
        end = perf_counter() + seconds
        while (rest := self._rest()) == 0 and perf_counter() < end:
            self._play_safely()
        return rest

    def close(self) -> None:
        self._jobs.put(None)

    def load(self, run: Run) -> None:
        """If the last run was playing, so does this one."""
        rival = self.errands.rival if hasattr(self, "errands") else None
        self.run, self.errands, self._past = run, Errands(run), ()
        self.errands.rival = rival
        self._rests_until = 0.0  # the last run may have been a costly one
        self.snapshot()
        if self.playing:
            self.play()

    def play(self) -> None:
        self.errands.stay()
        self._heed_plan = self.pauses_at_plan and self.run.steps_left > 0
        self.playing = self.run.divergence is None and not self._plan_is_done()
        self._heed_stop = not self._rule_is_met()  # whoever plays a run that is done wants more
        self._paid_until = perf_counter() - 1 / self._rate()
        self._lap, self._true_speed = (perf_counter(), self.run.steps), 0.0

    def pause(self) -> None:
        self.playing = False

    def change(self, **settings: Any) -> None:
        self.run.change(**settings)
        self._heed_stop = True
        self.playing &= not self._plan_is_done()

    def step(self) -> None:
        self.playing = False
        self.errands.step()

    def go_to(self, step: int, held: bool = False) -> None:
        """Set out for a step of the history. While the timeline is `held`, no time goes into explaining."""
        timeline = self.run.timeline
        self.playing, self.is_scrubbed = False, held
        self.errands.go_to(min(max(step, timeline.checkpoints[0].step), timeline.last_step))

    def seek(self, position: float, held: bool = False) -> None:
        self.go_to(Chronicle.of(self.run.timeline).step_at(int(position), position % 1), held)

    def go_to_best(self) -> None:
        self.seek(self.run.best_epoch or 0)

    def back(self) -> None:
        self.go_to(self.run.steps - 1)

    def back_a_round(self) -> None:
        self.seek(max(0, math.ceil(self.run.position) - 1))

    def return_to(self, ghost: int) -> None:
        self.run.swap_with_ghost(ghost)
        self._past = ()
        self.go_to(self.run.timeline.last_step)

    def finish_round(self, count: int = 1) -> None:
        self.playing = False
        self.run.advance(
            steps=self.run.steps_left_in_round + (count - 1) * self.run.learner.round_length(self.run.problem)
        )

    def snapshot(self) -> Snapshot:
        errands = self.errands
        if self._has_errands() and not self.playing:
            with self._pausing_on_failure():
                errands.work(FRAME_PATIENCE)
        self.latest = moment = self.run.moment()
        earlier = tuple(past for past in self._past if past.clock.step < moment.clock.step)
        if len(earlier) < len(self._past) or not earlier or moment.clock.step >= PAST_SPACING * earlier[-1].clock.step:
            room = min(MOST_PAST, PAST_BYTES // sum(array.nbytes for array in moment.state.values()))
            self._past = (*(earlier if len(earlier) < room else earlier[::2][:room]), moment)
        errands.review()
        chronicle, *ghosts = map(Chronicle.of, (self.run.timeline, *self.run.ghost_timelines))
        rival, speed = errands.rival.moment() if errands.rival else None, self._true_speed * self.playing
        return Snapshot(moment, errands.steps, self.playing, speed, earlier, chronicle, tuple(ghosts), rival)

    def _has_errands(self) -> bool:
        if not hasattr(self, "errands"):
            return False
        is_hurried = self.is_scrubbed or (self.playing and self._rate() > EXPLAINED_RATE)
        self.errands.wanted_steps = 0 if is_hurried else self.shown_steps
        return self.errands.review()

    def _rule_is_met(self) -> bool:
        return self.run.status == "converged" or self.run.has_stalled

    def _plan_is_done(self) -> bool:
        return self._keeps_to_plan() and not self.run.steps_left

    def _keeps_to_plan(self) -> bool:
        return self._heed_plan or self.run.learner.follows_plan

    def _work(self) -> None:
        while True:
            try:
                request = self._jobs.get(timeout=self._rest())
            except Empty:
                self._play_safely()
                continue
            if request is None:
                return
            job, future = request
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(job())
                except Exception as error:
                    future.set_exception(error)
            if self._rest() == 0:  # a stream of requests must not starve the learning
                self._play_safely()

    def _rate(self) -> float:
        if self.hurries:
            return math.inf
        return self.speed.per_second * (self.run.learner.round_length(self.run.problem) if self.speed.of_rounds else 1)

    def _rest(self) -> float | None:
        wanted = None if self._is_held else self._wanted_rest()
        return None if wanted is None else max(wanted, self._rests_until - perf_counter())

    def _wanted_rest(self) -> float | None:
        if self._has_errands():
            return 0.0
        if not self.playing:
            return None
        if self._rate() == math.inf:
            return 0.0
        return max(0.0, self._paid_until + max(1 / self._rate(), SHORTEST_REST) - perf_counter())

    @contextmanager
    def _pausing_on_failure(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self.playing = False
            self._on_failure(error)

    def _play_safely(self) -> None:
        began, seconds = thread_time(), self.turns.seconds if self.turns else SLICE_SECONDS
        with self._pausing_on_failure():
            if self.playing and not self._has_errands():
                self._play_slice(seconds)
            if self._has_errands():  # at once, so that a rival is seen level
                self.errands.work(2 * seconds)
        if self.turns:
            self._last_rest = self.turns.rest_after(self, thread_time() - began)
            self._rests_until = perf_counter() + self._last_rest
        self.on_change()

    def _play_slice(self, seconds: float) -> None:
        run, rate, now, before = self.run, self._rate(), perf_counter(), self.run.steps
        oldest_debt = max(0.1, 1.5 / rate) + self._last_rest  # older ones are forgiven
        self._paid_until = max(self._paid_until, now - oldest_debt)
        if rate <= EXPLAINED_RATE:
            self.errands.step()
        else:
            owed = min((now - self._paid_until) * rate, 2.0**60) if rate < math.inf else 2**60
            owed = min(owed, run.steps_left) if self._keeps_to_plan() else owed
            if rival := self.errands.rival:  # no more than the slower of the two can do in a slice
                owed = min(owed, seconds * rival.pace) if not rival.divergence else owed
            run.play(seconds, max(1, int(owed)), self._heed_stop)
        self._paid_until += (run.steps - before) / rate
        if rate < math.inf and run.is_between_phases:
            self._paid_until += PHASE_PAUSE
        if run.divergence or self._plan_is_done() or (self._heed_stop and self._rule_is_met()):
            self.playing = False
        if now - self._lap[0] >= 1:
            self._true_speed = (before - self._lap[1]) / (now - self._lap[0])
            self._lap = (now, before)
