"""Sweeps against single runs and NumPy's statistics."""

import csv
import json
import signal
import threading
import time

import numpy as np
import pytest

import learnscope as ls
from learnscope.core.numbers import typed_list
from learnscope.public_experiments import Sweep
from learnscope.views.experiments import Angle, offered_metrics, offered_scenes

XOR, SINE, HILLS = ls.dataset("xor"), ls.dataset("sine", size=20), ls.objective("himmelblau")
SMALL = ls.MLP(hidden=(2,), epochs=400, target_error=0.01)
RATES = {"learning_rate": [0.1, 1], "momentum": [0, 0.9]}


def test_each_run_is_the_single_run_and_the_summary_is_of_those():
    sweep = ls.sweep(SMALL, XOR, vary=RATES, seeds=8)
    assert [entry["settings"] for entry in sweep.summary] == [
        {"learning_rate": rate, "momentum": momentum} for rate in (0.1, 1) for momentum in (0, 0.9)
    ]
    for number, entry in enumerate(sweep.summary):
        runs = [ls.Run(SMALL.changed(**entry["settings"]), XOR, seed=seed).advance() for seed in range(1, 9)]
        reached = [run.epoch for run in runs if run.status == "converged"]
        assert [(t.seed, t.status, t.metrics) for t in sweep.runs_of(number)] == [
            (r.seed, r.status, r.metrics) for r in runs
        ]
        assert entry["median"]["train_error"] == pytest.approx(np.median([run.metrics["train_error"] for run in runs]))
        assert (entry["success_rate"], entry["time_to_target"]) == (
            len(reached) / 8,
            np.median(reached) if reached else None,
        )
    assert 0 < sweep.summary[3]["success_rate"] > sweep.summary[0]["success_rate"]
    assert sweep.open(13).metrics == sweep.runs[13].metrics


def test_the_band_is_that_of_the_runs_at_each_epoch_and_stopped_runs_hold():
    learner = SMALL.changed(learning_rate=2, epochs=64, target_error=0.08)
    epochs, band = ls.sweep(learner, XOR, seeds=9).band(0, "train_error")
    curves = [ls.Run(learner, XOR, seed=seed).advance().curve["train_error"] for seed in range(1, 10)]
    assert min(map(len, curves)) < 60
    held = [np.pad(curve, (0, 65 - len(curve)), "edge") for curve in curves]
    assert epochs.tolist() == list(range(65))
    np.testing.assert_allclose(band, np.quantile(held, [0.25, 0.5, 0.75], axis=0))


def test_diverged_runs_are_counted_ranked_last_and_drawn():
    sweep = ls.sweep(ls.MLP(hidden=(), epochs=200), SINE, vary={"learning_rate": [0.001, 50]}, seeds=4)
    calm, wild = json.loads(json.dumps(sweep.as_json(), allow_nan=False))["summary"]
    assert (calm["diverged"], wild["diverged"], wild["runs"], wild["median"]["train_error"]) == (0, 4, 4, None)
    assert len(offered_scenes(sweep)["runs"](sweep, Angle()).layers["diverged"].points) == 4
    assert "diverged" in str(sweep).splitlines()[-1]


def test_schemes_get_equal_evaluations_whatever_their_population():
    schemes = [ls.SimpleGA(generations=20), ls.SteadyState(generations=20), ls.Demes(generations=20)]
    sweep = ls.sweep(schemes, HILLS, vary={"population": [20, 101]}, seeds=2)
    assert {trial.metrics["evaluations"] for trial in sweep.runs} <= {2099, 2100}
    varied = ls.sweep(ls.SimpleGA(population=10), HILLS, vary={"generations": [1, 3]}, seeds=1)
    assert [trial.length for trial in varied.runs] == [20, 40]


def test_options_of_the_data_can_be_varied_and_models_of_one_kind_told_apart():
    sweep = ls.sweep(
        [ls.MLP(hidden=(2,), epochs=1), ls.MLP(hidden=(3, 3), epochs=1)],
        SINE,
        vary={"test_share": ["0", "0,5"]},
        seeds=[7],
    )
    assert [(t.settings["model"], "test_error" in t.metrics) for t in sweep.runs[1:3]] == [
        ("mlp (hidden 2)", True),
        ("mlp (hidden 3x3)", False),
    ]


def test_one_job_two_threads_and_two_processes_agree():
    def results(**how):
        learners = [ls.MLP(epochs=20), ls.RBF(solver="least-squares", centers="ols"), ls.LVQ(epochs=5)]
        return Sweep(learners, ls.dataset("moons"), seeds=3, test_share=0.2).start(**how).finish().as_json()

    assert results(jobs=1) == results(jobs=2) == results(jobs=2, in_processes=True)


def test_a_python_objective_runs_in_processes_and_its_error_comes_through():
    bowl = ls.objective(lambda point: float(point @ point), bounds=(-1, 1))
    learner = ls.SimpleGA(population=10, generations=5)
    assert ls.sweep(learner, bowl, seeds=2).runs[1].metrics == ls.Run(learner, bowl, seed=2).advance().metrics
    with pytest.raises(ZeroDivisionError):
        ls.sweep(learner, ls.objective(lambda point: 1 / 0, bounds=(-1, 1)), seeds=2)


def endless(**how):
    """Its first run is short, and the others would take hours."""
    sweep = Sweep(ls.MLP(), XOR, {"epochs": [5, 10**10]}, 5).start(**how)
    while not sweep.finished:
        time.sleep(0.01)
    return sweep


@pytest.mark.parametrize("in_processes", [False, True])
def test_cancelling_stops_runs_under_way_and_keeps_the_finished(in_processes):
    sweep = endless(jobs=2, in_processes=in_processes)
    sweep.cancel()
    assert sweep.wait(30)
    assert sweep.is_cancelled
    assert {trial.length for trial in sweep.runs} == {5}


@pytest.mark.skipif(not hasattr(signal, "pthread_kill"), reason="needs signals")
def test_ctrl_c_keeps_what_has_finished():
    sweep, usual = endless(jobs=1), signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.2, signal.pthread_kill, (threading.get_ident(), signal.SIGINT)).start()
    try:
        with pytest.warns(UserWarning, match="Interrupted after 1 of 10 runs"):
            sweep.finish()
    finally:
        signal.signal(signal.SIGINT, usual)
    assert (sweep.is_done, len(sweep.runs)) == (True, 1)


@pytest.mark.parametrize("suffix", ["png", "svg", "pdf"])
def test_figures_and_tables_are_written(tmp_path, suffix):
    sweep = ls.sweep(SMALL, XOR, vary=RATES, seeds=3)
    sweep.export(figure := tmp_path / f"figure.{suffix}", view="heat map", metric="success_rate")
    assert {"png": b"\x89PNG", "svg": b">momentum", "pdf": b"%PDF"}[suffix] in figure.read_bytes()
    sweep.export(tmp_path / "runs.csv")
    rows = list(csv.DictReader((tmp_path / "runs.csv").read_text().splitlines()))
    assert [float(row["train_error"]) for row in rows] == [trial.metrics["train_error"] for trial in sweep.runs]


@pytest.mark.parametrize(
    "make",
    [
        lambda: ls.sweep(SMALL, XOR, vary=RATES, seeds=2),
        lambda: ls.sweep([ls.Perceptron(epochs=3), ls.SOM(epochs=3)], XOR, vary={"shuffle": [True, False]}, seeds=1),
        lambda: ls.sweep(ls.MLP(hidden=(), learning_rate=50), SINE, seeds=2),
        lambda: ls.sweep(ls.Crowding(generations=3, target_value=50), ls.objective("sine"), seeds=2),
        lambda: ls.validate(ls.RBF(epochs=3), SINE, vary={"units": [2, 3], "solver": ["delta", "least-squares"]}),
        lambda: Sweep(SMALL, XOR, RATES),
    ],
    ids=["two settings", "unlike models", "all diverged", "maximized", "folds", "none finished"],
)
def test_every_picture_can_be_drawn_of_every_metric(make):
    experiment = make()
    for metric in offered_metrics(experiment) or [None]:
        for draw in offered_scenes(experiment).values():
            scene = draw(experiment, Angle(metric, len(experiment.variants) - 1))
            assert all(-np.inf < axis.low < axis.high < np.inf for axis in (scene.x, scene.y))
            assert all(spots.tell(0) for spots in scene.spots if len(spots.points))


@pytest.mark.parametrize("text", ["0.1,1,3", "0.1, 1, 3", "0,1; 1; 3", "0,1 1 3", " 0.1 , 1 ,3,"])
def test_values_are_read_as_people_type_them(text):
    assert [ls.MLP(learning_rate=value).learning_rate for value in typed_list(text)] == [0.1, 1, 3]


@pytest.mark.parametrize(
    ("choices", "cause"),
    [
        ({"vary": {"learnig_rate": [1]}}, "did you mean 'learning_rate'"),
        ({"vary": {"momentum": [0, 2]}}, "momentum must be"),
        ({"vary": {"momentum": 0.5}}, "a list of values"),
        ({"vary": {"momentum": []}}, "at least one value"),
        ({"vary": {"momentum": [0.5, "0.50"]}}, "given twice"),
        ({"vary": {"momentum": [0], "l1": [0], "l2": [0]}}, "the limit is 2"),
        ({"vary": {"hidden": [(2000, 2000)]}}, "weights, and the limit"),
        ({"seeds": 0}, "at least one seed"),
        ({"seeds": 10**15}, "the limit is 20,000"),
        ({"seeds": [1.5]}, "whole number"),
        ({"jobs": 0}, "jobs must be"),
        ({"test_shar": 0.2}, "did you mean 'test_share'"),
    ],
)
def test_bad_input_is_refused_before_any_run(choices, cause):
    with pytest.raises(ls.InputError, match=cause):
        ls.sweep(SMALL, XOR, **choices)


def test_a_runaway_neither_flattens_the_other_curves_nor_hides_its_own_start():
    learner = ls.MLP(activation="relu", epochs=50)
    sweep = ls.sweep(learner, SINE, vary={"learning_rate": [0.01, 0.3, 5]}, seeds=5)
    assert sweep.summary[2]["diverged"] == 5
    assert sweep.band(2, "train_error")[1].median[0] == sweep.band(0, "train_error")[1].median[0]
    assert offered_scenes(sweep)["curves"](sweep, Angle()).y.high < 1000


def test_given_evaluations_win_and_plans_that_are_compared_stay():
    for schemes, lengths in [
        ([ls.SimpleGA(evaluations=1000), ls.Crowding()], [1000, 1000]),
        ([ls.SimpleGA(generations=5, evaluations=3000)], [3000]),
        ([ls.SimpleGA(generations=1), ls.SimpleGA(generations=3)], [200, 400]),
    ]:
        assert [trial.length for trial in ls.sweep(schemes, HILLS, seeds=1).runs] == lengths


def test_only_a_model_with_a_target_has_a_success_rate():
    sweep = ls.sweep([ls.Perceptron(), ls.MLP()], ls.dataset("and"), seeds=2)
    assert [entry["success_rate"] for entry in sweep.summary] == [1, None]
