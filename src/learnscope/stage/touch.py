"""A gesture's place, in a scene's own units."""

from dataclasses import dataclass

import numpy as np

from learnscope.core.arrays import Floats
from learnscope.core.scene import Scene, Spots

RIM_PIXELS = 7  # marks on the plot's edge reach so far beyond it


@dataclass(frozen=True)
class Touch:
    """Where the pointer is on a scene."""

    scene: Scene
    shares: Floats  # of the plot's width and height, from the bottom left
    pixels: Floats  # the plot's size

    @property
    def low(self) -> Floats:
        return self._even(np.array([self.scene.x.low, self.scene.y.low]))

    @property
    def span(self) -> Floats:
        return self._even(np.array([self.scene.x.high, self.scene.y.high])) - self.low

    @property
    def place(self) -> Floats:
        return self.low + self.shares * self.span

    def _even(self, points: Floats) -> Floats:
        """Along a logarithmic axis, places are exponents."""
        return np.asarray(np.log10(points, out=points.astype(float), where=(self.scene.x.log, self.scene.y.log)))

    @property
    def is_inside(self) -> bool:
        rim = np.maximum(0.02, RIM_PIXELS / self.pixels)
        return bool(((self.shares >= -rim) & (self.shares <= 1 + rim)).all())

    def spot(self) -> tuple[Spots, int] | None:
        for spots in reversed(self.scene.spots if self.is_inside else ()):
            with np.errstate(over="ignore"):
                distances = np.hypot(*((self._even(spots.points) - self.place) / self.span * self.pixels).T)
            if (distances <= spots.reach).any():
                return spots, int(np.nanargmin(distances))
        return None
