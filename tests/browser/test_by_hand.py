"""The textbooks' worked examples, entered and followed as a student would."""

import numpy as np
from playwright.sync_api import expect


def by_hand(lab):
    lab.page.get_by_role("switch", name="By hand").click()
    expect(lab.button("Copy")).to_be_visible()


def write(lab, label, text):
    lab.page.get_by_label(label, exact=True).fill(text)
    lab.page.get_by_label(label, exact=True).blur()
    lab.settle()


def copied(lab, steps):
    """The table's columns, through the clipboard."""
    lab.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    expect(lab.page.locator("[data-panel=steps] tr")).to_have_count(1 + steps)
    lab.page.locator(".step-table button").click()
    rows = [line.split("\t") for line in lab.page.evaluate("navigator.clipboard.readText()").splitlines()]
    return {heading: column for heading, *column in zip(*rows, strict=True)}


def weights_in(table):
    return np.array([table[name] for name in ("w₀", "w₁", "w₂")], float).T


def test_the_perceptron_learns_and_as_on_paper(lab):
    lab.press("Perceptron")
    by_hand(lab)
    write(lab, "Samples", "0 0 0\n0 1 0\n1 0 0\n1 1 1")
    write(lab, "Start weights", "−0,25  0,5")
    lab.sees("Each line needs 3 numbers, the bias first")
    write(lab, "Start weights", "(−0.25, 0.5, −0.5)")
    lab.type("Learning rate", "0.5")
    lab.press("Play")
    lab.sees("Converged")
    by_epoch = [(-0.25, 0.5, 0), (-0.25, 0.5, 0.5), (-0.25, 1, 0.5), (-0.75, 1, 0.5), (-0.75, 1, 1), (-1.25, 1, 0.5)]
    table = copied(lab, 28)
    assert np.array_equal(weights_in(table)[3::4], [*by_epoch, by_epoch[-1]])
    assert table["y"][-4:] == table["d"][-4:] == ["0", "0", "0", "1"]


def test_two_steps_of_backpropagation_with_momentum(lab):
    by_hand(lab)
    expect(lab.field("Momentum")).to_have_value("0")
    write(lab, "Samples", "1, 0.5, 1")
    lab.type("Hidden layers", "2")
    lab.settle()
    write(lab, "Start weights", "0.1 0.4 -0.3\n-0.2 0.2 0.5\n0.05 0.6 -0.7")
    lab.press("More settings")
    lab.choose("Output", "Sigmoid")
    lab.type("Learning rate", "0.5")
    lab.type("Momentum", "0.9")
    lab.press("+ Sample", "+ Sample")
    table = copied(lab, 2)
    assert abs(float(table["y"][0]) - 0.5021117366) < 1e-9
    after = [(0.112234923, 0.636508100, -0.665012989), (0.226829159, 0.704020009, -0.600939187)]
    np.testing.assert_allclose(weights_in(table), after, atol=1e-9)


def test_goldbergs_generation(lab):
    lab.go_to("Evolution")
    lab.type("Formula", "x^2")
    lab.type("Bounds", "0, 31")
    lab.press("Max")
    lab.choose("Selection", "Roulette")
    by_hand(lab)
    write(lab, "Start population", "01101\n11000\n01000\n10011")
    lab.type("Parents", "1 9")
    lab.sees("4 members")
    for parents, cut in (("1 and 2", "4"), ("2, 4", "2")):
        for label, text in {"Parents": parents, "Cut after": cut, "Mutate child 1": "none"}.items():
            lab.field(label).fill(text)
        lab.press("Mate")
        lab.settle()
    lab.press("Population")
    members = lab.page.locator("[data-panel=population] tr")
    expect(members).to_contain_text(["bits", "0110012144", "1100125625", "1101127729", "1000016256"])
    lab.press("Start")
    expect(members).to_contain_text(["bits", "1690.144", "5760.492", "640.0547", "3610.309"])
