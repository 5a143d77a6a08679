import io
import warnings
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from PIL import Image, ImageSequence
from support import fingerprint, small_run

import learnscope as ls
from learnscope.core import scene as parts
from learnscope.core.scene import Axis, ColorBar, Key, Scene
from learnscope.export.figures import figure_bytes
from learnscope.export.selection import select
from learnscope.export.ticks import ticks
from learnscope.views.panels import offered_views

RED, BLUE = (255, 0, 0), (0, 0, 255)
SPOT = np.array([(9.0, 9.0), (11, 9), (11, 11), (9, 11)]) * (1, 10)  # around (10, 100)
RED_PIXELS = np.full((1, 2, 2, 4), (*RED, 255), np.uint8)


def texts(svg):
    return [element.text for element in ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")]


def pixels(png):
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGB")).astype(int)


@pytest.mark.parametrize(
    "layer",
    [
        parts.Raster(RED_PIXELS[0], (9, 90, 11, 110)),
        parts.Tiles(RED_PIXELS, np.array([(9.0, 90, 11, 110)])),
        parts.Facets(SPOT[None], RED_PIXELS[0, 0, :1]),
        parts.Lines(SPOT, "#ff0000", filled=True),
        parts.Lines(np.array([(9, 100), (11, 100), (np.nan, np.nan), (30, 2)]), "#ff0000", arrows=True),
        parts.Links(np.array([(9.0, 90, 11, 110)]), np.array([4.0]), "#ff0000"),
        parts.Points(np.array([(10, 100), (50, 100), (np.nan, 1)]), "#ff0000", "plus"),
        parts.Labels(np.array([(10, 100), (50, 100)]), ("H", "outside"), "#ff0000"),
    ],
    ids=lambda layer: type(layer).__name__,
)
def test_each_layer_lands_where_its_numbers_say(layer):
    ground = parts.Raster(np.full((1, 1, 4), (*BLUE, 255), np.uint8), (0, 1, 40, 1000))
    scene = Scene("plane", Axis(0, 40), Axis(1, 1000, log=True), layers={"ground": ground, "layer": layer})
    image = pixels(figure_bytes([scene], "png"))
    plot, red = np.argwhere((image == BLUE).all(axis=2)), np.argwhere(image[..., 0] - image[..., 2] > 40)
    assert (red.mean(axis=0) - plot.min(axis=0)) / np.ptp(plot, axis=0) == pytest.approx([1 / 3, 1 / 4], abs=0.012)


def test_all_words_are_there_and_stay_text():
    names = ["$x$", "_a", "<b>&", r"$\frac", "Žluť Ω я", "日本語"]
    scene = Scene("chart", Axis(-0.5, 1.5, "rate", ticks=("slow", "fast")), Axis(1e-4, 1, "error", log=True))
    scene.title, scene.caption, scene.legend = "Title", "Bell\a rings", [Key(name) for name in names]
    scene.color_bar = ColorBar("share", ("#ffffff", "#000000"), "none", "all")
    with warnings.catch_warnings(action="error"):
        files = {format: figure_bytes([scene], format) for format in ("svg", "png", "pdf")}
    axes = ["slow", "fast", "rate", "error", "10⁻⁴", "10⁻³", "0.01", "0.1", "1"]
    assert sorted(texts(files["svg"])) == sorted([*names, *axes, "Title", "Bell  rings", "share", "none", "all"])
    assert files["pdf"].startswith(b"%PDF")


def test_threads_and_the_users_own_style_change_nothing():
    moment = small_run("mlp").moment()
    scenes = (selection := select(moment)).scenes(moment, selection.look)
    alone = figure_bytes(scenes, "svg")
    with matplotlib.rc_context({"text.usetex": True, "font.weight": "bold"}), ThreadPoolExecutor(3) as pool:
        assert set(pool.map(figure_bytes, [scenes] * 3, ["svg"] * 3)) == {alone}
        assert matplotlib.rcParams["text.usetex"]


@pytest.mark.parametrize("name", ["perceptron", "mlp", "rbf", "som", "lvq", "sharing", "demes"])
def test_every_view_is_drawn_without_hints_for_the_pointer(name, tmp_path):
    run = small_run(name).advance(steps=400)
    before = fingerprint(run)
    run.export(tmp_path / "all.svg", [*offered_views(run.moment()), "curve"])
    words = texts((tmp_path / "all.svg").read_bytes())
    assert run.learner.round_name in words
    assert not [word for word in words if word in ("layer", "−") or "Drag" in word or "Click" in word]
    assert fingerprint(run) == before


def test_views_axes_and_window_are_chosen(tmp_path):
    run, path = ls.Run(ls.MLP(), ls.dataset("iris"), seed=1).advance(epochs=3), tmp_path / "iris.svg"
    run.export(path)
    assert {"principal component 1", "boundary", "setosa", "epoch"} <= set(texts(path.read_bytes()))
    run.export(path, "Hidden-Lines", hide="boundary", axes=("petal length (cm)", 2), window=(100, 170, 0, 1))
    words = set(texts(path.read_bytes()))
    assert {"petal length (cm)", "sepal width (cm)", "neuron's line", "160"} <= words
    assert not {"boundary", "epoch"} & words


def test_a_gif_moves_while_its_axes_stand_still(tmp_path):
    ls.Run(ls.MLP(), ls.dataset("moons", size=40), seed=1).advance(epochs=90).export(tmp_path / "a.gif", frames=4)
    with Image.open(tmp_path / "a.gif") as gif:
        frames = np.array([frame.convert("RGB") for frame in ImageSequence.Iterator(gif)])
    assert len(frames) == 4
    moves = (frames != frames[0]).any(axis=(0, 3))
    assert moves.mean() > 0.2
    assert frames[0, :, :60].min() < 100
    assert frames[0, 0, 0].tolist() == [255, 255, 255]
    assert not moves[:, :60].any()


@pytest.mark.parametrize("count", [1.5, 2, 3])
@pytest.mark.parametrize(("low", "high"), [(-4, 92), (11, 29), (0.31, 0.39), (-95, -3)])
def test_an_axis_has_at_least_two_ticks(low, high, count):
    values = [value for value, _ in ticks(Axis(low, high), count)]
    assert 2 <= len(values) <= 5
    assert low <= min(values) < max(values) <= high
