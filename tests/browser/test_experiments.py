import csv

import pytest
from driving import COMPILING_MS
from playwright.sync_api import expect

import learnscope as ls


def finishes(lab, text):
    expect(lab.page.get_by_role("status").get_by_text(text, exact=True)).to_be_visible(timeout=COMPILING_MS)


def experiments(lab):
    lab.page.get_by_role("link", name="Experiments").click()
    expect(lab.button("Run")).to_be_visible()


def test_thirty_seeds_from_a_bench_and_one_of_them_back_on_it(lab):
    lab.type("Hidden layers", "3")
    lab.press("Repeat over 30 seeds")
    finishes(lab, "30 of 30 runs")
    lab.page.locator(".runs").get_by_text("Seed 7", exact=True).click()
    run = ls.Run(ls.MLP(hidden=(3,)), ls.dataset("moons"), seed=7, test_share=0.2, split_seed=1).advance()
    lab.until(
        lambda: (
            (lab.readout("Epoch"), lab.readout("Error")) == (500, pytest.approx(run.metrics["train_error"], rel=6e-3))
        )
    )
    expect(lab.field("Seed")).to_have_value("7")
    lab.go_to("Evolution")
    lab.press("Repeat over 30 seeds")
    finishes(lab, "30 of 30 runs")
    lab.sees("median best ever")


def test_two_settings_give_a_heat_map_to_click_and_a_table_to_export(lab):
    experiments(lab)
    lab.choose("Setting", "Learning rate")
    lab.type("Learning rate values", "0.1, fast")
    lab.choose("And", "Momentum")
    lab.type("Momentum values", "0; 0,5")
    lab.type("Seeds", "2")
    lab.type("Epochs", "10")
    lab.press("Run")
    lab.sees("Learning rate must be a finite number")
    lab.type("Learning rate values", "0.1, 1")
    lab.press("Run")
    finishes(lab, "8 of 8 runs")
    lab.settle()
    lab.click(0.75, 0.75, panel="heat map")
    lab.sees("learning rate 1, momentum 0.5")
    lab.press("Export ▾")
    with lab.page.expect_download() as download:
        lab.press("Every run")
    rows = list(csv.DictReader(download.value.path().read_text().splitlines()))
    run = ls.Run(
        ls.MLP(learning_rate=1, momentum=0.5, epochs=10), ls.dataset("moons"), seed=2, test_share=0.2, split_seed=1
    )
    assert float(rows[-1]["test_error"]) == run.advance().metrics["test_error"]


def test_cross_validation_pools_its_folds_and_opens_one(lab):
    experiments(lab)
    lab.press("Four networks on the same folds")
    finishes(lab, "20 of 20 runs")
    cells = lab.page.locator("[data-panel=confusion] td")
    lab.until(lambda: sum(map(int, cells.all_text_contents())) == 200)
    lab.page.locator(".runs").get_by_text("Fold 2", exact=True).click()
    lab.sees("160 rows, 2 inputs, 2 classes; 40 more for testing.")


def test_opening_a_fold_of_another_model_leaves_the_plan_as_it_was(lab):
    experiments(lab)
    lab.press("Perceptron", "Cross-validation", "Run")
    finishes(lab, "10 of 10 runs")
    lab.page.locator(".runs").get_by_text("Fold 2", exact=True).click()
    lab.sees("40 more for testing.")
    experiments(lab)
    lab.sees("200 rows")
    expect(lab.button("Multilayer")).to_have_attribute("aria-pressed", "true")


def test_the_bench_plays_during_an_endless_sweep_and_cancel_keeps_the_finished(lab):
    experiments(lab)
    lab.choose("Setting", "Epochs")
    lab.type("Epochs values", "1, 9999999999")
    lab.press("Run")
    lab.until(lambda: lab.page.locator(".runs button").count(), seconds=90)
    lab.go_to("Networks")
    lab.press("Play")
    lab.until(lambda: lab.readout("Epoch") > 5)
    lab.page.get_by_role("link", name="Experiments").click()
    lab.press("Cancel")
    lab.sees("Cancelled after")
    expect(lab.page.locator(".runs button").first).to_be_visible()
