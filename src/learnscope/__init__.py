"""Watch neural networks and genetic algorithms learn."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from learnscope.core.errors import InputError
    from learnscope.core.settings import setting
    from learnscope.data.dataset import Dataset
    from learnscope.data.generators import dataset
    from learnscope.data.reading import read_data
    from learnscope.evolution.crowding import Crowding
    from learnscope.evolution.demes import Demes
    from learnscope.evolution.incremental import Incremental
    from learnscope.evolution.objectives import objective
    from learnscope.evolution.sharing import Sharing
    from learnscope.evolution.simple import SimpleGA
    from learnscope.evolution.steady_state import SteadyState
    from learnscope.lab.neuroevolution import network_objective
    from learnscope.networks.kohonen import Kohonen
    from learnscope.networks.lvq import LVQ
    from learnscope.networks.mlp import MLP
    from learnscope.networks.own_kinds import Supervised, Unsupervised
    from learnscope.networks.perceptron import Perceptron
    from learnscope.networks.polygons import polygon_network
    from learnscope.networks.rbf import RBF
    from learnscope.networks.som import SOM
    from learnscope.public import Run, load
    from learnscope.public_experiments import sweep, validate

__all__ = [
    "LVQ",
    "MLP",
    "RBF",
    "SOM",
    "Crowding",
    "Dataset",
    "Demes",
    "Incremental",
    "InputError",
    "Kohonen",
    "Perceptron",
    "Run",
    "Sharing",
    "SimpleGA",
    "SteadyState",
    "Supervised",
    "Unsupervised",
    "dataset",
    "load",
    "network_objective",
    "objective",
    "polygon_network",
    "read_data",
    "setting",
    "sweep",
    "validate",
]

# Names load on first use, so that `learnscope --help` does not wait for Numba.
_HOMES = {
    "InputError": "core.errors",
    "setting": "core.settings",
    "Dataset": "data.dataset",
    "dataset": "data.generators",
    "read_data": "data.reading",
    "Crowding": "evolution.crowding",
    "Demes": "evolution.demes",
    "Incremental": "evolution.incremental",
    "objective": "evolution.objectives",
    "Sharing": "evolution.sharing",
    "SimpleGA": "evolution.simple",
    "SteadyState": "evolution.steady_state",
    "network_objective": "lab.neuroevolution",
    "Kohonen": "networks.kohonen",
    "LVQ": "networks.lvq",
    "MLP": "networks.mlp",
    "Supervised": "networks.own_kinds",
    "Unsupervised": "networks.own_kinds",
    "Perceptron": "networks.perceptron",
    "polygon_network": "networks.polygons",
    "RBF": "networks.rbf",
    "SOM": "networks.som",
    "Run": "public",
    "load": "public",
    "sweep": "public_experiments",
    "validate": "public_experiments",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'learnscope' has no attribute {name!r}")
    return getattr(import_module(f"learnscope.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
