"""Network: the weights as links, and each neuron with a thumbnail of its response."""

import numpy as np

from learnscope.core.arrays import Floats
from learnscope.core.capabilities import HasLayers
from learnscope.core.learner import Moment
from learnscope.core.numbers import typeset
from learnscope.core.scene import Axis, Labels, Links, Scene, Tiles
from learnscope.views import palette
from learnscope.views.look import Look
from learnscope.views.plane import Plane, target_span

MOST_NEURONS = 10  # shown of a layer
THUMBNAIL = 24  # pixels a side
LABEL_ROOM = 16


def diagram(moment: Moment, look: Look) -> Scene:
    network, problem = moment.learner, moment.problem
    assert isinstance(network, HasLayers)
    weights = network.get_weights(moment.state)
    signals = network.layer_outputs(moment.state, problem, Plane(moment, look).grid(THUMBNAIL))
    sizes = [layer.shape[1] for layer in signals]
    shown = [min(size, MOST_NEURONS) for size in sizes]

    # The drawing's units are the panel's pixels.
    names = [typeset(name) for name in problem.input_names[: shown[0]]]
    left = min(8 + 6 * max(map(len, names)), 62)
    height = look.height - LABEL_ROOM
    side = min(46.0, 0.84 * height / max(shown), 0.6 * (look.width - left) / len(sizes))
    pitch = min(1.45 * side, height / max(shown))
    xs = np.linspace(left + side / 2, look.width - side / 2 - 2, len(sizes))
    ys = [LABEL_ROOM + height / 2 + pitch * ((count - 1) / 2 - np.arange(count)) for count in shown]

    scene = Scene("drawing", Axis(0, look.width), Axis(0, look.height))
    scene.summary = f"A {'-'.join(map(str, sizes))} network. Blue links are positive weights, orange ones negative."
    _draw_links(scene, weights, xs, ys, side)
    centers = np.array([(x, y) for x, column in zip(xs, ys, strict=True) for y in column])
    ranges = [None, *network.layer_ranges(problem)]
    if not problem.train.classes:
        ranges[-1] = tuple(problem.target_scaler.scaled(np.array(target_span(problem))[:, None])[:, 0])
    shares = np.vstack(
        [_shares(layer[:, :count].T, span) for layer, count, span in zip(signals, shown, ranges, strict=True)]
    )
    pixels = palette.signed_shades(shares).reshape(len(centers), THUMBNAIL, THUMBNAIL, 4)
    scene.layers["neurons"] = Tiles(pixels, np.hstack([centers - side / 2, centers + side / 2]))
    short = tuple(name if len(name) <= 9 else name[:8] + "…" for name in names)
    scene.layers["inputs"] = Labels(centers[: shown[0]] - (side / 2 + 4, 0), short, align="right")
    cut = [i for i, size in enumerate(sizes) if size > shown[i]]
    below = np.column_stack([xs[cut], np.full(len(cut), LABEL_ROOM / 2)])
    scene.layers["more"] = Labels(below, tuple(f"+{sizes[i] - shown[i]:,}" for i in cut))
    return scene


def _shares(outputs: Floats, span: tuple[float, ...] | None) -> Floats:
    """Each neuron's outputs from 0 to 1. Unbounded ones have their zero in the middle."""
    if span is not None:
        return (outputs - span[0]) / (span[1] - span[0])
    reach = np.abs(outputs).max(axis=1, keepdims=True)
    return np.asarray(0.5 + 0.5 * outputs / np.where(reach > 0, reach, 1))


def _draw_links(scene: Scene, weights: list[Floats], xs: Floats, ys: list[Floats], side: float) -> None:
    ends, values = [], []
    for number, layer in enumerate(weights):
        to_y, from_y = np.meshgrid(ys[number + 1], ys[number], indexing="ij")
        from_x, to_x = (np.full(to_y.size, xs[number] + side / 2), np.full(to_y.size, xs[number + 1] - side / 2))
        ends.append(np.column_stack([from_x, from_y.ravel(), to_x, to_y.ravel()]))
        values.append(layer[: to_y.shape[0], 1 : 1 + to_y.shape[1]].ravel())
    all_ends, all_values = np.vstack(ends), np.concatenate(values)
    thickest = 5.0 if len(all_values) <= 60 else 3.2
    widths = 0.3 + thickest * np.abs(all_values) / max(4.0, np.abs(all_values).max())
    for color, chosen in ((palette.ORANGE, all_values < 0), (palette.BLUE, all_values >= 0)):
        scene.layers[f"links {color}"] = Links(all_ends[chosen], widths[chosen], color)
