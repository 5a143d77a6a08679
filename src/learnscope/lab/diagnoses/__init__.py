"""What is wrong with a run, said only when it is measured to be so. A new check is a function and a line here."""

from collections.abc import Callable

import numpy as np

from learnscope.core.learner import Moment
from learnscope.lab.diagnoses import fitting, maps, neurons, populations
from learnscope.lab.diagnoses.diagnosis import Diagnosis

__all__ = ["Diagnosis", "diagnose"]

# Causes come before their symptoms.
CHECKS: tuple[Callable[[Moment], Diagnosis | None], ...] = (
    fitting.not_separable,
    neurons.identical_neurons,
    neurons.dead_neurons,
    neurons.saturated_neurons,
    fitting.oscillation,
    fitting.overfitting,
    maps.dead_units,
    maps.twisted_map,
    populations.collapsed_population,
)


def diagnose(moment: Moment) -> list[Diagnosis]:
    """A run that has diverged says so itself, and its last numbers mean nothing."""
    if moment.status == "diverged":
        return []
    with np.errstate(all="ignore"):  # a NaN passes no threshold
        return [found for check in CHECKS if (found := check(moment))]
