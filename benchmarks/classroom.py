"""Thirty students learning at once. One is Chromium; it, the other 29 and the server share the processor."""

import asyncio
import json
import random
import threading
import time
from statistics import median

import psutil
from driving import Lab, launch, serving
from playwright.sync_api import sync_playwright

from benchmarks.pupil import Pupil
from learnscope.lab.speeds import SPEEDS

STUDENTS, SECONDS = 30, 15
EVOLVING = 7  # of them; the others train a network
LEAVING_SECONDS = 26  # NiceGUI waits 15 for a page to come back
HUGE = "540, 540"  # hidden layers with nearly all the weights that a class allows
COUNT = """() => {
    window.pictures = 0;
    document.body.addEventListener('painted', event => { window.pictures += event.detail.includes('picture'); });
}"""
PRESS = """() => new Promise(done => {
    const [button, began] = [document.querySelector('button.play'), performance.now()];
    const answered = () => done((performance.now() - began) / 1000);
    new MutationObserver(answered).observe(button, { attributeFilter: ['aria-label'] });
    button.click();
})"""


async def join(link, sizes, number):
    """Two in three go flat out, and the others at their bench's first speed."""
    bench = "evolution" if number < EVOLVING else ""
    pupil = await Pupil(link.replace("/?", f"/{bench}?"), sizes[bench]).join()
    if number % 3:
        await pupil.emit("Speed", "update:modelValue", len(SPEEDS) - 1)
    await pupil.play_or_pause()
    return pupil


async def work(pupil, seed):
    """Pauses and plays on every few seconds. Returns frames a second, bytes a second and the controls' delays."""
    chance, delays = random.Random(seed), []
    pictures, received, began = pupil.pictures, pupil.received, time.monotonic()
    while time.monotonic() < began + SECONDS:
        await asyncio.sleep(min(chance.uniform(1, 5), began + SECONDS - time.monotonic() + chance.random()))
        delays += [await pupil.play_or_pause(), await pupil.play_or_pause()]
    seconds = time.monotonic() - began
    return (pupil.pictures - pictures) / seconds, (pupil.received - received) / seconds, delays


def work_in(lab):
    pictures, began, delays = lab.page.evaluate("pictures"), time.monotonic(), []
    while time.monotonic() < began + SECONDS:
        lab.page.wait_for_timeout(3000)
        delays += [lab.page.evaluate(PRESS), lab.page.evaluate(PRESS)]
    return (lab.page.evaluate("pictures") - pictures) / (time.monotonic() - began), 0, delays


def panel_sizes(lab):
    """What Chromium asks for on each bench, for the others to ask for too."""
    asked, sizes = [], {}
    lab.page.on(
        "websocket", lambda socket: "/frames/" in socket.url and socket.on("framesent", lambda m: asked.append(m))
    )
    lab.page.reload()
    for name, path in (("Evolution", "evolution"), ("Networks", "")):
        lab.go_to(name)
        lab.settle()
        sizes[path] = [message for message in map(json.loads, asked) if "sizes" in message][-1]["sizes"]
    lab.page.close()  # listening to every frame would slow the browser
    return sizes


def lesson_rows(title, lab, working):
    results = [work_in(lab), *(future.result() for future in working)]
    rates, traffic, delays = zip(*results, strict=True)
    every = sorted(1000 * delay for own in delays for delay in own)
    frames = f"slowest {min(rates):.1f}, median {median(rates):.1f}, Chromium {rates[0]:.1f}"
    yield f"{title}: frames/s", f"{frames}; {8e-6 * median(traffic):.1f} Mbit/s each", "", "", "5"
    answers = f"median {median(every):.0f}, 99% within {every[len(every) * 99 // 100]:.0f}, slowest {every[-1]:.0f}"
    yield f"{title}: ms until Play or Pause answers", answers, "", "", "250"


def rows():
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()

    def begin(coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, loop)

    with serving("--classroom") as link, sync_playwright() as playwright:
        server = next(child for child in psutil.Process().children() if "--classroom" in child.cmdline())
        context = launch(playwright).new_context(viewport={"width": 1366, "height": 768})
        sizes, lab = panel_sizes(Lab(context, link)), Lab(context, link)
        memory = [server.memory_info().rss]
        lab.page.evaluate(COUNT)
        lab.flat_out()
        lab.press("Play")
        pupils = [begin(join(link, sizes, number)).result() for number in range(STUDENTS - 1)]
        yield from lesson_rows(f"{STUDENTS} students", lab, [begin(work(p, seed)) for seed, p in enumerate(pupils)])

        *others, greedy = pupils
        begin(greedy.type("Hidden layers", HUGE)).result()
        pictures, working = greedy.pictures, [begin(work(p, seed)) for seed, p in enumerate(others)]
        yield from lesson_rows(f"The others, while one trains a network of {HUGE}", lab, working)
        yield "That one's frames/s", f"{(greedy.pictures - pictures) / SECONDS:.1f}", "", "", ""

        memory.append(server.memory_info().rss)
        context.close()
        for pupil in pupils:
            begin(pupil.leave()).result()
        time.sleep(LEAVING_SECONDS)
        memory.append(server.memory_info().rss)
    loop.call_soon_threadsafe(loop.stop)
    yield (
        "The server's memory before, during and after",
        ", ".join(f"{size / 1e6:,.0f} MB" for size in memory),
        "",
        "",
        "",
    )
