"""Going back, branching, comparing, and being told what is wrong."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

import learnscope as ls


def opening_run():
    return ls.Run(ls.MLP(), ls.dataset("moons"), seed=1, test_share=0.2)


def shows(lab, run):
    error = pytest.approx(run.metrics["train_error"], rel=6e-3)
    lab.until(lambda: (lab.readout("Epoch"), lab.readout("Error")) == (run.epoch, error), seconds=10)


def take_epochs(lab, count):
    end = lab.readout("Epoch") + count
    for _ in range(count):
        lab.page.keyboard.press("Shift+ArrowRight")
    lab.until(lambda: lab.readout("Epoch") == end)
    lab.settle()


def test_dragging_and_stepping_go_back_and_the_future_stays(lab):
    take_epochs(lab, 45)  # the axis now ends at 60
    end, run = lab.pixels(), opening_run().advance(epochs=45)
    lab.drag(lab.at(0.6, 0.6, "curve"), lab.at(0.5, 0.6, "curve"))
    shows(lab, run.rewind(epoch=30))
    lab.sees("Epoch 30, step 160 of 160")
    lab.page.keyboard.press("ArrowLeft")
    lab.sees("Epoch 30, step 159 of 160")
    lab.press("Best test epoch")
    shows(lab, run.rewind(epoch=run.best_epoch))
    lab.press("Start")
    shows(lab, run.rewind(epoch=0))
    lab.page.keyboard.press("End")
    lab.until(lambda: np.abs(lab.pixels() - end).max() <= 20)


def test_an_edit_in_the_past_leaves_a_ghost_to_return_to_also_after_saving(lab):
    take_epochs(lab, 8)
    lab.press("Start")
    lab.type("Learning rate", "0.7")
    take_epochs(lab, 3)
    changed = opening_run()
    changed.change(learning_rate=0.7)
    shows(lab, changed.advance(epochs=3))
    lab.page.mouse.move(*lab.at(0, 1, "curve"))
    lab.sees("learning rate set to 0.7")
    with lab.page.expect_download() as download:
        lab.press("Save")
    lab.press("New weights")
    expect(lab.button("Ghost 1")).to_be_hidden()
    lab.load(download.value.path())
    lab.press("Ghost 1")
    shows(lab, opening_run().advance(epochs=8))
    expect(lab.field("Learning rate")).to_have_value("0.1")
    lab.type("Hidden layers", "3")  # a new run begins with the settings that are in sight
    expect(lab.button("Ghost 1")).to_be_hidden()
    expect(lab.field("Learning rate")).to_have_value("0.1")


def compare(lab, other):
    lab.press("Compare with ▾")
    lab.page.locator(".q-menu").get_by_text(other, exact=True).click()
    return lab.page.locator("[data-panel=rival] canvas")


def test_two_runs_go_in_lockstep_forwards_and_back(lab):
    rival = compare(lab, "A copy of this run")
    expect(rival).to_be_visible()
    lab.type("Momentum", "0")
    take_epochs(lab, 6)
    run = opening_run().advance(epochs=6)
    expect(rival).to_have_attribute("aria-label", re.compile(f"epoch 6: train error {run.metrics['train_error']:.3g},"))
    lab.page.keyboard.press("Shift+ArrowLeft")
    lab.until(lambda: "epoch 5:" in rival.get_attribute("aria-label"))
    lab.press("Swap A and B")
    shows(lab, run.rewind(epoch=5))
    expect(lab.field("Momentum")).to_have_value("0.9")
    lab.press("Close B", "Previous run")
    expect(lab.field("Momentum")).to_have_value("0")


def test_another_model_keeps_level_flat_out_and_gets_the_same_data(lab):
    rival = compare(lab, "RBF")
    expect(rival).to_be_visible(timeout=90_000)
    lab.flat_out()
    lab.press("Play")
    lab.until(lambda: lab.readout("Epoch") > 300)
    lab.press("Pause")
    lab.until(lambda: f"RBF, epoch {lab.readout('Epoch'):.0f}:" in rival.get_attribute("aria-label"))
    lab.more("Sine")
    lab.until(lambda: "rmse" in rival.get_attribute("aria-label"))


def test_a_fault_is_diagnosed_only_once_it_is_there(lab):
    lab.press("Perceptron")
    lab.more("XOR")
    diagnoses = lab.page.locator("[data-panel=diagnoses]")
    expect(diagnoses).to_be_empty()
    lab.press("Play")
    expect(diagnoses).to_contain_text("Not separable", timeout=30_000)
