"""A Python script that takes a run again, from its start through its edits to where it stands."""

import re
import textwrap
from typing import Any

import numpy as np

from learnscope.core.arrays import Floats
from learnscope.core.capabilities import HasWeights
from learnscope.core.errors import InputError
from learnscope.core.settings import Settings, unusual
from learnscope.data.dataset import Dataset
from learnscope.data.generators import Recipe
from learnscope.data.prepared import Prepared
from learnscope.data.scaling import Scaler
from learnscope.evolution.catalog import BUILT_IN
from learnscope.evolution.objectives import Objective, objective
from learnscope.export.literals import UNPACK, WIDTH, Appendix, call
from learnscope.export.script_data import Parts, by_name, in_full
from learnscope.lab.learners import LEARNERS
from learnscope.lab.run import Run
from learnscope.lab.timeline import Edit

_PLACE = """def {name}({parameters}):
    # FILL IN: Python code is never stored. {what} was {called!r}.
    raise NotImplementedError("Put your own code into {name}().")"""


def script(run: Run, recipe: Recipe | None = None) -> str:
    """`recipe` is what built-in data were probably generated from."""
    return _Script(run, recipe).text()


class _Script:
    """Beside the lines it keeps `problem`, which is what they make, so as to check that against the run."""

    def __init__(self, run: Run, recipe: Recipe | None):
        self.run, self.recipe, self.start = run, recipe, run.timeline.checkpoints[0]
        if self.start.step:
            raise InputError(f"This run has no history before step {self.start.step:,}, so no script can repeat it.")
        self.lines: list[str] = []
        self.places: list[str] = []  # for the user's own code
        self.appendix, self.problem = Appendix(), self.start.problem
        self._write_start()
        done = 0
        for edit in run.timeline.edits[: run.checkpoint().edits_done]:
            self._write_advance(edit.step - done)
            self._write_edit(edit)
            done = edit.step
        self._write_advance(run.steps - done)
        if run.divergence:
            self.lines.append("run.advance(steps=1)  # this step diverges, and the run stays before it")

    def text(self) -> str:
        body = textwrap.indent("\n".join([*map(_folded, self.lines), "return run"]), "    ")
        tables = "\n\n".join(f"{name} = {source}" for source, name in self.appendix.tables.items())
        parts = [*self.places, f"def experiment():\n{body}", UNPACK if self.appendix.is_packed else "", tables]
        parts.append('if __name__ == "__main__":\n    run = experiment()\n    print(run)\n    print(run.metrics)\n')
        code = "\n\n\n".join(filter(None, parts))
        imports = ["import base64\nimport zlib"] if self.appendix.is_packed else []
        if "np." in code:
            imports.append("import numpy as np")
        heading = f'"""Repeats a run of learnscope, up to {self.run.learner.round_name} {self.run.epoch:,}."""'
        return "\n\n".join([heading, *imports, "import learnscope as ls\n", code])

    def _write_start(self) -> None:
        start, seed = self.start, self.run.seed
        options: dict[str, Any] = {}
        if isinstance(start.problem, Prepared):
            subject, test, is_split = self._write_samples(start.problem)
            options = unusual(start.problem.options)
            if not is_split:
                options = {name: value for name, value in options.items() if name not in ("test_share", "split_seed")}
            arguments = ["data", "test=test"] if test else ["data"]
            again = Run(start.learner, subject, seed=seed, test=test, **options).checkpoint()
            self._keep_to(again.problem, start.problem)
            if isinstance(start.learner, HasWeights):
                pairs = zip(*(start.learner.get_weights(own.state) for own in (again, start)), strict=True)
                if not all(np.array_equal(*pair) for pair in pairs):
                    raise InputError("This run's start no longer follows from its seed, so no script can repeat it.")
        else:
            self.lines.append(f"goal = {self._objective(start.problem)}")
            arguments = ["goal"]
        self.lines.append(f"learner = {self._learner(start.learner)}")
        self.lines.append(f"run = {call('ls.Run', 'learner', *arguments, seed=seed, **options)}")

    def _write_samples(self, wanted: Prepared) -> tuple[Dataset, Dataset | None, bool]:
        """Returns the data and the test data, and whether the former are still to be split."""

        def split(data: Dataset) -> Parts:
            return _parts(self.problem.with_samples(data, None, self.run.seed))

        if named := by_name(_parts(wanted), split, self.recipe):
            self.lines += named.lines
            return named.data, None, True
        data = in_full("data", wanted.train, self.appendix)
        test = in_full("test", wanted.test, self.appendix) if len(wanted.test) else None
        self.lines += data.lines + (test.lines if test else [])
        return data.data, test.data if test else None, False

    def _keep_to(self, made: Prepared, wanted: Prepared) -> None:
        pairs = zip((*made.train_rows, *made.test_rows), (*wanted.train_rows, *wanted.test_rows), strict=True)
        if not all(np.array_equal(*pair) for pair in pairs):
            raise InputError("This run's samples were scaled or split in a way that no script can repeat.")
        self.problem = made

    def _learner(self, learner: Settings) -> str:
        if type(learner) in LEARNERS.values():
            return call(f"ls.{type(learner).__name__}", **unusual(learner))
        self._leave_place("own_learner", "", "The learner", repr(learner))
        return "own_learner()"

    def _objective(self, goal: Objective) -> str:
        pairs = list(zip(goal.low.tolist(), goal.high.tolist(), strict=True))
        bounds = pairs[0] if len(set(pairs)) == 1 else pairs
        if goal.origin is not None:
            data, network, score = goal.origin
            written = by_name((data,), lambda own: (own,), self.recipe) or in_full("data", data, self.appendix)
            self.lines += written.lines
            if written.data.default_scaling != data.default_scaling:
                self.lines.append(f"data.default_scaling = {data.default_scaling!r}")
            self.lines.append(f"network = {self._learner(network)}")
            return call("ls.network_objective", "data", "network", score=score, bounds=bounds)
        details = {"bounds": bounds, "dimensions": goal.dimensions, "maximize": goal.maximize}
        if goal.formula is None:
            self._leave_place("own_objective", "point", "The objective", goal.name)
            return call("ls.objective", "own_objective", **details)
        is_usual = goal.name in BUILT_IN and _outline(objective(goal.name)) == _outline(goal)
        return call("ls.objective", repr(goal.name), **({} if is_usual else details))

    def _leave_place(self, name: str, parameters: str, what: str, called: str) -> None:
        self.places.append(_PLACE.format(name=name, parameters=parameters, what=what, called=called))

    def _write_advance(self, steps: int) -> None:
        learner = self.start.learner
        rounds, rest = divmod(steps, learner.round_length(self.problem))
        amounts = {f"{learner.round_name}s": rounds, "steps": rest}
        self.lines += [f"run.advance({unit}={amount})" for unit, amount in amounts.items() if amount]

    def _write_edit(self, edit: Edit) -> None:
        value, mention, learner = edit.value, self.appendix.mention, self.start.learner
        match edit.kind:
            case "settings":
                line = call("run.change", **value)
            case "choices":
                line = call("run.choose", **{name: own for name, own in value.items() if own is not None})
            case "weights":
                assert isinstance(learner, HasWeights)
                arrays = [mention("WEIGHTS", array) for array in value]
                is_list = isinstance(learner.public_weights(value), list)
                line = call("run.set_weights", f"[{', '.join(arrays)}]" if is_list else arrays[0])
            case "labels":
                line = call(
                    "run.set_labels", mention("LABELS_OF_UNITS", [self.problem.train.classes[k] for k in value])
                )
            case "center":
                point = _unscaled_exactly(value[1], self.problem.input_scaler)
                line = call("run.move_center", str(int(value[0])), mention("POINT", point))
            case "data":
                data, test, is_split = self._write_samples(value)
                if not (is_split or test) and self.problem.options.test_share:
                    self.lines.append("test = data.take([])")
                    test = data.take(np.empty(0, int))
                self._keep_to(self.problem.with_samples(data, test, self.run.seed), value)
                line = "run.set_data(data)" if test is None else "run.set_data(data, test)"
            case _:
                individuals = _individuals(value.rows, self.problem.dimensions)
                if len(individuals) > 1:
                    line = call("run.set_population", mention("POPULATION", individuals))
                else:
                    one = individuals[0]
                    line = call("run.place", repr(one) if isinstance(one, str) else mention("POINT", one))
        if line != "run.change()":
            self.lines.append(line)


def _parts(problem: Prepared) -> Parts:
    return problem.train, problem.test


def _outline(goal: Objective) -> tuple[Any, ...]:
    return goal.low.tolist(), goal.high.tolist(), goal.maximize


def _individuals(rows: Floats, dimensions: int) -> Any:
    """Their points or, where the rows begin with bits, those as strings."""
    if rows.shape[1] == dimensions:
        return rows
    return [bits.tobytes().decode() for bits in (rows[:, :-dimensions] + ord("0")).astype(np.uint8)]


def _unscaled_exactly(scaled: Floats, scaler: Scaler) -> Floats:
    """A point that is scaled to this very one. Unscaling rounds, so its last digits are found by bisection."""
    near = scaler.unscaled(scaled)
    short = np.array([float(f"{value:.12g}") for value in near])
    reach = 1e-12 * (np.abs(near) + np.abs(scaler.origin)) + 1e-300
    low, high = near - reach, near + reach
    for _ in range(80):
        middle = (low + high) / 2
        is_below = scaler.scaled(middle) < scaled
        low, high = np.where(is_below, middle, low), np.where(is_below, high, middle)
    return np.where(scaler.scaled(short) == scaled, short, high)


def _folded(line: str) -> str:
    """A long call of a learner gets a line for each setting."""
    if len(line) <= WIDTH or not (found := re.fullmatch(r"((?:learner|network) = ls\.\w+\()(.*)\)", line)):
        return line
    return "\n".join([found[1], *(f"    {setting}," for setting in re.split(r", (?=\w+=)", found[2])), ")"])
