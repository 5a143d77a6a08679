import subprocess
import sys

import numpy as np
import pytest
from support import fingerprint, small_run

import learnscope as ls
from learnscope.core.clock import curve_row, is_measured


def test_importing_the_package_loads_nothing_heavy():
    program = "import sys, learnscope, learnscope.cli.main; print({'numba', 'numpy', 'nicegui'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"


def test_the_plan_and_going_past_it():
    run = ls.Run(ls.MLP(epochs=7), ls.dataset("xor"))
    assert (run.status, run.advance().epoch, run.status) == ("running", 7, "finished")
    assert run.advance().epoch == 7
    assert run.advance(steps=1).advance(epochs=2).steps == 9 * 4 + 1
    run.change(epochs=12)
    assert (run.status, run.advance().steps) == ("running", 12 * 4)


def test_a_drawn_seed_reproduces_the_run():
    run = ls.Run(ls.MLP(), ls.dataset("moons"), test_share=0.3).advance(epochs=3)
    again = ls.Run(ls.MLP(), ls.dataset("moons"), test_share=0.3, seed=run.seed).advance(epochs=3)
    assert fingerprint(run) == fingerprint(again)


def test_a_change_takes_effect_from_its_step():
    run = small_run("mlp").advance(steps=10)
    run.change(learning_rate=0, momentum=0)
    np.testing.assert_array_equal(run.weights[0], run.advance(steps=50).weights[0])


def test_going_on_replays_later_edits_and_a_new_edit_drops_them():
    run = small_run("mlp").advance(epochs=5)
    run.change(learning_rate=0.5)
    edited = fingerprint(run.advance(epochs=5))
    assert run.rewind(epoch=2).learner.learning_rate == 0.1
    assert fingerprint(run.advance(epochs=8)) == edited
    run.rewind(epoch=2).change(momentum=0.9)
    assert fingerprint(run.advance(epochs=8)) == fingerprint(small_run("mlp").advance(epochs=10))


def test_a_branch_is_independent():
    run = small_run("mlp").advance(epochs=3)
    other = run.branch()
    other.change(learning_rate=0.01)
    other.advance(epochs=4)
    assert fingerprint(run.advance(epochs=4)) == fingerprint(small_run("mlp").advance(epochs=7)) != fingerprint(other)


def test_rounds_are_measured_ever_more_rarely():
    measured = [number for number in range(1, 2000) if is_measured(number)]
    assert measured[:66] == [*range(1, 65), 66, 68]
    assert [curve_row(number) for number in measured] == list(range(1, len(measured) + 1))
    assert curve_row(10**9) < 2000


XOR, HILLS = ls.dataset("xor"), ls.objective("himmelblau")


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: ls.MLP(learnig_rate=1), "did you mean 'learning_rate'"),
        (lambda: ls.MLP(learning_rate=float("inf")), "learning_rate must be a finite number, at least 0, not inf"),
        (lambda: ls.MLP(momentum=1), "at least 0 and below 1"),
        (lambda: ls.MLP(hidden=(4, 0)), "hidden must be whole numbers from 1"),
        (lambda: ls.MLP(hidden=[2] * 16), "17 layers, and the limit is 16"),
        (lambda: ls.MLP(activation="logistic"), "one of sigmoid, bipolar"),
        (lambda: ls.MLP(loss="cross-entropy", output_activation="tanh"), "needs sigmoid or softmax"),
        (lambda: ls.SimpleGA(population=5, elitism=5), "below the population"),
        (lambda: ls.Run(ls.MLP(hidden=(10**6, 10**6)), XOR), "the limit is 2,000,000"),
        (lambda: ls.Run(ls.SimpleGA(population=10**5), ls.objective("ackley", dimensions=101)), "limit is 10,000,000"),
        (lambda: ls.Run(ls.MLP, XOR), "needs a learner"),
        (lambda: ls.Run(ls.MLP(), HILLS), "learns from a data set"),
        (lambda: ls.Run(ls.SimpleGA(), XOR), "needs an objective"),
        (lambda: ls.Run(ls.SimpleGA(), HILLS, test_share=0.2), "does not apply"),
        (lambda: ls.Run(ls.MLP(), XOR, seed=-1), "seed must be"),
        (lambda: ls.Run(ls.MLP(), XOR, tset_share=0.2), "did you mean 'test_share'"),
        (lambda: ls.Run(ls.MLP(), ls.Dataset([[1], [2]])), "needs targets"),
        (lambda: ls.Run(ls.MLP(), ls.Dataset([[1], [2]], ["a", "a"])), "Every row has the class 'a'"),
        (lambda: ls.Run(ls.Perceptron(activation="step"), ls.dataset("sine")), "needs classes"),
        (lambda: ls.Run(ls.MLP(), XOR).advance(generations=1), "counts in epochs"),
        (lambda: ls.Run(ls.MLP(), XOR).advance(epochs=1.5), "whole number"),
        (lambda: ls.Run(ls.MLP(), XOR).rewind(epoch=1), "only come as far as epoch 0"),
        (lambda: ls.Run(ls.MLP(), XOR).predict([[1, 2, 3]]), "Expected 2 inputs"),
        (lambda: ls.SimpleGA(genome="binary", crossover="blend"), "blend crossover does not suit a binary genome"),
        (lambda: ls.SimpleGA(mutation="flip"), "flip mutation does not suit a real genome"),
        (lambda: ls.Crowding(selection="rank"), "no setting 'selection'"),
        (lambda: ls.Sharing(population=5001), "the limit is 5,000"),
        (lambda: ls.Demes(population=10, demes=6), "A deme needs 2"),
        (lambda: ls.LVQ(units=8, rows=3), "not both"),
        (lambda: ls.Run(ls.SimpleGA(), ls.objective(lambda point: point, bounds=(0, 1))), "one real number"),
        (lambda: ls.Run(ls.SimpleGA(), HILLS).place([7, 0]), "outside the bounds"),
        (lambda: ls.objective("x + y"), "needs bounds"),
        (lambda: ls.objective("x", bounds=(1, 1)), "below its upper bound"),
        (lambda: ls.objective("himelblau"), "did you mean 'himmelblau'"),
    ],
)
def test_bad_input_gets_a_sentence(attempt, message):
    with pytest.raises(ls.InputError, match=message):
        attempt()


@pytest.mark.parametrize(
    "attempt",
    [
        lambda run: run.change(momentum=0.5, learning_rate=-1),
        lambda run: run.change(hidden=(3,)),
        lambda run: run.change(speed=3),
        lambda run: run.set_weights(run.weights[:-1]),
        lambda run: run.set_weights([*run.weights[:-1], run.weights[-1] * np.nan]),
        lambda run: run.set_weights([layer.T for layer in run.weights]),
        lambda run: run.set_population([[0, 0]]),
    ],
)
def test_a_refused_edit_leaves_the_run_whole(attempt):
    run = small_run("mlp").advance(steps=40)
    with pytest.raises(ls.InputError):
        attempt(run)
    assert fingerprint(run.advance(steps=40)) == fingerprint(small_run("mlp").advance(steps=80))


def test_settings_are_taken_as_people_type_them():
    typed = ls.MLP(hidden="8x4", learning_rate=" 0,05", activation="ReLU", batch_size="All", target_error="")
    assert typed == ls.MLP(hidden=np.array([8, 4]), learning_rate=0.05, activation="relu", batch_size="all")
    assert ls.MLP(hidden="none").hidden == ()


def test_a_restart_has_the_same_start_and_the_present_settings():
    run = small_run("mlp")
    start = run.weights
    run.advance(epochs=2).change(activation="tanh")
    again = run.advance(epochs=2).restarted()
    assert (again.steps, again.learner) == (0, run.learner)
    np.testing.assert_array_equal(again.weights[0], start[0])


def test_a_comma_that_may_group_thousands_is_refused():
    with pytest.raises(ls.InputError, match="may group thousands"):
        ls.SimpleGA(target_value="1,000")
