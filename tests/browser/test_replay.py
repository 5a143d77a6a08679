"""A replay, opened from a file with the network off."""

import pytest
from playwright.sync_api import expect

import learnscope as ls
from learnscope.export.replay import replay_html
from learnscope.views.look import Look
from learnscope.views.panels import first_views

PAINTED = "() => new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"


@pytest.fixture
def replay(context, tmp_path):
    context.set_offline(True)
    problems = []

    def opened(run, frames):
        page, path = context.new_page(), tmp_path / "replay.html"
        path.write_text(replay_html(run, Look(first_views(run.moment())), frames), encoding="utf-8")
        page.on("console", lambda line: problems.append(line.text))
        page.on("pageerror", lambda error: problems.append(error.stack))
        page.on("request", lambda request: request.url == path.as_uri() or problems.append(request.url))
        page.goto(path.as_uri())
        page.wait_for_selector("[data-panel=picture] canvas")
        return page

    yield opened
    assert problems == []


def moons():
    return ls.Run(ls.MLP(hidden=(6,)), ls.dataset("moons"), seed=1)


def canvas(page, panel="picture"):
    return page.locator(f"[data-panel={panel}] canvas")


def seen(page, frame):
    page.get_by_role("slider").fill(str(frame))
    page.evaluate(PAINTED)
    pixels = canvas(page).evaluate("canvas => canvas.toDataURL()")
    return page.locator(".block-figure p").all_inner_texts(), pixels


def test_frames_are_the_runs_moments_in_any_order(replay):
    run = moons().advance(epochs=64)
    page, pictures = replay(run, 5), {}
    assert run.epoch == 64
    for frame in (2, 4, 0, 3, 1):
        (epoch, error, _), pictures[frame] = seen(page, frame)
        twin = moons().advance(epochs=(0, 4, 16, 36, 64)[frame])
        assert (int(epoch), float(error)) == (twin.epoch, pytest.approx(twin.metrics["train_error"], rel=0.01))
    assert len(set(pictures.values())) == 5
    # A replay of another length has the same picture of the same moment.
    assert (seen(replay(moons().advance(epochs=144), 4), 1)[1] == pictures[2]) is True


def test_play_keys_curve_and_theme(replay):
    run = ls.Run(ls.Crowding(generations=20), ls.objective("himmelblau"), seed=1).advance()
    page = replay(run, 9)
    slider = page.get_by_role("slider")
    for key, frame in (("ArrowLeft", "7"), ("Home", "0"), ("ArrowRight", "1"), ("Space", "8")):
        page.keyboard.press(key)
        expect(slider).to_have_value(frame)
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    canvas(page, "curve").click(position={"x": 49, "y": 30})
    expect(slider).to_have_value("0")
    page.get_by_role("button", name="Light or dark").click()
    assert canvas(page).evaluate("c => c.getContext('2d').getImageData(0, 0, 1, 1).data[0]") < 50


def test_names_stay_text(replay):
    names = ["</script><script>console.log(1)</script>", "<!-- $x$ {film} <b>"]
    page = replay(ls.Run(ls.Perceptron(), ls.Dataset([[0, 0], [1, 1]], names), seed=1), 200)
    page.evaluate("() => { window.texts = []; CanvasRenderingContext2D.prototype.fillText = t => texts.push(t) }")
    page.get_by_role("button", name="Light or dark").click()
    assert {"</scr", "<!-- "} <= {text[:5] for text in page.evaluate("texts")}
    assert page.locator("b").count() == 0


@pytest.mark.parametrize("frames", [1, 201, 2.5])
def test_a_bad_number_of_frames_is_refused(frames):
    with pytest.raises(ls.InputError, match="frames"):
        replay_html(moons(), Look(), frames)
