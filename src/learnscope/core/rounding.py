"""Binary fractions leave 5.6e-17 where a calculation on paper has 0."""

import numpy as np

from learnscope.core.arrays import Floats

RESIDUE = 1e-14  # of the largest number


def tidy(numbers: Floats) -> Floats:
    """With zero for those that are mere residue beside the others."""
    return np.where(np.abs(numbers) < RESIDUE * np.abs(numbers).max(), 0.0, numbers)
