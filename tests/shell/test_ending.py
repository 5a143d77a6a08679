"""Ctrl-C and closed pipes, in real processes."""

import json
import os
import signal
import subprocess
import sys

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


@pytest.mark.parametrize("command", ["data moons", "train perceptron --data and --seed 1 --save run"])
def test_a_closed_pipe_ends_silently_and_costs_no_run(tmp_path, command):
    reading, writing = os.pipe()
    os.close(reading)
    words = [sys.executable, "-m", "learnscope", *command.split()]
    ended = subprocess.run(words, cwd=tmp_path, stdout=writing, stderr=subprocess.PIPE, text=True, check=False)
    os.close(writing)
    assert (ended.returncode, "Error" in ended.stderr) == (128 + signal.SIGPIPE, False)
    assert (tmp_path / "run").exists() == ("--save" in command)
