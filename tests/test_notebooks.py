"""The tour runs in a real kernel, and a run displays itself."""

import io
import re
from base64 import b64decode
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from PIL import Image

import learnscope as ls

TOUR = Path(__file__).parents[1] / "examples" / "tour.ipynb"
# What JupyterLab's thread for widgets does when a button is pressed while a cell runs.
PRESS_DURING_A_CELL = """
import threading
stage, before = run.show(), run.steps
thread = threading.Thread(target=stage._handle_custom_msg, args=({"viewer": "a", "order": "step", "values": []}, []))
thread.start(), thread.join()
print(run.steps - before)
"""


def test_the_tour(tmp_path):
    tour = nbformat.read(TOUR, as_version=4)
    assert not any(cell.get("outputs") for cell in tour.cells)
    tour.cells += map(nbformat.v4.new_code_cell, (PRESS_DURING_A_CELL, "print(run.steps - before)"))
    NotebookClient(tour, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in tour.cells for output in cell.get("outputs", ())]
    picture, stage, step, rates, _, valleys, during, after = outputs
    assert "data:image/png" in picture.data["text/html"]
    assert "application/vnd.jupyter.widget-view+json" in stage.data
    assert "<math" in step.data["text/html"]
    quick, slow = map(float, re.findall(r"error (\S+)", rates.text))
    assert quick < slow
    assert valleys.text == "4 valleys are held\n"
    assert (during.text, after.text) == ("0\n", "1\n")


def test_a_run_displays_itself():
    run = ls.Run(ls.Perceptron(), ls.Dataset([[0, 0], [1, 1]], ["<i>", "$x$"]), seed=7).advance()
    steps, html = run.steps, run._repr_html_()
    assert Image.open(io.BytesIO(b64decode(re.search(r'base64,([^"]+)', html)[1]))).width > 600
    table = dict(re.findall(r">([^<]+)</td><td>([^<]+)", html))
    assert (table["Seed"], table["Status"], table["Training accuracy"]) == ("7", "converged", "100 %")
    assert run.steps == steps


def test_an_unknown_view_is_refused():
    with pytest.raises(ls.InputError, match=r"no view 'contours', only grid"):
        ls.Run(ls.MLP(), ls.dataset("xor")).show(views="contours")
