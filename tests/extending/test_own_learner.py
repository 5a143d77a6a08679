"""Learners written outside the package, in plain NumPy."""

import subprocess
import sys
from functools import partial
from itertools import count
from pathlib import Path

import numpy as np
import pytest
from rules import test_contract as contract
from sklearn.linear_model import RidgeClassifier
from support import fingerprint

import learnscope as ls
from examples.neural_gas import NeuralGas
from learnscope.sklearn import Classifier
from learnscope.views.look import Look
from learnscope.views.panels import PANELS, first_views

EXAMPLE = Path(__file__).parents[2] / "examples" / "neural_gas.py"
MOONS = ls.dataset("moons", size=29)


class NoisyAdaline(ls.Supervised):
    """It draws random numbers and counts, to give a replay something to get wrong."""

    rate: float = ls.setting(0.02, "Rate", "The size of a change.", ge=0, live=True)
    noise: float = ls.setting(0.01, "Noise", "Added to the inputs.", ge=0)

    def start_arrays(self, x, d, rng):
        return {"w": rng.normal(size=(d.shape[1], x.shape[1])), "b": np.zeros(d.shape[1]), "seen": np.zeros(1, int)}

    def answer(self, arrays, x):
        return x @ arrays["w"].T + arrays["b"]

    def learn_sample(self, arrays, sample):
        x = sample.x + self.noise * sample.rng.normal(size=len(sample.x))
        error = sample.d - self.answer(arrays, x)
        arrays["w"] += self.rate * np.outer(error, x)
        arrays["b"] += self.rate * error
        arrays["seen"] += 1


KINDS = {"gas": NeuralGas, "adaline": NoisyAdaline}
both = pytest.mark.parametrize("name", KINDS)


def small_run(name, seed=3):
    return ls.Run(KINDS[name](epochs=6), MOONS, seed=seed, test_share=0.2)


@both
@pytest.mark.parametrize(
    "promise",
    [
        contract.test_another_seed_gives_other_bits,
        contract.test_single_steps_equal_one_call_across_round_borders,
        partial(contract.test_slicing_changes_nothing.hypothesis.inner_test, slices=[0, 1, 22, 23, 150, 7]),
        contract.test_measuring_and_drawing_change_nothing,
        contract.test_the_state_is_plain_arrays,
        contract.test_the_curve_holds_what_the_metrics_were,
        contract.test_rewinding_returns_to_the_same_bits,
        contract.test_a_step_is_explained_without_nan,
    ],
)
def test_the_contract_of_all_learners_holds(promise, name, monkeypatch):
    monkeypatch.setattr(contract, "small_run", small_run)
    promise(name)


def test_neural_gas_equals_an_independent_loop():
    run = ls.Run(NeuralGas(units=5, epochs=4), MOONS, seed=1, shuffle=False)
    w, samples = run.weights[0], np.tile(MOONS.inputs, (4, 1))
    for t, x in enumerate(samples):
        fading = 0.01 ** (t / len(samples))
        for rank, unit in enumerate(sorted(range(5), key=lambda k: ((x - w[k]) ** 2).sum())):
            w[unit] += 0.5 * fading * np.exp(-rank / (10 * fading)) * (x - w[unit])
    np.testing.assert_allclose(run.advance().weights[0], w, atol=1e-12)
    distances = np.linalg.norm(MOONS.inputs[:, None] - w, axis=2)
    assert run.metrics["quantization_error"] == pytest.approx(distances.min(axis=1).mean())
    assert run.predict(MOONS.inputs).tolist() == distances.argmin(axis=1).tolist()
    assert run.status == "finished"


@pytest.mark.parametrize("task", ["two classes", "three classes", "two targets"])
def test_a_supervised_one_learns_and_its_metrics_are_those_of_its_answers(task):
    x = np.random.default_rng(0).normal(size=(60, 2))
    exact = x @ [[2.0, 1.0], [-1.0, 30.0]] + 5
    y = {"two classes": np.where(x[:, 0] > 0, "b", "a"), "three classes": np.c_[x, -x.sum(1)].argmax(1)}.get(
        task, exact
    )
    run = ls.Run(NoisyAdaline(noise=0, epochs=15), ls.Dataset(x, y), seed=1, test=ls.Dataset(x[:40], y[:40])).advance()
    if task == "two targets":
        np.testing.assert_allclose(run.predict(x), exact, atol=1e-3)
        assert run.metrics["test_rmse"] == pytest.approx(np.sqrt(((run.predict(x) - y)[:40] ** 2).mean()))
    else:
        assert run.metrics["train_accuracy"] == (run.predict(x) == y).mean()
        least_squares = RidgeClassifier(alpha=0).fit(x, y)
        assert (run.predict(x) == least_squares.predict(x)).mean() > 0.9
        assert run.metrics["test_accuracy"] == (run.predict(x) == y)[:40].mean()


def test_the_stop_rule_stops_at_the_first_epoch_that_meets_it():
    errors = small_run("gas").advance().curve["quantization_error"]
    run = ls.Run(NeuralGas(epochs=6, target_error=errors[3]), MOONS, seed=3, test_share=0.2).advance()
    assert (run.status, run.epoch) == ("converged", 1 + np.argmax(errors[1:] <= errors[3]))


@both
def test_a_step_tells_what_changed_and_follows_any_row(name):
    run = small_run(name).advance(steps=9)
    old, step = run.weights, run.step()
    assert step.progress == pytest.approx(9 / (6 * 23))
    for layer, (key, new) in enumerate(zip(step.after, run.weights, strict=True)):
        np.testing.assert_array_equal(step.before[key], old[layer])
        np.testing.assert_array_equal(step.about(layer, 0).row["Δw"], np.ravel(new[0] - old[layer][0]))
    assert "def learn_sample" in step.code


@both
def test_edits_ghosts_and_files(name, tmp_path):
    run = small_run(name).advance()
    first_end = fingerprint(run)
    run.rewind(epoch=2).change(**{"learning_rate" if name == "gas" else "rate": 0.1})
    run.advance(steps=5).set_weights([array * 2 for array in run.weights])
    run.advance(steps=30).save(path := tmp_path / "own.learnscope")
    with pytest.raises(ls.InputError, match=f"{KINDS[name].__name__}.*learner="):
        ls.load(path)
    loaded = ls.load(path, learner=KINDS[name])
    assert fingerprint(loaded.rewind(epoch=1).advance()) == fingerprint(run.advance()) != first_end
    assert fingerprint(loaded.ghosts[0]) == first_end


@both
@pytest.mark.parametrize("width", [1, 4])
def test_it_is_drawn_with_any_number_of_inputs(name, width):
    x = np.random.default_rng(0).normal(size=(20, width))
    run = ls.Run(KINDS[name](), ls.Dataset(x, x.sum(axis=1)), seed=1)
    step, moment = run.advance(epochs=2).step(), run.moment()
    look = Look(first_views(moment), steps=(step,), still=False)
    panels = {key: kind.show(moment, look) for key, kind in PANELS.items() if kind.applies(moment)}
    assert panels["picture"].summary.startswith({"gas": "Neural gas, epoch 2", "adaline": "Noisy adaline"}[name])


def test_a_class_from_a_script_reaches_other_processes():
    program = (
        EXAMPLE.read_text(encoding="utf-8").split("if __name__")[0]
        + """
from joblib import Parallel, delayed
def end(learner):
    return ls.Run(learner.changed(units=4), ls.dataset("moons", size=20), seed=1).advance().metrics
print(Parallel(2)([delayed(end)(NeuralGas(epochs=2))]) == [end(NeuralGas(epochs=2))])
print(repr(ls.Run(NeuralGas(), ls.dataset("xor")).step().code))
"""
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stdout.split() == ["True", "''"], done.stderr


def test_it_is_swept_and_cross_validated():
    swept = ls.sweep(NeuralGas(epochs=2), MOONS, vary={"units": [3, 5]}, seeds=[7], jobs=1)
    assert fingerprint(swept.open(1)) == fingerprint(ls.Run(NeuralGas(epochs=2, units=5), MOONS, seed=7).advance())
    fold = ls.validate(NoisyAdaline(epochs=2), MOONS, folds=3, seed=1, jobs=1).open(0)
    held = fold.problem.test
    assert fold.metrics["test_accuracy"] == (fold.predict(held.inputs) == held.targets).mean()


def test_it_is_a_classifier_for_scikit_learn():
    classifier = Classifier(NoisyAdaline(epochs=10), random_state=1).set_params(learner__rate=0.05)
    assert classifier.fit(MOONS.inputs, MOONS.targets).score(MOONS.inputs, MOONS.targets) > 0.75


def spoiled_at_step_40(spoil):
    class Spoiled(NoisyAdaline):
        def learn_sample(self, arrays, sample):
            super().learn_sample(arrays, sample)
            return spoil(arrays, sample) if arrays["seen"][0] == 40 else None

    return ls.Run(Spoiled(epochs=6), MOONS, seed=3, test_share=0.2)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda arrays, _: 1 / 0, "Spoiled.learn_sample raised ZeroDivisionError: division by zero"),
        (lambda arrays, _: arrays.update(w=arrays["w"] + 1), "replaced the array 'w'"),
        (lambda arrays, _: arrays.update(b=0.0), "replaced the array 'b'"),
        (lambda arrays, _: arrays.clear(), "replaced the array 'w'"),
        (lambda arrays, _: arrays.update(more=np.zeros(1)), "added 'more'"),
        (lambda arrays, _: arrays, "return nothing"),
        (lambda _, sample: sample.x.fill(0), "read-only"),
    ],
)
def test_a_mistake_in_a_step_is_named_and_the_run_stands_before_it(spoil, message):
    run = spoiled_at_step_40(spoil)
    for attempt in (run.advance, run.step):
        with pytest.raises(ls.InputError, match=message):
            attempt()
        assert fingerprint(run) == fingerprint(small_run("adaline").advance(steps=39))
    assert fingerprint(run.rewind(step=30)) == fingerprint(small_run("adaline").advance(steps=30))


def test_after_an_interrupt_in_mid_step_it_goes_on_with_the_same_bits():
    calls = count()

    def interrupt_once(arrays, sample):
        if next(calls) == 0:
            raise KeyboardInterrupt

    run = spoiled_at_step_40(interrupt_once)
    with pytest.raises(KeyboardInterrupt):
        run.advance()
    assert fingerprint(run.advance()) == fingerprint(small_run("adaline").advance())


@pytest.mark.parametrize("number", [np.nan, np.inf, 1e40])
def test_nan_or_a_runaway_is_divergence(number):
    run = spoiled_at_step_40(lambda arrays, _: arrays["b"].fill(number)).advance()
    assert run.status == "diverged"
    assert "step 40" in run.divergence
    assert fingerprint(run) == fingerprint(small_run("adaline").advance(steps=39))


def test_an_answer_that_turns_to_nan_is_divergence():
    class Fading(NoisyAdaline):
        def answer(self, arrays, x):
            return super().answer(arrays, x) * np.sqrt(9 - arrays["seen"]) / 3

    run = ls.Run(Fading(), MOONS, seed=1).advance()
    assert (run.status, run.steps) == ("diverged", 9)


@pytest.mark.parametrize(
    ("base", "method", "result", "message"),
    [
        (NeuralGas, "start_arrays", np.zeros((3, 2)), "a dictionary of arrays"),
        (NeuralGas, "start_arrays", {"units": np.zeros((3, 5))}, r"\(units, 2\), not \(3, 5\)"),
        (NeuralGas, "start_arrays", {"w": np.zeros((3, 2))}, "an array 'units'"),
        (NeuralGas, "start_arrays", {"units": np.zeros((3, 2)), "t": 0}, "'t' .* NumPy array"),
        (NeuralGas, "start_arrays", {"units": np.full((3, 2), np.nan)}, "finite"),
        (NoisyAdaline, "answer", np.zeros((1, 29)), r"shape \(29, 1\), .* not \(1, 29\)"),
        (NoisyAdaline, "answer", None, "NumPy array of numbers, not None"),
        (NoisyAdaline, "answer", np.full(29, np.nan), "NaN"),
    ],
)
def test_wrong_arrays_are_refused_at_the_start(base, method, result, message):
    with pytest.raises(ls.InputError, match=message):
        ls.Run(type("Wrong", (base,), {method: lambda *_: result})(), MOONS)


@pytest.mark.filterwarnings("ignore:Field name")
def test_settings_must_be_declared_under_a_free_name():
    with pytest.raises(ls.InputError, match=r"Plain.size with ls.setting"):

        class Plain(NeuralGas):
            size: int = 3

    with pytest.raises(ls.InputError, match="'start' already"):

        class Clashing(NeuralGas):
            start: float = ls.setting(1.0, "Start", "Where it begins.")


class Remembering(NoisyAdaline):
    depth: int = ls.setting(2, "Depth", "How many errors it keeps for each row.", live=True)

    def start_arrays(self, x, d, rng):
        return super().start_arrays(x, d, rng) | {"errors": np.zeros((len(x), self.depth))}


@pytest.mark.parametrize(
    "edit", [lambda run: run.change(depth=3), lambda run: run.set_data(ls.dataset("moons", size=40))]
)
def test_an_edit_that_would_reshape_the_arrays_is_refused_and_the_run_still_opens(edit, tmp_path):
    run = ls.Run(Remembering(), MOONS, seed=1).advance(steps=5)
    with pytest.raises(ls.InputError, match="Remembering's arrays other shapes"):
        edit(run)
    run.change(rate=0.1)
    run.set_data(ls.dataset("moons", size=29, seed=5))
    run.save(path := tmp_path / "own.learnscope")
    assert fingerprint(ls.load(path, learner=Remembering)) == fingerprint(run)
