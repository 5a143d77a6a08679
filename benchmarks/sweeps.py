"""Sweeps: many short runs, long ones on one core and on two, and the bench beside one."""

from driving import Lab, launch, serving
from playwright.sync_api import sync_playwright

import learnscope as ls
from benchmarks.lab import watch
from benchmarks.timing import rates

GRID = {"learning_rate": [0.1, 0.3, 1, 3, 10], "momentum": [0, 0.5, 0.8, 0.9, 0.99]}


def rows():
    xor, moons = ls.dataset("xor"), ls.dataset("moons", size=500)
    (grids,) = rates(lambda: bool(ls.sweep(ls.MLP(epochs=2000), xor, vary=GRID, seeds=20)))
    yield "Sweep, 5 rates × 5 momenta × 20 seeds on XOR, 2,000 epochs", f"{1 / grids:.2f} s", "", "", "3 s"

    def long_sweep(jobs):
        return lambda: ls.sweep(ls.MLP(hidden=(8, 8), epochs=2000), moons, seeds=12, jobs=jobs).finished

    two, one = rates(long_sweep(2), long_sweep(1))
    yield (
        "Sweep, 2-8-8-1 for 2,000 epochs, on two cores",
        f"{two:.1f} runs/s",
        f"one core {one:.1f}",
        f"{two / one:.2f}x",
        "1.7x",
    )

    with serving() as address, sync_playwright() as playwright:
        lab = Lab(launch(playwright).new_context(viewport={"width": 1366, "height": 768}), address)
        lab.page.get_by_role("link", name="Experiments").click()
        lab.type("Seeds", "20000")
        lab.press("Run")
        lab.until(lambda: lab.page.locator(".runs button").count(), seconds=90)
        lab.go_to("Networks")
        lab.flat_out()
        lab.press("Play")
        frames, epochs = watch(lab)
    yield (
        "The opening bench flat out, during a sweep",
        f"{epochs:,.0f} epochs/s at {frames:.0f} frames/s",
        "",
        "",
        "30 frames/s",
    )
