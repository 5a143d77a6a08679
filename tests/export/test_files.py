import numpy as np
import pandas as pd
import pytest
from support import small_run

import learnscope as ls


@pytest.fixture
def table(tmp_path):
    def table(run, view=None):
        run.export(tmp_path / "table.csv", view)
        return pd.read_csv(tmp_path / "table.csv")

    return table


def test_the_curve_ends_where_the_run_stands(table):
    run = small_run("mlp").advance(epochs=5001)
    curve = table(run)
    assert curve.iloc[-1].to_dict() == {"epoch": 5001, **run.metrics}
    assert curve["test_error"][:-1].tolist() == run.curve["test_error"].tolist()


def test_weights_have_every_digit_and_the_bias_first(table):
    run = small_run("rbf").advance()
    centers, widths, output = (rows for _, rows in table(run, "weights").groupby("layer", sort=False))
    assert np.array_equal(centers[["w1", "w2"]], run.weights[0])
    assert centers["w0"].isna().all()
    assert np.array_equal(widths["w1"], run.weights[1])
    assert np.array_equal(output.iloc[:, 2:], run.weights[2])


def test_the_population(table):
    run = small_run("demes").advance(generations=3)
    rows = table(run, "population")
    assert np.array_equal(rows[["x", "y"]], run.population)
    assert np.allclose(rows["value"], (rows.x**2 + rows.y - 11) ** 2 + (rows.x + rows.y**2 - 7) ** 2)
    assert np.allclose(rows.groupby("deme")["chance"].sum(), 1)


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.jpg", {}, "ends in .png"),
        ("a.png", {"view": "boundry"}, "did you mean 'boundary'"),
        ("a.png", {"view": "u-matrix"}, "no mlp view"),
        ("a.png", {"view": 3}, "no mlp view"),
        ("a.png", {"hide": ["picture", "curve"]}, "nothing to draw"),
        ("a.png", {"axes": (0, 1)}, "from 1 to 2"),
        ("a.png", {"axes": (1, "x1")}, "two different"),
        ("a.png", {"window": (1, 0, 0, 1)}, "lower end first"),
        ("a.png", {"frames": 9}, "frames does not apply"),
        ("a.gif", {"frames": 201}, "from 2 to 200"),
        ("a.csv", {"view": "population"}, "choose from curve, weights"),
    ],
)
def test_bad_input_leaves_the_old_file(name, options, message, tmp_path):
    (path := tmp_path / name).write_text("old")
    with pytest.raises(ls.InputError, match=message):
        small_run("mlp").export(path, **options)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
