"""The gallery's pictures. Each lesson's run is played briefly, once for all tabs, on a thread of its own."""

from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from functools import cache

from learnscope.core.scene import Labels, Layer, Points, Scene
from learnscope.lessons import built_in
from learnscope.views.look import Look
from learnscope.views.panels import first_views
from learnscope.views.pictures import picture

PREFIX = "lesson "
SIDE = 160  # pixels
MOST_STEPS = 20_000
_ASIDE = ThreadPoolExecutor(1)


def lesson_pictures(panels: Iterable[str], when_ready: Callable[[], None]) -> dict[str, Scene]:
    """Those that are ready, of the panels that a page shows."""
    wanted = {PREFIX + name: _drawing(name) for name in built_in() if PREFIX + name in panels}
    ready = {name: drawing.result() for name, drawing in wanted.items() if drawing.done()}
    if waiting := [drawing for name, drawing in wanted.items() if name not in ready]:
        waiting[0].add_done_callback(lambda _: when_ready())
    return ready


@cache
def _drawing(name: str) -> Future[Scene]:
    return _ASIDE.submit(_draw, name)


def _draw(name: str) -> Scene:
    stage = built_in()[name].first_stage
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
