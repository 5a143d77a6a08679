import os
from urllib.parse import urlsplit

import pytest
from driving import Lab, serving
from PIL import Image
from playwright.sync_api import expect
from proxying import proxy

import learnscope as ls

TABS = 5
TABLE = "height,width,kind\n" + "".join(f"{k},{k * k % 7},{'ash' if k % 2 else 'elm'}\n" for k in range(30))
HIDE = """hidden => {
    Object.defineProperty(document, 'hidden', { value: hidden, configurable: true });
    document.dispatchEvent(new Event('visibilitychange'));
}"""


@pytest.fixture(scope="module")
def link(tmp_path_factory):
    """The server must leave no file, in the state folder or among the temporary ones."""
    folder = tmp_path_factory.mktemp("class")
    with serving("--classroom", "--tabs", TABS, env=os.environ | {"TMPDIR": str(folder)}, kept_in=folder) as link:
        yield link
    assert list(folder.iterdir()) == []


@pytest.fixture
def classmate(browser):
    with browser.new_context(viewport={"width": 1366, "height": 768}) as context:
        yield context


def downloaded(lab, press):
    with lab.page.expect_download(timeout=90_000) as download:
        press()
    return download.value.path()


def test_a_lesson_behind_a_proxy(link, context, classmate, tmp_path):
    with proxy(urlsplit(link).port, "/ai/lab") as home:
        invitation = f"{home}?{urlsplit(link).query}"
        context.grant_permissions(["clipboard-read"])
        context.add_init_script(
            "window.board = navigator.clipboard; delete Navigator.prototype.clipboard"
        )  # as on HTTP
        lab = Lab(context, invitation)
        assert lab.page.url == home
        assert [cookie["path"] for cookie in context.cookies()] == ["/ai/lab"]
        (tmp_path / "trees.csv").write_text(TABLE)
        lab.load(tmp_path / "trees.csv")
        lab.sees("trees.csv")
        lab.press("+ Epoch")
        lab.until(lambda: lab.readout("Epoch") == 1)
        saved = ls.load(downloaded(lab, lambda: lab.press("Save")))
        assert (saved.epoch, list(saved.problem.train.classes)) == (1, ["ash", "elm"])
        assert Image.open(downloaded(lab, lambda: lab.press("Export ▾", "Picture: PNG"))).format == "PNG"

        lab.go_to("Evolution")
        expect(lab.page).to_have_url(f"{home}evolution")
        lab.press("+ 10")
        lab.until(lambda: lab.readout("Generation") == 10)
        lab.page.reload()
        lab.until(lambda: lab.readout("Generation") == 10)
        lab.press("Copy link", "Copy")
        copied = lab.page.evaluate("board.readText()")
        assert copied.startswith(f"{home}evolution#run=")
        assert urlsplit(link).query.removeprefix("token=") not in copied
        assert lab.problems == []

        visitor = classmate.new_page()
        assert visitor.goto(copied).status == 403
        expect(visitor.get_by_text("Open the link that your lecturer gave you")).to_be_visible()
        other = Lab(classmate, invitation)
        other.page.goto(copied)
        other.until(lambda: other.readout("Generation") == 10)


def test_the_same_tab_name_gives_nobody_anothers_work(link, context, classmate):
    for browser in (context, classmate):
        browser.add_init_script(
            "sessionStorage.__nicegui_tab_id = 'same'; sessionStorage.__nicegui_tab_closed = 'true'"
        )
    first = Lab(context, link)
    first.press("+ Epoch")
    first.until(lambda: first.readout("Epoch") == 1)
    for browser, epoch in ((classmate, 0), (context, 1)):
        lab = Lab(browser, link)
        lab.until(lambda lab=lab: lab.readout("Epoch") >= 0)
        assert lab.readout("Epoch") == epoch
    lab.press("+ Epoch")  # as after a lost connection, two pages now follow one tab, and neither may miss a change
    lab.until(lambda: (first.readout("Epoch"), lab.readout("Epoch")) == (2, 2), seconds=10)


def test_a_hidden_tab_rests_and_then_goes_on(link, context):
    lab = Lab(context, link)
    lab.press("Play")
    lab.until(lambda: lab.readout("Epoch") > 1)
    lab.page.evaluate(HIDE, True)
    lab.page.wait_for_timeout(700)
    epoch = lab.readout("Epoch")
    lab.page.wait_for_timeout(700)
    assert lab.readout("Epoch") == epoch
    lab.page.evaluate(HIDE, False)
    lab.until(lambda: lab.readout("Epoch") > epoch)


def test_sizes_are_capped_with_a_message(link, context):
    lab = Lab(context, link)
    lab.type("Hidden layers", "1000, 1000")
    lab.sees("the limit is 300,000 on a class's server")
    lab.page.get_by_role("link", name="Experiments").click()
    lab.type("Seeds", 601)
    lab.press("Run")
    lab.sees("the limit is 600 on a class's server")


def test_tabs_are_capped_for_a_student_and_for_the_class(link, context, classmate):
    def refused(browser, message):
        (page := browser.new_page()).goto(link)
        expect(page.get_by_role("alert")).to_contain_text(message, timeout=20_000)
        return page

    own = [Lab(context, link) for _ in range(4)]
    refused(context, "You have 4 tabs of the lab open")
    Lab(classmate, link)
    waiting = refused(classmate, f"The lab is full: its limit is {TABS} tabs")
    own[0].page.close()
    waiting.reload()
    waiting.wait_for_selector("[data-panel=picture] canvas")
