"""The short cuts that keep a large population quick, against the long way round."""

import numpy as np
import pytest
from support import fingerprint

import learnscope as ls
from learnscope.evolution import algorithm
from learnscope.evolution.knockout import enter, knockout, take_worst
from learnscope.evolution.ranking import sort

TERRACES = ls.objective("floor(4*x) + floor(3*y)", bounds=(0, 1), maximize=True)  # full of ties


@pytest.mark.parametrize("size", [2, 3, 8, 21])
def test_the_knockout_finds_the_first_of_the_worst_from_any_start(size):
    rng, choices = np.random.default_rng(size), [-np.inf, -1.0, 0.0, 2.0]
    merits = rng.choice(choices, size)
    tree = knockout(merits)
    for start in rng.integers(size, size=100):
        row = take_worst(tree, start)
        assert row == (start + np.roll(merits, -start).argmin()) % size
        for changed in (row, rng.integers(size)):
            merits[changed] = rng.choice(choices)
            enter(tree, changed, merits[changed])


@pytest.mark.parametrize("first", [0, 1, 9, 19, 20])
def test_sorting_only_the_last_places(first):
    keys, rows = np.random.default_rng(first).random(20), np.arange(20)
    sort(rows, keys, first)
    assert rows[first:].tolist() == np.argsort(keys)[first:].tolist()
    assert sorted(rows) == list(range(20))


@pytest.mark.parametrize("replaces", ["worst", "random"])
def test_incremental_ranks_follow_each_mating_and_edit(replaces):
    run = ls.Run(ls.Incremental(population=24, selection="remainder", replaces=replaces), TERRACES, seed=0)
    run.advance(steps=2).change(selection="rank")  # which finds a pool where it keeps its order
    for mating in range(15):
        if mating == 5:
            run.place([1, 1])
        values, step = run.members.values, run.step()
        ranks = (values[:, None] > values).sum(axis=1) + ((values[:, None] == values).sum(axis=1) + 1) / 2
        assert step.ranks.tolist() == ranks.tolist()
        assert np.searchsorted(np.cumsum(ranks) / ranks.sum(), step.balls).tolist() == step.parents.tolist()


def test_a_function_that_fails_after_many_matings_is_asked_nothing_twice(monkeypatch):
    calls, copies, copy_state = [], [], algorithm.copy_state
    monkeypatch.setattr(algorithm, "copy_state", lambda state: copies.append(1) or copy_state(state))

    def flaky(point):
        calls.append(point)
        return 1 / (len(calls) != 96) * TERRACES(point)

    scheme = ls.Incremental(population=20, selection="rank")
    run = ls.Run(scheme, ls.objective(flaky, bounds=(0, 1), maximize=True), seed=0)
    with pytest.raises(ZeroDivisionError):
        run.play(seconds=60, steps=100)
    assert (run.steps, len(calls), len(copies)) == (37, 96, 1)
    assert fingerprint(run) == fingerprint(ls.Run(scheme, TERRACES, seed=0).advance(steps=37))


@pytest.mark.parametrize("reach", [0.01, 0.1])
def test_each_point_holds_only_its_nearest_optimum(reach):
    goal = ls.objective("vincent", bounds=[(0.25, 10), (0.25, 5)])
    points = np.random.default_rng(0).uniform(goal.low, goal.high, (3000, 2))
    gaps = (np.abs(points[:, None] - goal.optima) / (goal.high - goal.low)).max(axis=2)
    nearest = gaps.argmin(axis=1)[gaps.min(axis=1) <= reach]
    assert goal.holders(points, reach) == np.bincount(nearest, minlength=len(goal.optima)).tolist()
