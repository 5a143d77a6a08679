"""The Kohonen network: competitive learning, with a conscience against dead units (DeSieno, 1988)."""

import math
from typing import Any, ClassVar, Literal, NamedTuple, get_args

import numpy as np
from numpy.random import Generator

from learnscope.core import limits
from learnscope.core.arrays import Floats, Ints, Record
from learnscope.core.explanation import Explanation, Focus
from learnscope.core.jit import inline
from learnscope.core.learner import State
from learnscope.core.settings import setting
from learnscope.core.vectors import lowest
from learnscope.data.prepared import Prepared
from learnscope.networks import epochs, measuring
from learnscope.networks.competitive import LAST_SHARE, Competitive, first_points, unit_rate
from learnscope.networks.kohonen_explanation import explain_contest
from learnscope.networks.schedules import Ramp
from learnscope.networks.telling import Step
from learnscope.networks.units import Units, empty_units, measure_units, move, per_unit, square_distances, units_of

Conscience = Literal["none", "desieno", "single-pass", "frequency"]
NONE, DESIENO, SINGLE_PASS, FREQUENCY = range(4)
UNIT_COUNTS = (1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 25, 30, 40, 60, 100)


def suited_units(**details: Any) -> Any:
    """The setting of the networks that choose their own size."""
    help = "Unless given, a number that suits the data."
    return setting(None, "Units", help, ge=1, le=limits.WEIGHTS, group="Network", stops=UNIT_COUNTS, **details)


class Contest(NamedTuple):
    units: Units
    wins: Ints
    win_rates: Floats  # f
    scores: Floats  # what the last competition was decided by
    winner: Ints  # (1,)
    conscience: int
    beta: float
    gamma: float


@epochs.learn_sample.register
def learn_sample(contest: Contest, x: Floats, d: Floats, now: Record) -> float:
    return compete(contest, x, now.rate)


@inline
def compete(contest: Contest, x: Floats, rate: float) -> float:
    """The winner moves: w ← w + θ (x − w). Returns the distance to the nearest unit."""
    units, scores, conscience = contest.units, contest.scores, contest.conscience
    square_distances(units, x, units.squares)
    nearest = lowest(units.squares, units.number, -1)
    if conscience == DESIENO:
        _count_win(contest, nearest)
    for k in range(units.number):
        distance = math.sqrt(units.squares[k])
        if conscience == NONE:
            scores[k] = distance
        elif conscience == FREQUENCY:  # of the units that have never won, the nearest
            scores[k] = contest.wins[k] * distance if contest.wins[k] else -1.0 / (1.0 + distance)
        else:
            scores[k] = distance - contest.gamma * (1.0 / units.number - contest.win_rates[k])
    winner = contest.winner[0] = lowest(scores, units.number, -1)
    if conscience == SINGLE_PASS:
        _count_win(contest, winner)
    contest.wins[winner] += 1
    move(units, winner, x, rate)
    return math.sqrt(units.squares[nearest])


@inline
def _count_win(contest: Contest, winner: int) -> None:
    """f ← f + β (y − f), where y is 1 for the winner and 0 for the others."""
    for k in range(len(contest.win_rates)):
        contest.win_rates[k] += contest.beta * ((k == winner) - contest.win_rates[k])


@measuring.measure.register
def measure(contest: Contest, exam: measuring.Exam) -> float:
    return measure_units(contest.units, exam, exam.potentials[:0])


def _biased(settings: Any) -> bool:
    return settings.conscience in ("desieno", "single-pass")


class Kohonen(Competitive):
    """Units compete for each sample, and the winner moves towards it."""

    name: ClassVar[str] = "kohonen"
    title: ClassVar[str] = "Kohonen"

    units: int = setting(10, "Units", "How many compete.", ge=1, le=limits.WEIGHTS, group="Network", stops=UNIT_COUNTS)
    conscience: Conscience = setting(
        "frequency", "Conscience", "Handicaps frequent winners, so that no unit stays dead.", live=True, group="Network"
    )
    learning_rate: float = unit_rate(0.9, "The share of the way that the winner moves, at first.", "θ")
    start_weights: Literal["random", "samples", "center"] = setting(
        "random", "Start", "Units begin at random points, at samples, or all at the data's centre.", group="Network"
    )
    conscience_rate: float = setting(
        0.01, "Memory", "How fast the win rates follow the wins.", symbol="β", ge=0, le=1, live=True, shown=_biased
    )
    conscience_strength: float = setting(
        15.0,
        "Strength",
        "The bias is γ (1/N − f), in diameters of the data.",
        symbol="γ",
        ge=0,
        le=1e6,
        live=True,
        shown=_biased,
    )

    @property
    def unit_count(self) -> int:
        return self.units

    def _empty_state(self, problem: Prepared) -> State:
        return empty_units(self.units, len(problem.input_names)) | {
            "wins": np.zeros(self.units, np.int64),
            "win_rates": np.full(self.units, 1 / self.units),
            "scores": per_unit(self.units),
            "winner": np.zeros(1, np.int64),
        }

    def _first_weights(self, state: State, problem: Prepared, rng: Generator) -> list[Floats]:
        return [first_points(self.start_weights, self.units, problem.train_rows.inputs, rng)]

    def _ramps(self, state: State) -> list[Ramp]:
        return [self._ramp("learning_rate", self.learning_rate, LAST_SHARE * self.learning_rate, self.epochs)]

    def _model(self, state: State, problem: Prepared) -> Contest:
        return Contest(
            units=units_of(state, self.units),
            **{name: state[name] for name in ("wins", "win_rates", "scores", "winner")},
            conscience=get_args(Conscience).index(self.conscience),
            beta=self.conscience_rate,
            gamma=self.conscience_strength * problem.diameter,
        )

    def explain(self, before: State, after: State, problem: Prepared, focus: Focus | None) -> Explanation:
        step, contest = Step(before, after, problem), self._model(before, problem)
        return explain_contest(step, self.conscience, contest.beta, contest.gamma, focus, (compete, _count_win))
