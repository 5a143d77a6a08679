"""Rates and radii that decay over the planned length, and then hold their last value."""

from typing import NamedTuple

import numpy as np

from learnscope.core.arrays import Array, Record, records
from learnscope.core.jit import inline

RATE, RADIUS = range(2)


class Ramp(NamedTuple):
    """A value as the settings give it for one phase."""

    setting: str
    first: float
    last: float | None = None  # None if it stays as it is
    end: int = 0  # the epoch at which it arrives
    exponential: bool = False


def new_schedules() -> Array:
    return records(2, first=np.float64, last=np.float64, begins=np.int64, ends=np.int64, exponential=np.bool_)


def lay(schedule: Record, ramp: Ramp, value: float, step: int, steps_left: int) -> None:
    """Let a schedule go from `value`, at this step, down to the ramp's last value."""
    decays = ramp.last is not None and steps_left > 0
    schedule.first, schedule.last = value, min(value, ramp.last) if decays and ramp.last is not None else value
    schedule.begins, schedule.ends = step, step + steps_left if decays else 0
    schedule.exponential = ramp.exponential and schedule.last > 0


@inline
def value_at(schedule: Record, step: int) -> float:
    if step >= schedule.ends:
        return float(schedule.last)
    share = (step - schedule.begins) / (schedule.ends - schedule.begins)
    if schedule.exponential:
        return float(schedule.first * (schedule.last / schedule.first) ** share)
    return float(schedule.first + share * (schedule.last - schedule.first))
