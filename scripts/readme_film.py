"""Films the lab for the README: PYTHONPATH=tests python scripts/readme_film.py"""

import io
from pathlib import Path

from driving import Lab, launch, serving
from PIL import Image
from playwright.sync_api import sync_playwright

FILM = Path(__file__).parents[1] / "docs" / "images" / "lab.gif"


def scenes(lab):
    """Yields how many milliseconds each state of the page is shown."""
    yield 900
    for epoch in range(2, 62, 2):
        for _ in range(2):
            lab.page.keyboard.press("Shift+ArrowRight")
        lab.until(lambda epoch=epoch: lab.readout("Epoch") == epoch)
        yield 110
    for phase in ("2 Backward", "3 Update"):
        lab.press(phase)
        yield 1300
    lab.go_to("Evolution")
    lab.press("Crowding")
    yield 600
    for generation in range(1, 25):
        lab.page.keyboard.press("Shift+ArrowRight")
        lab.until(lambda generation=generation: lab.readout("Generation") == generation)
        yield 140 if generation < 24 else 1500


def main():
    frames, durations = [], []
    with serving() as address, sync_playwright() as playwright:
        lab = Lab(launch(playwright).new_context(viewport={"width": 1366, "height": 768}), address)
        for duration in scenes(lab):
            lab.page.mouse.move(0, 0)
            lab.settle()
            frames.append(Image.open(io.BytesIO(lab.page.screenshot())).convert("RGB"))
            durations.append(duration)
    # One palette for all, so that what stands still is stored once.
    sheet = Image.new("RGB", (frames[0].width, 3 * frames[0].height))
    for place, frame in enumerate((frames[3], frames[31], frames[-1])):
        sheet.paste(frame, (0, place * frame.height))
    palette = sheet.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=3)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(FILM, save_all=True, append_images=rest, duration=durations, loop=0)


if __name__ == "__main__":
    main()
