"""Evaluations a second, and the best value reached, with the same operators as far as the peers have them.

All use tournaments of two, crossover at 0.9 and Gaussian steps of deviation 1, which GAlib cannot change.
GAlib (Debian's libga-dev) and DEAP skip children that are plain copies; only true evaluations count.
"""

import random
import subprocess
import tempfile
from functools import partial
from pathlib import Path
from statistics import median

import pygmo
from deap import algorithms, base, creator, tools

import learnscope as ls
from benchmarks.timing import rates

creator.create("Lowest", base.Fitness, weights=(-1.0,))
creator.create("Individual", list, fitness=creator.Lowest)


def ours(scheme, goal, seed):
    run = ls.Run(scheme.changed(mutation_size=1 / (goal.high[0] - goal.low[0])), goal, seed=seed).advance()
    return run.evaluations, run.best.value


def galib(program, *arguments):
    evaluations, best = subprocess.check_output([program, *map(str, arguments)], text=True).split()
    return int(evaluations), float(best)


def deap(generations, seed):
    random.seed(seed)
    box, best = base.Toolbox(), tools.HallOfFame(1)
    box.register("evaluate", lambda p: ((p[0] ** 2 + p[1] - 11) ** 2 + (p[0] + p[1] ** 2 - 7) ** 2,))
    box.register("select", tools.selTournament, tournsize=2)
    box.register("mate", tools.cxBlend, alpha=0.5)
    box.register("mutate", tools.mutGaussian, mu=0, sigma=1, indpb=0.1)
    population = [creator.Individual(random.uniform(-6, 6) for _ in range(2)) for _ in range(100)]
    _, log = algorithms.eaSimple(population, box, 0.9, 1.0, generations, halloffame=best, verbose=False)
    return sum(log.select("nevals")), best[0].fitness.values[0]


def pagmo(generations, seed):
    algorithm = pygmo.sga(
        generations, cr=0.9, m=0.03, param_m=1 / 10.24, crossover="single", mutation="gaussian", seed=seed
    )
    population = pygmo.algorithm(algorithm).evolve(pygmo.population(pygmo.rastrigin(30), 1000, seed=seed))
    return population.problem.get_fevals(), population.champion_f[0]


def race(work, own, peer_name, peer, target):
    bests = [], []

    def turn(contender, found):
        evaluations, best = contender(len(found) + 1)
        found.append(best)
        return evaluations

    ours_rate, peer_rate = rates(partial(turn, own, bests[0]), partial(turn, peer, bests[1]))
    ours_text, peer_text = (
        f"{rate:,.0f} evaluations/s, best {median(found):.2g}"
        for rate, found in zip((ours_rate, peer_rate), bests, strict=True)
    )
    return work, ours_text, f"{peer_name} {peer_text}", f"{ours_rate / peer_rate:,.1f}x", f"{target}x"


def rows():
    small, large = ls.objective("himmelblau"), ls.objective("rastrigin", dimensions=30)
    wide = {"population": 1000, "generations": 300, "crossover": "one-point", "mutation_rate": 0.03}
    yield race(
        "Himmelblau, N = 100, 500 generations",
        partial(ours, ls.SimpleGA(generations=500, elitism=0), small),
        "DEAP",
        partial(deap, 500),
        100,
    )
    steady = partial(
        ours, ls.SteadyState(replacement_share=1, **wide), large
    )  # pygmo keeps the best of parents and children
    yield race("Rastrigin in 30 variables, N = 1,000, steady state", steady, "pygmo", partial(pagmo, 300), 2)
    with tempfile.TemporaryDirectory() as folder:
        program, source = Path(folder) / "galib", Path(__file__).with_name("galib.cpp")
        if subprocess.run(["g++", "-O3", "-march=native", "-w", source, "-o", program, "-lga"], check=False).returncode:
            yield "Against GAlib", "", "libga-dev is not installed", "", ""
            return
        own, peer = (
            partial(ours, ls.SimpleGA(generations=10_000), small),
            partial(galib, program, "himmelblau", 100, 10_000, 0.1),
        )
        yield race("Himmelblau, N = 100, 10,000 generations", own, "GAlib", peer, 4)
        own, peer = partial(ours, ls.SimpleGA(**wide), large), partial(galib, program, "rastrigin", 1000, 300, 0.03)
        yield race("Rastrigin in 30 variables, N = 1,000, simple", own, "GAlib", peer, 2)
