"""A designer's own ruleset, in the long form."""

from pathlib import Path
from string import Template

import affray

TEMPLATE = Path(__file__).parent / "kit" / "rules" / "long_form.py.txt"


def write_own_rules(*replacements, path="mine.py"):
    text = Template(TEMPLATE.read_text(encoding="utf-8")).safe_substitute(id="mine", name="Mine")
    for old, new in replacements:
        assert old in text
        text = text.replace(old, new)
    Path(path).write_text(text, encoding="utf-8")


def own_rules(*replacements, path="mine.py"):
    write_own_rules(*replacements, path=path)
    affray.use_rules(path)


def duel(hero=(), enemy=(), **more):
    heroes, enemies = [{"name": "Ash", "hp": 12, **dict(hero)}], [{"name": "Bandit", "hp": 12, **dict(enemy)}]
    return {"ruleset": "mine", "heroes": heroes, "enemies": enemies, **more}
