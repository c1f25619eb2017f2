"""A designer's own ruleset, made from the template."""

from pathlib import Path
from string import Template

import affray

TEMPLATE = Path(affray.__file__).parent / "cli" / "templates" / "ruleset.py.txt"


def own_rules(*replacements, path="mine.py"):
    text = Template(TEMPLATE.read_text(encoding="utf-8")).safe_substitute(id="mine", name="Mine")
    for old, new in replacements:
        assert old in text
        text = text.replace(old, new)
    Path(path).write_text(text, encoding="utf-8")
    affray.use_rules(path)


def duel(hero=(), enemy=(), **more):
    heroes, enemies = [{"name": "Ash", "hp": 12, **dict(hero)}], [{"name": "Bandit", "hp": 12, **dict(enemy)}]
    return {"ruleset": "mine", "heroes": heroes, "enemies": enemies, **more}
