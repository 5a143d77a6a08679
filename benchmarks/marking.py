"""Marking a class: the whole command, from its start to the table."""

import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.timing import rates
from learnscope.lessons import built_in

STUDENTS = 80


def rows():
    for name in ("momentum", "maps", "niches"):
        stages = built_in()[name].stages
        with tempfile.TemporaryDirectory() as folder:
            files = [Path(folder) / f"{seed}.learnscope" for seed in range(STUDENTS)]
            for seed, file in enumerate(files):
                stages[seed % len(stages)].start(seed).advance().save(file)
            command = [sys.executable, "-m", "learnscope", "mark", name, *files]
            (classes,) = rates(lambda own=command: bool(subprocess.run(own, check=True, capture_output=True)))
        yield f"Marking {STUDENTS} runs of the lesson `{name}`", f"{1 / classes:.1f} s", "", "", "10 s"
