"""What a player does besides playing, a slice at a time: replay, retrace steps, and bring a rival level."""

from collections.abc import Iterator
from itertools import takewhile
from time import perf_counter
from typing import Any

from learnscope.core.explanation import Explanation
from learnscope.lab import lockstep
from learnscope.lab.run import Run

SLICE_SECONDS = 0.004  # the longest that a request waits for its turn
RETRACING_SECONDS = 1.5  # a link may have no checkpoint but the first, and then the last step is not worth its replay
STEPS_BYTES = 5_000_000  # of the states that explanations hold on to


class Errand:
    """A task that yields after each slice of its work."""

    def __init__(self) -> None:
        self._slices: Iterator[None] | None = None

    @property
    def is_pending(self) -> bool:
        return self._slices is not None

    def begin(self, slices: Iterator[None]) -> None:
        self._slices = slices

    def drop(self) -> None:
        self._slices = None

    def do_a_slice(self) -> None:
        assert self._slices is not None
        try:
            next(self._slices)
        except StopIteration:
            self.drop()
        except BaseException:
            self.drop()
            raise


class Errands:
    """Those for one run. They are done on the player's thread."""

    def __init__(self, run: Run):
        self.run = run
        self.rival: Run | None = None
        self.steps: tuple[Explanation, ...] = ()  # those that led to where the run stands
        self.wanted_steps = 0
        self.excuse = ""  # for not having arrived at the goal
        self._goal = 0
        self._journey, self._following, self._retracing = Errand(), Errand(), Errand()
        self._told: Any = None  # the moment that `steps` belong to
        self._retraced = 0  # how many of its steps have been asked for
        self._levelled: Any = None  # the moment that the rival was last sent to
        self._room = max(1, STEPS_BYTES // run.timeline.checkpoints[0].size)

    @property
    def goal(self) -> int | None:
        """The step that the run is on its way to."""
        return self._goal if self._journey.is_pending else None

    def go_to(self, step: int) -> None:
        self._goal, self.excuse = step, ""
        self._journey.begin(self._travel(step))

    def stay(self) -> None:
        self._journey.drop()

    def step(self) -> None:
        self.review()
        explanation = self.run.step()
        if self.run.divergence:
            return
        self.steps = (*self.steps, explanation)[-min(self._room, max(1, self.wanted_steps)) :]
        self._told = self._moment()
        if self._retracing.is_pending:  # it leads to the moment before, so it has to begin again
            self._forget_retracing()

    def review(self) -> bool:
        """Notice where the run has got to. Returns whether there is anything to do."""
        if (moment := self._moment()) != self._told:
            self._told, self.steps = moment, ()
            self._forget_retracing()
        if self._retraced < (wanted := min(self.wanted_steps, self._room)) and self.goal is None:
            self._retraced = wanted
            self._retracing.begin(self._retrace(wanted))
        if (level := (moment, self.run.position, self.rival)) != self._levelled:
            self._levelled = level
            self._following.drop()
            if self.rival:
                self._following.begin(lockstep.follow(self.rival, self.run, SLICE_SECONDS))
        return bool(self._pending())

    def work(self, seconds: float, only_travel: bool = False) -> None:
        """One slice, and more while there is time."""
        end = perf_counter() + seconds
        while self.review() and (self._journey.is_pending or not only_travel):
            self._pending()[0].do_a_slice()
            if perf_counter() >= end:
                return

    def _pending(self) -> list[Errand]:
        """The most urgent first."""
        return [errand for errand in (self._journey, self._following, self._retracing) if errand.is_pending]

    def _moment(self) -> Any:
        return self.run.timeline, self.run.steps

    def _forget_retracing(self) -> None:
        self._retracing.drop()
        self._retraced = 0

    def _travel(self, step: int) -> Iterator[None]:
        self.excuse = yield from self.run.travel(step, SLICE_SECONDS)
        if 0 < step == self.run.timeline.last_step:  # that may be as far as it came before it diverged
            self.run.divergence = self.run.branch().advance(steps=1).divergence

    def _retrace(self, count: int) -> Iterator[None]:
        def retrace() -> Iterator[None]:
            self.steps = tuple((yield from self.run.retrace(count, SLICE_SECONDS)))

        end = perf_counter() + RETRACING_SECONDS
        yield from takewhile(lambda _: perf_counter() < end, retrace())
