"""The manual's examples are run as a reader would run them, page by page."""

import re
import shlex
from pathlib import Path

import pytest

from forking import Started
from support import PROJECT, affray

PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs").glob("*.md"))]
BLOCK = re.compile(r'^```(\w*)(?: title="(.+?)")?\n(.*?)^```', re.M | re.S)
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if "```" in page.read_text("utf-8")], ids=lambda page: page.name
)
def test_the_examples_work_and_print_what_the_page_says(page):
    for language, file, text in BLOCK.findall(page.read_text(encoding="utf-8")):
        if file:
            with Path(file).open("a", encoding="utf-8") as example:
                example.write(f"{text}\n\n")
        elif language == "python":
            Path("example.py").write_text(text, encoding="utf-8")
            done = Started("example.py").finished()
            assert done.returncode == 0, done.stderr
        elif language == "sh":
            for command in re.findall(r"^affray (.*)", text, re.M):
                affray(*shlex.split(command, comments=True))
        elif language == "console":
            for command, shown in re.findall(r"^\$ affray (.*)\n((?:[^$].*\n|\n)*)", text, re.M):
                output = affray(*shlex.split(command), learns_fully=True)
                printed = [line.rstrip() for line in output.splitlines()]
                assert [line for line in shown.splitlines() if line and line not in printed] == []


@each_page
def test_every_link_leads_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.M)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings
            ]
