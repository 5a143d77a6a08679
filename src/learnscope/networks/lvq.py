"""LVQ's settings and phases. The rule itself is in `fine_tuning`."""

from typing import Any, ClassVar, Literal, Self, get_args

import numpy as np
from numpy.random import Generator
from pydantic import model_validator

from learnscope.core import limits
from learnscope.core.arrays import Floats, Ints
from learnscope.core.capabilities import Lattice, Phases, Prototypes
from learnscope.core.errors import InputError, unknown
from learnscope.core.explanation import Explanation, Focus
from learnscope.core.learner import Learner, State
from learnscope.core.settings import setting
from learnscope.data.dataset import Dataset
from learnscope.data.matching import position
from learnscope.data.prepared import Preparation, Prepared
from learnscope.networks.centers import suitable_units
from learnscope.networks.competitive import LAST_SHARE, Competitive, unit_rate
from learnscope.networks.fine_tuning import HIGHEST_OWN_RATE, Codebook, Variant, label_units
from learnscope.networks.kohonen import Kohonen, suited_units
from learnscope.networks.lvq_explanation import explain_fine_tuning
from learnscope.networks.network import is_placing, phase_of, require_targets, steps_to
from learnscope.networks.schedules import Ramp
from learnscope.networks.som import SIDES, SOM, LatticeKind
from learnscope.networks.supervised import Answering
from learnscope.networks.telling import Step
from learnscope.networks.units import units_of

USUAL_SIDE = 5


def _on_map(settings: Any) -> bool:
    return bool(settings.built_on == "map")


def _side(label: str) -> Any:
    return setting(
        None,
        label,
        f"Of the map; {USUAL_SIDE} unless given.",
        ge=1,
        le=limits.WEIGHTS,
        group="Network",
        stops=SIDES,
        shown=_on_map,
    )


class LVQ(Competitive, Answering):
    """Learning vector quantization: units are placed, given classes, and then fine-tuned."""

    name: ClassVar[str] = "lvq"
    title: ClassVar[str] = "LVQ"
    rate_names: ClassVar[tuple[str, ...]] = SOM.rate_names

    built_on: Literal["kohonen", "map"] | None = setting(
        None, "Built on", "What places the units. Unless given, a map if it has rows or columns.", group="Network"
    )
    units: int | None = suited_units(shown=lambda settings: not _on_map(settings))
    rows: int | None = _side("Rows")
    columns: int | None = _side("Columns")
    lattice: LatticeKind = setting("rectangular", "Lattice", "Of the map.", shown=_on_map)
    variant: Variant = setting("lvq1", "Variant", "The rule of fine-tuning.", group="Network")
    learning_rate: float | None = unit_rate(
        None, "Of fine-tuning, at first. Unless given: 0.02, but 0.3 for OLVQ1.", "α"
    )
    placing_share: float = setting(
        0.5, "Placing share", "The share of the epochs spent learning without labels.", ge=0, le=1
    )
    window: float = setting(
        0.3,
        "Window",
        "Two units move only if d₁/d₂ > (1 − w) / (1 + w).",
        symbol="w",
        ge=0,
        le=1,
        live=True,
        shown=lambda settings: settings.variant in ("lvq2.1", "lvq3"),
    )
    both_right: float = setting(
        0.1,
        "Both right",
        "If the two nearest are both right, they are pulled at this share of α.",
        ge=0,
        le=1,
        live=True,
        shown=lambda settings: settings.variant == "lvq3",
    )

    @staticmethod
    def settings_to_continue(trained: Learner) -> dict[str, Any]:
        """Those with which LVQ takes over the weights of a Kohonen network or a map, and goes straight to labelling."""
        if isinstance(trained, SOM):
            shape = {"built_on": "map", "rows": trained.rows, "columns": trained.columns, "lattice": trained.lattice}
            return shape | {"placing_share": 0}
        if isinstance(trained, Kohonen):
            return {"built_on": "kohonen", "units": trained.units, "placing_share": 0}
        return {}

    @model_validator(mode="after")
    def _is_one_or_the_other(self) -> Self:
        if self.built_on is None and self.units and self._is_meant_as_map:
            raise InputError("Give LVQ either units, or the rows, columns and lattice of a map, not both.")
        return self

    @property
    def _is_meant_as_map(self) -> bool:
        return bool(self.rows or self.columns or self.lattice == "hexagonal")

    def settings_to_keep_weights(self) -> dict[str, Any]:
        return {"placing_share": 0}

    @property
    def unit_count(self) -> int:
        return (self.rows or 1) * (self.columns or 1) if _on_map(self) else self.units or 1

    def _suited_to(self, data: Dataset, test: Dataset | None, options: Preparation, seed: int) -> tuple[Self, Prepared]:
        require_targets(data)
        if not data.classes:
            raise InputError("LVQ needs classes, and the target is a regression.")
        return super()._suited_to(data, test, options, seed)

    def completed(self, problem: Prepared) -> Self:
        return self._with_defaults(
            built_on="map" if self._is_meant_as_map else "kohonen",
            units=suitable_units(problem, per_class=4),
            rows=USUAL_SIDE,
            columns=USUAL_SIDE,
            learning_rate=HIGHEST_OWN_RATE if self.variant == "olvq1" else 0.02,
        )

    def is_sound(self, state: State, problem: Prepared) -> bool:
        known = (state["labels"] >= 0) & (state["labels"] < len(problem.train.classes or ()))
        return super().is_sound(state, problem) and bool(known.all())

    def phases(self, state: State) -> Phases:
        return phase_of(state, ("Place", "Label", "Fine-tune"))

    def map_lattice(self) -> Lattice | None:
        return self._placer().map_lattice()

    def prototypes(self, state: State, problem: Prepared) -> Prototypes:
        plain = super().prototypes(state, problem)
        if is_placing(state):
            return plain
        return plain._replace(labels=state["labels"], counts=state["counts"], before=state["labeled_at"])

    def put_weights(self, state: State, problem: Prepared, weights: list[Floats]) -> None:
        """Once fine-tuning has begun, the units keep their classes."""
        super().put_weights(state, problem, weights)
        if steps_to(state, state["border"][0]) >= 0:
            self._cross_border(state, problem)

    def check_labels(self, state: State, problem: Prepared, names: Any) -> Ints:
        if is_placing(state):
            raise InputError("The units are still being placed; give them classes later, or use placing_share=0.")
        given = np.asarray(names, object)
        if given.shape != (self.unit_count,):
            raise InputError(f"Give a list with one class for each of the {self.unit_count:,} units.")
        classes = problem.train.classes or ()
        labels = [position(str(name), classes) for name in given]
        if None in labels:
            raise unknown("class", str(given[labels.index(None)]), list(map(str, classes)))
        return np.array(labels, np.int64)

    def put_labels(self, state: State, labels: Ints) -> None:
        state["labels"][:] = labels

    def adjust(self, state: State, problem: Prepared, changed: frozenset[str]) -> None:
        super().adjust(state, problem, changed)
        if "learning_rate" in changed:
            state["own_rates"][:] = self.learning_rate

    def current_rates(self, state: State) -> dict[str, float]:
        if self.variant == "olvq1" and not is_placing(state):
            return {"Mean learning rate": float(state["own_rates"].mean())}
        return super().current_rates(state)

    def remarks(self, state: State, problem: Prepared) -> list[str]:
        left_out = [str(name) for k, name in enumerate(problem.train.classes or ()) if k not in state["labels"]]
        remarks = [f"No unit has the class {', '.join(left_out)}, so that is never the answer; try more units."]
        remarks *= bool(left_out) and not is_placing(state)
        if self.learning_rate and self.steps_left(state, problem) > 0 and not any(self.current_rates(state).values()):
            remarks.append("The rate has decayed to 0, so nothing moves until it is given a new value.")
        return remarks

    def _placer(self) -> Kohonen | SOM:
        """The network that places the units, planned for that phase alone."""
        plan: dict[str, Any] = {"epochs": self._border(), "decay": self.decay}
        if _on_map(self):
            radius = max(self.rows or 1, self.columns or 1) / 2
            return SOM(rows=self.rows or 1, columns=self.columns or 1, lattice=self.lattice, radius=radius, **plan)
        return Kohonen(units=self.unit_count, start_weights="samples", learning_rate=0.3, **plan)

    def _border(self) -> int:
        return round(self.placing_share * self.epochs)

    def _cross_border(self, state: State, problem: Prepared) -> None:
        rows = problem.train_rows
        label_units(units_of(state, self.unit_count), rows.inputs, rows.labels, state["counts"], state["labels"])
        state["labeled_at"][:] = self.get_weights(state)[0]

    def _placers(self) -> tuple[Kohonen, SOM]:
        """Kernels are typed for both ways of placing, so the one not in use gets a stand-in of the same size."""
        placer = self._placer()
        return (
            (placer, SOM(rows=1, columns=self.unit_count))
            if isinstance(placer, Kohonen)
            else (Kohonen(units=self.unit_count), placer)
        )

    def _empty_state(self, problem: Prepared) -> State:
        kohonen, som = (placer._empty_state(problem) for placer in self._placers())
        return (
            kohonen
            | som
            | {
                "labels": np.zeros(self.unit_count, np.int64),
                "counts": np.zeros((self.unit_count, len(problem.train.classes or ())), np.int64),
                "labeled_at": np.zeros(self.shapes(problem)[0]),
                "own_rates": np.full(self.unit_count, self.learning_rate),
                "pair": np.zeros(2, np.int64),
                "moves": np.zeros(2),
            }
        )

    def _first_weights(self, state: State, problem: Prepared, rng: Generator) -> list[Floats]:
        return self._placer()._first_weights(state, problem, rng)

    def _ramps(self, state: State) -> list[Ramp]:
        if is_placing(state):
            return [ramp._replace(setting="", end=int(state["border"][0])) for ramp in self._placer()._ramps(state)]
        rate = self.learning_rate or 0.0
        return [self._ramp("learning_rate", rate, LAST_SHARE * rate * (self.decay == "exponential"), self.epochs)]

    def _model(self, state: State, problem: Prepared) -> Codebook:
        kohonen, som = self._placers()
        return Codebook(
            units=units_of(state, self.unit_count),
            **{name: state[name] for name in ("labels", "counts", "own_rates", "pair", "moves")},
            sample_labels=problem.train_rows.labels,
            variant=get_args(Variant).index(self.variant),
            window=self.window,
            both_right=self.both_right,
            highest_rate=max(HIGHEST_OWN_RATE, self.learning_rate or 0.0),
            placing=is_placing(state),
            on_map=_on_map(self),
            contest=kohonen._model(state, problem),
            som=som._model(state, problem),
        )

    def explain(self, before: State, after: State, problem: Prepared, focus: Focus | None) -> Explanation:
        if is_placing(before):
            return self._placer().explain(before, after, problem, focus)
        return explain_fine_tuning(Step(before, after, problem), self._model(before, problem), focus)
