"""What people type on the sheet, and what a second run shares: a bench without its page."""

import asyncio
from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from learnscope.app.state import by_hand, comparing, drawing
from learnscope.app.state.bench import Bench, Pen
from learnscope.app.state.setups import Generated, Posed, Setup
from learnscope.core.errors import InputError
from learnscope.lab.speeds import Speed

AND = [[0, 0], [0, 1], [1, 0], [1, 1]]


@pytest.fixture
def bench_of():
    benches = []

    def bench_of(model, source, **choices):
        benches.append(bench := Bench(Setup(model, source, 1, **choices), Speed(1, True), lambda: None))
        asyncio.run(bench.open())
        return bench

    yield bench_of
    for bench in benches:
        bench.player.close()


def do(bench, job, *values):
    asyncio.run(bench.do(partial(job, bench, *values)))
    asyncio.run(bench.player.do(lambda: bench.player.errands.work(5)))


def advance(bench, epochs):
    do(bench, lambda bench: bench.run.advance(epochs=epochs))


def draw(bench, *place):
    bench.pen = Pen("add")
    do(bench, drawing.Stroke(np.full(2, 0.01)).reach, np.array(place))


@pytest.mark.parametrize(
    "line",
    [
        "{} {} {}",
        "{},{},{}",
        "({}, {}, {})",
        "({},{}) {}",
        "[{} {} {}]",
        "{}; {}; {}",
        "({}, {}) -> {}",
        "{},0 {},0 {}",
    ],
)
def test_a_truth_table_is_read_however_it_is_typed_also_after_a_regression(bench_of, line):
    bench = bench_of("perceptron", Generated("and"), by_hand=True)
    do(bench, by_hand.take_samples, "1 0.5 1")
    assert bench.run.problem.train.task == "regression"
    do(bench, by_hand.take_samples, "\n".join(line.format(*x, min(x)) for x in AND))
    for _ in range(2):  # and as the sheet writes it out again
        train = bench.run.problem.train
        assert (train.inputs.tolist(), train.targets.tolist(), bench.run.learner.activation) == (
            AND,
            [0, 0, 0, 1],
            "step",
        )
        do(bench, by_hand.take_samples, by_hand.samples_text(bench.run))
    with pytest.raises(InputError, match="Each line needs 3 values"):
        do(bench, by_hand.take_samples, "0 0 0\n1 1")


def test_competition_by_hand_has_no_target_conscience_or_decay(bench_of):
    bench = bench_of("kohonen", Generated("and"), chosen={"kohonen": {"units": 2, "learning_rate": 0.5}}, by_hand=True)
    do(bench, by_hand.take_samples, "2 2\n3 1\n5 7")
    do(bench, by_hand.take_weights, "0 0\n9 9")
    advance(bench, 1)
    assert bench.run.weights.tolist() == [[2, 1], [7, 8]]


def test_the_switch_gives_back_what_it_put_away(bench_of):
    bench = bench_of("mlp", Generated("moons"), chosen={"mlp": {"momentum": 0.5}})
    for on, momentum in ((True, 0), (False, 0.5)):
        do(bench, by_hand.switch, on)
        assert (bench.run.learner.momentum, bench.run.problem.options.shuffle) == (momentum, not on)


def test_a_typed_population_outlasts_other_choices_and_one_child_can_mutate(bench_of):
    bench = bench_of("simple", Posed("x^2", (0, 31)), by_hand=True)
    do(bench, by_hand.take_population, "11101\n11000\n10011\n10000")
    asyncio.run(bench.start(lambda setup: replace(setup, source=replace(setup.source, maximize=True))))
    asyncio.run(bench.switch(lambda setup: setup.with_model("steady-state")))
    assert bench.run.population.ravel().tolist() == [29, 24, 19, 16]
    do(bench, by_hand.mate, "1 2", "4", "2", "")
    assert bench.player.errands.steps[-1].children.ravel().tolist() == [0b10100, 0b11001]


def test_both_runs_always_learn_from_the_same_points(bench_of):
    bench = bench_of("mlp", Generated("moons"))
    advance(bench, 3)
    draw(bench, 1, 1)
    advance(bench, 3)
    do(bench, comparing.begin, "perceptron")
    for act in (partial(advance, epochs=2), lambda bench: draw(bench, 0, 2), partial(advance, epochs=2)):
        act(bench)
    for epoch, rows in ((4, 202), (1, 201), (3, 202)):
        do(bench, lambda bench, epoch=epoch: bench.player.seek(epoch))
        assert [(run.epoch, len(run.problem.train)) for run in (bench.run, bench.player.errands.rival)] == [
            (epoch, rows)
        ] * 2
    asyncio.run(bench.restart())
    do(bench, lambda bench: None)
    assert len(bench.run.problem.train) == len(bench.player.errands.rival.problem.train) == 202


@pytest.mark.parametrize("model", [None, "perceptron", "som"])
def test_the_second_run_stays_when_the_last_test_point_is_erased(bench_of, model):
    bench = bench_of("mlp", Generated("moons"), options={"test_share": 0.2})
    do(bench, comparing.begin, model)
    advance(bench, 3)
    bench.pen = Pen("relabel")
    do(bench, drawing.Stroke(np.full(2, 10.0)).reach, np.zeros(2))
    assert [len(run.problem.test) for run in (bench.run, bench.player.errands.rival)] == [0, 0]


def test_a_copy_keeps_the_same_start_on_other_data(bench_of):
    bench = bench_of("mlp", Generated("moons"))
    advance(bench, 20)
    do(bench, comparing.begin, None)
    asyncio.run(bench.switch(lambda setup: setup.with_data(Generated("ring"))))
    assert bench.player.errands.rival.metrics == bench.run.metrics


def test_undo_in_the_past_brings_no_points_from_the_future(bench_of):
    bench = bench_of("mlp", Generated("moons"))
    advance(bench, 4)
    draw(bench, 1, 1)
    do(bench, lambda bench: bench.player.seek(2))
    for _ in range(2):
        do(bench, drawing.undo)
        assert len(bench.run.problem.train) == 200


def test_the_end_of_a_diverged_run_is_still_diverged_after_going_back(bench_of):
    bench = bench_of("mlp", Generated("sine"), chosen={"mlp": {"learning_rate": 10}})
    advance(bench, 50)
    sentence = bench.run.divergence
    do(bench, lambda bench: bench.player.back())
    assert bench.run.status == "running"
    do(bench, lambda bench: bench.player.seek(50))
    assert bench.run.divergence == sentence is not None


def test_lvq_units_take_the_classes_on_their_lines(bench_of):
    bench = bench_of("lvq", Generated("and"), by_hand=True, chosen={"lvq": {"units": 2, "learning_rate": 0.5}})
    do(bench, by_hand.take_samples, "0 0 a\n4 4 b")
    do(bench, by_hand.take_weights, "1 1 b\n3 3")
    assert by_hand.weights_text(bench.run) == "1  1  b\n3  3  b"
    do(bench, by_hand.take_weights, "(1, 1) b\n3 3 a")
    asyncio.run(bench.change("epochs", 7))
    do(bench, by_hand.take_samples, "0 0 a\n5 5 b")
    assert by_hand.weights_text(bench.run) == "1  1  b\n3  3  a"
    assert bench.run.advance(steps=1).weights[0].tolist() == [1.5, 1.5]  # pushed away from a sample of class a
    with pytest.raises(InputError, match="no class 'c'"):
        do(bench, by_hand.take_weights, "1 1 c\n3 3 a")
