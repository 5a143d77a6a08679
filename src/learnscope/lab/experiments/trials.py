"""One run of an experiment: what a worker is given, and what it gives back."""

from dataclasses import dataclass, field
from time import monotonic
from typing import Any, Protocol

import numpy as np

from learnscope.core.arrays import Floats, Ints
from learnscope.core.capabilities import Competes, HasPopulation, Predicts
from learnscope.core.errors import InputError
from learnscope.core.learner import Learner
from learnscope.data.dataset import Dataset
from learnscope.lab.driver import SLICE_SECONDS
from learnscope.lab.run import Run

CURVES = ("train_error", "test_error", "train_accuracy", "test_accuracy", "quantization_error", "best_ever")
LOST = ("diverged", "failed")
LISTENING_SECONDS = 0.1  # between two looks at the flag, which may be on another machine


class Flag(Protocol):
    def is_set(self) -> bool: ...


@dataclass(frozen=True, eq=False)
class Variant:
    """One of the things that are compared."""

    settings: dict[str, Any]  # those that tell it from the others; "model" if several are compared
    learner: Learner
    options: dict[str, Any]  # of `Run`


@dataclass(frozen=True, eq=False)
class Job:
    number: int
    variant: Variant
    seed: int
    fold: int | None = None


@dataclass(frozen=True, eq=False)
class Material:
    """What all the jobs of an experiment share."""

    subject: Any
    folds: Ints | None = None  # each row's

    def start(self, job: Job) -> Run:
        subject, options = self.subject, job.variant.options
        if self.folds is not None:
            subject, options = (
                subject.take(self.folds != job.fold),
                options | {"test": subject.take(self.folds == job.fold)},
            )
        return Run(job.variant.learner, subject, seed=job.seed, **options)


@dataclass(frozen=True, eq=False)
class Trial:
    """A run that has ended."""

    number: int = field(repr=False)
    settings: dict[str, Any]
    seed: int
    fold: int | None
    status: str  # as of `Run`, or "failed" if it could not start from this seed
    metrics: dict[str, float] = field(default_factory=dict)
    length: int = 0  # in epochs, or for a population in evaluations
    steps: int = field(default=0, repr=False)
    curve: dict[str, Floats] = field(default_factory=dict, repr=False)  # some metrics, under "length"
    confusion: Ints | None = field(default=None, repr=False)
    trouble: str = field(default="", repr=False)


def conduct(job: Job, material: Material, cancelled: Flag) -> Trial | None:
    """Returns nothing if it is cancelled."""
    identity = (job.number, job.variant.settings, job.seed, job.fold)
    try:
        run = material.start(job)
    except InputError as error:
        return Trial(*identity, "failed", trouble=str(error))
    listened = monotonic()
    while run.status == "running":
        run.play(SLICE_SECONDS, run.steps_left)
        if monotonic() > listened + LISTENING_SECONDS:
            if cancelled.is_set():
                return None
            listened = monotonic()
    metrics, history, evolves = run.metrics, run.curve, isinstance(run.learner, HasPopulation)
    length = run.evaluations if evolves else run.epoch
    history["length"] = history["evaluations" if evolves else "epoch"]
    last = {} if run.divergence else metrics | {"length": length}  # the last numbers before a divergence mean nothing
    curve = {
        name: np.append(history[name], last.get(name, ()))
        for name in (*CURVES, "length")
        if name in history and (name in last or not last)
    }
    confusion = None
    if not evolves and len(run.problem.test):
        metrics, confusion = metrics | _held_out_distance(run), _confusion(run, run.problem.test)
    return Trial(*identity, run.status, metrics, length, run.steps, curve, confusion, run.divergence or "")


def _held_out_distance(run: Run) -> dict[str, float]:
    """A Kohonen network or a map has no answers to test, only how near its units lie to rows that it has not seen."""
    if not isinstance(run.learner, Competes) or isinstance(run.learner, Predicts):
        return {}
    state, problem = run.moment().state, run.problem
    nearest = run.learner.prototypes(state, problem).points[run.learner.winners(state, problem, problem.test.inputs)]
    return {"test_quantization_error": float(np.linalg.norm(problem.test_rows.inputs - nearest, axis=1).mean())}


def _confusion(run: Run, test: Dataset) -> Ints | None:
    if not isinstance(run.learner, Predicts) or not test.classes:
        return None
    return test.confusion(run.learner.respond(run.moment().state, run.problem, test.inputs).labels)
