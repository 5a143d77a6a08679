"""The lab flat out in headless Chromium, which shares the processor with the server."""

from statistics import median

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


def rows():
    with serving() as address, sync_playwright() as playwright:
        lab = Lab(launch(playwright).new_context(viewport={"width": 1366, "height": 768}), address)
        for label, text in {"Points": "500", "Test share": "0", "Hidden layers": "8, 8"}.items():
            lab.type(label, text)
            expect(lab.field(label)).to_have_value(text)
        lab.press("+ Sample")
        lab.sees("step 1 of 500")
        lab.flat_out()
        lab.press("Play")
        lab.until(lambda: lab.readout("Epoch") > 1000)
        frames, epochs = watch(lab)
    work = "The lab flat out, 2-8-8-1 on 500 points, with Grid, Boundary and Network"
    yield work, f"{epochs:,.0f} epochs/s at {frames:.0f} frames/s", "", "", "1,700 at 45"
