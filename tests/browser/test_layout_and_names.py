"""Things are where one looks for them, and go by the names that the page gives them."""

import math

import pytest
from driving import Lab
from playwright.sync_api import expect

import learnscope as ls


@pytest.mark.parametrize("width", [820, 1024, 1180])
def test_the_header_holds_its_buttons_on_a_tablet(browser, address, width):
    with browser.new_context(viewport={"width": width, "height": 1180}, has_touch=True) as context:
        lab = Lab(context, address)
        lab.press("+ Epoch", "Spirals")
        lab.sees("Previous run")
        top = lab.page.locator(".top").bounding_box()
        buttons = lab.page.locator(".top button >> visible=true")
        for box in buttons.evaluate_all("all => all.map(button => button.getBoundingClientRect().toJSON())"):
            assert 0 <= box["y"] - top["y"] <= top["height"] - box["height"]
            assert box["x"] + box["width"] <= width


def test_the_editor_opens_in_sight(lab):
    lab.press("+ Sample")
    lab.sees("Show the code")
    lab.settle()
    lab.click(0.5, 0.5, panel="diagram")
    expect(lab.page.locator(".editor")).to_be_in_viewport(ratio=1)


def test_bounds_may_be_multiples_of_pi(lab):
    lab.go_to("Evolution")
    lab.type("Bounds", "-pi / 2, 2pi")
    expect(lab.field("Bounds")).to_have_value("-1.57079632679, 6.28318530718")
    with lab.page.expect_download() as download:
        lab.press("Save")
    assert ls.load(download.value.path()).problem.high.tolist() == [2 * math.pi] * 2
    lab.type("Bounds", "0, x")
    lab.sees("'x' is not a number.")


def test_an_experiment_calls_a_setting_by_its_label(lab):
    lab.page.get_by_role("link", name="Experiments").click()
    lab.choose("Setting", "Learning rate")
    lab.type("Learning rate values", "0.1, learning_rate")
    lab.press("Run")
    expect(lab.page.locator(".error:not(:empty)")).to_contain_text("Learning rate must be")
    expect(lab.page.locator(".error:not(:empty)")).to_contain_text("not 'learning_rate'")
