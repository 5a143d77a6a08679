"""axe-core finds nothing serious, on any page and in either theme. `.ci/run` installs it."""

import os
import sys
from pathlib import Path

import pytest
from driving import Lab

AXE = Path(sys.prefix, "node_modules", "axe-core", "axe.min.js")
SERIOUS = """async () => (await axe.run({ resultTypes: ['violations'] })).violations
    .filter(({ impact }) => ['serious', 'critical'].includes(impact))
    .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html.slice(0, 160)}`))"""


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_nothing_serious_is_found(browser, address, theme):
    if not AXE.exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("This needs axe-core in the environment's node_modules.")
    with browser.new_context(viewport={"width": 1366, "height": 768}, color_scheme=theme) as context:
        lab, found = Lab(context, address), {}
        lab.page.evaluate(AXE.read_text(encoding="utf-8") + ";0")

        def check(place):
            lab.settle()
            found.update(dict.fromkeys(lab.page.evaluate(SERIOUS), place))

        lab.press("+ Epoch", "More settings", "Draw")
        check("a bench")
        lab.page.get_by_role("switch", name="By hand").click()
        lab.press("+ Sample", "Weights")
        check("by hand")
        lab.go_to("Evolution")
        lab.press("+ Mating")
        check("evolution")
        lab.press("Repeat over 30 seeds")
        lab.until(lambda: lab.page.locator(".runs button").count() == 30, seconds=90)
        check("experiments")
        lab.page.get_by_role("link", name="Lessons").click()
        lab.sees("A neuron is a line")
        check("the gallery")
        lab.page.get_by_text("A neuron is a line").first.click()
        lab.wait_for_picture()
        check("a lesson")
    assert not found, "\n".join(f"{place}: {fault}" for fault, place in found.items())
