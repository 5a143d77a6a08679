"""A sweep: each variant from many seeds. A run that diverges counts as the worst, and is never left out."""

from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np

from learnscope.core import limits
from learnscope.core.arrays import Floats
from learnscope.core.errors import InputError, checked_count, quoted
from learnscope.core.learner import Learner
from learnscope.lab.experiments.experiment import Experiment, Table
from learnscope.lab.experiments.trials import LOST, Material, Trial
from learnscope.lab.experiments.variants import listed, on_equal_evaluations, variants_of

USUAL_SEEDS = 10
# The table shows the first of each that the runs have.
HEADLINES = (
    ("train_error", "quantization_error", "best_ever"),
    ("test_error", "test_quantization_error", "topographic_error"),
    ("test_accuracy", "train_accuracy", "test_rmse", "train_rmse"),
)


class Spread(NamedTuple):
    """Half of the runs lie between `low` and `high`. Infinite where lost runs take that place."""

    low: Any
    median: Any
    high: Any


class Sweep(Experiment):
    repeat_name = "seed"

    def __init__(
        self,
        learner: Learner | Sequence[Learner],
        subject: Any,
        vary: Mapping[str, Iterable[Any]] | None = None,
        seeds: int | Iterable[int] = USUAL_SEEDS,
        **options: Any,
    ):
        variants = on_equal_evaluations(variants_of(listed(learner), vary, options), listed(learner), vary or ())
        super().__init__(variants, Material(subject), [(seed, None) for seed in _seeds(seeds)])

    @property
    def has_target(self) -> bool:
        return any(map(self._has_target, range(len(self.variants))))

    def _has_target(self, variant: int) -> bool:
        learner = self.learners[variant]
        return learner.stops_by_itself or getattr(learner, "target_value", None) is not None

    @property
    def headlines(self) -> list[str]:
        names = self.metric_names
        found = [next((name for name in group if name in names), None) for group in HEADLINES]
        mixed = "quantization_error" in names and not all("train_error" in trial.metrics for trial in self.runs)
        if mixed:
            found.append("quantization_error")
        return list(dict.fromkeys(filter(None, found)))

    def finals(self, variant: int, metric: str) -> Floats:
        """Each run's last value; NaN if this variant has no such metric."""
        return np.array([self._final(trial, metric) for trial in self.runs_of(variant)])

    def spread(self, variant: int, metric: str) -> Spread:
        return _spread(self.finals(variant, metric))

    def band(self, variant: int, metric: str) -> tuple[Floats, Spread]:
        """Along the curve. A run that has stopped holds its last value."""
        trials = [trial for trial in self.runs_of(variant) if metric in trial.curve or trial.status == "failed"]
        if not any(trial.curve for trial in trials):
            return np.empty(0), Spread(*np.empty((3, 0)))
        lengths = max((trial.curve["length"] for trial in trials if trial.curve), key=lambda own: own[-1])
        lengths = np.union1d(lengths, [max(lengths[-1], self._planned(variant))])
        values = np.full((len(trials), len(lengths)), self._worst(metric))
        for row, trial in zip(values, trials, strict=True):
            if trial.curve:
                seen = lengths <= trial.length if trial.status in LOST else slice(None)
                row[seen] = trial.curve[metric][np.searchsorted(trial.curve["length"], lengths[seen], "right") - 1]
        return lengths, _spread(values)

    def success_rate(self, variant: int) -> float | None:
        trials = self.runs_of(variant)
        if not trials or not self._has_target(variant):
            return None
        return sum(trial.status == "converged" for trial in trials) / len(trials)

    def time_to_target(self, variant: int) -> float | None:
        """The median of the runs that reached it."""
        lengths = [trial.length for trial in self.runs_of(variant) if trial.status == "converged"]
        return float(np.median(lengths)) if lengths else None

    @property
    def summary(self) -> list[dict[str, Any]]:
        entries = []
        for number, variant in enumerate(self.variants):
            trials = self.runs_of(number)
            spreads = {name: self.spread(number, name) for name in dict.fromkeys(n for t in trials for n in t.metrics)}
            entries.append(
                {
                    "settings": variant.settings,
                    "runs": len(trials),
                    **{status: sum(trial.status == status for trial in trials) for status in ("converged", *LOST)},
                    "success_rate": self.success_rate(number),
                    "time_to_target": self.time_to_target(number),
                    "median": {name: _finite(own.median) for name, own in spreads.items()},
                    "quartiles": {name: [_finite(own.low), _finite(own.high)] for name, own in spreads.items()},
                }
            )
        return entries

    def table(self) -> Table:
        rows, headlines, has_target = [], self.headlines, self.has_target
        for number in range(len(self.variants)):
            trials = self.runs_of(number)
            row = self._row_heading(number)
            row.setdefault(self.length_name, self._planned(number) or None)
            row |= {"runs": len(trials), "diverged": sum(trial.status in LOST for trial in trials)}
            if has_target:
                row |= {"success rate": self.success_rate(number)}
                row |= {f"{self.length_name} to target": self.time_to_target(number)}
            for place, metric in enumerate(headlines):
                low, median, high = (_cell(value) for value in self.spread(number, metric))
                row |= {f"median {metric.replace('_', ' ')}": median}
                if place == 0:
                    row |= {"lower quartile": low, "upper quartile": high}
            rows.append(row)
        return [list(rows[0]), *(list(row.values()) for row in rows)]

    def as_json(self) -> dict[str, Any]:
        keys = ("settings", "seed", "status", "metrics")
        runs = [{key: getattr(trial, key) for key in keys} | {self.length_name: trial.length} for trial in self.runs]
        return {"runs": runs, "summary": self.summary, "planned": len(self.jobs)}

    def _planned(self, variant: int) -> int:
        return getattr(self.learners[variant], self.length_name) or 0

    def _final(self, trial: Trial, metric: str) -> float:
        return self._worst(metric) if trial.status in LOST else trial.metrics.get(metric, np.nan)

    def _worst(self, metric: str) -> float:
        return -np.inf if self.higher_is_better(metric) else np.inf


def _seeds(seeds: int | Iterable[int]) -> list[int]:
    if isinstance(seeds, Integral):
        seeds = range(1, 1 + checked_count("seeds", seeds))
    if isinstance(seeds, str) or not isinstance(seeds, Iterable):
        raise InputError(f"seeds must be a count or a list of seeds, not {quoted(seeds)}.")
    if isinstance(seeds, range):
        limits.check(
            "The experiment", seeds.stop - seeds.start if seeds.step == 1 else len(seeds), "seeds", limits.RUNS
        )
    if not (checked := [checked_count("A seed", seed) for seed in seeds]):
        raise InputError("A sweep needs at least one seed.")
    return checked


def _spread(values: Floats) -> Spread:
    """Down the first axis. The quartiles are values that occur, since none lies between a number and infinity."""
    if not len(values):
        return Spread(np.nan, np.nan, np.nan)
    ranked, last = np.sort(values, axis=0), len(values) - 1
    return Spread(ranked[last // 4], ranked[last // 2] / 2 + ranked[(last + 1) // 2] / 2, ranked[last - last // 4])


def _finite(value: float) -> float | None:
    return float(value) if np.isfinite(value) else None


def _cell(value: float) -> float | str | None:
    return "diverged" if np.isinf(value) else _finite(value)
