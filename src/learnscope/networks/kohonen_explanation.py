"""Tell one step of a Kohonen network: the distances, the conscience, and the winner's move."""

from typing import Any

from learnscope.core.explanation import Card, Explanation, Focus, Phase
from learnscope.core.notation import substituted
from learnscope.core.numbers import show
from learnscope.networks.telling import Rule, Step, lowest_units, unit_table
from learnscope.networks.unit_cards import Unit
from learnscope.networks.units import move, square_distances


def explain_contest(
    step: Step, conscience: str, beta: float, gamma: float, focus: Focus | None, rules: tuple[Rule, Rule]
) -> Explanation:
    compete, count_win = rules
    count = len(step.after["wins"])
    unit = Unit(step, count, int(step.after["winner"][0]), focus)
    values = unit.values | {"scores": step.after["scores"][:count], "conscience": conscience}
    values |= {"beta": beta, "gamma": gamma}
    for name in ("wins", "win_rates"):
        values |= {f"{name}_before": step.before[name], name: step.after[name]}

    distances = (step.sample_card(wanted=False), unit.distance_card(), unit.nearest_card())
    phases = [Phase("Distances", distances, (square_distances,))]
    if conscience == "frequency":
        phases += [Phase("Conscience", _frequency_cards(unit, values), (compete,))]
    elif conscience != "none":
        phases += [Phase("Conscience", _bias_cards(unit, values), (compete, count_win))]
    if unit.number == unit.winner:
        moves = unit.move_cards(f"Unit {unit.winner + 1} wins, and moves", "θ", {"θ": step.rate})
    else:
        moves = (Card(f"Unit {unit.number + 1} stays", (f"Only the winner moves: unit {unit.winner + 1}.",)),)
    phases += [Phase("Move", moves, (compete, move) if conscience == "none" else (move,))]
    return step.told(phases, values, unit.row(), unit.focus)


def _frequency_cards(unit: Unit, values: dict[str, Any]) -> tuple[Card, Card]:
    wins = values["wins_before"]
    scores = values["scores"].clip(0)  # below zero the kernel only ranks the units that have never won
    own = substituted("score = n · r", {"n": wins[unit.number], "r": unit.distance}, scores[unit.number])
    units = lowest_units(values["scores"], unit.winner, unit.number)
    table = unit_table("Unit", units, unit.winner, {"n": map(show, wins[units]), "score": map(show, scores[units])})
    reason = "it has the lowest score" if wins[unit.winner] else "the nearest of those without a win"
    return (
        Card(f"Handicap of {unit.name}, with n wins so far", own),
        Card(f"Unit {unit.winner + 1} wins: {reason}", cells=table, is_key=True),
    )


def _bias_cards(unit: Unit, values: dict[str, Any]) -> tuple[Card, ...]:
    """DeSieno counts the nearest unit before the biased competition; a single pass counts its winner after."""
    k, scores, counts_first = unit.number, values["scores"], values["conscience"] == "desieno"
    old, new = values["win_rates_before"][k], values["win_rates"][k]
    counted = unit.distances.argmin() if counts_first else unit.winner
    terms = {"f": old, "β": values["beta"], "y": float(k == counted), "γ": values["gamma"], "N": len(scores)}
    rate = Card(
        f"Win rate of {unit.name}: y = 1 for the {'nearest' if counts_first else 'winner'}",
        substituted("f ← f + β · (y − f)", terms, new),
    )
    terms |= {"f": new if counts_first else old, "r": unit.distance}
    score = Card(
        f"Distance of {unit.name}, less its bias", substituted("score = r − γ · (1 / N − f)", terms, scores[k])
    )
    units = lowest_units(scores, unit.winner, k)
    table = unit_table("Unit", units, unit.winner, {"score": map(show, scores[units])})
    winner = Card(f"Unit {unit.winner + 1} wins: it has the lowest score", cells=table, is_key=True)
    return (rate, score, winner) if counts_first else (score, winner, rate)
