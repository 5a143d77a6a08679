import io
import runpy

import numpy as np
from PIL import Image
from playwright.sync_api import expect

import learnscope as ls


def download(lab, *buttons):
    with lab.page.expect_download() as waiting:
        lab.press(*buttons)
    return waiting.value.path()


def test_the_menu_exports_what_is_on_screen(lab):
    lab.press("+ Epoch", "+ Epoch", "Hidden lines", "Hidden space")
    lab.until(lambda: lab.readout("Epoch") == 2)
    figure = download(lab, "Export ▾", "All on the stage: SVG").read_text(encoding="utf-8")
    assert all(words in figure for words in ("epoch 2<", "neuron's line", "Hidden space", ">training<"))
    expect(lab.page.locator(".exports")).to_be_hidden()

    script, saved = download(lab, "Export ▾", "Script that repeats it"), ls.load(download(lab, "Save"))
    again = runpy.run_path(script)["experiment"]()
    assert all(np.array_equal(*pair) for pair in zip(again.weights, saved.weights, strict=True))

    lab.go_to("Evolution")
    assert download(lab, "Export ▾", "Population as a table").read_text().startswith("individual,x,y,value")


def test_a_browser_shows_an_svg_as_the_png_looks(context, tmp_path):
    run = ls.Run(ls.MLP(), ls.dataset("moons"), seed=1).advance(epochs=50)
    for name in ("a.svg", "a.png"):
        run.export(tmp_path / name, ["picture", "diagram"])
    page = context.new_page()
    page.goto((tmp_path / "a.svg").as_uri())
    files = (io.BytesIO(page.locator("svg").screenshot()), tmp_path / "a.png")
    svg, png = (np.asarray(Image.open(file).convert("RGB").resize((100, 50)), float) for file in files)
    assert np.abs(svg - png).mean() < 2
