"""Matings by hand, and explanations from which plain NumPy arrives at the run's state."""

import re
from itertools import cycle

import numpy as np
import pytest

import learnscope as ls
from learnscope.core.notation import Math
from learnscope.lab import archive, storage
from learnscope.views.look import Look
from learnscope.views.pictures import picture
from learnscope.views.wheel import Wheel, wheel

LOW, HIGH = np.array([-1.0, -2, -1, 0]), np.array([2.0, 2, 1, 3])
BOWL = ls.objective("x1^2 + 2*x2^2 + x3 - x4/2", bounds=np.c_[LOW, HIGH])
SCHEMES = {
    "simple": (ls.SimpleGA, {"elitism": 2}),
    "survivors": (ls.SimpleGA, {"survivors": True, "crossover_rate": 0.55}),
    "steady": (ls.SteadyState, {}),
    "sharing": (ls.Sharing, {"sharing_radius": 0.6, "scaling_constant": 2}),
    "worst": (ls.Incremental, {}),
    "parent": (ls.Incremental, {"replaces": "parent"}),
    "random": (ls.Incremental, {"replaces": "random", "children": 1}),
    "crowding": (ls.Crowding, {}),
    "demes": (ls.Demes, {"demes": 2, "migration_interval": 2}),
}
OPERATORS = [
    ("one-point", "flip", {"selection": "roulette", "fitness_scaling": "linear"}, {"genome": "binary", "bits": 4}),
    ("uniform", "swap", {"selection": "remainder", "fitness_scaling": "sigma"}, {"genome": "binary", "gray": True}),
    ("two-point", "uniform", {"selection": "rank"}, {}),
    ("uniform", "boundary", {"selection": "tournament", "tournament_size": 3, "tournament_probability": 0.7}, {}),
    ("even-odd", "swap", {"selection": "deterministic", "fitness_scaling": "power"}, {}),
    ("arithmetic", "multiscale", {"selection": "uniform"}, {"mutation_unit": "individual"}),
    ("blend", "gaussian", {"selection": "tournament"}, {"mutation_size": 0.3}),
    ("blend", "multiscale", {"selection": "roulette", "fitness_scaling": "none"}, {}),
]


def bowl(points):
    return points[:, 0] ** 2 + 2 * points[:, 1] ** 2 + points[:, 2] - points[:, 3] / 2


def gaps(one, other):
    return np.linalg.norm((one[:, None] - other) / (HIGH - LOW), axis=2)


def scaled(scores, learner):
    f, c = scores.max() - scores, learner.scaling_constant
    if not f.any():
        return f + 1
    if learner.fitness_scaling == "linear":
        return f.mean() + min((c - 1) * f.mean() / (f.max() - f.mean()), 1) * (f - f.mean())
    return {"none": f, "sigma": np.maximum(0, f - f.mean() + c * f.std()), "power": f**c}[learner.fitness_scaling]


def check_selection(step, learner):
    first, end = step.deme
    points, scores = step.population[first:end], step.scores[first:end]
    assert ((first <= step.parents) & (step.parents < end)).all()
    np.testing.assert_array_equal(step.parent_points, step.population[step.parents])
    if learner.name == "crowding":
        return
    keys = -scores
    if learner.weighs_fitness:
        keys = scaled(scores, learner)
        if learner.name == "sharing":
            counts = np.maximum(0, 1 - gaps(points, points) / learner.sharing_radius).sum(axis=1)
            np.testing.assert_allclose(step.niche_counts, counts[step.parents])
            keys = keys / counts
        np.testing.assert_allclose(step.fitness[first:end], keys, atol=1e-9)
    if learner.selection in ("roulette", "rank"):
        widths = keys if learner.selection == "roulette" else step.ranks
        np.testing.assert_allclose(step.chances[first:end], widths / widths.sum(), atol=1e-9)
        assert (first + np.searchsorted(np.cumsum(step.chances[first:end]), step.balls) == step.parents).all()
    elif learner.selection == "tournament":
        for drawn, parent in zip(step.contestants, step.parents, strict=True):
            assert parent in drawn
            assert learner.tournament_probability < 1 or keys[parent - first] >= keys[drawn - first].max() - 1e-9
    elif learner.selection != "uniform":
        assert step.pool.sum() == end - first
        assert (step.pool >= np.floor(step.chances[first:end] * (end - first) - 1e-6)).all()


def children_of(step, learner):
    (p, q), binary, genes = step.parent_genes, learner.genome == "binary", np.arange(step.parent_genes.shape[1])
    if not step.was_crossed:
        pair = np.array([p, q])
    elif learner.crossover == "blend":
        assert (np.abs(step.shares - 0.5) <= 1 + 1e-6).all()
        pair = p + step.shares * (q - p)
    elif learner.crossover == "arithmetic":
        pair = np.array([step.weight * p + (1 - step.weight) * q, step.weight * q + (1 - step.weight) * p])
    else:
        between = (step.cuts[0] <= genes) & (genes < step.cuts[1])
        swapped = {"uniform": step.swapped, "even-odd": genes % 2 == 1}.get(learner.crossover, between)
        pair = np.where(swapped, [q, p], [p, q])
    if step.second_passes:
        pair[1] = q
    children = (pair if binary else pair.clip(LOW, HIGH))[: len(step.draws)]
    np.testing.assert_allclose(step.crossed, children, atol=1e-12)
    for child, mutated, draws in zip(children, step.mutated, step.draws, strict=True):
        for i in mutated:
            if learner.mutation == "flip":
                child[i] = 1 - child[i]
            elif learner.mutation == "swap":
                child[[i, int(draws[i])]] = child[[int(draws[i]), i]]
            else:
                child[i] = (LOW if learner.mutation in ("uniform", "boundary") else child)[i] + draws[i] * (HIGH - LOW)[
                    i
                ]
    if not binary:
        return children.clip(LOW, HIGH)
    bits = children.reshape(len(children), 4, -1)
    bits = bits.cumsum(axis=2) % 2 if learner.gray else bits
    return LOW + (HIGH - LOW) * (bits @ 2 ** np.arange(learner.bits)[::-1]) / (2**learner.bits - 1)


def population_after(step):
    population = step.population.copy()
    for child, place in zip(step.candidates, step.places, strict=True):
        if place >= 0:
            population[place] = child
    for source, target in step.values.get("migrations", ()):
        population[target] = population[source]
    return population


def check_reasons(step, learner):
    """That those who go are those whom the scheme's rule names."""
    scores, newcomers, entered = step.scores, step.candidate_values, step.places >= 0
    gone = np.r_[scores[step.replaced], newcomers[~entered]]
    kept = np.r_[np.delete(scores, step.replaced), newcomers[entered]]
    if learner.name == "crowding":
        np.testing.assert_allclose(step.distances, gaps(step.children, step.parent_points))
        straight = np.trace(step.distances) <= np.trace(step.distances[:, ::-1])
        assert step.rivals.tolist() == step.parents[:: 1 if straight else -1].tolist()
        assert step.places.tolist() == np.where(newcomers < scores[step.rivals], step.rivals, -1).tolist()
    elif learner.name == "simple":
        assert sorted(scores[step.elite]) == sorted(scores)[: learner.elitism]
        assert sorted(newcomers[~entered]) == sorted(newcomers)[-learner.elitism :]
    elif learner.name == "steady-state":
        assert gone.min() >= kept.max()
    elif learner.name == "sharing":
        points, all_scores = np.r_[step.population, step.candidates], np.r_[scores, newcomers]
        f, near = scaled(all_scores, learner), np.maximum(0, 1 - gaps(points, points) / learner.sharing_radius)
        here, lowest = np.ones(len(f)), []
        for _ in newcomers:
            shared = np.where(here, f / np.maximum(near @ here, 1), np.inf)
            shared[all_scores.argmin()] = np.inf
            here[shared.argmin()] = 0
            lowest.append(shared.min())
        if len(np.unique(f.round(9))) == len(f) and np.count_nonzero(f == 0) < 2:  # ties are broken by chance
            np.testing.assert_allclose(np.sort(step.shared_fitness), np.sort(lowest), atol=1e-9)
    elif getattr(learner, "replaces", None) == "worst":
        assert sorted(scores[step.replaced]) == sorted(scores)[-len(newcomers) :]


NUMBER = r"\d+\.?\d*(?:e-?\d+)?"


def check_arithmetic(step):
    """Each printed sum comes to its printed result, as nearly as four digits allow. Returns how many there were."""

    def value(text, nudged=-1):
        places = iter(range(99))
        return eval(re.sub(NUMBER, lambda n: f"({n[0]}*{1 + 6e-4 * (next(places) == nudged)})", text), {"max": max})

    count = 0
    for line in (line for card in step.cards for line in card.lines if isinstance(line, Math)):
        assert "\\" not in line.text + line.mathml
        *_, numbers, result = ["", *line.text.translate(str.maketrans({"−": "-", "·": "*", "^": "**"})).split("= ")]
        if re.fullmatch(r"(max|[-+*/(),. \de])+", numbers) and re.search(r"\d", numbers):
            slack = sum(abs(value(numbers, k) - value(numbers)) for k in range(len(re.findall(NUMBER, numbers))))
            assert value(numbers) == pytest.approx(float(result), rel=6e-4, abs=slack + 1e-12), line
            count += 1
    return count


@pytest.mark.parametrize("name", SCHEMES)
@pytest.mark.parametrize(("crossover", "mutation", "selecting", "others"), OPERATORS)
def test_the_values_lead_to_the_next_state(name, crossover, mutation, selecting, others):
    scheme, own = SCHEMES[name]
    settings = {"crossover_rate": 0.8, "mutation_rate": 0.3} | ({} if name == "crowding" else selecting) | others | own
    run = ls.Run(scheme(population=9, crossover=crossover, mutation=mutation, **settings), BOWL, seed=5)
    waiting, sums, migrants, headings = [], 0, 0, set()
    while run.generation < 2:
        step = run.step()
        check_selection(step, run.learner)
        waiting += list(children := children_of(step, run.learner))
        np.testing.assert_allclose(step.children, children, atol=1e-12)
        np.testing.assert_allclose(step.child_values, bowl(children), atol=1e-11)
        if len(step.candidates):
            np.testing.assert_allclose(step.candidates, waiting, atol=1e-12)
            check_reasons(step, run.learner)
            waiting = []
        np.testing.assert_array_equal(population_after(step), run.population)
        sums, migrants = sums + check_arithmetic(step), migrants + len(step.values.get("migrations", ()))
        headings.add(tuple(step.row))
    assert (waiting, migrants, len(headings)) == ([], 2 * (name == "demes"), 1)
    assert sums >= run.steps
    assert [phase.name for phase in step.phases] == ["Select", "Cross", "Mutate", "Replace"]
    assert all("def " in phase.code for phase in step.phases)


def goldberg(**settings):
    learner = ls.SimpleGA(population=4, genome="binary", bits=5, selection="roulette", elitism=0, **settings)
    run = ls.Run(learner, ls.objective("x^2", bounds=(0, 31), maximize=True), seed=0)
    run.set_population(["01101", "11000", "01000", "10011"])
    return run


def test_goldbergs_example():
    run = goldberg(crossover_rate=0, mutation_rate=1)  # the choices prevail over both
    first, second = run.mate([0, 1], 4, []), run.mate((1, 3), [2], [[], []])
    assert first.chances.round(3).tolist() == [0.144, 0.492, 0.055, 0.309]
    assert [str(cell) for cell in second.row.values()] == ["2, 4", "2", "none", "11011", "10000", "[729. 256.]"]
    assert (run.generation, run.members.values.tolist()) == (1, [144, 625, 729, 256])
    assert "169 / 1170 = 0.1444" in str(first)
    assert "Numbers 1 and 2 were chosen by hand." in str(first)
    assert first.phases[1].cards[0].cells.cuts == (5,)


def test_a_choice_holds_for_one_mating_and_the_rest_is_drawn():
    run = goldberg(crossover_rate=1, mutation_rate=1)
    step = run.mate([2, 2], [], [[0], []])
    assert (step.children.ravel().tolist(), step.was_crossed) == ([24, 8], False)
    step = run.mate(parents=np.array([0, 3]))
    assert (step.by_hand, step.was_crossed, step.mutated) == (("parents",), True, [[0, 1, 2, 3, 4]] * 2)
    assert run.step().by_hand == ()


@pytest.mark.parametrize("name", SCHEMES)
def test_choices_survive_rewinding_saving_and_loading(name, tmp_path):
    scheme, own = SCHEMES[name]
    run = ls.Run(scheme(population=8, crossover="two-point", **own), BOWL, seed=1).advance(generations=1)
    start, step = run.steps, run.mate([3, 1], [3, 1], [[2], []])
    p, q = step.population[[3, 1]]
    assert (step.children[0] == [p[0], q[1], q[2], p[3]]).tolist() == [True, True, False, True]
    end = run.advance(steps=20).population
    run.rewind(step=start).save(tmp_path / "run")
    for twin in (run, ls.load(tmp_path / "run")):
        assert str(twin.step()) == str(step)
        np.testing.assert_array_equal(twin.advance(steps=20).population, end)
        np.testing.assert_array_equal(twin.rewind(step=0).advance(steps=start + 21).population, end)


@pytest.mark.parametrize(
    "edit", [lambda run: run.change(crossover="uniform"), lambda run: run.place("11111")], ids=["settings", "member"]
)
def test_an_edit_drops_the_choices_that_wait(edit):
    run = goldberg()
    run.mate([0, 1], 4, [])
    edit(run.rewind(step=0))
    assert run.step().by_hand == ()


@pytest.mark.parametrize(("place", "number"), [((0, 0), 5), ((1, 0), 0), ((0, 1), 9), ((1, 1), -1), ((1, 3), 7)])
def test_saved_choices_are_checked(place, number):
    run = goldberg()
    run.mate([0, 1], 4, [])
    document = archive.unpack(storage.to_bytes(run.rewind(step=0)))
    document["present"]["state"]["choices"][place] = number
    with pytest.raises(ls.InputError, match="damaged"):
        storage.from_bytes(archive.pack(document))


def test_crowding_pairs_the_others_among_themselves():
    for seed in range(5):
        run = ls.Run(ls.Crowding(population=6), BOWL, seed=seed)
        pairs = [run.mate([4, 0]).parents, run.step().parents]
        with pytest.raises(ls.InputError, match="the first parent has mated"):
            run.mate(pairs[1])
        assert sorted(np.ravel([*pairs, run.step().parents])) == list(range(6))
        assert run.mate([4, 0]).parents.tolist() == [4, 0]


@pytest.mark.parametrize(
    ("learner", "choices", "message"),
    [
        (ls.SimpleGA(population=4), {"parents": [0, 4]}, "The population has only 4 members."),
        (ls.SimpleGA(), {"parents": [-1, 2]}, "before the population's first"),
        (ls.SimpleGA(), {"parents": [1]}, "two parents, not 1"),
        *((ls.SimpleGA(), {"parents": bad}, "whole numbers") for bad in ("12", 3, [0.5, 1], [True, 0], np.array(1))),
        (ls.Demes(population=8), {"parents": [0, 2]}, "the 2 members that come first"),
        (ls.Crowding(), {"parents": [1, 1]}, "two different"),
        (ls.SimpleGA(), {"cuts": 1}, "Blend crossover makes no cuts"),
        (ls.SimpleGA(crossover="one-point"), {"cuts": [1, 2]}, "makes 1 cut, not 2"),
        (ls.SimpleGA(crossover="two-point"), {"cuts": 1}, "makes 2 cuts, not 1"),
        (ls.SimpleGA(crossover="two-point"), {"cuts": [2, 2]}, "must differ"),
        *((ls.SimpleGA(crossover="one-point"), {"cuts": bad}, "1 to 3 genes") for bad in (0, 4, 10**30)),
        (ls.SimpleGA(), {"mutated": [0, 1]}, "a list for each child"),
        (ls.SimpleGA(), {"mutated": [[0]]}, "two lists"),
        (ls.SimpleGA(), {"mutated": [[], [4]]}, "only 4 genes"),
        (ls.SimpleGA(), {"mutated": [[-1], []]}, "before a child's first"),
        (ls.SimpleGA(), {"mutated": [[1, 1], []]}, "only once"),
        (ls.SimpleGA(mutation_unit="individual"), {"mutated": [[0, 1], []]}, "at most one gene"),
        (ls.Incremental(children=1), {"mutated": [[], [0]]}, "only 1 child."),
    ],
)
def test_bad_choices_are_refused_and_change_nothing(learner, choices, message):
    run = ls.Run(learner, BOWL, seed=0)
    with pytest.raises(ls.InputError, match=message):
        run.mate(**choices)
    assert (run.steps, run.timeline.edits) == (0, [])


def test_a_population_can_be_typed_in_bits():
    plane = ls.objective("x + y", bounds=(0, 7))
    for gray, points in ((False, [[3, 7], [4, 0]]), (True, [[2, 5], [7, 0]])):
        run = ls.Run(ls.SimpleGA(population=2, genome="binary", bits=3, gray=gray), plane, seed=0)
        run.set_population(["011 111", "100000"])
        assert run.population.tolist() == points
    for bad, message in ((["011111"], "2 members, not 1"), (["011111", "01"], "6 bits"), (["010210"] * 2, "0 and 1")):
        with pytest.raises(ls.InputError, match=message):
            run.set_population(bad)
    with pytest.raises(ls.InputError, match="binary genome"):
        ls.Run(ls.SimpleGA(population=2), plane).set_population(["01", "10"])


@pytest.mark.parametrize("formula", ["0*x", "sqrt(x)", "1e200*x", "x - 5", "1e-20*x"])
@pytest.mark.parametrize("maximize", [False, True])
def test_odd_values_are_explained(formula, maximize):
    goal = ls.objective(formula, bounds=(-1, 1), maximize=maximize)
    for (_, _, selecting, _), scheme in zip(OPERATORS, cycle([ls.SimpleGA, ls.Sharing, ls.Incremental]), strict=False):
        run = ls.Run(scheme(population=4, crossover="one-point", **selecting), goal, seed=0)
        run.set_population([[-0.5], [0.1], [0.4], [0.9]])
        for step in (run.mate([0, 1]), run.mate([2, 1]), run.step()):
            check_arithmetic(step)
            assert "nan" not in re.findall("[a-z]+", str(step))


def test_the_wheel_shows_the_balls_in_the_parents_slices():
    run = goldberg()
    look = Look(steps=(step := run.step(),), width=320, height=160)
    scene, disc = wheel(run.moment(), look), Wheel(look)
    tips = [scene.tell(ball)[0].split(",")[0] for ball in scene.layers["balls"].points]
    assert tips == [f"Number {parent + 1}" for parent in step.parents]
    assert scene.tell(disc.center + np.array([0.8 * disc.radius, 0])) == [
        "Number 2, f = 576",
        "Chance 0.4923, from 0.1444 to 0.6368",
    ]
    assert not scene.tell(disc.center)


def test_a_huge_population_is_told_briefly():
    run = ls.Run(ls.SteadyState(population=100_000, genome="binary", selection="roulette"), BOWL, seed=0)
    step = run.advance(steps=run.steps_left_in_round - 1).step()
    layers = wheel(run.moment(), Look(steps=(step,))).layers.values()
    assert len(str(step)) < 4000
    assert sum(len(layer.points) for layer in layers) < 1000


def test_the_picture_follows_the_phase():
    run = ls.Run(ls.Incremental(population=9, mutation_rate=1), BOWL, seed=0)
    before, step = run.population[:, :2], run.step()
    layers = [picture(run.moment(), Look(steps=(step,), phase=phase)).layers for phase in range(4)]
    extras = [{"contestants", "mutations", "replaced"} & set(own) for own in layers]
    assert extras == [{"contestants"}, set(), {"mutations"}, {"replaced"}]
    changed = (run.population[:, :2] != before).any(axis=1)
    assert sorted(layers[3]["replaced"].points.tolist()) == sorted(before[changed].tolist())
