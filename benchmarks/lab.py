"""The lab flat out in headless Chromium, which shares the processor with the server."""

from statistics import median

import psutil
from driving import Lab, launch, serving
from playwright.sync_api import expect, sync_playwright

from benchmarks.timing import REPEATS

# Counts the painted frames that brought a new picture, and the epochs on the readout.
WATCH = """async milliseconds => {
    const epoch = () => Number(document.querySelector('.block-figure p').textContent.replaceAll(',', ''));
    let frames = 0;
    const count = event => { frames += event.detail.includes('picture'); };
    document.body.addEventListener('painted', count);
    const [began, first] = [performance.now(), epoch()];
    await new Promise(done => setTimeout(done, milliseconds));
    document.body.removeEventListener('painted', count);
    const seconds = (performance.now() - began) / 1000;
    return [frames / seconds, (epoch() - first) / seconds];
}"""


def watch(lab):
    """The median frames and epochs a second."""
    return [median(column) for column in zip(*(lab.page.evaluate(WATCH, 2000) for _ in range(REPEATS)), strict=True)]


GESTURE = """() => {
    const place = () => document.querySelector('[data-panel=picture] canvas').framing.plot.x(2), before = place();
    window.shown = new Promise(done => addEventListener('wheel', ({ timeStamp }) => {
        document.body.addEventListener('painted', function look() {
            if (place() === before) return;
            document.body.removeEventListener('painted', look);
            done(performance.now() - timeStamp);
        });
    }, { once: true, capture: true }));
}"""


def server_process():
    return next(child for child in psutil.Process().children() if "--no-browser" in child.cmdline())


def playing_flat_out(playwright, address):
    """2-8-8-1 on 500 points."""
    lab = Lab(launch(playwright).new_context(viewport={"width": 1366, "height": 768}), address)
    for label, text in {"Points": "500", "Test share": "0", "Hidden layers": "8, 8"}.items():
        lab.type(label, text)
        expect(lab.field(label)).to_have_value(text)
    lab.press("+ Sample")
    lab.sees("step 1 of 500")
    lab.flat_out()
    lab.press("Play")
    lab.until(lambda: lab.readout("Epoch") > 1000)
    return lab


def gesture(lab):
    """The median milliseconds from a turn of the wheel to the picture with the new axes."""
    lab.page.mouse.move(*lab.at(0.5, 0.5))
    waits = []
    for turn in range(21):
        lab.page.evaluate(GESTURE)
        lab.page.mouse.wheel(0, 100 if turn % 2 else -100)
        waits.append(lab.page.evaluate("window.shown"))
        lab.page.wait_for_timeout(100)
    return median(waits)


def rows():
    with serving() as address, sync_playwright() as playwright:
        lab, server = playing_flat_out(playwright, address), server_process()
        frames, epochs = watch(lab)
        work = "The lab flat out, 2-8-8-1 on 500 points, with Grid, Boundary and Network"
        yield work, f"{epochs:,.0f} epochs/s at {frames:.0f} frames/s", "", "", "1,700 at 45"
        yield "Meanwhile, from a gesture to its picture", f"{gesture(lab):.0f} ms", "", "", "50 ms"
        lab.press("Pause")
        lab.page.wait_for_timeout(5000)
        before = sum(server.cpu_times()[:2])
        lab.page.wait_for_timeout(20_000)
        share, megabytes = (sum(server.cpu_times()[:2]) - before) / 20, server.memory_info().rss / 1e6
        yield "The server, paused, with one tab", f"{share:.1%} of a core, {megabytes:.0f} MB", "", "", "1%, 400 MB"
