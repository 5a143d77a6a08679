"""Helpers that several test files share."""

import hashlib

import learnscope as ls
from learnscope.lab.learners import LEARNERS, SCHEMES


def small_run(name, seed=3):
    """A run of any learner whose rounds are short, and of an odd length."""
    if name in SCHEMES:
        return ls.Run(LEARNERS[name](population=21), ls.objective("himmelblau"), seed=seed)
    return ls.Run(
        LEARNERS[name](epochs=20 if name == "rbf" else 6), ls.dataset("moons", size=29), seed=seed, test_share=0.2
    )


def fingerprint(run):
    """Every bit of a run's state, settings and curve."""
    moment = run.moment()
    digest = hashlib.sha256(moment.curve.tobytes() + moment.learner.model_dump_json().encode())
    for name, array in sorted(moment.state.items()):
        digest.update(name.encode() + array.tobytes())
    return digest.hexdigest()
