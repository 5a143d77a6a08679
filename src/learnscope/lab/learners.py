"""The table of learners. The shell, the lab and the contract tests all read it."""

from learnscope.core.learner import Learner
from learnscope.evolution.crowding import Crowding
from learnscope.evolution.demes import Demes
from learnscope.evolution.incremental import Incremental
from learnscope.evolution.sharing import Sharing
from learnscope.evolution.simple import SimpleGA
from learnscope.evolution.steady_state import SteadyState
from learnscope.networks.kohonen import Kohonen
from learnscope.networks.lvq import LVQ
from learnscope.networks.mlp import MLP
from learnscope.networks.perceptron import Perceptron
from learnscope.networks.rbf import RBF
from learnscope.networks.som import SOM


def _by_name(*learners: type[Learner]) -> dict[str, type[Learner]]:
    return {learner.name: learner for learner in learners}


NETWORKS = _by_name(Perceptron, MLP, RBF, Kohonen, SOM, LVQ)
SCHEMES = _by_name(SimpleGA, SteadyState, Sharing, Incremental, Crowding, Demes)
LEARNERS = NETWORKS | SCHEMES
