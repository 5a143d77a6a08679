import numpy as np
import pytest
from support import fingerprint

import learnscope as ls
from learnscope.stage.frames import FrameWriter
from learnscope.views.look import Look
from learnscope.views.panels import PANELS
from learnscope.views.pictures import VIEWS

LEARNERS = [
    ls.Perceptron(activation="linear", learning_rate=1),
    ls.MLP(hidden=(), learning_rate=1),
    ls.MLP(hidden=(4, 4), activation="linear", learning_rate=1),
    ls.MLP(hidden=(4,), activation="linear", learning_rate=1, batch_size="all"),
]
diverging = pytest.mark.parametrize("learner", LEARNERS)


def start(learner):
    x = np.random.default_rng(0).uniform(100, 1000, (30, 2))
    return ls.Run(learner, ls.Dataset(x, x.sum(axis=1)), seed=0, scaling="none")


@diverging
def test_it_stops_at_its_last_finite_state_and_says_when_and_what_to_try(learner):
    run = start(learner).advance()
    assert run.status == "diverged"
    assert f"step {run.steps + 1}," in run.divergence
    assert "smaller learning rate or scale the data" in run.divergence
    assert all(np.isfinite(layer).all() for layer in run.weights)
    assert np.isfinite([run.metrics["train_error"], run.metrics["train_rmse"]]).all()
    assert fingerprint(run) == fingerprint(start(learner).advance(steps=run.steps))


@diverging
def test_it_goes_no_further_and_can_still_be_drawn(learner):
    run = start(learner).advance(epochs=1000)
    stopped, moment = fingerprint(run), run.moment()
    assert str(run.advance(steps=5).step()) == run.divergence
    assert fingerprint(run) == stopped
    panels = {name: kind.show(moment, Look(frozenset(VIEWS))) for name, kind in PANELS.items() if kind.applies(moment)}
    assert b"NaN" not in FrameWriter().frame(panels)


def test_it_can_be_rewound_and_go_on_with_a_smaller_rate():
    run = start(LEARNERS[0]).advance().rewind(step=0)
    run.change(learning_rate=1e-7)
    assert run.advance().status == "finished"
    assert run.metrics["train_rmse"] < 1


def test_a_smaller_rate_does_not_pass_off_runaway_weights_as_sound():
    run = start(LEARNERS[0]).advance()
    run.change(learning_rate=1e-9)
    assert run.advance().status == "diverged"
