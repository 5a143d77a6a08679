"""How fast a run is played: the speeds on offer, and keeping to one. A rate counts steps a second."""

import math
from time import perf_counter
from typing import NamedTuple

from learnscope.core.learner import Learner
from learnscope.core.numbers import counted

SHORTEST_REST = 0.008
COUNTLESS = 2.0**60  # steps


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


class Metronome:
    """Tells how many steps are due at a rate, and measures the rate that is reached."""

    def __init__(self) -> None:
        self.true_rate = 0.0
        self._paid_until = 0.0  # the time up to which the steps that the rate asks for are taken
        self._lap_time, self._lap_step = 0.0, 0  # from which the true rate is being measured

    def start(self, rate: float, step: int) -> None:
        """The first step is due at once."""
        now = perf_counter()
        self._paid_until, self.true_rate = now - 1 / rate, 0.0
        self._lap_time, self._lap_step = now, step

    def rest(self, rate: float) -> float:
        """The seconds until steps are due."""
        if rate == math.inf:
            return 0.0
        return max(0.0, self._paid_until + max(1 / rate, SHORTEST_REST) - perf_counter())

    def due(self, rate: float, forced_rest: float) -> float:
        """The steps that are owed. Old debts are forgiven, so a run that fell behind does not race."""
        now = perf_counter()
        self._paid_until = max(self._paid_until, now - max(0.1, 1.5 / rate) - forced_rest)
        return COUNTLESS if rate == math.inf else min((now - self._paid_until) * rate, COUNTLESS)

    def postpone(self, seconds: float) -> None:
        self._paid_until += seconds

    def measure(self, step: int) -> None:
        if (now := perf_counter()) - self._lap_time >= 1:
            self.true_rate = (step - self._lap_step) / (now - self._lap_time)
            self._lap_time, self._lap_step = now, step
