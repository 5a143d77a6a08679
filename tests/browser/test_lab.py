import numpy as np
from driving import Lab, serving
from playwright.sync_api import expect

import learnscope as ls

ORANGE, BLUE, INK = (0xD5, 0x5E, 0x00), (0x00, 0x72, 0xB2), (0x1B, 0x20, 0x30)


def where(pixels, color):
    """The rows and columns of the pixels that have a colour."""
    return np.argwhere((np.abs(pixels - color) < 12).all(axis=2))


def share_on_own_shade(pixels):
    """Of the samples' pixels, the share that lie where the grid has their class's shade."""
    warm = np.pad(pixels[..., 0] > pixels[..., 2], 9, mode="edge")
    agreeing = []
    for color, is_warm in ((ORANGE, True), (BLUE, False)):
        rows, columns = where(pixels, color).T
        around = np.mean([warm[rows + dy, columns + dx] for dy in (0, 18) for dx in (0, 18)], axis=0)
        agreeing += [*((around > 0.5) == is_warm)]
    return np.mean(agreeing)


def bend(pixels):
    """How far the boundary's pixels stray from a straight line."""
    points = where(pixels, INK)
    return np.sqrt(np.linalg.eigvalsh(np.cov(points.T))[0])


def test_play_bends_the_boundary_around_the_moons(lab):
    assert share_on_own_shade(lab.pixels()) < 0.85
    diagram = lab.pixels("diagram")
    lab.press("Play")
    lab.until(lambda: lab.readout("Error") < 0.004)
    lab.press("Pause")
    assert share_on_own_shade(lab.pixels()) > 0.95
    assert bend(lab.pixels()) > 30
    assert (lab.pixels("diagram") != diagram).mean() > 0.02
    assert len(where(lab.pixels("curve"), (0x00, 0x9E, 0x73))) > 20  # the test error


def test_the_perceptrons_boundary_stays_straight(lab):
    lab.more("Separable")
    lab.press("Perceptron", "Vector", "Play")
    lab.sees("Converged: no mistake")
    lab.sees("linearly separable, with a margin")
    assert share_on_own_shade(lab.pixels()) > 0.95
    assert bend(lab.pixels()) < 2


def test_views_switch_off(lab):
    lab.press("+ Epoch")
    lab.until(lambda: lab.readout("Epoch") == 1 and len(where(lab.pixels(), INK)) > 200)
    lab.press("Boundary", "Grid")
    lab.until(lambda: len(where(lab.pixels(), INK)) == 0 and (lab.pixels() == 255).all(axis=2).mean() > 0.9)


def test_steps_match_python_and_restart_returns_to_the_same_start(lab):
    start = lab.pixels()
    lab.page.keyboard.press("Shift+ArrowRight")
    lab.page.keyboard.press("ArrowRight")
    run = ls.Run(ls.MLP(), ls.dataset("moons"), seed=1, test_share=0.2).advance(epochs=1)
    for card in run.step().phases[0].cards:
        lab.sees(card.title)
    lab.press("Restart")
    lab.until(lambda: np.array_equal(lab.pixels(), start))
    lab.press("New weights")
    lab.until(lambda: (lab.pixels() != start).mean() > 0.1)
    lab.press("Previous run")
    lab.until(lambda: lab.readout("Epoch") == 1)


def test_a_setting_changes_in_mid_run_and_a_bad_one_gets_a_sentence(lab):
    lab.page.keyboard.press("Space")
    lab.until(lambda: lab.readout("Epoch") >= 5)
    lab.type("Momentum", "2")
    lab.sees("Momentum must be a finite number, at least 0 and below 1, not '2'.")
    lab.type("Hidden layers", "5000 5000")
    lab.sees("the limit is 2,000,000")
    lab.type("Learning rate", "0")
    lab.press("Statistics")
    expect(lab.page.get_by_role("row", name="Learning rate 0", exact=True)).to_be_visible()
    assert lab.readout("Epoch") >= 5
    expect(lab.button("Pause")).to_be_visible()


def test_it_learns_a_loaded_file_and_survives_a_bad_one(lab, tmp_path):
    data = ls.dataset("ring", size=120, seed=4)
    rows = [
        f"{100 * x:9.3f} {y:9.4f}  {['<img src=x>', '$b$'][k].replace(' ', '_')}"
        for (x, y), k in zip(data.inputs, data.labels, strict=True)
    ]
    (tmp_path / "own.txt").write_text("   xs   ys   kind\n" + "\n".join(rows))
    (tmp_path / "bad.csv").write_text("a,b,c\n1,2,x\n3,<b>4</b>,y\n5,6,x\n")
    lab.load(tmp_path / "own.txt")
    lab.sees("own.txt: 120 rows, 2 inputs, 2 classes.")
    lab.press("Play")
    lab.until(lambda: lab.readout("Error") < 0.003)
    lab.load(tmp_path / "bad.csv")
    lab.sees("On line 3, '<b>4</b>' in 'b' is not a plain number")
    lab.press("Pause", "Statistics")
    lab.sees("<img_src=x>")
    assert share_on_own_shade(lab.pixels()) > 0.95


def test_a_diverging_run_stops_and_says_what_to_try(lab):
    lab.more("Sine")
    lab.type("Hidden layers", "none")
    expect(lab.field("Learning rate")).not_to_have_value("0.01")
    lab.type("Learning rate", "3")
    expect(lab.field("Learning rate")).to_have_value("3")
    lab.press("Statistics", "Play")
    lab.sees("restart with a smaller learning rate")
    expect(lab.button("Play")).to_be_visible()
    assert np.isfinite(lab.readout("Error"))
    assert "nan" not in lab.page.inner_text("body").lower()


def test_a_population_gathers_in_a_minimum(lab):
    def scatter():
        points = where(lab.pixels(), INK)
        return np.median(np.hypot(*(points - np.median(points, axis=0)).T))

    lab.go_to("Evolution")
    lab.until(lambda: lab.readout("Generation") == 0)
    assert scatter() > 100
    lab.flat_out()
    lab.press("Play")
    lab.until(lambda: lab.readout("Best ever") < 1e-9)
    lab.press("Pause")
    assert scatter() < 40


def test_a_typed_formula(lab):
    lab.go_to("Evolution")
    lab.type("Formula", "2x")
    lab.sees("a product needs its sign")
    lab.type("Formula", "(x - 1)^2 + 7")
    lab.until(lambda: 7 <= lab.readout("Best ever") < 7.1)
    lab.type("Bounds", "2, 3")
    lab.until(lambda: 8 <= lab.readout("Best ever") < 8.2)


def test_each_tab_has_its_own_run_and_keeps_it_over_a_reload(lab, context, address):
    lab.press("+ Epoch", "+ Epoch")
    lab.until(lambda: lab.readout("Epoch") == 2)
    other = Lab(context, address)
    other.press("+ Epoch")
    other.until(lambda: other.readout("Epoch") == 1)
    lab.page.reload()
    lab.until(lambda: lab.readout("Epoch") == 2)
    lab.go_to("Evolution")
    lab.go_to("Networks")
    lab.until(lambda: lab.readout("Epoch") == 2)


def test_everything_fits_a_small_laptop(lab):
    overflowing = """[document.documentElement, ...document.querySelectorAll('.card, .side')]
        .filter(e => e.scrollHeight > e.clientHeight || e.scrollWidth > e.clientWidth).map(e => e.className)"""
    for bench in ("Evolution", "Networks"):
        lab.go_to(bench)
        assert lab.page.evaluate(overflowing) == []


def test_the_lab_opens_on_a_file(context, tmp_path):
    (tmp_path / "gate.csv").write_text("0,0,0\n0,1,1\n1,0,1\n1,1,1\n")
    with serving(tmp_path / "gate.csv") as address:
        lab = Lab(context, address)
        lab.sees("gate.csv: 4 rows")
        expect(lab.field("Test share")).to_have_value("0")
