"""A starting experiment, and which of its controls are open."""

import math
from contextlib import suppress
from functools import cached_property
from hashlib import sha256
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from learnscope.core import limits
from learnscope.core.capabilities import HasWeights
from learnscope.core.errors import InputError, unknown
from learnscope.core.learner import Learner
from learnscope.core.memory import remembered
from learnscope.data.dataset import Dataset
from learnscope.data.generators import SOURCES, Recipe, dataset
from learnscope.data.prepared import Preparation, Prepared
from learnscope.data.reading import interpret, interpret_test, parse_table
from learnscope.evolution.objectives import Objective, objective
from learnscope.lab.experiments.experiment import Experiment
from learnscope.lab.learners import LEARNERS, NETWORKS, SCHEMES
from learnscope.lab.on_paper import AS_ON_PAPER, PLAIN_SETTINGS
from learnscope.lab.run import Run
from learnscope.lessons.parts import MOST_CELLS, ONE_OR_MANY, Name, Part
from learnscope.views.panels import PANELS
from learnscope.views.pictures import VIEWS

# What `open` may name beside single settings and options.
CONTROLS = {
    "all": "Everything",
    "settings": "Every setting of the model",
    "model": "The model or scheme",
    "data": "The data set or objective, its recipe, and how it is split and scaled",
    "seed": "The seed, New weights and New start",
    "weights": "Typing weights, and dragging lines or centres",
    "individuals": "Typing a population, and placing individuals",
    "matings": "Choosing a mating's parents, cuts and mutations",
    "drawing": "Drawing samples",
    "polygons": "Draw region and Hole",
    "by_hand": "The By hand switch",
}
VIEW_NAMES = [*(name for name, view in (*VIEWS.items(), *PANELS.items()) if view.title), "steps"]
_OF_NETWORKS = ("data", "recipe", "rows", "test_rows", "target", "task", "options", "weights")
_OF_SCHEMES = ("objective", "bounds", "dimensions", "maximize", "population")


class Stage(Part):
    model: Name
    seed: int = Field(1, ge=0, lt=2**63)
    settings: dict[str, Any] = Field(default_factory=dict)

    data: Name | None = None  # a built-in data set
    recipe: dict[str, Any] = Field(default_factory=dict)
    rows: str | None = None  # or a table, as in a data file
    test_rows: str | None = None
    target: Annotated[tuple[str | int, ...], ONE_OR_MANY] | None = None
    task: Literal["classification", "regression"] | None = None
    options: dict[str, Any] = Field(default_factory=dict)
    weights: list[Any] | None = None  # as `Run.weights` has them

    objective: str | None = None
    bounds: list[Any] | None = None
    dimensions: int | None = None
    maximize: bool | None = None
    population: list[Any] | None = None  # points, or strings of bits

    by_hand: bool = False
    views: Annotated[tuple[Name, ...], ONE_OR_MANY] = ()  # switched on beside the usual ones
    open: Annotated[tuple[Name, ...], ONE_OR_MANY] = ()

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        if self.model not in LEARNERS:
            raise unknown("model", self.model, LEARNERS)
        tables = ((LEARNERS[self.model], self.settings), (Recipe, self.recipe), (Preparation, self.options))
        for kind, table in tables:
            for name in table:
                kind.declaration(name)
        foreign = _OF_NETWORKS if self.evolves else _OF_SCHEMES
        if stray := [key for key in foreign if getattr(self, key) not in (None, {})]:
            raise InputError(f"{stray[0]} does not apply to the model {self.model}.")
        if self.evolves and self.objective is None:
            raise InputError("A genetic algorithm needs an objective.")
        if not self.evolves:
            self._check_data()
        self.learner()
        controls = [*CONTROLS, *self.setting_names, *(() if self.evolves else Preparation.model_fields)]
        for noun, given, known in (("view", self.views, VIEW_NAMES), ("control", self.open, controls)):
            if strange := [name for name in given if name not in known]:
                raise unknown(noun, strange[0], known)
        return self

    def _check_data(self) -> None:
        if (self.data is None) == (self.rows is None):
            raise InputError("A network needs either data, the name of a built-in set, or rows, a table.")
        if self.data is not None and self.data not in SOURCES:
            raise unknown("data set", self.data, SOURCES)
        if self.data is not None and (self.test_rows or self.target or self.task):
            raise InputError("test_rows, target and task go with rows, not with a built-in data set.")
        if self.rows is not None and self.recipe:
            raise InputError("A recipe goes with a built-in data set, not with rows.")
        limits.check("The recipe", Recipe(**self.recipe).size, "points", MOST_CELLS // 10)
        Preparation(**self.options)

    @property
    def evolves(self) -> bool:
        return self.model in SCHEMES

    @property
    def models(self) -> list[str]:
        """Those that a student may use."""
        return list(SCHEMES if self.evolves else NETWORKS) if self.is_open("model") else [self.model]

    @property
    def setting_names(self) -> list[str]:
        return list(dict.fromkeys(name for model in self.models for name in LEARNERS[model].model_fields))

    @property
    def takes_any_subject(self) -> bool:
        return self.is_open("data") or self.is_open("drawing")

    def is_open(self, control: str) -> bool:
        """One of `CONTROLS`, or the name of a setting or an option."""
        openers = {control, "all"}
        if control in Preparation.model_fields:
            openers.add("data")
        elif control not in CONTROLS:
            openers.add("settings")
        return not openers.isdisjoint(self.open)

    def settings_for(self, model: str) -> dict[str, Any]:
        """All that the lesson sets. Another model gets those that it can take."""
        kind = LEARNERS[model]
        settings = {name: value for name, value in PLAIN_SETTINGS.items() if self.by_hand and name in kind.model_fields}
        if model != self.model:
            for name, value in self.settings.items():
                with suppress(InputError):
                    kind(**settings | {name: value})
                    settings[name] = value
            return settings
        if self.population:
            settings["population"] = len(self.population)
        if self.weights is not None and isinstance(network := kind(**settings | self.settings), HasWeights):
            return settings | self.settings | network.settings_to_keep_weights()
        return settings | self.settings

    def learner(self, model: str | None = None) -> Learner:
        return LEARNERS[model or self.model](**self.settings_for(model or self.model))

    @cached_property
    def subject(self) -> Any:
        """A `Dataset` or an `Objective`."""
        if self.objective is not None:
            return objective(self.objective, bounds=self.bounds, dimensions=self.dimensions, maximize=self.maximize)
        if self.rows is None:
            return dataset(str(self.data), **self.recipe)
        return interpret(parse_table(self.rows.encode("utf-8-sig")), "The lesson's data", self.target, task=self.task)

    @cached_property
    def test(self) -> Dataset | None:
        if self.test_rows is None:
            return None
        return interpret_test(parse_table(self.test_rows.encode("utf-8-sig")), "test", self.subject, self.target, ())

    @property
    def run_options(self) -> dict[str, Any]:
        """Those of `Run`, without `test`. The test rows are the lesson's, whatever seed a student draws."""
        if self.evolves:
            return {}
        return {"split_seed": self.seed} | self.options | (AS_ON_PAPER if self.by_hand else {})

    def posed(self, learner: Learner, **options: Any) -> tuple[Learner, Any]:
        """A learner before this stage's data or objective."""
        return learner.pose(self.subject, self.seed, **self._all_options | options)

    def start(self, seed: int | None = None, model: str | None = None, **settings: Any) -> Run:
        """A fresh run. The arguments are what a student might change first."""
        learner = self.learner(model).changed(**settings)
        run = Run(learner, self.subject, seed=self.seed if seed is None else seed, **self._all_options)
        if self.weights is not None and learner.name == self.model:
            run.set_weights(self.weights)
        if self.population is not None:
            run.set_population(self.population)
        return run

    def try_out(self) -> Run:
        """Refuse what shows only on starting, and what is too large for a lesson."""
        learner, problem = self.posed(self.learner())
        if isinstance(learner, HasWeights):
            limits.check("The table", self.subject.inputs.size, "cells", MOST_CELLS)
            limits.check("The network", sum(map(math.prod, learner.shapes(problem))), "weights", MOST_CELLS)
        else:
            limits.check("The population", dict(learner)["population"] * problem.dimensions, "variables", MOST_CELLS)
        return self.start()

    def has_subject_of(self, problem: Any) -> bool:
        """Whether a run is on this stage's objective, or on its samples however they are split."""
        return digest(problem) in self._digests

    def was_tried_in(self, experiment: Experiment) -> bool:
        return digest(experiment.material.subject) in self._digests

    @cached_property
    def _digests(self) -> set[bytes]:
        """A map takes a curve's last column as an input, so the same samples come in several forms."""
        if self.evolves:
            return {digest(self.subject)}
        forms = (self.subject, self.subject.for_clustering(), self.posed(self.learner())[1])
        return set(map(digest, forms))

    @property
    def _all_options(self) -> dict[str, Any]:
        return self.run_options | ({} if self.test is None else {"test": self.test})


@remembered
def digest(subject: Prepared | Dataset | Objective) -> bytes:
    """The same for the same samples in any order. Single precision forgives how another machine rounds a sine."""
    if isinstance(subject, Objective):
        text = subject.formula and "".join(subject.formula.text.split())
        return repr((text, subject.low.tolist(), subject.high.tolist(), subject.maximize)).encode()
    data = subject.train.joined(subject.test) if isinstance(subject, Prepared) else subject
    with np.errstate(over="ignore"):
        table = np.column_stack([data.inputs, data.labels if data.classes else data.values]).astype(np.float32)
    return sha256(
        repr(table.shape).encode() + np.nan_to_num(table[np.lexsort(table.T)] + 0, nan=np.inf).tobytes()
    ).digest()
