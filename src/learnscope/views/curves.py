"""The curve under the picture: a network's error, or a population's values."""

import math

import numpy as np

from learnscope.core.arrays import Floats
from learnscope.core.capabilities import HasPhases, Predicts
from learnscope.core.learner import Moment
from learnscope.core.numbers import show
from learnscope.core.scene import Axis, Key, Lines, Points, Scene
from learnscope.views import palette
from learnscope.views.look import Look

EVOLUTION_CURVES = ("values", "deviation", "diversity")
ERRORS = {"training": "train_error", "test": "test_error"}
QUANTIZATION = {"quantization": "quantization_error", "topographic": "topographic_error"}


def error_curve(moment: Moment, look: Look) -> Scene:
    wanted = ERRORS if isinstance(moment.learner, Predicts) else QUANTIZATION
    series = {
        name: _series(moment, metric)
        for name, metric in wanted.items()
        if metric in moment.metrics or name == "training"
    }
    scene = _chart(moment, np.vstack(list(series.values()))[:, 1], from_zero=True)
    name, points = next(iter(series.items()))
    scene.summary = f"The {name} error went from {show(points[0, 1])} to {show(points[-1, 1])}."
    if (
        isinstance(moment.learner, HasPhases)
        and 0 < (border := moment.learner.phases(moment.state).border) < scene.x.high
    ):
        scene.layers["border"] = Lines(
            np.array([(border, scene.y.low), (border, scene.y.high)]), "muted", 1, dashed=True
        )
    _draw(scene, series)
    return scene


def evolution_curve(moment: Moment, look: Look) -> Scene:
    names = ("best", "mean", "worst") if look.curve == "values" else (look.curve,)
    series = {name: _series(moment, name) for name in names}
    scene = _chart(moment, np.vstack(list(series.values()))[:, 1], from_zero=look.curve != "values")
    scene.summary = f"The {names[0]} went from {show(series[names[0]][0, 1])} to {show(series[names[0]][-1, 1])}."
    if look.curve_over == "evaluation":
        spent = _series(moment, "evaluations")[:, 1]
        series = {name: np.column_stack([spent, points[:, 1]]) for name, points in series.items()}
        scene.x = Axis(0, _round_up(max(10 * spent[0], 1.02 * spent[-1])), "evaluation", whole=True)
    if worst := [series.pop(name) for name in names[2:]]:
        band = np.vstack([series["best"], worst[0][::-1]])
        scene.layers["band"] = Lines(_within(scene, band[np.isfinite(band[:, 1])]), "muted", opacity=0.13, filled=True)
        scene.legend.append(Key("to worst", "faint", "square"))
    _draw(scene, series)
    return scene


def _series(moment: Moment, metric: str) -> Floats:
    """A metric's measured history, and its present value."""
    now = (_now(moment), moment.metrics.get(metric, np.nan))
    return np.vstack([moment.curve[:, [0, 1 + moment.learner.metric_names.index(metric)]], now])


def _now(moment: Moment) -> float:
    return float(moment.clock.rounds + moment.clock.cursor / moment.learner.round_length(moment.problem))


def _chart(moment: Moment, values: Floats, from_zero: bool) -> Scene:
    """The axes grow in round steps, so that the picture stays calm while the curve moves."""
    learner, now = moment.learner, _now(moment)
    plan = now + learner.steps_left(moment.state, moment.problem) / learner.round_length(moment.problem)
    end = max(round(plan), 1) if learner.follows_plan and now <= plan + 1e-9 else _round_up(max(10, 1.02 * now))
    x = Axis(0, end, moment.learner.round_name, whole=True)
    values = values[np.isfinite(values)]
    low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)
    smallest = float(values[values > 0].min(initial=high))
    falls = from_zero or not moment.problem.maximize
    if falls and low >= 0 and high > (300 if from_zero else 50) * smallest and (low > 0 or not from_zero):
        top = math.ceil(math.log10(high))
        bottom = max(math.floor(math.log10(smallest)), top - 300, -300)
        return Scene("chart", x, Axis(10.0**bottom, 10.0 ** min(top, 308), log=True))
    if from_zero:
        return Scene("chart", x, Axis(0, _round_up(high) if high > 0 else 1))
    room = (high / 20 - low / 20) or abs(high) / 10 or 1.0
    return Scene("chart", x, Axis(low - room, high + room))


def _round_up(value: float) -> float:
    power = 10.0 ** max(math.floor(math.log10(value)), -300)
    return float(next(step * power for step in (1, 1.5, 2, 3, 4, 6, 8, 10, 20) if step * power >= value))


def _within(scene: Scene, points: Floats) -> Floats:
    """Zero has no place on a logarithmic axis, so it is drawn on the floor."""
    return np.column_stack([points[:, 0], np.maximum(points[:, 1], scene.y.low)])


def _draw(scene: Scene, series: dict[str, Floats]) -> None:
    for number, (name, points) in reversed(list(enumerate(series.items()))):
        color, dashed = (palette.GREEN, True) if number else ("ink", False)
        scene.layers[name] = Lines(_within(scene, points), color, 1.6, dashed=dashed)
        scene.legend.insert(0, Key(name, color, dashed=dashed))
    scene.layers["now"] = Points(_within(scene, next(iter(series.values()))[-1:]), "accent", radius=4)
