"""The lab's side of a lesson, without a browser."""

import asyncio
from functools import partial

import pytest

from learnscope import lessons
from learnscope.app.state import by_hand, study
from learnscope.app.state.bench import Bench
from learnscope.app.state.keeping import Keeper
from learnscope.app.state.notes import notes_on
from learnscope.app.state.setups import Generated, first_setups
from learnscope.app.state.study import Part, Study
from learnscope.core import limits
from learnscope.lab import storage
from learnscope.lab.speeds import Speed
from learnscope.lessons.advice import can_follow, without_locked_advice
from learnscope.lessons.marking import Marker
from learnscope.views import tables
from learnscope.views.look import Look

PARTS = [Part(Study(own, name), k) for name, own in lessons.built_in().items() for k in range(len(own.stages))]


@pytest.mark.parametrize("part", PARTS, ids=lambda part: f"{part.study.name}-{part.number}")
def test_the_bench_sets_up_the_lessons_own_experiment(part):
    ours, theirs = part.setup().start(part.stage.weights), part.stage.start()
    assert part.could_lead_to(ours)
    assert ours.advance(steps=5).metrics == theirs.advance(steps=5).metrics


def parts_of(name):
    return Study(lessons.built_in()[name], name).parts


class Tab:
    """Its networks bench, as a new server finds it in a folder."""

    def __init__(self, folder):
        self.bench = Bench(first_setups()["networks"], Speed(1, True), lambda: None)
        self.keeper = Keeper(folder, "tab", "networks", self.bench)
        asyncio.run(self.keeper.open())

    def do(self, job, *values):
        asyncio.run(self.bench.do(partial(job, self.bench, *values)))

    def work_on(self, part, epochs=0):
        self.do(study.begin, part)
        self.do(lambda bench: bench.run.advance(epochs=epochs))
        return self.bench.run.epoch

    def handed_in(self):
        return storage.from_bytes(storage.to_bytes(self.bench.run, notes_on(self.bench.setup)))


@pytest.fixture
def new_tab(tmp_path):
    tabs = []

    def new_tab():
        for tab in tabs[-1:]:
            asyncio.run(tab.keeper.keep(urgently=True))
        tabs.append(Tab(tmp_path))
        return tabs[-1]

    yield new_tab
    for tab in tabs:
        tab.keeper.close()


def test_a_part_keeps_its_run_through_many_attempts_at_another(new_tab, monkeypatch):
    monkeypatch.setattr(limits, "EARLIER_RUNS", 3)
    tab, (first, second) = new_tab(), parts_of("xor")
    tab.work_on(first, 7)
    tab.work_on(second)
    for _ in range(6):
        tab.do(lambda bench: bench.run.advance(epochs=1))
        asyncio.run(tab.bench.reroll())
    assert tab.work_on(first) == 7


def test_parts_keep_their_runs_through_leaving_other_lessons_and_a_new_server(new_tab):
    tab, (first, second) = new_tab(), parts_of("xor")
    tab.work_on(first, 7)
    tab.work_on(second, 3)
    tab.do(study.leave)
    tab.do(lambda bench: bench.run.advance(epochs=50))  # outside the lesson
    tab.work_on(parts_of("perceptron")[0], 2)
    assert [tab.work_on(part) for part in parts_of("xor")] == [7, 3]

    tab, (first, second) = new_tab(), parts_of("xor")
    tab.do(study.resume, second)
    assert (tab.bench.run.epoch, tab.work_on(first), tab.work_on(second, 1)) == (3, 7, 4)
    assert tab.bench.setup.part == second

    new_tab().do(lambda bench: bench.run.advance(epochs=50))  # this time no lesson is resumed
    tab = new_tab()
    assert [tab.work_on(part) for part in (*parts_of("xor"), parts_of("perceptron")[0])] == [7, 4, 2]


def test_starting_again_starts_anew_and_the_oldest_part_is_forgotten(new_tab, monkeypatch):
    monkeypatch.setattr(limits, "LESSON_RUNS", 2)
    tab, parts = new_tab(), [*parts_of("xor"), *parts_of("perceptron")]
    for part in parts:
        tab.work_on(part, 2)
    assert list(tab.bench.left_parts) == [("xor", 1), ("perceptron", 0)]
    first, second = parts_of("perceptron")
    tab.do(study.begin, first, True)
    tab.do(study.forget, first.study)
    assert (tab.bench.run.epoch, tab.work_on(second)) == (0, 0)


def test_an_older_attempt_does_not_cost_a_part_its_latest_run(new_tab):
    tab, (first, second) = new_tab(), parts_of("xor")
    tab.work_on(first, 2)
    asyncio.run(tab.bench.reroll())
    tab.do(lambda bench: bench.run.advance(epochs=9))
    tab.work_on(second)
    asyncio.run(tab.bench.bring_back())
    assert (tab.bench.setup.part, tab.bench.run.epoch) == (first, 2)
    asyncio.run(tab.bench.bring_back())
    assert (tab.bench.setup.part, tab.bench.run.epoch) == (first, 9)


def test_a_handed_in_file_opens_and_is_marked_in_its_own_part(new_tab):
    tab, (first, second) = new_tab(), parts_of("centers")  # its parts start alike
    tab.work_on(second, 1)
    opened = tab.handed_in()
    assert Marker(first.study.lesson).mark(*opened).stage == 1
    tab.work_on(first)
    assert study.part_for(first, opened) == second
    tab.do(study.take_back, second, opened)
    assert (tab.bench.setup.part, tab.bench.run) == (second, opened.run)
    assert study.part_for(first, storage.Opened(first.stage.start(units=20), None)) is None


def test_a_lesson_that_opens_the_data_could_lead_to_other_data():
    text = lessons.to_text(lessons.built_in()["xor"])
    run = lessons.parse(text.replace('data = "xor"', 'data = "or"')).start()
    assert not parts_of("xor")[0].could_lead_to(run)
    assert Part(Study(lessons.parse(text.replace('"seed"]', '"data"]'))), 0).could_lead_to(run)


def test_a_file_from_another_lesson_is_not_marked(new_tab):
    tab = new_tab()
    tab.work_on(parts_of("perceptron")[0], 1)
    for name in ("xor", "momentum", "niches"):  # the same model, another network, and no network
        assert Marker(lessons.built_in()[name]).mark(*tab.handed_in()).stage is None


def test_the_sheet_calls_the_wanted_answer_as_the_lesson_does():
    assert by_hand.samples_text(parts_of("perceptron")[0].stage.start()).split()[:3] == ["x1", "x2", "d"]


def test_advice_names_no_locked_control():
    stage = parts_of("operators")[0].stage
    moment = stage.start().advance().moment()
    (free,), (locked,) = (
        tables.diagnoses(moment, Look(can_follow=own)) for own in (None, partial(can_follow, stage, "simple"))
    )
    assert "Population" in free.rows[1][0]
    assert locked.rows == free.rows[:1]
    assert can_follow(stage, "simple", "Raise the Mutation rate to 0.3.")
    assert not can_follow(parts_of("conscience")[0].stage, "kohonen", "Restart with fewer Units.")

    run = (stage := parts_of("regions")[0].stage).start()
    (remark,) = run.learner.remarks(run.moment().state, run.problem)
    assert without_locked_advice(stage, "mlp", remark) == "No gradient passes a step, so this network learns nothing."
    assert without_locked_advice(parts_of("backpropagation")[0].stage, "mlp", remark) == remark


def test_a_run_from_before_starting_again_brings_no_forgotten_progress_back(tmp_path):
    tab, (old, *_), (fresh, *_) = Tab(tmp_path), parts_of("momentum"), parts_of("momentum")
    old.study.met.add(0)
    tab.work_on(old, epochs=1)
    asyncio.run(tab.bench.reroll())
    tab.do(study.begin, fresh, True)
    asyncio.run(tab.bench.bring_back())
    assert (tab.bench.run.epoch, tab.bench.setup.part) == (1, fresh)
    tab.keeper.close()


def test_the_speed_suits_a_truth_table_until_the_user_chooses_one(tmp_path):
    def speed_on(name):
        asyncio.run(bench.switch(lambda setup: setup.with_data(Generated(name))))
        return bench.player.speed.per_second

    bench = Tab(tmp_path).bench
    assert [speed_on("xor"), speed_on("moons")] == [100, 1]
    bench.player.speed = Speed(3, True)
    assert speed_on("xor") == 3
