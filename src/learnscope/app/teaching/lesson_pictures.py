"""The gallery's pictures. Each lesson's run is played briefly, once for all tabs, on a thread of its own."""

from collections.abc import Callable, Collection
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from functools import cache

from learnscope.core.scene import Labels, Layer, Points, Scene
from learnscope.lessons import Stage, built_in
from learnscope.views.look import Look
from learnscope.views.panels import first_views
from learnscope.views.pictures import picture
from learnscope.views.thumbnails import curve_thumbnail, relief_thumbnail, samples_thumbnail

PREFIX = "lesson "
SIDE = 160  # pixels
MOST_STEPS = 20_000
_ASIDE = ThreadPoolExecutor(1)


def lesson_pictures(panels: Collection[str], when_ready: Callable[[], None]) -> dict[str, Scene]:
    """The best that are ready, for the panels that a page shows."""
    if not any(panel.startswith(PREFIX) for panel in panels):
        return {}
    drawings = [(PREFIX + name, _drawing(draw, name)) for draw in (_subject, _run) for name in built_in()]
    if waiting := [drawing for _, drawing in drawings if not drawing.done()]:
        waiting[0].add_done_callback(lambda _: when_ready())
    return {panel: drawing.result() for panel, drawing in drawings if drawing.done()}


@cache
def _drawing(draw: Callable[[Stage], Scene], name: str) -> Future[Scene]:
    return _ASIDE.submit(draw, built_in()[name].first_stage)


def _subject(stage: Stage) -> Scene:
    """A stand-in, since on the lab's first start the run has to wait for the compiler."""
    if not stage.evolves:
        return samples_thumbnail(stage.subject)
    return relief_thumbnail(stage.subject) if stage.subject.dimensions > 1 else curve_thumbnail(stage.subject)


def _run(stage: Stage) -> Scene:
    run = stage.start()
    steps = 2 * run.learner.round_length(run.problem) if stage.evolves else MOST_STEPS
    moment = run.advance(steps=0 if stage.weights else min(steps, run.steps_left)).moment()
    views = (first_views(moment) | set(stage.views)) - {"wins", "line", "shifts"}
    scene = picture(moment, Look(views=views, width=SIDE, height=SIDE, interactive=False))
    layers = {key: _smaller(layer) for key, layer in scene.layers.items() if not isinstance(layer, Labels)}
    return Scene("drawing", scene.x, scene.y, layers=layers)


def _smaller(layer: Layer) -> Layer:
    return (
        replace(layer, radius=layer.radius * (0.8 if len(layer.points) < 5 else 0.5))
        if isinstance(layer, Points)
        else layer
    )
