"""Every diagnosis that default settings draw on the built-in problems: `python -m benchmarks.alarms`."""

import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import product

import numpy as np

import learnscope as ls
from learnscope.core.learner import Moment
from learnscope.data.generators import SOURCES
from learnscope.evolution.catalog import BUILT_IN
from learnscope.lab.diagnoses import diagnose
from learnscope.lab.learners import NETWORKS, SCHEMES

SEEDS = range(4)
EARLY = (0, 5, 25, 60, 100)


def runs() -> Iterator[tuple[str, ls.Run, tuple[int, ...]]]:
    """Each with its problem's name, and the rounds at which it is examined."""
    for name in SOURCES:
        data = ls.dataset(name)
        for network, share, seed in product(NETWORKS.values(), (0, 0.3), SEEDS):
            with suppress(ls.InputError):  # not every network suits every task
                run = ls.Run(network(), data, seed=seed, test_share=share)
                yield name, run, EARLY if run.learner.follows_plan or name == "digits" else (*EARLY, 200, 500)
    for name, scheme, seed in product(BUILT_IN, SCHEMES.values(), SEEDS):
        yield name, ls.Run(scheme(), ls.objective(name), seed=seed), (*EARLY, 300)


def moments(run: ls.Run, marks: tuple[int, ...]) -> Iterator[Moment]:
    for mark in marks:
        yield run.advance(**{f"{run.learner.round_name}s": mark - run.epoch}).moment()


def main() -> None:
    alarms: Counter[str] = Counter()
    seconds = []
    for name, run, marks in runs():
        for moment in moments(run, marks):
            began = time.perf_counter()
            found = diagnose(moment)
            seconds.append(time.perf_counter() - began)
            alarms.update(diagnosis.name for diagnosis in found)
            for diagnosis in found:
                print(f"{name}, {run}: {diagnosis.finding}")
    median, slow = 1000 * np.quantile(seconds, [0.5, 0.99])
    print(f"{len(seconds):,} moments: {dict(alarms)}; {median:.2f} ms at the median, 99 % within {slow:.1f} ms")


if __name__ == "__main__":
    main()
