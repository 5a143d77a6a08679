"""Following a network's step in the lab."""

from playwright.sync_api import expect

import learnscope as ls
from learnscope.core.numbers import show
from learnscope.views.diagram import diagram
from learnscope.views.look import Look


def click_in_diagram(lab, run, *selection):
    """Click where the diagram of an equal run offers this neuron or weight, nearest the neuron."""
    lab.settle()
    width, height = lab.page.locator('[data-panel="diagram"] canvas').evaluate(
        "canvas => [canvas.framing.plot.width, canvas.framing.plot.height]"
    )
    scene = diagram(run.moment(), Look(width=width, height=height))
    places = [p for spots in scene.spots for k, p in enumerate(spots.points) if spots.click(k).values == selection]
    across, up = places[len(places) // 4]
    lab.click(across / width, up / height, panel="diagram")


def shows_result(lab, number):
    expect(lab.page.locator(".step-card.key")).to_contain_text(show(number))


def test_a_clicked_neuron_and_link_are_followed_through_the_phases(lab):
    run = ls.Run(ls.MLP(), ls.dataset("moons"), seed=1, test_share=0.2)
    step = run.step()
    lab.press("+ Sample")
    shows_result(lab, step.y[2][0])
    click_in_diagram(lab, run, 0, 2)
    lab.sees("Potential of neuron 3 in hidden layer 1")
    shows_result(lab, step.y[0][2])
    lab.press("2 Backward")
    shows_result(lab, step.delta[0][2])
    lab.press("3 Update")
    click_in_diagram(lab, run, 2, 0, 5)
    lab.sees("Change of weight w₅ of the output neuron")
    shows_result(lab, step.changes[2][0, 5])
    lab.press("Show the code")
    lab.sees("def hidden_deltas(")


def test_every_networks_phases_fit_in_a_row_and_their_cards_in_the_window(lab):
    chips, cards = lab.page.locator(".step-phases button"), lab.page.locator(".step-card")
    for model, first in {"Perceptron": "Output", "RBF": "Distances", "Map": "Winner", "Kohonen": "Distances"}.items():
        lab.press(model)
        expect(cards).to_have_count(0)
        lab.press("+ Sample")
        expect(chips.first).to_have_text(f"1 {first}")
        assert chips.first.bounding_box()["y"] == chips.last.bounding_box()["y"]
        for chip in chips.all():
            shown, was_chosen = cards.all_inner_texts(), chip.get_attribute("aria-pressed") == "true"
            chip.click()
            lab.until(lambda shown=shown, stays=was_chosen: stays or cards.all_inner_texts() not in ([], shown))
            expect(cards.last).to_be_in_viewport(ratio=0.9)
