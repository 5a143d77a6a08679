"""The text beside a population's pictures: its members, its statistics, and the optima that it holds."""

from textwrap import fill

import numpy as np

from learnscope.core.capabilities import HasPopulation
from learnscope.core.learner import Moment
from learnscope.core.notation import vector
from learnscope.core.numbers import bit_string, show, typeset
from learnscope.core.scene import Block
from learnscope.evolution.objectives import NEAR
from learnscope.views.look import Look

MOST_ROWS = 100
MOST_COLUMNS = 8
MOST_BARS = 8
BITS_IN_A_LINE = 16
AROUND = 0.1  # of each range: the bars count the individuals so near to an optimum
NOW_AND_THEN = ("best", "mean", "worst", "deviation", "diversity")
OVER_THE_RUN = {
    "best_ever": "Best ever",
    "worst_ever": "Worst ever",
    "online": "Online: the means' average",
    "offline": "Offline: the bests' average",
}


def population_table(moment: Moment, look: Look) -> list[Block]:
    """A small population stands in its own order, as on paper. Of a large one, the best come first."""
    assert isinstance(moment.learner, HasPopulation)
    members = moment.learner.members(moment.state, moment.problem)
    values, count = members.values, len(members.values)
    ranks = np.where(np.isfinite(values), -values if moment.problem.maximize else values, np.inf)
    order = np.arange(count) if count <= 20 else np.argsort(ranks, kind="stable")[: MOST_ROWS if look.still else 30]
    columns = {"No.": [str(k + 1) for k in order]}
    if members.demes[-1]:
        columns["deme"] = [str(deme + 1) for deme in members.demes[order]]
    variables = zip(moment.problem.variables[:MOST_COLUMNS], members.points[order].T, strict=False)
    point = {typeset(name): list(map(show, column)) for name, column in variables}
    if members.bits is not None:
        columns["bits"] = [_folded(bit_string(members.bits[k])) for k in order]
    if len(point) <= 2:  # more would push the value out of sight
        columns |= point
    odds, numbers = "chance", members.chances
    if getattr(moment.learner, "selection", "") == "deterministic":  # which rounds these counts, and draws nothing
        odds, numbers = "expected", numbers * np.bincount(members.demes)[members.demes]
    for name, column, digits in (("value", values, 4), ("fitness", members.fitness, 4), (odds, numbers, 3)):
        columns[name] = [show(number, digits) for number in column[order]]
    columns |= point
    if moment.problem.dimensions > MOST_COLUMNS:
        columns[f"and {moment.problem.dimensions - MOST_COLUMNS} more"] = ["…"] * len(order)
    if "\n" in columns.get("bits", [""])[0]:  # the rows are tall, and the bits have taken their width
        columns = _stacked(columns, "fitness", odds)
        columns = _stacked(columns, *point) if len(point) == 2 else columns
    title = (
        "The population"
        if count <= 20
        else "Best first"
        if len(order) == count
        else f"The best {len(order)} of {count:,}"
    )
    return [Block("grid", title, (tuple(columns), *zip(*columns.values(), strict=True)))]


def _folded(bits: str) -> str:
    """In a long genome, each variable begins a line."""
    return bits if len(bits) <= BITS_IN_A_LINE else "\n".join(fill(word, BITS_IN_A_LINE) for word in bits.split())


def _stacked(columns: dict[str, list[str]], upper: str, lower: str) -> dict[str, list[str]]:
    """Two columns as one."""
    both = f"{upper}\n{lower}", list(map("{}\n{}".format, columns[upper], columns[lower]))
    return dict(both if name == upper else (name, cells) for name, cells in columns.items() if name != lower)


def population_statistics(moment: Moment) -> list[Block]:
    assert isinstance(moment.learner, HasPopulation)
    now, start = moment.metrics, dict(zip(moment.learner.metric_names, moment.curve[0, 1:], strict=True))
    both = [(name.capitalize(), show(now.get(name, np.nan)), show(start[name])) for name in NOW_AND_THEN]
    overall = [(title, show(now.get(name, np.nan))) for name, title in OVER_THE_RUN.items()]
    overall += [("Best point", vector(moment.learner.get_best(moment.state).point))]
    if counts := _holders(moment):
        overall += [("Optima held", f"{np.count_nonzero(counts)} of {len(counts)}")]
    return [
        Block("grid", "The population", (("", "now", "at the start"), *both)),
        Block("table", "Over the run", tuple(overall)),
    ]


def optima_held(moment: Moment, look: Look) -> list[Block]:
    assert isinstance(moment.learner, HasPopulation)
    points = moment.learner.get_population(moment.state)[0]
    counts, around = _holders(moment), moment.problem.holders(points, AROUND)
    shown = range(len(counts)) if len(counts) <= MOST_BARS else np.argsort(counts, kind="stable")[::-1][:MOST_BARS]
    rows = tuple(
        (
            vector(moment.problem.optima[k].round(2)),
            f"{around[k] / len(points):.3f}",
            f"{around[k]:,}{' ✓' * bool(counts[k])}",
        )
        for k in shown
    )
    bars = Block("bars", f"Optima held · {np.count_nonzero(counts)} of {len(counts)}", rows)
    key = f"Members within {AROUND:.0%} of the range; ✓ within {NEAR:.0%}."
    return [bars, Block("note", "", ((key,),))] if rows else []


def _holders(moment: Moment) -> list[int]:
    assert isinstance(moment.learner, HasPopulation)
    counts: list[int] = moment.problem.holders(moment.learner.get_population(moment.state)[0])
    return counts
