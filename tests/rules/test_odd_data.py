"""Every network, with every view, gives finite results or a clear message on data that leave it little to do."""

import numpy as np
import pytest

import learnscope as ls
from learnscope.stage.frames import FrameWriter
from learnscope.views.look import Look
from learnscope.views.panels import PANELS
from learnscope.views.pictures import VIEWS

SPREAD = np.random.default_rng(0).normal(size=(12, 5))
DATA = {
    "identical samples": ls.Dataset(np.full((6, 2), 3.5), [*"ababab"]),
    "identical without targets": ls.Dataset(np.full((6, 3), 3.5)),
    "one sample": ls.Dataset([[1.5, 2]], [0.5]),
    "one column": ls.Dataset(SPREAD[:, 0], [*"abc"] * 4),
    "one column, two classes": ls.Dataset(SPREAD[:, 0], [*"ab"] * 6),
    "one column without targets": ls.Dataset(SPREAD[:, 0]),
    "one class": ls.Dataset(SPREAD[:, :2], ["a"] * 12),
    "few distinct samples": ls.dataset("xor"),
    "a point in two classes": ls.Dataset([[0, 0], [0, 0], [1, 2], [2, 1]], [*"abab"]),
    "five inputs, three classes": ls.Dataset(SPREAD * [1, 1e6, 1e-6, 0, 1], [*"abc"] * 4),
    "one input, regression": ls.dataset("sine", size=12),
    "two inputs, regression": ls.dataset("hills", size=12),
    "two targets": ls.Dataset(SPREAD[:, :3], SPREAD[:, 3:]),
    "missing and text inputs": ls.Dataset([[1, "u"], [None, "v"], [3, None], [4, "u"]], [*"abab"]),
}
LEARNERS = [
    ls.Perceptron(),
    ls.MLP(),
    ls.MLP(hidden=(1,)),
    ls.MLP(hidden=(2,), extra_inputs=["x1^2"]),
    *(
        ls.RBF(units=9, centers=centers, solver=solver)
        for centers in ("random", "grid", "ols", "kohonen")
        for solver in ("delta", "least-squares")
    ),
    ls.RBF(units=1),
    *(
        ls.Kohonen(conscience=conscience, start_weights=start)
        for conscience, start in (("none", "center"), ("desieno", "samples"), ("frequency", "random"))
    ),
    ls.SOM(rows=11, columns=7, lattice="hexagonal", start_weights="pca"),
    ls.SOM(rows=1, columns=1),
    ls.SOM(rows=20, columns=1, neighborhood="bubble"),
    *(ls.LVQ(units=9, variant=variant) for variant in ("lvq1", "olvq1", "lvq2.1", "lvq3")),
    ls.LVQ(units=1, variant="lvq3"),
    ls.LVQ(rows=1, columns=1),
]


def is_refused(learner, data):
    if isinstance(learner, ls.Kohonen | ls.SOM):
        return False
    return data.task is None or len(data.classes or "ab") == 1 or (isinstance(learner, ls.LVQ) and not data.classes)


@pytest.mark.parametrize("name", DATA)
@pytest.mark.parametrize("learner", LEARNERS, ids=lambda learner: learner.name)
def test_finite_results_or_a_clear_message(learner, name):
    data, learner = DATA[name], learner.changed(epochs=10)
    if is_refused(learner, data):
        with pytest.raises(ls.InputError, match=r"needs targets|needs classes|Every row has the class"):
            ls.Run(learner, data)
        return
    run = ls.Run(learner, data, seed=0)
    start, step = run.moment(), run.advance().step()
    assert run.status != "diverged"
    assert run.metrics.keys() & {"train_error", "quantization_error"}
    assert all(np.isfinite(array).all() for array in run.weights)
    assert len(run.predict(data)) == len(data)
    assert "undefined" not in str(step)
    for moment, look in (
        (start, Look(frozenset(VIEWS), still=False)),
        (run.moment(), Look(frozenset(VIEWS) - {"flat", "output"}, still=False, steps=(step,), past=(start,))),
    ):
        panels = {key: kind.show(moment, look) for key, kind in PANELS.items() if kind.applies(moment)}
        assert b"undefined" not in FrameWriter().frame(panels)
        for scene in filter(lambda panel: hasattr(panel, "spots"), panels.values()):
            assert all(spots.tell(len(spots.points) - 1) for spots in scene.spots if len(spots.points))
            assert scene.tell is None or scene.tell(np.array([scene.x.low, scene.y.high]))
