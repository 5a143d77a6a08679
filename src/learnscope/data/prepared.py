"""A data set split, scaled and coded for one network. All of this is fixed at step 0."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple, Self, get_args

import numpy as np
from pydantic import model_validator

from learnscope.core.arrays import Array, Floats, Ints
from learnscope.core.errors import InputError, quoted
from learnscope.core.settings import Settings, setting
from learnscope.data.dataset import Dataset
from learnscope.data.matching import matched
from learnscope.data.scaling import Scaler, fit_scaler

ExtraInput = Literal["x1^2", "x2^2", "x1*x2", "sin(x1)", "sin(x2)"]


class Preparation(Settings):
    """How the data are put before a network."""

    test_share: float = setting(
        0.0,
        "Test share",
        "The share of the rows held back for testing, from every class alike.",
        ge=0,
        lt=1,
        group="Data",
        stops=tuple(percent / 100 for percent in range(0, 95, 5)),
    )
    scaling: Literal["none", "standard", "range"] | None = setting(
        None, "Scaling", "How columns are scaled. Unless given: standard, but none for generated data."
    )
    scaling_range: tuple[float, float] = setting(
        (0.0, 1.0),
        "Scale to",
        "The interval of range scaling.",
        shown=lambda settings: settings.scaling == "range",
        expects="two numbers, the lower first",
    )
    shuffle: bool = setting(True, "Shuffle", "Show the samples in a new order in every epoch.")
    split_seed: int | None = setting(
        None,
        "Split seed",
        "Chooses the test rows. Unless given, the run's seed does.",
        ge=0,
        shown=lambda settings: settings.test_share > 0,
    )

    @model_validator(mode="after")
    def _range_rises(self) -> Self:
        if self.scaling_range[0] >= self.scaling_range[1]:
            raise InputError(f"scaling_range must have the lower number first, not {self.scaling_range}.")
        return self


class Rows(NamedTuple):
    """Samples as a network sees them."""

    inputs: Floats  # (rows, inputs), scaled
    wanted: Floats  # (rows, outputs), in the outputs' range
    labels: Ints  # (rows,), empty for a regression


@dataclass(frozen=True, eq=False)
class Prepared:
    train: Dataset
    test: Dataset
    options: Preparation
    input_scaler: Scaler
    target_scaler: Scaler
    levels: tuple[float, float]  # the wanted outputs for "not this class" and "this class"
    extra_inputs: tuple[str, ...]

    @property
    def input_names(self) -> list[str]:
        return [*self.train.input_names, *self.extra_inputs]

    @property
    def outputs(self) -> int:
        """Two classes share one output; more have one each."""
        count = len(self.train.classes or self.train.target_names)
        return 1 if self.train.classes and count == 2 else count

    @property
    def scaled(self) -> bool:
        return self.input_scaler.changes_values or self.target_scaler.changes_values

    @cached_property
    def train_rows(self) -> Rows:
        return self._rows(self.train)

    @cached_property
    def test_rows(self) -> Rows:
        return self._rows(self.test)

    def seen(self, inputs: Floats) -> Floats:
        """Points in the data's own units, as the network sees them."""
        x = self.input_scaler.scaled(inputs)
        return np.ascontiguousarray(np.column_stack([x, *_extra_columns(x, self.extra_inputs)]))

    def _rows(self, data: Dataset) -> Rows:
        if data.classes:
            own_class = data.labels[:, None] == np.arange(len(data.classes))[-self.outputs :]
            wanted = np.where(own_class, self.levels[1], self.levels[0])
        else:
            wanted = self.target_scaler.scaled(data.values)
        return Rows(self.seen(data.inputs), np.ascontiguousarray(wanted), data.labels.copy())


def prepare(
    data: Dataset,
    test: Dataset | None,
    options: Preparation,
    seed: int,
    levels: tuple[float, float],
    bounded: bool,
    extra_inputs: tuple[str, ...] = (),
) -> Prepared:
    """With `bounded` outputs, which cannot leave `levels`, regression targets are scaled into those."""
    if data.inputs.shape[1] < 2 and (second := [name for name in extra_inputs if "x2" in name]):
        raise InputError(f"The extra input {second[0]} needs data with two inputs.")
    scaling = options.scaling or data.default_scaling
    options = options.changed(scaling=scaling)
    if test is None:
        held = _held_out(data, options.test_share, seed if options.split_seed is None else options.split_seed)
        train, test = data.take(~held), data.take(held)
    elif not isinstance(test, Dataset):
        raise InputError(f"test must be a data set, not {quoted(test)}; read a file with read_data.")
    elif options.test_share:
        raise InputError("Give either test data or a test_share, not both.")
    else:
        train, test = data, matched(test, data)
    input_scaler = fit_scaler(train.inputs, scaling, options.scaling_range)
    if bounded and scaling != "none":
        in_reach = bool(((levels[0] <= train.values) & (train.values <= levels[1])).all())
        target_scaler = fit_scaler(train.values, "range", levels, keep_logical=in_reach)
    else:
        target_scaler = fit_scaler(train.values, scaling, options.scaling_range)
    return Prepared(train, test, options, input_scaler, target_scaler, levels, extra_inputs)


def _held_out(data: Dataset, share: float, seed: int) -> Array:
    """Which rows are for testing. Every class keeps a training row."""
    groups = data.labels if data.classes else np.zeros(len(data), np.int64)
    shuffled = np.random.default_rng([seed, 1]).permutation(len(data))  # a stream apart from the learner's
    by_class = shuffled[np.argsort(groups[shuffled], kind="stable")]
    held = np.zeros(len(data), bool)
    held[by_class] = np.diff(np.floor(np.arange(len(data) + 1) * share + 0.5)) > 0
    for group in np.setdiff1d(groups, groups[~held]):
        held[np.argmax(groups == group)] = False
    return held


def _extra_columns(x: Floats, names: Sequence[str]) -> list[Floats]:
    if not names:
        return []
    x1, x2 = x[:, 0], x[:, min(1, x.shape[1] - 1)]
    columns = dict(zip(get_args(ExtraInput), (x1 * x1, x2 * x2, x1 * x2, np.sin(x1), np.sin(x2)), strict=True))
    return [columns[name] for name in names]
