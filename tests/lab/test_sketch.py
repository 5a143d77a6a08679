import numpy as np
import pytest

import learnscope as ls
from learnscope.data.sketch import Sketch, can_sketch


def test_every_class_keeps_a_training_point():
    sketch = Sketch.blank().added(np.zeros((3, 2)), 0, is_test=True)
    everything = np.ones(5, bool)
    assert sketch.erased(everything).data.targets.tolist() == ["A", "B"]
    assert sketch.relabelled(everything, 1, is_test=True).train.targets.tolist() == ["A", "B"]


def test_a_new_class_leaves_the_other_points_their_names():
    data = ls.Dataset([[0, 0], [1, 1]], ["A", "cat"])
    sketch, label = Sketch(data, np.zeros(2, bool)).with_class(np.array([5.0, 5.0]))
    assert (sketch.data.targets.tolist(), sketch.data.classes[label]) == (["A", "cat", "B"], "B")
    assert data.classes == ("A", "cat")


@pytest.mark.parametrize("learner", [ls.Perceptron, ls.MLP, ls.RBF, ls.Kohonen, ls.SOM, ls.LVQ])
def test_every_network_learns_on_as_a_blank_sheet_is_filled_and_emptied(learner):
    sketch = Sketch.blank()
    run = ls.Run(learner(), sketch.train, seed=1).advance(steps=3)
    filled = sketch.added(np.random.default_rng(0).normal(size=(30, 2)), 1, is_test=False)
    for drawn in (filled, filled.erased(np.ones(32, bool))):
        run.set_data(drawn.train, drawn.test)
        assert np.isfinite(list(run.advance(epochs=2).metrics.values())).all()
        assert len(run.problem.train) == len(drawn.data)


def test_only_data_that_a_picture_shows_whole_can_be_drawn_in():
    assert [can_sketch(ls.dataset(name)) for name in ("moons", "sine", "square", "hills")] == [True, True, True, False]
