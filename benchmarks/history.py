"""What recording costs, and how the timeline answers after a long run."""

from statistics import median
from time import perf_counter

import numpy as np
from driving import Lab, launch, serving
from playwright.sync_api import expect, sync_playwright

import learnscope as ls
from benchmarks.timing import rates
from learnscope.core.clock import new_curve
from learnscope.lab import storage

MOONS = ls.dataset("moons", size=500)

# Milliseconds from each pointer event to the first picture of a moment near the pointer.
STOPWATCH = """() => {
    const epoch = () => Number(document.querySelector('.block-figure p').textContent.replaceAll(',', ''));
    window.sightings = [];
    addEventListener('pointermove', () => { window.moved = performance.now() }, true);
    document.body.addEventListener('painted', (event) => {
        if (event.detail.includes('picture')) sightings.push([performance.now() - moved, epoch()]);
    });
}"""


def recording(work, learner, subject, steps):
    """Against one bare call of the kernel, so late in a run that it measures no curve either."""

    def recorded():
        return ls.Run(learner, subject, seed=1).advance(steps=steps).steps

    def bare():
        moment = ls.Run(learner, subject, seed=1).moment()
        moment.state["clock"]["rounds"] = 2**40
        rng, curve = np.random.Generator(np.random.SFC64(1)), new_curve(len(learner.metric_names))
        moment.learner.learn(moment.state, moment.problem, rng, steps, curve, False)
        return steps

    own, unrecorded = rates(recorded, bare)
    return (
        f"Recording, {work}",
        f"{own:,.0f} steps/s",
        f"unrecorded {unrecorded:,.0f}",
        f"{1 - own / unrecorded:.1%}",
        "10%",
    )


def dragging(lab, last_epoch):
    """The median and longest wait for a picture while dragging, and for the exact moment after letting go."""
    lab.page.evaluate(STOPWATCH)
    pictures, exact = [], []
    for share in np.random.default_rng(0).uniform(0.75, 0.96, 15):
        lab.page.mouse.move(*lab.at(share, 0.5, "curve"))
        tip = lab.page.locator(".tip")
        lab.settle()
        wanted = int(tip.text_content().split()[-1].replace(",", ""))
        lab.page.mouse.move(*lab.at(0.3, 0.5, "curve"))
        lab.page.mouse.down()
        lab.page.mouse.move(*lab.at(0.35, 0.5, "curve"), steps=3)
        lab.page.evaluate("sightings.length = 0")
        lab.page.mouse.move(*lab.at(share, 0.5, "curve"))
        near = f"sightings.find(([, epoch]) => Math.abs(epoch - {wanted}) < {min(last_epoch / 500, wanted / 2)})"
        pictures.append(lab.page.wait_for_function(near).json_value()[0])
        began = perf_counter()
        lab.page.mouse.up()
        lab.until(lambda wanted=wanted: lab.readout("Epoch") == wanted)
        exact.append(perf_counter() - began)
    return f"{median(pictures):.0f} ms, at most {max(pictures):.0f}; exact within {max(exact):.2f} s of letting go"


def paused_and_dragged(lab, work):
    lab.press("Pause")
    expect(lab.button("Play")).to_be_visible()
    lab.settle()
    epochs = lab.readout("Epoch")
    return f"Dragging the timeline, {work}, {epochs:,.0f} epochs", dragging(lab, epochs), "", "", "100 ms"


def budget(work, run):
    kept = {id(own): own.size for own in (*run.timeline.checkpoints, *run.timeline.recent)}
    megabytes = (sum(kept.values()) + run.timeline.curve.nbytes) / 1e6
    return f"History, {work}", f"{megabytes:.1f} MB; saved {len(storage.to_bytes(run)) / 1e6:.1f} MB", "", "", "64 MB"


def rows():
    yield recording("2-8-8-1 on 500 points, 10,000 epochs", ls.MLP(hidden=(8, 8)), MOONS, 5_000_000)
    yield recording("XOR, a million epochs", ls.MLP(hidden=(2,)), ls.dataset("xor"), 4_000_000)
    yield recording("a 10×10 map, 10,000 epochs", ls.SOM(rows=10, columns=10, epochs=10_000), MOONS, 5_000_000)
    yield recording("Himmelblau, 100,000 generations", ls.SimpleGA(), ls.objective("himmelblau"), 5_000_000)
    yield budget("XOR, a million epochs", ls.Run(ls.MLP(hidden=(2,)), ls.dataset("xor")).advance(epochs=10**6))
    with serving() as address, sync_playwright() as playwright:
        context = launch(playwright).new_context(viewport={"width": 1366, "height": 768})
        lab = Lab(context, address)
        lab.more("XOR")
        lab.flat_out()
        lab.press("Play")
        lab.until(lambda: lab.readout("Epoch") > 10**6, seconds=120)
        yield paused_and_dragged(lab, "XOR")
