"""Entering a calculation from paper: samples, start weights, a population and a mating, each as typed text.

Those that change the bench run on the player's thread.
"""

import csv
import math
import re
from dataclasses import replace
from typing import Any

import numpy as np

from learnscope.app.state.bench import Bench, given_classes
from learnscope.app.state.setups import LoadedFile, TypedPopulation
from learnscope.core.arrays import Floats
from learnscope.core.capabilities import HasPopulation, HasWeights, Predicts, TakesLabels
from learnscope.core.errors import InputError, quoted
from learnscope.core.numbers import counted, typed_number
from learnscope.data.columns import is_number
from learnscope.data.generators import SOURCES
from learnscope.data.reading import parse_table
from learnscope.data.writing import dataset_csv
from learnscope.lab.run import Run

MOST_LINES, MOST_NUMBERS = 60, 600  # that are written out to be typed over


def switch(bench: Bench, on: bool) -> None:
    bench.player.pause()
    bench.begin(bench.setup.with_hand(on), bench.given_weights())
    if on and isinstance(bench.run.learner, HasWeights):
        bench.notice = "By hand: no scaling, shuffling, momentum or decay. Type the start, then press →."


def samples_text(run: Run) -> str:
    train = run.problem.train
    if len(train) > MOST_LINES or train.inputs.size > MOST_NUMBERS:
        return ""
    header, *rows = csv.reader(dataset_csv(train).splitlines())
    rows = [[cell.removesuffix(".0") or "?" for cell in row] for row in rows]
    if train.target_names == ("y",) and train.name in SOURCES:
        header[-1] = "d"  # on paper, y is the network's own answer
    return "\n".join("  ".join(map(_one_word, row)) for row in (header, *rows))


def take_samples(bench: Bench, text: str) -> None:
    rows, train = [_words(line, several=True) for line in _typed_lines(text)], bench.run.problem.train
    if not rows:
        raise InputError("Type a sample on each line.")
    is_headed = not any(map(_is_number, rows[0]))
    has_target = isinstance(bench.run.learner, Predicts) or not _is_number(rows[-1][-1])
    has_target |= is_headed and rows[0][-1] in (*train.target_names, "d")
    if not is_headed:
        rows.insert(0, [*(f"x{k + 1}" for k in range(len(rows[0]) - has_target)), *["d"] * has_target])
    if odd := [row for row in rows if len(row) != len(rows[0])]:
        raise InputError(
            f"Each line needs {counted(len(rows[0]), 'value')}, and {quoted(' '.join(odd[0]))} has {len(odd[0])}."
        )
    content = "\n".join("\t".join(row) for row in rows).replace("−", "-").encode()
    table = LoadedFile("Typed samples", parse_table(content), None if has_target else ("none",))
    classes = set(table.subject.classes or ())
    are_quantities = train.task == "regression" and not classes <= {-1, 0, 1}  # a truth table is always one of classes
    if classes and not any(isinstance(name, str) for name in classes) and (len(classes) == 1 or are_quantities):
        table = replace(table, task="regression")
    bench.begin(bench.setup.with_data(table), bench.given_weights())


def weights_text(run: Run) -> str:
    """Those that the run started from: a line for each unit, and an empty one between layers."""
    assert isinstance(run.learner, HasWeights)
    given = [edit.value for edit in run.timeline.edits if edit[:2] == (0, "weights")]
    if sum(map(math.prod, run.learner.shapes(run.problem))) > MOST_NUMBERS:
        return ""
    arrays = given[-1] if given else run.learner.get_weights(run.timeline.checkpoints[0].state)
    text = "\n\n".join(_lines(array.reshape(len(array), -1)) for array in arrays)
    if classes := given_classes(run):
        return "\n".join(f"{line}  {_one_word(name)}" for line, name in zip(text.splitlines(), classes, strict=True))
    return text


def take_weights(bench: Bench, text: str) -> None:
    network, problem = bench.run.learner, bench.run.problem
    assert isinstance(network, HasWeights)
    shapes, titles, lines = network.shapes(problem), network.weight_titles(problem), _typed_lines(text)
    if len(lines) != sum(shape[0] for shape in shapes):
        wanted = ", ".join(f"{shape[0]:,} for “{title.title}”" for shape, title in zip(shapes, titles, strict=True))
        raise InputError(f"This network needs a line for each unit ({wanted}), not {counted(len(lines), 'line')}.")
    classes: dict[int, str] = {}
    for unit, line in enumerate(lines if isinstance(network, TakesLabels) else ()):
        if len(words := _words(line, several=True)) == shapes[0][1] + 1 and (len(words) > 2 or len(line.split()) > 1):
            lines[unit], classes[unit] = " ".join(words[:-1]), words[-1]
    arrays, rest = [], iter(lines)
    for shape, title in zip(shapes, titles, strict=True):
        hint = ", the bias first" * (title.first == 0)
        arrays.append(np.reshape([_numbers(next(rest), math.prod(shape[1:]), hint) for _ in range(shape[0])], shape))
    setup = replace(bench.setup, passing=bench.setup.passing | network.settings_to_keep_weights())
    run = setup.start(network.public_weights(arrays))
    if classes:  # the other units keep the class that they win most often
        names = problem.train.classes
        written = {_one_word(name): name for name in names}
        given = {unit: written.get(word, word) for unit, word in classes.items()}
        run.set_labels([given.get(unit, names[won]) for unit, won in enumerate(run.moment().state["labels"])])
    bench.take(setup, run, replace(bench.look, polygons=()), keep_present=bench.run.has_history)


def population_text(run: Run) -> str:
    """The one that the run started from."""
    start = run.timeline.checkpoints[0]
    assert isinstance(start.learner, HasPopulation)
    given = [
        edit.value.rows for edit in run.timeline.edits if edit[:2] == (0, "individuals") and len(edit.value.rows) > 1
    ]
    points, dimensions = start.learner.get_population(start.state)[0], run.problem.dimensions
    if len(points) > MOST_LINES or points.size > MOST_NUMBERS:
        return ""
    rows = given[-1] if given else start.state["rows"][: len(points)]
    if rows.shape[1] == dimensions:
        return _lines(rows)
    words = rows[:, :-dimensions].astype(int).astype(str).reshape(len(rows), dimensions, -1)
    return "\n".join(" ".join(map("".join, row)) for row in words)


def take_population(bench: Bench, text: str) -> None:
    """Its size follows the lines, and the genome becomes binary if they are bits."""
    lines, learner, dimensions = _typed_lines(text), bench.run.learner, bench.run.problem.dimensions
    if len(lines) == 1 and dimensions == 1:
        lines = _words(lines[0], several=True)
    words, is_binary = [_words(line, dimensions > 1) for line in lines], getattr(learner, "genome", "") == "binary"
    bits = [word for own in words for word in own]
    settings: dict[str, Any] = {"population": len(lines)}
    looks_like_bits = bool(bits) and all(re.fullmatch("[01]+", word) for word in bits)
    if looks_like_bits and (
        is_binary or any(re.match("0.", w) or float(w) > bench.run.problem.high.max() for w in bits)
    ):
        genome = {"genome": "binary"} if is_binary else learner.changes_for("genome", "binary")
        length = len("".join(words[0])) // dimensions if words else 1
        settings, points = settings | genome | {"bits": max(1, length)}, [" ".join(own) for own in words]
    else:
        points = [_numbers(line, dimensions) for line in lines]  # type: ignore[misc]
    setup = bench.setup.with_settings(**settings)
    (run := setup.start()).set_population(points)
    bench.take(
        replace(setup, typed=TypedPopulation(settings, points)), run, bench.look, keep_present=bench.run.has_history
    )


def mate(bench: Bench, parents: str, cuts: str, first: str, second: str) -> None:
    """People count members and genes from 1. What is left empty is drawn at random; the mutations, if both are."""
    genes = [_counted_from_one(text) for text in (first, second)]
    mutated = None if genes == [None, None] else [own or [] for own in genes]
    places = _counted_from_one(cuts)
    bench.player.pause()
    bench.run.choose(_counted_from_one(parents), places and [place + 1 for place in places], mutated)
    bench.player.step()


def _counted_from_one(text: str) -> list[int] | None:
    words = re.findall(r"[^\s,;]+", re.sub(r"\band\b", " ", text.lower()))
    if words in (["none"], ["no"], ["-"], ["0"]):
        return []
    if not all(word.isdecimal() and len(word) < 10 and int(word) for word in words):
        raise InputError(f"Type whole numbers from 1, or none, not {quoted(text)}.")
    return [int(word) - 1 for word in words] or None


def _one_word(name: object) -> str:
    return "_".join(str(name).split())


def _lines(rows: Floats) -> str:
    return "\n".join("  ".join(f"{number + 0:.10g}" for number in row) for row in rows)


def _typed_lines(text: str) -> list[str]:
    return [line for line in re.sub(r"[)\]]\s*,?\s*[(\[]", "\n", text).splitlines() if line.strip(" \t()[],;")]


def _words(line: str, several: bool) -> list[str]:
    """A comma with no blank after it is decimal, unless there is nothing else between the numbers, as in (1,2)."""
    line = re.sub(r"[(\[][^\s;)\]]*[)\]]", lambda group: group[0].replace(",", ", " if several else ","), line)
    words = re.split(r"\s*[;,]?\s*;\s*|\s*,?\s+", re.sub(r"[()\[\]|:]|->|→", " ", line).strip(" \t,;"))
    return words[0].split(",") if several and len(words) == 1 else words


def _numbers(line: str, count: int, hint: str = "") -> list[float]:
    if len(words := _words(line, count > 1)) != count:
        raise InputError(
            f"Each line needs {counted(count, 'number')}{hint}, and {quoted(line.strip())} has {len(words)}."
        )
    return list(map(typed_number, words))


def _is_number(word: str) -> bool:
    return is_number(word.replace(",", ".").replace("−", "-"))
