"""Runs the manual's examples, and follows its links. docs/BUILD has the tests of those in C++."""

import re
import shlex
import subprocess
from pathlib import Path

import pytest

ROOT = next(folder for folder in Path(__file__).parents if (folder / "docs").is_dir())
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def examples(language, pattern):
    found = {text: page.name for page in PAGES for kind, text in FENCE.findall(page.read_text()) if kind == language}
    chosen = [pytest.param(text, id=name) for text, name in found.items() if re.match(pattern, text, re.DOTALL)]
    assert chosen
    return chosen


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "testdata").symlink_to(ROOT / "testdata")
    monkeypatch.chdir(tmp_path)


# A whole script starts with its imports. One that needs transformers would download a model.
@pytest.mark.parametrize("script", examples("python", r"import (?!.*transformers)"))
def test_a_script_runs(script, folder):
    exec(script, {"__name__": "__main__"})


@pytest.mark.parametrize("transcript", examples("", r"\$ isograd (--version|\w+ testdata/)"))
def test_a_command_prints_what_is_shown(transcript, folder):
    for command, shown in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", transcript, re.MULTILINE):
        result = subprocess.run(shlex.split(command), stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        assert result.stdout == shown


def anchors(page):
    headings = re.findall(r"^#+ (.*)", FENCE.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_is_listed_and_its_links_lead_somewhere(page):
    assert page == PAGES[0] or f"(docs/{page.name})" in PAGES[0].read_text()
    prose = re.sub(r"`[^`]*`", "", FENCE.sub("", page.read_text()))
    for file, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"
