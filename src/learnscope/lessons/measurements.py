"""The table of what goals can ask about. A new measurement is a function and a line here."""

from collections.abc import Callable, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np

from learnscope.core.capabilities import HasPopulation, HasPrototypes, HasWeights
from learnscope.core.learner import Moment
from learnscope.lab.diagnoses import diagnose
from learnscope.lab.experiments.experiment import Experiment
from learnscope.lab.experiments.validation import Validation

Kind = Literal["number", "share", "word", "words", "array"]

ON_THE_CLOCK = ("epoch", "generation", "steps", "status")  # a file states them, though it cannot prove them


class Work(NamedTuple):
    """What a student has to show."""

    moment: Moment
    experiments: Sequence[Experiment] = ()  # that have run to their end, on the stage's data or objective


class Measurement(NamedTuple):
    label: str
    read: Callable[[Work], Any]  # None where it does not apply
    kind: Kind = "number"
    of: Literal["networks", "evolution", "both"] = "both"
    in_result: bool = True  # it can be worked out again from stored weights or a population


def _metric(name: str) -> Callable[[Work], Any]:
    return lambda work: work.moment.metrics.get(name)


def _weights(work: Work) -> Any:
    network = work.moment.learner
    assert isinstance(network, HasWeights)
    return np.concatenate([array.ravel() for array in network.get_weights(work.moment.state)])


def _hidden(count: Callable[[Sequence[int]], int]) -> Callable[[Work], int]:
    return lambda work: count(getattr(work.moment.learner, "hidden", ()))


def _crossings(work: Work) -> int | None:
    """How often one thread of a map in the plane crosses another."""
    import shapely

    learner, moment = work.moment.learner, work.moment
    units = learner.prototypes(moment.state, moment.problem) if isinstance(learner, HasPrototypes) else None
    if units is None or units.lattice is None or units.points.shape[1] != 2 or len(units.points) > 1000:
        return None
    threads = shapely.linestrings(units.points[units.lattice.threads])
    return int(shapely.STRtree(threads).query(threads, "crosses").shape[1]) // 2


def _points(work: Work) -> Any:
    scheme = work.moment.learner
    assert isinstance(scheme, HasPopulation)
    return scheme.get_population(work.moment.state)[0]


def _on_bounds(work: Work) -> float:
    points, problem = _points(work), work.moment.problem
    return float(((points == problem.low) | (points == problem.high)).any(axis=1).mean())


def _optima_held(work: Work) -> int:
    return int(np.count_nonzero(work.moment.problem.holders(_points(work))))


def _compared(validating: bool) -> Callable[[Work], int]:
    return lambda work: max(
        (len(own.variants) for own in work.experiments if isinstance(own, Validation) == validating), default=0
    )


def _diagnoses(work: Work) -> list[str]:
    return [found.name for found in diagnose(work.moment)]


def _rounds(work: Work) -> int:
    return int(work.moment.clock.rounds)


NETWORK_METRICS: dict[str, tuple[str, Kind]] = {
    "train_accuracy": ("training accuracy", "share"),
    "test_accuracy": ("test accuracy", "share"),
    "train_error": ("training error", "number"),
    "test_error": ("test error", "number"),
    "train_rmse": ("training RMSE", "number"),
    "test_rmse": ("test RMSE", "number"),
    "quantization_error": ("quantization error", "number"),
    "topographic_error": ("topographic error", "share"),
    "dead_units": ("dead units", "number"),
}
_POPULATION_METRICS = {
    "best": "best value",
    "best_ever": "best value ever",
    "mean": "mean value",
    "worst": "worst value",
    "deviation": "deviation",
    "diversity": "diversity",
}
MEASUREMENTS = {
    **{name: Measurement(label, _metric(name), kind, "networks") for name, (label, kind) in NETWORK_METRICS.items()},
    "weights": Measurement("weights", _weights, "array", "networks"),
    "hidden_units": Measurement("hidden neurons", _hidden(sum), of="networks"),
    "hidden_layers": Measurement("hidden layers", _hidden(len), of="networks"),
    "crossings": Measurement("crossings", _crossings, of="networks"),
    **{name: Measurement(label, _metric(name), of="evolution") for name, label in _POPULATION_METRICS.items()},
    "points": Measurement("members", _points, "array", "evolution"),
    "optima_held": Measurement("optima held", _optima_held, of="evolution"),
    "on_bounds": Measurement("members on the bounds", _on_bounds, "share", "evolution"),
    "model": Measurement("model", lambda work: work.moment.learner.name, "word"),
    # How a result came about is only what its file claims.
    "epoch": Measurement("epoch", _rounds, of="networks", in_result=False),
    "generation": Measurement("generation", _rounds, of="evolution", in_result=False),
    "evaluated": Measurement("evaluations", _metric("evaluations"), of="evolution", in_result=False),
    "steps": Measurement("steps", lambda work: int(work.moment.clock.step), in_result=False),
    "status": Measurement("status", lambda work: work.moment.status, "word", in_result=False),
    "diagnoses": Measurement("diagnosis", _diagnoses, "words", in_result=False),
    "validated": Measurement("variants cross-validated", _compared(True), of="networks", in_result=False),
    "swept": Measurement("variants run over many seeds", _compared(False), in_result=False),
}
