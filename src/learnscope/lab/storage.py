"""Saved runs and links. The manual gives the format; change it only together with VERSION and a migration."""

import base64
import os
import zlib
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from learnscope.core import limits
from learnscope.core.capabilities import HasPopulation, HasWeights, Newcomers
from learnscope.core.clock import curve_row, new_curve
from learnscope.core.errors import InputError
from learnscope.core.learner import Learner, State
from learnscope.data.reading import read_bytes
from learnscope.lab import archive
from learnscope.lab.learners import LEARNERS
from learnscope.lab.run import Run
from learnscope.lab.stored_subjects import Document, describe_problem, require, restore_problem
from learnscope.lab.timeline import Checkpoint, Edit, Timeline

FORMAT, VERSION = "learnscope run", 1


class Opened(NamedTuple):
    run: Run
    lab: Any  # what the lab noted beside it


def save(run: Run, path: str | os.PathLike[str]) -> None:
    archive.write_atomically(path, to_bytes(run))


def load(path: str | os.PathLike[str], *, objective: Any = None, learner: Any = None) -> Run:
    """Open a saved run. Python code is never stored, so a function or a learner of your own is given again."""
    return from_bytes(read_bytes(path), objective, learner).run


def to_bytes(run: Run, lab: Any = None, checkpoints: bool = True) -> bytes:
    """With as much of the history as fits."""
    for timeline in _ever_shorter(run, checkpoints):
        if len(content := archive.pack(_document(run, timeline, lab))) <= limits.FILE_BYTES:
            return content
    raise InputError(
        f"Even without its history the run takes {len(content):,} bytes, and the limit is {limits.FILE_BYTES:,}."
    )


def to_link(run: Run, lab: Any = None) -> str:
    """What follows `#run=` in an address."""
    for timeline in _ever_shorter(run, checkpoints=False):
        content = archive.pack(_document(run, timeline, lab))
        text = base64.urlsafe_b64encode(zlib.compress(content[: limits.LINK_UNPACKED], 9)).decode().rstrip("=")
        if len(text) <= limits.LINK_LENGTH and len(content) <= limits.LINK_UNPACKED:
            return text
    raise InputError("This experiment is too large for a link; save it as a file instead.")


def from_link(text: str) -> Opened:
    limits.check("The link", len(text), "characters", limits.LINK_LENGTH)
    try:
        inflater = zlib.decompressobj()
        content = inflater.decompress(base64.urlsafe_b64decode(text + "==="), limits.LINK_UNPACKED + 1)
        require(inflater.eof)
    except (ValueError, zlib.error):
        raise InputError("The link is damaged, or was cut short; ask for it again, or for the file.") from None
    return from_bytes(content)


def from_bytes(content: bytes, objective: Any = None, learner: Any = None) -> Opened:
    if not archive.is_archive(content):
        raise InputError("The file is not a saved run." if content else "The file is empty.")
    try:
        document = archive.unpack(content)
        require(document["format"] == FORMAT and document["version"] >= 1)
        if document["version"] > VERSION:
            raise InputError(
                f"The run was saved by a newer learnscope, in format {document['version']}; upgrade to open it."
            )
        return Opened(_Reader(document, objective, learner).run(), document.get("lab"))
    except InputError:
        raise
    except Exception as error:  # whatever is wrong in there, the user can do only one thing about it
        raise InputError("The saved run is damaged: it is cut short, or its parts do not fit together.") from error


def _ever_shorter(run: Run, checkpoints: bool) -> Iterator[Timeline]:
    timeline = run.timeline.copy()
    while checkpoints and len(timeline.checkpoints) > 1:
        yield timeline
        timeline.checkpoints = timeline.checkpoints[::2]
    del timeline.checkpoints[1:]
    yield timeline
    yield Timeline(run.checkpoint()._replace(edits_done=0), timeline.curve)


def _document(run: Run, timeline: Timeline, lab: Any) -> Document:
    problems: dict[Any, int] = {}

    def number(problem: Any) -> int:
        return problems.setdefault(problem, len(problems))

    def moment(checkpoint: Checkpoint) -> Document:
        done, learner, problem, state, generator = checkpoint
        own = {**generator, "state": generator["state"]["state"].tolist()}
        return {
            "edits_done": done,
            "settings": dict(learner),
            "subject": number(problem),
            "state": state,
            "generator": own,
        }

    present = run.checkpoint() if timeline.edits else run.checkpoint()._replace(edits_done=0)
    is_alone = timeline.checkpoints[0].clock.step == run.steps and not timeline.edits
    return {
        "format": FORMAT,
        "version": VERSION,
        "learner": run.learner.name,
        "seed": run.seed,
        "divergence": run.divergence,
        "present": moment(present),
        "checkpoints": [] if is_alone else [moment(checkpoint) for checkpoint in timeline.checkpoints],
        "edits": [[step, kind, number(value) if kind == "data" else value] for step, kind, value in timeline.edits],
        "furthest": [timeline.last_step, timeline.last_round],
        "curve": {"columns": run.learner.metric_names, "rows": timeline.curve[: curve_row(timeline.last_round) + 1]},
        "subjects": [describe_problem(problem) for problem in problems],
        "lab": lab,
    }


class _Reader:
    """Kernels check nothing, so all that they will read is checked here."""

    def __init__(self, document: Document, objective: Any, learner: Any):
        self.document = document
        own: Any = learner if isinstance(learner, type) or learner is None else type(learner)
        if (kind := own or LEARNERS.get(document["learner"])) is None or kind.name != document["learner"]:
            raise InputError(f"This run's learner is {document['learner']!r}; give its class to ls.load as learner=.")
        self.kind: type[Learner] = kind
        self.learner = kind(**document["present"]["settings"])
        extra_inputs = getattr(self.learner, "extra_inputs", ())
        self.problems = [restore_problem(subject, extra_inputs, objective) for subject in document["subjects"]]
        for problem in self.problems:
            self.learner.check_problem(problem)
        require(self.learner.completed(self.problems[0]) == self.learner)

    def run(self) -> Run:
        document, present = self.document, self._checkpoint(self.document["present"])
        checkpoints = [self._checkpoint(moment) for moment in document["checkpoints"]] or [present]
        last_step, last_round = map(int, document["furthest"])
        require(present.clock.step <= last_step < 2**62 and present.clock.rounds <= last_round <= last_step)
        curve, stored = new_curve(len(self.learner.metric_names)), document["curve"]
        require(stored["rows"].shape == (curve_row(last_round) + 1, 1 + len(stored["columns"])))
        curve[:] = np.nan
        for column, name in enumerate(["", *stored["columns"]]):
            curve[: len(stored["rows"]), ("", *self.learner.metric_names).index(name)] = stored["rows"][:, column]
        timeline = Timeline(checkpoints[0], curve)
        timeline.checkpoints, timeline.last_step, timeline.last_round = checkpoints, last_step, last_round
        timeline.edits = [
            Edit(int(step), kind, self._edit(kind, value, present)) for step, kind, value in document["edits"]
        ]
        steps = [edit.step for edit in timeline.edits]
        for checkpoint in (present, *checkpoints):
            done, step = checkpoint.edits_done, checkpoint.clock.step
            require(0 <= done <= len(steps) and steps == sorted(steps) and all(later >= step for later in steps[done:]))
        require(checkpoints[0].clock.step <= present.clock.step and isinstance(document["divergence"], str | None))
        return Run.resumed(int(document["seed"]), present, timeline, document["divergence"])

    def _checkpoint(self, moment: Document) -> Checkpoint:
        learner, problem = self.kind(**moment["settings"]), self.problems[moment["subject"]]
        require(not learner.fixed_differences(self.learner) and learner.completed(problem) == learner)
        blank: State = learner.blank_state(problem)
        require(moment["state"].keys() == blank.keys())
        for name, array in blank.items():
            stored = moment["state"][name]
            require(
                stored.shape == array.shape
                and (stored.dtype.names, stored.dtype.kind) == (array.dtype.names, array.dtype.kind)
            )
            require(name not in learner.layout_arrays or (stored == array).all())
            array[...] = stored
        clock = blank["clock"][0]
        require(0 <= clock.rounds <= clock.step and 0 <= clock.cursor <= learner.round_length(problem) - 1)
        require(learner.is_sound(blank, problem))
        generator = np.random.SFC64()
        words = np.array(moment["generator"]["state"], np.uint64)
        generator.state = moment["generator"] | {"state": {"state": words}}
        return Checkpoint(int(moment["edits_done"]), learner, problem, blank, generator.state)

    def _edit(self, kind: str, value: Any, present: Checkpoint) -> Any:
        learner, problem = self.learner, present.problem
        if kind == "settings":
            require(not learner.fixed_differences(learner.changed(**value)))
            return value
        if kind == "data":
            require(isinstance(learner, HasWeights) and learner.shapes(self.problems[value]) == learner.shapes(problem))
            return self.problems[value]
        if isinstance(learner, HasPopulation):
            places, rows, values = newcomers = Newcomers(*value)
            require(
                kind == "individuals"
                and rows.shape == (len(places), present.state["rows"].shape[1])
                and values.shape == places.shape
            )
            require(0 <= places[0] <= places[-1] < len(present.state["ancestors"]) and (np.diff(places) == 1).all())
            return newcomers
        assert isinstance(learner, HasWeights)
        if kind == "center":
            require(0 <= value[0] < learner.shapes(problem)[0][0] and value[1].shape == learner.shapes(problem)[0][1:])
            return int(value[0]), value[1]
        require(kind == "weights")
        return learner.check_weights(problem, learner.public_weights(value))
