"""Changing one gene."""

from numpy.random import Generator

from learnscope.core.jit import inline


@inline
def gaussian(gene: float, low: float, high: float, size: float, rng: Generator) -> tuple[float, float]:
    """x′ = x + σ (high − low) z, with z standard normal. Returns x′ and z."""
    z = rng.standard_normal()
    return gene + size * (high - low) * z, z
