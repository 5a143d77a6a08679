"""Scaling, fitted on the training rows."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from learnscope.core.arrays import Floats


@dataclass(frozen=True, eq=False)
class Scaler:
    """scaled = (value − origin) / unit, column by column."""

    origin: Floats
    unit: Floats
    mean: Floats  # stands in for missing cells

    @cached_property
    def changes_values(self) -> bool:
        return bool(self.origin.any() or (self.unit != 1).any())

    def filled(self, values: Floats) -> Floats:
        missing = np.isnan(values)
        return np.where(missing, self.mean, values) if missing.any() else values

    def scaled(self, values: Floats) -> Floats:
        return (self.filled(values) - self.origin) / self.unit if self.changes_values else self.filled(values)

    def unscaled(self, scaled: Floats) -> Floats:
        return scaled * self.unit + self.origin


def fit_scaler(values: Floats, method: str, interval: tuple[float, float], keep_logical: bool = True) -> Scaler:
    missing = np.isnan(values)
    if method == "none" and not missing.any():
        return Scaler(np.zeros(values.shape[1]), np.ones(values.shape[1]), values.mean(axis=0))
    low = np.where(missing.all(axis=0), 0.0, np.fmin.reduce(values))
    above_low = np.where(missing, 0.0, values - low)  # exactly zero in a constant column
    shift = above_low.sum(axis=0) / np.maximum((~missing).sum(axis=0), 1)
    mean, span = low + shift, above_low.max(axis=0)
    if method == "none":
        return Scaler(np.zeros_like(mean), np.ones_like(mean), mean)

    if method == "standard":
        origin, unit = mean, np.where(missing, shift, above_low).std(axis=0)
    else:
        unit = span / (interval[1] - interval[0])
        origin = low - interval[0] * unit
    origin, unit = np.where(unit == 0, low, origin), np.where(unit == 0, 1.0, unit)
    # Truth tables stay as they are, so that they match a calculation on paper.
    ones = missing | (values == 1)
    logical = keep_logical & ((ones | (values == 0)).all(axis=0) | (ones | (values == -1)).all(axis=0))
    return Scaler(np.where(logical, 0.0, origin), np.where(logical, 1.0, unit), mean)
