"""The lab's side of a lesson, without a browser."""

import pytest

from learnscope import lessons
from learnscope.app.state.study import Part, Study

PARTS = [Part(Study(own, name), k) for name, own in lessons.built_in().items() for k in range(len(own.stages))]


@pytest.mark.parametrize("part", PARTS, ids=lambda part: f"{part.study.name}-{part.number}")
def test_the_bench_sets_up_the_lessons_own_experiment(part):
    ours, theirs = part.setup().start(part.stage.weights), part.stage.start()
    assert part.could_lead_to(ours)
    assert ours.advance(steps=5).metrics == theirs.advance(steps=5).metrics
