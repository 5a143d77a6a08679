"""What the pen does to a bench's samples. These run on the player's thread."""

from dataclasses import replace

import numpy as np

from learnscope.app.state import comparing
from learnscope.app.state.bench import Bench
from learnscope.app.state.setups import Data, Samples
from learnscope.core.arrays import Floats
from learnscope.core.errors import InputError
from learnscope.data.sketch import Sketch, can_sketch
from learnscope.views.look import Look
from learnscope.views.pictures import window_of

TOOLS = {
    "add": "Click to add a point.",
    "spray": "Drag to spray points.",
    "move": "Drag a point.",
    "relabel": "Brush over points to give them the chosen class, as training or test points.",
    "erase": "Brush over points to erase them. Every class keeps one.",
}
# Each touch of the pen while the run plays puts all the rows in the journal.
MOST_JOURNALED, MOST_JOURNALED_ROWS = 600, 500_000
REACH = 14  # pixels
BLANK_WINDOW = (-3.0, -3.0, 3.0, 3.0)


def sketch_of(bench: Bench) -> Sketch:
    return Sketch.of(bench.run.problem.train, bench.run.problem.test)


def take_up(bench: Bench) -> None:
    """Where the present data cannot be drawn in, on a blank sheet."""
    if not can_sketch(sketch_of(bench).data):
        begin_blank(bench, bench.run.problem.train.task == "regression")
        bench.notice = "Those data have too many columns or rows to draw in. “Previous run” brings them back."
    bench.look, bench.pen = replace(bench.look, unfinished=None), replace(bench.pen, tool="add", label=0)


def begin_blank(bench: Bench, of_function: bool = False) -> None:
    sketch = Sketch.blank(of_function)
    setup = bench.setup.with_data(Samples(sketch.train, sketch.test))
    try:
        bench.begin(setup)
    except InputError:
        bench.begin(setup.without_settings())
        bench.notice = "Some settings did not suit two points, so all are back at their defaults."
    bench.look, bench.pen = replace(bench.look, window=BLANK_WINDOW), replace(bench.pen, tool="add", label=0)


def add_class(bench: Bench) -> None:
    """It needs another output, and so a new network."""
    window = window_of(bench.moment, bench.look)
    sketch, label = sketch_of(bench).with_class(np.reshape(window, (2, 2)).mean(axis=0))
    _adopt(bench, Samples(sketch.train, sketch.test, before=_source(bench)))
    bench.look, bench.pen = replace(bench.look, window=window), replace(bench.pen, label=label)


def undo(bench: Bench) -> None:
    if isinstance(source := bench.setup.source, Samples) and source.before:
        _adopt(bench, source.before)


class Stroke:
    """From a press to its release: one thing to undo."""

    def __init__(self, pixel: Floats):
        self._pixel = pixel  # its width and height in the data's units
        self._before: Data | None = None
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
        self._before = self._before or _source(bench)
        bench.look = replace(bench.look, window=window_of(bench.moment, bench.look))  # or it would slide under the pen
        _adopt(bench, Samples(sketch.train, sketch.test, before=self._before))

    def _pixels_between(self, places: Floats, place: Floats) -> Floats:
        return np.asarray(np.linalg.norm((places - place) / self._pixel, axis=-1))


def _source(bench: Bench) -> Data:
    assert isinstance(bench.setup.source, Data)
    return bench.setup.source


def _adopt(bench: Bench, data: Data) -> None:
    """A network that has learned goes on. One that has not is made anew, in a size that suits the data."""
    run, setup, look = bench.run, replace(bench.setup, source=data), bench.look
    if run.is_untouched:
        bench.take(setup, setup.start(), look, keep_data=False)
    elif data.subject.classes != run.problem.train.classes:
        setup = replace(setup, passing={})
        bench.take(setup, setup.start(), Look(window=look.window))
        bench.notice = "Other classes need a new network. “Previous run” brings back the trained one."
    else:
        if isinstance(data, Samples):
            run.set_data(data.subject, data.test)
        else:
            split = setup.start().problem
            run.set_data(split.train, split.test)
        bench.agree(setup)
        comparing.share_stroke(bench)
        drawn = [number for number, edit in enumerate(run.timeline.edits) if edit.kind == "data"]
        if len(drawn) > min(MOST_JOURNALED, MOST_JOURNALED_ROWS // len(data.subject)):
            run.forget_before(drawn[len(drawn) // 2])
            bench.notice = "After so much drawing, the run keeps only the later part of its history."
