"""The two bases for a learner of your own: one places units, the other answers."""

from abc import abstractmethod
from typing import Self

import numpy as np
from numpy.random import Generator

from learnscope.core.arrays import Floats, Ints
from learnscope.core.capabilities import Prototypes, Response
from learnscope.core.errors import InputError, quoted
from learnscope.core.explanation import Card, Explanation, Focus, Phase
from learnscope.core.learner import State
from learnscope.core.notation import Math, substituted, vector
from learnscope.data.dataset import Dataset
from learnscope.data.prepared import Preparation, Prepared, prepare
from learnscope.networks import measuring
from learnscope.networks.interpreted import interpreted
from learnscope.networks.kohonen import Kohonen
from learnscope.networks.network import require_targets
from learnscope.networks.own import Model, OwnNetwork, Sample, own_arrays, read_only
from learnscope.networks.own_explanation import explain_changes, with_source
from learnscope.networks.telling import Step

LEVELS = (0.0, 1.0)  # the wanted outputs for "not this class" and "this class"
DIVIDE = sum(LEVELS) / 2


class Unsupervised(OwnNetwork):
    """Give it `start_arrays` and `learn_sample`. The array "units" has a point in each row."""

    def _suited_to(self, data: Dataset, test: Dataset | None, options: Preparation, seed: int) -> tuple[Self, Prepared]:
        return self, Kohonen()._suited_to(data, test, options, seed)[1]

    def _first_arrays(self, problem: Prepared, rng: Generator) -> State:
        arrays, width = super()._first_arrays(problem, rng), len(problem.input_names)
        if "units" not in arrays or arrays["units"].shape[1:] != (width,):
            found = f", not {arrays['units'].shape}" if "units" in arrays else ""
            raise InputError(f"{self.name}.start_arrays must give an array 'units' shaped (units, {width}){found}.")
        return {"units": arrays["units"].astype(np.float64)} | {k: a for k, a in arrays.items() if k != "units"}

    def _measure(self, model: Model, exam: measuring.Exam) -> float:
        kohonen, state = _as_kohonen(model.arrays["units"], model.problem)
        exam.metrics[:] = kohonen.measure(state, model.problem)
        return float(exam.metrics[measuring.QUANTIZATION])

    def prototypes(self, state: State, problem: Prepared) -> Prototypes:
        return Prototypes(own_arrays(state)["units"].copy())

    def winners(self, state: State, problem: Prepared, inputs: Floats) -> Ints:
        kohonen, same_units = _as_kohonen(own_arrays(state)["units"], problem)
        return kohonen.winners(same_units, problem, inputs)

    def explain(self, before: State, after: State, problem: Prepared, focus: Focus | None) -> Explanation:
        step, old, new = Step(before, after, problem), own_arrays(before)["units"], own_arrays(after)["units"]
        distances = np.linalg.norm(step.x - old, axis=1)
        winner = int(distances.argmin())
        distance = substituted("r = ‖x − w‖", {"x": step.x, "w": old[winner]}, distances[winner])
        opening = Phase("Sample", (step.sample_card(wanted=False), Card(f"Unit {winner + 1} is nearest", distance)))
        values = {"distances": distances, "winner": winner, "weights_before": old, "weights": new}
        row = {"winner": str(winner + 1)}
        return explain_changes(step, opening, self.learn_sample, values, row, focus or Focus(0, winner))


def _as_kohonen(points: Floats, problem: Prepared) -> tuple[Kohonen, State]:
    """A Kohonen network with the same units has the same winners and errors, and finds them compiled."""
    kohonen = Kohonen(units=len(points))
    state = kohonen.blank_state(problem)
    kohonen.put_weights(state, problem, [points])
    return kohonen, state


class Supervised(OwnNetwork):
    """Give it `start_arrays`, `learn_sample` and `answer`. Two classes share one output; more have one each."""

    @abstractmethod
    def answer(self, arrays: State, x: Floats) -> Floats:
        """A row of outputs for each row of `x`."""

    def _suited_to(self, data: Dataset, test: Dataset | None, options: Preparation, seed: int) -> tuple[Self, Prepared]:
        require_targets(data)
        return self, prepare(data, test, options, seed, LEVELS, bounded=False)

    def start(self, problem: Prepared, rng: Generator) -> State:
        state = super().start(problem, rng)
        if not np.isfinite(self._outputs(self._model(state, problem), problem.train_rows.inputs)).all():
            raise InputError(f"{self.name}.answer gives NaN or infinity for the start arrays.")
        return state

    def _outputs(self, model: Model, x: Floats) -> Floats:
        with np.errstate(all="ignore"):
            given = self._call(self.answer, {name: read_only(a) for name, a in model.arrays.items()}, read_only(x))
        shape = (len(x), model.problem.outputs)
        if not isinstance(given, np.ndarray) or given.dtype.kind not in "biuf":
            raise InputError(f"{self.name}.answer must return a NumPy array of numbers, not {quoted(given)}.")
        if shape not in (given.shape, (*given.shape, 1)):
            raise InputError(f"{self.name}.answer must return the shape {shape}, (rows, outputs), not {given.shape}.")
        return given.reshape(shape).astype(np.float64)

    def _is_healthy(self, model: Model, sample: Sample) -> bool:
        return super()._is_healthy(model, sample) and bool(np.isfinite(self._outputs(model, sample.x[None])).all())

    def _measure(self, model: Model, exam: measuring.Exam) -> float:
        for first, rows in ((measuring.TRAIN, exam.train), (measuring.TEST, exam.test)):
            if len(rows.inputs):
                exam.metrics[first : first + 3] = interpreted(measuring.score)(model, exam, rows)
        return float(exam.metrics[measuring.TRAIN])

    def respond(self, state: State, problem: Prepared, inputs: Floats) -> Response:
        y = self._outputs(self._model(state, problem), problem.seen(inputs))
        labels = np.array([measuring.decide(row, row, DIVIDE) for row in y.tolist()], np.int64)
        if problem.train.classes:
            return Response(y, y - DIVIDE, labels)
        return Response(problem.target_scaler.unscaled(y), y, labels)

    def explain(self, before: State, after: State, problem: Prepared, focus: Focus | None) -> Explanation:
        step = Step(before, after, problem)
        y = self._outputs(self._model(before, problem), step.x[None])[0]
        cards = (step.sample_card(), Card("The answer before the step", (Math(f"y = {vector(y)}"),)))
        opening = Phase("Answer", cards, with_source(self.answer))
        return explain_changes(step, opening, self.learn_sample, {"y": y}, {"d": step.d, "y": y}, focus)


@measuring.answer.register
def answer(model: Model, inputs: Floats, potentials: Floats, outputs: Floats) -> None:
    assert isinstance(model.learner, Supervised)
    potentials[: len(inputs)] = outputs[: len(inputs)] = model.learner._outputs(model, inputs)
