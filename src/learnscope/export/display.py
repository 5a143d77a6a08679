"""How a run displays itself: a picture and a table, which a saved notebook keeps."""

from base64 import b64encode
from html import escape

from learnscope.core.explanation import NOT_TYPESET
from learnscope.core.scene import Scene
from learnscope.export.figures import figure_bytes
from learnscope.lab.run import Run
from learnscope.views.look import Look
from learnscope.views.panels import PANELS, first_views
from learnscope.views.tables import metric_rows


def run_html(run: Run) -> str:
    moment, learner = run.moment(), run.learner
    look = Look(first_views(moment), interactive=False)
    picture, curve = (PANELS[name].show(moment, look) for name in ("picture", "curve"))
    assert isinstance(picture, Scene)
    assert isinstance(curve, Scene)
    image = b64encode(figure_bytes([picture, curve], "png")).decode()
    rows = [("Status", run.status), ("Seed", str(run.seed)), (learner.round_name.capitalize(), f"{run.epoch:,}")]
    table = "".join(
        f'<tr><td style="text-align: left">{escape(title)}</td><td>{escape(text)}</td></tr>'
        for title, text in (*rows, *metric_rows(moment))
    )
    return (
        f'<div class="{NOT_TYPESET}" style="display: flex; flex-wrap: wrap; gap: 0 2em">'
        f'<div><img src="data:image/png;base64,{image}" width="460" alt="{escape(picture.summary)}"></div>'
        f"<div><p><b>{escape(learner.title)}</b></p><table>{table}</table><p>{escape(run.divergence or '')}</p></div>"
        "</div>"
    )
