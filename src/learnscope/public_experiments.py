"""`ls.sweep` and `ls.validate`."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from learnscope.core.disk import writable, write_atomically
from learnscope.core.errors import checked_index
from learnscope.core.learner import Learner
from learnscope.core.numbers import aligned
from learnscope.data.dataset import Dataset
from learnscope.export.experiments import exporter, table_html
from learnscope.lab.experiments import sweep as sweeps
from learnscope.lab.experiments import validation
from learnscope.lab.experiments.experiment import Experiment
from learnscope.lab.experiments.trials import Trial
from learnscope.public import Run, published
from learnscope.views.experiments import Angle, readable


class _Results(Experiment):
    def open(self, run: Trial | int) -> Run:
        return published(super().open(run))

    def export(
        self, path: str | os.PathLike[str], *, view: str | None = None, metric: str | None = None, variant: int = 0
    ) -> None:
        """A png, svg or pdf of the "curves", "heat map" or "runs"; or a CSV file of the "runs" or the "summary"."""
        target, angle = writable(path), Angle(metric, checked_index("variant", variant, len(self.variants)))
        write_atomically(target, exporter(Path(path).suffix, view)(self, angle))

    def __repr__(self) -> str:
        return aligned(readable(self.table()))

    def _repr_html_(self) -> str:
        return table_html(self)


class Sweep(_Results, sweeps.Sweep):
    """The results of `ls.sweep`."""


class Validation(_Results, validation.Validation):
    """The results of `ls.validate`."""


def sweep(
    learner: Learner | Sequence[Learner],
    subject: Any,
    *,
    vary: Mapping[str, Iterable[Any]] | None = None,
    seeds: int | Iterable[int] = sweeps.USUAL_SEEDS,
    jobs: int | None = None,
    cluster: str | None = None,
    wait: bool = True,
    **options: Any,
) -> Sweep:
    """Run each learner with every combination of the values in `vary`, from the seeds 1, 2, 3 and so on.

    `options` are those of `Run`. Without `wait` it goes on in the background.
    """
    started = Sweep(learner, subject, vary, seeds, **options).start(jobs, cluster)
    return started.finish() if wait else started


def validate(
    learner: Learner | Sequence[Learner],
    data: Dataset,
    *,
    folds: int | str = validation.USUAL_FOLDS,
    vary: Mapping[str, Iterable[Any]] | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    cluster: str | None = None,
    wait: bool = True,
    **options: Any,
) -> Validation:
    """Cross-validate one network or several on the same folds; "loo" leaves out one row at a time."""
    started = Validation(learner, data, folds, vary, seed, **options).start(jobs, cluster)
    return started.finish() if wait else started
