import numpy as np
import pytest
from sklearn.datasets import load_digits

import learnscope as ls
from benchmarks.quality import HARD, NICHING, SUITED, median_accuracy, peak_ratio, shows_its_character, successes
from learnscope.lab.learners import SCHEMES


@pytest.mark.parametrize(("model", "name"), SUITED)
def test_each_network_succeeds_unaided_on_the_data_that_suit_it(model, name):
    assert np.mean(successes(model, name, seeds=1 if name == "digits" else 7)) > 0.5  # seconds a run


@pytest.mark.parametrize(("model", "name"), [(model, name) for model, names in HARD.items() for name in names])
def test_each_network_comes_close_on_the_hard_data(model, name):
    data = ls.dataset(name)
    # The best rule for the overlapping discs is the line halfway between their centers.
    best = np.mean((data.inputs @ (0.7, 0.5) > 0) == data.labels) if name == "overlapping" else 1
    assert median_accuracy(model, name, seeds=3) >= 0.9 * best


@pytest.mark.parametrize("hidden", [None, (128,), (500,)])
def test_wide_networks_do_not_saturate(hidden):
    run = ls.Run(ls.MLP(hidden=hidden, epochs=15), ls.Dataset(*load_digits(return_X_y=True)), seed=0).advance()
    assert run.metrics["train_accuracy"] > 0.97


@pytest.mark.parametrize("scheme", SCHEMES)
def test_each_scheme_shows_its_character(scheme):
    assert sum(shows_its_character(scheme, seed) for seed in range(10)) >= 8


@pytest.mark.parametrize("name", NICHING)
def test_peak_ratios(name):
    assert np.mean([peak_ratio(name, seed) for seed in range(5)]) >= (0.75 if name == "vincent" else 1)
