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
from learnscope.core.learner import Moment
from learnscope.lab.chronicle import Chronicle
from learnscope.lab.errands import SLICE_SECONDS, Errands
from learnscope.lab.past import Past, extended
from learnscope.lab.run import Run
from learnscope.lab.speeds import Metronome, Speed
from learnscope.lab.turns import Turns

PHASE_PAUSE = 1.2  # seconds to look at a phase that takes no step
MOST_PAST, PAST_BYTES, PAST_SPACING = 200, 10_000_000, 1.02  # the earlier moments that trails are drawn from
EXPLAINED_RATE = 3  # up to so many steps a second, each is explained
FRAME_PATIENCE = 0.025  # seconds that a picture waits for errands

Result = TypeVar("Result")


class Snapshot(NamedTuple):
    moment: Moment
    steps: tuple[Explanation, ...]
    playing: bool
    steps_per_second: float
    past: Past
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
        self._past: Past = ()
        self.pauses_at_plan = False  # once, even where play could go on past it
        self._heed_stop, self._heed_plan = True, False
        self._metronome = Metronome()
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
        self._metronome.start(self._rate(), self.run.steps)

    def pause(self) -> None:
        self.playing = False

    def change(self, **settings: Any) -> None:
        self.run.change(**settings)
        self._heed_stop = True
        if self._plan_is_done():
            self.pause()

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
        earlier = self._remember(moment)
        errands.review()
        chronicle, *ghosts = map(Chronicle.of, (self.run.timeline, *self.run.ghost_timelines))
        rival = errands.rival.moment() if errands.rival else None
        speed = self._metronome.true_rate if self.playing else 0.0
        return Snapshot(moment, errands.steps, self.playing, speed, earlier, chronicle, tuple(ghosts), rival)

    def _remember(self, moment: Moment) -> Past:
        """Returns the moments that lie before it."""
        earlier = tuple(past for past in self._past if past.clock.step < moment.clock.step)
        has_gone_back = len(earlier) < len(self._past)
        if has_gone_back or not earlier or moment.clock.step >= PAST_SPACING * earlier[-1].clock.step:
            room = min(MOST_PAST, PAST_BYTES // sum(array.nbytes for array in moment.state.values()))
            self._past = extended(earlier, moment, room)
        return earlier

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
        return self._metronome.rest(self._rate())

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
        run, rate, before = self.run, self._rate(), self.run.steps
        self._metronome.measure(before)
        due = self._metronome.due(rate, self._last_rest)
        if rate <= EXPLAINED_RATE:
            self.errands.step()
        else:
            if self._keeps_to_plan():
                due = min(due, run.steps_left)
            if (rival := self.errands.rival) and not rival.divergence:
                due = min(due, seconds * rival.pace)  # no more than the slower of the two can do in a slice
            run.play(seconds, max(1, int(due)), self._heed_stop)
        self._metronome.postpone((run.steps - before) / rate)
        if rate < math.inf and run.is_between_phases:
            self._metronome.postpone(PHASE_PAUSE)
        if run.divergence or self._plan_is_done() or (self._heed_stop and self._rule_is_met()):
            self.playing = False
