"""An experiment's tables and charts use the same names and units; its files keep those of the shell."""

import numpy as np

import learnscope as ls
from learnscope.views.experiments import Angle, every_run, median_curves, readable, titled


def test_tables_and_charts_agree_on_names_and_per_cent():
    found = ls.sweep([ls.MLP(epochs=3), ls.Perceptron(epochs=3)], ls.dataset("moons"), seeds=3, test_share=0.2)
    angle, shares = Angle("test_accuracy"), [run.metrics["test_accuracy"] for run in found.runs[:3]]
    dots, curves, table = every_run(found, angle), median_curves(found, angle), readable(found.table())
    assert tuple(row[0] for row in table[1:]) == dots.x.ticks == ("Multilayer", "Perceptron")
    assert dots.y.name == curves.y.name == "test accuracy (%)"
    np.testing.assert_allclose(dots.layers["runs 0"].points[:, 1], np.multiply(shares, 100))
    median = 100 * np.median(shares)
    np.testing.assert_allclose([dots.layers["middle 0"].points[0, 1], curves.layers["median 0"].points[-1, 1]], median)
    assert table[1][table[0].index("median test accuracy")] == f"{median:g} %"
    assert found.table_csv().splitlines()[1].startswith("mlp,")


def test_quartiles_have_their_medians_unit():
    table = [
        ["model", "epochs to target", "median train accuracy", "lower quartile"],
        ["mlp (hidden 4)", 1446.5, 0.9, 0.85],
    ]
    assert readable(table)[1] == ["Multilayer (hidden 4)", "1,446.5", "90 %", "85 %"]


def test_a_setting_that_is_called_like_a_model_keeps_its_name():
    assert [titled("demes 4"), titled("demes, population 40")] == ["demes 4", "Demes, population 40"]
