"""A lesson from the experiment on screen."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from learnscope.core.capabilities import HasWeights
from learnscope.core.errors import InputError
from learnscope.core.learner import Moment
from learnscope.core.settings import unusual
from learnscope.data.generators import Recipe, dataset
from learnscope.data.prepared import Prepared
from learnscope.data.writing import dataset_csv
from learnscope.evolution.objectives import Objective
from learnscope.lab.on_paper import PLAIN_SETTINGS
from learnscope.lab.run import Run
from learnscope.lessons.files import parse, to_text
from learnscope.lessons.lesson import Goal, Lesson, Prediction
from learnscope.lessons.measurements import MEASUREMENTS, Work
from learnscope.lessons.stages import VIEW_NAMES

SUGGESTED = ("test_accuracy", "train_accuracy", "test_rmse", "train_rmse", "quantization_error", "dead_units")


def from_run(
    run: Run,
    *,
    title: str,
    goals: Iterable[Goal | Mapping[str, Any]],
    explanation: str = "",
    summary: str = "",
    afterwards: str = "",
    prediction: Prediction | Mapping[str, Any] | None = None,
    open: Iterable[str] = ("settings", "seed"),
    views: Iterable[str] = (),
    by_hand: bool = False,
    generated: tuple[str, Recipe] | None = None,
) -> Lesson:
    """It starts where Restart leads. Goals and the prediction may be given with the keys of the file.

    `generated` is the built-in data set that the samples came from. Without it they are written into the lesson.
    """
    start = run.restarted()
    plain = {name: value for name, value in start.learner if by_hand and name in PLAIN_SETTINGS}
    stage = {"model": start.learner.name, "seed": run.seed, "settings": unusual(start.learner) | plain}
    if isinstance(start.learner, HasWeights):
        stage |= _samples(start.problem, run.seed, generated)
        if not start.is_untouched:
            stage["weights"] = [np.asarray(own).tolist() for own in start.weights]
    else:
        stage |= _objective(start.problem)
        if not start.is_untouched:
            stage["population"] = start.population.tolist()
    stage |= {"by_hand": by_hand, "views": sorted(set(views) & set(VIEW_NAMES)), "open": list(open)}
    texts = {"title": title, "summary": summary, "explanation": explanation, "afterwards": afterwards}
    return parse(to_text(Lesson.of(texts | {"start": stage, "predict": prediction, "goal": list(goals)})))


def suggested_checks(moment: Moment) -> list[str]:
    """Round figures that this moment just reaches, the most telling first."""
    work, problem = Work(moment), moment.problem
    if isinstance(problem, Objective):
        aims = {"best": problem.maximize} | ({"optima_held": True} if len(problem.optima) > 1 else {})
    else:
        aims = {name: name.endswith("accuracy") for name in SUGGESTED}
    found = ((name, MEASUREMENTS[name].read(work), higher) for name, higher in aims.items())
    return [
        f"{name} {'>=' if higher else '<='} {_rounded(value, down=higher):g}"
        for name, value, higher in found
        if value is not None
    ]


def _rounded(value: float, down: bool) -> float:
    """To two digits."""
    unit = 10.0 ** (math.floor(math.log10(max(abs(value), 1e-9))) - 1)
    return (math.floor if down else math.ceil)(round(value / unit, 12)) * unit


def _objective(own: Objective) -> dict[str, Any]:
    if own.formula is None:
        raise InputError("A lesson's objective must be a built-in one or a formula.")
    pairs = np.column_stack([own.low, own.high]).tolist()
    bounds = pairs[0] if all(pair == pairs[0] for pair in pairs) else pairs
    return {"objective": own.name, "bounds": bounds, "dimensions": own.dimensions, "maximize": own.maximize}


def _samples(problem: Prepared, seed: int, generated: tuple[str, Recipe] | None) -> dict[str, Any]:
    options, train = unusual(problem.options), problem.train
    if generated and _is_split_of(problem, seed, *generated):
        return {"data": generated[0], "recipe": unusual(generated[1]), "options": options}
    return {
        "rows": dataset_csv(train),
        "test_rows": dataset_csv(problem.test) if len(problem.test) else None,
        "target": train.target_names or "none",
        "task": train.task,
        "options": {name: value for name, value in options.items() if name not in ("test_share", "split_seed")},
    }


def _is_split_of(problem: Prepared, seed: int, name: str, recipe: Recipe) -> bool:
    """Points may have been drawn since."""
    try:
        fresh = problem.with_samples(dataset(name, **dict(recipe)), None, seed)
    except InputError:
        return False
    return dataset_csv(fresh.train.joined(fresh.test)) == dataset_csv(problem.train.joined(problem.test))
