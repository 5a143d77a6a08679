"""What a student reads off a population's pictures and tables."""

import numpy as np
import pytest

import learnscope as ls
from learnscope.app.bench_page.objective_section import overflow
from learnscope.evolution.catalog import BUILT_IN
from learnscope.views.look import Look
from learnscope.views.parallel import parallel_coordinates
from learnscope.views.pictures import picture
from learnscope.views.population_tables import optima_held, population_table
from learnscope.views.wheel import wheel

HILLS = ls.objective("himmelblau")


def surface_of(goal):
    return picture(ls.Run(ls.SimpleGA(), goal, seed=1).moment(), Look(frozenset(["surface"]), turn=(0, 0.3))).layers


@pytest.mark.parametrize(("name", "ends"), [("himmelblau", ("0", "2000")), ("sine", ("−100", "100"))])
def test_the_surfaces_value_axis_has_round_ends(name, ends):
    assert surface_of(ls.objective(name))["heights"].texts[:2] == ends


@pytest.mark.parametrize("maximize", [False, True])
def test_the_surfaces_ticks_are_as_high_as_their_values(maximize):
    layers = surface_of(ls.objective("x + 0*y", bounds=(0, 5.6), maximize=maximize))  # the grid has 0.05 to 5.55
    foot, *ticks = layers["height axis"].points[::3, 1]
    np.testing.assert_allclose((ticks[1:] - foot) / (ticks[-1] - foot), (np.arange(1, 6) - 0.05) / 4.95)
    assert layers["heights"].texts[1] == "5"


@pytest.mark.parametrize("text", ["0*x*y", "1e308*x + 0*y", "1e-320*x*y", "1e15 + x*y"])
def test_a_surface_of_odd_heights_is_drawn(text):
    assert len(surface_of(ls.objective(text, bounds=(-1, 1)))["map"].points) == 55 * 55


def test_no_two_things_in_the_legend_look_alike():
    run = ls.Run(ls.Demes(), HILLS, seed=1)
    look = Look(frozenset(["map", "lineage", "optima"]), steps=(run.step(),))
    marks = [(key.color, key.shape, key.ring) for key in picture(run.moment(), look).legend]
    assert len(set(marks)) == len(marks)
    assert "child" in [key.label for key in picture(run.moment(), Look(look.views)).legend]


def test_the_wheels_numbers_do_not_collide():
    run = ls.Run(ls.Demes(), HILLS, seed=1)
    step = run.advance(steps=run.steps_left_in_round - 1).step()
    layers = wheel(run.moment(), Look(steps=(step,), width=320, height=150)).layers
    places = np.vstack([layers[f"{color} numbers"].points for color in ("ink", "paper")])
    assert len(places) > 2
    assert np.sort(np.linalg.norm(places[:, None] - places, axis=2))[:, 1].min() > 14  # two digits


def test_deterministic_selection_has_expected_counts_and_no_chances():
    run = ls.Run(ls.SimpleGA(population=4, selection="deterministic"), ls.objective("x", bounds=(0, 9), maximize=True))
    run.set_population([[1.001], [2], [3], [4]])
    columns = {name: cells for name, *cells in zip(*population_table(run.moment(), Look())[0].rows, strict=True)}
    assert (columns["expected"], "chance" in columns) == (["0.4", "0.8", "1.2", "1.6"], False)
    assert columns["fitness"] == columns["value"] == ["1.001", "2", "3", "4"]


def test_the_views_say_what_their_numbers_are():
    moment = ls.Run(ls.Demes(), ls.objective("rastrigin", dimensions=3), seed=1).moment()
    assert "within 10%" in optima_held(moment, Look())[1].rows[0][0]
    assert parallel_coordinates(moment, Look()).y.name == "coordinate"  # a value is the objective's
    assert "all demes" in picture(moment, Look(frozenset(["fitness"]))).caption


def test_every_built_in_formula_can_be_read_whole():
    assert all(overflow(known.formula) == known.formula for known in BUILT_IN.values() if len(known.formula) > 34)
    assert (overflow("x^2"), len(overflow("x+" * 999))) == ("", 121)
