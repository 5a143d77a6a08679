import asyncio
import gc
import os
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest

from learnscope.app.hosting.classroom import Classroom
from learnscope.app.state.keeping import trim_folder
from learnscope.app.state.plans import plan_for
from learnscope.app.state.setups import first_setups
from learnscope.lab.chronicle import Chronicle
from learnscope.lab.turns import Turns
from learnscope.views.look import Look
from learnscope.views.panels import PANELS
from learnscope.views.pictures import picture


def run_aside(coroutine):
    """After a browser test, this thread has a running loop."""
    with ThreadPoolExecutor(1) as aside:
        aside.submit(asyncio.run, coroutine).result()


@pytest.mark.parametrize("spent", [0.003, 0.01, 0.05])
def test_long_turns_and_short_ones_get_the_same_share(spent):
    turns, players = Turns(cores=1), [object() for _ in range(20)]
    rests = [turns.rest_after(player, spent) for player in players]
    assert rests[0] == 0  # it was alone
    assert spent / (spent + rests[-1]) == pytest.approx(1 / 20)


def test_a_quarter_of_the_detail_is_a_quarter_of_the_pixels():
    moment = first_setups()["networks"].start().moment()
    fine, coarse = (picture(moment, Look(frozenset({"grid"}), detail=d)).layers["grid"].pixels for d in (1, 0.25))
    assert fine.size == 4 * coarse.size


@pytest.mark.parametrize("name", ["picture", "curve", "diagram"])
def test_a_frame_is_freed_without_the_garbage_collector(name):
    run = first_setups()["networks"].start().advance(epochs=2)
    gc.disable()
    try:
        scene = weakref.ref(PANELS[name].show(run.moment(), Look(chronicle=Chronicle.of(run.timeline))))
        assert scene() is None
    finally:
        gc.enable()


def test_a_tab_that_has_gone_leaves_memory_and_comes_back_to_its_student_alone(tmp_path):
    async def lesson():
        room = Classroom(first_setups(), None, tmp_path / "parked", most_tabs=9)

        async def bench_of(student):
            workspace = await room.of_tab("tab", student)
            workspace.awaited_until = 0
            return await workspace.show("networks")

        bench = await bench_of("ada")
        await bench.do(lambda: bench.run.advance(epochs=3))
        run = weakref.ref(bench.run)
        bench = None
        await room.keep()
        async with asyncio.timeout(20):  # the threads that played and wrote it let go in their own time
            while run() is not None:
                await asyncio.sleep(0.05)
                gc.collect()
        assert [(await bench_of(student)).run.epoch for student in ("bob", "ada")] == [0, 3]
        await room.close()
        assert list(tmp_path.iterdir()) == []

    run_aside(lesson())


def test_an_experiment_that_takes_too_long_is_stopped(tmp_path):
    async def lesson():
        board = (await Classroom(first_setups(), None, tmp_path, 9).of_tab("tab", "ada")).board
        await board.start(plan_for(first_setups()["networks"], shared={"epochs": 10**8}))
        experiment = board.running
        board.end_after(300)
        assert not experiment.is_cancelled
        board.end_after(0)
        with pytest.raises(ValueError, match="may take 0 seconds"):
            experiment.wait(60)

    run_aside(lesson())


def test_a_full_folder_loses_its_oldest_files(tmp_path):
    for age, name in enumerate("bca"):
        (file := tmp_path / f"{name}.learnscope").write_bytes(bytes(10))
        os.utime(file, (0, 1000 - age))
    trim_folder(tmp_path, 25)
    assert sorted(file.stem for file in tmp_path.iterdir()) == ["b", "c"]
