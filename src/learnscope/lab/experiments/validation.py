"""Cross-validation: each variant is tested on each fold, after learning from the others."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from learnscope.core.arrays import Ints
from learnscope.core.errors import InputError, checked_count, quoted
from learnscope.core.learner import Learner
from learnscope.core.numbers import counted
from learnscope.data.dataset import Dataset
from learnscope.data.prepared import shuffled_by_class
from learnscope.lab.experiments.experiment import Experiment, Table
from learnscope.lab.experiments.trials import LOST, Material
from learnscope.lab.experiments.variants import listed, variants_of
from learnscope.lab.run import draw_seed

USUAL_FOLDS = 5
LEAVE_ONE_OUT = ("loo", "leave-one-out", "leave one out")
HEADLINES = ("test_accuracy", "test_rmse", "test_quantization_error", "train_accuracy", "train_rmse", "test_error")


class Validation(Experiment):
    """`folds`, `mean`, `std` and `confusion` are those of the first variant; `summary` has them for each."""

    repeat_name = "fold"

    def __init__(
        self,
        learner: Learner | Sequence[Learner],
        data: Dataset,
        folds: int | str = USUAL_FOLDS,
        vary: Mapping[str, Iterable[Any]] | None = None,
        seed: int | None = None,
        **options: Any,
    ):
        if not isinstance(data, Dataset):
            raise InputError(f"Cross-validation needs a data set, not {quoted(data)}.")
        if given := [name for name in ("test", "test_share", "split_seed") if name in (*options, *(vary or ()))]:
            raise InputError(f"{given[0]} does not apply to cross-validation, where the folds are the test data.")
        self.seed = draw_seed() if seed is None else checked_count("seed", seed)
        self.fold_of_row = deal_folds(data, folds, self.seed)
        repeats: list[tuple[int, int | None]] = [(self.seed, fold) for fold in range(self.fold_of_row.max() + 1)]
        super().__init__(variants_of(listed(learner), vary, options), Material(data, self.fold_of_row), repeats)

    @property
    def folds(self) -> list[dict[str, float]]:
        return [trial.metrics for trial in self.runs_of(0)]

    @property
    def mean(self) -> dict[str, float]:
        return self.mean_of(0)

    @property
    def std(self) -> dict[str, float]:
        return dict(self._entry(0)["std"])

    @property
    def confusion(self) -> Ints | None:
        return self.confusion_of(0)

    @property
    def headlines(self) -> list[str]:
        return [name for name in HEADLINES if name in self.metric_names][:3]

    def mean_of(self, variant: int) -> dict[str, float]:
        """Empty if a fold has diverged."""
        return dict(self._entry(variant)["mean"])

    def confusion_of(self, variant: int) -> Ints | None:
        """Over all folds: a row for each true class, and a column for each answer."""
        matrices = [trial.confusion for trial in self.runs_of(variant) if trial.confusion is not None]
        return np.sum(matrices, axis=0) if matrices else None

    @property
    def summary(self) -> list[dict[str, Any]]:
        return [self._entry(variant) for variant in range(len(self.variants))]

    def table(self) -> Table:
        rows, headlines = [], self.headlines
        for number, entry in enumerate(self.summary):
            row = self._row_heading(number) | {"folds": len(entry["folds"]), "diverged": entry["diverged"]}
            if "test_rmse" in headlines:
                row["pooled test rmse"] = entry["pooled_rmse"]
            for metric in headlines:
                name = metric.replace("_", " ")
                row |= {
                    f"mean {name}": entry["mean"].get(metric, "diverged" if entry["diverged"] else None),
                    f"sd {name}": entry["std"].get(metric),
                }
            rows.append(row)
        return [list(rows[0]), *(list(row.values()) for row in rows)]

    def as_json(self) -> dict[str, Any]:
        summary, classes = self.summary, self.material.subject.classes
        first = {key: summary[0][key] for key in ("folds", "mean", "std", "confusion")}
        return first | {"classes": classes and list(map(str, classes)), "seed": self.seed, "summary": summary}

    def _entry(self, variant: int) -> dict[str, Any]:
        trials, confusion = self.runs_of(variant), self.confusion_of(variant)
        lost = sum(trial.status in LOST for trial in trials)
        names = dict.fromkeys(name for trial in trials for name in trial.metrics if not lost)
        columns = {name: [trial.metrics[name] for trial in trials if name in trial.metrics] for name in names}
        errors, sizes = columns.get("test_rmse"), np.bincount(self.fold_of_row)[[trial.fold or 0 for trial in trials]]
        return {
            "settings": self.variants[variant].settings,
            "folds": [trial.metrics for trial in trials],
            "diverged": lost,
            "mean": {name: float(np.mean(own)) for name, own in columns.items()},
            "std": {name: float(np.std(own, ddof=1)) for name, own in columns.items() if len(own) > 1},
            "pooled_rmse": float(np.average(np.square(errors), weights=sizes) ** 0.5) if errors else None,
            "confusion": None if confusion is None else confusion.tolist(),
        }


def deal_folds(data: Dataset, folds: int | str, seed: int) -> Ints:
    """Each row's fold. The rows of each class are shuffled and dealt round like cards."""
    if isinstance(folds, str):
        text = folds.strip().lower()
        if text not in LEAVE_ONE_OUT and not (text.isdecimal() and len(text) < 20):
            raise InputError(f"folds must be a whole number, or loo for leave-one-out, not {quoted(folds)}.")
        folds = len(data) if text in LEAVE_ONE_OUT else int(text)
    if not 2 <= checked_count("folds", folds) <= len(data):
        raise InputError(f"folds must be from 2 to the number of rows, {len(data):,}, not {folds:,}.")
    if data.classes:
        sizes = np.bincount(data.labels)
        rarest, needed = int(np.where(sizes, sizes, len(data)).argmin()), 2 if folds == len(data) else folds
        if sizes[rarest] < needed:
            advice = f"use at most {sizes[rarest]} folds, or leave-one-out" if sizes[rarest] > 1 else "leave it out"
            cause = "so it cannot be both learned and tested" if sizes[rarest] == 1 else f"fewer than the {folds} folds"
            raise InputError(
                f"The class {quoted(data.classes[rarest])} has {counted(sizes[rarest], 'row')}, {cause}; {advice}."
            )
    if folds == len(data):
        return np.arange(folds)
    fold_of_row = np.empty(len(data), np.int64)
    fold_of_row[shuffled_by_class(data, seed)] = np.arange(len(data)) % folds
    return fold_of_row
