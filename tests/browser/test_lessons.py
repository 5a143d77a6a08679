import json

import pytest
from driving import COMPILING_MS, Lab, serving
from playwright.sync_api import expect

import learnscope as ls
from learnscope import lessons

TWO_PARTS = r"""+++
title = "Rates <b>and</b> crowds"

[start]
model = "mlp"
data = "moons"
open = ["learning_rate"]
views = ["hidden lines"]

[predict]
question = "Will it learn?"
choices = ["No", "Yes"]
answer = 2

[[goal]]
text = "Get 95 % right."
hint = "Press play."
check = "train_accuracy >= 0.95"

[[goal]]
text = "Try a few seeds."
check = "swept >= 1"

[[goal]]
text = "Breed once."
check = "generation >= 1"
start = { model = "simple", objective = "himmelblau", by_hand = true, settings = { population = 6 } }
+++

The error is $\frac{1}{2} e^2$. <script>document.title = "taken"</script> <img src="missing.png"> ![](missing.png)

## Afterwards

Small steps add up.
"""
OVERFLOWING = """() => [document.documentElement, ...document.querySelectorAll('.top, .bench, .lesson')]
    .filter(element => element.scrollWidth > element.clientWidth + 1 || element.scrollHeight > element.clientHeight + 1)
    .map(element => element.className)"""
DROP = """([name, text]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], name));
    document.dispatchEvent(new DragEvent('drop', {dataTransfer}));
}"""


def column(lab):
    return lab.page.get_by_role("complementary", name="Lesson")


def drop(lab, name, text):
    lab.page.evaluate(DROP, [name, text])


def begin(lab):
    drop(lab, "rates.md", TWO_PARTS)
    expect(column(lab)).to_contain_text("Will it learn?", timeout=COMPILING_MS)
    lab.press("No")
    lab.sees("Get 95 % right.")


def ticks(lab, count):
    expect(lab.page.get_by_role("img", name="Met", exact=True)).to_have_count(count, timeout=COMPILING_MS)


def visit(lab, page):
    lab.page.get_by_role("link", name=page).click()


def downloaded(lab, button, folder):
    with lab.page.expect_download() as download:
        lab.press(button)
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def test_a_lesson_from_its_prediction_to_its_ending(lab, tmp_path):
    begin(lab)
    expect(column(lab).locator("math mfrac")).to_be_visible()
    expect(column(lab)).to_contain_text("Rates <b>and</b> crowds")
    assert column(lab).locator("script, img, b").count() == 0
    assert lab.page.evaluate(OVERFLOWING) == []
    ticks(lab, 0)
    lab.press("Play")
    ticks(lab, 1)
    expect(lab.button("Pause")).to_be_visible()
    handed_in = ls.load(downloaded(lab, "Hand in", tmp_path))
    assert handed_in.epoch > 0
    lab.sees(f"It meets {int(handed_in.metrics['train_accuracy'] >= 0.95)} of 1 marked goal")

    visit(lab, "Experiments")
    lab.type("Seeds", 2)
    lab.type("Epochs", 3)
    lab.press("Run")
    expect(lab.page.get_by_text("2 of 2 runs", exact=True)).to_be_visible(timeout=COMPILING_MS)
    ticks(lab, 1)
    lab.page.locator(".runs button").last.click()
    lab.sees("does not let you put this run on its bench")
    lab.press("Back to the lesson")
    ticks(lab, 2)
    lab.until(lambda: not lab.page.url.endswith("experiments"))
    lab.page.reload()
    ticks(lab, 2)

    lab.press("Go on to part 2")
    expect(lab.button("+ Generation")).to_be_visible(timeout=COMPILING_MS)
    expect(lab.page.get_by_label("Start population")).not_to_be_editable()
    expect(lab.button("Mate")).to_have_count(0)
    lab.settle()
    lab.click(0.5, 0.5)
    lab.sees("does not let you place individuals")
    expect(column(lab)).not_to_contain_text("Small steps add up.")
    lab.press("+ Generation")
    for text in ("Small steps add up.", "You said: No", "In fact: Yes"):
        expect(column(lab)).to_contain_text(text)
    lab.press("Part 1")
    lab.until(lambda: lab.readout("Epoch") == handed_in.epoch)
    lab.press("Start again")
    lab.sees("Predict first")


def test_only_open_controls_change_the_experiment_and_earlier_work_comes_back(lab, tmp_path):
    lab.type("Seed", 77)
    lab.press("+ Epoch")
    lab.until(lambda: lab.readout("Epoch") == 1)
    begin(lab)
    for closed in ("New weights", "Draw", "Draw region", "RBF", "Load file"):
        expect(lab.button(closed)).to_have_count(0)
    expect(lab.page.locator("input[aria-label]:visible")).to_have_count(1)
    expect(lab.page.get_by_role("switch")).to_have_count(0)
    drop(lab, "table.csv", "x,y,d\n0,0,a\n1,1,b\n")
    lab.sees("does not let you change the data")
    drop(lab, "broken.md", "+++\ntitle = \n+++")
    lab.sees("Line 2 of the lesson")
    lab.type("Learning rate", 0.25)
    expect(lab.field("Learning rate")).to_have_value("0.25")
    run, start = ls.load(downloaded(lab, "Hand in", tmp_path)), lessons.parse(TWO_PARTS).start()
    assert run.learner == start.learner.changed(learning_rate=0.25)
    assert run.metrics == start.metrics

    for _ in range(12):  # more attempts than are kept
        lab.press("+ Epoch")
        lab.until(lambda: lab.readout("Epoch") == 1)
        lab.press("Start again", "No")
        lab.until(lambda: lab.readout("Epoch") == 0)
    lab.press("Leave")
    expect(column(lab)).to_have_count(0)
    lab.press("Previous run")
    expect(lab.field("Seed")).to_have_value("77")
    lab.until(lambda: lab.readout("Epoch") == 1)


def test_play_pauses_at_the_planned_end_and_can_go_on(lab):
    drop(lab, "short.md", TWO_PARTS.replace('data = "moons"', 'data = "moons"\nsettings = { epochs = 7 }'))
    lab.press("Yes")
    lab.flat_out()
    lab.press("Play")
    lab.sees("has reached its planned end")
    lab.until(lambda: lab.readout("Epoch") == 7)
    lab.press("Play")
    lab.until(lambda: lab.readout("Epoch") > 7)


def test_the_gallery_has_pictures_and_distrusts_what_the_browser_kept(lab):
    first, second, *_ = lessons.built_in()
    records = {first: json.dumps({"answer": 99, "met": [0, 400, "x", [1]]}), second: "{not json"}
    lab.page.evaluate(
        "all => Object.entries(all).forEach(([k, v]) => localStorage[`learnscope lesson ${k}`] = v)", records
    )
    visit(lab, "Lessons")
    cards = lab.page.locator(".lesson-card")
    expect(cards.locator("canvas")).to_have_count(len(lessons.built_in()), timeout=COMPILING_MS)
    expect(cards.locator(".tick.met")).to_have_count(1)
    cards.first.click()
    lab.sees("Predict first")
    lab.page.locator(".answer").first.click()
    ticks(lab, 1)
    lab.press("Leave")
    expect(lab.button("New weights")).to_be_visible()


def test_a_lesson_and_its_progress_outlast_the_server(context, tmp_path):
    (file := tmp_path / "rates.md").write_text(TWO_PARTS)
    with serving(file, kept_in=tmp_path) as address:
        lab = Lab(context, address)
        lab.press("Yes", "Play")
        ticks(lab, 1)
        lab.press("Pause")
        expect(lab.button("Play")).to_be_visible()
        lab.settle()
        epoch = lab.readout("Epoch")
        lab.page.goto("about:blank")
    with serving(port=address.strip("/").rpartition(":")[2], kept_in=tmp_path):
        lab.page.goto(address, timeout=COMPILING_MS)
        ticks(lab, 1)
        lab.until(lambda: lab.readout("Epoch") == epoch)
        expect(lab.button("New weights")).to_have_count(0)


@pytest.mark.parametrize(("bench", "measurement"), [("Networks", "Epoch"), ("Evolution", "Generation")])
def test_a_lecturer_makes_tries_and_passes_on_a_lesson(lab, context, tmp_path, bench, measurement):
    context.grant_permissions(["clipboard-read", "clipboard-write"])
    lab.go_to(bench)
    lab.press("Make lesson", "Try it")
    lab.sees("Give the lesson a title.")
    lab.type("Title", "One round")
    lab.page.get_by_label("Explanation").fill("Watch $x^2$.")
    expect(lab.page.get_by_label("Preview").locator("msup")).to_be_visible()
    lab.type("Question", "Better?")
    lab.page.get_by_label("Answers").fill("Worse\n*Better")
    lab.choose("Goal 1 measurement", measurement)
    expect(lab.field("Goal 1 value")).to_have_value("0")
    lab.choose("Goal 1 comparison", "exactly")
    lab.press("Save file")
    lab.sees("Goal 1 is met before the student does anything.")
    lab.type("Goal 1 value", 1)
    lab.press("All settings", "Try it", "Better", f"+ {measurement}")
    lab.sees("You were right: Better")
    lab.press("Edit lesson")
    lesson = lessons.parse(downloaded(lab, "Save file", tmp_path).read_bytes())
    assert (lesson.goals[0].check, set(lesson.first_stage.open)) == (
        (f"{measurement.lower()} = 1",),
        {"seed", "settings"},
    )
    lab.press("Copy its link")
    lab.sees("The link is copied.")
    link = lab.page.evaluate("navigator.clipboard.readText()")
    student = context.new_page()
    student.goto(link.replace("/evolution", "/"))
    expect(student.get_by_role("button", name=f"+ {measurement}")).to_be_visible(timeout=COMPILING_MS)
    expect(student.get_by_text("Better?")).to_be_visible()
    student.wait_for_selector("[data-panel=picture] canvas")
    student.goto(link[:-9])
    expect(student.get_by_text("The link is damaged")).to_be_visible(timeout=20_000)
