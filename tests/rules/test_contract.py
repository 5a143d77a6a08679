"""What every learner in the table promises."""

import os
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import fingerprint, small_run

from learnscope.lab.learners import LEARNERS
from learnscope.stage.frames import FrameWriter
from learnscope.views.look import Look
from learnscope.views.panels import PANELS
from learnscope.views.pictures import VIEWS

every_learner = pytest.mark.parametrize("name", LEARNERS)


def test_the_same_seed_gives_the_same_bits_in_another_process():
    program = "from support import *; print(*(fingerprint(small_run(n).advance(steps=500)) for n in LEARNERS))"
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "PYTHONHASHSEED": "random"}
    there = subprocess.run([sys.executable, "-c", program], env=environment, capture_output=True, text=True, check=True)
    assert there.stdout.split() == [fingerprint(small_run(name).advance(steps=500)) for name in LEARNERS]


@every_learner
def test_another_seed_gives_other_bits(name):
    assert fingerprint(small_run(name, seed=1).advance(steps=50)) != fingerprint(
        small_run(name, seed=2).advance(steps=50)
    )


@every_learner
def test_single_steps_equal_one_call_across_round_borders(name):
    singly, at_once = small_run(name), small_run(name).advance(steps=100)
    for _ in range(100):
        singly.step()
    assert at_once.epoch >= 3
    assert fingerprint(singly) == fingerprint(at_once)


@every_learner
@given(slices=st.lists(st.integers(0, 700), max_size=8))
def test_slicing_changes_nothing(name, slices):
    sliced = small_run(name)
    for steps in slices:
        sliced.advance(steps=steps)
    assert fingerprint(sliced) == fingerprint(small_run(name).advance(steps=sum(slices)))


@every_learner
def test_measuring_and_drawing_change_nothing(name):
    watched, writer = small_run(name), FrameWriter()
    for _ in range(6):
        step, moment = watched.advance(steps=16).step(), watched.moment()
        kept = {key: array.tobytes() for key, array in moment.state.items()}
        look = Look(frozenset(VIEWS), steps=(step,))
        assert watched.metrics
        assert watched.curve
        assert writer.frame({key: kind.show(moment, look) for key, kind in PANELS.items() if kind.applies(moment)})
        assert kept == {key: array.tobytes() for key, array in moment.state.items()}
    assert fingerprint(watched) == fingerprint(small_run(name).advance(steps=6 * 17))


@every_learner
def test_the_state_is_plain_arrays(name):
    state = small_run(name).advance(steps=30).moment().state
    assert all(type(array) is np.ndarray and not array.dtype.hasobject for array in state.values())


@every_learner
def test_the_curve_holds_what_the_metrics_were(name):
    run = small_run(name)
    rounds = f"{run.learner.round_name}s"
    for count in (0, 1, 4):
        run.advance(**{rounds: count})
        assert run.curve[run.learner.round_name][-1] == run.epoch
        assert run.metrics == {metric: run.curve[metric][-1] for metric in run.metrics}


@every_learner
def test_rewinding_returns_to_the_same_bits(name):
    run = small_run(name).advance(steps=37)
    then = fingerprint(run)
    later = fingerprint(run.advance(steps=200))
    assert fingerprint(run.rewind(step=37)) == then
    assert fingerprint(run.advance(steps=200)) == later


@every_learner
def test_a_step_is_explained_without_nan(name):
    text = str(small_run(name).advance(steps=5).step())
    assert "=" in text
    assert "nan" not in text.lower().split()
    assert "undefined" not in text
