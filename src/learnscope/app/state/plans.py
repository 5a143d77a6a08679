"""What the user has chosen on the Experiments page: all that is needed to start an experiment."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

from learnscope.app.state.setups import Generated, Posed, Samples, Setup
from learnscope.core.errors import InputError, quoted
from learnscope.core.learner import Learner
from learnscope.core.numbers import as_typed, typed_list
from learnscope.core.settings import Declaration, unusual
from learnscope.data.generators import Recipe
from learnscope.lab.experiments.experiment import Experiment
from learnscope.lab.experiments.sweep import Sweep
from learnscope.lab.experiments.trials import Job
from learnscope.lab.experiments.validation import Validation
from learnscope.lab.learners import LEARNERS, NETWORKS, SCHEMES
from learnscope.lab.run import Run

NOT_VARIED = ("generations", "evaluations", "target_error", "target_value", "extra_inputs")
SUGGESTED = 5


@dataclass(frozen=True)
class Plan:
    setup: Setup
    models: tuple[str, ...]
    validates: bool = False
    varied: tuple[tuple[str, str], ...] = ()  # a setting, and its values as typed
    seeds: str = "20"
    folds: str = "5"
    shared: dict[str, Any] = field(default_factory=dict)  # settings for all models: the length and the target
    example: str = ""  # its title, if the setup is not a bench's

    @property
    def bench(self) -> str:
        return "networks" if self.setup.model in NETWORKS else "evolution"

    @property
    def learners(self) -> list[Learner]:
        setups = (self.setup if model == self.setup.model else self.setup.with_model(model) for model in self.models)
        return [setup.learner().changed(**self.shared) for setup in setups]

    @property
    def offered(self) -> dict[str, Declaration]:
        """The settings that all the models have."""
        first, *others = self.learners
        shared = (d for d in first.declarations() if all(d.name in type(other).model_fields for other in others))
        return {d.name: d for d in sorted(shared, key=lambda d: not d.about.group) if d.name not in NOT_VARIED}

    @property
    def labels(self) -> dict[str, str]:
        return {d.name: d.about.label for model in self.models for d in LEARNERS[model].declarations()}

    def with_models(self, models: tuple[str, ...]) -> Self:
        plan = replace(self, models=models)
        return replace(plan, varied=tuple(pair for pair in self.varied if pair[0] in plan.offered))

    def varying(self, place: int, name: str, values: str | None = None) -> Self:
        """Without values, some that are worth trying."""
        pairs = list(self.varied)
        pairs[place : place + 1] = [(name, self._suggested(name) if values is None else values)] if name else []
        return replace(self, varied=tuple(dict(pairs).items()))

    def experiment(self) -> Experiment:
        vary, subject = {name: typed_list(text) for name, text in self.varied}, self.setup.source.subject
        options = self.setup.run_options
        if self.validates:
            if isinstance(source := self.setup.source, Samples):  # its test rows were split off from the same data
                subject = source.pooled
            options = {
                name: value for name, value in options.items() if name not in ("test", "test_share", "split_seed")
            }
            return Validation(self.learners, subject, self.folds, vary, self.setup.seed, **options)  # type: ignore[arg-type]
        if not self.seeds.strip().isdecimal() or len(self.seeds) > 12:
            raise InputError(f"Seeds must be a whole number from 1, not {quoted(self.seeds)}.")
        return Sweep(self.learners, subject, vary, int(self.seeds), **options)

    def setup_of(self, job: Job, run: Run) -> Setup:
        """That of a bench on which one of the experiment's runs stands."""
        learner = job.variant.learner
        own = unusual(learner)
        setup = replace(
            self.setup.with_model(learner.name),
            seed=job.seed,
            typed=None,
            chosen=self.setup.chosen | {learner.name: own},
        )
        return setup if job.fold is None else replace(setup, source=Samples(run.problem.train, run.problem.test))

    def _suggested(self, name: str) -> str:
        declaration, learner = self.offered[name], self.learners[0].completed(self.setup.start().problem)
        about, present = declaration.about, getattr(learner, name)
        if declaration.choices:
            return ", ".join(about.offered(learner) if about.offered else declaration.choices)
        if bool in declaration.kinds:
            return "false, true"
        if name == "hidden":
            return "2, 4, 8, 8x8"
        if not about.stops:
            return as_typed(present)
        stride = max(1, len(about.stops) // (SUGGESTED + 1))
        nearest = min(range(len(about.stops)), key=lambda k: abs(about.stops[k] - (present or 0)))
        around = sorted(
            about.stops[nearest % stride :: stride], key=lambda stop: abs(about.stops.index(stop) - nearest)
        )
        return ", ".join(map(as_typed, sorted(around[:SUGGESTED])))


def plan_for(setup: Setup, **choices: Any) -> Plan:
    return Plan(setup, (setup.model,), **choices)


EXAMPLES = {
    plan.example: plan
    for plan in (
        plan_for(
            Setup("mlp", Generated("xor"), 1, chosen={"mlp": {"hidden": (2,)}}),
            varied=(("learning_rate", "0.1, 0.3, 1, 3, 10"), ("momentum", "0, 0.5, 0.8, 0.9, 0.99")),
            shared={"epochs": 2000, "target_error": 0.01},
            example="Rate and momentum on XOR",
        ),
        Plan(
            Setup("mlp", Generated("moons", Recipe(noise=0.4)), 1),
            ("perceptron", "mlp", "rbf", "lvq"),
            validates=True,
            example="Four networks on the same folds",
        ),
        Plan(
            Setup("simple", Posed("rastrigin", dimensions=5), 1),
            tuple(SCHEMES),
            shared={"evaluations": 20_000, "target_value": 0.1},
            example="Six schemes on equal evaluations",
        ),
    )
}
