"""What the lab notes beside a saved run, so that its controls come back as they were."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from learnscope.app.state.setups import Generated, NetworkWeights, Posed, Samples, Setup
from learnscope.data.generators import SOURCES, Recipe
from learnscope.data.prepared import Preparation, Prepared
from learnscope.evolution.objectives import Objective
from learnscope.lab.learners import LEARNERS
from learnscope.lab.run import Run


def notes_on(setup: Setup) -> dict[str, Any]:
    data = setup.source.data if isinstance(setup.source, NetworkWeights) else setup.source
    origin = {"generated": data.name, "recipe": dict(data.recipe)} if isinstance(data, Generated) else {}
    choices = {"options": setup.options, "chosen": setup.chosen, "passing": setup.passing, "by_hand": setup.by_hand}
    lesson = setup.part.origin.as_notes() if setup.part else {}
    return {"generated": None, "recipe": {}} | origin | choices | lesson


def setup_of(run: Run, notes: Any) -> Setup:
    """The run alone is enough. Notes that are missing or make no sense are done without."""
    options = dict(run.problem.options) if isinstance(run.problem, Prepared) else {}
    plain = Setup(run.learner.name, _source_of(run.problem), run.seed, options, {run.learner.name: dict(run.learner)})
    with suppress(Exception):
        return _with_notes(plain, notes)
    return plain


def _source_of(problem: Prepared | Objective) -> Samples | Posed | NetworkWeights:
    if isinstance(problem, Prepared):
        return Samples(problem.train, problem.test)
    bounds = list(zip(problem.low.tolist(), problem.high.tolist(), strict=True))
    if problem.origin is None:
        return Posed(problem.name, bounds, problem.dimensions, problem.maximize)
    data, network, score = problem.origin
    return NetworkWeights(Samples(data, data.take(np.arange(0))), getattr(network, "hidden", ()), score, bounds[0])


def _with_notes(plain: Setup, notes: dict[str, Any]) -> Setup:
    for model, settings in notes["chosen"].items():
        LEARNERS[model](**settings)
    setup = replace(plain, chosen=notes["chosen"], passing=notes["passing"], by_hand=bool(notes.get("by_hand")))
    setup.learner()
    if isinstance(plain.source, Samples):
        Preparation(**notes["options"])
        setup = replace(setup, options=notes["options"])
    if notes["generated"] not in SOURCES or isinstance(plain.source, Posed):
        return setup
    data = Generated(notes["generated"], Recipe(**notes["recipe"]))
    return replace(setup, source=replace(plain.source, data=data) if isinstance(plain.source, NetworkWeights) else data)
