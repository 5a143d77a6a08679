"""Exported scripts are run, and must arrive at the very same state."""

import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from support import fingerprint, small_run

import learnscope as ls
from learnscope.lab.learners import NETWORKS, SCHEMES


@pytest.fixture
def repeats(tmp_path):
    def repeats(run):
        run.export(path := tmp_path / "again.py")
        again = runpy.run_path(path)["experiment"]()
        assert (again.steps, again.status, again.metrics) == (run.steps, run.status, run.metrics)
        assert fingerprint(again) == fingerprint(run)
        return path.read_text(encoding="utf-8")

    return repeats


@pytest.mark.parametrize("name", NETWORKS)
def test_a_network_with_its_edits(name, repeats):
    run = small_run(name).advance(steps=30)
    run.change(learning_rate=0.013)
    run.advance(epochs=1)
    weights = run.weights
    run.set_weights([0.9 * part for part in weights] if isinstance(weights, list) else 0.9 * weights)
    run.advance(steps=7)
    run.set_data(ls.dataset("ring", size=31, noise=0.23, seed=4))
    text = repeats(run.advance(epochs=8))
    assert "ls.dataset('moons', size=29)" in text
    assert "ls.dataset('ring', size=31, noise=0.23, seed=4)" in text
    assert "INPUTS" not in text


@pytest.mark.parametrize("genome", ["real", "binary"])
@pytest.mark.parametrize("name", SCHEMES)
def test_a_population_with_its_edits(name, genome, repeats):
    goal = ls.objective("sin(x) * y^2", bounds=[(-5, 5), (1, 2)], maximize=True)
    run = ls.Run(SCHEMES[name](population=21, genome=genome), goal, seed=2)
    run.mate(parents=(0, 1), mutated=[])
    run.advance(steps=5).place([0.1, 1.7])
    run.change(mutation_rate=0.3)
    run.advance(generations=2).set_population(run.population[::-1])
    repeats(run.advance(generations=3))


def test_a_file_is_embedded_without_its_path_and_names_stay_text(tmp_path, repeats):
    rng, names = np.random.default_rng(0), ["a''') + 1/0 #", "Žluť\\", "b"]
    rows = [f"{rng.normal(50, 9) if k % 7 else '?'};{'uvw'[k % 4 % 3]};{names[k % 3]}" for k in range(40)]
    (file := tmp_path / "secret.csv").write_text("\n".join(["size\\;kind;class", *rows]), encoding="utf-8")
    run = ls.Run(ls.RBF(), ls.read_data(file), seed=1, test_share=0.3, scaling_range=(-1, 1), split_seed=5)
    for unit, point in enumerate(rng.normal(0, 1, (5, 4))):
        run.advance(epochs=1).move_center(unit, point)
    text = repeats(run.advance())
    assert "secret" not in text
    assert str(tmp_path) not in text


def test_rows_that_merely_have_a_built_in_name_are_embedded(repeats):
    moons = ls.dataset("moons", size=20)
    inputs = moons.inputs.copy()
    inputs[7, 1] = np.nextafter(inputs[7, 1], 9)
    run = ls.Run(ls.MLP(), ls.Dataset(inputs, moons.targets, name="moons"), seed=1, scaling="none")
    assert "ls.dataset(" not in repeats(run.advance(epochs=2))


def test_samples_in_which_a_class_has_no_row(repeats):
    blobs = ls.dataset("blobs", size=30)
    run = ls.Run(ls.MLP(), blobs, seed=1, test_share=0.2).advance(epochs=1)
    run.set_data(blobs.take(blobs.labels != 1), blobs.take(blobs.labels > 5))
    repeats(run.advance(epochs=2))


@pytest.mark.parametrize(
    "start",
    [
        lambda: ls.Run(ls.Perceptron(), ls.dataset("and"), seed=1, weights=[[[0, 1, -1]]], shuffle=False),
        lambda: ls.Run(ls.SOM(), ls.dataset("sine", size=20), seed=1),
        lambda: ls.Run(ls.Kohonen(), ls.Dataset(np.random.default_rng(1).normal(size=(5001, 4))), seed=1),
        lambda: ls.Run(ls.MLP(), ls.dataset("hills", size=20, seed=987), seed=1, test=ls.dataset("hills", size=9)),
        lambda: ls.Run(ls.SimpleGA(), ls.network_objective(ls.dataset("xor"), score="accuracy"), seed=1),
        lambda: ls.Run(ls.SimpleGA(), ls.network_objective(ls.dataset("moons", size=9, seed=987)), seed=1),
        lambda: ls.Run(ls.Demes(), ls.objective("rastrigin", dimensions=5), seed=1),
    ],
)
def test_other_starts_after_saving(start, repeats, tmp_path):
    start().advance(steps=50).save(tmp_path / "run")
    repeats(ls.load(tmp_path / "run"))


def test_a_rewound_run_leaves_out_what_lies_ahead(repeats):
    run = small_run("mlp").advance(epochs=3)
    run.change(momentum=0.1)
    assert "change" not in repeats(run.advance(epochs=1).rewind(epoch=2))


def test_a_diverged_run_diverges_again(repeats):
    run = ls.Run(ls.Perceptron(learning_rate=9), ls.dataset("sine"), seed=1).advance()
    assert run.status == "diverged"
    repeats(run)


def test_a_python_objective_gets_a_marked_place(tmp_path):
    run = ls.Run(ls.SimpleGA(), ls.objective(lambda p: p @ p, bounds=(-1, 1)), seed=1).advance(generations=2)
    run.export(path := tmp_path / "again.py")
    with pytest.raises(NotImplementedError, match="own_objective"):
        runpy.run_path(path, run_name="__main__")
    path.write_text(path.read_text().replace("    # FILL IN", "    return point @ point\n    #"))
    assert np.array_equal(runpy.run_path(path)["experiment"]().population, run.population)


def test_an_own_learner_gets_a_marked_place_and_all_other_files(tmp_path):
    gas = runpy.run_path(Path(__file__).parents[2] / "examples/neural_gas.py")["NeuralGas"](units=5, epochs=2)
    run = ls.Run(gas, ls.dataset("moons", size=20), seed=1).advance(epochs=1)
    run.set_weights([part / 2 for part in run.weights])
    run.advance().export(path := tmp_path / "again.py")
    assert "units=5" in path.read_text()
    path.write_text(path.read_text().replace("    # FILL IN", "    return gas\n    #"))
    assert fingerprint(runpy.run_path(path, {"gas": gas})["experiment"]()) == fingerprint(run)
    run.export(tmp_path / "gas.svg", "trail")
    run.export(tmp_path / "gas.csv", "weights")
    assert "epoch 2<" in (tmp_path / "gas.svg").read_text(encoding="utf-8")
    assert np.array_equal(np.loadtxt(tmp_path / "gas.csv", delimiter=",", skiprows=1, usecols=(3, 4)), run.weights[0])


def test_a_run_without_its_history_is_refused(tmp_path):
    run = small_run("mlp").advance(epochs=2)
    run.forget_before(1)
    with pytest.raises(ls.InputError, match="no history before step 46"):
        run.export(tmp_path / "again.py")
    assert list(tmp_path.iterdir()) == []


def test_a_script_runs_by_itself(tmp_path):
    (run := small_run("mlp").advance()).export(tmp_path / "again.py")
    done = subprocess.run([sys.executable, "again.py"], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert done.stdout == f"{run}\n{run.metrics}\n"


def test_units_given_classes_by_hand(repeats):
    data = ls.dataset("moons")
    run = ls.Run(ls.LVQ(units=3, placing_share=0), data, seed=1).advance(steps=5)
    run.set_labels([data.classes[k] for k in (1, 1, 0)])
    assert "run.set_labels(" in repeats(run.advance(epochs=1))
