import pytest
from playwright.sync_api import expect

OFF_SCREEN = """() => [...document.querySelectorAll('.middle :is(canvas, button, .block-figure p)')]
    .filter(element => element.checkVisibility({visibilityProperty: true}))
    .filter(element => {
        const box = element.getBoundingClientRect();
        return box.left < 0 || box.top < 0 || box.right > innerWidth || box.bottom > innerHeight;
    }).length"""


def dark_share(lab):
    return (lab.pixels().max(axis=2) < 70).mean()


@pytest.mark.parametrize(("bench", "width", "height"), [("Networks", 1366, 768), ("Evolution", 1920, 1080)])
def test_the_stage_fills_the_screen_and_keys_go_on_working(lab, bench, width, height):
    page, unit = lab.page, "Epoch" if bench == "Networks" else "Generation"
    page.set_viewport_size({"width": width, "height": height})
    lab.go_to(bench)
    lab.press("Present")
    expect(page.get_by_role("complementary")).to_have_count(0)
    expect(page.get_by_role("link")).to_have_count(0)
    page.keyboard.press("Shift+ArrowRight")
    lab.until(lambda: lab.readout(unit) == 1)
    lab.settle()
    assert page.evaluate(OFF_SCREEN) == 0
    assert lab.at(0, 0)[1] - lab.at(0, 1)[1] > 0.7 * height
    assert page.locator(".block-figure p").first.bounding_box()["height"] > height / 20
    page.keyboard.press("Escape")
    expect(page.get_by_role("complementary")).to_have_count(2)


def test_lines_thicken_more_than_the_picture_grows(lab):
    lab.press(*["+ Epoch"] * 2)
    lab.until(lambda: lab.readout("Epoch") == 2)
    lab.settle()
    before = dark_share(lab)
    lab.page.keyboard.press("p")
    lab.settle()
    assert dark_share(lab) > 1.6 * before > 0
    lab.press("Leave (Esc)")
    expect(lab.button("Present")).to_be_visible()
