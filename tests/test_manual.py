"""The manual's examples run."""

import re
import runpy
import shlex
from pathlib import Path

import pytest

from learnscope.cli.commands import COMMANDS, carry_out

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name)
def test_python_examples(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec("\n".join(blocks(page, "python")), {})
    assert capsys.readouterr().out


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if "\nlearnscope " in "\n".join(["", *blocks(page, "sh")])],
    ids=lambda page: page.name,
)
def test_shell_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for line in re.findall(r"^learnscope .*", "".join(blocks(page, "sh")), re.MULTILINE):
        words = shlex.split(line, comments=True)
        assert words[1] in COMMANDS, f"{line} would open the lab, and a test must not listen where the manual says"
        assert carry_out(words[1:]) == 0, line


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([^)#:]+)[)#]", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_settings_reference_is_what_its_script_writes():
    script = runpy.run_path(str(ROOT / "scripts" / "settings_reference.py"))
    assert (ROOT / "docs" / "settings.md").read_text(encoding="utf-8") == script["page"]()
