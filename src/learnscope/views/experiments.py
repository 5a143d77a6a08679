"""An experiment's pictures: median curves with bands, every run as a dot, and a heat map over two settings."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from learnscope.core.arrays import Floats
from learnscope.core.errors import unknown
from learnscope.core.learner import Learner
from learnscope.core.numbers import as_typed
from learnscope.core.scene import Action, Axis, Block, Facets, Key, Labels, Lines, Points, Scene, Spots
from learnscope.lab.experiments.experiment import Experiment, Table
from learnscope.lab.experiments.sweep import Sweep
from learnscope.lab.experiments.trials import CURVES, LOST, Trial
from learnscope.lab.experiments.validation import Validation
from learnscope.lab.experiments.variants import label
from learnscope.lab.learners import LEARNERS
from learnscope.views import palette
from learnscope.views.curves import upright_axis
from learnscope.views.tables import confusion_block, in_a_sentence, metric_text, metric_title

SUCCESS, TIME = "success_rate", "time_to_target"
MOST_CURVES = 10
RUNAWAY = 30  # times the first error: curves leave the picture there, or they would flatten all others
MOST_NUMBERED = 100  # cells of a heat map


@dataclass(frozen=True)
class Angle:
    """How an experiment is looked at."""

    metric: str | None = None
    variant: int = 0  # of two settings, the curves show the first at this variant's value of the second


def offered_metrics(experiment: Experiment) -> list[str]:
    outcomes = [SUCCESS, TIME] if isinstance(experiment, Sweep) and experiment.has_target else []
    first = (
        outcomes[:1] if len(experiment.variants[0].settings) == 2 else []
    )  # runs stop at a target, so errors look alike
    return list(dict.fromkeys([*first, *experiment.headlines, *outcomes, *experiment.metric_names]))


def offered_scenes(experiment: Experiment) -> dict[str, Callable[[Experiment, Angle], Scene]]:
    curves = {"curves": median_curves} if isinstance(experiment, Sweep) else {}
    return curves | ({"heat map": heat_map} if len(experiment.variants[0].settings) == 2 else {}) | {"runs": every_run}


def metric_of(experiment: Experiment, angle: Angle) -> str:
    offered = offered_metrics(experiment)
    if angle.metric is not None and offered and angle.metric not in offered:
        raise unknown("metric", angle.metric, offered)
    return angle.metric or next(iter(offered), "")


def median_curves(experiment: Experiment, angle: Angle) -> Scene:
    assert isinstance(experiment, Sweep)
    metric = next((name for name in (metric_of(experiment, angle), *experiment.headlines) if name in CURVES), "")
    shown, held = _slice(experiment, angle)
    bands = {variant: experiment.band(variant, metric) for variant in shown}
    unit = _unit(metric)
    values = np.concatenate([np.ravel(spread) for _, spread in bands.values()])
    start = max(spread.high[:1].max(initial=0) for _, spread in bands.values())
    is_runaway = values > RUNAWAY * start if start and not experiment.evolves else np.isinf(values)
    y = _axis(experiment, metric, unit * values[~is_runaway])
    end = max(lengths.max(initial=1) for lengths, _ in bands.values())
    scene = Scene("chart", Axis(0, float(end), experiment.length_name.removesuffix("s"), whole=True), y)
    scene.title = f"Median {in_a_sentence(metric_title(metric))}{held}"
    scene.caption = "Half of the runs lie within each band."
    scene.summary = f"{scene.title}. The table has the last values."
    lines = {}
    for place, (variant, (lengths, spread)) in enumerate(bands.items()):
        low, median, high = (np.column_stack([lengths, np.clip(unit * own, y.low, y.high)]) for own in spread)
        median[np.isinf(spread.median)] = np.nan
        color = palette.class_color(place)
        scene.layers[f"band {place}"] = Lines(np.vstack([low, high[::-1]]), color, opacity=0.13, filled=True)
        lines[f"median {place}"] = Lines(median, color, 2, dashed=place >= 5)
        scene.legend.append(Key(_own_label(experiment, variant), color, dashed=place >= 5))
    scene.layers |= lines
    if np.isinf(values).any():
        scene.caption += " A line ends where half have diverged."
    return scene


def every_run(experiment: Experiment, angle: Angle) -> Scene:
    metric, (shown, held) = metric_of(experiment, angle), _slice(experiment, angle)
    metric = TIME if metric == SUCCESS else metric
    groups = [experiment.runs_of(variant) for variant in shown]
    trials = [trial for group in groups for trial in group]
    values = _unit(metric) * np.array([_value(trial, metric) for trial in trials])
    y, is_off = _axis(experiment, metric, values), np.isinf(values)
    names = tuple(_own_label(experiment, variant, brief=True) for variant in shown)
    setting = next(iter(experiment.variants[0].settings), "model")
    scene = Scene("chart", Axis(-0.6, len(shown) - 0.4, _title(experiment, setting), ticks=names), y)
    scene.title = (
        f"{measure_title(experiment, metric)} of each {'fold' if isinstance(experiment, Validation) else 'run'}{held}"
    )
    scene.summary = f"{scene.title}. The list beside it has the values."
    across = np.concatenate(
        [place + np.linspace(-0.3, 0.3, len(group) + 2)[1:-1] for place, group in enumerate(groups)]
    )
    points = np.column_stack(
        [across, np.where(is_off, y.low if experiment.higher_is_better(metric) else y.high, values)]
    )
    for place, variant in enumerate(shown):
        own = points[~is_off & (across.round() == place)]
        scene.layers[f"runs {place}"] = Points(own, palette.class_color(place), radius=3.6 if len(own) < 50 else 2.4)
        level = _unit(metric) * _typical(experiment, variant, metric)
        scene.layers[f"middle {place}"] = Lines(np.array([(place - 0.38, level), (place + 0.38, level)]), "ink", 2)
    scene.legend.append(Key("mean" if isinstance(experiment, Validation) else "median"))
    is_lost = np.array([trial.status in LOST for trial in trials], bool)
    for name, color, chosen in (("diverged", palette.RED, is_lost), ("not reached", "muted", is_off & ~is_lost)):
        if chosen.any():
            scene.layers[name] = Points(points[chosen], color, "cross", 4)
            scene.legend.append(Key(f"{name}: {chosen.sum():,}", color, "cross"))

    def tell(k: int) -> list[str]:
        return [run_name(trials[k]), run_result(experiment, trials[k], metric), "Click to open it on its bench."]

    scene.spots.append(Spots(points, tell, 8, lambda k: Action("open", (trials[k],))))
    return scene


def heat_map(experiment: Experiment, angle: Angle) -> Scene:
    metric, settings = metric_of(experiment, angle), [variant.settings for variant in experiment.variants]
    ticks = [tuple(dict.fromkeys(_setting_text(name, own[name]) for own in settings)) for name in settings[0]]
    x, y = (
        Axis(-0.5, len(own) - 0.5, _title(experiment, name), ticks=own)
        for name, own in zip(settings[0], ticks, strict=True)
    )
    places = np.argwhere(np.ones([len(own) for own in ticks])).astype(float)
    values = np.array([_typical(experiment, variant, metric) for variant in range(len(settings))])
    lost = [sum(trial.status in LOST for trial in experiment.runs_of(variant)) for variant in range(len(settings))]
    average = "" if metric == SUCCESS else "Mean " if isinstance(experiment, Validation) else "Median "
    title = average + in_a_sentence(measure_title(experiment, metric)) if average else metric_title(metric)
    scene = Scene("chart", x, y, summary=f"{title} over two settings. The table has the values.", title=title)
    scene.caption = "Light is good." + " † counts the runs that diverged." * any(lost)

    shares = _shares(values, _axis(experiment, metric, values).log)
    shares = 1 - shares if metric == SUCCESS or experiment.higher_is_better(metric) else shares
    corners = 0.48 * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
    scene.layers["cells"] = Facets(places[:, None] + corners, palette.landscape_shades(shares))
    texts = [
        f"{_text(metric, value)} {f'({count}†)' * bool(count)}".strip() or "–"
        for value, count in zip(values, lost, strict=True)
    ]
    for color, chosen in (
        (palette.DARK, np.isfinite(values)),
        (palette.RED, np.isinf(values)),
        ("muted", np.isnan(values)),
    ):
        if len(values) <= MOST_NUMBERED:
            scene.layers[f"texts {color}"] = Labels(
                places[chosen], tuple(np.array(texts)[chosen].tolist()), color, 11.5
            )

    def tell(k: int) -> list[str]:
        name = titled(label(settings[k], with_names=True))
        return [name[0].upper() + name[1:], f"{title}: {texts[k]}", "Click to list its runs."]

    scene.spots.append(Spots(places, tell, 1000, lambda k: Action("variant", (k,))))
    return scene


def summary_blocks(experiment: Experiment) -> list[Block]:
    return [Block("grid", "", tuple(map(tuple, readable(experiment.table()))))]


def confusion_blocks(experiment: Experiment, angle: Angle) -> list[Block]:
    counts = experiment.confusion_of(angle.variant) if isinstance(experiment, Validation) else None
    return [] if counts is None else confusion_block("Confusion matrix, all folds", experiment.material.subject, counts)


def readable(table: Table) -> list[list[str]]:
    """In the words and units of the charts."""

    def cell(metric: str, value: object) -> str:
        if isinstance(value, float):
            return _text(metric, value)
        return "–" if value is None else f"{value:,}" if isinstance(value, int) else _setting_text(metric, str(value))

    metrics: list[str] = []
    for heading in table[0]:  # quartiles follow their median
        metrics.append(metrics[-1] if heading.endswith("quartile") else heading.replace(" ", "_"))
    headings = [heading.replace("train ", "training ").replace("rmse", "RMSE") for heading in table[0]]
    if headings[1] == "status":  # the table of one variant's folds begins with its name
        headings[0] = titled(headings[0])
    return [headings, *([cell(*pair) for pair in zip(metrics, row, strict=True)] for row in table[1:])]


def titled(name: str, learners: Iterable[Learner | type[Learner]] = LEARNERS.values()) -> str:
    """A variant's name, with its model called as on the benches: "mlp (hidden 4)" is "Multilayer (hidden 4)"."""
    titles = {learner.name: learner.title for learner in learners}
    return re.sub(r"^[\w-]+(?=$|,| \()", lambda found: titles.get(found[0], found[0]), name)


def _setting_text(name: str, value: object) -> str:
    return titled(str(value)) if name == "model" else as_typed(value)


def run_name(trial: Trial) -> str:
    return f"Seed {trial.seed}" if trial.fold is None else f"Fold {trial.fold + 1}"


def run_result(experiment: Experiment, trial: Trial, metric: str) -> str:
    if trial.status in LOST:
        return trial.status
    if metric in (SUCCESS, TIME):
        return f"{trial.length:,} {experiment.length_name}" if trial.status == "converged" else "not reached"
    return _text(metric, _value(trial, metric)) or "–"


def _slice(experiment: Experiment, angle: Angle) -> tuple[list[int], str]:
    """The variants that differ from the chosen one in the first setting alone, and what they share."""
    rest = [dict(list(variant.settings.items())[1:]) for variant in experiment.variants]
    alike = [number for number, own in enumerate(rest) if own == rest[angle.variant]]
    page = alike.index(angle.variant) // MOST_CURVES * MOST_CURVES
    return alike[page : page + MOST_CURVES], f", {label(own, with_names=True)}" if (own := rest[angle.variant]) else ""


def _own_label(experiment: Experiment, variant: int, brief: bool = False) -> str:
    learner = experiment.learners[variant]
    name, value = next(iter(experiment.variants[variant].settings.items()), ("model", learner.name))
    if name == "model":
        return titled(str(value), [learner])
    symbol = learner.declaration(name).about.symbol if name in type(learner).model_fields else ""
    if brief or isinstance(value, str):
        return as_typed(value)
    return f"{symbol} = {as_typed(value)}" if symbol else label({name: value}, with_names=True)


def _title(experiment: Experiment, setting: str) -> str:
    learner = experiment.learners[0]
    if setting not in type(learner).model_fields:
        return setting.replace("_", " ")
    about = learner.declaration(setting).about
    return f"{about.label.lower()} {about.symbol}".strip()


def measure_title(experiment: Experiment, metric: str) -> str:
    return f"{experiment.length_name.capitalize()} to the target" if metric == TIME else metric_title(metric)


def _value(trial: Trial, metric: str) -> float:
    """Infinite for a run that has none to show because it was lost, or never reached the target."""
    if trial.status in LOST or (metric == TIME and trial.status != "converged"):
        return np.inf
    return trial.length if metric == TIME else trial.metrics.get(metric, np.nan)


def _typical(experiment: Experiment, variant: int, metric: str) -> float:
    if isinstance(experiment, Validation):
        is_lost = any(trial.status in LOST for trial in experiment.runs_of(variant))
        return experiment.mean_of(variant).get(metric, np.inf if is_lost else np.nan)
    assert isinstance(experiment, Sweep)
    if metric in (SUCCESS, TIME):
        value = (experiment.success_rate if metric == SUCCESS else experiment.time_to_target)(variant)
        return np.nan if value is None else value
    return float(experiment.spread(variant, metric).median)


def _unit(metric: str) -> int:
    """Shares are drawn in per cent, as the tables give them."""
    return 100 if metric == SUCCESS or metric.endswith("accuracy") else 1


def _axis(experiment: Experiment, metric: str, values: Floats) -> Axis:
    is_share = _unit(metric) == 100
    axis = upright_axis(
        values, not (experiment.evolves or is_share) or metric == TIME, not experiment.higher_is_better(metric)
    )
    return Axis(
        axis.low,
        min(axis.high, 100.5) if is_share and axis.low < 100 else axis.high,
        in_a_sentence(measure_title(experiment, metric)) + " (%)" * is_share,
        axis.log,
    )


def _shares(values: Floats, log: bool) -> Floats:
    known = np.isfinite(values)
    if not known.any():
        return values
    even = np.log10(np.maximum(values, values[known & (values > 0)].min())) if log else values
    return np.asarray((even - even[known].min()) / (np.ptp(even[known]) or 1))


def _text(metric: str, value: float) -> str:
    if not np.isfinite(value):
        return ""
    if metric.endswith("to_target"):  # a median of counts, so whole or a half
        return f"{value:,.1f}".removesuffix(".0")
    return metric_text("accuracy" if metric == SUCCESS else metric, value, 3)
