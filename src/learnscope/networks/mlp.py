"""The multilayer network: its settings and state. The rule itself is in `backpropagation`."""

import re
from functools import partial
from itertools import pairwise
from typing import Annotated, Any, ClassVar, Literal, Self

import numpy as np
from numpy.random import Generator
from pydantic import Field, field_validator, model_validator

from learnscope.core import limits
from learnscope.core.arrays import Floats, aligned_zeros
from learnscope.core.capabilities import Place
from learnscope.core.errors import InputError
from learnscope.core.explanation import Explanation, Focus
from learnscope.core.learner import State
from learnscope.core.packs import LANES, packs_for
from learnscope.core.settings import setting
from learnscope.data.dataset import Dataset
from learnscope.data.prepared import ExtraInput, Preparation, Prepared, prepare
from learnscope.networks import activations, backpropagation, layout, measuring, mlp_answers, reshaping
from learnscope.networks.activations import CODES, RANGES, Activation, OutputActivation, firing_threshold
from learnscope.networks.mlp_explanation import explain_backpropagation
from learnscope.networks.network import require_targets
from learnscope.networks.supervised import Layered, stable_rate
from learnscope.networks.telling import Step

HARD = 100.0  # a steepness at which a sigmoid looks like the step
Count = Annotated[int, Field(ge=1, le=10**9)]


def _uses(*names: str) -> Any:
    return lambda settings: settings.output_activation in names or (settings.hidden and settings.activation in names)


class MLP(Layered):
    """A multilayer network, taught by backpropagation."""

    name: ClassVar[str] = "mlp"
    title: ClassVar[str] = "Multilayer"

    hidden: tuple[Count, ...] | None = setting(
        None,
        "Hidden layers",
        "The neurons in each hidden layer, such as 8 8, or none. Unless given, two layers that suit the data.",
        group="Network",
        expects="whole numbers from 1, one for each layer, or none",
    )
    activation: Activation = setting(
        "sigmoid",
        "Activation",
        "The function of the hidden neurons.",
        symbol="σ",
        live=True,
        group="Network",
        shown=lambda settings: bool(settings.hidden),
    )
    momentum: float = setting(
        0.9,
        "Momentum",
        "The share of the last weight change that is added to the next.",
        symbol="α",
        ge=0,
        lt=1,
        live=True,
        group="Learning",
        stops=(0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.95, 0.99),
    )
    output_activation: OutputActivation | None = setting(
        None, "Output", "The function of the output neurons. Unless given: sigmoid, but linear for a regression."
    )
    steepness: float = setting(
        1.0,
        "Steepness",
        "As it grows, the sigmoid turns into the step.",
        symbol="λ",
        gt=0,
        le=1_000_000,
        live=True,
        stops=(0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 3, 5, 10, 20, 50, HARD),
        group="Network",
        shown=_uses("sigmoid", "bipolar", "tanh", "softmax", "step"),
    )
    fires_at_zero: bool = setting(
        True, "Fires at zero", "Whether a step fires at ξ = 0, or only above.", shown=_uses("step")
    )
    loss: Literal["squared", "cross-entropy"] = setting(
        "squared", "Loss", "What is minimized. Cross-entropy needs sigmoid or softmax outputs.", live=True
    )
    batch_size: Count | Literal["all"] = setting(
        1,
        "Batch size",
        "The samples whose gradients make one update, or all.",
        live=True,
        expects="a whole number from 1, or all",
    )
    batch_gradient: Literal["mean", "sum"] = setting(
        "mean",
        "Batch gradient",
        "Whether a batch's gradients are averaged or added up.",
        live=True,
        shown=lambda settings: settings.batch_size != 1,
    )
    l1: float = setting(0.0, "L1 penalty", "Adds this times Σ |w| to the loss, biases apart.", ge=0, live=True)
    l2: float = setting(0.0, "L2 penalty", "Adds this times ½ Σ w² to the loss, biases apart.", ge=0, live=True)
    extra_inputs: tuple[ExtraInput, ...] = setting(
        (), "Extra inputs", "Further inputs, computed from the first two after scaling."
    )

    @field_validator("hidden", mode="before")
    @classmethod
    def _layers_as_typed(cls, value: Any) -> Any:
        if isinstance(value, list) and all(isinstance(item, str) for item in value):
            value = " ".join(value)
        if isinstance(value, str):
            sizes = re.split(r"[\s,;x×]+|(?<=\d)-", value.lower().strip(" ,()[]"))
            return None if sizes == ["auto"] else () if sizes in ([""], ["none"], ["0"]) else sizes
        return (value,) if isinstance(value, int | np.integer) else value

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        limits.check("The network", len(self.hidden or ()) + 1, "layers", limits.LAYERS)
        if self.loss == "cross-entropy" and self.output_activation not in (None, "sigmoid", "softmax"):
            raise InputError(f"Cross-entropy needs sigmoid or softmax outputs, not {self.output_activation}.")
        return self

    def _suited_to(self, data: Dataset, test: Dataset | None, options: Preparation, seed: int) -> tuple[Self, Prepared]:
        require_targets(data)
        output = self._suitable_output(len(data.classes or ()))
        levels = RANGES.get(output, (0.0, 1.0))
        problem = prepare(data, test, options, seed, levels, output != "linear", self.extra_inputs)
        return self.changed(output_activation=output), problem

    def completed(self, problem: Prepared) -> Self:
        sized = self._with_defaults(hidden=suggested_layers(len(problem.input_names), problem.outputs))
        return sized._with_defaults(learning_rate=sized._suitable_rate(problem))

    def _suitable_output(self, classes: int) -> str:
        if self.output_activation == "softmax" and not classes:
            raise InputError("Softmax outputs need classes, and the target is a regression.")
        if self.loss == "cross-entropy":
            output = self.output_activation or ("softmax" if classes else "sigmoid")
        else:
            output = self.output_activation or ("sigmoid" if classes else "linear")
        return "sigmoid" if output == "softmax" and classes == 2 else output  # softmax over one output

    def _suitable_rate(self, problem: Prepared) -> float:
        """Steep or unbounded functions need gentler steps than the sigmoid, and batches allow bolder ones."""
        batch = len(problem.train) if self.batch_size == "all" else min(self.batch_size, len(problem.train))
        rate = 0.1 if self.output_activation == "sigmoid" and self.loss == "squared" else 0.01
        if self.hidden and self.activation != "sigmoid":
            rate *= 0.3
        bounded = self.output_activation in RANGES
        if self.hidden:  # a wide last layer moves the output's potential a long way in one step
            rate = min(rate, (3 if bounded else 0.1) / self.hidden[-1])
        if not bounded and (not self.hidden or self.activation not in RANGES):
            rate = min(rate, stable_rate(problem, 0.01))
        return float(f"{rate * min(batch, 10) / (batch if self.batch_gradient == 'sum' else 1):.1g}")

    def _reach(self, inputs: int) -> float:
        """The sigmoid is so flat that with smaller weights all hidden neurons begin by learning one line."""
        return super()._reach(inputs) * (2 if self.hidden and self.activation == "sigmoid" else 1)

    def fixed_differences(self, other: Self) -> list[str]:
        """The output function may change as long as the targets stay right for it."""
        alike = {self.output_activation, other.output_activation} in ({"step", "sigmoid"}, {"bipolar", "tanh"})
        return [name for name in super().fixed_differences(other) if not (alike and name == "output_activation")]

    def changes_for(self, name: str, value: Any) -> dict[str, Any]:
        """Steps have no steepness, so giving them one makes them sigmoids."""
        steps = [own for own in ("activation", "output_activation") if getattr(self, own) == "step"]
        return {name: value} | dict.fromkeys(steps if name == "steepness" else (), "sigmoid")

    def remarks(self, state: State, problem: Prepared) -> list[str]:
        if self.output_activation == "step":
            return ["No gradient passes a step, so this network learns nothing until a lower steepness softens it."]
        return (
            ["No gradient passes a step, so only the output layer learns."]
            if self.hidden and self.activation == "step"
            else []
        )

    def reshaped(
        self, state: State, how: str, layer: int, unit: int, rng: Generator
    ) -> tuple[dict[str, Any], list[Floats]]:
        slope = {"sigmoid": 6, "bipolar": 3, "tanh": 1.5}.get(self.activation, self.steepness) / self.steepness
        relay = (-slope / 2 if RANGES.get(self.activation) == (0, 1) else 0.0, slope)
        weights = reshaping.reshaped(
            self.get_weights(state), how, layer, unit, partial(self.random_layer, rng=rng), relay
        )
        return {"hidden": tuple(map(len, weights[:-1]))}, weights

    def shapes(self, problem: Prepared) -> list[tuple[int, ...]]:
        return [(units, 1 + inputs) for inputs, units in pairwise(self._sizes(problem))]

    def _flat_index(self, state: State, place: Place) -> int:
        return layout.weight_index(state["layers"][place[0]], *place[1:])

    def _sizes(self, problem: Prepared) -> list[int]:
        return [len(problem.input_names), *(self.hidden or ()), problem.outputs]

    def _empty_state(self, problem: Prepared) -> State:
        layers = layout.lay_out(self._sizes(problem))
        weights, signals = layout.weight_room(layers), layout.signal_room(layers)
        return {
            "layers": layers,
            "batch": np.zeros(1, np.int64),
            **{name: aligned_zeros(weights) for name in ("weights", "changes", "gradients")},
            **{name: aligned_zeros(1, signals) for name in ("xi", "y")},
            "delta": aligned_zeros(signals),
        }

    def _model(self, state: State, problem: Prepared) -> backpropagation.Net:
        return backpropagation.Net(
            **{
                name: state[name] for name in ("layers", "weights", "changes", "gradients", "batch", "xi", "y", "delta")
            },
            block=_room_to_answer(state, measuring.BLOCK),
            activation=CODES[self.activation],
            output_activation=CODES[self.output_activation],
            steepness=self.steepness,
            threshold=firing_threshold(self.fires_at_zero),
            cross_entropy=self.loss == "cross-entropy",
            momentum=self.momentum,
            batch_size=len(problem.train) if self.batch_size == "all" else self.batch_size,
            averaged=self.batch_gradient == "mean",
            l1=self.l1,
            l2=self.l2,
        )

    def _dividing_potential(self) -> float:
        return 0.0 if self.output_activation in RANGES else 0.5

    def get_weights(self, state: State) -> list[Floats]:
        return layout.unpack_weights(state["layers"], state["weights"])

    def put_weights(self, state: State, problem: Prepared, weights: list[Floats]) -> None:
        layout.pack_weights(state["layers"], weights, state["weights"])
        state["changes"][:] = state["batch"][:] = 0

    def layer_outputs(self, state: State, problem: Prepared, inputs: Floats) -> list[Floats]:
        potentials, outputs = _room_to_answer(state, len(inputs))
        mlp_answers.propagate(self._model(state, problem), problem.seen(inputs), potentials, outputs)
        signals = outputs.transpose(0, 2, 1).reshape(-1, outputs.shape[1])
        return layout.unpack_signals(state["layers"], signals[: len(inputs)])

    def layer_ranges(self, problem: Prepared) -> list[tuple[float, float] | None]:
        output = problem.levels if problem.train.classes else RANGES.get(str(self.output_activation))
        return [*(RANGES.get(self.activation) for _ in self.hidden or ()), output]

    def activation_curve(self, potentials: Floats) -> tuple[Floats, Floats]:
        name = self.activation if self.hidden or self.output_activation == "softmax" else self.output_activation
        table = np.zeros((3, LANES * packs_for(len(potentials))))
        table[0, : len(potentials)] = potentials
        activations.tabulate(CODES[name], self.steepness, firing_threshold(self.fires_at_zero), table)
        return table[1, : len(potentials)], table[2, : len(potentials)]

    def explain(self, before: State, after: State, problem: Prepared, focus: Focus | None) -> Explanation:
        return explain_backpropagation(Step(before, after, problem), self._model(before, problem), focus)


def _room_to_answer(state: State, rows: int) -> Floats:
    return aligned_zeros(2, packs_for(rows), len(state["delta"]), LANES)


def suggested_layers(inputs: int, outputs: int) -> tuple[int, int]:
    """The first layer a little larger than the input, the second the mean of the first and the output."""
    first = min(max(inputs + 2, outputs, 8), 128)
    return first, (first + outputs + 1) // 2
