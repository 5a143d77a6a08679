"""The polygons that the user draws, from which a threshold network is built."""

import numpy as np

from learnscope.core.scene import Action, Key, Lines, Points, Scene, Spots
from learnscope.views import palette
from learnscope.views.geometry import joined
from learnscope.views.plane import Plane


def draw_polygons(plane: Plane, scene: Scene) -> None:
    polygons, unfinished = plane.look.polygons, plane.look.unfinished
    if polygons:
        outlines = joined(np.array([*polygon.corners, polygon.corners[0]]) for polygon in polygons)
        owners = [(number, corner) for number, polygon in enumerate(polygons) for corner in range(len(polygon.corners))]
        corners = np.array([corner for polygon in polygons for corner in polygon.corners])
        scene.layers["polygons"] = Lines(outlines, "accent", width=1.2, dashed=True)
        if plane.look.interactive:
            scene.layers["corners"] = Points(corners, "accent", "square", radius=4.5, hollow=True)
        scene.legend.append(Key("drawn", "accent", dashed=True))
        if unfinished is None:
            hint = ["Drag this corner to rebuild the network."]
            scene.spots.append(Spots(corners, lambda _: hint, drag=lambda k, to: Action("corner", (*owners[k], to))))
    if unfinished is not None and unfinished.corners:
        corners, color = np.array(unfinished.corners), palette.RED if unfinished.is_hole else "accent"
        scene.layers["unfinished"] = Lines(corners, color, width=2)
        scene.layers["unfinished corners"] = Points(corners, color, "square", radius=4.5)
        if len(corners) >= 3:
            scene.layers["first corner"] = Points(corners[:1], color, radius=11, ring=True)
            scene.spots.append(Spots(corners[:1], lambda _: ["Click to close it."], 12, lambda _: Action("close", ())))
