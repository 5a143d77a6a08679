"""What a model offers beside its settings: polygons to draw, or going on as LVQ."""

from functools import partial

from learnscope.app.controls.desk import Desk
from learnscope.app.controls.widgets import box, button, choice, complaint, panel
from learnscope.app.state import building
from learnscope.core.capabilities import HasActivation, Reshapes
from learnscope.networks.lvq import LVQ


def model_tools(desk: Desk) -> None:
    learner = desk.bench.run.learner
    if isinstance(learner, HasActivation) and desk.bench.allows("activation", "steepness"):
        panel("activation")
    if isinstance(learner, Reshapes) and desk.bench.allows("polygons"):
        _polygon_tools(desk)
    if LVQ.settings_to_continue(learner) and desk.bench.allows("model"):
        _lvq_button(desk)


def _polygon_tools(desk: Desk) -> None:
    bench = desk.bench
    row, error = box("chips"), complaint()

    def drawing(is_hole: bool) -> bool:
        return bench.look.unfinished is not None and bench.look.unfinished.is_hole == is_hole

    with row:
        for text, is_hole in {"Draw region": False, "Hole": True}.items():
            begin = partial(bench.do, partial(building.begin_polygon, bench, is_hole))
            choice(desk, text, partial(drawing, is_hole), begin, error).props(
                'title="Draw polygons, and get the network that fires inside them"'
            )
        erase = button(
            "Erase",
            lambda: desk.attempt(bench.do(lambda: building.remove_polygon(bench))),
            help="Erase the last polygon",
        )

    def update() -> None:
        train = bench.run.problem.train
        row.visible = train.inputs.shape[1] == 2 and len(train.classes or ()) == 2
        erase.visible = bool(bench.look.polygons)

    desk.follow(row, update)


def _lvq_button(desk: Desk) -> None:
    bench = desk.bench
    row, error = box("chips"), complaint()
    with row:
        go_on = partial(bench.do, lambda: building.continue_as_lvq(bench))
        button(
            "Go on as LVQ", lambda: desk.attempt(go_on(), error), help="Give these units classes, and fine-tune them"
        )
    desk.follow(row, lambda: row.set_visibility(bool(bench.run.problem.train.classes) and not bench.run.is_untouched))
