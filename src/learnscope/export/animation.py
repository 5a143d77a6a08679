"""A run as a GIF."""

import io
from dataclasses import replace
from itertools import islice

import numpy as np
from PIL import Image

from learnscope.core.arrays import Array
from learnscope.export.figures import painted
from learnscope.export.film import film
from learnscope.export.selection import Selection
from learnscope.lab.run import Run
from learnscope.views.palette import CLASS_COLORS, PURPLE, RED, THEME
from learnscope.views.pictures import window_of

USUAL_FRAMES = 40
DOTS_AN_INCH = 90
FRAME_MS, LAST_FRAME_MS = 120, 2000
PALETTE_FRAMES = 3
EXACT_COLORS = (*THEME.values(), *CLASS_COLORS, PURPLE, RED)
NEARLY_WHITE = 246


def gif_bytes(run: Run, selection: Selection, frames: int) -> bytes:
    """The picture and the curve keep the axes that they end with."""
    look = replace(selection.look, window=selection.look.window or window_of(run.moment(), selection.look))
    versions = [
        selection.scenes(moment, seen, fine=moment.clock.step == run.steps)
        for moment, seen in film(run, look, frames, selection.rival)
    ]
    for scenes in versions:
        for scene, last in zip(scenes, versions[-1], strict=True):
            if scene.style == "chart":
                scene.x, scene.y = last.x, last.y
    samples = versions[:: -max(1, len(versions) // PALETTE_FRAMES)]
    files = painted([*samples, *versions], "tiff", DOTS_AN_INCH)
    stills = (np.asarray(Image.open(io.BytesIO(file)).convert("RGB")) for file in files)
    palette = _palette(np.vstack(list(islice(stills, len(samples)))))  # one for all frames, or they would flicker
    first, *rest = (Image.fromarray(still).quantize(palette=palette, dither=Image.Dither.NONE) for still in stills)
    file, durations = io.BytesIO(), [*[FRAME_MS] * len(rest), LAST_FRAME_MS]
    first.save(file, "GIF", save_all=True, append_images=rest, duration=durations, loop=0, optimize=False)
    return file.getvalue()


def _palette(pixels: Array) -> Image.Image:
    """A colour counts by the root of its area, so that both wide shades and small marks come out true."""
    codes, areas = np.unique(pixels.reshape(-1, 3) @ np.array([1 << 16, 1 << 8, 1]), return_counts=True)
    colors = (np.repeat(codes, np.sqrt(areas).astype(int))[None, :, None] >> np.array([16, 8, 0])).astype(np.uint8)
    palette = Image.fromarray(colors).quantize(255 - len(EXACT_COLORS), Image.Quantize.MEDIANCUT)
    shades = np.reshape(palette.getpalette() or (), (-1, 3))
    shades[shades.min(axis=1) > NEARLY_WHITE] = 255  # Pillow's search is coarse, and would tint the paper
    palette.putpalette(b"".join(bytes.fromhex(color[1:]) for color in EXACT_COLORS) + shades.astype(np.uint8).tobytes())
    return palette
