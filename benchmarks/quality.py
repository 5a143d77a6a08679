"""How well the learners learn: their defaults, the niching benchmark, and reference results on public files.

python -m benchmarks.quality [FOLDER WITH THE PUBLIC FILES]
"""

import sys
from pathlib import Path

import numpy as np

import learnscope as ls
from learnscope.data.generators import SOURCES
from learnscope.lab.learners import NETWORKS, SCHEMES

SEEDS = 25
CLASSES, VALUES, SHAPES = (
    [name for name, s in SOURCES.items() if s.task == task] for task in ("classification", "regression", None)
)
CLOUDS = [name for name in CLASSES if not SOURCES[name].fixed]
# No rule tells the overlapping classes apart in 97 % of the points. On the others, the default number of units
# falls short of that. Their accuracy is reported instead.
HARD = {
    "mlp": ["overlapping"],
    "rbf": ["overlapping", "checkerboard", "iris", "digits"],
    "lvq": ["overlapping", "checkerboard", "iris", "digits"],
}
SUITS = {
    "perceptron": ["separable", "blobs", "and", "or"],
    "mlp": [name for name in CLASSES + VALUES if name not in HARD["mlp"]],
    "rbf": [name for name in CLASSES + VALUES if name not in HARD["rbf"]],
    "kohonen": SHAPES + CLOUDS,
    "som": SHAPES + CLOUDS,
    "lvq": [name for name in CLASSES if name not in HARD["lvq"]],
}
SUITED = [(model, name) for model, names in SUITS.items() for name in names]


def succeeded(model, metrics):
    if model == "kohonen":
        return metrics["dead_units"] == 0
    if model == "som":
        return metrics["topographic_error"] <= 0.1
    return metrics["train_accuracy"] >= 0.97 if "train_accuracy" in metrics else metrics["train_rmse"] <= 0.2


def outcomes(model, name, seeds):
    data = ls.dataset(name)
    return [ls.Run(NETWORKS[model](), data, seed=seed).advance().metrics for seed in range(seeds)]


def successes(model, name, seeds=SEEDS):
    return [succeeded(model, metrics) for metrics in outcomes(model, name, seeds)]


def median_accuracy(model, name, seeds=SEEDS):
    return np.median([metrics["train_accuracy"] for metrics in outcomes(model, name, seeds)])


def cross_validated(learner, data, seed):
    return ls.validate(learner, data, folds=5, seed=seed).mean["test_accuracy"]


def reference_rows(folder):
    def over_seeds(measure):
        results = 100 * np.array([measure(seed) for seed in range(SEEDS)])
        return f"{np.median(results):.1f} % ({results.min():.1f} to {results.max():.1f})"

    def final(learner, data, metric, **options):
        return lambda seed: ls.Run(learner, data, seed=seed, **options).advance().metrics[metric]

    train, test = (ls.read_data(folder / name) for name in ("synth.tr", "synth.te"))
    for learner in (ls.MLP(hidden=(4,)), ls.RBF(units=8), ls.LVQ(units=8)):
        accuracy = final(learner, train, "test_accuracy", test=test)
        yield f"synth, {learner.name}: test error", over_seeds(lambda seed, accuracy=accuracy: 1 - accuracy(seed))
    for name, target in {"seeds_dataset.txt": None, "wine.data": 1}.items():
        data = ls.read_data(folder / name, target=target)
        yield (
            f"{name}, mlp: accuracy over 5 folds",
            over_seeds(lambda seed, data=data: cross_validated(ls.MLP(hidden=(5,)), data, seed)),
        )
    iris = ls.read_data(folder / "iris.data")
    setosa = ls.Dataset(iris.inputs, iris.labels == 0)
    yield "iris.data, perceptron: setosa against the rest", over_seeds(final(ls.Perceptron(), setosa, "train_accuracy"))
    spirals = ls.MLP(
        hidden=(24, 24), activation="tanh", loss="cross-entropy", learning_rate=0.002, weight_range=1, epochs=3000
    )
    yield (
        "two-spiral.train, mlp: accuracy",
        over_seeds(final(spirals, ls.read_data(folder / "two-spiral.train"), "train_accuracy")),
    )


NICHING = {  # the budget and radius of the CEC 2013 benchmark
    "equal-maxima": (50_000, 0.01),
    "himmelblau": (50_000, 0.01),
    "camel": (50_000, 0.5),
    "shubert": (200_000, 0.5),
    "vincent": (200_000, 0.2),
}


def peak_ratio(name, seed):
    """The share of the global optima that the final population holds within 1e-4 of the best value."""
    (evaluations, radius), goal = NICHING[name], ls.objective(name)
    size, crossing, mutating = (200, 0.3, 0.7) if evaluations == 50_000 else (500, 0.2, 0.8)
    scheme = ls.Crowding(
        population=size, crossover_rate=crossing, mutation="multiscale", mutation_rate=mutating, evaluations=evaluations
    )
    members, held = ls.Run(scheme, goal, seed=seed).advance().members, []
    gaps = np.abs(members.values - goal(goal.optima[0]))
    for point in members.points[np.argsort(gaps)[: (gaps <= 1e-4).sum()]]:
        if all(np.linalg.norm(point - other) > radius for other in held):
            held.append(point)
    return min(len(held) / len(goal.optima), 1)


def shows_its_character(scheme, seed):
    run = ls.Run(SCHEMES[scheme](), ls.objective("himmelblau"), seed=seed)
    if scheme != "demes":
        return run.advance().optima_held == (4 if scheme in ("sharing", "crowding") else 1)

    def homes(generation):
        members = run.advance(generations=generation - run.generation).members
        middles = (np.median(members.points[members.demes == deme], axis=0) for deme in range(4))
        return {np.linalg.norm(middle - run.problem.optima, axis=1).argmin() for middle in middles}

    return len(homes(run.learner.migration_interval - 1)) > 1 and len(homes(200)) == 1


if __name__ == "__main__":
    for model, names in SUITS.items():
        counts = {name: sum(successes(model, name)) for name in names}
        short = ", ".join(f"{name} {count}" for name, count in counts.items() if count < SEEDS)
        print(f"| {model} | {len(names)} data sets | {sum(counts.values())} of {SEEDS * len(names)} | {short} |")
    for model, names in HARD.items():
        print(f"| {model} |", ", ".join(f"{name} {100 * median_accuracy(model, name):.1f} %" for name in names), "|")
    for scheme in SCHEMES:
        print(f"| {scheme} | {sum(shows_its_character(scheme, seed) for seed in range(50))} of 50 |")
    for name in NICHING:
        print(f"| {name} | {np.mean([peak_ratio(name, seed) for seed in range(50)]):.3f} |")
    for row in reference_rows(Path(sys.argv[1])) if sys.argv[1:] else ():
        print("|", " | ".join(row), "|")
