"""One HTML file that replays a run, with the lab's own painter and without a server."""

import json
import zlib
from base64 import b64encode
from dataclasses import replace
from html import escape

from learnscope.core.errors import InputError, checked_count
from learnscope.export.film import MOST_FRAMES, film
from learnscope.lab.run import Run
from learnscope.stage.frames import FrameWriter
from learnscope.stage.script import joined, painter_script, stage_style
from learnscope.views.look import Look
from learnscope.views.panels import PANELS, picture_names

USUAL_FRAMES = 100
PICTURE_SIZE = (560, 480)

_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'">
<title>{title}</title>
<style>{style}</style>
<body>
<noscript>This replay needs JavaScript.</noscript>
<script id="film" type="application/json">{film}</script>
<script type="module">{script}</script>
"""


def replay_html(run: Run, look: Look, frames: int = USUAL_FRAMES) -> str:
    """From the run's start to where it stands. A run of few steps has fewer frames."""
    if not 2 <= checked_count("frames", frames) <= MOST_FRAMES:
        raise InputError(f"A replay has from 2 to {MOST_FRAMES} frames, not {frames:,}.")
    learner, pictures = run.learner, picture_names(run.moment(), look)
    look = replace(look, steps=(), ghosts=(), rival=None, width=PICTURE_SIZE[0], height=PICTURE_SIZE[1])
    writer, written, moments = FrameWriter(), [], []
    for moment, seen in film(run, look, frames):
        seen = replace(seen, still=moment.clock.step == run.steps)  # only the last is worth a fine picture
        written.append(
            writer.frame({name: PANELS[name].show(moment, seen) for name in (*pictures, "curve", "readouts")})
        )
        moments.append(f"{learner.round_name} {moment.clock.rounds:,}, {learner.step_name} {moment.clock.step:,}")
    content = {
        "about": f"Seed {run.seed}, up to {learner.round_name} {run.epoch:,}. Recorded with learnscope.",
        "ending": run.divergence or "",
        "pictures": pictures,
        "moments": moments,
        "lengths": [len(frame) for frame in written],
        "packed": b64encode(zlib.compress(b"".join(written))).decode(),
    }
    return _PAGE.format(
        title=escape(learner.title),
        style=stage_style() + joined(__package__, "static/board.css", "static/replay.css"),
        film=json.dumps(content).replace("<", "\\u003c"),  # so that no text can end the element
        script=painter_script() + joined(__package__, "static/board.js", "static/replay.js"),
    )
