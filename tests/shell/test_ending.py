"""Ctrl-C, SIGTERM and closed pipes, in real processes."""

import json
import os
import re
import signal
import subprocess
import sys
from contextlib import suppress
from http.client import HTTPConnection

import pytest

import learnscope as ls

pytestmark = pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")

# The trap presses Ctrl-C when the command first imports or opens something of a given name.
PROGRAM = """
import signal, sys, time
signal.signal(signal.SIGINT, signal.default_int_handler)
def press():
    signal.raise_signal(signal.SIGINT)
def swallow():
    try:
        press()
    except KeyboardInterrupt:
        time.sleep(600)
def disguise():
    try:
        press()
    except KeyboardInterrupt:
        raise ImportError("initialization failed")
class Destructor:
    def __del__(self):
        press()
traps = [{trap}]
def watch(event, details):
    if traps and event in ("import", "open") and {name!r} in str(details[0]):
        traps.pop()()
sys.addaudithook(watch)
{setup}
from learnscope.cli.main import main
main()
"""


def trapped(folder, command, name, trap="press", setup=""):
    words = [sys.executable, "-c", PROGRAM.format(name=name, trap=trap, setup=setup), *command.split()]
    return subprocess.run(words, cwd=folder, capture_output=True, text=True, timeout=150, check=False)


@pytest.mark.parametrize("trap", ["press", "swallow", "disguise", "Destructor"])
@pytest.mark.parametrize("name", ["cyclopts", "numpy"])
def test_ctrl_c_during_an_import_ends_silently_whatever_becomes_of_it(tmp_path, name, trap):
    ended = trapped(tmp_path, "data moons", name, trap)
    assert (ended.returncode, ended.stdout, ended.stderr) == (130, "", "")


def test_ctrl_c_while_writing_leaves_the_old_file_and_no_draft(tmp_path):
    ls.Run(ls.Perceptron(), ls.dataset("and"), seed=1).save(tmp_path / "run")
    (tmp_path / "out.csv").write_text("old")
    ended = trapped(tmp_path, "export run out.csv", ".learnscope-")
    assert (ended.returncode, ended.stderr) == (130, "")
    assert {path.name for path in tmp_path.iterdir()} == {"out.csv", "run"}
    assert (tmp_path / "out.csv").read_text() == "old"


def test_ctrl_c_that_is_lost_while_learning_still_reports_and_saves(tmp_path):
    setup = "from learnscope.lab.run import Run\nplay = Run.play\n"
    setup += "Run.play = lambda *given: (play(*given), traps and traps.pop()())"
    command = "train mlp --data moons --epochs 1000000000 --save run --json"
    ended = trapped(tmp_path, command, "no such file", "Destructor", setup)
    assert (ended.returncode, "Traceback" in ended.stderr) == (130, False)
    assert json.loads(ended.stdout)["epoch"] == ls.load(tmp_path / "run").epoch


def test_ctrl_c_reports_and_writes_the_runs_that_have_finished_though_one_will_not_stop(tmp_path):
    setup = "from learnscope.lab.experiments.sweep import Sweep\nwait = Sweep.wait\n"
    setup += "Sweep.wait = lambda own, *given: (own.finished and traps and traps.pop()(), wait(own, *given))[1]\n"
    setup += "from learnscope.lab.experiments.workers import Threads\nThreads.cancel = lambda own: None"
    command = "sweep mlp --data xor --vary epochs=5,9999999999 --jobs 1 --json --csv runs.csv"
    ended = trapped(tmp_path, command, "no such file", setup=setup)
    assert (ended.returncode, len(json.loads(ended.stdout)["runs"])) == (130, 1)
    assert ended.stderr.splitlines()[1:] == ["Only 1 of 20 runs have finished."]
    assert len((tmp_path / "runs.csv").read_text().splitlines()) == 2


def test_sigterm_stops_the_lab_cleanly_and_its_compiler_with_it(tmp_path):
    words = [sys.executable, "-m", "learnscope", "--no-browser", "--port", "0"]
    env = os.environ | {"XDG_STATE_HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path)}  # so it has to compile
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(words, cwd=tmp_path, env=env, start_new_session=True, **pipes) as lab:
        try:
            connection = HTTPConnection(re.search(r"//([^/]+)", lab.stdout.readline())[1], timeout=60)
            connection.request("GET", "/painter.js")
            assert connection.getresponse().status == 200
            lab.terminate()  # with the connection still open
            said, _ = lab.communicate(timeout=10)  # a compiler that lived on would hold the pipe open
            connection.close()
            assert (lab.returncode, said) == (0, "")
        finally:
            with suppress(ProcessLookupError):
                os.killpg(lab.pid, signal.SIGKILL)


@pytest.mark.parametrize("command", ["data moons", "train perceptron --data and --seed 1 --save run"])
def test_a_closed_pipe_ends_silently_and_costs_no_run(tmp_path, command):
    reading, writing = os.pipe()
    os.close(reading)
    words = [sys.executable, "-m", "learnscope", *command.split()]
    ended = subprocess.run(words, cwd=tmp_path, stdout=writing, stderr=subprocess.PIPE, text=True, check=False)
    os.close(writing)
    assert (ended.returncode, "Error" in ended.stderr) == (128 + signal.SIGPIPE, False)
    assert (tmp_path / "run").exists() == ("--save" in command)
