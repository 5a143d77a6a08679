"""The wheel of chances, from which a mating's parents were drawn."""

import numpy as np

from learnscope.core.arrays import Floats
from learnscope.core.learner import Moment
from learnscope.core.numbers import show
from learnscope.core.scene import Axis, Labels, Lines, Points, Scene
from learnscope.views import palette
from learnscope.views.geometry import joined, segments
from learnscope.views.look import Look

MOST_SLICES = 120  # more members than this are drawn in groups
GROUPS = 40
THIN = 0.01  # of the wheel: a parent with less gets a needle
DIGIT_WIDTH = 7  # pixels
NUMBERS_AT = 0.7  # of the radius
HUB = 0.3  # of the radius


def has_wheel(look: Look) -> bool:
    return look.step is not None and "chances" in look.step.values and look.step_phase is look.step.phases[0]


class Wheel:
    """It runs clockwise from the top, through the members of the mating's deme."""

    def __init__(self, look: Look):
        assert look.step is not None
        self.step, (self.first, end) = look.step, look.step.deme
        self.count = end - self.first
        self.edges = np.r_[0, np.cumsum(look.step.chances[self.first : end])]
        self.radius = max(10.0, min(look.height, 0.55 * look.width) / 2 - 12)
        self.center = np.array([self.radius + 12, look.height / 2])

    def at(self, shares: Floats, reach: float) -> Floats:
        """The places so far round the wheel, and so many radii out."""
        angles = 2 * np.pi * shares
        return np.asarray(self.center + reach * self.radius * np.column_stack([np.sin(angles), np.cos(angles)]))

    def outline(self, start: float, end: float) -> Floats:
        shares = np.linspace(start, end, 2 + int(90 * (end - start)))
        return np.vstack([self.at(shares, 1), self.at(shares[::-1], HUB), self.at(shares[:1], 1)])

    def slice_of(self, member: int) -> tuple[float, float]:
        return self.edges[member - self.first], self.edges[member - self.first + 1]

    def tell(self, place: Floats) -> list[str]:
        across, up = place - self.center
        if not HUB <= np.hypot(across, up) / self.radius <= 1.1:
            return []
        share = np.arctan2(across, up) / (2 * np.pi) % 1
        member = self.first + min(int(np.searchsorted(self.edges, share, side="right")), self.count) - 1
        start, end = self.slice_of(member)
        return [
            f"Number {member + 1}, f = {show(self.step.scores[member])}",
            f"Chance {show(self.step.chances[member])}, from {show(start)} to {show(end)}",
        ]


def wheel(moment: Moment, look: Look) -> Scene:
    scene = Scene("drawing", Axis(0, look.width), Axis(0, look.height))
    if has_wheel(look):
        disc = Wheel(look)
        group = 1 if disc.count <= MOST_SLICES else -(-disc.count // GROUPS)
        _draw_slices(disc, scene, group)
        _draw_parents(disc, scene)
        _draw_words(disc, scene, group)
        scene.tell = disc.tell
    return scene


def _draw_slices(disc: Wheel, scene: Scene, group: int) -> None:
    edges = np.r_[disc.edges[:-1:group], disc.edges[-1]]
    for shade, opacity in enumerate((0.16, 0.3)):
        outlines = map(disc.outline, edges[shade:-1:2], edges[shade + 1 :: 2])
        scene.layers[f"slices {shade}"] = Lines(joined(outlines), "muted", opacity=opacity, filled=True)
    lit = joined(disc.outline(*disc.slice_of(parent)) for parent in set(disc.step.parents))
    scene.layers["parents"] = Lines(lit, "accent", filled=True)
    if len(edges) <= GROUPS + 1:
        scene.layers["spokes"] = Lines(segments(disc.at(edges, HUB), disc.at(edges, 1)), "paper", width=1.5)


def _draw_parents(disc: Wheel, scene: Scene) -> None:
    room = np.diff(disc.edges) * 2 * np.pi * NUMBERS_AT * disc.radius
    digits = np.floor(np.log10(disc.first + np.arange(disc.count) + 1)) + 1
    wide = np.flatnonzero(room >= DIGIT_WIDTH * digits + 2)
    is_parent = np.isin(wide + disc.first, disc.step.parents)
    for color, members in (("ink", wide[~is_parent]), ("paper", wide[is_parent])):
        places = disc.at((disc.edges[members] + disc.edges[members + 1]) / 2, NUMBERS_AT)
        scene.layers[f"{color} numbers"] = Labels(places, tuple(str(disc.first + k + 1) for k in members), color, 12)
    thin = np.array([(a + b) / 2 for a, b in map(disc.slice_of, disc.step.parents) if b - a < THIN])
    scene.layers["needles"] = Lines(segments(disc.at(thin, HUB), disc.at(thin, 1)), "accent", width=2)
    if "balls" in disc.step.values:
        balls = disc.at(disc.step.balls, 1)
        scene.layers["balls"] = Points(balls, palette.GOLD, radius=8)
        scene.layers["ball numbers"] = Labels(balls, ("1", "2"), palette.DARK)


def _draw_words(disc: Wheel, scene: Scene, group: int) -> None:
    names = [f"Parent {name}: number {parent + 1}" for name, parent in zip("pq", disc.step.parents, strict=True)]
    chances = [f"chance {show(disc.step.chances[parent], 3)}" for parent in disc.step.parents]
    notes = ["Slices are as wide", "as the chances."] if group == 1 else ["A grey slice holds", f"{group:,} members."]
    for name, texts, heights, color, size in (
        ("names", names, (52, 10), "accent", 12),
        ("chances", chances, (36, -6), "ink", 12),
        ("notes", notes, (-38, -53), "muted", 11),
    ):
        places = disc.center + [(disc.radius + 16, height) for height in heights]
        scene.layers[name] = Labels(places, tuple(texts), color, size, "left")
    scene.summary = f"The wheel of chances. {names[0]}, {chances[0]}. {names[1]}, {chances[1]}."
