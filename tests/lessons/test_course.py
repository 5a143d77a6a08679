"""Each built-in lesson can be solved, is not solved already, and tells the truth."""

import math
import re
from functools import cache

import numpy as np
import pytest
from lesson_solutions import SOLUTIONS, Student, work_through

import learnscope as ls
from learnscope.lessons import as_html, built_in, parse, to_text
from learnscope.lessons.marking import Marker
from learnscope.lessons.measurements import MEASUREMENTS, Work

COURSE = built_in()
OTHER_SEEDS = range(2, 22)
MOST = 16
each_lesson = pytest.mark.parametrize("name", COURSE)


def test_the_course_is_whole():
    assert list(COURSE) == list(SOLUTIONS)
    assert len(COURSE) == 14
    for lesson in COURSE.values():
        assert all([lesson.summary, lesson.prediction.why, lesson.afterwards, *(goal.hint for goal in lesson.goals)])


@each_lesson
def test_it_survives_writing_and_its_formulas_are_typeset(name):
    lesson = COURSE[name]
    assert parse(to_text(lesson)) == lesson
    guess, goals = lesson.prediction, [text for goal in lesson.goals for text in (goal.text, goal.hint)]
    for text in (lesson.explanation, lesson.afterwards, guess.question, guess.why, *guess.choices, *goals):
        assert not re.search(r"[$\\^{]|\*\*", as_html(text)), text


@each_lesson
def test_the_start_fails_every_goal(name):
    lesson = COURSE[name]
    for goal in range(len(lesson.goals)):
        assert not lesson.check(goal, lesson.start(lesson.stage_of(goal)).moment()).met, goal


@each_lesson
def test_the_solution_meets_every_goal_live_and_when_handed_in(name, tmp_path):
    lesson = COURSE[name]
    marker = Marker(lesson)
    for goal, student in work_through(name, lesson):
        assert lesson.check(goal, student.run.moment(), student.experiments).met, goal
        stage = lesson.stage_of(goal)
        if goal == lesson.goals_of(stage)[-1]:  # one run for each stage earns all its marks
            student.run.save(tmp_path / "run")
            mark = marker.mark_file(tmp_path / "run")
            assert (mark.stage, mark.notes, mark.met) == (stage, [], len(mark.verdicts))


@each_lesson
def test_the_solution_works_from_most_other_seeds(name):
    lesson = COURSE[name]
    met = [
        [lesson.check(goal, own.run.moment(), own.experiments).met for goal, own in work_through(name, lesson, seed)]
        for seed in OTHER_SEEDS
    ]
    assert (np.sum(met, axis=0) >= MOST).all()


NEEDS_A_CHANGE = {
    "neuron": [0, 1, 2],
    "perceptron": [2],
    "regions": [0, 1, 2],
    "backpropagation": [1],
    "momentum": [1, 2, 3],
    "overfitting": [0, 1, 2, 3],
    "centers": [1, 2],
    "conscience": [1, 2],
    "maps": [1, 2, 3],
    "lvq": [2],
    "selection": [2],
    "operators": [1, 2, 3],
    "niches": [1, 3],
}


@pytest.mark.parametrize("name", NEEDS_A_CHANGE)
def test_merely_playing_never_meets_a_goal_that_asks_for_more(name):
    lesson = COURSE[name]
    for goal in NEEDS_A_CHANGE[name]:
        run = lesson.start(lesson.stage_of(goal))
        for _ in range(100):
            run.advance(**{f"{run.learner.round_name}s": 1})
            assert not lesson.check(goal, run.moment()).met, (goal, run.epoch)


# What the lessons say will happen. Each claim takes a seed.


@cache
def played(name, stage, seed, rounds=None, **settings):
    run = Student(COURSE[name].stages[stage], seed).restart(**settings).run
    return run.advance(**({} if rounds is None else {f"{run.learner.round_name}s": rounds}))


def measured(run, name):
    return MEASUREMENTS[name].read(Work(run.moment()))


def the_perceptron_never_rests_on_xor(seed):
    run = played("xor", 0, seed, 200).branch()
    return len({run.advance(steps=1).weights[0].tobytes() for _ in range(8)}) > 1


def the_pocket_never_loses_and_the_bare_line_jumps_about(seed):
    bare, pocket = (np.diff(played("xor", 1, seed, 60, pocket=own).curve["train_accuracy"]) for own in (False, True))
    return (pocket >= 0).all() and (bare < -0.03).any()


def steep_sigmoids_do_not_learn(seed):
    return np.ptp(played("backpropagation", 0, seed, 200).curve["train_error"]) < 1e-6


def momentum_needs_little_more_than_a_tenth_of_the_epochs(seed):
    return 0.08 < played("momentum", 0, seed, momentum=0.9).epoch / played("momentum", 0, seed).epoch < 0.16


def momentum_acts_like_a_tenfold_rate(seed):
    rolling, striding = played("momentum", 0, seed, momentum=0.9), played("momentum", 0, seed, learning_rate=1)
    return 0.7 < rolling.epoch / striding.epoch < 1.4


def more_units_lower_the_training_error_and_raise_the_test_error(seed):
    stage = COURSE["overfitting"].stages[0]
    data = ls.dataset("sine", **stage.recipe | {"seed": seed - 1})  # other noise, since the start draws nothing
    few, many = (ls.Run(stage.learner().changed(units=n), data, **stage.run_options).advance() for n in (4, 20))
    return (
        many.metrics["train_rmse"] < few.metrics["train_rmse"] and many.metrics["test_rmse"] > few.metrics["test_rmse"]
    )


def cross_validation_chooses_a_small_network(seed):
    summary = Student(COURSE["overfitting"].stages[0], seed).validate(units=[2, 4, 8, 20, 40]).experiments[0].summary
    return min(summary, key=lambda entry: entry["mean"]["test_rmse"])["settings"]["units"] in (4, 8)


def clusters_without_a_centre(seed):
    return 9 - len(np.unique(np.round(played("centers", 0, seed).weights[0] / 2) + 0, axis=0))


def chance_leaves_clusters_out_and_misses_the_goal(seed):
    return clusters_without_a_centre(seed) > 0 and played("centers", 0, seed).metrics["train_accuracy"] < 0.9


def the_farthest_unit_stays_where_it_began(seed):
    start, end = played("conscience", 0, seed, 0), played("conscience", 0, seed)
    gaps = np.linalg.norm(start.weights[:, None] - start.problem.train.inputs, axis=2).min(axis=1)
    return (start.weights[gaps.argmax()] == end.weights[gaps.argmax()]).all()


def a_conscience_follows_the_crowd_and_lowers_the_error(seed):
    without, fair = played("conscience", 0, seed), played("conscience", 0, seed, conscience="frequency")
    in_the_crowd = (fair.weights.sum(axis=1) < 1).sum()
    return fair.metrics["quantization_error"] < without.metrics["quantization_error"] and in_the_crowd >= 7


def without_a_radius_the_net_spreads_but_stays_tangled(seed):
    run = played("maps", 0, seed)
    return measured(run, "crossings") > 50 and run.metrics["quantization_error"] < 0.3


def a_radius_of_five_is_plenty_for_the_chain(seed):
    return COURSE["maps"].check(2, played("maps", 1, seed, rows=1, columns=20, radius=5).moment()).met


def setosa_lies_apart_and_the_others_meet(seed):
    run = played("maps", 2, seed, radius=2.5)
    units, train = run.predict(run.problem.train.inputs), run.problem.train
    setosa, versicolor, virginica = (set(units[train.labels == label]) for label in range(3))
    threads = run.learner.map_lattice().threads
    longest = threads[np.linalg.norm(np.subtract(*run.weights[threads.T]), axis=1).argmax()]
    return (
        not setosa & (versicolor | virginica) and versicolor & virginica and not set(longest) <= versicolor | virginica
    )


def fine_tuning_gains_on_the_labelled_units(seed):
    labeled = played("lvq", 0, seed, 50)
    return labeled.is_between_phases and labeled.metrics["train_accuracy"] < 0.96


def a_larger_tournament_takes_over_sooner_and_nothing_is_invented(seed):
    start, mild, fierce = (played("selection", 1, seed, n, tournament_size=k) for n, k in ((0, 2), (30, 2), (30, 10)))
    mild_at, fierce_at = ((run.curve["diversity"] < 1e-9).argmax() for run in (mild, fierce))
    return 0 < fierce_at < mild_at and fierce.metrics["best"] == start.metrics["best"]


def crossover_alone_ends_alike_and_both_beat_either(seed):
    crossing = played("operators", 0, seed)
    mutating, both = (played("operators", 0, seed, crossover_rate=rate, mutation_rate=0.1) for rate in (0, 0.9))
    is_best = both.best.value < min(crossing.best.value, mutating.best.value)
    return is_best and len(np.unique(crossing.population, axis=0)) == 1 < len(np.unique(mutating.population, axis=0))


def a_little_boundary_mutation_is_harmless_and_much_leaves_the_corners(seed):
    little, much = played("operators", 1, seed, 30), played("operators", 1, seed, 30, mutation_rate=1)
    return little.best.value < 0.1 and (np.abs(much.population) == 6).all()


def a_simple_algorithm_drifts_to_one_optimum(seed):
    return played("niches", 0, seed).optima_held == 1


def eager_migration_loses_optima(seed):
    return played("niches", 3, seed).optima_held <= 2


CLAIMS = [
    the_perceptron_never_rests_on_xor,
    the_pocket_never_loses_and_the_bare_line_jumps_about,
    steep_sigmoids_do_not_learn,
    momentum_needs_little_more_than_a_tenth_of_the_epochs,
    momentum_acts_like_a_tenfold_rate,
    more_units_lower_the_training_error_and_raise_the_test_error,
    cross_validation_chooses_a_small_network,
    chance_leaves_clusters_out_and_misses_the_goal,
    the_farthest_unit_stays_where_it_began,
    a_conscience_follows_the_crowd_and_lowers_the_error,
    without_a_radius_the_net_spreads_but_stays_tangled,
    a_radius_of_five_is_plenty_for_the_chain,
    setosa_lies_apart_and_the_others_meet,
    fine_tuning_gains_on_the_labelled_units,
    a_larger_tournament_takes_over_sooner_and_nothing_is_invented,
    crossover_alone_ends_alike_and_both_beat_either,
    a_little_boundary_mutation_is_harmless_and_much_leaves_the_corners,
    a_simple_algorithm_drifts_to_one_optimum,
    eager_migration_loses_optima,
]


@pytest.mark.parametrize("claim", CLAIMS, ids=lambda claim: claim.__name__)
def test_it_happens_from_the_own_seed_and_most_others(claim):
    assert {stage.seed for lesson in COURSE.values() for stage in lesson.stages} == {1}
    assert claim(1)
    assert sum(bool(claim(seed)) for seed in OTHER_SEEDS) >= MOST


def test_the_figures_in_the_texts():
    start = COURSE["perceptron"].start()
    assert (start.branch().advance(steps=2).weights[0] == start.weights[0]).all()
    assert start.branch().advance(epochs=5).metrics["train_accuracy"] < 1
    assert start.advance(epochs=6).weights[0].tolist() == [[-1.25, 1, 0.5]]

    y = COURSE["backpropagation"].start(1).predict([[1, 0.5]])[0]
    assert (y, (y - 1) * y * (1 - y)) == pytest.approx((0.5021, -0.1245), abs=5e-5)
    assert len(COURSE["overfitting"].start().problem.train) == 24
    assert math.factorial(9) / 9**9 == pytest.approx(0.001, rel=0.1)
    assert round(np.mean([clusters_without_a_centre(seed) for seed in OTHER_SEEDS])) == 3

    student = Student(COURSE["selection"].stages[0])
    assert student.run.members.chances[1:3] == pytest.approx([0.49, 0.05], abs=0.005)
    assert student.run.metrics["mean"] == 292.5
    assert student.mate(1, 2, cut=4).mate(2, 4, cut=2).run.metrics["mean"] == 438.5


def test_a_setting_counts_only_if_every_step_was_taken_with_it():
    lesson = COURSE["momentum"]
    run = lesson.stages[0].start(momentum=0.9).advance()
    run.change(momentum=0)
    refusal = (False, "Momentum was 0.9 earlier in this run; press “Restart”")
    assert lesson.check(3, run.moment()) == Marker(lesson).mark(run).verdicts[3] == refusal
    run.change(learning_rate=1)
    run = run.restarted().advance()
    assert lesson.check(3, run.moment()).met
    assert Marker(lesson).mark(run).met == 2
    end = run.steps
    run.change(momentum=0.5)
    run.change(momentum=0)  # no step was taken with it
    assert lesson.check(3, run.moment()).met
    run.change(momentum=0.5)
    run.advance(steps=1).change(momentum=0)
    assert "was 0.5" in lesson.check(3, run.moment()).progress
    assert "was" not in lesson.check(3, run.rewind(step=end - 1).moment()).progress


def test_a_goal_may_allow_a_change_in_mid_run():
    lesson = parse(to_text(COURSE["momentum"]).replace('"momentum = 0"', '"momentum = 0 now"'))
    run = lesson.stages[0].start(momentum=0.9).advance()
    run.change(momentum=0)
    assert lesson.check(3, run.moment()).met


def test_optima_that_are_lost_before_the_end_earn_no_tick():
    lesson, held_midway = COURSE["niches"], False
    for interval in (5, 10, 20):
        run, ticks = lesson.stages[3].start(migration_interval=interval), []
        for _ in range(100):
            held_midway |= run.advance(generations=1).optima_held == 4 and run.metrics["mean"] <= 0.02
            ticks.append(lesson.check(3, run.moment()).met)
        assert run.optima_held == 4 or not any(ticks)
        assert not any(ticks[:-1])
    assert held_midway
