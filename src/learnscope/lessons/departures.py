"""Where a run that is handed in departs from what its stage locks. The journal is read as well as the result."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from learnscope.core.capabilities import HasWeights
from learnscope.core.errors import InputError
from learnscope.core.learner import Learner
from learnscope.core.numbers import as_typed
from learnscope.core.settings import Settings
from learnscope.data.prepared import Prepared
from learnscope.lab.on_paper import AS_ON_PAPER, PLAIN_SETTINGS
from learnscope.lab.run import Run
from learnscope.lab.timeline import Edit
from learnscope.lessons.stages import Stage, digest
from learnscope.networks.polygons import SHAPING

# For each kind of edit: the controls that allow it, and what is said otherwise.
_BY_HAND = {
    "weights": (("weights", "polygons"), "weights set by hand"),
    "center": (("weights",), "centres moved by hand"),
    "labels": (("weights",), "units given classes by hand"),
    "individuals": (("individuals",), "individuals placed by hand"),
    "choices": (("matings",), "matings chosen by hand"),
}


def departures(stage: Stage, start: Run, run: Run, any_subject: bool = False) -> list[str]:
    """`start` is the stage's own run at step 0."""
    if run.learner.name not in stage.models:
        return [f"model {run.learner.name}, not {stage.model}"]
    edits = run.timeline.edits[: run.checkpoint().edits_done]
    found = [] if any_subject else [*_of_subject(stage, run, edits)]
    found += [*_of_settings(stage, run, edits), *_of_hands(stage, start, run, edits)]
    if run.seed != stage.seed and not stage.is_open("seed"):
        found.append(f"seed {run.seed}, not {stage.seed}")
    if run.timeline.checkpoints[0].step:
        found.append("saved without its history")
    return list(dict.fromkeys(found))


def own_problem(stage: Stage, run: Run) -> Any:
    """The lesson's data or objective before the run's learner, split and scaled afresh as far as that is locked."""
    if stage.evolves:
        return stage.subject
    options = dict(run.problem.options)
    options["split_seed"] = run.seed if options["split_seed"] is None else options["split_seed"]
    if stage.test is not None:
        del options["test_share"]
    return stage.posed(run.learner, **{name: own for name, own in options.items() if is_free(stage, name)})[1]


def is_free(stage: Stage, name: str) -> bool:
    is_on_paper = name in AS_ON_PAPER or name in PLAIN_SETTINGS
    return (
        stage.is_open(name)
        or (is_on_paper and stage.is_open("by_hand"))
        or (name in SHAPING and stage.is_open("polygons"))
    )


def _of_subject(stage: Stage, run: Run, edits: list[Edit]) -> Iterator[str]:
    if not stage.has_subject_of(run.problem):
        yield "another objective" if stage.evolves else "other data"
    elif isinstance(theirs := run.problem, Prepared):
        ours = own_problem(stage, run)
        yield from _differences(theirs.options, ours.options, ("scaling", "scaling_range", "shuffle"))
        if digest(theirs.train) != digest(ours.train):
            yield "other test rows"
        elif not np.allclose(_scaling(theirs), _scaling(ours), rtol=1e-6):
            yield "other scaling"
        earlier = [run.timeline.checkpoints[0].problem, *(edit.value for edit in edits if edit.kind == "data")]
        if any(digest(problem.train) != digest(theirs.train) for problem in earlier):
            yield "other data on the way"


def _scaling(problem: Prepared) -> Any:
    return np.hstack([part for own in (problem.input_scaler, problem.target_scaler) for part in (own.origin, own.unit)])


def _of_settings(stage: Stage, run: Run, edits: list[Edit]) -> Iterator[str]:
    learner, first = run.learner, run.timeline.checkpoints[0]
    kept = learner.settings_to_keep_weights() if isinstance(learner, HasWeights) and stage.is_open("weights") else {}
    locked = [name for name, value in learner if not is_free(stage, name) and (name, value) not in kept.items()]
    plain = following = stage.learner(learner.name)
    with suppress(InputError):  # what the lesson leaves unset follows the data, and the open settings
        plain = _completed(following, first.problem)
        following = _completed(_with(following, {n: v for n, v in learner if n not in locked}), first.problem)

    def departs(name: str, value: Any) -> bool:
        return name in locked and value not in (getattr(plain, name), getattr(following, name))

    yield from _differences(learner, following, [name for name, value in learner if departs(name, value)])
    for settings in (dict(first.learner), *(edit.value for edit in edits if edit.kind == "settings")):
        for name, value in learner.changed(**settings):
            if value != getattr(learner, name) and departs(name, value):
                yield f"{name} {as_typed(value)} on the way"


def _completed(learner: Learner, problem: Any) -> Learner:
    if not isinstance(problem, Prepared):
        return learner.completed(problem)
    return learner.pose(problem.train, 0, **dict(problem.options) | {"test_share": 0})[0]


def _with(learner: Learner, chosen: dict[str, Any]) -> Learner:
    changes: dict[str, Any] = {}
    for name, value in chosen.items():
        if value != getattr(learner, name):
            changes |= learner.changes_for(name, value)
    return learner.changed(**changes | chosen)


def _differences(theirs: Settings, ours: Settings, names: Iterable[str]) -> Iterator[str]:
    for name in names:
        if (value := getattr(theirs, name)) != (wanted := getattr(ours, name)):
            yield f"{name} {as_typed(value)}, not {as_typed(wanted)}"


def _of_hands(stage: Stage, start: Run, run: Run, edits: list[Edit]) -> Iterator[str]:
    given = start.timeline.edits if run.learner.name == stage.model or stage.evolves else []
    locked = {kind: words for kind, (controls, words) in _BY_HAND.items() if not any(map(stage.is_open, controls))}
    for edit in edits:
        if edit.kind in locked and not any(_is_same(edit, own) for own in given):
            yield locked[edit.kind]
    for own in given:
        if own.kind in locked and not any(edit[:2] == own[:2] for edit in edits):
            yield "another start"


def _is_same(edit: Edit, given: Edit) -> bool:
    if edit[:2] != given[:2] or len(edit.value) != len(given.value):
        return False
    pairs = zip(edit.value, given.value, strict=True)
    return all(one.shape == other.shape and np.allclose(one, other, equal_nan=True) for one, other in pairs)
