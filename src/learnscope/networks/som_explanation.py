"""Tell one step of a map: the winner, its neighbourhood, and any unit's move."""

import numpy as np

from learnscope.core.arrays import Floats
from learnscope.core.capabilities import Lattice
from learnscope.core.explanation import Card, Cells, Explanation, Focus, Phase
from learnscope.core.notation import Math, bold, substituted
from learnscope.core.numbers import show
from learnscope.networks.telling import Rule, Step
from learnscope.networks.unit_cards import Unit
from learnscope.networks.units import square_distance


def explain_map(
    step: Step, lattice: Lattice, columns: int, shape: str, focus: Focus | None, rules: tuple[Rule, Rule]
) -> Explanation:
    neighborhood, organize = rules
    places = lattice.places
    unit = Unit(step, len(places), int(step.after["winner"][0]), focus)
    pulls, radius = step.after["pulls"][: len(places)], float(step.now.radius)
    pull, is_square = float(pulls[unit.number]), shape == "bubble" and not lattice.hexagonal
    apart = np.linalg.norm(places - places[unit.winner], np.inf if is_square else 2, axis=1)

    winner = (step.sample_card(wanted=False), unit.distance_card(), unit.nearest_card("Unit {} is nearest, and wins"))
    told = [unit.number] if focus else np.argsort(apart, kind="stable")[:2].tolist()  # the winner's own pull is just 1
    neighbors = (
        *(_pull_card(k, shape, is_square, float(apart[k]), radius, float(pulls[k])) for k in told),
        Card("h around the winner, by row and column", cells=_pulls_around(pulls.reshape(-1, columns), unit.winner)),
    )
    if pull:
        title = f"Move of {unit.name}" + ", the winner" * (unit.number == unit.winner)
        moves = unit.move_cards(title, "θ · h", {"θ": step.rate, "h": pull})
    else:
        moves = (Card(f"Unit {unit.number + 1} stays", ("It is outside the neighbourhood: h = 0.",)),)
    phases = (
        Phase("Winner", winner, (square_distance,)),
        Phase("Neighbours", neighbors, (neighborhood,)),
        Phase("Move", moves, (organize,)),
    )
    values = unit.values | {"radius": radius, "pulls": pulls, "neighborhood": shape, "lattice_distances": apart}
    return step.told(phases, values, unit.row(h=pull), unit.focus)


def _pull_card(unit: int, shape: str, is_square: bool, apart: float, radius: float, pull: float) -> Card:
    title = f"Pull on unit {unit + 1}, " + (f"at d = {show(apart)} from the winner" if apart else "the winner: d = 0")
    lines: tuple[str, ...]
    if shape == "bubble":
        rule = "h is 1 up to d = σ on the lattice, and 0 beyond." + " A diagonal step counts as 1." * is_square
        lines = (rule, Math(f"d = {show(apart)} {'≤' if pull else '>'} σ = {show(radius)}; h = {bold(pull)}"))
    elif radius:
        lines = substituted("h = exp(−d² / (2 · σ²))", {"d": apart, "σ": radius}, pull)
    else:
        lines = ("With σ = 0 the winner moves alone.", Math(f"h = {bold(pull)}"))
    return Card(title, lines, is_key=True)


def _pulls_around(pulls: Floats, winner: int) -> Cells:
    row, column = divmod(winner, pulls.shape[1])
    rows, columns = _window(row, 3, len(pulls)), _window(column, 5, pulls.shape[1])
    body = ((str(r + 1), *(show(round(pulls[r, c], 3)) for c in columns)) for r in rows)
    lit = rows.index(row) + 1, columns.index(column) + 1
    return Cells((("", *(str(c + 1) for c in columns)), *body), frozenset({lit}))


def _window(middle: int, size: int, count: int) -> range:
    start = max(0, min(middle - size // 2, count - size))
    return range(start, min(start + size, count))
