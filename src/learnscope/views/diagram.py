"""Network: the weights as links, and each neuron with a thumbnail of its response."""

import numpy as np

from learnscope.core.arrays import Floats
from learnscope.core.capabilities import Competes, HasLayers, Reshapes
from learnscope.core.explanation import Focus
from learnscope.core.learner import Moment
from learnscope.core.notation import vector
from learnscope.core.numbers import show, typeset
from learnscope.core.scene import Action, Axis, Labels, Lines, Links, Points, Scene, Spots, Tiles
from learnscope.views import palette
from learnscope.views.look import Look
from learnscope.views.plane import Plane
from learnscope.views.projection import target_span
from learnscope.views.samples import class_titles
from learnscope.views.tables import column_name

MOST_NEURONS = 10  # shown of a layer
THUMBNAIL = 24  # pixels a side
LABEL_ROOM = 16
BUTTON_ROOM = 22
MARK_ROOM = 14
ALONG_LINK = np.linspace(0.08, 0.92, 13)  # where a link answers the pointer


def diagram(moment: Moment, look: Look) -> Scene:
    drawn = _Diagram(moment, look)
    scene = drawn.scene
    del drawn.scene  # whose spots hold the diagram; a cycle would keep each frame until a slow collection
    return scene


def _followed(look: Look) -> Focus | None:
    """What is selected, or else what the step follows. A weight that the step picked counts only in the update."""
    told = look.step.focus if look.step else None
    chosen = Focus(*look.selected, look.weight) if look.selected else told and told._replace(weight=None)
    is_updating = look.step_phase is not None and look.step_phase.name == "Update"
    return told if told and is_updating else chosen


def _output_classes(moment: Moment) -> list[str]:
    """Where each class has an output neuron of its own."""
    has_outputs = moment.problem.outputs > 1 and not isinstance(moment.learner, Competes)
    return class_titles(moment.problem.train) if has_outputs else []


class _Diagram:
    """Its units are the panel's pixels. Layer 0 is the inputs."""

    def __init__(self, moment: Moment, look: Look):
        assert isinstance(moment.learner, HasLayers)
        self.moment, self.look, self.network = moment, look, moment.learner
        self.links, self.weights = self.network.links(moment.state), self.network.get_weights(moment.state)
        self.titles = self.network.weight_titles(moment.problem)
        self.sizes = [self.links[0].shape[1], *map(len, self.links)]
        self.shown = [np.arange(min(size, MOST_NEURONS)) for size in self.sizes]
        self.focus = _followed(look)
        self.followed_link = self._link_of(self.focus) if self.focus else None
        if self.focus:  # what is followed is always among them
            self._include(self.titles[self.focus.layer].layer, self.focus.unit)
        if self.followed_link:
            self._include(self.followed_link[0] - 1, self.followed_link[2])

        self.names = [typeset(moment.problem.input_names[k]) for k in self.shown[0]]
        left, most = min(8 + 6 * max(map(len, self.names)), 62), max(map(len, self.shown))
        has_buttons = look.interactive and isinstance(self.network, Reshapes)
        height = max(look.height - LABEL_ROOM - BUTTON_ROOM * has_buttons, 20)
        self.side = max(min(46.0, 0.86 * height / most, 0.6 * (look.width - left) / len(self.sizes)), 2)
        pitch = min(1.45 * self.side, height / most)
        self.classes = _output_classes(moment)
        right = look.width - 4 - MARK_ROOM * bool(self.classes)
        self.xs = np.linspace(left + self.side / 2, right - self.side / 2, len(self.sizes))
        self.ys = [LABEL_ROOM + height / 2 + pitch * ((len(s) - 1) / 2 - np.arange(len(s))) for s in self.shown]

        summary = f"A {'-'.join(map(str, self.sizes))} network. Blue links are positive weights, orange ones negative."
        self.scene = Scene("drawing", Axis(0, look.width), Axis(0, look.height), summary)
        self.scene.caption = "" if look.interactive else summary
        self._draw_links()
        self._draw_neurons()
        self._mark_classes()
        if has_buttons:
            self._draw_buttons()

    def _include(self, layer: int, unit: int) -> None:
        self.shown[layer][-1] = max(self.shown[layer][-1], unit)

    def _link_of(self, focus: Focus) -> tuple[int, int, int] | None:
        """Its layer, neuron and source. Biases and widths have no link."""
        title = self.titles[focus.layer]
        if focus.weight is None or title.first is None or (source := focus.weight - (title.first == 0)) < 0:
            return None
        return title.layer, focus.unit, source

    def _array_of(self, layer: int) -> int:
        return [title.layer for title in self.titles].index(layer)

    def _draw_links(self) -> None:
        ends, values, owners = [], [], []
        for layer, matrix in enumerate(self.links, 1):
            to, source = np.indices((len(self.shown[layer]), len(self.shown[layer - 1]))).reshape(2, -1)
            xs = np.tile([self.xs[layer - 1] + self.side / 2, self.xs[layer] - self.side / 2], (len(to), 1))
            ends.append(np.column_stack([xs[:, 0], self.ys[layer - 1][source], xs[:, 1], self.ys[layer][to]]))
            owners.append(
                np.column_stack([np.full(len(to), layer), self.shown[layer][to], self.shown[layer - 1][source]])
            )
            values.append(matrix[owners[-1][:, 1], owners[-1][:, 2]])
        link_ends, weights, owner = np.vstack(ends), np.concatenate(values), np.vstack(owners)
        widths = 0.3 + (5.0 if len(weights) <= 70 else 3.0) * np.abs(weights) / max(4.0, np.abs(weights).max())
        self.scene.layers["links of zero"] = Links(link_ends[weights == 0], widths[weights == 0] + 0.5, "faint")
        if self.followed_link:
            followed = (owner == self.followed_link).all(axis=1)
            self.scene.layers["followed link"] = Links(link_ends[followed], widths[followed] + 6, palette.GOLD)
        for color, chosen in ((palette.ORANGE, weights < 0), (palette.BLUE, weights > 0)):
            self.scene.layers[f"links {color}"] = Links(link_ends[chosen], widths[chosen], color)

        t = ALONG_LINK[:, None]
        shares = np.hstack([1.5 * t * (1 - t) + t**3, t * t * (3 - 2 * t)])  # along the painter's Bézier curve
        places = link_ends[:, None, :2] + shares * (link_ends[:, None, 2:] - link_ends[:, None, :2])

        def place_of(k: int) -> tuple[int, int, int]:
            layer, unit, source = owner[k // len(t)].tolist()
            array = self._array_of(layer)
            return array, unit, source + (self.titles[array].first == 0)

        def tell(k: int) -> list[str]:
            array, unit, column = place_of(k)
            title, weight = self.titles[array], show(weights[k // len(t)], 6)
            return [
                f"{title.title}, unit {unit + 1}: {column_name(title, column)} = {weight}",
                "Click to follow or type it.",
            ]

        self.scene.spots.append(Spots(places.reshape(-1, 2), tell, 5, lambda k: Action("select", place_of(k))))

    def _draw_neurons(self) -> None:
        moment, problem, side = self.moment, self.moment.problem, self.side
        fineness = self.look.coarsened(THUMBNAIL)
        signals = self.network.layer_outputs(moment.state, problem, Plane(moment, self.look).grid(fineness))
        ranges = [None, *self.network.layer_ranges(problem)]
        if problem.train.task == "regression":
            ranges[-1] = tuple(problem.target_scaler.scaled(np.array(target_span(problem))[:, None])[:, 0])
        shares = np.vstack(
            [_shares(s[:, shown].T, span) for s, shown, span in zip(signals, self.shown, ranges, strict=True)]
        )
        centers = np.array([(x, y) for x, column in zip(self.xs, self.ys, strict=True) for y in column])
        pixels = palette.signed_shades(shares).reshape(len(centers), fineness, fineness, 4)
        layers = self.scene.layers
        layers["neurons"] = Tiles(pixels, np.hstack([centers - side / 2, centers + side / 2]))
        short = tuple(name if len(name) <= 9 else name[:8] + "…" for name in self.names)
        layers["inputs"] = Labels(centers[: len(short)] - (side / 2 + 4, 0), short, align="right")
        cut = [layer for layer, size in enumerate(self.sizes) if size > MOST_NEURONS]
        below = np.column_stack([self.xs[cut], np.full(len(cut), LABEL_ROOM / 2)])
        layers["more"] = Labels(below, tuple(f"of {self.sizes[layer]:,}" for layer in cut))

        neurons = [
            (self._array_of(layer), int(unit)) for layer in range(1, len(self.sizes)) for unit in self.shown[layer]
        ]
        centers = centers[len(short) :]
        if self.focus:
            neuron = self._array_of(self.titles[self.focus.layer].layer), self.focus.unit  # a width is its centre's
            corners = (side / 2 + 1.5) * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)])
            layers["selected"] = Lines(centers[neurons.index(neuron)] + corners, "accent", width=2.5)

        def tell(k: int) -> list[str]:
            array, unit = neurons[k]
            title = self.titles[array]
            is_output = self.classes and title.layer == len(self.links)
            return [
                f"{title.title}, unit {unit + 1}" + (f": {self.classes[unit]}" if is_output else ""),
                f"{title.letter} = {vector(self.weights[array][unit])}",
                "Click to follow or edit it.",
            ]

        self.scene.spots.append(Spots(centers, tell, 0.62 * side, lambda k: Action("select", neurons[k])))

    def _mark_classes(self) -> None:
        """Beside each output neuron, the mark that its class has in the picture."""
        for label, y in zip(self.shown[-1].tolist() if self.classes else (), self.ys[-1], strict=False):
            place = np.array([(self.xs[-1] + self.side / 2 + 10, y)])
            self.scene.layers[f"class {label}"] = Points(
                place, palette.class_color(label), palette.class_shape(label), 4
            )

    def _draw_buttons(self) -> None:
        """− and + over each hidden layer, and + over the output for another layer."""
        buttons = [
            (self.xs[-1] + self.side / 2 - 7, "+", "Add a hidden layer.", Action("reshape", ("add layer", 0, 0)))
        ]
        for layer, x in enumerate(self.xs[1:-1] if len(self.xs) <= 8 else ()):
            last = self.sizes[layer + 1] - 1
            buttons += [
                (
                    x - 10,
                    "−",
                    "Remove a neuron." if last else "Remove this layer.",
                    Action("reshape", ("remove", layer, last)),
                ),
                (x + 10, "+", "Add a neuron.", Action("reshape", ("add", layer, 0))),
            ]
        places = np.array([(x, self.look.height - 10) for x, *_ in buttons])
        self.scene.layers["buttons"] = Points(places, "faint", radius=8)
        self.scene.layers["signs"] = Labels(places, tuple(sign for _, sign, _, _ in buttons), "ink", size=13)
        self.scene.layers["layer"] = Labels(places[:1] - (12, 0), ("layer",) * (len(self.xs) <= 5), align="right")
        self.scene.spots.append(Spots(places, lambda k: [buttons[k][2]], 10, lambda k: buttons[k][3]))


def _shares(outputs: Floats, span: tuple[float, ...] | None) -> Floats:
    """Each neuron's outputs from 0 to 1. Unbounded ones have their zero in the middle."""
    if span is not None:
        return (outputs - span[0]) / (span[1] - span[0])
    reach = np.abs(outputs).max(axis=1, keepdims=True)
    return np.asarray(0.5 + 0.5 * outputs / np.where(reach > 0, reach, 1))
