import csv
import json
from pathlib import Path

import pytest

import learnscope as ls


def test_a_sweep_is_the_one_of_python(shell):
    code, out, _ = shell(
        "sweep mlp --data xor --epochs 30 --vary hidden=4,8x8 --vary learning-rate=0.1,1 --seeds 3 --json --csv r.csv"
    )
    vary = {"hidden": [(4,), (8, 8)], "learning_rate": [0.1, 1]}
    expected = ls.sweep(ls.MLP(epochs=30), ls.dataset("xor"), vary=vary, seeds=3)
    assert (code, json.loads(out)) == (0, json.loads(json.dumps(expected.as_json())))
    rows = list(csv.DictReader(Path("r.csv").read_text().splitlines()))
    assert [(row["hidden"], row["seed"]) for row in rows[5:7]] == [("4", "3"), ("8x8", "1")]


def test_validation_reports_folds_and_their_pooled_confusion(shell):
    code, out, _ = shell("validate perceptron lvq --data trees.csv --target kind --units 2 --folds 4 --seed 1 --json")
    result = json.loads(out)
    assert (code, len(result["folds"]), result["classes"], result["confusion"]) == (
        0,
        4,
        ["a", "b"],
        [[20, 0], [0, 20]],
    )
    assert result["mean"]["test_accuracy"] == 1 > result["std"]["test_accuracy"]
    assert "Fold 4" in shell("validate lvq --data trees.csv --target kind --folds 4")[1]
    assert shell("validate mlp --data sine --hidden none --learning-rate 50")[0] == 1


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("sweep --data xor", "Name the model or scheme"),
        ("sweep mpl --data xor", "did you mean 'mlp'"),
        ("sweep mlp", "needs --data"),
        ("sweep simple --data xor", "needs --objective"),
        ("sweep mlp simple --data xor", "cannot be compared"),
        ("sweep som --data xor --momentum 0", "--momentum does not apply to som"),
        ("sweep mlp --data xor --vary momentum", "SETTING=A,B,C"),
        ("sweep mlp --data xor --figure out.doc", "png, svg, pdf or csv"),
        ("sweep mlp --data xor --csv nowhere/out.csv", "folder does not exist"),
        ("validate mlp --data trees.csv --target kind --folds 30", "has 20 rows, fewer than the 30 folds"),
    ],
)
def test_bad_input_gets_one_line(shell, command, cause):
    code, out, err = shell(command)
    assert (code, out) == (2, "")
    assert cause in err.splitlines()[-1]
