"""The loop over matings and generations: ask for children, evaluate them, tell the scheme."""

from typing import Any, NamedTuple

from numpy.random import Generator

from learnscope.core.arrays import Array, Floats
from learnscope.core.clock import CONVERGED, GOING, STALLED, curve_row, is_measured
from learnscope.core.jit import dispatched, inline, kernel
from learnscope.core.postfix import Program, evaluate
from learnscope.evolution.breeding import ask
from learnscope.evolution.colony import Colony, Operators, Space, merit
from learnscope.evolution.statistics import diversity, measure, note_generation, note_values


class World(NamedTuple):
    """All that a scheme is handed beside its own settings."""

    colony: Colony
    operators: Operators
    space: Space
    clock: Array
    at_once: int  # the matings that do not wait for each other's results, and so are evaluated together
    target_merit: float
    patience: int
    least_diversity: float


@dispatched
def after_matings(scheme: Any, world: World, first: int, end: int, rng: Generator) -> None:
    """For schemes that let children in at once."""


@dispatched
def after_generation(scheme: Any, world: World, rng: Generator) -> None:
    """For schemes that let them in when all are bred."""


@kernel
def evolve(
    scheme: Any,
    world: World,
    program: Program,
    stack: Floats,
    rng: Generator,
    steps: int,
    heed_stop: bool,
    curve: Floats,
) -> None:
    """The loop for a formula. A Python function gets the same one in `algorithm`."""
    colony, clock = world.colony, world.clock[0]
    last_step = clock.step + steps
    while clock.step < last_step:
        end, first_row, end_row = next_batch(world, last_step)
        ask(colony, world.operators, world.space, clock.cursor, end, rng)
        point_at = colony.rows.shape[1] - len(world.space.low)
        evaluate(program, stack, colony.rows[first_row:end_row], point_at, colony.values[first_row:end_row])
        if tell(scheme, world, end, rng, curve) and heed_stop:
            return


@inline
def next_batch(world: World, last_step: int) -> tuple[int, int, int]:
    """The mating at which it ends, and its children's rows."""
    clock, matings = world.clock[0], world.colony.matings
    end = min(clock.cursor + min(last_step - clock.step, world.at_once), len(matings))
    return end, matings[clock.cursor].place, matings[end - 1].place + matings[end - 1].children


@kernel
def tell(scheme: Any, world: World, end: int, rng: Generator, curve: Floats) -> bool:
    """Take in the values of the children up to a mating. Returns whether a stop rule is met."""
    colony, clock, tally = world.colony, world.clock[0], world.colony.tally[0]
    _, first_row, end_row = next_batch(world, clock.step + end - clock.cursor)
    note_values(colony, world.space, first_row, end_row)
    after_matings(scheme, world, clock.cursor, end, rng)
    clock.step, clock.cursor = clock.step + end - clock.cursor, end
    if end < len(colony.matings):
        return False
    clock.rounds, clock.cursor = clock.rounds + 1, 0
    after_generation(scheme, world, rng)
    note_generation(colony)
    collapsed = world.least_diversity >= 0 and diversity(colony, world.space) <= world.least_diversity
    stalled = collapsed or tally.idle >= world.patience
    tally.idle += 1
    reached = merit(tally.best_value, world.space.direction) >= world.target_merit
    clock.verdict = CONVERGED if reached else STALLED if stalled else GOING
    if is_measured(clock.rounds):
        row = curve[curve_row(clock.rounds)]
        row[0] = clock.rounds
        measure(colony, world.space, row[1:])
    return bool(clock.verdict != GOING)
