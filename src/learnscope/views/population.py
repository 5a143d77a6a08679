"""The individuals on the landscape, with their demes, niches, lineage and trails."""

import numpy as np

from learnscope.core.arrays import Floats
from learnscope.core.capabilities import HasNiches, Migrates
from learnscope.core.notation import vector
from learnscope.core.numbers import show
from learnscope.core.scene import Key, Lines, Points, Scene, Spots
from learnscope.views import palette
from learnscope.views.geometry import segments
from learnscope.views.landscape import Landscape

MOST_POINTS = 2000
MOST_LINES = 300
MOST_CIRCLES = 12
MOST_KEYS = 8
TRAIL_LENGTH = 5
MIGRATION_SHOWN = 4  # generations
KIN = palette.THEME["accent"]  # the map is light in either theme
CHILD = Key("child", palette.ORANGE, "square", ring=True)  # an outline hides nobody, and is not the first deme's mark


def _ink(scene: Scene) -> str:
    return palette.DARK if "map" in scene.layers else "ink"  # the map is light in either theme


def draw_individuals(landscape: Landscape, scene: Scene) -> None:
    points, values = landscape.learner.get_population(landscape.moment.state)
    stride, demes = -(-len(points) // MOST_POINTS), landscape.learner.deme_rows()
    shown = np.arange(0, len(points), stride)
    places, radius = landscape.places(points[shown]), 3.6 if len(shown) <= 300 else 2.4
    keys, hidden = [], landscape.hides(points[shown])
    for deme, (first, end) in enumerate(demes):
        mark = (palette.class_color(deme), palette.class_shape(deme)) if len(demes) > 1 else (_ink(scene), "circle")
        scene.layers[f"individuals {deme}"] = Points(places[(first <= shown) & (shown < end) & ~hidden], *mark, radius)
        keys.append(Key(f"deme {deme + 1}", *mark) if len(demes) > 1 else Key("individual", "ink", "circle"))
    if hidden.any():
        scene.layers["hidden"] = Points(places[hidden], "#545d7360", radius=radius, ring=True)
        keys.append(Key("behind a slope", "#545d7360", "circle", ring=True))
    scene.layers["best"] = Points(landscape.places(landscape.best.point[None]), palette.GOLD, "star", radius=8)
    scene.legend[:0] = [*keys[:MOST_KEYS], Key("best so far", palette.GOLD, "star")]
    scene.spots.append(
        Spots(
            places, lambda k: [f"Number {shown[k] + 1}", f"f{vector(points[shown[k]])} = {show(values[shown[k]])}"], 6
        )
    )
    if undefined := np.count_nonzero(~np.isfinite(values)):
        scene.caption += f" {undefined:,} of the individuals have no finite value."
    if stride > 1:
        scene.caption += f" One individual in {stride} is drawn."


def draw_optima(landscape: Landscape, scene: Scene) -> None:
    optima = landscape.places(landscape.objective.optima)
    scene.layers["optima"] = Points(optima, palette.RED, radius=10 if len(optima) <= 20 else 5, ring=True)
    scene.legend.append(Key("optimum", palette.RED, "circle", ring=True))


def draw_lineage(landscape: Landscape, scene: Scene) -> None:
    """The children of the present generation, or of the last if none is bred yet, each tied to its parents."""
    brood = landscape.learner.brood(landscape.moment.state)
    children = landscape.places(brood.children[-MOST_LINES:])
    parents = landscape.places(brood.parents[-MOST_LINES:].reshape(-1, landscape.objective.dimensions))
    scene.layers["lineage"] = Lines(segments(parents, np.repeat(children, 2, axis=0)), KIN, width=0.8, opacity=0.4)
    scene.layers["brood"] = Points(children, CHILD.color, "square", radius=2.8, ring=True)
    scene.legend += [Key("parent to child", KIN), CHILD]


def draw_mating(landscape: Landscape, scene: Scene) -> None:
    if landscape.look.step is None or landscape.look.step_phase is None:
        return
    values, phase = landscape.look.step.values, landscape.look.step_phase.name
    parents, children = landscape.places(values["parent_points"]), landscape.places(values["children"])
    ties = segments(np.repeat(parents, len(children), axis=0), np.tile(children, (2, 1)))
    scene.layers["ties"] = Lines(ties, KIN, width=1.5)
    scene.layers["parents"] = Points(parents, KIN, radius=8, ring=True)
    scene.layers["children"] = Points(children, CHILD.color, "square", radius=5.5, ring=True)
    scene.legend += [Key("parent", "accent", "circle", ring=True)]
    scene.legend += [] if CHILD in scene.legend else [CHILD]
    if phase == "Select" and len(losers := np.setdiff1d(values["contestants"], values["parents"])):
        places = landscape.places(values["population"][losers[:MOST_LINES]])
        scene.layers["contestants"] = Points(places, palette.DARK_GREEN, radius=7, ring=True)
        scene.legend.append(Key("contestant", palette.GREEN, "circle", ring=True))
    if phase == "Mutate" and any(values["mutated"]) and np.array_equal(values["child_genes"], values["children"]):
        unmutated = landscape.places(values["crossed"])
        scene.layers["mutations"] = Lines(segments(unmutated, children), palette.RED, width=1.6, arrows=True)
        scene.legend.append(Key("mutation", palette.RED))
    if phase == "Replace" and len(values["replaced"]):
        places = landscape.places(values["population"][values["replaced"][-MOST_LINES:]])
        scene.layers["replaced"] = Points(places, palette.RED, "cross", radius=5 if len(places) <= 2 else 3.6)
        scene.legend.append(Key("replaced", palette.RED, "cross"))


def draw_population_trail(landscape: Landscape, scene: Scene) -> None:
    """Earlier populations, fading, and the way that the best point came."""
    learner, past = landscape.learner, landscape.look.past
    by_generation = {
        moment.clock.rounds: moment for moment in past if moment.clock.rounds < landscape.moment.clock.rounds
    }
    for age, moment in enumerate(list(by_generation.values())[: -TRAIL_LENGTH - 1 : -1]):
        points = learner.get_population(moment.state)[0][: MOST_POINTS // TRAIL_LENGTH]
        scene.layers[f"trail {age}"] = Points(landscape.places(points), f"#545d73{150 - 25 * age:02x}", radius=1.9)
    bests = np.array([learner.get_best(moment.state).point for moment in (*past, landscape.moment)])
    scene.layers["best's way"] = Lines(landscape.places(bests), palette.GOLD, width=1.8)
    scene.legend += [Key("earlier", "#545d7380", "circle"), Key("way of the best", palette.GOLD)]


def draw_radii(landscape: Landscape, scene: Scene) -> None:
    assert isinstance(landscape.learner, HasNiches)
    points = _niche_leaders(landscape, landscape.learner.niche_radius())
    reach = landscape.learner.niche_radius() * np.array([axis.high - axis.low for axis in landscape.bounds])
    angles = np.r_[np.linspace(0, 2 * np.pi, 25), np.nan]
    outline = reach * np.column_stack([np.cos(angles), np.sin(angles) * (not landscape.is_curve)])
    circles = (landscape.places(points)[:, None] + outline).reshape(-1, 2)
    scene.layers["radii"] = Lines(circles, _ink(scene), width=1, opacity=0.5)
    scene.legend.append(Key("sharing radius", "#9aa1b2"))


def _niche_leaders(landscape: Landscape, radius: float) -> Floats:
    """The best individual, then the best outside its radius, and so on. A circle for each would be a scribble."""
    points, values = landscape.learner.get_population(landscape.moment.state)
    points = points[np.argsort(-values if landscape.objective.maximize else values)]
    leaders: list[Floats] = []
    while len(points) and len(leaders) < MOST_CIRCLES:
        leaders.append(points[0])
        gaps = (points - points[0]) / (landscape.objective.high - landscape.objective.low)
        points = points[np.linalg.norm(gaps, axis=1) >= radius]
    return np.array(leaders)


def draw_migrants(landscape: Landscape, scene: Scene) -> None:
    """Just after a migration: an arrow from the middle of each deme to the newcomers that it received."""
    assert isinstance(landscape.learner, Migrates)
    generation, pairs = landscape.learner.migrations(landscape.moment.state)
    scene.legend.append(Key("to its migrant", _ink(scene)))
    if not len(pairs) or landscape.moment.clock.rounds - generation >= MIGRATION_SHOWN:
        return
    points, demes = landscape.learner.get_population(landscape.moment.state)[0], landscape.learner.deme_rows()
    homes = np.array([np.median(points[first:end], axis=0) for first, end in demes])
    arrivals = pairs[:MOST_LINES, 1]
    hosts, migrants = (
        homes[np.searchsorted([end for _, end in demes], arrivals, side="right")],
        landscape.places(points[arrivals]),
    )
    scene.layers["migrations"] = Lines(segments(landscape.places(hosts), migrants), _ink(scene), width=1.6, arrows=True)
    scene.layers["migrants"] = Points(migrants, _ink(scene), radius=9, ring=True)
