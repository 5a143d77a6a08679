"""The stage's JavaScript against the real widget, with a small model in place of a notebook's."""

import re
from base64 import b64encode
from itertools import count
from pathlib import Path
from runpy import run_path

import numpy as np
import pytest
from playwright.sync_api import expect

import learnscope as ls

PAGE = """<!doctype html><h2>Notes</h2><p class="chip card">Text</p><script>
window.asked = 0;
const unaligned = text => new DataView(Uint8Array.from(" " + atob(text), c => c.charCodeAt(0)).buffer, 1);
async function display(id, source, sheet) {
  const widget = await import(URL.createObjectURL(new Blob([source], { type: "text/javascript" })));
  const el = document.body.appendChild(Object.assign(document.createElement("div"), { id }));
  const model = {
    get: () => sheet,
    on: (_, hear) => { el.hear = hear },
    off: () => { el.hear = null },
    async send(message) {
      asked++;
      for (const [to, answer, buffers] of await kernel(id, message)) {
        document.getElementById(to).hear?.(answer, buffers.map(unaligned));
      }
    },
  };
  el.clear = widget.default.render({ model, el });
}
</script>"""


class Notebook:
    def __init__(self, page):
        self.page, self.stages, self.answers, self.problems = page, {}, [], []
        page.on("pageerror", lambda error: self.problems.append(error.stack))
        page.expose_function("kernel", self._kernel)
        page.set_content(PAGE)

    def _kernel(self, name, message):
        self.stages[name]._handle_custom_msg(message, [])
        answers, self.answers = self.answers, []
        return answers

    def display(self, stage):
        name = f"cell{len(self.stages)}"
        self.stages[name] = stage
        stage.send = lambda content, buffers=(): self.answers.append(
            [name, content, [b64encode(buffer).decode() for buffer in buffers]]
        )
        self.page.evaluate("given => display(...given)", [name, str(stage._esm), stage.sheet])
        cell = self.page.locator(f"#{name}")
        expect(cell.locator("[data-panel=picture] canvas")).to_be_visible()
        return cell

    def falls_silent(self):
        for _ in range(15):
            asked = self.page.evaluate("asked")
            self.page.wait_for_timeout(300)
            if asked == self.page.evaluate("asked"):
                return True
        return False


@pytest.fixture
def notebook(context):
    page = context.new_page()
    page.set_viewport_size({"width": 1100, "height": 1400})
    notebook = Notebook(page)
    yield notebook
    page.close()
    for stage in notebook.stages.values():
        stage.close()
    assert notebook.problems == []


def moons():
    return ls.Run(ls.MLP(hidden=(4,)), ls.dataset("moons"), seed=1)


def press(cell, *names):
    for name in names:
        cell.get_by_role("button", name=name, exact=True).click()


def rounds(cell):
    return cell.locator(".block-figure p").first


def test_the_controls_act_on_that_very_run(notebook):
    run = moons()
    cell = notebook.display(run.show())
    press(cell, "+ Epoch", "+ Sample", "+ Sample", "Back")
    expect(cell.locator(".inside h2")).to_have_text("Epoch 2, step 1 of 200")
    assert run.steps == 201
    press(cell, "3 Update")
    expect(cell.locator(".step-card", has_text="New weight").locator("math").first).to_be_visible()
    press(cell, "Hidden space")
    expect(cell.locator('[data-panel="hidden space"] canvas')).to_be_visible()
    cell.get_by_role("slider").fill("3")
    expect(cell.locator(".speed")).to_have_text("30 samples/s")
    cell.get_by_role("slider").fill("9")
    press(cell, "Play")
    expect(rounds(cell)).to_have_text(re.compile(r"\d\d"))
    notebook.page.keyboard.press("Space")
    assert notebook.falls_silent()
    np.testing.assert_array_equal(run.weights[0], moons().advance(steps=run.steps).weights[0])

    curve = cell.locator("[data-panel=curve] canvas")
    plot, end = curve.evaluate("canvas => canvas.framing.plot"), run.steps
    curve.click(position={"x": plot["left"] + plot["width"] / 3, "y": 30})
    assert notebook.falls_silent()
    assert end / 4 < run.steps < end * 0.6
    expect(rounds(cell)).to_have_text(str(run.epoch))


def test_a_run_stands_still_while_nobody_watches(notebook):
    run = moons()
    cell = notebook.display(run.show())
    press(cell, "Play")
    expect(rounds(cell)).not_to_have_text("0")
    cell.evaluate("el => { el.style.marginTop = '5000px'; scrollTo(0, 0) }")
    assert notebook.falls_silent()
    steps = run.steps
    cell.evaluate("el => { el.style.marginTop = 0 }")
    expect(rounds(cell)).not_to_have_text(str(run.epoch))
    assert run.steps > steps
    cell.evaluate("el => el.clear()")
    assert notebook.falls_silent()


def test_stages_leave_each_other_and_the_page_alone(notebook):
    styles = """() => [...document.querySelectorAll('body, body > h2, body > p')].map(getComputedStyle)
        .map(style => [style.font, style.color, style.border, style.margin, style.getPropertyValue('--ink')])"""
    before, network = notebook.page.evaluate(styles), moons()
    search = ls.Run(ls.Crowding(), ls.objective("himmelblau"), seed=1)
    first, second = notebook.display(network.show()), notebook.display(search.show())
    press(second, "+ Generation")
    notebook.page.keyboard.press("Shift+ArrowRight")
    expect(rounds(second)).to_have_text("2")
    expect(rounds(first)).to_have_text("0")
    assert (network.steps, notebook.page.evaluate(styles)) == (0, before)


def test_two_stages_of_one_run_agree_and_names_stay_text(notebook):
    run = ls.Run(ls.Perceptron(), ls.Dataset([[0, 0], [1, 1]], ["<b>a</b>", "<b>$x$</b>"]), seed=1)
    first, second = notebook.display(run.show()), notebook.display(run.show())
    press(first, "+ Sample")
    expect(second.locator(".inside")).to_contain_text("<b>")
    assert notebook.page.locator("b").count() == 0


def test_a_learner_from_outside_the_package(notebook):
    gas = run_path(Path(__file__).parents[2] / "examples" / "neural_gas.py")["NeuralGas"]
    run = ls.Run(gas(epochs=2), ls.dataset("moons"), seed=1)
    cell = notebook.display(run.show())
    press(cell, "Play")
    expect(rounds(cell)).to_have_text(re.compile(r"^([2-9]|\d\d+)$"))
    press(cell, "Start", "+ Sample")
    expect(cell.locator(".inside h2")).to_have_text("Epoch 1, step 1 of 200")
    expect(cell.locator(".step-card").first).to_be_visible()
    expect(cell.get_by_role("status")).to_be_hidden()
    assert "Quantization error" in run._repr_html_()


def test_a_failing_objective_is_reported(notebook):
    broken = []
    objective = ls.objective(lambda point: 1 / 0 if broken else point[0], bounds=(-1, 1), dimensions=2)
    cell = notebook.display(ls.Run(ls.SimpleGA(), objective, seed=1).show(views=[]))
    broken.append(True)
    press(cell, "+ Generation")
    expect(cell.get_by_role("status")).to_contain_text("division by zero")


def test_an_objective_that_fails_during_play_is_reported(notebook):
    calls = count()
    objective = ls.objective(lambda point: 1 / 0 if next(calls) > 60 else point[0], bounds=(-1, 1), dimensions=2)
    run = ls.Run(ls.SimpleGA(population=20), objective, seed=1)
    cell = notebook.display(run.show(views=[]))
    press(cell, "Play")
    expect(cell.get_by_role("status")).to_contain_text("division by zero")
    expect(cell.get_by_role("button", name="Play", exact=True)).to_be_visible()
    assert run.steps > 0
