"""What the pen does to a bench's samples. These run on the player's thread."""

from dataclasses import replace

import numpy as np

from learnscope.app.state import comparing
from learnscope.app.state.bench import Bench
from learnscope.app.state.setups import Data, Samples
from learnscope.core.arrays import Floats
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
BRUSHES = ("relabel", "erase")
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
    bench.begin_anyhow(bench.setup.with_data(Samples(sketch.train, sketch.test)))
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

    def __init__(self, pixel: Floats, low: Floats | float = -np.inf, high: Floats | float = np.inf):
        self._pixel = pixel  # its width and height in the data's units
        self._low, self._high = low, high  # the corners of what is in sight
        self._before: Data | None = None
        self._held: int | None = None
        self._last: Floats | None = None

    def reach(self, bench: Bench, place: Floats | None) -> None:
        """Without a place, the pen has rested where it was."""
        pen, sketch, is_first = bench.pen, sketch_of(bench), self._last is None
        last = place if self._last is None else self._last
        assert last is not None
        if place is None:
            place = last
        elif pen.tool == "spray" and not is_first and np.linalg.norm((place - last) / self._pixel) < REACH / 3:
            return
        self._last, label = place, min(pen.label, len(sketch.data.classes or [None]) - 1)
        distances = self._pixels_from_way(sketch.places, last, place)
        near = distances <= REACH
        if is_first and near.any():
            self._held = int(distances.argmin())
        if pen.tool == "add" and is_first:
            sketch = sketch.added(place[None], label, pen.is_test)
        elif pen.tool == "spray":
            sketch = sketch.added(np.random.default_rng().normal(place, REACH * self._pixel)[None], label, pen.is_test)
        elif pen.tool == "move" and self._held is not None and not is_first:
            sketch = sketch.moved(self._held, place)
        elif pen.tool in BRUSHES and near.any():
            sketch = sketch.erased(near) if pen.tool == "erase" else sketch.relabelled(near, label, pen.is_test)
        else:
            return
        self._before = self._before or _source(bench)
        bench.look = replace(bench.look, window=window_of(bench.moment, bench.look))  # or it would slide under the pen
        _adopt(bench, Samples(sketch.train, sketch.test, before=self._before))

    def _pixels_from_way(self, places: Floats, start: Floats, end: Floats) -> Floats:
        """A quick hand reports few places, so the whole way between two counts. Points out of sight are spared."""
        offsets, way = (places - start) / self._pixel, (end - start) / self._pixel
        along = np.clip(offsets @ way / (way @ way or 1), 0, 1)
        in_sight = ((self._low <= places) & (places <= self._high)).all(axis=1)
        return np.where(in_sight, np.linalg.norm(offsets - along[:, None] * way, axis=1), np.inf)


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
        if isinstance(data, Samples) and data.test is not None:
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
