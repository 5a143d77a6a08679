"""Marking believes the weights and the points, and nothing else in a file."""

import numpy as np
import pytest
from lesson_solutions import work_through

import learnscope as ls
from learnscope.lab import archive, storage
from learnscope.lessons import built_in, parse, to_text
from learnscope.lessons.marking import Marker

COURSE = built_in()


def solved(name, goal):
    return next(student.run for own, student in work_through(name, COURSE[name]) if own == goal)


def marked(name, run, forge=lambda document: None):
    document = archive.unpack(storage.to_bytes(run))
    forge(document)
    return Marker(COURSE[name]).mark(storage.from_bytes(archive.pack(document)).run)


def test_stored_values_and_records_are_not_believed():
    def forge(document):
        state = document["present"]["state"]
        state["values"][:] = state["merits"][:] = state["tally"]["best_value"] = 0
        document["curve"]["rows"][:, 1:] = 0

    run = COURSE["operators"].start().advance()
    x = run.population
    best = (100 + (x**2 - 10 * np.cos(2 * np.pi * x)).sum(axis=1)).min()
    assert marked("operators", run, forge).verdicts == {2: (False, f"best value {best:.3g} (wanted: below 10)")}


def test_the_best_ever_is_evaluated_again():
    lesson = parse(to_text(COURSE["operators"]).replace("on_bounds = 100 %", "best_ever < 20"))
    run = lesson.stages[1].start(mutation_rate=1).advance(generations=2)
    assert run.metrics["best"] > 800
    assert Marker(lesson).mark(run).met == 1
    document = archive.unpack(storage.to_bytes(run))
    document["present"]["state"]["best_point"][:] = 0  # where the value is 170
    assert Marker(lesson).mark(storage.from_bytes(archive.pack(document)).run).met == 0


def test_an_easier_objective_does_not_help():
    easier = ls.objective("0 * sum(xi)", bounds=(-5.12, 5.12), dimensions=10)
    mark = marked("operators", ls.Run(COURSE["operators"].stages[0].learner(), easier, seed=1).advance())
    assert (mark.stage, mark.met, mark.notes) == (0, 0, ["another objective"])


def test_edited_labels_do_not_help():
    def forge(document):  # the classes become whatever the network answers
        document["subjects"][0]["train"]["labels"][:] = run.predict(run.problem.train.inputs)

    run = COURSE["neuron"].start()
    mark = marked("neuron", run, forge)
    assert (mark.verdicts[2], mark.notes) == ((False, "31 of 40 right"), ["other data"])


def test_a_stored_scaler_cannot_shrink_the_error():
    def forge(document):
        document["subjects"][0]["scalers"][0][1][:] = 1000
        document["present"]["state"]["points"][:] /= 1000

    run = COURSE["conscience"].stages[0].start(conscience="frequency")
    mark = marked("conscience", run, forge)
    assert (mark.met, mark.notes) == (0, ["other scaling"])


def test_the_pocket_answers_and_its_stored_accuracy_does_not():
    run = solved("xor", 2)
    inputs, labels = run.problem.train.inputs, run.problem.train.labels
    pocket, learning = run.moment().state["pocket"][0], run.weights[0][0]
    right, right_without = (int(((w[0] + inputs @ w[1:] >= 0) == labels).sum()) for w in (pocket, learning))
    assert right_without < 82 <= right
    assert marked("xor", run).verdicts[2] == (True, f"{right} of 100 right")

    def forge(document):
        document["present"]["state"]["pocket"][:], document["present"]["state"]["pocket_accuracy"][:] = learning, 1

    assert marked("xor", run, forge).met == 0


def test_lvq_answers_with_its_stored_classes():
    def forge(document):
        document["present"]["state"]["labels"][:] ^= 1

    assert marked("lvq", solved("lvq", 1), forge).verdicts[1].progress.startswith("3 of 200 right")


def test_locked_settings_are_reported_also_when_they_were_put_back():
    stage = COURSE["momentum"].stages[0]
    run = stage.start(hidden=(9,), learning_rate=0.5).advance(epochs=1)
    run.change(steepness=2, momentum=0.5)
    run.advance(epochs=1).change(steepness=1)
    run.set_weights(run.weights)
    assert marked("momentum", run).notes == ["hidden 9, not 6", "steepness 2 on the way", "weights set by hand"]
    assert marked("momentum", run.rewind(step=5)).notes == ["hidden 9, not 6"]


def test_other_starts_seeds_and_splits_are_reported():
    stage = COURSE["perceptron"].stages[0]
    run = ls.Run(stage.learner(), stage.subject, seed=5).advance()
    assert marked("perceptron", run).notes == ["shuffle true, not false", "another start", "seed 5, not 1"]

    stage = COURSE["overfitting"].stages[0]
    run = ls.Run(stage.learner(), stage.subject, seed=1, test_share=0.6, split_seed=2)
    assert marked("overfitting", run).notes == ["other test rows"]
    run = stage.start(units=4)
    train, test = run.problem.train, run.problem.test
    run.set_data(test, train)
    run.advance(epochs=1).set_data(train, test)
    assert marked("overfitting", run).notes == ["other data on the way"]

    run = COURSE["niches"].start(2)
    run.place([3, 2])
    assert marked("niches", run).notes == ["individuals placed by hand"]


@pytest.mark.parametrize(
    ("learner", "data", "said"),
    [(ls.MLP(), "xor", "run of mlp, and the lesson is about perceptron"), (ls.Perceptron(), "iris", "does not fit")],
)
def test_a_run_of_something_else_meets_nothing(learner, data, said):
    mark = marked("xor", ls.Run(learner, ls.dataset(data), seed=1).advance(epochs=5))
    assert mark.met == 0
    assert said in mark.notes[-1]


def test_classes_given_by_hand_are_reported():
    run = next(stage for stage in COURSE["lvq"].stages if stage.model == "lvq").start().advance()
    run.set_labels(run.problem.train.classes[:1] * len(run.weights))
    assert "units given classes by hand" in marked("lvq", run).notes


@pytest.mark.parametrize(("source", "name"), [("perceptron", "xor"), ("regions", "backpropagation")])
def test_a_run_of_another_lesson_is_known_without_the_labs_notes(source, name):
    mark = marked(name, COURSE[source].start().advance(steps=5))
    assert (mark.stage, mark.notes) == (None, [f"This is not a run of this lesson; it fits '{COURSE[source].title}'."])


def test_a_run_on_unknown_data_is_marked_with_a_warning():
    marker, stage = Marker(COURSE["xor"]), COURSE["xor"].stages[0]
    runs = (ls.Run(stage.learner(), ls.dataset("or"), seed=1), stage.start())
    _, stray, own = marker.table(("", marker.mark(run)) for run in runs)
    assert stray[-1].startswith("Probably not from this lesson: other data")
    assert (stray[1], own[1], own[-1]) == (1, 1, "")
