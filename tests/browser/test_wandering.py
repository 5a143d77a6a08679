"""A seeded random walk over the controls. STEPS and SEED make a longer or another one."""

import os
import random
from contextlib import suppress

from driving import COMPILING_MS, Lab, serving
from playwright.sync_api import Error

STEPS, SEED = int(os.environ.get("STEPS", "120")), int(os.environ.get("SEED", "1"))
CURVE = "[data-panel=curve] canvas"
TYPED = ("0", "1", "2", "7", "0.5", "-1", "3, 3", "1e9", "x", "")
KEYS = ("Space", "Space", "ArrowLeft", "ArrowRight", "Shift+ArrowLeft", "Shift+ArrowRight", "Home", "End", "Escape")
SPARED = (
    "Open",
    "Load file",
    "Test file",
    "Copy link",
    "Copy",
    "Export ▾",
    "Repeat over 30 seeds",
)  # they leave the page


class Wanderer:
    def __init__(self, lab, table):
        self.lab, self.page, self.chance, self.files = lab, lab.page, random.Random(SEED), [table]
        self.page.on(
            "download", lambda file: file.suggested_filename.endswith(".learnscope") and self.files.append(file)
        )

    def any_of(self, selector):
        found = self.page.locator(f"{selector} >> visible=true")
        return found.nth(self.chance.randrange(max(1, found.count())))

    def press(self):
        button = self.any_of(":is(.bench, .top) button, .bench [role=switch]")
        if button.text_content().strip() not in SPARED:
            button.click()
            self.pick()

    def pick(self):
        self.page.wait_for_timeout(60)
        if self.page.locator(".q-menu .q-item").count():
            self.any_of(".q-menu .q-item").click()
        if self.page.locator(".q-menu, .q-dialog").count():
            self.page.keyboard.press("Escape")

    def choose(self):
        self.any_of(".q-select").click()
        self.pick()

    def type(self):
        field = self.any_of(".q-input :is(input, textarea)")
        field.fill(self.chance.choice(TYPED))
        field.blur()

    def key(self):
        self.page.keyboard.press(self.chance.choice(KEYS))

    def drag(self):
        box = self.any_of(":is(.middle, [data-panel=diagram]) canvas, .q-slider").bounding_box()
        if box is None:
            raise Error("It has gone since it was found.")
        ends = [
            (box["x"] + self.chance.random() * box["width"], box["y"] + self.chance.random() * box["height"])
            for _ in "ab"
        ]
        self.lab.drag(ends[0], self.chance.choice(ends))

    def load(self):
        file = self.chance.choice(self.files)
        self.page.locator(".takes-drops input").last.set_input_files(file.path() if hasattr(file, "path") else file)

    def leave(self):
        if self.chance.random() < 0.4:
            self.page.reload(timeout=30_000)
        else:
            self.page.get_by_role("link", name=self.chance.choice(("Networks", "Networks", "Evolution"))).click()
        self.page.wait_for_selector(CURVE, timeout=COMPILING_MS)


def test_a_random_walk_ends_without_an_error(context, tmp_path):
    (table := tmp_path / "table.csv").write_text(
        "a;b;c;kind\n" + "".join(f"{i};{i * i % 7};{i % 3},5;{'xyz'[i % 3]}\n" for i in range(40))
    )
    with serving() as address:  # which checks that the server has logged nothing
        wanderer = Wanderer(lab := Lab(context, address), table)
        lab.page.set_default_timeout(700)
        moves, done = {"press": 12, "key": 5, "drag": 4, "choose": 2, "type": 2, "load": 0.7, "leave": 0.7}, 0
        for move in wanderer.chance.choices(list(moves), list(moves.values()), k=STEPS):
            with suppress(Error):  # the control has gone, or is covered
                getattr(wanderer, move)()
                done += 1
        lab.page.set_default_timeout(30_000)
        lab.page.reload()
        lab.page.wait_for_selector(CURVE)
        lab.page.close()
    assert done > 0.8 * STEPS
    assert lab.problems == []
