"""What the user has chosen on a bench: all that is needed to start its run."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from learnscope.core.errors import InputError
from learnscope.core.learner import Learner
from learnscope.data.dataset import Dataset
from learnscope.data.generators import Recipe, dataset
from learnscope.data.reading import interpret, interpret_test
from learnscope.data.table import Table
from learnscope.evolution.objectives import Objective, objective
from learnscope.lab.learners import LEARNERS
from learnscope.lab.neuroevolution import USUAL_BOUNDS, USUAL_HIDDEN, network_objective
from learnscope.lab.on_paper import AS_ON_PAPER, PLAIN_SETTINGS
from learnscope.lab.run import Run
from learnscope.networks.mlp import MLP
from learnscope.networks.supervised import Answering

if TYPE_CHECKING:
    from learnscope.app.state.study import Part

FIRST_TEST_SHARE = 0.2
FEW_ROWS = 20


@dataclass(frozen=True)
class Generated:
    name: str
    recipe: Recipe = field(default_factory=Recipe)

    @cached_property
    def subject(self) -> Dataset:
        return dataset(self.name, **dict(self.recipe))


@dataclass(frozen=True)
class LoadedFile:
    name: str
    table: Table
    target: tuple[Any, ...] | None = None  # columns from 1, or "none"
    task: str | None = None
    ignore: tuple[int, ...] = ()
    test_file: tuple[str, Table] | None = None

    @cached_property
    def subject(self) -> Dataset:
        return interpret(self.table, self.name, self.target, self.ignore, task=self.task)

    @cached_property
    def test(self) -> Dataset | None:
        if self.test_file is None:
            return None
        name, table = self.test_file
        return interpret_test(table, name, self.subject, self.target, self.ignore)


@dataclass(frozen=True, eq=False)
class Samples:
    """Those that were drawn, or came in a saved run."""

    subject: Dataset
    test: Dataset | None  # None if a share of the subject is held back
    before: "Data | None" = None  # the last stroke

    @property
    def pooled(self) -> Dataset:
        return self.subject if self.test is None else self.subject.joined(self.test)


Data = Generated | LoadedFile | Samples


@dataclass(frozen=True)
class Posed:
    text: str  # a built-in objective's name, or a formula
    bounds: Any = None
    dimensions: int | None = None
    maximize: bool | None = None

    @cached_property
    def subject(self) -> Objective:
        return objective(self.text, bounds=self.bounds, dimensions=self.dimensions, maximize=self.maximize)


@dataclass(frozen=True)
class NetworkWeights:
    data: Data
    hidden: tuple[int, ...] | None = USUAL_HIDDEN
    score: str = "error"
    bounds: Any = USUAL_BOUNDS

    @cached_property
    def subject(self) -> Objective:
        return network_objective(self.data.subject, MLP(hidden=self.hidden), score=self.score, bounds=self.bounds)


class TypedPopulation(NamedTuple):
    settings: dict[str, Any]  # its size and genome, which every scheme then has
    points: Any


@dataclass(frozen=True)
class Setup:
    model: str
    source: Data | Posed | NetworkWeights
    seed: int
    options: dict[str, Any] = field(default_factory=dict)  # those of `Run`
    chosen: dict[str, dict[str, Any]] = field(default_factory=dict)  # each model's settings, where the user set them

    passing: dict[str, Any] = field(default_factory=dict)  # those that came with given weights, and go with them
    by_hand: bool = False
    put_away: dict[str, dict[str, Any]] = field(default_factory=dict)  # what was chosen for the PLAIN_SETTINGS before
    typed: TypedPopulation | None = None
    part: "Part | None" = None  # of the lesson that the run belongs to

    @property
    def place(self) -> tuple[str, int] | None:
        """Under which its run is kept when the part is left. A lesson that is being tried out always starts anew."""
        return None if self.part is None or self.part.study.is_trial else (self.part.study.key, self.part.number)

    def with_hand(self, by_hand: bool) -> Self:
        plain = {model: {k: own[k] for k in own if k in PLAIN_SETTINGS} for model, own in self.chosen.items()}
        chosen = {
            model: {k: own[k] for k in own if k not in PLAIN_SETTINGS} | self.put_away.get(model, {})
            for model, own in self.chosen.items()
        }
        return replace(self, by_hand=by_hand, chosen=chosen, put_away=plain if by_hand else {}, typed=None)

    def with_settings(self, **settings: Any) -> Self:
        passing = {name: settings.pop(name, value) for name, value in self.passing.items()}
        chosen = self.chosen | {self.model: self.chosen.get(self.model, {}) | settings}
        typed = None if settings.keys() & {"population", "genome", "bits", "start_population"} else self.typed
        return replace(self, passing=passing, chosen=chosen, typed=typed)

    def without_settings(self) -> Self:
        return replace(self, passing={}, chosen=self.chosen | {self.model: {}})

    def with_model(self, model: str) -> Self:
        setup = replace(self, model=model, passing={})
        return replace(setup.with_settings(**self.typed.settings), typed=self.typed) if self.typed else setup

    def with_data(self, source: Data) -> Self:
        """Nothing is held back from a table so small that every row matters, such as a truth table."""
        small, was_small = (isinstance(s.subject, Dataset) and len(s.subject) < FEW_ROWS for s in (source, self.source))
        revised = small != was_small or isinstance(self.source, Samples)
        share = {"test_share": 0.0 if small else FIRST_TEST_SHARE} if revised else {}
        options = self.options | share
        if type(source) is not type(self.source):  # what suited generated points need not suit a file
            options = {name: value for name, value in options.items() if not name.startswith("scaling")}
        setup = replace(self, source=source, options=options)
        if source.subject.task is None and issubclass(LEARNERS[self.model], Answering):
            return setup.with_model("som")
        return setup.with_model("rbf") if source.subject.task == "regression" and self.model == "lvq" else setup

    def with_option(self, name: str, value: Any) -> Self:
        """Samples that came already split are pooled for a new test share."""
        setup = replace(self, options=self.options | {name: value})
        if name != "test_share" or not isinstance(self.source, Samples) or self.source.test is None:
            return setup
        fixed = {"split_seed": self.seed} if setup.options.get("split_seed") is None else {}
        return replace(setup, source=Samples(self.source.pooled, None), options=setup.options | fixed)

    def learner(self) -> Learner:
        kind = LEARNERS[self.model]
        plain = {name: value for name, value in PLAIN_SETTINGS.items() if self.by_hand and name in kind.model_fields}
        return kind(**plain | self.chosen.get(self.model, {}) | self.passing)

    def start(self, weights: Any = None) -> Run:
        run = Run(self.learner(), self.source.subject, seed=self.seed, weights=weights, **self.run_options)
        with suppress(InputError):  # other bounds or variables; the sheet then shows the population that was drawn
            if self.typed:
                run.set_population(self.typed.points)
        return run

    @property
    def run_options(self) -> dict[str, Any]:
        options = self.options | (AS_ON_PAPER if self.by_hand and isinstance(self.source, Data) else {})
        if (test := self.own_test) is not None:
            return options | {"test_share": 0.0, "test": test if len(test) else None}
        return options

    @property
    def own_test(self) -> Dataset | None:
        """Test rows that come with the data, so that no share is held back."""
        return self.source.test if isinstance(self.source, LoadedFile | Samples) else None


def first_setups(file: LoadedFile | None = None) -> dict[str, Setup]:
    """The opening experiment of each bench. Its test rows stay the same when new weights are drawn."""
    networks = Setup("mlp", Generated("moons"), seed=1, options={"test_share": FIRST_TEST_SHARE, "split_seed": 1})
    if file is not None:
        networks = networks.with_data(file)
        networks.learner().pose(file.subject, networks.seed, **networks.options)  # a bad file is refused at once
    return {"networks": networks, "evolution": Setup("simple", Posed("himmelblau"), seed=1)}
