"""Starts the lab and drives it in Chromium, for the browser tests and the benchmarks."""

import io
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PIL import Image
from playwright.sync_api import expect

COMPILING_MS = 90_000
UNWANTED_FEATURES = (
    # The address bar's own pages, which cost each new window as much time as the lab does.
    *("WebUIOmniboxPopup", "WebUIOmniboxAimPopup"),
    # This list replaces Playwright's, so it names again what would reach the network or disturb a test.
    *("AimEnabled", "LensOverlay", "MediaRouter", "NetworkTimeServiceQuerying", "OptimizationHints"),
    *("PreconnectToSearch", "DestroyProfileOnBrowserClose", "HttpsUpgrades", "PaintHolding"),
)


def find_browser():
    return next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


def launch(playwright):
    flags = ["--disable-component-update", f"--disable-features={','.join(UNWANTED_FEATURES)}"]
    return playwright.chromium.launch(executable_path=find_browser(), args=flags)


@contextmanager
def serving(*arguments, env=None, port=0, kept_in=None):
    """Yields the lab's address. It must stop cleanly on Ctrl-C, without a complaint or a file left behind."""
    with (
        tempfile.TemporaryDirectory() as folder,
        tempfile.TemporaryDirectory() as state,
        tempfile.TemporaryFile("w+") as log,
    ):
        env = {**(env or os.environ), "XDG_STATE_HOME": str(kept_in or state)}
        command = [sys.executable, "-m", "learnscope", *map(str, arguments), "--no-browser", "--port", str(port)]
        with subprocess.Popen(
            command, cwd=folder, env=env, stdout=subprocess.PIPE, stderr=log, text=True, preexec_fn=_heed_ctrl_c
        ) as server:
            try:
                yield re.search(r"http://\S+", server.stdout.readline())[0]
                server.send_signal(signal.SIGINT)
                server.wait(20)
            finally:
                server.kill()
                log.seek(0)
                complaints = log.read()
                print(complaints, file=sys.stderr, end="")
        assert (server.returncode, complaints, list(Path(folder).iterdir())) == (0, "", [])


def _heed_ctrl_c():
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # a background shell hands it down as ignored


class Lab:
    """One tab. `problems` collects console errors and requests to other hosts."""

    def __init__(self, context, address):
        self.page, self.problems = context.new_page(), []
        home = address.removeprefix("http").partition("?")[0]

        def check(request):
            if not re.match(rf"(http|ws){re.escape(home)}|data:|blob:", request.url):
                self.problems.append(request.url)

        self.page.on("console", lambda line: line.type in ("error", "warning") and self.problems.append(line.text))
        self.page.on("pageerror", lambda error: self.problems.append(error.stack))
        self.page.on("request", check)
        self.page.on("websocket", check)
        self.page.goto(address, timeout=COMPILING_MS)
        self.wait_for_picture()

    def wait_for_picture(self):
        self.page.wait_for_selector("[data-panel=picture] canvas", timeout=COMPILING_MS)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def press(self, *names):
        for name in names:
            self.button(name).click()

    def field(self, label):
        return self.page.locator(f'input[aria-label="{label}"]')

    def type(self, label, text):
        self.field(label).fill(str(text))
        self.field(label).press("Enter")
        self.field(label).blur()

    def choose(self, label, option):
        self.page.locator(".q-select", has=self.page.locator(f'[aria-label="{label}"]')).click()
        self.page.get_by_role("option", name=option, exact=True).click()

    def more(self, title):
        self.page.locator("button[aria-haspopup=menu]").click()
        self.page.locator(".q-menu").get_by_text(title, exact=True).click()
        expect(
            self.button(f"{title} ▾").or_(self.button(title).and_(self.page.locator("[aria-pressed=true]")))
        ).to_be_visible()

    def load(self, path):
        with self.page.expect_file_chooser() as chooser:
            self.press("Load file")
        chooser.value.set_files(path)

    def flat_out(self):
        slider = self.page.locator(".speed .q-slider")
        slider.click(position={"x": slider.bounding_box()["width"] - 1, "y": 5})
        self.sees("Flat out")

    def go_to(self, bench):
        self.page.get_by_role("link", name=bench).click()
        expect(self.button("+ Mating" if bench == "Evolution" else "+ Sample")).to_be_visible(timeout=COMPILING_MS)
        self.wait_for_picture()

    def sees(self, text):
        expect(self.page.get_by_text(text).first).to_be_visible(timeout=20_000)

    def readout(self, title):
        text = self.page.evaluate(_READOUT, title)
        return float(re.sub("[,% ]", "", text).replace("−", "-")) if text else np.nan

    def until(self, condition, seconds=30, what="It"):
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            if condition():
                return
            self.page.wait_for_timeout(50)
        raise AssertionError(f"{what} did not happen within {seconds} s.")

    def at(self, across, up, panel="picture"):
        """The page's pixel for a point that is given in shares of a panel's plot."""
        return self.page.locator(f'[data-panel="{panel}"] canvas').evaluate(_AT, [across, up])

    def click(self, *shares, panel="picture"):
        self.page.mouse.click(*self.at(*shares, panel))

    def drag(self, start, end):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=6)
        self.page.mouse.up()

    def settle(self):
        """Wait until the pictures have stopped changing."""
        self.page.evaluate(_SETTLE)

    def switches(self, view):
        """Check that a view's button changes the pictures, and that pressing it again brings them back."""

        def shot():
            return np.asarray(Image.open(io.BytesIO(self.page.screenshot(clip=place))).convert("RGB")).astype(int)

        def changed_pixels():
            return (np.abs(shot() - before) > 20).any(axis=2).sum()

        place = self.page.locator(".pictures").bounding_box()
        before = shot()
        for condition in (lambda: changed_pixels() > 10, lambda: changed_pixels() <= 10):
            self.page.locator(".views").get_by_role("button", name=view, exact=True).click()
            self.until(condition, seconds=10, what=view)

    def pixels(self, panel="picture"):
        """Those of a panel's plot, without its axes and legend."""
        (left, top), (right, bottom) = self.at(0, 1, panel), self.at(1, 0, panel)
        picture = self.page.screenshot(clip={"x": left, "y": top, "width": right - left, "height": bottom - top})
        return np.asarray(Image.open(io.BytesIO(picture)).convert("RGB")).astype(int)


_AT = """(canvas, [across, up]) => {
    const [{ plot, zoom }, box] = [canvas.framing, canvas.getBoundingClientRect()];
    return [box.x + zoom * (plot.left + across * plot.width), box.y + zoom * (plot.top + (1 - up) * plot.height)];
}"""
_SETTLE = """() => new Promise(done => {
    let timer;
    const wait = () => { clearTimeout(timer); timer = setTimeout(done, 400); };
    document.body.addEventListener('painted', wait);
    wait();
})"""
_READOUT = """title => [...document.querySelectorAll('.block-figure')]
    .find(block => block.firstChild.textContent === title)?.lastChild.textContent"""
