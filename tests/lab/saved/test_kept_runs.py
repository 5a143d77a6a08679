"""Every later version must open the files in these folders, so they are never written again.

To add those that the present format version lacks: PYTHONPATH=tests:tests/lab python tests/lab/saved/test_kept_runs.py
"""

import json
from pathlib import Path

import pytest

import learnscope as ls
from learnscope.lab.learners import LEARNERS
from learnscope.lab.storage import VERSION

HERE = Path(__file__).parent


def facts(run):
    return {"learner": run.learner.name, "steps": run.steps, "round": run.epoch, **run.metrics}


def test_every_learner_is_kept_in_the_present_format():
    assert {file.stem for file in HERE.glob(f"version-{VERSION}/*.learnscope")} == set(LEARNERS)


@pytest.mark.parametrize(
    "file", sorted(HERE.glob("*/*.learnscope")), ids=lambda file: f"{file.parent.name}-{file.stem}"
)
def test_a_kept_run_opens_goes_on_and_rewinds(file):
    recorded, run = json.loads((file.parent / "recorded.json").read_text())[file.stem], ls.load(file)
    assert run.learner.name == recorded.pop("learner")
    assert {name: facts(run)[name] for name in recorded} == pytest.approx(recorded, rel=1e-6)
    assert run.advance(steps=100).steps == recorded["steps"] + 100
    assert run.rewind(step=0).advance(steps=recorded["steps"]).learner == ls.load(file).learner


if __name__ == "__main__":
    from test_storage import edited_run

    from learnscope.lab.storage import to_bytes

    (folder := HERE / f"version-{VERSION}").mkdir(exist_ok=True)
    record = folder / "recorded.json"
    recorded = json.loads(record.read_text()) if record.exists() else {}
    for name in [name for name in LEARNERS if name not in recorded]:
        run = edited_run(name)
        (folder / f"{name}.learnscope").write_bytes(to_bytes(run, checkpoints=1))
        recorded[name] = facts(run)
    record.write_text(json.dumps(recorded, indent=1) + "\n")
