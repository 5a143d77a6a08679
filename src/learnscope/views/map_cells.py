"""A map seen on its own lattice, for data of any dimension: the U-matrix, component planes, and hits."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np

from learnscope.core.arrays import Array, Floats
from learnscope.core.capabilities import HasPrototypes, Lattice, Prototypes
from learnscope.core.learner import Moment
from learnscope.core.numbers import show, typeset
from learnscope.core.scene import Action, Axis, ColorBar, Labels, Raster, Scene, Spots
from learnscope.views import palette
from learnscope.views.look import Look
from learnscope.views.prototypes import training_winners
from learnscope.views.samples import sample_keys

MOST_COMPONENTS = 16
MOST_NUMBERED = 150


def lattice_of(moment: Moment) -> Lattice | None:
    return _units(moment).lattice if isinstance(moment.learner, HasPrototypes) else None


def u_matrix(moment: Moment, look: Look) -> Scene:
    """Each unit's mean distance from its neighbours. Dark ridges run between clusters."""
    units, sheet = _units(moment), _Sheet(moment, look, 1)
    pairs = sheet.lattice.neighbors
    gaps = np.linalg.norm(units.points[pairs[:, 0]] - units.points[pairs[:, 1]], axis=1)
    sums, counts = (np.bincount(pairs.ravel(), weights, len(units.points)) for weights in (np.repeat(gaps, 2), None))
    means = sums / np.maximum(counts, 1)
    scene = sheet.scene("U-matrix", "Each unit's mean distance from its neighbours; dark ridges run between clusters.")
    sheet.paint(scene, 0, palette.landscape_shades(_shares(means)), lambda k: [f"Distance: {show(means[k])}"])
    scene.color_bar = ColorBar("distance", palette.LANDSCAPE, show(means.min(), 2), show(means.max(), 2))
    return scene


def component_planes(moment: Moment, look: Look) -> Scene:
    points = moment.problem.input_scaler.unscaled(_units(moment).points)[:, :MOST_COMPONENTS]
    names = [typeset(name) for name in moment.problem.input_names]
    sheet = _Sheet(moment, look, points.shape[1])
    scene = sheet.scene("Component planes", "Each input's value over the map's units.")

    def paint(i: int) -> None:
        shades = palette.landscape_shades(_shares(points[:, i]))
        sheet.paint(scene, i, shades, lambda k: [f"{names[i]} = {show(points[k, i])}"], names[i])

    for i in range(points.shape[1]):
        paint(i)
    scene.color_bar = ColorBar("value", palette.LANDSCAPE, "lowest", "highest")
    scene.caption = f"The first {MOST_COMPONENTS} of {len(names):,} inputs." if len(names) > MOST_COMPONENTS else ""
    return scene


def hits(moment: Moment, look: Look) -> Scene:
    """How many samples of each class each unit wins. A cell has the colour of its commonest class."""
    train, sheet = moment.problem.train, _Sheet(moment, look, 1)
    classes, count = train.classes or ("samples",), len(sheet.lattice.places)
    cells = training_winners(moment) * len(classes) + (train.labels if train.classes else 0)
    counts = np.bincount(cells, minlength=count * len(classes)).reshape(count, -1)
    won = counts.sum(axis=1)
    shades = palette.class_shades(
        counts.argmax(axis=1) if train.classes else np.ones(count, int), 0.35 + 1.1 * won / won.max()
    )
    shades[won == 0] = (128, 128, 128, 30)
    scene = sheet.scene("Hits", "The training samples that each unit wins.")
    sheet.paint(
        scene, 0, shades, lambda k: [f"{classes[c]}: {n}" for c, n in enumerate(counts[k]) if n][:12] or ["No sample"]
    )
    if count <= MOST_NUMBERED and sheet.cell_pixels >= 15:
        by_class = sheet.cell_pixels >= 30
        texts = (
            "+".join(map(str, sorted(row[row > 0])[::-1][:3])) if by_class else str(row.sum() or "") for row in counts
        )
        scene.caption = "A sum counts several classes." if by_class and (counts > 0).sum(axis=1).max() > 1 else ""
        scene.layers["counts"] = Labels(sheet.centers(0), tuple(texts), "ink", min(12, sheet.cell_pixels * 0.5))
    scene.legend = sample_keys(moment.problem)[: len(train.classes or ())]
    return scene


def _units(moment: Moment) -> Prototypes:
    assert isinstance(moment.learner, HasPrototypes)
    return moment.learner.prototypes(moment.state, moment.problem)


def _shares(values: Floats) -> Floats:
    return np.asarray((values - values.min()) / (np.ptp(values) or 1.0))


class _Sheet:
    """Some copies of the lattice, laid out in a square whose unit is the distance between neighbours."""

    def __init__(self, moment: Moment, look: Look, copies: int):
        lattice = lattice_of(moment)
        assert lattice is not None
        self.lattice = lattice
        self.size = np.ptp(lattice.places, axis=0) + 1.2
        spaced = self.size + (copies > 1) * np.array([0.06, 0.22]) * self.size.max()
        self.across = min(range(1, copies + 1), key=lambda n: max(n * spaced[0], math.ceil(copies / n) * spaced[1]))
        self.spaced, self.used = spaced, spaced * (self.across, math.ceil(copies / self.across))
        self.cell_pixels = min(look.width - 20, look.height - 50) / self.used.max()
        self.detail = float(np.clip(self.cell_pixels * (2 if look.still else 0.8), 1, 900 / self.size.max()))

    def scene(self, title: str, summary: str) -> Scene:
        (width, height), side = self.used, float(self.used.max())
        x, y = Axis((width - side) / 2, (width + side) / 2), Axis(-(height + side) / 2, (side - height) / 2)
        return Scene("lattice", x, y, summary, title=title)

    def corner(self, copy: int) -> Floats:
        """The top left one. Rows run downwards, so y is negative."""
        row, column = divmod(copy, self.across)
        return np.array([(column + 0.5) * self.spaced[0] - self.size[0] / 2, self.size[1] - (row + 1) * self.spaced[1]])

    def centers(self, copy: int) -> Floats:
        return self.corner(copy) + (self.lattice.places + 0.6) * (1, -1)

    def paint(
        self, scene: Scene, copy: int, shades: Array, tell: Callable[[int], Sequence[str]], name: str = ""
    ) -> None:
        (left, top), (width, height) = self.corner(copy).tolist(), self.size.tolist()
        owners = _owners(
            self.lattice.places.tobytes(),
            self.lattice.hexagonal,
            round(self.detail * width) or 1,
            round(self.detail * height) or 1,
        )
        colors = np.append(shades.view(np.uint32), np.uint32(0))
        scene.layers[f"cells {copy}"] = Raster(
            colors[owners][..., None].view(np.uint8), (left, top - height, left + width, top)
        )
        if name:
            room = max(6, int(self.cell_pixels * self.spaced[0] / 6))
            place = np.array([(left + width / 2, top + (self.spaced[1] - height) * 0.42)])
            scene.layers[f"name {copy}"] = Labels(
                place, (name if len(name) <= room else f"{name[: room - 4]}…{name[-3:].strip()}",), size=10.5
            )
        reach = 0.7 * self.cell_pixels
        scene.spots.append(
            Spots(self.centers(copy), lambda k: [f"Unit {k + 1}", *tell(k)], reach, lambda k: Action("select", (0, k)))
        )


@lru_cache(maxsize=8)
def _owners(packed_places: bytes, hexagonal: bool, columns: int, rows: int) -> Array:
    """Which unit each pixel belongs to; −1 for the gaps between the cells and around them."""
    from scipy.spatial import KDTree

    places = np.frombuffer(packed_places).reshape(-1, 2)
    size = np.ptp(places, axis=0) + 1.2
    pixels = np.stack(
        np.meshgrid(
            *((np.arange(n) + 0.5) / n * length - 0.6 for n, length in zip((columns, rows), size, strict=True))
        ),
        axis=2,
    )
    owners = KDTree(places).query(pixels)[1]
    across, down = np.abs(pixels - places[owners]).transpose(2, 0, 1)
    reach = np.maximum(across, 0.5 * across + 3**0.5 / 2 * down if hexagonal else down)
    gap = 0.6 * size[0] / columns if columns > 10 * size[0] else 0.0
    return np.where(reach <= 0.501 - gap, owners, -1)
