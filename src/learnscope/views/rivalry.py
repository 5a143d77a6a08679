"""Two runs' pictures side by side, each under a title that says what sets it apart."""

from dataclasses import replace

from learnscope.core.learner import Moment
from learnscope.core.numbers import as_said
from learnscope.core.scene import Scene
from learnscope.views.look import Look
from learnscope.views.pictures import picture
from learnscope.views.tables import headlines, in_a_sentence

MOST_DIFFERENCES = 2


def own_picture(moment: Moment, look: Look) -> Scene:
    scene = picture(moment, look)
    return _titled(scene, "A", moment, look.rival) if look.rival else scene


def rival_picture(moment: Moment, look: Look) -> Scene:
    """It is only to be looked at: all that a gesture changes belongs to the other run."""
    if look.rival is None:
        return picture(moment, look)
    own = Look(look.rival_views, look.axes, look.window, look.turn, still=look.still, interactive=look.interactive)
    scene = picture(look.rival, replace(own, detail=look.detail))
    scene.spots, scene.click = [replace(spots, click=None, drag=None) for spots in scene.spots], None
    return _titled(scene, "B", look.rival, moment)


def _titled(scene: Scene, letter: str, moment: Moment, other: Moment) -> Scene:
    learner, differences = moment.learner, []
    if type(learner) is type(other.learner):
        differences = [
            f"{learner.declaration(name).about.label.lower()} {as_said(value)}"
            for name, value in learner
            if value != getattr(other.learner, name)
        ]
    differences[MOST_DIFFERENCES:] = ["…"] * (len(differences) > MOST_DIFFERENCES)
    scene.title = f"{letter}: {', '.join([learner.title, *differences])}"
    first, *others = (f"{title} {text}" for title, text in headlines(moment))
    figures = ", ".join([first, *map(in_a_sentence, others)])
    scene.caption = f"{figures}.{' It has diverged.' * (moment.status == 'diverged')} {scene.caption}"
    return scene
