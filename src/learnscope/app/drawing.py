"""What the pen does to a bench's samples. These run on the player's thread."""

from dataclasses import replace

import numpy as np

from learnscope.app.bench import Bench
from learnscope.app.setups import Samples
from learnscope.core.arrays import Floats
from learnscope.core.errors import InputError
from learnscope.data.sketch import Sketch, can_sketch
from learnscope.views.pictures import window_of

TOOLS = {
    "add": "Click to add a point.",
    "spray": "Drag to spray points.",
    "move": "Drag a point.",
    "relabel": "Brush over points to give them the chosen class, as training or test points.",
    "erase": "Brush over points to erase them. Every class keeps one.",
}
REACH = 14  # pixels
BLANK_WINDOW = (-3.0, -3.0, 3.0, 3.0)


def sketch_of(bench: Bench) -> Sketch:
    return Sketch.of(bench.run.problem.train, bench.run.problem.test)


def take_up(bench: Bench) -> None:
    """Where the present data cannot be drawn in, on a blank sheet."""
    if not can_sketch(bench.run.problem.train):
        begin_blank(bench, bench.run.problem.train.task)
    bench.pen = replace(bench.pen, tool="add", label=0)


def begin_blank(bench: Bench, task: str | None) -> None:
    sketch = Sketch.blank(task)
    setup = bench.setup.with_data(Samples(sketch.train, sketch.test, is_drawn=True))
    try:
        bench.begin(setup)
    except InputError:
        bench.begin(setup.without_settings())
    bench.look, bench.pen = replace(bench.look, window=BLANK_WINDOW), replace(bench.pen, tool="add", label=0)


def add_class(bench: Bench) -> None:
    """It needs another output, and so a new network."""
    window = window_of(bench.moment, bench.look)
    sketch, label = sketch_of(bench).with_class(np.reshape(window, (2, 2)).mean(axis=0))
    _adopt(bench, Samples(sketch.train, sketch.test, is_drawn=True, before=_present(bench)))
    bench.look, bench.pen = replace(bench.look, window=window), replace(bench.pen, label=label)


def undo(bench: Bench) -> None:
    if isinstance(source := bench.setup.source, Samples) and source.before:
        _adopt(bench, source.before)


class Stroke:
    """From a press to its release: one thing to undo."""

    def __init__(self, pixel: Floats):
        self._pixel = pixel  # its width and height in the data's units
        self._before: Samples | None = None
        self._held: int | None = None
        self._last: Floats | None = None

    def reach(self, bench: Bench, place: Floats) -> None:
        pen, sketch, is_first = bench.pen, sketch_of(bench), self._last is None
        if pen.tool == "spray" and self._last is not None and self._pixels_between(place, self._last) < REACH / 3:
            return
        self._last, label = place, min(pen.label, len(sketch.data.classes or [None]) - 1)
        distances = np.nan_to_num(self._pixels_between(sketch.places, place), nan=np.inf)
        near = distances <= REACH
        if is_first and near.any():
            self._held = int(distances.argmin())
        if pen.tool == "add" and is_first:
            sketch = sketch.added(place[None], label, pen.is_test)
        elif pen.tool == "spray":
            sketch = sketch.added(np.random.default_rng().normal(place, REACH * self._pixel)[None], label, pen.is_test)
        elif pen.tool == "move" and self._held is not None and not is_first:
            sketch = sketch.moved(self._held, place)
        elif pen.tool in ("relabel", "erase") and near.any():
            sketch = sketch.erased(near) if pen.tool == "erase" else sketch.relabelled(near, label, pen.is_test)
        else:
            return
        self._before = self._before or _present(bench)
        bench.look = replace(bench.look, window=window_of(bench.moment, bench.look))  # or it would slide under the pen
        _adopt(bench, Samples(sketch.train, sketch.test, is_drawn=True, before=self._before))

    def _pixels_between(self, places: Floats, place: Floats) -> Floats:
        return np.asarray(np.linalg.norm((places - place) / self._pixel, axis=-1))


def _present(bench: Bench) -> Samples:
    source, problem = bench.setup.source, bench.run.problem
    return source if isinstance(source, Samples) else Samples(problem.train, problem.test)


def _adopt(bench: Bench, samples: Samples) -> None:
    setup, window = replace(bench.setup, source=samples), bench.look.window
    if samples.subject.classes == bench.run.problem.train.classes:
        bench.run.set_data(samples.subject, samples.test)
        bench.setup = setup
    else:
        bench.begin(setup)
        bench.look = replace(bench.look, window=window)
