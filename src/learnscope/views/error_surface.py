"""Error surface: the error over two weights, with all others as they are now, and the path that the two took."""

import numpy as np

from learnscope.core.arrays import Floats
from learnscope.core.capabilities import HasErrorSurface, HasWeights, Place
from learnscope.core.learner import Moment
from learnscope.core.memory import remembered
from learnscope.core.numbers import show
from learnscope.core.scene import Axis, ColorBar, Lines, Points, Raster, Scene
from learnscope.views import palette
from learnscope.views.geometry import box_of, cell_centers, contours, grid_points
from learnscope.views.look import Look
from learnscope.views.plane import weight_count
from learnscope.views.tables import column_name

MOST_OFFERED = 120  # weights of each layer
FRAME_WORK = 25_000_000


def offered_weights(moment: Moment) -> dict[Place, str]:
    """The weights of neurons that can be an axis, with their names."""
    assert isinstance(moment.learner, HasWeights)
    arrays, offered = moment.learner.get_weights(moment.state), {}
    for number, title in enumerate(moment.learner.weight_titles(moment.problem)):
        for flat in range(min(arrays[number].size, MOST_OFFERED) if title.first == 0 else 0):
            row, column = divmod(flat, arrays[number].shape[1])
            neuron = f"output {row + 1}" if number == len(arrays) - 1 else f"hidden {title.layer}.{row + 1}"
            offered[number, row, column] = f"{column_name(title, column)} of {neuron}"
    return offered


def surface_axes(moment: Moment, look: Look) -> tuple[Place, Place]:
    """Unless two were chosen, the first neuron's first two weights; with one input, its bias and its weight."""
    offered = list(offered_weights(moment))
    if look.surface and set(look.surface) <= set(offered):
        return look.surface
    return (offered[1], offered[2]) if len(offered) > 2 and offered[2][2] == 2 else (offered[0], offered[1])


def error_surface(moment: Moment, look: Look) -> Scene:
    assert isinstance(moment.learner, HasErrorSurface)
    places, names = surface_axes(moment, look), offered_weights(moment)
    path = np.array([_pair_at(earlier, places) for earlier in (*look.past, moment)])
    x, y = (_roomy_axis(path[:, i], names[place]) for i, place in enumerate(places))
    side = look.coarsened(48 if look.still else 22)
    work = side * side * (weight_count(moment) + 100) * len(moment.problem.train)
    stride = 1 + work // int(look.detail * FRAME_WORK * (12 if look.still else 1))
    errors = moment.learner.scores_over(
        moment.state, moment.problem, places, grid_points(x, y, side, (0, 1), path[0]), stride
    )
    errors = np.fmin(errors[:, 0].reshape(side, side), 1e300)
    low, high = float(errors.min()), float(errors.max())
    shares = np.sqrt((errors - low) / ((high - low) or 1.0))  # the root gives the valley more of the colours

    scene = Scene("plane", x, y, f"The error over {x.name} and {y.name}.", title="Error surface and path")
    scene.caption = f"On one sample in {stride}." if stride > 1 and look.still else ""
    scene.layers["errors"] = Raster(palette.landscape_shades(shares), box_of(x, y))
    scene.layers["contours"] = Lines(contours(x, y, shares, np.linspace(0, 1, 9)[1:-1]), "#ffffff", 0.9, 0.7)
    scene.layers["path"] = Lines(path, palette.DARK, width=1.5)
    scene.layers["now"] = Points(path[-1:], palette.ORANGE, radius=5)
    scene.color_bar = ColorBar("error", palette.LANDSCAPE, show(low, 2), show(high, 2))

    def tell(place: Floats) -> list[str]:
        column, row = (
            np.abs(centers - at).argmin() for centers, at in zip(cell_centers(x, y, side), place, strict=True)
        )
        return [
            f"{x.name} = {show(place[0])}",
            f"{y.name} = {show(place[1])}",
            f"Error: about {show(errors[row, column], 3)}",
        ]

    scene.tell = tell
    return scene


@remembered
def _pair_at(moment: Moment, places: tuple[Place, Place]) -> list[float]:
    assert isinstance(moment.learner, HasWeights)
    arrays = moment.learner.get_weights(moment.state)
    return [float(arrays[number][row, column]) for number, row, column in places]


def _roomy_axis(values: Floats, name: str) -> Axis:
    """Round ends well outside the path, so that the picture stays calm."""
    step = 2.0 ** np.ceil(np.log2(max(np.ptp(values) / 2, np.abs(values).max() / 2, 1.0)))
    return Axis(
        float((np.floor(values.min() / step) - 1) * step), float((np.ceil(values.max() / step) + 1) * step), name
    )
