"""The other networks, and building by hand."""

import numpy as np
import pytest
from playwright.sync_api import expect

# On a truth table the picture runs from −0.3 to 1.3.
LOW, HIGH = 0.3 / 1.6, 1.3 / 1.6


def is_blue(lab, across, up):
    pixels = lab.pixels()
    red, _, blue = pixels[round((1 - up) * pixels.shape[0]), round(across * pixels.shape[1])]
    return blue > red


def draw(lab, tool, corners):
    lab.press(tool)
    lab.sees("Click the corners")
    for corner in [*corners, corners[0]]:
        lab.settle()
        lab.click(*corner)
    expect(lab.button(tool)).to_have_attribute("aria-pressed", "false")
    lab.settle()


def weight(lab, name):
    return float(lab.field(name).input_value())


@pytest.mark.parametrize("model", ["Perceptron", "Multilayer", "RBF", "Kohonen", "Map", "LVQ"])
def test_every_view_changes_the_page(lab, model):
    lab.press(model)
    lab.type("Noise", "0.5")
    expect(lab.field("Noise")).to_have_value("0.5")
    lab.flat_out()
    lab.press("Play")
    lab.until(lambda: lab.readout("Epoch") >= 100, seconds=90)
    if lab.button("Pause").is_visible() and model not in ("Kohonen", "Map", "LVQ"):
        lab.press("Pause")
    lab.settle()
    for view in lab.page.locator(".views button").all_inner_texts():
        if view != "Network" and (view, model) != ("Margin", "Perceptron"):
            lab.switches(view)


def test_polygons_build_a_network_that_the_steepness_softens(lab):
    lab.more("Ring and core")
    draw(lab, "Draw region", [(0.3, 0.3), (0.7, 0.3), (0.7, 0.7), (0.3, 0.7)])
    expect(lab.field("Hidden layers")).to_have_value("4, 1")
    assert lab.readout("Test accuracy") > 90
    draw(lab, "Draw region", [(0.02, 0.02), (0.2, 0.02), (0.06, 0.06), (0.02, 0.2)])
    draw(lab, "Hole", [(0.62, 0.62), (0.9, 0.62), (0.62, 0.9)])
    assert [is_blue(lab, *place) for place in ((0.33, 0.67), (0.04, 0.04), (0.12, 0.12), (0.67, 0.67))] == [1, 1, 0, 0]
    lab.type("Steepness", "5")
    lab.sees("Sigmoid")
    lab.settle()
    error = lab.readout("Error")
    lab.type("Learning rate", "0.003")
    lab.press("Play")
    lab.until(lambda: lab.readout("Error") < error / 2)


def test_typed_weights_and_a_dragged_line(lab):
    lab.more("AND")
    lab.press("Perceptron", "Weights", "Output layer")
    for name, value in {"w₀": "-0,5", "w₁": "1", "w₂": "0"}.items():
        lab.type(name, value)
    lab.until(lambda: lab.readout("Accuracy") == 75)
    lab.press("Hidden lines")
    lab.settle()
    lab.drag(lab.at(0.5, 0.5), lab.at(HIGH, 0.5))
    lab.until(lambda: weight(lab, "w₀") == pytest.approx(-1, abs=0.02))
    lab.settle()
    lab.drag(lab.at(HIGH + 0.075, 0.5), lab.at(HIGH + 0.1, 0.6))
    lab.until(lambda: weight(lab, "w₁") == pytest.approx(weight(lab, "w₂"), abs=0.05))
    lab.until(lambda: lab.readout("Accuracy") == 100)
    lab.press("+ Epoch", "Restart")
    lab.until(lambda: lab.readout("Epoch") == 0 and lab.readout("Accuracy") == 100)


def test_neurons_and_layers_are_added_and_removed_in_the_diagram(lab):
    lab.settle()
    lab.click(0.96, 0.965, panel="diagram")
    expect(lab.field("Hidden layers")).to_have_value("8, 5, 5")
    lab.settle()
    lab.click(0.5, 0.49, panel="diagram")
    lab.sees("Hidden layer 2, unit")
    lab.press("Remove")
    expect(lab.field("Hidden layers")).to_have_value("8, 4, 5")


def test_a_center_is_dragged_and_read_off(lab):
    lab.more("XOR")
    lab.press("RBF")
    lab.choose("Centres", "Random")
    lab.settle()
    lab.drag(lab.at(LOW, LOW), lab.at(0.5, LOW))
    lab.settle()
    lab.page.mouse.move(*lab.at(0.5, LOW + 0.002))
    expect(lab.page.locator(".tip")).to_contain_text("Width b = 0.7")


def test_hovering_zooming_and_panning(lab):
    def read_off():
        lab.settle()
        lab.page.mouse.move(*lab.at(0.4, 0.4))
        lab.page.mouse.move(*lab.at(0.75, 0.5))
        lab.settle()
        text = lab.page.locator(".tip p").first.inner_text()
        return np.array(text.strip("()").replace("−", "-").split(", "), float)

    lab.more("XOR")
    lab.settle()
    lab.page.mouse.move(*lab.at(LOW, HIGH))
    lab.sees("Training sample 2: (0, 1)")
    np.testing.assert_allclose(read_off(), [0.9, 0.5], atol=0.01)
    lab.page.mouse.move(*lab.at(0.5, 0.5))
    lab.page.mouse.wheel(0, -100)
    np.testing.assert_allclose(read_off(), [0.5 + 0.4 * np.exp(-0.2), 0.5], atol=0.01)
    lab.drag(lab.at(0.5, 0.5), lab.at(0.75, 0.5))
    np.testing.assert_allclose(read_off(), [0.5, 0.5], atol=0.01)
    lab.press("All")
    np.testing.assert_allclose(read_off(), [0.9, 0.5], atol=0.01)


def test_a_trained_network_keeps_its_weights_on_data_that_fit(lab):
    lab.press("+ Epoch", "Weights")
    lab.until(lambda: lab.readout("Epoch") == 1)
    lab.settle()
    weights = lab.page.locator("[data-panel=weights]").inner_text()
    lab.more("Spirals")
    lab.sees("has kept its weights")
    lab.settle()
    assert lab.page.locator("[data-panel=weights]").inner_text() == weights
    lab.more("Blobs")
    expect(lab.page.get_by_text("has kept its weights")).to_be_hidden()


def test_a_trained_map_goes_on_as_lvq(lab):
    lab.press("Map")
    lab.flat_out()
    lab.press("Play")
    lab.until(lambda: lab.readout("Epoch") == 100, seconds=90)
    lab.press("Go on as LVQ")
    expect(lab.page.locator(".block-phases .present")).to_have_text("2 Label", timeout=60_000)
    lab.sees("Samples won, by class")
    labelled = lab.readout("Error")
    assert lab.readout("Test accuracy") > 90
    lab.press("+ Epoch")
    lab.choose("Variant", "OLVQ1")
    lab.until(lambda: (lab.readout("Epoch"), lab.readout("Error")) == (0, labelled))


def test_the_steps_of_a_drawn_network_go_with_its_weights(lab):
    draw(lab, "Draw region", [(0.3, 0.3), (0.7, 0.3), (0.5, 0.7)])
    lab.type("Noise", "0.2")
    lab.sees("has kept its weights")
    expect(lab.button("Erase")).to_be_visible()
    lab.more("Blobs")
    lab.sees("Sigmoid")
    expect(lab.field("Steepness")).to_have_value("1")


def test_a_file_whose_last_column_cannot_be_the_target_can_be_mended(lab, tmp_path):
    (tmp_path / "named.csv").write_text(
        "kind,a,b,name\n" + "".join(f"{i % 2},{i}.5,{i % 7}.5,n{i}\n" for i in range(150))
    )
    lab.load(tmp_path / "named.csv")
    lab.sees("150 classes, and the limit is 100")
    lab.choose("Ignore", "name")
    lab.page.keyboard.press("Escape")
    lab.choose("Target", "kind")
    lab.sees("named.csv: 150 rows, 2 inputs, 2 classes.")
    lab.sees("scaled (standard)")


def test_the_previous_run_and_the_present_one_both_survive(lab):
    lab.press("+ Epoch", "New weights", "+ Epoch", "+ Epoch")
    for epochs in (2, 1, 2):
        lab.until(lambda epochs=epochs: lab.readout("Epoch") == epochs)
        lab.press("Previous run")
