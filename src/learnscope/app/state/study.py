"""A student's way through one lesson: the part that is on a bench, and the goals that are met."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

from learnscope.app.state import comparing
from learnscope.app.state.bench import Bench, Pen
from learnscope.app.state.notes import setup_of
from learnscope.app.state.setups import Data, Generated, LoadedFile, Posed, Setup, TypedPopulation
from learnscope.app.state.shelf import Shelf
from learnscope.app.state.workspace import bench_of
from learnscope.core.errors import InputError
from learnscope.core.learner import Moment
from learnscope.data.generators import Recipe
from learnscope.data.reading import parse_table
from learnscope.lab.experiments.experiment import Experiment
from learnscope.lab.run import Run
from learnscope.lab.speeds import SPEEDS, Speed
from learnscope.lab.storage import Opened
from learnscope.lessons import Lesson, Stage, Verdict, built_in, fingerprint
from learnscope.lessons.departures import departures
from learnscope.lessons.origins import Origin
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

    @cached_property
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
    def parts(self) -> list["Part"]:
        return [Part(self, number) for number in range(len(self.lesson.stages))]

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

    @property
    def origin(self) -> Origin:
        return Origin(self.study.lesson.title, self.number)

    def judged(self, moment: Moment, experiments: Iterable[Experiment] = ()) -> dict[int, Verdict]:
        return {goal: self.study.lesson.check(goal, moment, experiments) for goal in self.goals}

    def could_lead_to(self, run: Run) -> bool:
        """Whether the run has all that the lesson keeps fixed."""
        return not departures(self.stage, self.stage.start(), run, self.stage.takes_any_subject)

    def setup(self) -> Setup:
        stage = self.stage
        options = {} if stage.evolves else {"split_seed": stage.seed} | stage.options
        chosen = {model: stage.settings_for(model) for model in stage.models}
        typed = TypedPopulation({}, stage.population) if stage.population else None
        return Setup(
            stage.model, _source(stage), stage.seed, options, chosen, by_hand=stage.by_hand, typed=typed, part=self
        )

    def joined_by(self, setup: Setup) -> Setup:
        """That of a run which was kept or saved, as one of this part."""
        own = self.setup()
        typed = setup.typed if self.stage.is_open("individuals") else own.typed
        return replace(setup, chosen=own.chosen | setup.chosen, typed=typed, part=self)


def _source(stage: Stage) -> Data | Posed:
    if stage.objective is not None:
        return Posed(stage.objective, stage.bounds, stage.dimensions, stage.maximize)
    if stage.rows is None:
        return Generated(str(stage.data), Recipe(**stage.recipe))
    test = None if stage.test_rows is None else ("its test rows", parse_table(stage.test_rows.encode("utf-8-sig")))
    table = parse_table(stage.rows.encode("utf-8-sig"))
    return LoadedFile("The lesson's data", table, stage.target, stage.task, test_file=test)


# These run on the player's thread.


def begin(bench: Bench, part: Part, afresh: bool = False) -> None:
    """A part that the student returns to has its run as it was left."""
    setup = part.setup()
    if setup.place and not afresh and (left := bench.left_parts.get(setup.place)):
        setup, run, look = part.joined_by(left[0]), left[1], left[2]
    else:
        run, look = part.stage.start(), Look()
    bench.earlier = Shelf(earlier for earlier in bench.earlier if earlier[1] is not run)
    bench.player.pause()
    comparing.end(bench)
    # Even a run that has not begun holds the user's choices.
    if bench.setup.part is None or not (bench.setup.place or bench.run.is_untouched):
        bench.earlier.put(bench.setup, bench.run, bench.look)
    bench.earlier = Shelf((_in_study(kept, part.study), own, seen) for kept, own, seen in bench.earlier)
    bench.pen, bench.player.speed = Pen(), _speed_for(part.stage, run)
    bench.switches.preset(part.stage.models, part.stage.views)
    bench.show(setup, run, look)
    part.study.verdicts = {}


def resume(bench: Bench, part: Part) -> None:
    """With the bench's own run, if the lesson could have led to it."""
    if not part.could_lead_to(bench.run):
        begin(bench, part)
        return
    bench.left_parts.pop((part.study.key, part.number), None)  # it is a copy of this one
    bench.player.speed = _speed_for(part.stage, bench.run)
    bench.switches.preset(part.stage.models, part.stage.views)
    bench.show(part.joined_by(bench.setup), bench.run, bench.look)


def part_for(present: Part, opened: Opened) -> Part | None:
    """The part of this lesson that could have led to a saved run; if several could, the one that it was saved in."""
    origin, parts = Origin.in_notes(opened.lab), present.study.parts
    parts.sort(key=lambda part: (part.origin != origin, part != present))
    return next((part for part in parts if part.could_lead_to(opened.run)), None)


def take_back(bench: Bench, part: Part, opened: Opened) -> None:
    """A saved run goes on in its part, and the run that was there becomes the previous one."""
    if part.bench != bench_of(bench.run):
        raise InputError(f"This run belongs to part {part.number + 1}; go there, and open it again.")
    if part != bench.setup.part:
        begin(bench, part)
    bench.player.pause()
    bench.take(part.joined_by(setup_of(*opened)), opened.run, Look(), keep_data=False)


def leave(bench: Bench) -> None:
    """The runs stay, with every control open. What was there before the lesson is the next to come back."""
    if bench.setup.place:  # the parts' runs are copied, so that nothing that is locked can reach them
        bench.left_parts.put(bench.setup.place, bench.setup, bench.run.branch(), bench.look)
    bench.setup, bench.player.pauses_at_plan = replace(bench.setup, part=None), False
    bench.rival_setup = bench.rival_setup and replace(bench.rival_setup, part=None)
    in_turn = sorted(bench.earlier, key=lambda earlier: earlier[0].part is None)
    bench.earlier = Shelf(
        (replace(setup, part=None), run.branch() if setup.part else run, look) for setup, run, look in in_turn
    )


def forget(bench: Bench, study: Study) -> None:
    """Its parts will start anew."""
    for part in study.parts:
        bench.left_parts.pop((study.key, part.number), None)


def _in_study(setup: Setup, study: Study) -> Setup:
    """A run from an earlier go at the same lesson joins this one, or it would bring back forgotten progress."""
    if setup.part is None or setup.part.study.key != study.key:
        return setup
    return replace(setup, part=Part(study, setup.part.number))


def _speed_for(stage: Stage, run: Run) -> Speed:
    if stage.by_hand:
        return SPEEDS[0]
    rounds = run.position + run.steps_left / run.learner.round_length(run.problem)
    least = max(3 if rounds <= SHORT_PLAN else 10, rounds / PLAN_SECONDS)
    return next(speed for speed in SPEEDS if speed.of_rounds and speed.per_second >= least)
