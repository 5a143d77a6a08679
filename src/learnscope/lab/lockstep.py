"""Two runs side by side: networks at the same point of the same epoch, populations at as many evaluations."""

from collections.abc import Generator

from learnscope.core.capabilities import HasPopulation
from learnscope.lab.chronicle import Chronicle
from learnscope.lab.run import Run

MOST_CHILDREN = 2  # of one mating


def follow(run: Run, leader: Run, seconds: float) -> Generator[None, None, None]:
    """Bring a run level with a leader, forwards or back. Yields after each slice."""
    if (ahead := -steps_behind(run, leader)) > 0:
        chronicle = Chronicle.of(run.timeline)
        step = run.steps - ahead if _evolves(run) else chronicle.step_at(leader.epoch, leader.position % 1)
        yield from run.travel(max(step, chronicle.start.step), seconds)
    while not run.divergence and (steps := steps_behind(run, leader)) > 0:
        if run.steps < run.timeline.last_step:  # checkpoints are quicker than learning it again
            before = run.steps
            yield from run.travel(min(run.steps + steps, run.timeline.last_step), seconds)
            if run.steps > before:
                continue
        run.play(seconds, steps, heed_stop=False)
        yield


def steps_behind(run: Run, leader: Run) -> int:
    """Negative if it is ahead. For populations it errs towards fewer evaluations than the leader's."""
    if _evolves(run):
        lacking = leader.evaluations - run.evaluations
        return lacking // MOST_CHILDREN if lacking > 0 else lacking
    length = run.learner.round_length(run.problem)
    return (leader.epoch - run.epoch) * length + round((leader.position % 1 - run.position % 1) * length)


def _evolves(run: Run) -> bool:
    return isinstance(run.learner, HasPopulation)
