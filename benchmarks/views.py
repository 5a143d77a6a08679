"""The frames a second of each view, on top of the model's usual ones, while the run plays flat out."""

from driving import Lab, launch, serving
from playwright.sync_api import sync_playwright

from benchmarks.lab import WATCH

CASES = [
    ("Perceptron", "Moons"), ("Multilayer", "Moons"), ("Multilayer", "Blobs"), ("Multilayer", "Sine"),
    ("RBF", "Hills"), ("RBF", "Sine"), ("Kohonen", "Uniform square"), ("Map", "Blobs"), ("LVQ", "Blobs"),
]  # fmt: skip


def frame_rates(lab, model, data):
    lab.press(model)
    lab.until(lambda: lab.button(model).get_attribute("aria-pressed") == "true")
    lab.more(data)
    lab.flat_out()
    lab.press("Play")
    if model in ("Kohonen", "Map", "LVQ"):  # these stop at the end of their plan, so give them a long one
        lab.until(lambda: lab.readout("Epoch") == 100)
        lab.type("Learning rate", 0.05)
        lab.type("Epochs", 10**9)
        lab.press("Play")
    yield "its usual views", lab.page.evaluate(WATCH, 1000)[0]
    for view in lab.page.locator(".views [aria-pressed=false]").all_inner_texts():
        if view != "Off":
            lab.press(view)
            lab.page.wait_for_timeout(300)
            yield view, lab.page.evaluate(WATCH, 1000)[0]
            lab.press(view)


def rows():
    with serving() as address, sync_playwright() as playwright:
        browser = launch(playwright)
        for model, data in CASES:
            with browser.new_context(viewport={"width": 1366, "height": 768}) as context:
                measured = dict(frame_rates(Lab(context, address), model, data))
            slowest = min(measured, key=measured.get)
            yield (
                f"{model} on {data.lower()}: the slowest of {len(measured)} views",
                f"{measured[slowest]:.0f} frames/s ({slowest})",
                "",
                "",
                "30",
            )
