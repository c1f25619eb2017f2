import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import affray.rulesets.seppia
from support import edit

SCRIPT = """
import json, affray, copied
sheet = {"hp": 40, "attack": 10, "defence": 0, "speed": 1}
rules = {"attack_table": {"half": "00-99"}, "defence_table": {"full": "00-99"}}
from affray.encounters.reading import Outline, read_outline
outline = Outline(house_rules=rules, heroes=[sheet | {"name": "A"}], enemies=[sheet | {"name": "B"}])
stages = set()
encounter = read_outline(copied.RULESET, outline)
odds = affray.odds(encounter, "simulate", fights=1, on_progress=lambda p: stages.add(p.stage))
print(json.dumps([odds.mean_rounds, any("Compiling" in stage for stage in stages)]))
"""


def rounds_and_whether_it_compiled(folder):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(folder / "cache"), "PYTHONDONTWRITEBYTECODE": "1"}
    return json.loads(subprocess.check_output([sys.executable, "-c", SCRIPT], cwd=folder, env=environment))


def test_the_cache_serves_unchanged_rules_and_never_the_old_version_of_edited_ones(tmp_path):
    copied = tmp_path / "copied"
    shutil.copytree(
        Path(affray.rulesets.seppia.__file__).parent, copied, ignore=shutil.ignore_patterns("__pycache__")
    )
    assert rounds_and_whether_it_compiled(tmp_path) == [8, True]
    assert rounds_and_whether_it_compiled(tmp_path) == [8, False]

    (copied / "numbers.py").write_text("PARTS = 5")
    edit(copied / "combat.py", "damage // 2 if", "damage // PARTS if")
    edit(copied / "combat.py", "from .sheet", "from .numbers import PARTS\nfrom .sheet")
    assert rounds_and_whether_it_compiled(tmp_path) == [20, True]

    edit(copied / "numbers.py", "5", "10")
    assert rounds_and_whether_it_compiled(tmp_path) == [40, True]
