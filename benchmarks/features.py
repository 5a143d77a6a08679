"""Each thing that can be done with a run, on a small and a large input. A row names the slowest learner."""

import tempfile
from pathlib import Path
from time import perf_counter

import numpy as np

import learnscope as ls
from learnscope.lab.learners import NETWORKS, SCHEMES
from learnscope.views.look import Look
from learnscope.views.panels import PANELS, offered_views

LARGE = {"mlp": {"hidden": (40, 30)}, "som": {"rows": 25, "columns": 35}, "sharing": {"population": 2500}}
LARGE |= {name: {"units": 120} for name in ("rbf", "kohonen", "lvq")} | {"incremental": {"population": 6000}}


def runs(large):
    x = np.random.default_rng(1).normal(size=(60_000, 17))
    data = ls.Dataset(x, (x[:, 0] + x[:, 1] ** 2 > 1).astype(int) + (x[:, 2] > 1)) if large else ls.dataset("blobs")
    for name, network in NETWORKS.items():
        yield network(epochs=2, **LARGE.get(name, {}) if large else {}), data, {"test_share": 0.2}
    for name, scheme in SCHEMES.items():
        settings = LARGE.get(name, {"population": 20_000}) if large else {}
        yield scheme(generations=2, **settings), ls.objective("ackley", dimensions=50 if large else 2), {}


def every_view(run):
    """In one frame, while it plays."""
    moment = run.moment()
    look = Look(frozenset(offered_views(moment)) - {"surface"}, still=False)
    return [panel.show(moment, look) for name, panel in PANELS.items() if panel.applies(moment) and name != "rival"]


def timings(learner, subject, options, folder):
    def timed(work):
        began = perf_counter()
        work()
        return perf_counter() - began

    began = perf_counter()
    run = ls.Run(learner, subject, seed=1, **options).advance()
    yield "Start, and learn two rounds", perf_counter() - began
    every_view(run)
    deeds = {
        "Explain a step": run.step,
        "Go back a step": lambda: run.rewind(step=run.steps - 1),
        "Diagnose": lambda: run.diagnoses,
        "Draw every view and table": lambda: every_view(run),
        "Save": lambda: run.save(folder / "run"),
        "Open": lambda: ls.load(folder / "run"),
        **{f"Export {kind}": lambda kind=kind: run.export(folder / f"run.{kind}") for kind in ("png", "csv", "py")},
    }
    if learner.name in NETWORKS:
        deeds |= {
            "Predict every row": lambda: run.predict(subject),
            "Validate on 5 folds": lambda: ls.validate(learner, subject),
        }
    yield from ((deed, timed(work)) for deed, work in deeds.items())


def rows():
    slowest = {}
    with tempfile.TemporaryDirectory() as folder:
        for large in (None, False, True):  # the first turn warms up
            for learner, *posed in runs(large):
                for deed, seconds in timings(learner, *posed, Path(folder)):
                    slowest[deed, large] = max(slowest.get((deed, large), (0, "")), (seconds, learner.name))
    for deed in dict.fromkeys(deed for deed, _ in slowest):
        (small, _), (large, name) = slowest[deed, False], slowest[deed, True]
        yield deed, f"small {1000 * small:,.1f} ms; large {1000 * large:,.0f} ms ({name})", "", "", ""
