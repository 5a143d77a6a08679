import numpy as np
import pytest
from sklearn.datasets import load_digits

import learnscope as ls
from benchmarks.quality import SUITED, successes


@pytest.mark.parametrize(("model", "name"), SUITED)
def test_each_network_succeeds_unaided_on_the_data_that_suit_it(model, name):
    assert np.mean(successes(model, name, seeds=7)) > 0.5


@pytest.mark.parametrize("hidden", [None, (128,), (500,)])
def test_wide_networks_do_not_saturate(hidden):
    run = ls.Run(ls.MLP(hidden=hidden, epochs=15), ls.Dataset(*load_digits(return_X_y=True)), seed=0).advance()
    assert run.metrics["train_accuracy"] > 0.97
