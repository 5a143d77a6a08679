"""How long the user waits, with Python's bytecode in place as after an install."""

import os
import subprocess
import sys
import tempfile
from functools import partial
from time import perf_counter

from driving import Lab, launch, serving
from playwright.sync_api import sync_playwright

from benchmarks.timing import rates

ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}


def command(words):
    subprocess.run(
        [sys.executable, "-m", "learnscope", *words.split()], env=ENVIRONMENT, capture_output=True, check=True
    )
    return 1


def first_picture(browser, **variables):
    began = perf_counter()
    with serving(env=ENVIRONMENT | variables) as address, browser.new_context() as context:
        Lab(context, address)
        return perf_counter() - began


def importing():
    return not subprocess.run([sys.executable, "-c", "import learnscope"], env=ENVIRONMENT, check=True).returncode


def rows():
    yield "`import learnscope`", f"{1 / rates(importing)[0]:.2f} s", "", "", "0.5 s"
    for words, target in {"--help": 0.5, "train mlp --data iris": 1.5}.items():
        yield f"`learnscope {words}`", f"{1 / rates(partial(command, words))[0]:.2f} s", "", "", f"{target} s"
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as empty:
        browser = launch(playwright)
        warm = sorted(first_picture(browser) for _ in range(5))[2]
        yield "From the command to the first picture", f"{warm:.1f} s", "", "", "3 s"
        yield (
            "The same with nothing compiled yet",
            f"{first_picture(browser, NUMBA_CACHE_DIR=empty):.1f} s",
            "",
            "",
            "10 s",
        )
