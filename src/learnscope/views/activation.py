"""The chosen activation function and its derivative."""

import numpy as np

from learnscope.core.capabilities import HasActivation
from learnscope.core.learner import Moment
from learnscope.core.numbers import show
from learnscope.core.scene import Axis, Key, Labels, Lines, Scene
from learnscope.views import palette
from learnscope.views.look import Look


def activation_plot(moment: Moment, look: Look) -> Scene:
    assert isinstance(moment.learner, HasActivation)
    potentials = np.linspace(-4, 4, 161)
    outputs, slopes = moment.learner.activation_curve(potentials)
    shrink = max(1.0, float(slopes.max()))  # or a steep function's derivative would leave the plot
    scene = Scene("chart", Axis(-4, 4, "ξ"), Axis(-1.15 if outputs.min() < 0 else -0.1, 1.15, whole=True))
    scene.summary = "The activation function and its derivative."
    scene.layers["slope"] = Lines(np.column_stack([potentials, slopes / shrink]), palette.GREEN, dashed=True)
    scene.layers["function"] = Lines(np.column_stack([potentials, outputs]), "accent", width=2)
    if shrink > 1:
        scene.layers["scale"] = Labels(np.array([(-3.9, 0.6)]), (f"σ′ ÷ {show(shrink, 3)}",), align="left")
    scene.legend = [Key("σ", "accent"), Key("σ′", palette.GREEN, dashed=True)]
    return scene
