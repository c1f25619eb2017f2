import errno
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Annotated

import numba
import pytest

import affray.rulesets.seppia
from affray.engine.compiler.fingerprint import Survey
from affray.engine.compiler.heap import Heap
from affray.engine.compiler.program import Program, program_for
from affray.engine.job import Job
from affray.engine.native import Native
from affray.engine.simulator import Worker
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


def doubled(number):
    return 2 * number


def whether_it_compiled():
    announced = []
    assert Program(None).kernel(doubled).ready(lambda: announced.append(True), 1)(21) == 42
    return bool(announced)


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "kernels"))
    return tmp_path / "kernels"


@pytest.mark.parametrize(
    "damage",
    [
        lambda stored: b"",
        lambda stored: stored[: len(stored) // 2],
        lambda stored: stored[:200] + bytes(300) + stored[500:],
    ],
    ids=["empty", "truncated", "garbled"],
)
def test_a_damaged_file_is_compiled_again_and_replaced(cache, damage):
    assert [whether_it_compiled(), whether_it_compiled()] == [True, False]
    for file in filter(Path.is_file, cache.rglob("*")):
        file.write_bytes(damage(file.read_bytes()))
    assert [whether_it_compiled(), whether_it_compiled()] == [True, False]


def test_a_full_disk_costs_only_the_time_to_compile(cache, monkeypatch):
    def fail(*arguments):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "replace", fail)
    assert [whether_it_compiled(), whether_it_compiled()] == [True, True]
    assert not any(map(Path.is_file, cache.rglob("*")))


def test_so_does_a_folder_that_cannot_be_made(cache):
    cache.touch()
    assert whether_it_compiled()


@pytest.mark.parametrize(
    "code",
    [
        "HELD = {1: lambda: NUMBER}",
        "HELD = {1: [{2: lambda: NUMBER}]}",
        "HELD = functools.partial(lambda scale: NUMBER * scale, 2)",
        "HELD = functools.cache(lambda: NUMBER)",
        "def HELD(*, bonus=NUMBER): return bonus",
        "class HELD:\n    bonus = staticmethod(lambda: NUMBER)",
        "HELD = dataclasses.make_dataclass('Held', [('bonus', int, dataclasses.field(repr=False))])(NUMBER)",
        "class HELD(enum.IntEnum):\n    ONE = 1\n    bonus = property(lambda self: NUMBER)",
        "HELD = type('Held', (), {'__bool__': lambda self: False} if NUMBER else {})",
        "HELD = type('Held', (), {'luck': NUMBER}), lambda: operator.attrgetter('luck')",
        "both = [lambda: 1, lambda: 2]\nHELD = both, both[NUMBER]",
    ],
)
def test_the_fingerprint_follows_a_change_wherever_the_rules_can_reach_it(code):
    def fingerprint(number):
        names = {"__name__": "mine", "NUMBER": number}
        exec(f"import dataclasses, enum, functools, operator\n{code}\ndef rule(): return HELD.bonus", names)
        return Survey([names["rule"]]).fingerprint

    assert fingerprint(0) == fingerprint(0) != fingerprint(1)


def test_the_fingerprint_leaves_out_a_keys_validators_which_are_never_compiled():
    assert Survey([Annotated[int, lambda text: int(text)]]).code == []


def test_a_rule_that_shares_a_word_with_the_engine_does_not_lead_the_fingerprint_into_the_compiler():
    def rule(pattern):
        return pattern.compile

    files = {Path(code.co_filename) for code in Survey([Worker, rule]).code}
    assert {file.name for file in files if {"numba", "llvmlite"} & set(file.parts)} == set()


def test_a_change_to_the_engines_own_code_is_compiled_afresh():
    def answer_of(number):
        names = {"__name__": "affray.engine.example", "Native": Native, "NUMBER": number}
        exec("class Example(Native):\n    size: int\n    def answer(self): return NUMBER", names)
        example = names["Example"]()
        example.size = 0
        return Heap(program_for(None), Job()).call(example.answer)

    assert (answer_of(1), answer_of(2)) == (1, 2)
