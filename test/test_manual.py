"""The manual's tutorial runs, and its links lead somewhere."""

import re
import runpy
import sys

import pytest

from sign_turntaking import Outcome, ScriptedVisitor, State
from test.support.checkout import ROOT

PAGES = [*ROOT.glob("*.md"), *(ROOT / "docs").rglob("*.md")]


def prose_of(page):
    return re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def resolves(page, link):
    name, _, anchor = link.partition("#")
    target = page.parent / name if name else page
    return target.exists() and (not anchor or anchor in anchors_of(target))


@pytest.fixture
def tutorial(tmp_path, monkeypatch):
    """A folder with the files that the page says to save."""
    page = (ROOT / "docs/tutorial.md").read_text()
    for name, code in re.findall(r"`(\w+\.py)`:\n\n```python\n(.*?)```", page, re.DOTALL):
        (tmp_path / name).write_text(code)
    monkeypatch.syspath_prepend(tmp_path)
    yield tmp_path
    sys.modules.pop("library", None)


def test_the_tutorials_own_tests_pass(tutorial):
    names = runpy.run_path(str(tutorial / "test_library.py"))
    tests = [test for name, test in names.items() if name.startswith("test_")]
    assert len(tests) == 3
    for test in tests:
        test()


def test_the_tutorials_dialogue_copes_with_silence(tutorial):
    serve = runpy.run_path(str(tutorial / "library.py"))["serve"]
    assert serve(ScriptedVisitor([Outcome.NO_ANSWER] * 2)) == "Please go to the main desk."


def test_every_relative_link_resolves():
    links = [
        (page, link)
        for page in PAGES
        for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose_of(page))
    ]
    assert len(links) > len(PAGES)
    assert [(page.name, link) for page, link in links if not resolves(page, link)] == []


def test_the_diagram_has_every_state():
    page = (ROOT / "docs/conversation.md").read_text()
    drawn = set(re.findall(r"--> ([A-Z_]{2,})", page))
    assert drawn == {state.name for state in State}
