"""Hidden space: the samples as a hidden layer sees them, where the classes come apart."""

from functools import partial

import numpy as np

from learnscope.core.arrays import Floats
from learnscope.core.capabilities import HasLayers
from learnscope.core.learner import Moment
from learnscope.core.numbers import counted
from learnscope.core.scene import Axis, Lines, Scene, Spots
from learnscope.data.prepared import principal_directions
from learnscope.views.geometry import line_across, line_in_plane, padded_axis
from learnscope.views.look import Look
from learnscope.views.plane import Plane
from learnscope.views.samples import sample_keys, sample_marks, shown_samples, tell_sample

FRAME_WORK = 1_000_000  # multiplications for finding the axes; some of the samples are enough for that


def hidden_layers(moment: Moment) -> int:
    return len(moment.learner.layer_ranges(moment.problem)) - 1 if isinstance(moment.learner, HasLayers) else 0


def hidden_space(moment: Moment, look: Look) -> Scene:
    network, problem = moment.learner, moment.problem
    assert isinstance(network, HasLayers)
    layer = look.hidden_layer % hidden_layers(moment)
    signals = network.layer_outputs(moment.state, problem, shown_samples(problem).data.inputs)[1 + layer]
    signals = np.clip(np.nan_to_num(signals), -1e100, 1e100)
    feeds_one_output = layer == hidden_layers(moment) - 1 and problem.outputs == 1
    output = network.get_weights(moment.state)[-1][0] if feeds_one_output else None
    origin, basis, names = _frame(signals, output)
    points = (signals - origin) @ basis.T
    if signals.shape[1] == 1:
        points[:, 1] = np.arange(len(points))

    scene = Scene("plane", _calm_axis(points[:, 0], names[0]), _calm_axis(points[:, 1], names[1]))
    scene.title = f"Hidden space, layer {layer + 1}"
    scene.summary = f"The samples as the {signals.shape[1]} neurons of hidden layer {layer + 1} see them."
    if 2 * (apart := len(np.unique(points @ (1, 1j)))) <= len(points):  # threshold units send them to a few corners
        scene.caption = f"The {len(points):,} samples fall on {counted(apart, 'point')}."
    if output is not None and problem.train.classes:
        # Where potential and evidence differ, they do so by a constant, which any one sample tells.
        evidence = Plane(moment, look).respond(shown_samples(problem).data.inputs[:1]).evidence[0, 0]
        line = line_in_plane(np.r_[evidence - signals[0] @ output[1:], output[1:]], origin, basis)
        scene.layers["boundary"] = Lines(line_across(line, scene.x, scene.y), width=2)
    scene.layers |= sample_marks(problem, points)
    scene.legend = [] if look.interactive else sample_keys(problem)  # in the lab, the big picture has it
    scene.spots.append(Spots(points, partial(tell_sample, Plane(moment, look))))
    return scene


def _frame(signals: Floats, output: Floats | None) -> tuple[Floats, Floats, tuple[str, str]]:
    """Two neurons are the axes themselves. Of more, one axis runs along a single output's weights."""
    count = signals.shape[1]
    if count <= 2:
        return np.zeros(count), np.eye(2, count), ("neuron 1", "neuron 2" if count == 2 else "sample")
    signals = signals[:: 1 + min(signals.size * count // FRAME_WORK, len(signals) // 50)]
    mean = signals.mean(axis=0)
    if output is None or not output[1:].any():
        return mean, principal_directions(signals - mean)[0], ("principal component 1", "principal component 2")
    along = output[1:] / np.linalg.norm(output[1:])
    rest = signals - mean - np.outer((signals - mean) @ along, along)
    return (
        mean,
        np.array([along, principal_directions(rest)[0][0]]),
        ("along the output's weights", "largest spread besides"),
    )


def _calm_axis(values: Floats, name: str) -> Axis:
    """Its ends are round, so that it does not twitch in every frame."""
    axis = padded_axis(values, name, 0.05)
    step = 2.0 ** np.ceil(np.log2((axis.high - axis.low) / 8))
    return Axis(float(np.floor(axis.low / step) * step), float(np.ceil(axis.high / step) * step), name)
