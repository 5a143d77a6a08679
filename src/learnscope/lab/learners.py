"""The table of learners. The shell, the lab and the contract tests all read it."""

from learnscope.core.learner import Learner
from learnscope.evolution.simple import SimpleGA
from learnscope.networks.mlp import MLP
from learnscope.networks.perceptron import Perceptron


def _by_name(*learners: type[Learner]) -> dict[str, type[Learner]]:
    return {learner.name: learner for learner in learners}


NETWORKS = _by_name(Perceptron, MLP)
SCHEMES = _by_name(SimpleGA)
LEARNERS = NETWORKS | SCHEMES
