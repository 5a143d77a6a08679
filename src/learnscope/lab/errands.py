"""What a player does besides playing, a slice at a time: replay, retrace steps, and bring a rival level."""

from collections.abc import Generator, Iterator
from time import perf_counter
from typing import Any

from learnscope.core.explanation import Explanation
from learnscope.lab import lockstep
from learnscope.lab.run import Run

SLICE_SECONDS = 0.004  # the longest that a request waits for its turn
RETRACING_SECONDS = 1.5  # a link may have no checkpoint but the first, and then the last step is not worth its replay
STEPS_BYTES = 5_000_000  # of the states that explanations hold on to


class Errands:
    """Those for one run. They are done on the player's thread."""

    def __init__(self, run: Run):
        self.run = run
        self.rival: Run | None = None
        self.steps: tuple[Explanation, ...] = ()  # those that led to where the run stands
        self.wanted_steps = 0
        self.goal: int | None = None  # the step that the run is on its way to
        self.excuse = ""  # for not having arrived there
        self._journey: Iterator[None] | None = None
        self._following: Iterator[None] | None = None
        self._retracing: Iterator[None] | None = None
        self._told: Any = None  # the moment that `steps` belong to
        self._retraced = 0
        self._levelled: Any = None  # the moment that the rival was last sent to
        self._room = max(1, STEPS_BYTES // run.timeline.checkpoints[0].size)

    def go_to(self, step: int) -> None:
        def journey() -> Generator[None, None, None]:
            self.excuse = yield from self.run.travel(step, SLICE_SECONDS)
            if 0 < step == self.run.timeline.last_step:  # that may be as far as it came before it diverged
                self.run.divergence = self.run.branch().advance(steps=1).divergence
            self.goal = None

        self.goal, self.excuse, self._journey = step, "", journey()

    def stay(self) -> None:
        self.goal, self._journey = None, None

    def step(self) -> None:
        self.review()
        explanation = self.run.step()
        if not self.run.divergence:
            self.steps = (*self.steps, explanation)[-min(self._room, max(1, self.wanted_steps)) :]
            self._told, self._retracing, self._retraced = (
                self._moment(),
                None,
                self._retraced * (self._retracing is None),
            )

    def review(self) -> bool:
        """Notice where the run has got to. Returns whether there is anything to do."""
        if (moment := self._moment()) != self._told:
            self._told, self.steps, self._retracing, self._retraced = moment, (), None, 0
        if self._retraced < (wanted := min(self.wanted_steps, self._room)) and self.goal is None:
            self._retraced, self._retracing = wanted, self._retrace(wanted)
        if (level := (moment, self.run.position, self.rival)) != self._levelled:
            self._levelled = level
            self._following = lockstep.follow(self.rival, self.run, SLICE_SECONDS) if self.rival else None
        return any((self._journey, self._following, self._retracing))

    def work(self, seconds: float, only_travel: bool = False) -> None:
        """One slice, and more while there is time."""
        end = perf_counter() + seconds
        while self.review() and (self._journey or not only_travel):
            name = next(name for name in ("_journey", "_following", "_retracing") if getattr(self, name))
            errand = getattr(self, name)
            setattr(self, name, None)  # also if it fails
            for _ in errand:
                setattr(self, name, errand)
                break
            if perf_counter() >= end:
                return

    def _moment(self) -> Any:
        return self.run.timeline, self.run.steps

    def _retrace(self, count: int) -> Generator[None, None, None]:
        retracing, end = self.run.retrace(count, SLICE_SECONDS), perf_counter() + RETRACING_SECONDS
        try:
            while perf_counter() < end:
                yield next(retracing)
        except StopIteration as done:
            self.steps = tuple(done.value)
