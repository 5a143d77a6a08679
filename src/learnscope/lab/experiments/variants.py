"""What an experiment compares: some learners, each with every combination of some settings' values."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import product
from math import prod
from typing import Any

from learnscope.core import limits
from learnscope.core.errors import InputError, quoted, unknown
from learnscope.core.learner import Learner
from learnscope.core.numbers import as_typed
from learnscope.data.prepared import Preparation
from learnscope.evolution.algorithm import GeneticAlgorithm
from learnscope.lab.experiments.trials import Variant

MOST_VARIED = 2
PLANS = {"generations", "evaluations"}


def listed(learner: Learner | Sequence[Learner]) -> list[Learner]:
    learners = list(learner) if isinstance(learner, Sequence) else [learner]
    if not learners or not all(isinstance(own, Learner) for own in learners):
        raise InputError(f"An experiment needs a learner such as MLP(), or a list of them, not {quoted(learner)}.")
    return learners


def variants_of(
    learners: list[Learner], vary: Mapping[str, Iterable[Any]] | None, options: dict[str, Any]
) -> list[Variant]:
    if len({learner.round_name for learner in learners}) > 1:
        raise InputError("Networks and genetic algorithms cannot be compared in one experiment.")
    values = _checked(vary or {})
    limits.check("The experiment", len(learners) * prod(map(len, values.values())), "variants", limits.VARIANTS)
    variants = [
        _variant(learner, {"model": name} if len(learners) > 1 else {}, dict(zip(values, chosen, strict=True)), options)
        for learner, name in zip(learners, _names(learners), strict=True)
        for chosen in product(*values.values())
    ]
    if len({label(variant.settings) for variant in variants}) < len(variants):
        raise InputError("The same model or value is given twice.")
    return variants


def on_equal_evaluations(variants: list[Variant], learners: list[Learner], varied: Iterable[str]) -> list[Variant]:
    """Those that were given, or else the longest plan's. Plans that are themselves compared stay as they are."""
    schemes = [learner for learner in learners if isinstance(learner, GeneticAlgorithm)]
    plans = {(scheme.name, scheme.generations, scheme.evaluations) for scheme in schemes}
    if not schemes or PLANS & set(varied) or len(plans) > len({scheme.name for scheme in schemes}):
        return variants
    budget = max(scheme.evaluations or 0 for scheme in schemes) or max(scheme.bred_in_plan for scheme in schemes)
    return [replace(own, learner=own.learner.changed(evaluations=budget, generations=None)) for own in variants]


def label(settings: Mapping[str, Any], with_names: bool = False) -> str:
    return ", ".join(
        f"{name.replace('_', ' ')} {as_typed(value)}" if with_names and name != "model" else as_typed(value)
        for name, value in settings.items()
    )


def _checked(vary: Mapping[str, Iterable[Any]]) -> dict[str, list[Any]]:
    if not isinstance(vary, Mapping) or any(isinstance(v, str) or not isinstance(v, Iterable) for v in vary.values()):
        raise InputError(
            f'vary must give a list of values for each setting, as in {{"momentum": [0, 0.9]}}, not {quoted(vary)}.'
        )
    limits.check("The experiment", len(vary), "varied settings", MOST_VARIED)
    values = {name: list(own) for name, own in vary.items()}
    if empty := [name for name, own in values.items() if not own]:
        raise InputError(f"Give at least one value for {empty[0]}.")
    return values


def _variant(learner: Learner, model: dict[str, str], chosen: dict[str, Any], options: dict[str, Any]) -> Variant:
    own = type(learner).model_fields
    about_data = () if isinstance(learner, GeneticAlgorithm) else Preparation.model_fields
    if strange := [name for name in chosen if name not in (*own, *about_data)]:
        raise unknown(f"{learner.name} setting", strange[0], [*own, *about_data])
    learner = learner.changed(**{name: value for name, value in chosen.items() if name in own})
    preparation = Preparation(**{name: value for name, value in chosen.items() if name not in own})
    settings = {name: getattr(learner if name in own else preparation, name) for name in chosen}
    return Variant(model | settings, learner, options | {name: settings[name] for name in chosen if name not in own})


def _names(learners: list[Learner]) -> list[str]:
    """Two of one kind are told apart by their settings."""
    names = []
    for learner in learners:
        alike = [other for other in learners if other.name == learner.name]
        own = {name: value for name, value in learner if any(getattr(other, name, None) != value for other in alike)}
        names.append(f"{learner.name} ({label(own, with_names=True)})" if own else learner.name)
    return names
