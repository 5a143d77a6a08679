"""A run and its history as they stand in a saved run's document. What is read back is checked."""

from typing import Any

import numpy as np

from learnscope.core import limits
from learnscope.core.arrays import finite_array
from learnscope.core.capabilities import HasCenters, HasPopulation, HasWeights, Newcomers, TakesChoices, TakesLabels
from learnscope.core.clock import DIVERGED, GOING, curve_row, new_curve
from learnscope.core.errors import InputError, quoted
from learnscope.core.learner import Learner, State
from learnscope.data.prepared import Prepared
from learnscope.lab.learners import LEARNERS
from learnscope.lab.run import Run
from learnscope.lab.stored_subjects import Document, describe_problem, require, restore_problem
from learnscope.lab.timeline import MOST_GHOSTS, Checkpoint, Edit, Timeline


def describe_run(run: Run, timelines: list[Timeline]) -> Document:
    """`timelines` are as much of its own history, and then of its ghosts, as is to be kept."""
    timeline, *ghosts = timelines
    problems: dict[Any, int] = {}

    def number(problem: Any) -> int:
        return problems.setdefault(problem, len(problems))

    def moment(checkpoint: Checkpoint) -> Document:
        done, learner, problem, state, generator, _ = checkpoint
        own = {**generator, "state": generator["state"]["state"].tolist()}
        return {
            "edits_done": done,
            "settings": dict(learner),
            "subject": number(problem),
            "state": state,
            "generator": own,
        }

    def history(own: Timeline) -> Document:
        return {
            "checkpoints": [moment(checkpoint) for checkpoint in own.checkpoints],
            "edits": [[step, kind, number(value) if kind == "data" else value] for step, kind, value in own.edits],
            "furthest": [own.last_step, own.last_round],
            "curve": {"columns": run.learner.metric_names, "rows": own.curve[: curve_row(own.last_round) + 1]},
        }

    present = run.checkpoint() if timeline.edits else run.checkpoint()._replace(edits_done=0)
    is_alone = timeline.checkpoints[0].step == timeline.last_step and not timeline.edits
    return {
        "learner": run.learner.name,
        "seed": run.seed,
        "divergence": run.divergence,
        "present": moment(present),
        **history(timeline) | ({"checkpoints": []} if is_alone else {}),
        "ghosts": [history(ghost) | {"left_at": ghost.left_at} for ghost in ghosts],
        "subjects": [describe_problem(problem) for problem in problems],
    }


def restore_run(document: Document, objective: Any, learner: Any) -> Run:
    """`objective` and `learner` are the Python code that the file could not hold."""
    return _Reader(document, objective, _kind_named(document["learner"], learner)).run()


def _kind_named(name: str, given: object) -> type[Learner]:
    kind = LEARNERS.get(name) if given is None else given
    kind = kind if isinstance(kind, type) else type(kind)
    if not issubclass(kind, Learner) or getattr(kind, "name", None) != name:
        raise InputError(f"This run's learner is {quoted(name)}; give its class to ls.load as learner=.")
    return kind


class _Reader:
    """Kernels check nothing, so all that they will read is checked here."""

    def __init__(self, document: Document, objective: Any, kind: type[Learner]):
        self.document, self.kind = document, kind
        self.learner = kind(**document["present"]["settings"])
        extra_inputs = getattr(self.learner, "extra_inputs", ())
        self.problems = [restore_problem(subject, extra_inputs, objective) for subject in document["subjects"]]
        for problem in self.problems:
            self.learner.check_problem(problem)
        require(len({p.train.outline if isinstance(p, Prepared) else id(p) for p in self.problems}) == 1)

    def run(self) -> Run:
        document, present = self.document, self._checkpoint(self.document["present"])
        ghosts = document["ghosts"] if document["version"] > 1 else []
        checkpoints = sum(len(own["checkpoints"]) for own in (document, *ghosts))
        size = checkpoints * sum(array.nbytes for array in present.state.values())
        limits.check("Unpacked, the history", size, "bytes", limits.FILE_BYTES)  # checkpoints can share a member
        require(len(ghosts) <= MOST_GHOSTS and all(ghost["checkpoints"] for ghost in ghosts))
        require(isinstance(document["divergence"], str | None) and int(document["seed"]) >= 0)
        timeline = self._timeline(document, present)
        _check_place(timeline, present)
        timeline.keep(present)  # on another machine, a replay would not come back to the same state
        ghost_timelines = tuple(self._timeline(ghost, present).as_ghost(int(ghost["left_at"])) for ghost in ghosts)
        return Run.resumed(int(document["seed"]), present, timeline, document["divergence"], ghost_timelines)

    def _timeline(self, document: Document, present: Checkpoint) -> Timeline:
        checkpoints = [self._checkpoint(moment) for moment in document["checkpoints"]] or [present]
        last_step, last_round = map(int, document["furthest"])
        require(last_round <= last_step < 2**62 and checkpoints[0].edits_done == 0)

        curve, stored = new_curve(len(self.learner.metric_names)), document["curve"]
        require(stored["rows"].shape == (curve_row(last_round) + 1, 1 + len(stored["columns"])))
        curve[:] = np.nan
        for column, name in enumerate(["", *stored["columns"]]):
            curve[: len(stored["rows"]), ("", *self.learner.metric_names).index(name)] = stored["rows"][:, column]

        timeline = Timeline(checkpoints[0], curve)
        timeline.checkpoints, timeline.last_step, timeline.last_round = checkpoints, last_step, last_round
        timeline.edits = [
            Edit(int(step), kind, self._edit(kind, value, present)) for step, kind, value in document["edits"]
        ]
        steps, places = [0, *(edit.step for edit in timeline.edits), last_step], [own.place for own in checkpoints]
        require(steps == sorted(steps) and places == sorted(places))
        for checkpoint in checkpoints:
            _check_place(timeline, checkpoint)
        return timeline

    def _checkpoint(self, moment: Document) -> Checkpoint:
        learner, problem = self.kind(**moment["settings"]), self.problems[moment["subject"]]
        require(not learner.fixed_differences(self.learner) and learner.completed(problem) == learner)
        blank: State = learner.blank_state(problem)
        if self.document["version"] == 1 and "choices" in blank:  # no mating could be chosen by hand yet
            moment["state"]["choices"] = blank["choices"]
        require(moment["state"].keys() == blank.keys())
        for name, array in blank.items():
            stored = moment["state"][name]
            require(
                stored.shape == array.shape
                and (stored.dtype.names, stored.dtype.kind) == (array.dtype.names, array.dtype.kind)
            )
            require(name not in learner.layout_arrays or (stored == array).all())
            array[...] = stored
        clock = blank["clock"][0]
        require(0 <= clock.rounds <= clock.step and 0 <= clock.cursor <= learner.round_length(problem) - 1)
        require(GOING <= clock.verdict < DIVERGED and learner.is_sound(blank, problem))
        generator = np.random.SFC64()
        words = np.array(moment["generator"]["state"], np.uint64)
        generator.state = moment["generator"] | {"state": {"state": words}}
        return Checkpoint(int(moment["edits_done"]), learner, problem, blank, generator.state, is_met=None)

    def _edit(self, kind: str, value: Any, present: Checkpoint) -> Any:
        learner, problem = self.learner, present.problem
        if kind == "settings":
            require(not learner.fixed_differences(learner.changed(**value)))
            return value
        if kind == "data":
            require(isinstance(problem, Prepared))
            return self.problems[value]
        if kind == "choices":  # checked when it is replayed, against the state and settings of that moment
            require(isinstance(learner, TakesChoices) and isinstance(value, dict))
            return value
        if isinstance(learner, HasPopulation):
            places, rows, values = newcomers = Newcomers(*value)
            require(
                kind == "individuals"
                and rows.shape == (len(places), present.state["rows"].shape[1])
                and values.shape == places.shape
            )
            require([array.dtype.kind for array in newcomers] == list("iff") and np.isfinite(rows).all())
            require(0 <= places[0] <= places[-1] < len(present.state["ancestors"]) and (np.diff(places) == 1).all())
            return newcomers
        assert isinstance(learner, HasWeights)
        if kind == "labels":
            require(isinstance(learner, TakesLabels) and value.shape == present.state["labels"].shape)
            require(value.dtype.kind == "i" and 0 <= value.min() <= value.max() < len(problem.train.classes))
            return value
        if kind == "center":
            units, inputs = learner.shapes(problem)[0]
            require(isinstance(learner, HasCenters) and 0 <= value[0] < units)
            return int(value[0]), finite_array(value[1], "A saved centre", (inputs,))
        require(kind == "weights" and [array.shape for array in value] == learner.shapes(problem))
        return learner.check_weights(problem, learner.public_weights(value))


def _check_place(timeline: Timeline, checkpoint: Checkpoint) -> None:
    """It stands between the edits that it has behind it and those still to come."""
    (step, done), edits = checkpoint.place, timeline.edits
    require(timeline.checkpoints[0].place <= (step, done) and checkpoint.clock.rounds <= timeline.last_round)
    require(0 <= done <= len(edits) and (done == 0 or edits[done - 1].step <= step))
    require(step <= (edits[done].step if done < len(edits) else timeline.last_step))
