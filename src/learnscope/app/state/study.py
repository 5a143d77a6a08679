"""A student's way through one lesson: the part that is on a bench, and the goals that are met."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any, NamedTuple

from learnscope.app.state import comparing
from learnscope.app.state.bench import Bench, Pen
from learnscope.app.state.setups import Data, Generated, LoadedFile, Posed, Setup, TypedPopulation
from learnscope.app.state.shelf import Shelf
from learnscope.core.learner import Moment
from learnscope.data.generators import Recipe
from learnscope.data.reading import parse_table
from learnscope.lab.experiments.experiment import Experiment
from learnscope.lab.run import Run
from learnscope.lab.speeds import SPEEDS, Speed
from learnscope.lessons import Lesson, Stage, Verdict, built_in, fingerprint
from learnscope.lessons.departures import departures
from learnscope.views.look import Look

PLAN_SECONDS = 20  # at most, at the speed that a part begins with
SHORT_PLAN = 30  # rounds; a longer one is played at ten a second or more
OF_EXPERIMENTS = ("validated", "swept")


@dataclass(eq=False)
class Study:
    lesson: Lesson
    name: str = ""  # if it belongs to the course
    is_trial: bool = False  # its maker is trying it
    answer: int | None = None  # the prediction, counted from 1
    met: set[int] = field(default_factory=set)  # a goal that was met stays so
    verdicts: dict[int, Verdict] = field(default_factory=dict)  # the latest

    @property
    def key(self) -> str:
        return self.name or fingerprint(self.lesson)

    @property
    def has_predicted(self) -> bool:
        return self.lesson.prediction is None or self.answer is not None

    @property
    def is_done(self) -> bool:
        return len(self.met) == len(self.lesson.goals)

    @property
    def following(self) -> str | None:
        names = list(built_in())
        return dict(pairwise(names)).get(self.name)

    @property
    def open_part(self) -> "Part":
        """The first with a goal still to be met."""
        return Part(self, self.lesson.stage_of(min(set(range(len(self.lesson.goals))) - self.met, default=0)))

    def needs_experiment(self, goal: int) -> bool:
        return any(condition.name in OF_EXPERIMENTS for condition in self.lesson.conditions[goal])

    def take(self, verdicts: dict[int, Verdict]) -> bool:
        """Returns whether a goal is newly met."""
        self.verdicts, before = verdicts, len(self.met)
        self.met |= {goal for goal, verdict in verdicts.items() if verdict.met}
        return len(self.met) > before

    def record(self) -> dict[str, Any]:
        return {"answer": self.answer, "met": sorted(self.met)}

    def recall(self, record: Any) -> None:
        """It comes from the browser, so whatever makes no sense is ignored."""
        if not isinstance(record, dict):
            return
        answer, met, prediction = record.get("answer"), record.get("met"), self.lesson.prediction
        if prediction and type(answer) is int and 1 <= answer <= len(prediction.choices):
            self.answer = answer
        if isinstance(met, list):
            self.met |= {goal for goal in range(len(self.lesson.goals)) if goal in met}


class Part(NamedTuple):
    """One stage of a lesson that is being studied. A run belongs to it through its setup."""

    study: Study
    number: int

    @property
    def stage(self) -> Stage:
        return self.study.lesson.stages[self.number]

    @property
    def goals(self) -> list[int]:
        return self.study.lesson.goals_of(self.number)

    @property
    def bench(self) -> str:
        return "evolution" if self.stage.evolves else "networks"

    def judged(self, moment: Moment, experiments: Iterable[Experiment] = ()) -> dict[int, Verdict]:
        return {goal: self.study.lesson.check(goal, moment, experiments) for goal in self.goals}

    def could_lead_to(self, run: Run) -> bool:
        """Whether the run has all that the lesson keeps fixed."""
        return not departures(self.stage, self.stage.start(), run)

    def setup(self) -> Setup:
        stage = self.stage
        options = {} if stage.evolves else {"split_seed": stage.seed} | stage.options
        chosen = {model: stage.settings_for(model) for model in stage.models}
        typed = TypedPopulation({}, stage.population) if stage.population else None
        return Setup(
            stage.model, _source(stage), stage.seed, options, chosen, by_hand=stage.by_hand, typed=typed, part=self
        )


def _source(stage: Stage) -> Data | Posed:
    if stage.objective is not None:
        return Posed(stage.objective, stage.bounds, stage.dimensions, stage.maximize)
    if stage.rows is None:
        return Generated(str(stage.data), Recipe(**stage.recipe))
    test = None if stage.test_rows is None else ("its test rows", parse_table(stage.test_rows.encode("utf-8-sig")))
    table = parse_table(stage.rows.encode("utf-8-sig"))
    return LoadedFile("The lesson's data", table, stage.target, stage.task, test_file=test)


# These run on the player's thread.


def begin(bench: Bench, part: Part) -> None:
    """A part that the student returns to has its run as it was left."""
    left = [earlier for earlier in bench.earlier if earlier[0].part == part]
    setup, run, look = left[-1] if left else (part.setup(), part.stage.start(), Look())
    bench.earlier = Shelf(earlier for earlier in bench.earlier if earlier[1] is not run)
    was_free = bench.setup.part is None
    bench.player.pause()
    comparing.end(bench)
    if was_free:  # even a run that has not begun holds the user's choices
        bench.earlier.put(bench.setup, bench.run, bench.look)
    bench.pen, bench.player.speed = Pen(), _speed_for(part.stage, run)
    bench.switches.preset(part.stage.models, part.stage.views)
    bench.take(setup, run, look, keep_present=not was_free, keep_data=False)
    part.study.verdicts = {}


def resume(bench: Bench, part: Part) -> None:
    """With the bench's own run, if the lesson could have led to it."""
    if not part.could_lead_to(bench.run):
        begin(bench, part)
        return
    chosen = part.setup().chosen | bench.setup.chosen
    bench.player.speed = _speed_for(part.stage, bench.run)
    bench.switches.preset(part.stage.models, part.stage.views)
    bench.show(replace(bench.setup, chosen=chosen, part=part), bench.run, bench.look)


def leave(bench: Bench) -> None:
    """The runs stay, with every control open. What was there before the lesson is the next to come back."""
    bench.setup, bench.player.pauses_at_plan = replace(bench.setup, part=None), False
    bench.rival_setup = bench.rival_setup and replace(bench.rival_setup, part=None)
    in_turn = sorted(bench.earlier, key=lambda earlier: earlier[0].part is None)
    bench.earlier = Shelf((replace(setup, part=None), run, look) for setup, run, look in in_turn)


def _speed_for(stage: Stage, run: Run) -> Speed:
    if stage.by_hand:
        return SPEEDS[0]
    rounds = run.position + run.steps_left / run.learner.round_length(run.problem)
    least = max(3 if rounds <= SHORT_PLAN else 10, rounds / PLAN_SECONDS)
    return next(speed for speed in SPEEDS if speed.of_rounds and speed.per_second >= least)
