"""Saved runs and links: nothing is lost on the way, and nothing damaged gets through."""

import base64
import io
import json
import os
import subprocess
import sys
import tracemalloc
import zlib
from functools import cache
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import fingerprint, small_run

import learnscope as ls
from learnscope.core import limits
from learnscope.lab import archive
from learnscope.lab.learners import LEARNERS, NETWORKS, SCHEMES
from learnscope.lab.storage import VERSION, from_bytes, from_link, to_bytes, to_link

GO_ON = """
import json, pathlib, sys
import learnscope as ls
from support import fingerprint
files = pathlib.Path(sys.argv[1]).iterdir()
print(json.dumps({file.name: fingerprint(ls.load(file).advance(steps=150)) for file in files}))
"""


def edited_run(name):
    """With every kind of edit that the learner takes; it stands in the middle of a round."""
    run = small_run(name).advance(steps=27)
    if name in SCHEMES:
        run.change(mutation_rate=0.3)
        run.advance(steps=5).set_population(run.population / 2)
        run.advance(steps=3).place([1, 2])
    else:
        run.change(learning_rate=0.04, epochs=9)
        weights = run.advance(steps=5).weights
        run.set_weights([part / 2 for part in weights] if isinstance(weights, list) else weights / 2)
        run.advance(steps=3).set_data(ls.dataset("moons", size=21, seed=5))
    if name == "rbf":
        run.move_center(1, [0.5, 0.5])
    return run.advance(steps=4)


def reopened(run):
    return from_bytes(to_bytes(run)).run


@cache
def saved(name):
    return to_bytes(edited_run(name))


def altered(name, *keys, to):
    """A well-formed archive in which one entry of the document is another."""
    holder = document = archive.unpack(saved(name))
    for key in keys[:-1]:
        holder = holder[key]
    holder[keys[-1]] = to(holder[keys[-1]]) if callable(to) else to
    return archive.pack(document)


def assert_one_sentence(error):
    assert str(error).endswith(".")
    assert "\n" not in str(error)
    assert len(str(error)) < 200


# Round trips


def test_another_process_goes_on_with_the_same_bits(tmp_path):
    unbroken = {}
    for name in LEARNERS:
        for kind, run in {"plain": small_run(name).advance(steps=27), "edited": edited_run(name)}.items():
            assert run.moment().clock.cursor > 0
            run.save(tmp_path / f"{name}-{kind}")
            unbroken[f"{name}-{kind}"] = fingerprint(run.advance(steps=150))
    tests = Path(__file__).parents[1]
    done = subprocess.run([sys.executable, "-c", GO_ON, tmp_path], cwd=tests, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == unbroken


@pytest.mark.parametrize("name", LEARNERS)
def test_a_loaded_run_rewinds_and_replays_its_edits(name):
    run = edited_run(name)
    loaded, end = reopened(run), run.steps
    for step in (0, 30, 35, end):
        assert fingerprint(loaded.rewind(step=step)) == fingerprint(run.rewind(step=step))
    rewound = reopened(run.branch().rewind(step=10))
    assert fingerprint(rewound.advance(steps=end - 10)) == fingerprint(run)


@pytest.mark.parametrize("name", LEARNERS)
def test_a_link_opens_the_run_as_it_stands(name):
    run, lab = edited_run(name), {"generated": "moons", "recipe": {"size": 29}}
    link = to_link(run, lab)
    opened = from_link(link)
    assert link.replace("-", "").replace("_", "").isalnum()
    assert (opened.lab, opened.run.seed, fingerprint(opened.run)) == (lab, run.seed, fingerprint(run))
    assert fingerprint(opened.run.advance(steps=50)) == fingerprint(run.advance(steps=50))


def test_the_saved_moment_is_found_again_where_a_replay_would_miss_it():
    document = archive.unpack(to_bytes(small_run("mlp").advance(epochs=3), checkpoints=1))
    document["present"]["state"]["weights"] *= 1.001  # as if another machine had rounded differently
    run = from_bytes(archive.pack(document)).run
    as_saved = fingerprint(run)
    with pytest.warns(UserWarning, match="another machine"):
        run.rewind(epoch=1)
    assert fingerprint(run.rewind(epoch=3)) == as_saved


def test_names_gaps_and_scaling_are_kept():
    inputs = [[None if row == 3 else row * 1e3, "žluť" if row % 3 else "<b>"] for row in range(12)]
    data = ls.Dataset(inputs, ["=1+1", "$x$", "<img src=x>"] * 4)
    run = ls.Run(ls.MLP(), data, seed=1, test_share=0.25, scaling="range", scaling_range=(-1, 1)).advance(epochs=5)
    loaded = reopened(run)
    assert (loaded.metrics, loaded.predict(inputs).tolist()) == (run.metrics, run.predict(inputs).tolist())
    assert (loaded.problem.train.columns, loaded.problem.train.notes) == (data.columns, data.notes)


def test_a_diverged_run_stays_diverged():
    run = ls.Run(ls.MLP(hidden=(), learning_rate=50), ls.dataset("sine"), seed=1).advance()
    loaded = reopened(run)
    assert (loaded.status, loaded.divergence, fingerprint(loaded)) == ("diverged", run.divergence, fingerprint(run))


@pytest.mark.parametrize(
    "goal",
    [
        lambda: ls.objective("sin(x) * y^2", bounds=[(-5, 5), (0, 1)], maximize=True),
        lambda: ls.objective("rastrigin", dimensions=3),
        lambda: ls.network_objective(ls.dataset("xor"), ls.MLP(hidden=(2,))),
    ],
    ids=["formula", "named", "network"],
)
def test_objectives_are_kept(goal):
    run = ls.Run(ls.SimpleGA(population=9, genome="binary"), goal(), seed=1).advance(steps=7)
    loaded = reopened(run)
    assert np.array_equal(loaded.problem.optima, run.problem.optima)
    assert fingerprint(loaded.advance(steps=20)) == fingerprint(run.advance(steps=20))


def test_python_code_is_given_again(tmp_path):
    def bowl(point):
        return float(point @ point)

    class Own(ls.SimpleGA):
        name = "own"

    run = ls.Run(Own(population=9), ls.objective(bowl, bounds=(-1, 1)), seed=1).advance(steps=7)
    run.save(file := tmp_path / "own.learnscope")
    for given_again, lacking in [({}, "learner="), ({"learner": "own"}, "learner="), ({"learner": Own}, "objective=")]:
        with pytest.raises(ls.InputError, match=lacking):
            ls.load(file, **given_again)
    loaded = ls.load(file, objective=bowl, learner=Own)
    assert fingerprint(loaded.advance(steps=20)) == fingerprint(run.advance(steps=20))


# Damage


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: b"", "is empty"),
        (lambda: bytes(range(256)), "not a saved run"),
        (lambda: b"x,y\n1,2\n", "not a saved run"),
        (lambda: saved("mlp")[:-40], "cut short"),
        (lambda: altered("mlp", "version", to=VERSION + 1), "newer learnscope"),
        (lambda: altered("mlp", "present", "state", "weights", to=lambda array: array[:-1]), "do not fit"),
        (lambda: altered("mlp", "present", "state", "order", to=lambda array: array + 1), "do not fit"),
        (lambda: altered("mlp", "present", "settings", "hidden", to=[50]), "do not fit"),
        (lambda: altered("mlp", "subjects", 0, "train", "inputs", to=lambda array: array[:, :1]), "do not fit"),
        (lambda: altered("mlp", "edits", 1, 2, to=lambda arrays: arrays[::-1]), "do not fit"),
        (lambda: altered("mlp", "edits", 0, 0, to=1000), "do not fit"),
        (lambda: altered("lvq", "present", "state", "labels", to=lambda array: array + 2), "do not fit"),
        (lambda: altered("simple", "present", "state", "parents", to=lambda array: array + 21), "do not fit"),
        (lambda: altered("simple", "curve", "rows", to=lambda array: array[1:]), "do not fit"),
    ],
)
def test_a_bad_file_gets_one_sentence(tmp_path, content, cause):
    (tmp_path / "run").write_bytes(content())
    with pytest.raises(ls.InputError, match=cause) as refusal:
        ls.load(tmp_path / "run")
    assert_one_sentence(refusal.value)


@pytest.mark.parametrize(
    "damage",
    [lambda link: "", lambda link: link[:-9], lambda link: link[9:], lambda link: link.swapcase(), "ž{}".format],
)
def test_a_damaged_link_gets_one_sentence(damage):
    with pytest.raises(ls.InputError, match="link is damaged") as refusal:
        from_link(damage(to_link(small_run("perceptron"))))
    assert_one_sentence(refusal.value)


def assert_refused_or_working(content):
    try:
        run = from_bytes(content).run
    except ls.InputError as error:
        assert_one_sentence(error)
    else:
        start = int(run.timeline.checkpoints[0].clock.step)
        assert run.rewind(step=start).advance(steps=60).steps == start + 60 or run.status == "diverged"


@settings(max_examples=200)
@given(st.sampled_from(list(LEARNERS)), st.randoms(use_true_random=False), st.binary(max_size=4), st.integers(0, 4))
def test_corrupt_bytes_are_refused_or_harmless(name, chance, junk, lost):
    place = chance.randrange(len(content := saved(name)))
    assert_refused_or_working(content[:place] + junk + content[place + lost :])


def entries(holder, path=()):
    for key, value in holder.items() if isinstance(holder, dict) else enumerate(holder):
        yield (*path, key)
        if isinstance(value, dict | list):
            yield from entries(value, (*path, key))


@settings(max_examples=300)
@given(
    st.sampled_from(list(LEARNERS)),
    st.integers(0, 2**32),
    st.sampled_from([None, -1, 0, 1, 40, 0.5, 10**30, True, "text", [], {}, np.zeros(0), np.ones((2, 2))]),
)
def test_a_wrong_entry_is_refused_or_harmless(name, seed, value):
    """Checksums catch corrupt bytes, so this is what reaches the reader's own checks."""
    paths = list(entries(archive.unpack(saved(name))))
    assert_refused_or_working(altered(name, *paths[np.random.default_rng(seed).integers(len(paths))], to=value))


# Limits


def test_input_past_a_limit_is_refused_before_memory_is_taken(tmp_path):
    with (tmp_path / "large").open("wb") as file:
        file.truncate(limits.FILE_BYTES + 1)
    with (
        ZipFile(tmp_path / "packed", "w", ZIP_DEFLATED, compresslevel=1) as packed,
        packed.open("run.json", "w") as doc,
    ):
        for _ in range(101):
            doc.write(bytes(limits.FILE_BYTES // 100))
    (tmp_path / "wide").write_bytes(altered("mlp", "present", "settings", "hidden", to=[2000, 2000]))
    swollen = base64.urlsafe_b64encode(zlib.compress(bytes(10 * limits.LINK_UNPACKED))).decode()
    tracemalloc.start()
    try:
        for name in ("large", "packed", "wide"):
            with pytest.raises(ls.InputError, match="the limit is"):
                ls.load(tmp_path / name)
        for link in ("A" * (limits.LINK_LENGTH + 1), swollen):
            with pytest.raises(ls.InputError, match="the limit is"):
                from_link(link)
        assert tracemalloc.get_traced_memory()[1] < 3 * limits.LINK_UNPACKED
    finally:
        tracemalloc.stop()


def test_saving_drops_history_to_fit(monkeypatch):
    run = small_run("mlp")
    for _ in range(8):
        run.timeline.keep(run.advance(steps=10).checkpoint())
    monkeypatch.setattr(limits, "FILE_BYTES", len(to_bytes(run)) - 1)
    thinned = reopened(run)
    assert 2 < len(thinned.timeline.checkpoints) < len(run.timeline.checkpoints)
    assert fingerprint(thinned.rewind(step=15)) == fingerprint(run.branch().rewind(step=15))

    monkeypatch.setattr(limits, "FILE_BYTES", len(to_bytes(run, checkpoints=1)) - 1)
    bare = reopened(run)
    with pytest.raises(ls.InputError, match="without its history before step 80"):
        bare.rewind(step=15)
    assert fingerprint(bare.restarted()) == fingerprint(run.restarted())
    assert fingerprint(bare.advance(steps=30)) == fingerprint(run.advance(steps=30))

    monkeypatch.setattr(limits, "FILE_BYTES", 1000)
    with pytest.raises(ls.InputError, match="Even without its history"):
        to_bytes(run)


def test_a_large_experiment_is_too_large_for_a_link():
    with pytest.raises(ls.InputError, match="save it as a file"):
        to_link(ls.Run(ls.Perceptron(), ls.dataset("moons", size=10_000)))


# Writing


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    (file := tmp_path / "run").write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(ls.InputError, match="no space left"):
        small_run("mlp").save(file)
    assert (list(tmp_path.iterdir()), file.read_bytes()) == ([file], b"old")


def test_what_cannot_be_written_is_named(tmp_path):
    for path, cause in [(tmp_path, "is a folder"), (tmp_path / "no" / "run", "not exist"), (io.BytesIO(), "name")]:
        with pytest.raises(ls.InputError, match=cause):
            small_run("mlp").save(path)


@pytest.mark.skipif(os.name != "posix", reason="needs symbolic links, pipes and modes")
def test_saving_keeps_links_modes_and_pipes(tmp_path):
    (file := tmp_path / "run").touch(0o600)
    (link := tmp_path / "link").symlink_to(file)
    small_run("mlp", seed=8).save(link)
    assert (link.is_symlink(), file.stat().st_mode & 0o777, ls.load(file).seed) == (True, 0o600, 8)
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(ls.InputError, match="not an ordinary file"):
        small_run("mlp").save(tmp_path / "pipe")


# Other data


@pytest.mark.parametrize("name", NETWORKS)
def test_set_data_keeps_weights_and_scaling_and_gives_up_the_epoch(name):
    run = ls.Run(NETWORKS[name](), ls.dataset("moons", size=20), seed=1, scaling="standard").advance(steps=25)
    points, other = run.problem.train.inputs, ls.dataset("ring", size=30)
    answers = run.predict(points)
    run.set_data(other)
    assert np.array_equal(run.predict(points), answers)
    assert (run.epoch, run.advance(epochs=2).steps) == (1, 25 + 2 * 30)
    assert np.array_equal(run.problem.train.inputs, other.inputs)
    assert np.array_equal(run.rewind(step=24).problem.train.inputs, points)


def test_data_under_other_names_can_be_set_and_saved():
    points, run = ls.dataset("moons", size=10).inputs, small_run("mlp")
    run.set_data(ls.Dataset(points, ["p", "q"] * 5), ls.Dataset(points, ["r", "s"] * 5))
    assert reopened(run).metrics == run.metrics


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("mlp", lambda: ls.Dataset([[1, 2, 3], [4, 5, 6]], [0, 1]), "Expected 2 inputs"),
        ("mlp", lambda: ls.Dataset([[1, 2], [4, 5]]), "0 targets"),
        ("mlp", lambda: "moons", "must be a data set"),
        ("simple", lambda: ls.dataset("moons"), "has no data"),
    ],
)
def test_data_that_do_not_fit_leave_the_run_as_it_was(name, data, cause):
    run = small_run(name).advance(steps=5)
    before = fingerprint(run)
    with pytest.raises(ls.InputError, match=cause):
        run.set_data(data())
    assert (fingerprint(run), run.timeline.edits) == (before, [])
