"""The curve under the picture: a network's error, or a population's values."""

import math
from dataclasses import replace

import numpy as np

from learnscope.core.arrays import Floats
from learnscope.core.capabilities import HasPhases, HasPopulation, Predicts
from learnscope.core.learner import Moment
from learnscope.core.numbers import show
from learnscope.core.scene import Axis, Key, Lines, Points, Scene
from learnscope.lab.chronicle import Chronicle
from learnscope.views import history, palette
from learnscope.views.look import Look

EVOLUTION_CURVES = ("values", "deviation", "diversity")
LONG_RUN = 5000  # rounds
ERRORS = {"training": "train_error", "test": "test_error"}
QUANTIZATION = {"quantization": "quantization_error", "topographic": "topographic_error"}


def curve(moment: Moment, look: Look) -> Scene:
    """With a chronicle it is the timeline too, and shows what lies ahead of a rewound run."""
    graph = _Graph(moment, look)
    scene, (name, first) = graph.scene, next(iter(graph.past.items()))
    subject = name if graph.evolves else f"{name} error"
    scene.summary = f"The {subject} went from {show(first[0, 1])} to {show(first[-1, 1])}."
    scene.y = replace(scene.y, name=look.curve.removesuffix("s") if graph.evolves else "error")
    graph.draw_own()
    graph.draw_rival()
    if look.chronicle:
        graph.draw_history(look.chronicle)
    if look.interactive or len(graph.ahead[name]) or len(first) <= 2:  # where it is not just the end
        scene.layers["now"] = Points(graph.within(first[-1:]), "accent", radius=4)
    del graph.scene  # which holds the graph's methods; a cycle would keep each frame until a slow collection
    return scene


class _Graph:
    def __init__(self, moment: Moment, look: Look):
        self.moment, self.look, self.evolves = moment, look, isinstance(moment.learner, HasPopulation)
        self.by_evaluation = self.evolves and (look.curve_over == "evaluation" or look.rival is not None)
        self.metrics = _metrics_of(moment, look)
        lead = next(iter(self.metrics.values()))
        self.past = {name: self._so_far(moment, metric) for name, metric in self.metrics.items()}
        self.whole = look.chronicle.curve if look.chronicle else moment.curve
        ahead = self.whole[len(moment.curve) :]
        self.ahead = {name: self._series(moment, ahead, metric) for name, metric in self.metrics.items()}
        self.ghosts = [self._series(moment, ghost.curve, lead) for ghost in look.ghosts]
        self.rival = {}
        if look.rival:
            own = list(_metrics_of(look.rival, look).items())[: 1 if self.evolves else 2]
            self.rival = {name: self._so_far(look.rival, metric) for name, metric in own}
        every = np.vstack([*self.past.values(), *self.ahead.values(), *self.ghosts, *self.rival.values()])
        from_zero = not self.evolves or look.curve != "values"
        falls = from_zero or not moment.problem.maximize
        self.scene = Scene("chart", self._across(every[:, 0].max()), upright_axis(every[:, 1], from_zero, falls))

    def within(self, points: Floats) -> Floats:
        """Zero has no place on a logarithmic axis, so it is drawn on the floor."""
        return np.asarray(np.maximum(points, (self.scene.x.low, self.scene.y.low)))

    def draw_own(self) -> None:
        scene, learner, names = self.scene, self.moment.learner, list(self.past)[:2]
        if isinstance(learner, HasPhases) and 0 < (border := learner.phases(self.moment.state).border) < scene.x.high:
            ends = np.array([(border, scene.y.low), (border, scene.y.high)])
            scene.layers["border"] = Lines(ends, "muted", 1, dashed=True)
        for number, name in reversed(list(enumerate(names))):
            line = Lines(self.within(self.past[name]), palette.GREEN if number else "ink", 1.6, dashed=bool(number))
            later = self.within(np.vstack([self.past[name][-1:], self.ahead[name]]))
            scene.layers |= {f"{name} ahead": replace(line, points=later, opacity=0.35), name: line}
            scene.legend.insert(0, Key(f"A {name}" if self.rival else name, line.color, dashed=line.dashed))
        if "worst" in self.past:
            band = np.vstack([self.past["best"], self.past["worst"][::-1]])
            shade = Lines(self.within(band[np.isfinite(band[:, 1])]), "muted", opacity=0.13, filled=True)
            scene.layers = {"band": shade} | scene.layers
            scene.legend += [Key("to worst", "faint", "square")] * (not self.rival)

    def draw_rival(self) -> None:
        for number, (name, points) in enumerate(self.rival.items()):
            self.scene.layers[f"rival {name}"] = Lines(self.within(points), palette.PINK, 1.6, dashed=bool(number))
            self.scene.legend.append(Key(f"B {name}", palette.PINK, dashed=bool(number)))

    def draw_history(self, chronicle: Chronicle) -> None:
        scene = self.scene
        history.make_timeline(scene, chronicle, self._to_position)
        if self.look.interactive:
            history.draw_playhead(scene, self.within(next(iter(self.past.values())))[-1, 0])
        history.draw_edits(scene, chronicle, lambda positions: np.maximum(self._to_axis(positions), scene.x.low))
        if "test" in self.metrics:
            history.draw_best(scene, chronicle, self.within(self._series(self.moment, self.whole, "test_error")))
        history.draw_ghosts(scene, [self.within(points) for points in self.ghosts], self.look.ghosts, chronicle)
        if self.look.interactive:  # there is room for no more, and the marks explain themselves
            del scene.legend[3 if self.evolves else 4 :]
        elif "best epoch" in scene.layers:
            scene.legend.append(Key("lowest test error", palette.GOLD, "star"))

    def _series(self, moment: Moment, rows: Floats, metric: str) -> Floats:
        names = ("", *moment.learner.metric_names)
        return rows[:, [names.index("evaluations" * self.by_evaluation), names.index(metric)]]

    def _so_far(self, moment: Moment, metric: str) -> Floats:
        """A metric's measured history, and its present value."""
        now = [moment.position, *(moment.metrics.get(name, np.nan) for name in moment.learner.metric_names)]
        return self._series(moment, np.vstack([moment.curve, now]), metric)

    def _across(self, furthest: float) -> Axis:
        """The axis grows in round steps, so that the picture stays calm while the curve moves."""
        moment, learner = self.moment, self.moment.learner
        furthest = max(furthest, *self._to_axis(np.array([self.look.chronicle.end if self.look.chronicle else 0.0])))
        name, first = ("evaluation", self._spent()[0, 0]) if self.by_evaluation else (learner.round_name, 1)
        plan = moment.position + learner.steps_left(moment.state, moment.problem) / learner.round_length(moment.problem)
        is_planned = learner.follows_plan and not self.by_evaluation and furthest <= plan + 1e-9
        if not self.look.interactive:  # a figure has no need of room to grow
            end = max(furthest, 1)
        else:
            end = max(round(plan), 1) if is_planned else _round_up(max(10 * first, 1.02 * furthest))
        if not is_planned and end > LONG_RUN * first:  # or all the early learning would lie in one pixel
            return Axis(first, end, name, log=True)
        return Axis(0, end, name, whole=True)

    def _spent(self) -> Floats:
        """Rows of evaluations and generation. The last lies far beyond the curve's end, at the rate so far."""
        rows = self._series(self.moment, self.whole, "")
        rate = (rows[-1, 0] - rows[0, 0]) / rows[-1, 1] if len(rows) > 1 else rows[0, 0]
        return np.vstack([rows, rows[-1] + np.array([rate, 1]) * (10 * rows[-1, 1] + 10)])

    def _to_axis(self, positions: Floats) -> Floats:
        return np.interp(positions, *self._spent().T[::-1]) if self.by_evaluation else positions

    def _to_position(self, across: Floats) -> Floats:
        return np.interp(across, *self._spent().T) if self.by_evaluation else across


def _metrics_of(moment: Moment, look: Look) -> dict[str, str]:
    """By the names that the legend gives them."""
    if isinstance(moment.learner, HasPopulation):
        return {name: name for name in (("best", "mean", "worst") if look.curve == "values" else (look.curve,))}
    wanted = ERRORS if isinstance(moment.learner, Predicts) else QUANTIZATION
    return {name: metric for name, metric in wanted.items() if metric in moment.metrics or name == "training"}


def upright_axis(values: Floats, from_zero: bool, falls: bool) -> Axis:
    values = values[np.isfinite(values)]
    low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)
    smallest = float(values[values > 0].min(initial=high))
    if falls and low >= 0 and high > (300 if from_zero else 50) * smallest and (low > 0 or not from_zero):
        top = math.ceil(math.log10(high))
        bottom = max(math.floor(math.log10(smallest)), top - 300, -300)
        return Axis(10.0**bottom, 10.0 ** min(top, 308), log=True)
    if from_zero:
        return Axis(0, _round_up(high) if high > 0 else 1)
    room = (high / 20 - low / 20) or abs(high) / 10 or 1.0
    return Axis(low - room, high + room)


def _round_up(value: float) -> float:
    power = 10.0 ** max(math.floor(math.log10(value)), -300)
    return float(next(step * power for step in (1, 1.5, 2, 3, 4, 6, 8, 10, 20) if step * power >= value))
