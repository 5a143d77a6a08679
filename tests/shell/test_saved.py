"""`--save`, `resume` and `predict`."""

import json
from pathlib import Path

import pytest
from support import fingerprint

import learnscope as ls

TRAIN = "train mlp --data trees.csv --target kind --seed 1"


@pytest.mark.parametrize(
    ("command", "flag"), [(TRAIN, "--epochs"), ("evolve crowding --objective camel --seed 1", "--generations")]
)
def test_resuming_gives_what_an_unbroken_run_gives(shell, command, flag):
    assert shell(f"{command} {flag} 4 --save first")[0] == 0
    assert shell(f"resume first {flag} 3 --json --save second")[:2] == shell(f"{command} {flag} 7 --json")[:2]
    assert (ls.load("first").epoch, ls.load("second").epoch) == (4, 7)


def test_the_progress_bar_changes_nothing(shell, monkeypatch):
    ls.Run(ls.MLP(), ls.dataset("ring"), seed=1).advance(steps=7).save("run")
    monkeypatch.setattr("learnscope.cli.progress.QUIET_SECONDS", 0)
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    assert "epoch 20" in shell("resume run --epochs 20 --save later")[2]
    assert fingerprint(ls.load("later")) == fingerprint(ls.load("run").advance(epochs=20))


def test_resume_goes_to_the_planned_end_and_says_when_it_is_there(shell):
    run = ls.Run(ls.SOM(epochs=5), ls.dataset("ring"), seed=1).advance(steps=7)
    run.save("run")
    assert shell("resume run --save run")[0] == 0
    assert fingerprint(ls.load("run")) == fingerprint(run.advance())
    assert "already finished; give --epochs" in shell("resume run")[2]


def test_resume_on_other_data_matches_columns_by_name(shell):
    shell(f"{TRAIN} --epochs 4 --save run")
    Path("more.csv").write_text("girth,height,kind\n30,11,b\n2,1,a\n9,10,b\n")
    code, out, _ = shell("resume run --data more.csv --epochs 2 --json --save more")
    assert (code, json.loads(out)["epoch"]) == (0, 6)
    assert ls.load("more").problem.train.inputs.tolist() == [[11, 30], [1, 2], [10, 9]]


@pytest.mark.parametrize("header", [0, 1])
@pytest.mark.parametrize("flags", ["--target 1", "--target 1 --ignore 2", "--target 2 --ignore 1"])
def test_resume_reads_the_training_file_as_before(shell, header, flags):
    Path("own.csv").write_text("a,b,c\n" * header + "".join(f"{i % 2},{i % 3},{i % 4}\n" for i in range(12)))
    shell(f"train mlp --data own.csv {flags} --epochs 4 --save run")
    assert shell("resume run --data own.csv --epochs 2 --save again")[0] == 0
    before, after = (ls.load(name).problem.train for name in ("run", "again"))
    assert (after.inputs.tolist(), after.targets.tolist()) == (before.inputs.tolist(), before.targets.tolist())


@pytest.mark.parametrize("table", ["girth,height\n7,1\n8,12\n", "1,7\n12,8\n", "kind,height,girth\n?,1,7\na,12,8\n"])
def test_predict_answers_every_row(shell, table):
    shell(f"{TRAIN} --save run")
    Path("new.csv").write_text(table)
    assert shell("predict run new.csv")[:2] == (0, "kind\na\nb\n")


@pytest.mark.parametrize(
    ("command", "heading"), [("mlp --target girth --ignore kind", "girth"), ("som --target kind", "unit")]
)
def test_predict_prints_values_and_units_in_full(shell, command, heading):
    shell(f"train {command} --data trees.csv --epochs 3 --save run")
    run, (first, *lines) = ls.load("run"), shell("predict run trees.csv")[1].splitlines()
    assert (first, list(map(float, lines))) == (heading, run.predict(run.problem.train.inputs).tolist())


def test_predict_says_which_columns_it_leaves_out_of_a_file_without_a_header(shell):
    Path("bare.csv").write_text("1,2,a\n3,1,b\n")
    shell("train mlp --data bare.csv --epochs 1 --save run")
    Path("wider.csv").write_text("7,1,2,a\n8,3,1,b\n")
    assert shell("predict run wider.csv")[2].splitlines()[1:] == ["Left out 'column 3'.", "Left out 'column 4'."]


def test_a_class_like_a_formula_stays_text(shell):
    Path("odd.csv").write_text("x,@kind\n0,=1+1\n1,<img src=x>\n")
    shell("train perceptron --data odd.csv --seed 1 --save run")
    assert shell("predict run odd.csv")[1] == "'@kind\n'=1+1\n<img src=x>\n"


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("resume absent", "no such file"),
        ("resume trees.csv", "not a saved run"),
        ("resume net --generations 2", "counts in epochs"),
        ("resume net --epochs -1", "at least 0"),
        ("resume net --target 1", "apply to --data"),
        ("resume net --data iris", "iris"),
        ("resume ga --data trees.csv", "has no data"),
        ("predict ga trees.csv", "has no data"),
        ("predict net absent.csv", "no such file"),
        ("resume net --epochs 1 --save .", "is a folder"),
        ("resume net --epochs 1 --save trees.csv/run", "does not exist"),
    ],
)
def test_bad_input_gets_one_line_and_exit_2(shell, command, cause):
    shell(f"{TRAIN} --epochs 1 --save net")
    shell("evolve simple --objective camel --generations 1 --save ga")
    code, out, err = shell(command)
    assert (code, out, len(err.splitlines())) == (2, "", 1)
    assert cause in err
