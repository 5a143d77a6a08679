"""Fitness, selection, crossover and mutation, each on its own."""

from collections import Counter

import numpy as np
import pytest

import learnscope as ls
from learnscope.evolution.crossover import arithmetic, swap_between


def holding(points, formula="x", bounds=(-1000, 1000), maximize=True, scheme=ls.SimpleGA, **settings):
    run = ls.Run(
        scheme(population=len(points), **settings), ls.objective(formula, bounds=bounds, maximize=maximize), seed=0
    )
    run.set_population(np.reshape(points, (len(points), -1)))
    return run


def generations(run, count):
    """The states after many first generations of one population."""
    points = run.population
    for _ in range(count):
        run.set_population(points)
        yield run.advance(generations=1).moment().state


def matings(run, count):
    points = run.population
    for _ in range(count):
        run.set_population(points)
        values = run.step().values
        if values["parents"][0] != values["parents"][1]:
            yield values


@pytest.mark.parametrize(
    ("settings", "points", "expected"),
    [
        ({"selection": "roulette"}, [1, 2, 3, 4], [0.1, 0.2, 0.3, 0.4]),
        ({"selection": "rank"}, [1, 2, 3, 400], [0.1, 0.2, 0.3, 0.4]),
        ({"selection": "rank"}, [7, 1, 7, 9], [0.25, 0.1, 0.25, 0.4]),
        ({"selection": "tournament"}, [1, 2, 3, 4], np.array([1, 3, 5, 7]) / 16),
        ({"tournament_probability": 0.75}, [1, 2, 3, 4], np.array([5, 7, 9, 11]) / 32),
        ({"tournament_size": 3}, [1, 5, 5, 9], np.array([1, 13, 13, 37]) / 64),
        ({"selection": "remainder"}, [1, 2, 3, 4], [0.1, 0.2, 0.3, 0.4]),
        ({"selection": "uniform"}, [1, 2, 3, 4], [0.25] * 4),
    ],
)
def test_selection_frequencies(settings, points, expected):
    run = holding(points, **settings)
    np.testing.assert_allclose(run.members.chances, expected)
    parents = [state["parents"][::2] for state in generations(run, 1500)]
    np.testing.assert_allclose(np.bincount(np.ravel(parents)) / 6000, expected, atol=0.02)


def test_deterministic_and_remainder_selection_give_the_whole_parts():
    def counts(selection):
        states = generations(holding([1, 2, 3, 4], selection=selection), 200)
        return np.array([np.bincount(state["parents"][::2].ravel(), minlength=4) for state in states])

    assert (counts("deterministic") == [0, 1, 1, 2]).all()
    assert counts("remainder").min(axis=0).tolist() == [0, 0, 1, 1]


@pytest.mark.parametrize(
    ("points", "options", "fitness"),
    [
        ([1, 2, 5], {}, [1, 2, 5]),
        ([-1, -2, -5], {}, [4, 3, 0]),
        ([-1, 0, 3], {}, [0, 1, 4]),
        ([1, 2, 5], {"maximize": False}, [4, 3, 0]),
        ([-1, 1, 4], {"formula": "sqrt(x)"}, [0, 1, 2]),
        ([-1, 1, 4], {"formula": "sqrt(x)", "maximize": False}, [0, 1, 0]),
        ([0, 1, 4], {"formula": "1/x"}, [0, 1, 0.25]),
        ([3, 4, 8], {"fitness_scaling": "linear"}, [5 / 3, 10 / 3, 10]),
        ([1, 7, 7], {"fitness_scaling": "linear"}, [0, 7.5, 7.5]),
        ([1, 1, 7, 7], {"fitness_scaling": "sigma", "scaling_constant": 0.5}, [0, 0, 4.5, 4.5]),
        ([1, 2, 5], {"fitness_scaling": "power", "scaling_constant": 3}, [1, 8, 125]),
        # Two share half a niche, so m = 1.5; the third is alone.
        ([3, 6, 30], {"scheme": ls.Sharing, "fitness_scaling": "none", "sharing_radius": 0.003}, [2, 4, 30]),
    ],
)
def test_fitness_and_roulette_chances(points, options, fitness):
    members = holding(points, selection="roulette", **options).members
    np.testing.assert_allclose(members.fitness, fitness, atol=1e-12)
    np.testing.assert_allclose(members.chances, np.array(fitness) / sum(fitness), atol=1e-12)


@pytest.mark.parametrize("selection", ["roulette", "rank", "tournament", "deterministic", "remainder"])
@pytest.mark.parametrize("scaling", ["none", "linear", "sigma", "power"])
@pytest.mark.parametrize("value", [-3, 0, 3])
def test_equal_values_give_equal_chances_and_nan_the_lowest(selection, scaling, value):
    settings = {"selection": selection, "fitness_scaling": scaling, "formula": "x + 0*sqrt(x + 5)"}
    np.testing.assert_allclose(holding([value] * 4, **settings).members.chances, 0.25)
    chances = holding([value, -9, value], maximize=False, **settings).members.chances
    assert chances[0] == pytest.approx(chances[2])
    assert chances[1] < chances[0]


def test_the_worked_example():
    run = holding([13, 24, 8, 19], "x^2", (0, 31), genome="binary", bits=5, selection="roulette", mutation_rate=0)
    members, (first, second) = run.members, np.empty((2, 2, 5))
    bits = members.bits[:, 0]
    assert ["".join(str(int(bit)) for bit in row) for row in bits] == ["01101", "11000", "01000", "10011"]
    assert members.fitness.tolist() == members.values.tolist() == [169, 576, 64, 361]
    assert members.chances.round(3).tolist() == [0.144, 0.492, 0.055, 0.309]
    seen = {
        (*values["parents"] + 1, values["cuts"][0]): values["child_values"].tolist()
        for values in matings(run, 600)
        if values["was_crossed"]
    }
    assert (seen[1, 2, 4], seen[2, 4, 2]) == ([144, 625], [729, 256])
    swap_between(bits[0], bits[1], first, 4, 5)
    swap_between(bits[1], bits[3], second, 2, 5)
    assert (np.vstack([first, second]) @ [16, 8, 4, 2, 1]).tolist() == [12, 25, 27, 16]


def test_gray_neighbors_differ_in_one_bit():
    members = holding(np.arange(32), bounds=(0, 31), genome="binary", bits=5, gray=True).members
    assert members.points.ravel().tolist() == list(range(32))
    assert (np.abs(np.diff(members.bits[:, 0], axis=0)).sum(axis=1) == 1).all()


def crossings(kind, genes, count=300):
    """How often each first child comes of the parents 0000… and 1111…, with the 0000… parent first."""
    run = holding(
        [[0] * genes, [1] * genes],
        f"0*x{genes}",
        crossover=kind,
        crossover_rate=1,
        mutation_rate=0,
        selection="deterministic",
    )
    found = Counter()
    for values in matings(run, count):
        assert (values["children"].sum(axis=0) == 1).all()
        found["".join(str(int(gene)) for gene in values["children"][values["parents"][0]])] += 1
    return found


@pytest.mark.parametrize(
    ("kind", "genes", "children"),
    [
        ("one-point", 4, {"0111", "0011", "0001"}),
        ("two-point", 4, {"0100", "0110", "0010"}),
        ("two-point", 2, {"01"}),
        ("one-point", 1, {"0"}),
        ("even-odd", 5, {"01010"}),
        ("uniform", 2, {"00", "01", "10", "11"}),
    ],
)
def test_the_children_that_a_crossover_can_have_are_equally_likely(kind, genes, children):
    found = crossings(kind, genes)
    assert set(found) == children
    assert min(found.values()) > 0.7 * 300 / len(children)


def test_exact_children_for_pinned_cuts():
    p, q, children = np.array([1.0, 2, 3, 4]), np.array([5.0, 6, 7, 8]), np.empty((2, 4))
    swap_between(p, q, children, 1, 3)
    assert children.tolist() == [[1, 6, 7, 4], [5, 2, 3, 8]]
    arithmetic(p, q, children, 0.25)
    assert children.tolist() == [[4, 5, 6, 7], [2, 3, 4, 5]]


@pytest.mark.parametrize(("kind", "quartiles"), [("blend", [3, 4, 5, 6, 7]), ("arithmetic", [4, 4.5, 5, 5.5, 6])])
def test_real_crossovers_are_uniform_on_their_intervals(kind, quartiles):
    run = holding([4, 6] * 2500, selection="uniform", crossover=kind, crossover_rate=1, mutation_rate=0, elitism=0)
    children = run.advance(generations=1).population
    np.testing.assert_allclose(
        np.quantile(children[(children != 4) & (children != 6)], np.linspace(0, 1, 5)), quartiles, atol=0.1
    )


def mutated(point, bounds=(0, 1), **settings):
    run = holding([point] * 10_000, f"0*x{len(point)}", bounds, crossover_rate=0, elitism=0, **settings)
    return run.advance(generations=1).population


@pytest.mark.parametrize("bounds", [(0, 1), (-500, 500)])
def test_mutation_follows_its_rate_and_the_range(bounds):
    moves = {
        kind: (
            mutated([np.mean(bounds)], bounds, mutation=kind, mutation_rate=0.3, mutation_size=0.02) - np.mean(bounds)
        )
        / np.ptp(bounds)
        for kind in ("gaussian", "uniform", "boundary", "multiscale")
    }
    assert [np.mean(own != 0) for own in moves.values()] == pytest.approx([0.3] * 4, abs=0.015)
    gaussian, uniform, boundary, multiscale = (own[own != 0] for own in moves.values())
    assert (gaussian.std(), uniform.std()) == pytest.approx((0.02, 12**-0.5), rel=0.04)
    assert (set(boundary), boundary.mean()) == ({-0.5, 0.5}, pytest.approx(0, abs=0.03))
    assert np.log10(np.abs(multiscale)).mean() == pytest.approx(-3.5 - 0.276, abs=0.1)  # E log₁₀|z| = −0.276


def test_swap_flip_and_mutation_by_individual():
    swapped = mutated([0.1, 0.2, 0.3], mutation="swap", mutation_rate=0.4, mutation_unit="individual")
    assert (np.sort(swapped) == [0.1, 0.2, 0.3]).all()
    assert np.bincount((swapped != [0.1, 0.2, 0.3]).sum(axis=1)) / 10_000 == pytest.approx([0.6, 0, 0.4], abs=0.015)
    flipped = mutated([0], (0, 7), genome="binary", bits=3, mutation_rate=1, mutation_unit="individual")
    assert set(flipped.ravel()) == {1, 2, 4}
    assert mutated([0], (0, 7), genome="binary", bits=3, mutation_rate=0.2).mean() == pytest.approx(1.4, abs=0.05)


@pytest.mark.parametrize(("rate", "bred"), [(0.6, 6), (0.5, 5)])
def test_survivors_pass_on_as_they_are(rate, bred):
    run = holding(
        np.arange(10), "0*x", selection="deterministic", survivors=True, crossover_rate=rate, mutation_rate=0, elitism=0
    )
    assert (run.advance(generations=1).population % 1 != 0).sum() == bred
