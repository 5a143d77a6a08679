"""Every moment comes back: after edits, in ghosts, from files, and within the budget."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import fingerprint, small_run

import learnscope as ls
from learnscope.core import limits
from learnscope.lab import archive, lockstep, timeline
from learnscope.lab.chronicle import Chronicle
from learnscope.lab.learners import LEARNERS, SCHEMES
from learnscope.lab.storage import from_bytes, from_link, to_bytes, to_link

pytestmark = pytest.mark.filterwarnings("error::UserWarning")  # no rewind may snap unless a test asks for it


def checkpoints_at_every_stop(patch):
    patch.setattr(timeline.Timeline, "_is_due", lambda self: True)
    patch.setattr(timeline.Timeline, "_is_sparse", lambda self: True)


def edit(run, action, amount):
    evolves = run.learner.name in SCHEMES
    if action == "set":
        run.change(**{"mutation_rate" if evolves else "learning_rate": amount / 400})
    elif action == "put" and evolves:
        run.set_population(run.population / 2)
    elif action == "put":
        weights = run.weights
        run.set_weights([part / 2 for part in weights] if isinstance(weights, list) else weights / 2)
    elif evolves:
        run.place([amount / 20, 1])
    else:
        run.set_data(ls.dataset("moons", size=10 + amount % 30, seed=amount))


def revisited(run, steps):
    return {step: fingerprint(run.rewind(step=step)) for step in steps}


ACTIONS = ["go", "go", "go", "set", "put", "points", "points", "back", "back", "ghost", "branch", "reopen"]


@pytest.mark.parametrize("name", LEARNERS)
@settings(max_examples=25)
@given(actions=st.lists(st.tuples(st.sampled_from(ACTIONS), st.integers(1, 90)), min_size=6, max_size=16))
def test_every_visited_moment_comes_back(name, actions):
    """The test keeps its own book of the moments in each future."""
    with pytest.MonkeyPatch.context() as patch:
        checkpoints_at_every_stop(patch)
        patch.setattr(timeline, "MOST_CHECKPOINTS", 4)
        patch.setattr(timeline, "MOST_RECENT", 2)
        run, ghosts, left_behind = small_run(name), [], []
        seen = {0: fingerprint(run)}
        for action, amount in actions:
            if action == "go":
                run.advance(steps=amount)
            elif action == "back":
                run.rewind(step=sorted(seen)[amount % len(seen)])
            elif action == "ghost" and ghosts:
                run.return_to(number := amount % len(ghosts))
                seen, ghosts[number] = ghosts[number], seen
            elif action == "branch":
                left_behind.append((run, dict(seen)))
                run = run.branch()
            elif action == "reopen":
                run = from_bytes(to_bytes(run)).run
            elif action != "ghost":
                ghosts += [seen] * (run.steps < max(seen))
                edit(run, action, amount)
                seen = {step: bits for step, bits in seen.items() if step < run.steps}
            assert seen.setdefault(run.steps, fingerprint(run)) == fingerprint(run)
        for own in (run, from_bytes(to_bytes(run)).run, from_link(to_link(run)).run):
            for future, moments in [*zip(own.ghosts, ghosts, strict=True), (own, seen), *left_behind]:
                assert revisited(future, moments) == moments


@pytest.mark.parametrize("name", LEARNERS)
def test_the_last_steps_are_told_as_they_were_when_taken(name):
    run = small_run(name).advance(steps=20)
    told = [str(run.step()) for _ in range(3)]
    edit(run, "put", 0)
    told += [str(run.step()) for _ in range(3)]
    there = fingerprint(run)
    assert list(map(str, run.last_steps(6))) == told
    assert (len(run.last_steps(100)), fingerprint(run)) == (26, there)


@pytest.mark.parametrize("name", ["mlp", "lvq", "simple", "demes"])
def test_rounds_are_found_across_edits_that_begin_one_again(name):
    run, starts = small_run(name), {0: 0}
    for step in range(1, 150):
        run.advance(steps=1)
        starts.setdefault(run.epoch, step)
        if step % 37 == 0:
            edit(run, "put" if name in SCHEMES else "points", step)
    assert Chronicle.of(run.timeline).end == run.position
    assert {number: run.rewind(**{run.learner.round_name: number}).steps for number in starts} == starts


def test_the_best_epoch_has_the_lowest_test_error_and_is_known_after_going_back():
    run = ls.Run(ls.MLP(learning_rate=1), ls.dataset("moons", size=40, noise=0.6), seed=2, test_share=0.5)
    errors = [run.advance(epochs=min(epoch, 1)).metrics["test_error"] for epoch in range(61)]
    assert 0 < run.rewind(epoch=0).best_epoch == np.argmin(errors) < 60
    assert small_run("simple").best_epoch is small_run("som").best_epoch is None


def test_of_too_many_ghosts_the_shortest_goes():
    run = small_run("mlp").advance(steps=500)
    for length in (9, 1, 3, 4, 5, 6, 7, 8, 2):
        run.rewind(step=0).change(learning_rate=length / 100)
        run.advance(steps=length)
    assert [ghost.steps for ghost in run.ghosts] == [500, 9, 3, 4, 5, 6, 7, 8]
    with pytest.raises(ls.InputError, match="ghost must be below 8"):
        run.return_to(8)


def test_forgetting_keeps_the_later_history(monkeypatch):
    checkpoints_at_every_stop(monkeypatch)
    run, seen = small_run("mlp"), {}
    for amount in range(6):
        edit(run, "points", amount)
        seen[run.steps] = fingerprint(run)
        run.advance(steps=10)
    run.forget_before(3)
    assert revisited(from_bytes(to_bytes(run)).run, (30, 40, 50)) == {step: seen[step] for step in (30, 40, 50)}
    with pytest.raises(ls.InputError, match="without its history"):
        run.rewind(step=20)


def test_a_file_from_another_machine_snaps_to_its_checkpoints_and_says_so():
    run = small_run("mlp")
    for _ in range(3):
        run.timeline.keep(run.advance(steps=100).checkpoint())
    document = archive.unpack(to_bytes(run))
    for moment in (*document["checkpoints"][2:], document["present"]):
        moment["state"]["weights"] = np.nextafter(moment["state"]["weights"], 0)
    other = from_bytes(archive.pack(document)).run
    stored = fingerprint(other.branch().rewind(step=200))
    assert fingerprint(other.rewind(step=50)) == fingerprint(run.rewind(step=50))
    for wanted, nearest in ((130, 100), (170, 200)):
        with pytest.warns(UserWarning, match=f"another machine.* at step {nearest}"):
            assert other.rewind(step=wanted).steps == nearest
    played = other.rewind(step=100).advance(steps=100)
    assert np.array_equal(played.moment().state["weights"], document["checkpoints"][2]["state"]["weights"])
    assert stored != fingerprint(run.rewind(step=200))


@pytest.mark.parametrize(("hidden", "stops"), [((300, 300), 60), ((40, 40), 1200)])
def test_history_stays_within_its_budget_with_all_its_ghosts(monkeypatch, hidden, stops):
    checkpoints_at_every_stop(monkeypatch)
    run = ls.Run(ls.MLP(hidden=hidden), ls.dataset("xor"), seed=0).advance(steps=1)
    tracemalloc.start()
    try:
        for future in range(10):
            run.rewind(step=0).change(momentum=future / 20)
            for _ in range(stops if future == 9 else stops // 10):
                run.advance(steps=1)
        taken = tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()
    assert limits.HISTORY_BYTES / 3 < taken < limits.HISTORY_BYTES


def test_a_million_epochs_of_xor_fit_and_any_step_comes_back():
    run = ls.Run(ls.MLP(hidden=(2,)), ls.dataset("xor"), seed=1).advance(steps=2_345_679)
    then = fingerprint(run)
    assert run.advance(steps=4_000_000 - run.steps).epoch == 1_000_000
    assert sum(own.size for own in (*run.timeline.checkpoints, *run.timeline.recent)) < limits.HISTORY_BYTES
    assert fingerprint(run.rewind(step=2_345_679)) == then


def level(run, leader):
    for _ in lockstep.follow(run, leader, 0.01):
        pass
    return run


def test_a_rival_network_follows_forwards_and_back():
    leader, rival = small_run("mlp"), small_run("som")
    for step in (50, 7, 100, 99, 0, 120):
        leader.rewind(step=step) if step < leader.timeline.last_step else leader.advance(steps=step - leader.steps)
        assert fingerprint(level(rival, leader)) == fingerprint(small_run("som").advance(steps=step))


def test_a_rival_population_follows_by_evaluations():
    leader, rival = small_run("simple").advance(generations=9), small_run("steady-state")
    for generation in (9, 2, 5):
        leader.rewind(generation=generation)
        assert 0 <= leader.evaluations - level(rival, leader).evaluations <= 1
    assert rival.generation > leader.generation
