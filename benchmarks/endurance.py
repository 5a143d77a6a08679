"""The lab flat out for a long time: its memory, and then its timeline. MINUTES=20 gives the manual's figures."""

import os
from time import perf_counter

from driving import serving
from playwright.sync_api import sync_playwright

import learnscope as ls
from benchmarks.history import MOONS, budget, paused_and_dragged
from benchmarks.lab import playing_flat_out, server_process

MINUTES = float(os.environ.get("MINUTES", "1"))


def page_memory(inspector):
    inspector.send("HeapProfiler.collectGarbage")
    heap = inspector.send("Runtime.getHeapUsage")
    return (heap["usedSize"] + heap["embedderHeapUsedSize"] + heap["backingStorageSize"]) / 1e6


def rows():
    with serving() as address, sync_playwright() as playwright:
        lab, server, readings = playing_flat_out(playwright, address), server_process(), []
        inspector, began = lab.page.context.new_cdp_session(lab.page), perf_counter()
        run = ls.Run(ls.MLP(hidden=(8, 8)), MOONS)  # one whose history can be weighed, for the first half
        for quarter in range(1, 5):
            while perf_counter() - began < 15 * MINUTES * quarter:
                run.play(0.004) if quarter <= 2 else lab.page.wait_for_timeout(200)
            readings.append((server.memory_info().rss / 1e6, page_memory(inspector)))
        own, page = (" → ".join(f"{megabytes:.0f}" for megabytes in column) for column in zip(*readings, strict=True))
        yield (
            f"Memory after each quarter of {MINUTES:g} minutes flat out",
            f"server {own} MB; page {page} MB",
            "",
            "",
            "no growth",
        )
        yield budget(f"2-8-8-1 after {MINUTES / 2:g} minutes, {run.epoch:,} epochs", run)
        yield paused_and_dragged(lab, f"2-8-8-1 after {MINUTES:g} minutes")
