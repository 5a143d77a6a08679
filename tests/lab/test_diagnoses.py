"""Each diagnosis fires in real runs, its advice cures them, and healthy runs leave it silent."""

import subprocess
import sys
import warnings

import numpy as np
import pytest

import learnscope as ls
from learnscope.data.separability import is_surely_inseparable
from learnscope.lab.diagnoses import Diagnosis, diagnose
from learnscope.lab.diagnoses.diagnosis import percent
from learnscope.lab.learners import LEARNERS, NETWORKS, SCHEMES

SEEDS = range(6)
MOONS, SINE, FEW = ls.dataset("moons"), ls.dataset("sine"), ls.dataset("overlapping", size=80)
SPLIT = {"test_share": 0.5}


def trained(learner, subject, rounds, seed=0, **options):
    return ls.Run(learner, subject, seed=seed, **options).advance(**{f"{learner.round_name}s": rounds})


def found(run):
    return {diagnosis.name: diagnosis for diagnosis in diagnose(run.moment())}


def case(name, learner, subject, rounds, advice, cure, metric="train_error", **options):
    return pytest.param(name, learner, subject, rounds, advice, cure, metric, options, id=f"{name}, {advice}")


FAULTS = [
    case("not-separable", ls.MLP(hidden=()), MOONS, 60, "Add a hidden layer", {"hidden": (8,)}),
    case("identical-neurons", ls.MLP(start_weights="zeros"), MOONS, 60, "to random", {"start_weights": "random"}),
    case("saturated-neurons", ls.MLP(weight_range=100), MOONS, 60, "automatic Weight range", {"weight_range": None}),
    case("saturated-neurons", ls.MLP(steepness=50), MOONS, 60, "Steepness of 1", {"steepness": 1}),
    case("saturated-neurons", ls.MLP(learning_rate=3), MOONS, 60, "Learning rate of 0.1", {"learning_rate": 0.1}),
    case(
        "dead-neurons",
        ls.MLP(activation="relu", learning_rate=3),
        MOONS,
        60,
        "Activation to tanh and restart with a Learning rate of 0.03",
        {"activation": "tanh", "learning_rate": 0.03},
    ),
    case("oscillation", ls.RBF(learning_rate=0.7), SINE, 60, "about 0.07", {"learning_rate": 0.07}),
    case("oscillation", ls.Perceptron(learning_rate=0.4), SINE, 60, "about 0.04", {"learning_rate": 0.04}),
    case(
        "overfitting",
        ls.MLP(hidden=(16, 16), activation="tanh"),
        FEW,
        2000,
        "L2 penalty of 0.003",
        {"l2": 0.003},
        "test_error",
        **SPLIT,
    ),
    case(
        "overfitting",
        ls.RBF(units=38, centers="random", solver="least-squares"),
        FEW,
        2,
        "fewer Units",
        {"units": 8},
        "test_error",
        **SPLIT,
    ),
    case(
        "dead-units",
        ls.Kohonen(conscience="none"),
        ls.dataset("uneven"),
        100,
        "Conscience to frequency",
        {"conscience": "frequency"},
        "quantization_error",
    ),
    case(
        "twisted-map",
        ls.SOM(rows=8, columns=8, radius=0.5),
        ls.dataset("square"),
        100,
        "pca and a Radius of 4",
        {"start_weights": "pca", "radius": 4},
        "topographic_error",
    ),
    case(
        "twisted-map",
        ls.SOM(rows=6, columns=6, radius=0),
        ls.Dataset(np.random.default_rng(0).random((300, 3)) * [3, 2, 1]),
        100,
        "pca and a Radius of 3",
        {"start_weights": "pca", "radius": 3},
        "topographic_error",
    ),
    case(
        "collapsed-population",
        ls.SteadyState(population=20, mutation_rate=0),
        ls.objective("rastrigin"),
        200,
        "Mutation size to 0.2 and the Mutation rate to 0.3",
        {"mutation_size": 0.2, "mutation_rate": 0.3},
        "best_ever",
    ),
]


@pytest.mark.parametrize(("name", "learner", "subject", "rounds", "advice", "cure", "metric", "options"), FAULTS)
def test_a_fault_is_found_and_its_advice_cures_it(name, learner, subject, rounds, advice, cure, metric, options):
    ill = [run for seed in SEEDS if name in found(run := trained(learner, subject, rounds, seed, **options))]
    assert len(ill) > len(SEEDS) / 2
    for run in ill:
        cured = trained(learner.changed(**cure), subject, rounds, run.seed, **options)
        assert advice in found(run)[name].advice
        assert name not in found(cured)
        assert cured.metrics[metric] < run.metrics[metric]


HEALTHY = [
    (ls.Perceptron(), ls.dataset("separable"), {}),
    (ls.MLP(), MOONS, {"test_share": 0.3}),
    (ls.MLP(), ls.dataset("xor"), {}),  # it begins on a long plateau
    (ls.MLP(), ls.dataset("overlapping"), {}),  # its error stays high, and that is no fault
    (ls.MLP(activation="relu"), MOONS, {}),
    (ls.MLP(hidden=(), extra_inputs=("x1^2", "x2^2")), ls.dataset("ring"), {}),
    (ls.RBF(), SINE, {"test_share": 0.3}),
    (ls.Kohonen(), ls.dataset("uneven"), {}),
    (ls.Kohonen(), ls.dataset("xor"), {}),  # more units than samples
    (ls.SOM(), ls.dataset("square"), {}),
    (ls.LVQ(), MOONS, {"test_share": 0.3}),
    *((scheme(), ls.objective("himmelblau"), {}) for scheme in SCHEMES.values()),
]


@pytest.mark.parametrize(("learner", "subject", "options"), HEALTHY, ids=lambda part: getattr(part, "name", ""))
def test_a_healthy_run_is_left_in_peace(learner, subject, options):
    for seed in range(3):
        run = ls.Run(learner, subject, seed=seed, **options)
        for rounds in (0, 1, 4, 10, 10, 25, 50, 100):
            assert not found(run.advance(**{f"{learner.round_name}s": rounds}))


def test_xor_is_not_separable_and_the_finding_has_the_best_accuracy():
    run = trained(ls.Perceptron(), ls.dataset("xor"), 30)
    best = round(100 * run.curve["train_accuracy"].max())
    assert f"best so far is {best} %" in found(run)["not-separable"].finding


def test_a_slow_perceptron_on_separable_data_is_not_told_to_give_up():
    run = trained(ls.Perceptron(learning_rate=1e-6), ls.dataset("and"), 50)
    assert run.metrics["train_accuracy"] < 1
    assert not found(run)


@pytest.mark.parametrize("separable", [True, False])
def test_separability_of_many_rows_is_judged_by_a_sample(separable):
    x = np.random.default_rng(0).normal(size=(60_000, 2))
    labels = x[:, 0] > 0 if separable else x[:, 0] * x[:, 1] > 0
    problem = ls.Run(ls.Perceptron(), ls.Dataset(x, labels.astype(int)), seed=0).problem
    assert is_surely_inseparable(problem) is not separable


def test_unscaled_data_are_named_as_the_cause_of_saturation():
    wine = ls.dataset("wine")
    assert "Scaling set to standard" in found(trained(ls.MLP(), wine, 60, scaling="none"))["saturated-neurons"].advice
    assert not found(trained(ls.MLP(), wine, 60, scaling="standard"))


def test_saturation_is_no_fault_in_a_network_that_is_right():
    weights = [[[-50, 100, 100], [-150, 100, 100]], [[-50, 100, -100]]]
    run = trained(ls.MLP(hidden=(2,)), ls.dataset("xor"), 100, weights=weights)
    assert run.metrics["train_accuracy"] == 1
    assert not found(run)


def test_dead_neurons_are_counted():
    weights = [[[-99, 1, 1], [-99, 1, -1], [-99, -1, 1], [9, 1, 0]], [[0, 0.1, 0.2, 0.3, 0.1]]]
    run = trained(ls.MLP(hidden=(4,), activation="relu", learning_rate=0), MOONS, 30, weights=weights)
    assert found(run)["dead-neurons"].finding.startswith("3 of the 4 neurons in hidden layer 1 put out 0")


def test_relu_neurons_that_start_from_zeros_are_told_the_cause():
    assert list(found(trained(ls.MLP(activation="relu", start_weights="zeros"), MOONS, 60))) == ["identical-neurons"]


def test_oscillation_ends_soon_after_the_rate_is_lowered_in_mid_run():
    run = trained(ls.RBF(learning_rate=0.7, epochs=100), SINE, 50)
    assert "oscillation" in found(run)
    run.change(learning_rate=0.07)
    assert not found(run.advance(epochs=10))


def test_neurons_that_differ_only_in_their_outgoing_weights_will_part():
    def start(outgoing):
        return ls.Run(ls.MLP(hidden=(3,)), MOONS, seed=0, weights=[[[1, 2, 3], [1, 0, 0], [1, 2, 3]], [outgoing]])

    assert found(start([0, 1, 2, 1]))["identical-neurons"].finding.startswith("2 of the 3 neurons")
    assert not found(start([0, 1, 2, 3]))


def test_dead_units_are_no_fault_on_a_map():
    run = trained(ls.SOM(), ls.dataset("blobs"), 100)
    assert run.metrics["dead_units"] > 0
    assert "dead-units" not in found(run)


@pytest.mark.parametrize("twisted", [True, False])
def test_a_butterfly_is_twisted_and_a_mirrored_sheet_is_not(twisted):
    y, x = np.mgrid[-1:1:5j, -1:1:5j]
    points = np.column_stack([-x.ravel(), (x * y if twisted else y).ravel()])
    run = trained(ls.SOM(learning_rate=0), ls.dataset("square"), 100, weights=points)
    assert [d.finding for d in found(run).values()] == [
        "The map crosses over itself: 50 % of its area lies face down."
    ] * twisted


def test_rewinding_as_advised_lowers_the_test_error():
    run = trained(ls.MLP(hidden=(16, 16), activation="tanh"), FEW, 2000, **SPLIT)
    late, epoch = run.metrics["test_error"], int(found(run)["overfitting"].advice.split()[3].replace(",", ""))
    assert run.rewind(epoch=epoch).metrics["test_error"] < 0.8 * late


@pytest.mark.parametrize(("place", "is_fault"), [(-1.0, False), (1.0, True)])
def test_without_a_known_optimum_a_better_point_must_be_found(place, is_fault):
    valleys = ls.objective("(x^2 - 1)^2 + x", bounds=(-2, 2))
    run = ls.Run(ls.SteadyState(population=10, mutation_size=0.005), valleys, seed=0)
    run.set_population(np.full((10, 1), place))
    assert ("collapsed-population" in found(run.advance(generations=200))) is is_fault


def test_a_users_function_is_not_called():
    calls = []
    counting = ls.objective(lambda point: calls.append(point) or point @ point, bounds=(-1, 1))
    run = trained(ls.SteadyState(population=6, mutation_rate=0), counting, 60)
    calls.clear()
    assert not found(run)
    assert not calls


def _odd_runs():
    twice = ls.Dataset([[1, 1]] * 4, [0, 1, 0, 1])
    gaps = ls.Dataset([[1, np.nan], [2, 5], [np.nan, 5], [4, 5]], ["a", "b", "b", "a"])
    lone = ls.Dataset([[1.0]], [2.5], task="regression")
    for data in (twice, gaps, lone):
        learners = [network() for name, network in NETWORKS.items() if data.classes or name != "lvq"]
        for learner in (*learners, ls.Kohonen(units=1), ls.SOM(rows=1, columns=1), ls.MLP(hidden=(1,))):
            yield ls.Run(learner, data, seed=0)
    yield ls.Run(ls.MLP(activation="linear", learning_rate=3), SINE, seed=0)
    yield ls.Run(ls.MLP(activation="step", output_activation="step"), MOONS, seed=0)
    for scheme in SCHEMES.values():
        for formula in ("sqrt(x)", "0*x", "1e99/x"):
            yield ls.Run(scheme(population=10), ls.objective(formula, bounds=(-1, 1)), seed=0)


def test_odd_states_raise_nothing_and_are_left_as_they_are():
    seen = set()
    for run in _odd_runs():
        seen.add(run.learner.name)
        for rounds in (0, 1, 30, 100):
            moment = run.advance(**{f"{run.learner.round_name}s": rounds}).moment()
            with warnings.catch_warnings(action="error"):
                assert not any("undefined" in str(diagnosis) for diagnosis in diagnose(moment))
            assert all(array.tobytes() == run.moment().state[name].tobytes() for name, array in moment.state.items())
    assert seen == set(LEARNERS)


def test_scipy_is_not_loaded_for_a_perceptron_that_succeeds():
    program = (
        "import sys, learnscope as ls; from learnscope.lab.diagnoses import diagnose;"
        "diagnose(ls.Run(ls.Perceptron(), ls.dataset('and'), seed=0).advance(epochs=99).moment());"
        "sys.exit('scipy.optimize' in sys.modules or 'sklearn' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0


def test_wording():
    assert str(Diagnosis("n", "Title", "It is so.", "Try this.")) == "Title: It is so. Try this."
    assert [percent(share) for share in (0, 0.001, 0.5, 0.999, 1)] == ["0 %", "1 %", "50 %", "99 %", "100 %"]
