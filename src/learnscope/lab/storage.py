"""Saved runs and links. The manual gives the format; change it only together with VERSION and a migration."""

import os
from collections.abc import Iterator
from typing import Any, NamedTuple

from learnscope.core import limits, links
from learnscope.core.disk import write_atomically
from learnscope.core.errors import InputError
from learnscope.data.reading import read_bytes
from learnscope.lab import archive
from learnscope.lab.run import Run
from learnscope.lab.stored_runs import describe_run, restore_run
from learnscope.lab.stored_subjects import require
from learnscope.lab.timeline import Timeline

FORMAT, VERSION = "learnscope run", 2
SAVED_CHECKPOINTS = 256


class Opened(NamedTuple):
    run: Run
    lab: Any  # what the lab noted beside it


def save(run: Run, path: str | os.PathLike[str]) -> None:
    write_atomically(path, to_bytes(run))


def load(path: str | os.PathLike[str], *, objective: Any = None, learner: Any = None) -> Run:
    """Open a saved run. Python code is never stored, so a function or a learner of your own is given again."""
    return from_bytes(read_bytes(path), objective, learner).run


def to_bytes(run: Run, lab: Any = None, checkpoints: int = SAVED_CHECKPOINTS) -> bytes:
    """With as much of the history as fits."""
    for timelines in _ever_shorter(run, checkpoints):
        if len(content := _packed(run, timelines, lab)) <= limits.FILE_BYTES:
            return content
    raise InputError(
        f"Even without its history the run takes {len(content):,} bytes, and the limit is {limits.FILE_BYTES:,}."
    )


def to_link(run: Run, lab: Any = None) -> str:
    """What follows `#run=` in an address."""
    for timelines in _ever_shorter(run, checkpoints=1):
        if text := links.pack(_packed(run, timelines, lab), limits.LINK_UNPACKED):
            return text
    raise InputError("This experiment is too large for a link; save it as a file instead.")


def from_link(text: str) -> Opened:
    if not archive.is_archive(content := links.unpack(text, limits.LINK_UNPACKED)):
        raise InputError(links.DAMAGED)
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
        return Opened(restore_run(document, objective, learner), document.get("lab"))
    except InputError:
        raise
    except Exception as error:  # whatever is wrong in there, the user can do only one thing about it
        raise InputError("The saved run is damaged: it is cut short, or its parts do not fit together.") from error


def _ever_shorter(run: Run, checkpoints: int) -> Iterator[list[Timeline]]:
    """The run's own timeline, and then its ghosts."""
    own, *ghosts = timelines = [timeline.copy() for timeline in (run.timeline, *run.ghost_timelines)]
    own.reach(run.steps, run.epoch, 0.0)  # Ctrl-C can come between a step and its bookkeeping
    checkpoints = min(checkpoints, max(len(timeline.checkpoints) for timeline in timelines))
    while checkpoints:
        own.thin(checkpoints)
        for ghost in ghosts:
            ghost.thin(min(checkpoints, SAVED_CHECKPOINTS // 8))
        yield timelines
        checkpoints //= 2
    if ghosts:
        yield [own]
    yield [Timeline(run.checkpoint()._replace(edits_done=0), own.curve)]


def _packed(run: Run, timelines: list[Timeline], lab: Any) -> bytes:
    return archive.pack({"format": FORMAT, "version": VERSION, **describe_run(run, timelines), "lab": lab})
