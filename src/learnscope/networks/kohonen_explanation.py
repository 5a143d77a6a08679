"""Tell one step of a Kohonen network: the distances, the conscience, and the winner's move."""

from typing import Any

from learnscope.core.explanation import Card, Explanation, Focus, Phase
from learnscope.core.notation import substituted
from learnscope.core.numbers import show
from learnscope.networks.telling import Rule, Step
from learnscope.networks.unit_cards import Unit
from learnscope.networks.units import move, square_distance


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
    phases = [Phase("Distances", distances, (square_distance,))]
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
    reason = "it has the lowest score" if wins[unit.winner] else "the nearest of those without a win"
    title = f"Unit {unit.winner + 1} wins: {reason}"
    return (
        Card(f"Handicap of {unit.name}, with n wins so far", own),
        unit.contest_card(title, values["scores"], unit.winner, {"n": wins, "score": scores}),
    )


def _bias_cards(unit: Unit, values: dict[str, Any]) -> tuple[Card, ...]:
    """DeSieno counts the nearest unit before the biased competition; a single pass counts its winner after."""
    k, scores, gamma, counts_first = unit.number, values["scores"], values["gamma"], values["conscience"] == "desieno"
    old, new = values["win_rates_before"], values["win_rates"]
    counted, rates = (unit.nearest, new) if counts_first else (unit.winner, old)
    rate = Card(
        f"Win rate of {unit.name}: y = 1 only for the {'nearest' if counts_first else 'winner'}",
        substituted("f ← f + β · (y − f)", {"f": old[k], "β": values["beta"], "y": float(k == counted)}, new[k]),
    )
    biases, diameter = gamma * (1 / len(rates) - rates), unit.step.problem.diameter
    lines = substituted("b = γ · (1 / N − f)", {"γ": gamma, "N": len(rates), "f": rates[k]}, biases[k])
    note = f"γ is {show(gamma / diameter)} times the data's diameter, {show(diameter)}."
    bias = Card(f"Bias of {unit.name}, one of N", (*lines, note))
    title = f"Unit {unit.winner + 1} wins: it has the lowest r − b"
    winner = unit.contest_card(title, scores, unit.winner, {"b": biases, "r − b": scores})
    return (rate, bias, winner) if counts_first else (bias, winner, rate)
