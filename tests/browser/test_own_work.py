"""Drawing, bringing tables in, and keeping experiments."""

import json
import re
from urllib.parse import urlsplit

import numpy as np
from driving import COMPILING_MS, Lab, serving
from playwright.sync_api import expect

import learnscope as ls

TABLE = "height\twidth\tkind\n" + "".join(f"{k}\t{k * k % 7}\t{('<img src=x>', '=1+1')[k % 2]}\n" for k in range(30))
HAND_OVER = """([kind, text]) => {
    const data = new DataTransfer();
    if (kind === "paste") data.setData("text/plain", text);
    else data.items.add(new File([text], "dropped.tsv"));
    const init = { bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data };
    document.body.dispatchEvent(kind === "paste" ? new ClipboardEvent(kind, init) : new DragEvent(kind, init));
}"""


def downloaded(lab, name):
    with lab.page.expect_download() as download:
        lab.press(name)
    return download.value.path()


def epochs(lab, count):
    for _ in range(count):
        lab.press("+ Epoch")
    lab.until(lambda: lab.readout("Epoch") == count)


def pick(lab, name):
    lab.press(name)
    expect(lab.button(name)).to_have_attribute("aria-pressed", "true")


def test_points_are_added_moved_relabelled_and_erased_with_undo(lab):
    def samples():
        data = ls.read_data(downloaded(lab, "Save CSV"))
        return [(*np.round(point, 1).tolist(), name) for point, name in zip(data.inputs, data.targets, strict=True)]

    lab.press("Draw", "Blank")
    lab.sees("2 rows, 2 inputs, 2 classes.")
    lab.settle()
    lab.click(0.5, 0.75)
    lab.sees("3 rows")
    assert samples()[-1] == (0, 1.5, "A")
    pick(lab, "Move")
    lab.drag(lab.at(0.5, 0.75), lab.at(0.25, 0.5))
    lab.until(lambda: samples()[-1] == (-1.5, 0, "A"))
    pick(lab, "B")
    pick(lab, "Relabel")
    lab.click(0.25, 0.5)
    lab.until(lambda: samples()[-1] == (-1.5, 0, "B"))
    pick(lab, "Erase")
    lab.click(0.25, 0.5)
    lab.sees("2 rows")
    lab.press("Undo", "Undo", "Undo")
    lab.until(lambda: samples()[-1] == (0, 1.5, "A"))
    pick(lab, "Add")
    pick(lab, "Test")
    lab.click(0.6, 0.1)
    lab.sees("3 rows, 2 inputs, 2 classes; 1 more for testing.")
    lab.press("Spirals", "Previous run")
    lab.sees("3 rows, 2 inputs, 2 classes; 1 more for testing.")


def test_a_held_spray_goes_on_and_a_quick_eraser_misses_nothing(lab):
    def inputs():
        return ls.read_data(downloaded(lab, "Save CSV")).inputs

    lab.press("Draw", "Blank")
    lab.sees("2 rows")
    lab.settle()
    for across in (0.3, 0.5, 0.7):
        lab.click(across, 0.5)
    lab.sees("5 rows")
    pick(lab, "Erase")
    lab.page.mouse.move(*lab.at(0.1, 0.5))
    lab.page.mouse.down()
    lab.page.mouse.move(*lab.at(1.1, 0.5))
    lab.page.mouse.up()
    lab.sees("2 rows")
    pick(lab, "Spray")
    lab.page.mouse.move(*lab.at(0.5, 0.5))
    lab.page.mouse.down()
    lab.sees(re.compile(r"^([7-9]|\d\d+) rows"))
    lab.page.mouse.up()
    lab.settle()
    sprayed = len(inputs())
    lab.page.wait_for_timeout(400)
    assert len(inputs()) == sprayed


def test_an_opened_run_is_split_anew_and_its_rows_are_exported(lab, tmp_path):
    iris = ls.dataset("iris")
    ls.Run(ls.MLP(), iris, seed=1, test_share=0.2).save(tmp_path / "run.learnscope")
    lab.load(tmp_path / "run.learnscope")
    lab.sees("120 rows")
    expect(lab.field("Test share")).to_have_value("0.2")
    lab.type("Test share", 0.4)
    lab.sees("90 rows")
    rows = []
    for part in ("Training data", "Test data"):
        lab.press("Export ▾")
        rows.append(ls.read_data(downloaded(lab, part)).inputs.tolist())
    assert len(rows[1]) == 60
    assert sorted(rows[0] + rows[1]) == sorted(iris.inputs.tolist())


def test_a_new_tab_brings_back_the_run_of_a_closed_one(context, tmp_path):
    with serving(kept_in=tmp_path) as address:
        first = Lab(context, address)
        pick(first, "Spirals")
        epochs(first, 2)
        first.until(lambda: list(tmp_path.rglob("*.learnscope")))
        second = Lab(context, address)
        expect(second.button("Closed tab")).to_have_count(0)
        first.page.close()
        second.page.reload()
        second.press("Closed tab")
        second.until(lambda: second.readout("Epoch") == 2)
        expect(second.button("Spirals")).to_have_attribute("aria-pressed", "true")
        expect(second.button("Closed tab")).to_be_hidden()
        second.page.close()


def test_a_finger_draws_while_the_network_learns(browser, address):
    with browser.new_context(viewport={"width": 1366, "height": 768}, has_touch=True) as context:
        lab = Lab(context, address)
        lab.press("Play")
        pick(lab, "Draw")
        lab.until(lambda: lab.readout("Epoch") >= 5)
        lab.page.touchscreen.tap(*lab.at(0.5, 0.5))
        lab.sees("161 rows")
        reached = lab.readout("Epoch")
        assert reached >= 5
        lab.until(lambda: lab.readout("Epoch") > reached)


def test_tables_are_pasted_dropped_previewed_and_tested_on(lab, tmp_path):
    lab.page.evaluate(HAND_OVER, ["paste", TABLE])
    lab.sees("Pasted table: 30 rows, 2 inputs, 2 classes")
    lab.page.evaluate(HAND_OVER, ["drop", TABLE])
    lab.sees("dropped.tsv: 30 rows")
    lab.press("Preview")
    lab.sees("target, classes")
    expect(lab.page.locator(".preview").get_by_text("<img src=x>").first).to_be_visible()
    lab.press("Close")
    (test := tmp_path / "test.csv").write_text("kind,width,height\n=1+1,2,3\n=1+1,4,5\n")
    with lab.page.expect_file_chooser() as chooser:
        lab.press("Test file")
    chooser.value.set_files(test)
    lab.sees("Tested on test.csv")
    pick(lab, "Draw")
    assert lab.page.locator("img").count() == 0
    problem = ls.load(downloaded(lab, "Save")).problem
    assert (len(problem.train), problem.test.inputs.tolist()) == (30, [[3, 2], [5, 4]])


def test_a_table_outlasts_strokes_and_other_data(lab):
    lab.page.evaluate(HAND_OVER, ["paste", TABLE])
    lab.sees("Pasted table")
    lab.press("Spirals", "Previous run")
    epochs(lab, 2)
    pick(lab, "Draw")
    lab.settle()
    lab.click(0.5, 0.5)
    lab.sees("25 rows")
    lab.page.keyboard.press("Control+z")
    lab.sees("Pasted table: 30 rows")
    assert lab.readout("Epoch") == 2


def test_long_spraying_neither_swells_the_file_nor_starves_a_network_of_units(lab):
    def spray(height):
        lab.page.mouse.move(*lab.at(0.1, height))
        lab.page.mouse.down()
        lab.page.mouse.move(*lab.at(0.9, height), steps=60)
        lab.page.mouse.up()
        lab.settle()

    lab.type("Points", 3000)
    epochs(lab, 1)
    pick(lab, "Draw")
    pick(lab, "Spray")
    spray(0.5)
    file = downloaded(lab, "Save")
    assert len(ls.load(file).problem.train) > 2420
    assert file.stat().st_size < 2_000_000
    lab.press("Blank", "RBF")
    lab.sees("2 rows")
    pick(lab, "Spray")
    spray(0.3)
    assert ls.load(downloaded(lab, "Save")).learner.units > 2


def test_a_saved_run_opens_on_its_own_bench(lab, tmp_path):
    run = ls.Run(ls.Crowding(), ls.objective("x^2 + y", bounds=(-1, 2)), seed=3).advance(generations=7)
    run.save(tmp_path / "run.learnscope")
    lab.load(tmp_path / "run.learnscope")
    lab.until(lambda: lab.readout("Generation") == 7, COMPILING_MS / 1000)
    expect(lab.field("Formula")).to_have_value("x^2 + y")
    lab.press("+ Generation")
    lab.until(lambda: lab.readout("Generation") == 8)
    assert (ls.load(downloaded(lab, "Save")).population == run.advance(generations=1).population).all()


def test_a_link_opens_the_experiment_on_another_server(lab, context, tmp_path):
    context.grant_permissions(["clipboard-read", "clipboard-write"])
    lab.press("Spirals")
    lab.type("Learning rate", 0.25)
    epochs(lab, 3)
    lab.press("Copy link")
    lab.sees("The link is copied.")
    fragment = urlsplit(lab.page.evaluate("navigator.clipboard.readText()")).fragment
    weights = json.dumps(ls.load(downloaded(lab, "Save")).weights, default=np.ndarray.tolist)
    with serving() as elsewhere:
        other = Lab(context, f"{elsewhere}evolution#{fragment}")
        other.until(lambda: other.readout("Epoch") == 3)
        expect(other.button("Spirals")).to_have_attribute("aria-pressed", "true")
        expect(other.field("Learning rate")).to_have_value("0.25")
        assert json.dumps(ls.load(downloaded(other, "Save")).weights, default=np.ndarray.tolist) == weights
        other.page.goto(f"{elsewhere}#{fragment[:-40]}")
        other.sees("The link is damaged")
        other.until(lambda: other.readout("Epoch") == 3)
        other.page.close()


def test_a_run_too_large_for_a_link_is_offered_as_a_file(lab):
    lab.type("Points", 20_000)
    lab.press("Copy link")
    lab.sees("too large for a link; save it as a file")
    assert len(ls.load(downloaded(lab, "Save file")).problem.train) == 16_000


def test_a_tab_gets_its_experiment_back_from_a_new_server(context, tmp_path):
    ls.Run(ls.Perceptron(), ls.dataset("moons"), seed=1).save(tmp_path / "run.learnscope")
    with serving(tmp_path / "run.learnscope", kept_in=tmp_path) as address:
        lab = Lab(context, address)
        expect(lab.button("Perceptron")).to_have_attribute("aria-pressed", "true")
        pick(lab, "Draw")
        lab.settle()
        lab.click(0.5, 0.5)
        lab.sees("201 rows")
        epochs(lab, 2)
        pick(lab, "Spirals")
    with serving(port=urlsplit(address).port, kept_in=tmp_path):
        lab.page.reload()
        expect(lab.button("Spirals")).to_have_attribute("aria-pressed", "true", timeout=20_000)
        lab.press("Previous run")
        lab.sees("201 rows")
        lab.until(lambda: lab.readout("Epoch") == 2)
        lab.page.close()
