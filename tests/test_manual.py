"""The manual stays whole, and in step with the pages that it describes. test_docs.py runs its examples."""

import re

import pytest

from support import PROJECT

DOCS = sorted((PROJECT / "docs").glob("*.md"))


def test_the_readme_leads_to_every_page():
    readme = (PROJECT / "README.md").read_text(encoding="utf-8")
    assert [page.name for page in DOCS if f"(docs/{page.name})" not in readme] == []


def test_every_picture_is_shown_somewhere():
    manual = "".join(page.read_text(encoding="utf-8") for page in [PROJECT / "README.md", *DOCS])
    pictures = (PROJECT / "docs/images").glob("*.png")
    assert [picture.name for picture in pictures if f"images/{picture.name})" not in manual] == []


@pytest.mark.parametrize(
    "name", ["first-fight", "table", "players", "campaigns", "encounters", "bestiary", "adventures", "lab"]
)
def test_each_button_that_a_page_names_in_bold_is_at_the_table(name):
    source = "".join(file.read_text(encoding="utf-8") for file in (PROJECT / "src/affray/web").rglob("*.py"))
    labels = re.findall(r"\*\*(.+?)\*\*", (PROJECT / "docs" / f"{name}.md").read_text(encoding="utf-8"), re.S)
    # A side's switch has the side's name put in front of its words.
    words = [re.sub("^(Heroes|Enemies) ", "", " ".join(label.split())) for label in labels]
    assert words
    assert [each for each in words if f'{each}"' not in source] == []
