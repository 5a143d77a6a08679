"""A real Dask scheduler with two worker processes, on loopback."""

import json
import socket
import subprocess
import sys
import time

import dask
import pytest
from distributed import Client, LocalCluster

import learnscope as ls
from learnscope.lab.experiments import workers

XOR = ls.dataset("xor")


@pytest.fixture(scope="module")
def cluster():
    with (
        dask.config.set({"distributed.comm.timeouts.connect": "5s"}),
        LocalCluster(  # how long a lost worker is called
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0", silence_logs=60
        ) as own,
    ):
        yield own


def until(condition):
    end = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < end
        time.sleep(0.01)


def test_the_shell_gives_the_same_results_on_the_cluster(cluster):
    command = [
        sys.executable,
        "-m",
        "learnscope",
        "sweep",
        "simple",
        "crowding",
        "--objective",
        "camel",
        "--seeds",
        "4",
        "--json",
    ]
    here, there = (
        subprocess.run([*command, *where], capture_output=True, text=True, check=True)
        for where in (["--jobs", "1"], ["--cluster", cluster.scheduler_address])
    )
    assert (there.stdout, there.stderr) == (here.stdout, here.stderr)
    assert len(json.loads(there.stdout)["runs"]) == 8


def test_cancelling_frees_the_workers(cluster):
    endless = ls.sweep(ls.MLP(), XOR, vary={"epochs": [5, 10**10]}, cluster=cluster.scheduler_address, wait=False)
    with Client(cluster, set_as_default=False) as client:

        def busy():
            return sum(client.run(lambda dask_worker: len(dask_worker.active_threads)).values())

        until(lambda: busy() == 2)
        time.sleep(1)
        endless.cancel()
        assert endless.wait(30)
        until(lambda: busy() == 0)


def test_a_worker_that_is_lost_half_way_changes_nothing(cluster):
    choices = {"vary": {"momentum": [0, 0.9]}, "seeds": 20}
    sweep = ls.sweep(learner := ls.MLP(epochs=40_000), XOR, cluster=cluster.scheduler_address, wait=False, **choices)
    until(lambda: sweep.finished >= 15)
    next(iter(cluster.workers.values())).process.process._process.kill()
    assert sweep.finished < 40
    assert sweep.finish().as_json() == ls.sweep(learner, XOR, **choices).as_json()


def test_an_address_without_a_scheduler_gets_a_sentence(monkeypatch):
    monkeypatch.setattr(workers, "CONNECTING_SECONDS", 0.5)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        with pytest.raises(ls.InputError, match="No Dask scheduler answers"):
            ls.sweep(ls.MLP(), XOR, cluster=f"127.0.0.1:{reserved.getsockname()[1]}")
