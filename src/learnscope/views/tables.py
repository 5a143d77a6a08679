"""The text beside the pictures: readouts, statistics and weights."""

import numpy as np

from learnscope.core.arrays import Array, Ints
from learnscope.core.capabilities import (
    Competes,
    HasLayers,
    HasPhases,
    HasPopulation,
    HasPrototypes,
    HasWeights,
    Predicts,
    WeightTitle,
)
from learnscope.core.learner import Moment
from learnscope.core.numbers import show, subscript
from learnscope.core.scene import Block
from learnscope.data.dataset import Dataset
from learnscope.lab.diagnoses import Diagnosis, diagnose
from learnscope.views.look import Look
from learnscope.views.map_cells import lattice_of
from learnscope.views.plane import answers
from learnscope.views.population_tables import population_statistics
from learnscope.views.samples import class_titles

MOST_ROWS = 40
MOST_COLUMNS = 12
MOST_UNITS = 100
MOST_CLASSES = 30

READOUTS = (  # the first of each that applies
    ("train_error", "quantization_error", "best_ever"),
    ("test_accuracy", "train_accuracy", "test_rmse", "train_rmse", "topographic_error", "dead_units", "evaluations"),
)
_METRIC_TITLES = {
    "train_error": "Training error",
    "train_accuracy": "Training accuracy",
    "train_rmse": "Training RMSE",
    "test_rmse": "Test RMSE",
}


def metric_title(name: str) -> str:
    return _METRIC_TITLES.get(name, name.replace("_", " ").capitalize())


def metric_text(name: str, value: float, digits: int = 4) -> str:
    if name.endswith("accuracy"):  # 100 % means that every sample is right
        return f"{min(round(100 * value, 1), 100 if value > 1 - 1e-12 else 99.9):g} %"
    return f"{value:,}" if isinstance(value, int) and value < 10**9 else show(value, digits)


def _metric(moment: Moment, name: str, digits: int = 4) -> tuple[str, str]:
    return metric_title(name), metric_text(name, moment.metrics[name], digits)


def metric_rows(moment: Moment) -> tuple[tuple[str, str], ...]:
    return tuple(_metric(moment, name) for name in moment.metrics)


def readouts(moment: Moment, look: Look) -> list[Block]:
    return [Block("figure", title, ((text,),)) for title, text in headlines(moment)]


def in_a_sentence(title: str) -> str:
    """Unlike `lower`, this leaves "RMSE" alone."""
    return title if title[:2].isupper() else title[:1].lower() + title[1:]


def headlines(moment: Moment) -> list[tuple[str, str]]:
    figures = [(moment.learner.round_name.capitalize(), f"{moment.clock.rounds:,}")]
    placing = isinstance(moment.learner, Competes) and not answers(moment)  # its units have no classes yet
    known = [name for name in moment.metrics if not (placing and name.startswith(("train", "test")))]
    for candidates in READOUTS:
        figures += [_metric(moment, name, 3) for name in candidates if name in known][:1]
    short = {"Training error": "Error", "Training accuracy": "Accuracy", "Training RMSE": "RMSE"}
    short |= {"Quantization error": "Quantization", "Topographic error": "Topographic"}
    return [(short.get(title, title), text) for title, text in figures]


def statistics(moment: Moment, look: Look) -> list[Block]:
    learner, state = moment.learner, moment.state
    rows = [(learner.round_name.capitalize(), f"{moment.clock.rounds:,}")]
    rows += [(f"{learner.step_name.capitalize()}s", f"{moment.clock.step:,}")]
    rows += [(name, show(rate)) for name, rate in learner.current_rates(state).items()]
    if isinstance(learner, HasLayers):
        rows.insert(0, ("Topology", _topology(learner, moment)))
        rows += [("Scaling", moment.problem.options.scaling if moment.problem.scaled else "none")]
    if isinstance(learner, HasPopulation):
        rows += [(name.capitalize(), f"{count:,}") for name, count in learner.get_counts(state).items()]
    if look.speed:
        rounds = look.speed / learner.round_length(moment.problem)
        speed, unit = (rounds, learner.round_name) if rounds >= 1 else (look.speed, learner.step_name)
        rows += [("Speed", f"{speed:,.0f} {unit}s a second")]
    if isinstance(learner, HasPopulation):
        return [*population_statistics(moment), Block("table", "Counts", tuple(rows))]
    results = metric_rows(moment)
    return [Block("table", "Results", results), Block("table", "The run", tuple(rows)), *_confusion(moment)]


def _topology(network: HasLayers, moment: Moment) -> str:
    links = network.links(moment.state)
    sizes = "-".join(map(str, [links[0].shape[1], *map(len, links)]))
    if (lattice := lattice_of(moment)) is None:
        return sizes
    rows = len(np.unique(lattice.places[:, 1]))
    return f"{sizes}, a {'hexagonal ' * lattice.hexagonal}{rows} × {len(lattice.places) // rows} map"


def _confusion(moment: Moment) -> list[Block]:
    if not isinstance(moment.learner, Predicts) or not moment.problem.train.classes:
        return []
    role, data = ("test", moment.problem.test) if len(moment.problem.test) else ("training", moment.problem.train)
    given = moment.learner.respond(moment.state, moment.problem, data.inputs).labels
    counts, names = data.confusion(given), class_titles(data)
    if len(names) <= MOST_CLASSES:
        return confusion_block(f"Confusion matrix, {role} data", data, counts)
    np.fill_diagonal(counts, 0)
    commonest = (divmod(cell, len(names)) for cell in np.argsort(-counts, axis=None, kind="stable")[:MOST_ROWS])
    rows = tuple((f"{names[a]} taken for {names[b]}", f"{counts[a, b]:,}") for a, b in commonest if counts[a, b])
    return [Block("table", f"Commonest confusions, {role} data", rows or (("None", ""),))]


def confusion_block(title: str, data: Dataset, counts: Ints) -> list[Block]:
    names = [str(name) for name in data.classes or ()]
    rows = [("true ↓  answer →", *names), *((name, *map(str, row)) for name, row in zip(names, counts, strict=True))]
    return [Block("grid", title, tuple(rows))]


def column_name(title: WeightTitle, column: int) -> str:
    return title.letter if title.first is None else title.letter + subscript(title.first + column)


def _part_of(whole: Array, shown: Array) -> str:
    return f", part of {whole.shape[0]:,} × {whole.shape[1]:,}" if shown.shape != whole.shape else ""


def weight_tables(moment: Moment, look: Look) -> list[Block]:
    assert isinstance(moment.learner, HasWeights)
    titles, blocks = moment.learner.weight_titles(moment.problem), []
    for title, array in zip(titles, moment.learner.get_weights(moment.state), strict=True):
        whole = array.reshape(len(array), -1)
        shown = whole[:MOST_ROWS, :MOST_COLUMNS]
        head = ("", *(column_name(title, i) for i in range(shown.shape[1])))
        rows = ((str(unit), *(show(w, 3) for w in row)) for unit, row in enumerate(shown, 1))
        blocks.append(Block("grid", title.title + _part_of(whole, shown), (head, *rows)))
    bias = ", and w₀ is its bias" if titles[-1].first == 0 else ""
    scaled = " The weights act on the scaled data." if moment.problem.scaled else ""
    return [*blocks, Block("note", "", ((f"A row is a unit{bias}.{scaled}",),))]


def phase_strip(moment: Moment, look: Look) -> list[Block]:
    assert isinstance(moment.learner, HasPhases)
    names, present, _ = moment.learner.phases(moment.state)
    stages = ["done"] * present + ["present"] + ["ahead"] * len(names)
    return [Block("phases", "", tuple((f"{k + 1} {name}", stages[k]) for k, name in enumerate(names)))]


def label_counts(moment: Moment, look: Look) -> list[Block]:
    """How the units got their classes."""
    assert isinstance(moment.learner, HasPrototypes)
    units, classes = moment.learner.prototypes(moment.state, moment.problem), moment.problem.train.classes
    if units.counts is None or units.labels is None:
        return []
    counts = units.counts[:MOST_UNITS, :MOST_CLASSES]
    rows = [(str(k + 1), *map(str, won), str(classes[units.labels[k]])) for k, won in enumerate(counts)]
    head = ("Unit", *class_titles(moment.problem.train)[:MOST_CLASSES], "class given")
    table = Block("grid", "Samples won, by class" + _part_of(units.counts, counts), (head, *rows))
    note = Block("note", "", (("A unit that won nothing takes the class of its nearest sample.",),))
    return [table] if units.counts.any(axis=1).all() else [table, note]


def diagnoses(moment: Moment, look: Look) -> list[Block]:
    def card(found: Diagnosis) -> Block:
        is_of_use = look.can_follow is None or look.can_follow(found.advice)
        return Block("card", found.title, ((found.finding,), (found.advice,)) if is_of_use else ((found.finding,),))

    return list(map(card, diagnose(moment)))
