"""The individuals on the landscape, the known optima, and the last mating."""

import numpy as np

from learnscope.core.scene import Key, Lines, Points, Scene
from learnscope.views import palette
from learnscope.views.geometry import joined
from learnscope.views.landscape import Landscape

MOST_POINTS = 2000


def _ink(scene: Scene) -> str:
    return palette.DARK if "map" in scene.layers else "ink"  # the map is light in either theme


def draw_individuals(landscape: Landscape, scene: Scene) -> None:
    points, values = landscape.learner.get_population(landscape.moment.state)
    if len(points) > MOST_POINTS:
        scene.caption += f" Only {MOST_POINTS:,} of the {len(points):,} individuals are drawn."
    places = landscape.places(points[:MOST_POINTS], values[:MOST_POINTS])
    scene.layers["individuals"] = Points(places, _ink(scene), radius=3.4 if len(points) <= 300 else 2.4)
    scene.layers["best"] = Points(landscape.places(landscape.best.point[None]), palette.GOLD, "star", radius=8)
    scene.legend[:0] = [Key("individual", _ink(scene), "circle"), Key("best so far", palette.GOLD, "star")]


def draw_optima(landscape: Landscape, scene: Scene) -> None:
    scene.layers["optima"] = Points(landscape.places(landscape.objective.optima), palette.GREEN, "plus", radius=7)
    scene.legend.append(Key("optimum", palette.GREEN, "plus"))


def draw_mating(landscape: Landscape, scene: Scene) -> None:
    if landscape.look.step is None:
        return
    values = landscape.look.step.values
    parents, children = landscape.places(values["parent_points"]), landscape.places(values["children"])
    ties = joined(np.array([parent, child]) for parent in parents for child in children)
    scene.layers["lineage"] = Lines(ties, "accent", width=1.3)
    scene.layers["parents"] = Points(parents, "accent", radius=8, ring=True)
    scene.layers["children"] = Points(children, palette.ORANGE, "square", radius=5)
    scene.legend += [Key("parent", "accent", "circle", ring=True), Key("child", palette.ORANGE, "square")]
