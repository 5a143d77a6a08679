"""The six schemes: what they all promise, and each one's replacement against plain NumPy."""

from typing import get_args

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import fingerprint

import learnscope as ls
from learnscope.evolution.catalog import BUILT_IN
from learnscope.evolution.fitness import Scaling
from learnscope.evolution.selection import Selection
from learnscope.lab.learners import SCHEMES
from learnscope.stage.frames import FrameWriter
from learnscope.views.look import Look
from learnscope.views.panels import PANELS
from learnscope.views.pictures import VIEWS

HILLS = ls.objective("himmelblau")
every_scheme = pytest.mark.parametrize("name", SCHEMES)


@st.composite
def schemes(draw, name):
    scheme = SCHEMES[name]
    chosen = {"population": draw(st.integers(2, 13)), "genome": draw(st.sampled_from(["real", "binary"]))}
    plain = scheme(**chosen)
    for operator in ("crossover", "mutation"):
        chosen[operator] = draw(st.sampled_from(scheme.declaration(operator).about.offered(plain)))
    offers = {
        "bits": [1, 7],
        "gray": [False, chosen["genome"] == "binary"],
        "crossover_rate": [0, 0.5, 1],
        "mutation_rate": [0, 0.3, 1],
        "mutation_size": [1],
        "mutation_unit": ["gene", "individual"],
        "selection": get_args(Selection),
        "fitness_scaling": get_args(Scaling),
        "tournament_size": [1, 3],
        "tournament_probability": [0.7, 1],
        "elitism": [0, 1, chosen["population"] - 1],
        "survivors": [False, True],
        "replacement_share": [0.01, 0.5, 1],
        "children": [1, 2],
        "replaces": ["worst", "parent", "random"],
        "migration_interval": [1, 2],
    }
    return scheme(
        **chosen, **{key: draw(st.sampled_from(values)) for key, values in offers.items() if key in scheme.model_fields}
    )


FORMULAS = ["x*y - 3", "-1 - x^2", "sqrt(x + 0.09) + y", "1/x", "0*x", "sum(xi^2) + x3", "1e300 * x"]


@every_scheme
@settings(max_examples=150)
@given(data=st.data(), text=st.sampled_from(FORMULAS), maximize=st.booleans())
def test_invariants_over_all_combinations(name, data, text, maximize):
    scheme, sign, seen = data.draw(schemes(name)), 1 if maximize else -1, []
    goal = ls.objective(text, bounds=(-0.1, 1), maximize=maximize)

    def counted(point):
        seen.append(point)
        return goal(point)

    def best_of(points):
        values = goal.values(np.array(points))
        return np.where(np.isfinite(values), sign * values, -np.inf).max()

    try:
        compiled = ls.Run(scheme, goal, seed=1)
    except ls.InputError as error:
        assert "not finite" in str(error)  # noqa: PT017
        return
    run = ls.Run(scheme, ls.objective(counted, bounds=(-0.1, 1), dimensions=goal.dimensions, maximize=maximize), seed=1)
    bests = [best_of(run.advance(generations=min(k, 1)).population) for k in range(5)]
    run.step()
    assert fingerprint(run) == fingerprint(compiled.advance(steps=run.steps))
    assert run.population.shape == (scheme.population, goal.dimensions)
    assert -0.1 <= np.min(seen) <= np.max(seen) <= 1
    assert run.evaluations == len(seen)
    assert sign * run.best.value == best_of(seen) == best_of([run.best.point])
    np.testing.assert_array_equal(run.members.values, goal.values(run.population))
    assert run.members.chances.sum() == pytest.approx(len(run.learner.deme_rows()))
    if getattr(scheme, "elitism", 1) and getattr(scheme, "replaces", "worst") == "worst":
        assert bests == sorted(bests)


def one_generation(scheme):
    """The population before and after, and the steps between."""
    run = ls.Run(scheme, HILLS, seed=4)
    before = run.population
    steps = [run.step().values for _ in range(run.steps_left_in_round)]
    return before, np.vstack([step["children"] for step in steps]), run.population, steps


def ranked(points):
    return points[np.lexsort([*points.T, HILLS.values(points)])]


@pytest.mark.parametrize("elitism", [0, 1, 6])
def test_simple(elitism):
    before, children, after, _ = one_generation(ls.SimpleGA(population=11, elitism=elitism))
    assert len(children) == 11
    np.testing.assert_array_equal(
        ranked(after), ranked(np.vstack([ranked(before)[:elitism], ranked(children)[: 11 - elitism]]))
    )


def test_steady_state():
    before, children, after, _ = one_generation(ls.SteadyState(population=14))
    assert len(children) == 7
    np.testing.assert_array_equal(ranked(after), ranked(np.vstack([before, children]))[:14])


def test_sharing_drops_one_at_a_time():
    scheme = ls.Sharing(
        population=20, fitness_scaling="none", sharing_radius=0.3, sharing_power=2, crossover_rate=1, mutation_rate=1
    )
    before, children, after, _ = one_generation(scheme)
    pool = ranked(np.vstack([before, children]))
    fitness = HILLS.values(pool).max() - HILLS.values(pool)
    while len(pool) > 20:
        counts = np.maximum(0, 1 - (np.linalg.norm(pool[:, None] - pool, axis=2) / 12 / 0.3) ** 2).sum(axis=1)
        weakest = 1 + (fitness / counts)[1:].argmin()
        pool, fitness = np.delete(pool, weakest, axis=0), np.delete(fitness, weakest)
    np.testing.assert_array_equal(ranked(after), pool)


@pytest.mark.parametrize(("children", "replaces"), [(1, "worst"), (2, "worst"), (2, "parent"), (2, "random")])
def test_incremental(children, replaces):
    run = ls.Run(ls.Incremental(population=9, children=children, replaces=replaces, mutation_rate=1), HILLS, seed=0)
    while run.generation == 0:
        before, step = run.population, run.step().values
        changed = np.flatnonzero((run.population != before).any(axis=1))
        worst, parents = np.argsort(-HILLS.values(before)), step["parents"]
        assert run.population[changed[-1]].tolist() in step["children"].tolist()
        expected = {"worst": worst, "parent": parents}.get(replaces, changed)[: len(step["children"])]
        assert set(changed) == set(expected)
    assert run.evaluations == 18


def test_crowding():
    before, _, after, steps = one_generation(ls.Crowding(population=21))
    assert len({parent for step in steps for parent in step["parents"]}) == 20
    for step in steps:
        rivals = min(
            step["parents"],
            step["parents"][::-1],
            key=lambda pair: np.linalg.norm(before[pair] - step["children"], axis=1).sum(),
        )
        for child, rival in zip(step["children"], rivals, strict=True):
            before[rival] = min(before[rival], child, key=HILLS)
    np.testing.assert_array_equal(after, before)


@pytest.mark.parametrize("interval", [1, 2])
def test_demes(interval):
    before, children, after, steps = one_generation(
        ls.Demes(population=24, demes=3, migrants=2, migration_interval=interval)
    )
    assert [set(step["parents"] // 8) for step in steps] == [{0}, {0}, {1}, {1}, {2}, {2}]
    demes = [ranked(np.vstack(pair))[:8] for pair in zip(np.split(before, 3), np.split(children, 3), strict=True)]
    if interval == 1:
        demes = [ranked(np.vstack([deme[:6], demes[k - 1][:2]])) for k, deme in enumerate(demes)]
    np.testing.assert_array_equal(list(map(ranked, np.split(after, 3))), demes)


def test_statistics_against_plain_numpy():
    goal = ls.objective("sqrt(x) - y", bounds=[(-1, 1), (0, 50)])
    run = ls.Run(ls.SimpleGA(elitism=0, mutation_rate=0.5), goal, seed=0)
    history = np.array([run.advance(generations=min(k, 1)).members.values for k in range(3)])
    now, points = history[-1], run.population / [2, 50]
    assert np.isnan(now).any()
    assert run.metrics == pytest.approx({
        "best_ever": np.nanmin(history), "worst_ever": np.nanmax(history), "evaluations": 300,
        "online": np.nanmean(history, axis=1).mean(), "offline": np.nanmin(history, axis=1).mean(),
        "best": np.nanmin(now), "mean": np.nanmean(now), "worst": np.nanmax(now), "deviation": np.nanstd(now),
        "diversity": np.sqrt(points.var(axis=0).sum()),
    })  # fmt: skip


@every_scheme
@given(size=st.integers(2, 11), extra=st.integers(0, 60))
def test_a_plan_in_evaluations_is_used_up_and_never_exceeded(name, size, extra):
    run = ls.Run(SCHEMES[name](population=size, evaluations=size + extra), HILLS, seed=0).advance()
    assert run.status == "finished"
    assert size + extra - 1 <= run.evaluations <= size + extra


def test_the_stop_rules():
    run = ls.Run(ls.SimpleGA(target_value=0.01), HILLS, seed=0).advance()
    assert run.status == "converged"
    assert run.curve["best_ever"][-1] <= 0.01 < run.curve["best_ever"][-2]
    run = ls.Run(ls.SimpleGA(patience=3), HILLS, seed=0).advance()
    assert (run.status, len(set(run.curve["best_ever"][-4:])), len(set(run.curve["best_ever"][-5:]))) == (
        "finished",
        1,
        2,
    )
    assert ls.Run(ls.SimpleGA(patience=3), ls.objective("0*x", bounds=(0, 1))).advance().generation == 3
    run = ls.Run(ls.SteadyState(min_diversity=0.01), HILLS, seed=0).advance()
    assert run.curve["diversity"][-1] <= 0.01 < run.curve["diversity"][-2]


@pytest.mark.parametrize(
    ("rules", "said"),
    [
        ({"patience": 3, "min_diversity": 0}, ["The best has not improved for 3 generations."]),
        ({"patience": 99, "min_diversity": 0.2}, ["The diversity is down to {:.4g}."]),
        ({"patience": 99, "generations": 2}, []),
    ],
)
def test_a_stalled_run_says_which_rule_stopped_it(rules, said):
    run = ls.Run(ls.SimpleGA(**rules), HILLS, seed=0).advance()
    assert run.learner.remarks(run.moment().state, HILLS) == [line.format(run.metrics["diversity"]) for line in said]


def test_placing_and_starting_in_a_corner():
    run = ls.Run(ls.SimpleGA(start_population="corner"), HILLS, seed=0)
    before = run.members
    assert run.population.max() < -5.3
    run.place([3, 2])
    assert np.flatnonzero(run.members.values != before.values).tolist() == [before.values.argmax()]
    assert (run.best.value, run.evaluations, run.optima_held) == (0, 101, 1)


def test_a_function_that_fails_leaves_the_run_whole():
    calls = []

    def flaky(point):
        calls.append(point)
        return 1 / (len(calls) != 250) * HILLS(point)

    run = ls.Run(ls.Crowding(), ls.objective(flaky, bounds=(-6, 6)), seed=0)
    with pytest.raises(ZeroDivisionError):
        run.advance()
    assert fingerprint(run.advance()) == fingerprint(ls.Run(ls.Crowding(), HILLS, seed=0).advance())


def test_an_objective_that_is_nowhere_finite_is_refused():
    with pytest.raises(ls.InputError, match="not finite"):
        ls.Run(ls.SimpleGA(), ls.objective("sqrt(x)", bounds=(-2, -1)))


@pytest.mark.parametrize(("score", "metric"), [("error", "train_error"), ("accuracy", "train_accuracy")])
def test_a_networks_weights_as_the_objective(score, metric):
    data, network = ls.dataset("blobs"), ls.MLP(hidden=(9,))
    best = ls.Run(ls.SimpleGA(), ls.network_objective(data, network, score=score), seed=0).advance().best
    metrics = ls.Run(network, data, weights=[best.point[:27].reshape(9, 3), best.point[27:].reshape(3, 10)]).metrics
    assert metrics[metric] == best.value
    assert metrics["train_accuracy"] > 0.95


OPTIMA = {
    "himmelblau": (0, 4), "sine": (100, 100), "schwefel": (0, 1), "ripples": (1, 1), "peaks-1d": (156.748604, 2),
    "foxholes": (0.998004, 1), "rastrigin": (0, 1), "ackley": (0, 1), "rosenbrock": (0, 1), "equal-maxima": (1, 5),
    "camel": (-1.031628453, 2), "shubert": (-186.730908831, 18), "vincent": (1, 36),
}  # fmt: skip


@pytest.mark.parametrize("name", BUILT_IN)
def test_built_in_optima(name):
    goal, (value, count) = ls.objective(name), OPTIMA[name]
    assert len(np.unique(goal.optima, axis=0)) == count
    np.testing.assert_allclose(goal.values(goal.optima), value, atol=1e-6)
    elsewhere = goal.values(np.random.default_rng(0).uniform(goal.low, goal.high, (20_000, goal.dimensions)))
    assert (elsewhere <= value + 1e-6).all() if goal.maximize else (elsewhere >= value - 1e-6).all()


def test_built_in_formulas_in_many_dimensions():
    x = np.random.default_rng(0).uniform(-2, 2, 7)
    expected = {
        "rosenbrock": (100 * (x[1:] - x[:-1] ** 2) ** 2 + (1 - x[:-1]) ** 2).sum(),
        "rastrigin": 70 + (x**2 - 10 * np.cos(2 * np.pi * x)).sum(),
        "schwefel": 418.9828872724 * 7 - (x * np.sin(np.sqrt(np.abs(x)))).sum(),
        "ackley": 20 + np.e - 20 * np.exp(-0.2 * np.sqrt((x**2).mean())) - np.exp(np.cos(2 * np.pi * x).mean()),
    }
    assert {name: ls.objective(name, dimensions=7)(x) for name in expected} == pytest.approx(expected)
    assert ls.objective("foxholes")([16, -16]) == pytest.approx(1 / (0.002 + 1 / 9), rel=1e-4)


GOALS = [
    *(ls.objective(text, bounds=(-1, 1)) for text in FORMULAS),
    ls.objective("ackley", dimensions=30),
    ls.network_objective(ls.dataset("xor")),
]


@every_scheme
@pytest.mark.parametrize("goal", GOALS, ids=lambda goal: goal.name)
def test_every_view_can_be_drawn(name, goal):
    run = ls.Run(SCHEMES[name](population=9, genome="binary" if goal.dimensions == 1 else "real"), goal, seed=0)
    start, step = run.moment(), run.advance(generations=15).step()
    for hidden, curve in (({"surface"}, "values"), ({"fitness"}, "diversity"), ({"surface", "fitness"}, "deviation")):
        look, moment = (
            Look(
                frozenset(VIEWS) - hidden,
                still=False,
                steps=(step,),
                past=(start,),
                curve=curve,
                curve_over="evaluation",
            ),
            run.moment(),
        )
        panels = {key: kind.show(moment, look) for key, kind in PANELS.items() if kind.applies(moment)}
        assert b"NaN" not in FrameWriter().frame(panels)


def test_points_placed_one_after_another_all_stay():
    run = ls.Run(ls.SimpleGA(), ls.objective("himmelblau"), seed=1).advance(generations=20)
    points = [[4.9, 4.9], [-4.9, 4.9], [0.0, 0.0]]
    for point in points:
        run.place(point)
    assert all(point in run.population.tolist() for point in points)


def test_a_population_given_at_the_start_is_all_that_was_ever_evaluated():
    square = ls.objective("x^2", bounds=(0, 31), maximize=True)
    run = ls.Run(ls.SimpleGA(population=4, genome="binary", bits=5), square, seed=1)
    run.set_population([[13], [24], [8], [19]])
    assert (run.best.value, run.metrics["worst_ever"], run.evaluations) == (576, 64, 4)


def test_rank_selection_ignores_a_fitness_scaling():
    learner = ls.SimpleGA(population=4, selection="rank", fitness_scaling="sigma", scaling_constant=0.1)
    run = ls.Run(learner, ls.objective("x", bounds=(0, 400), maximize=True), seed=1)
    run.set_population([[1], [2], [3], [400]])
    assert run.members.chances == pytest.approx([0.1, 0.2, 0.3, 0.4])


def test_huge_values_keep_their_proportions():
    run = ls.Run(ls.SimpleGA(population=2, selection="roulette"), ls.objective("1e299*x", bounds=(0, 4), maximize=True))
    run.set_population([[1], [3]])
    assert run.members.chances == pytest.approx([0.25, 0.75])
    assert run.metrics["deviation"] == pytest.approx(1e299)


def test_a_placed_point_leaves_crowding_s_pairs_alone():
    run = ls.Run(ls.Crowding(population=10), ls.objective("himmelblau"), seed=1).advance(steps=3)
    run.place([0, 0])
    assert sorted(run.advance(steps=2).moment().state["parents"][::2].ravel()) == list(range(10))


@pytest.mark.parametrize(
    ("text", "hint"), [("sum(x^2)", "xi"), ("x²³", "two digits"), ("xy", "product"), ("sin^2(x)", "after the brackets")]
)
def test_formulas_that_could_be_misread_are_refused(text, hint):
    with pytest.raises(ls.InputError, match=hint):
        ls.objective(text, bounds=(0, 1))
