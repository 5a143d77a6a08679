"""Checks that no student could meet, since what they ask for is missing or locked."""

from learnscope.core.capabilities import HasWeights
from learnscope.core.errors import InputError
from learnscope.core.learner import Moment
from learnscope.lab.learners import LEARNERS
from learnscope.lessons.conditions import Condition
from learnscope.lessons.departures import is_free
from learnscope.lessons.measurements import MEASUREMENTS, NETWORK_METRICS, Work
from learnscope.lessons.stages import Stage

_FOLLOW_A_SETTING = {"hidden_units": "hidden", "hidden_layers": "hidden"}


def require_feasible(condition: Condition, stage: Stage, start: Moment) -> None:
    """Only what is certain is refused. `start` is the stage's own run at step 0."""
    name, value = condition.name, condition.measurement.read(Work(start))
    setting = _FOLLOW_A_SETTING.get(name, name)
    if name in NETWORK_METRICS or name == "crossings":
        _require_measured(name, stage, start, is_measured=value is not None)
    elif condition.measurement.kind == "array":
        if value.size != len(condition.wanted) and not _can_be_reshaped(stage, start):
            raise InputError(f"The {name} have {value.size:,} numbers, not {len(condition.wanted):,}.")
    elif name in _FOLLOW_A_SETTING and setting not in stage.setting_names:
        raise InputError(f"The model {stage.model} has no {name}.")
    elif (setting == "model" or setting not in MEASUREMENTS) and not _can_change(setting, stage, start):
        verdict = condition.check(Work(start))
        if not verdict.met:
            raise InputError(f"This can never hold: {verdict.progress}, and {setting} is locked; add it to open.")


def _require_measured(name: str, stage: Stage, start: Moment, is_measured: bool) -> None:
    if name in NETWORK_METRICS and not any(name in LEARNERS[model].metric_names for model in stage.models):
        raise InputError(f"The model {stage.model} has no {name}.")
    if is_measured or stage.takes_any_subject:
        return
    if name.startswith("test") and not len(start.problem.test):
        if not is_free(stage, "test_share"):
            raise InputError(f"{name} needs test data; give test_rows, or a test_share among the options.")
    elif not stage.is_open("model") and not ("built_on" in stage.setting_names and stage.is_open("built_on")):
        raise InputError(f"The model {stage.model} has no {name} on these data.")


def _can_be_reshaped(stage: Stage, start: Moment) -> bool:
    shaping = (own.name for own in start.learner.declarations() if not own.about.live)
    return stage.takes_any_subject or any(map(stage.is_open, ("model", "polygons", "individuals", *shaping)))


def _can_change(setting: str, stage: Stage, start: Moment) -> bool:
    if setting == "model" or stage.is_open("model"):
        return stage.is_open("model")
    learner = start.learner
    with_weights = learner.settings_to_keep_weights() if isinstance(learner, HasWeights) else {}
    follows_others = getattr(stage.learner(), setting) is None and bool(set(stage.open) - {"seed"})
    return is_free(stage, setting) or follows_others or (setting in with_weights and stage.is_open("weights"))
