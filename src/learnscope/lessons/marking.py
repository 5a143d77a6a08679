"""Marking runs that are handed in. Only their weights or points are believed; all else is worked out again."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from learnscope.core.capabilities import HasWeights
from learnscope.core.errors import InputError, quoted
from learnscope.core.learner import Moment
from learnscope.data.reading import read_bytes
from learnscope.lab.run import Run
from learnscope.lab.storage import from_bytes
from learnscope.lessons.conditions import Verdict
from learnscope.lessons.departures import departures, own_problem
from learnscope.lessons.files import built_in
from learnscope.lessons.lesson import Lesson
from learnscope.lessons.measurements import Work
from learnscope.lessons.origins import Origin
from learnscope.lessons.stages import Stage

# Beside its weights, a network answers with these: a pocket, LVQ's classes, and the phase that it is in.
ANSWERS_WITH = ("pocket", "labels", "border")


@dataclass(frozen=True)
class Mark:
    stage: int | None = None  # that the run belongs to; None if it could not be marked
    verdicts: dict[int, Verdict] = field(default_factory=dict)  # of that stage's goals, but for those of practice
    notes: list[str] = field(default_factory=list)  # what departs from the lesson, or why it could not be marked
    is_stray: bool = False  # neither its data or objective nor the lab's notes tie it to the lesson

    @property
    def met(self) -> int:
        return sum(verdict.met for verdict in self.verdicts.values())


class Marker:
    def __init__(self, lesson: Lesson):
        self.lesson = lesson
        self._starts = [stage.start() for stage in lesson.stages]

    def mark_file(self, path: str | os.PathLike[str]) -> Mark:
        try:
            return self.mark(*from_bytes(read_bytes(path)))
        except InputError as error:
            return Mark(notes=[str(error)])

    def mark(self, run: Run, notes: Any = None) -> Mark:
        """Against the stage that it resembles most: by its model, its data, the lab's `notes`, and its settings."""
        stages, origin = self.lesson.stages, Origin.in_notes(notes)
        likeness = {
            number: (stage.has_subject_of(run.problem), origin == (self.lesson.title, number))
            for number, stage in enumerate(stages)
            if run.learner.name in stage.models
        }
        if not likeness:
            return Mark(notes=[f"This is a run of {run.learner.name}, and the lesson is about {stages[0].model}."])
        closest = max(likeness.values())
        is_at_home = any(closest)
        if origin and origin.title != self.lesson.title and not is_at_home:
            return Mark(notes=[f"This is a run from another lesson, {quoted(origin.title)}."])
        marks = (self._against(number, run) for number, own in likeness.items() if own == closest)
        mark = min(marks, key=lambda mark: (mark.stage is None, len(mark.notes), -mark.met))
        if not origin and (not is_at_home or (mark.notes and not mark.met)) and (title := self._other_home_of(run)):
            return Mark(notes=[f"This is not a run of this lesson; it fits {quoted(title)}."])
        return replace(mark, is_stray=not is_at_home)

    def table(self, marks: Iterable[tuple[str, Mark]]) -> list[list[Any]]:
        """The headings, and a row for each name and its mark."""
        goals = range(len(self.lesson.goals))
        rows: list[list[Any]] = [["file", "stage", *(f"goal {k + 1}" for k in goals), "met", "of", "measured", "notes"]]
        for name, mark in marks:
            notes = "; ".join(mark.notes)
            if mark.stage is None:
                rows.append([name, None, *(None for _ in goals), None, None, None, f"Not marked. {notes}"])
                continue
            notes = f"Probably not from this lesson: {notes}" if mark.is_stray else notes
            cells = dict.fromkeys(self.lesson.goals_of(mark.stage), "practice")
            cells |= {goal: "yes" if verdict.met else "no" for goal, verdict in mark.verdicts.items()}
            measured = "; ".join(dict.fromkeys(verdict.progress for verdict in mark.verdicts.values()))
            rows.append([name, mark.stage + 1, *map(cells.get, goals), mark.met, len(mark.verdicts), measured, notes])
        return rows

    def _other_home_of(self, run: Run) -> str | None:
        """The title of another lesson of the course, if the run departs in nothing from one of its stages."""
        for other in built_in().values():
            for stage in other.stages if other.title != self.lesson.title else ():
                is_alike = run.learner.name in stage.models and stage.has_subject_of(run.problem)
                if is_alike and not departures(stage, stage.start(), run):
                    return other.title
        return None

    def _against(self, number: int, run: Run) -> Mark:
        lesson, stage = self.lesson, self.lesson.stages[number]
        goals = [goal for goal in lesson.goals_of(number) if not lesson.is_practice(goal)]
        notes = departures(stage, self._starts[number], run)
        try:
            moment = _evaluated_again(stage, run) if stage.evolves else _measured_again(stage, run)
        except InputError as error:
            return Mark(notes=[*notes, str(error)])
        stored = run.moment()  # how it came about is only what the file claims
        moment.state["clock"][...] = stored.state["clock"]
        work = Work(replace(moment, status=stored.status, former_settings=stored.former_settings))
        return Mark(number, {goal: lesson.judge(goal, work) for goal in goals}, notes)


def _measured_again(stage: Stage, run: Run) -> Moment:
    """The stored weights in a blank network, before the lesson's own rows and scaling."""
    network, stored, problem = run.learner, run.moment().state, own_problem(stage, run)
    assert isinstance(network, HasWeights)
    if network.shapes(problem) != network.shapes(run.problem) or problem.train.task != run.problem.train.task:
        raise InputError("The network does not fit the lesson's data.")
    if len(problem.train.classes or ()) != len(run.problem.train.classes or ()):
        raise InputError("The network does not fit the lesson's classes.")
    state = network.blank_state(problem)
    network.put_weights(state, problem, network.check_weights(problem, run.weights))
    for name in state.keys() & ANSWERS_WITH:
        state[name][...] = stored[name]
    return Moment(network, problem, state, np.empty((0, 1 + len(network.metric_names))), run.status)


def _evaluated_again(stage: Stage, run: Run) -> Moment:
    """The stored points as the start of a new run, on the lesson's own objective."""
    objective = stage.subject
    if run.problem.dimensions != objective.dimensions:
        raise InputError("The population does not fit the lesson's objective.")
    fresh = Run(run.learner, objective, seed=run.seed)
    fresh.set_population(run.population)
    moment, record = fresh.moment(), run.best.point
    if ((objective.low <= record) & (record <= objective.high)).all():  # the best ever may have left the population
        tally, better = moment.state["tally"], np.fmax if objective.maximize else np.fmin
        value = objective(record)
        tally["best_value"] = better(tally["best_value"], value if np.isfinite(value) else np.nan)
    return moment
