import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import learnscope as ls
from learnscope.evolution.objectives import BUILT_IN


def matings(points, count, bounds=(0, 10), **settings):
    """What many first matings of one population left behind."""
    learner = ls.SimpleGA(population=len(points), **settings)
    run = ls.Run(learner, ls.objective("x", bounds=bounds, maximize=True), seed=0)
    for _ in range(count):
        run.set_population(np.reshape(points, (-1, 1)))
        yield run.advance(steps=1).moment().state


@pytest.mark.parametrize(
    ("chance", "expected"), [(1, np.array([1, 3, 5, 7]) / 16), (0.75, np.array([5, 7, 9, 11]) / 32)]
)
def test_tournament_frequencies(chance, expected):
    parents = [state["parents"] for state in matings([1, 2, 3, 4], 2500, tournament_probability=chance)]
    np.testing.assert_allclose(np.bincount(np.ravel(parents)) / 5000, expected, atol=0.02)


def test_blend_is_uniform_on_the_widened_interval():
    states = matings([4, 6], 2500, tournament_size=1, crossover_rate=1, mutation_rate=0)
    children = np.ravel([state["children"] for state in states if state["parents"][0] != state["parents"][1]])
    np.testing.assert_allclose(np.quantile(children, [0, 0.25, 0.5, 0.75, 1]), [3, 4, 5, 6, 7], atol=0.1)


@pytest.mark.parametrize("bounds", [(0, 1), (-500, 500)])
def test_mutation_follows_its_rate_and_the_range(bounds):
    learner = ls.SimpleGA(population=20_000, mutation_rate=0.3, mutation_size=0.02, elitism=0)
    run = ls.Run(learner, ls.objective("x", bounds=bounds), seed=0)
    run.set_population(np.full((20_000, 1), np.mean(bounds)))
    moves = (run.advance(generations=1).population - np.mean(bounds)) / np.ptp(bounds)
    assert np.mean(moves != 0) == pytest.approx(0.3, abs=0.01)
    assert moves[moves != 0].std() == pytest.approx(0.02, rel=0.03)


@given(
    size=st.integers(2, 15),
    elitism=st.integers(0, 14),
    text=st.sampled_from(["x*y - 3", "sqrt(x) + y", "1/x", "0*x", "sum(xi^2)"]),
    maximize=st.booleans(),
    mutation=st.sampled_from([0, 0.2, 1]),
)
def test_invariants(size, elitism, text, maximize, mutation):
    goal, elitism, sign = (
        ls.objective(text, bounds=(-0.1, 1), maximize=maximize),
        elitism % size,
        1 if maximize else -1,
    )

    def merits(points):
        values = goal.formula(points)
        return np.sort(np.where(np.isfinite(values), sign * values, -np.inf))

    run = ls.Run(
        ls.SimpleGA(population=size, elitism=elitism, mutation_rate=mutation, mutation_size=1), goal, seed=size
    )
    seen = [*run.population]
    for _ in range(4):
        parents = run.population
        children = np.vstack([run.step().values["children"] for _ in range(run.steps_left_in_round)])
        seen += [*children]
        survivors = np.r_[merits(parents)[size - elitism :], merits(children)[elitism:]]
        np.testing.assert_array_equal(merits(run.population), np.sort(survivors))
    assert np.min(seen) >= -0.1
    assert np.max(seen) <= 1
    assert run.evaluations == len(seen) == 5 * size
    assert sign * run.best.value == merits(np.array(seen))[-1]
    assert goal(run.best.point) == run.best.value


def test_metrics_against_plain_numpy():
    goal = ls.objective("sqrt(x) - y", bounds=[(-1, 1), (0, 50)])
    run = ls.Run(ls.SimpleGA(), goal, seed=0)
    values, points = goal.formula(run.population), run.population / [2, 50]
    assert np.isnan(values).any()
    assert run.metrics == pytest.approx({
        "best_ever": np.nanmin(values), "best": np.nanmin(values), "mean": np.nanmean(values),
        "worst": np.nanmax(values), "deviation": np.nanstd(values), "diversity": np.sqrt(points.var(axis=0).sum()),
    })  # fmt: skip


@given(size=st.integers(2, 9), extra=st.integers(0, 60))
def test_a_plan_in_evaluations_is_used_up_and_never_exceeded(size, extra):
    run = ls.Run(ls.SimpleGA(population=size, evaluations=size + extra), ls.objective("himmelblau"), seed=0).advance()
    assert run.status == "finished"
    assert size + extra - 1 <= run.evaluations <= size + extra


def test_it_stops_at_the_target_value():
    run = ls.Run(ls.SimpleGA(target_value=0.01), ls.objective("himmelblau"), seed=0).advance()
    assert run.status == "converged"
    assert run.curve["best_ever"][-1] <= 0.01 < run.curve["best_ever"][-2]


def test_an_objective_that_is_nowhere_finite_is_refused():
    with pytest.raises(ls.InputError, match="not finite"):
        ls.Run(ls.SimpleGA(), ls.objective("sqrt(x)", bounds=(-2, -1)))


OPTIMA = {
    "himmelblau": 0,
    "rastrigin": 0,
    "ripples": 1,
    "schwefel": 0,
    "ackley": 0,
    "camel": -1.031628453,
    "equal-maxima": 1,
}


@pytest.mark.parametrize("name", BUILT_IN)
def test_built_in_optima(name):
    goal = ls.objective(name)
    np.testing.assert_allclose(goal.formula(goal.optima), OPTIMA[name], atol=1e-8)
    elsewhere = goal.formula(np.random.default_rng(0).uniform(goal.low, goal.high, (20_000, goal.dimensions)))
    assert (elsewhere <= OPTIMA[name]).all() if goal.maximize else (elsewhere >= OPTIMA[name]).all()
