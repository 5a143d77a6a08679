import numpy as np
import pytest

from benchmarks.quality import SUITED, successes


@pytest.mark.parametrize(("model", "name"), SUITED)
def test_each_network_succeeds_unaided_on_the_data_that_suit_it(model, name):
    assert np.mean(successes(model, name, seeds=7)) > 0.5
