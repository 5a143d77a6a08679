"""A data set split, scaled and coded for one network. All of this is fixed at step 0."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple, Self, get_args

import numpy as np
from pydantic import model_validator

from learnscope.core.arrays import Array, Floats, Ints, aligned_copy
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
    def diameter(self) -> float:
        """The diagonal of the box around the training rows as the network sees them; 1 if they coincide."""
        return float(np.linalg.norm(np.ptp(self.train_rows.inputs, axis=0))) or 1.0

    @cached_property
    def principal_plane(self) -> tuple[Floats, Floats, Floats]:
        """Of the scaled training inputs: their mean, the two directions in which they vary most, and by how much."""
        x = self.input_scaler.scaled(self.train.inputs)
        return x.mean(axis=0), *principal_directions(x - x.mean(axis=0))

    @cached_property
    def train_rows(self) -> Rows:
        return self._rows(self.train)

    @cached_property
    def test_rows(self) -> Rows:
        return self._rows(self.test)

    def seen(self, inputs: Floats) -> Floats:
        """Points in the data's own units, as the network sees them."""
        return np.require(self._coded(inputs), requirements=["C", "W"])  # kernels are compiled for just that kind

    def with_samples(self, data: Dataset, test: Dataset | None, seed: int) -> "Prepared":
        """Other samples under the same scaling and classes. Without test data they are split as these were."""
        if not isinstance(data, Dataset) or not isinstance(test, Dataset | None) or not len(data):
            raise InputError("The new samples must be a data set with at least one row.")
        data = _fitted(data if self.train.target_names else data.for_clustering(), self.train)
        train, test = _split(data, self.options, seed) if test is None else (data, _fitted(test, data))
        return replace(self, train=train, test=test)

    def _coded(self, inputs: Floats) -> Floats:
        x = self.input_scaler.scaled(inputs)
        return np.column_stack([x, *_extra_columns(x, self.extra_inputs)]) if self.extra_inputs else x

    def _rows(self, data: Dataset) -> Rows:
        if data.classes:
            own_class = data.labels[:, None] == np.arange(len(data.classes))[-self.outputs :]
            wanted = np.where(own_class, self.levels[1], self.levels[0])
        else:
            wanted = self.target_scaler.scaled(data.values)
        return Rows(aligned_copy(self._coded(data.inputs)), aligned_copy(wanted), data.labels.copy())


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
    scaling = options.scaling or ("range" if options.scaling_range != (0, 1) else data.default_scaling)
    options = options.changed(scaling=scaling)
    if test is None:
        train, test = _split(data, options, seed)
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


def _split(data: Dataset, options: Preparation, seed: int) -> tuple[Dataset, Dataset]:
    held = _held_out(data, options.test_share, seed if options.split_seed is None else options.split_seed)
    return data.take(~held) if held.any() else data, data.take(held)


def _fitted(data: Dataset, like: Dataset) -> Dataset:
    """Matched by names; or, where those differ but the shapes are the same, as it is."""
    own, wanted = ((list(d.columns.items()), d.classes, d.target_names) for d in (data, like))
    if own == wanted:
        return data
    try:
        return matched(data, like)
    except InputError:
        if data.outline != like.outline:
            raise
        return data


def principal_directions(centered: Floats) -> tuple[Floats, Floats]:
    """Two unit rows and their standard deviations; zeros where the points have too few dimensions."""
    sample = centered[:: 1 + centered.size * min(centered.shape) // 200_000_000]
    _, sizes, directions = np.linalg.svd(sample, full_matrices=False)
    directions = directions[:2] * np.where(directions[:2].sum(axis=1, keepdims=True) < 0, -1, 1)
    lacking = 2 - len(directions)
    return np.pad(directions, ((0, lacking), (0, 0))), np.pad(sizes[:2] / len(sample) ** 0.5, (0, lacking))


def shuffled_by_class(data: Dataset, seed: int) -> Ints:
    """The rows' numbers, one class after the other."""
    shuffled = np.random.default_rng([seed, 1]).permutation(len(data))  # a stream apart from the learner's
    return shuffled[np.argsort(data.labels[shuffled], kind="stable")] if data.classes else shuffled


def _held_out(data: Dataset, share: float, seed: int) -> Array:
    """Which rows are for testing. Every class keeps a training row."""
    if not share:
        return np.zeros(len(data), bool)
    groups = data.labels if data.classes else np.zeros(len(data), np.int64)
    held = np.zeros(len(data), bool)
    held[shuffled_by_class(data, seed)] = np.diff(np.floor(np.arange(len(data) + 1) * share + 0.5)) > 0
    for group in np.setdiff1d(groups, groups[~held]):
        held[np.argmax(groups == group)] = False
    return held


def _extra_columns(x: Floats, names: Sequence[str]) -> list[Floats]:
    x1, x2 = x[:, 0], x[:, min(1, x.shape[1] - 1)]
    columns = dict(zip(get_args(ExtraInput), (x1 * x1, x2 * x2, x1 * x2, np.sin(x1), np.sin(x2)), strict=True))
    return [columns[name] for name in names]
