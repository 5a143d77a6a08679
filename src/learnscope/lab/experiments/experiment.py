"""What sweeps and cross-validation share: jobs that are done in the background, and their results so far."""

import threading
import warnings
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any, Self

from learnscope.core import limits
from learnscope.core.errors import InputError, checked_count, checked_index
from learnscope.core.numbers import as_typed
from learnscope.data.writing import as_csv
from learnscope.evolution.objectives import Objective
from learnscope.lab.experiments import workers
from learnscope.lab.experiments.trials import Job, Material, Trial, Variant
from learnscope.lab.experiments.variants import label
from learnscope.lab.learners import LEARNERS
from learnscope.lab.run import Run

Table = list[list[Any]]  # its first row holds the headings; None is an empty cell
VALUES = ("best_ever", "best", "mean", "worst", "worst_ever", "online", "offline")  # metrics that are the objective's


class Experiment(ABC):
    """Its results can be read at any time, from any thread."""

    repeat_name: str  # what tells one variant's runs apart

    def __init__(self, variants: list[Variant], material: Material, repeats: list[tuple[int, int | None]]):
        """Each repeat is a seed and a fold. Bad settings are refused here, before any time is spent."""
        limits.check("The experiment", len(variants) * len(repeats), "runs", limits.RUNS)
        self.variants, self.material, self._repeats = variants, material, len(repeats)
        # Every variant gets its first run before any gets its second, so a part of the results is a fair picture.
        self.jobs = [
            Job(place * len(repeats) + turn, variant, *repeat)
            for turn, repeat in enumerate(repeats)
            for place, variant in enumerate(variants)
        ]
        self.learners = [v.learner.pose(material.subject, repeats[0][0], **v.options)[0] for v in variants]
        self.is_cancelled = False
        self.error: BaseException | None = None
        self._trials: dict[int, Trial] = {}
        self._workers: workers.Workers | None = None
        self._ended = threading.Event()

    @property
    @abstractmethod
    def summary(self) -> list[dict[str, Any]]:
        """An entry for each variant."""

    @property
    @abstractmethod
    def headlines(self) -> list[str]:
        """The metrics that matter most."""

    @abstractmethod
    def table(self) -> Table:
        """The summary as people read it."""

    @abstractmethod
    def as_json(self) -> dict[str, Any]: ...

    # Doing it

    def start(self, jobs: int | None = None, cluster: str | None = None, in_processes: bool = False) -> Self:
        """Returns at once."""
        if jobs is not None and not 1 <= checked_count("jobs", jobs) <= limits.JOBS:
            raise InputError(f"jobs must be from 1 to {limits.JOBS}, not {jobs}.")
        if cluster is not None:
            self._workers = workers.Cluster(cluster)
        elif in_processes or self._runs_python:
            self._workers = workers.Processes(jobs)
        else:
            self._workers = workers.Threads(jobs)
        threading.Thread(target=self._collect, args=(self._workers,), daemon=True).start()
        return self

    def wait(self, seconds: float | None = None) -> bool:
        """Returns whether it has ended."""
        if self._ended.wait(seconds) and self.error:
            raise self.error
        return self.is_done

    def finish(self) -> Self:
        """Wait for the end. Ctrl-C cancels the rest, and keeps what has finished."""
        try:
            while not self.wait(0.2):  # Windows notices Ctrl-C only between waits
                pass
        except KeyboardInterrupt:
            self.cancel()
            self.wait()
            warnings.warn(
                f"Interrupted after {self.finished:,} of {len(self.jobs):,} runs, which are kept.", stacklevel=3
            )
        return self

    def cancel(self) -> None:
        if self._workers and not self.is_done:
            self.is_cancelled = True
            self._workers.cancel()

    @property
    def is_done(self) -> bool:
        return self._ended.is_set()

    @property
    def finished(self) -> int:
        """How many runs have."""
        return len(self._trials)

    @property
    def _runs_python(self) -> bool:
        subject = self.material.subject
        is_function = isinstance(subject, Objective) and subject.formula is None
        return is_function or any(type(own.learner) not in LEARNERS.values() for own in self.variants)

    def _collect(self, crew: workers.Workers) -> None:
        try:
            for trial in filter(None, crew.results(self.jobs, self.material)):
                self._trials[trial.number] = trial
        except BaseException as error:
            self.error = error
            crew.cancel()
        finally:
            self._ended.set()

    # Its results

    @property
    def runs(self) -> list[Trial]:
        """Those that have ended, variant by variant."""
        return [trial for _, trial in sorted(self._trials.copy().items())]

    def runs_of(self, variant: int) -> list[Trial]:
        numbers = range(variant * self._repeats, (variant + 1) * self._repeats)
        return [trial for trial in map(self._trials.get, numbers) if trial]

    def job_of(self, trial: Trial) -> Job:
        variant, turn = divmod(trial.number, self._repeats)
        return self.jobs[turn * len(self.variants) + variant]

    def open(self, run: Trial | int) -> Run:
        """One of `runs`, or its index, done again as a whole `Run`."""
        trial = run if isinstance(run, Trial) else self.runs[checked_index("run", run, self.finished)]
        return self.material.start(self.job_of(trial)).advance()

    @property
    def evolves(self) -> bool:
        return isinstance(self.material.subject, Objective)

    @property
    def length_name(self) -> str:
        return "evaluations" if self.evolves else "epochs"

    @property
    def metric_names(self) -> list[str]:
        return list(dict.fromkeys(name for trial in self.runs for name in trial.metrics))

    def higher_is_better(self, metric: str) -> bool:
        return metric.endswith("accuracy") or (metric in VALUES and self.material.subject.maximize)

    def runs_csv(self) -> str:
        """A line for each run."""
        metrics = [name for name in self.metric_names if name != self.length_name]
        header = [*self.variants[0].settings, *dict.fromkeys(("seed", self.repeat_name)), "status", self.length_name]
        return as_csv([*header, *metrics], self._lines(metrics))

    def table_csv(self) -> str:
        header, *rows = self.table()
        return as_csv(header, rows)

    def _lines(self, metrics: list[str]) -> Iterator[list[Any]]:
        for trial in self.runs:
            identity = [
                *map(as_typed, trial.settings.values()),
                trial.seed,
                *([] if trial.fold is None else [trial.fold + 1]),
            ]
            yield [*identity, trial.status, trial.length, *map(trial.metrics.get, metrics)]

    def name_of(self, variant: int) -> str:
        return label(self.variants[variant].settings, with_names=True) or self.learners[variant].name

    def _row_heading(self, variant: int) -> dict[str, Any]:
        settings = self.variants[variant].settings or {"model": self.learners[variant].name}
        return {name.replace("_", " "): as_typed(value) for name, value in settings.items()}
