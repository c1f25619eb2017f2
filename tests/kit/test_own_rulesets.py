import re
import shutil
from contextlib import nullcontext
from pathlib import Path

import pytest
from designs import write_own_rules

import affray as library
from affray import limits
from affray.errors import BadRules, SlowRules
from affray.plugins.catalogue import installed
from affray.plugins.tracing import traced
from affray.testing import CHECKS, assert_rules_pass, check_rules
from support import PROJECT, affray, affray_json, edit

HIT = "    if hit:\n"


@pytest.fixture
def mine():
    write_own_rules()
    shutil.copy(Path(library.__file__).parent / "cli/templates/ruleset.toml.txt", "mine.toml")
    edit(Path("mine.toml"), "$id", "mine")
    return Path("mine.py")


def line_of(path, text):
    return next(number for number, line in enumerate(path.read_text().splitlines(), 1) if text in line)


def odds(*method, **options):
    library.use_rules("mine.py")
    return library.odds(library.load("mine.toml"), *method, **options)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "rules", [*installed(), *sorted((PROJECT / "examples").glob("*.py"))], ids=lambda r: Path(r).name
)
def test_every_ruleset_here_passes_the_suite(rules):
    assert_rules_pass(rules)


def test_a_new_ruleset_works_as_it_stands_is_loaded_only_when_asked_for_and_overwrites_nothing():
    affray("new", "ruleset", mine := "mine.py")
    assert "affray --rules FILE.py" in affray("odds", "mine.toml", status=2)
    assert affray("--rules", mine, "test-rules").count("  ok") == len(CHECKS)
    affray("rules", "add", mine)
    assert 0.55 < affray_json("odds", "mine.toml")["outcomes"]["victory"] < 0.9
    assert "in round" in affray("play", "mine", "--auto")
    assert "already there" in affray("new", "ruleset", "mine", status=2)
    affray("rules", "remove", "mine")
    assert "unknown ruleset" in affray("odds", "mine.toml", status=2)


@pytest.mark.parametrize("name", ["mine.py", "./mine.py", "mine", "os:system"])
def test_an_encounter_cannot_make_code_run(name):
    Path("mine.py").write_text("open('ran', 'w')")
    Path("mine.toml").write_text(f'ruleset = "{name}"')
    assert "unknown ruleset" in affray("odds", "mine.toml", status=2)
    assert not Path("ran").exists()


@pytest.mark.parametrize(
    ("check", "old", "new"),
    [
        ("fights end", HIT, "    if False:\n"),
        ("tactics are legal", "kit.choose_target(fight, actor)", "actor"),
        ("any answer can be given", HIT, f"    1 // fight.ask(target, 'luck', (1, 0))\n{HIT}"),
        ("any answer can be given", HIT, f"    fight.ask(target, 'luck', ('one', 'one'))\n{HIT}"),
        ("fighters can arrive later", HIT, f"{HIT}        fight.lose_hp(fight.enemies[-1], 1)\n"),
        ("fighters can arrive later", "kit.choose_target(fight, actor)", "fight.foes_of(actor)[-1]"),
        ("a state survives saving", "    sheet: Sheet\n", "    sheet: Sheet\n    scars: list[int] = ()\n"),
        (
            "the runners agree",
            "    tactics=tactics,\n",
            "    tactics=tactics,\n    forget=forget,\n",
        ),
        ("every event has wording", ', RolledDamage: kit.then("Damage: {dice}.")', ""),
        (
            "no chance comes from outside the dice",
            HIT,
            "    import random\n    if hit and random.random() < 0.9:\n",
        ),
    ],
)
@pytest.mark.filterwarnings("ignore::affray.errors.SlowRules")
def test_a_broken_ruleset_fails_each_check(mine, check, old, new, monkeypatch):
    edit(mine, old, new)
    edit(
        mine,
        "RULESET =",
        "def forget(fight):\n    fight.heroes[0].hp = min(fight.heroes[0].hp, 8)\n\n\nRULESET =",
    )
    monkeypatch.setattr(
        "affray.testing.CHECKS", [each for each in CHECKS if each.__name__ == check.replace(" ", "_")]
    )
    [result] = check_rules(mine)
    assert result.problem


@pytest.mark.parametrize(
    ("mistake", "complaint"),
    [
        ("fight.fighters[attacker.hp]", "IndexError"),
        ("attacker.hp // attacker.place", "ZeroDivisionError"),
        ("attacker.sheet.skll", "AttributeError"),
        ("while hit: pass", "this loop never ends"),
    ],
)
def test_a_mistake_is_reported_with_its_line_and_a_seed(mine, mistake, complaint):
    edit(mine, HIT, f"{HIT}        {mistake}\n")
    for command in (["odds"], ["start"], ["play", "--auto"]):
        printed = affray("--rules", mine, *command, "mine.toml", status=2)
        assert f"mine.py, line {line_of(mine, mistake)}: {complaint}" in printed
        assert re.search(r"--seed \d+", printed)


@pytest.mark.parametrize("mistake", ["target.hp = fight.fighters[9].hp", "while hit: pass"])
def test_a_mistake_too_rare_for_the_trial_never_becomes_wrong_odds_either(mine, mistake):
    rarely = "        if fight.roll_at_least(Dice(1, 100_000), 100_000, Why.ATTACK, None):\n"
    edit(mine, HIT, f"{HIT}{rarely}            {mistake}\n")
    at_its_line = f"mine.py, line {line_of(mine, mistake)}: "
    with pytest.raises(BadRules, match=at_its_line):
        odds("exact")
    with pytest.raises(BadRules, match=at_its_line) as refusal:
        odds("simulate", threads=1)
    seed = re.search(r"--seed (\d+)", str(refusal.value))[1]
    assert at_its_line in affray("play", "mine.toml", "--auto", "--seed", seed, status=2)


def test_chance_from_elsewhere_is_refused_even_where_the_trial_never_meets_it(mine):
    edit(mine, HIT, "    if hit and (target.hp < 999 or random.random() < 0.5):\n")
    edit(mine, "from pathlib", "import random\nfrom pathlib")
    with pytest.raises(BadRules, match=r"take all chance from fight\.roll"):
        odds()


def test_rules_that_cannot_be_compiled_give_the_same_numbers_and_a_message_with_the_line(mine):
    exact, sampled = odds("exact"), odds("simulate", fights=300, seed=5)
    for slow in ("isinstance(hit, int)", "2 == len(attacker.name[:2])"):
        write_own_rules((HIT, f"    if hit and {slow}:\n"))
        with pytest.warns(SlowRules, match=f"mine.py, line {line_of(mine, slow)}: (?s:.*)To make it fast"):
            assert odds("simulate", fights=300, seed=5) == sampled
        assert odds("exact") == exact


def test_a_new_field_takes_its_default_in_saved_fights_and_parties(mine):
    affray("rules", "add", mine)
    affray("party", "add", "mine.toml")
    affray("start", "mine.toml")
    edit(mine, "    sheet: Sheet\n", "    sheet: Sheet\n    luck: int = 4\n")
    edit(mine, "    speed: Stat", "    grit: Stat = 2\n    speed: Stat")
    edit(mine, "    act=act,", "    act=act, conditions=lambda one: [f'luck {one.luck + one.sheet.grit}'],")
    affray("do", "auto")
    assert affray_json("show")["fighters"][0]["conditions"] == ["luck 6"]
    assert affray_json("party")["heroes"][0]["sheet"]["grit"] == 2


@pytest.mark.parametrize("loss", ["the file", "a key"])
def test_a_fight_whose_ruleset_is_missing_or_no_longer_fits_can_be_read_and_says_what_it_needs(mine, loss):
    affray("rules", "add", mine)
    affray("party", "add", "mine.toml")
    affray("start", "mine.toml")
    affray("do", "attack", "--dice", "6+6 4")
    post, code = affray("export"), mine.read_text()
    mine.unlink() if loss == "the file" else edit(mine, "    speed: Stat", "    pace: Stat")
    assert (affray("export"), affray_json("party")["heroes"][0]["hp"]) == (post, 16)
    assert "13/18" in affray("show")
    needs = affray("do", "auto", status=2)
    assert "needs the ruleset mine" in needs
    assert affray("undo", status=2) == needs
    assert ("cannot be read" if loss == "the file" else "unknown key 'speed'") in needs
    mine.write_text(code)
    affray("do", "auto")


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        (HIT, f"    target.hp /= 2\n{HIT}", "hp should be a whole number"),
        ("    act=act,", "    act=act, begin_turn=lambda fight, one: None,", "begin_turn gave nothing back"),
        ("    act=act,", "    act=act, meters=lambda one: [one.luck],", "AttributeError"),
        ("    act=act,", "    act=act, conditions=lambda one: 'prone',", "should yield each word"),
        ("    act=act,", "    act=act, conditions=lambda one: None,", "should yield each word"),
        ("    act=act,", "    act=act, hand=kit.Hand(conditions={'a': kit.Condition.flag('lck')}),", "'lck'"),
        ("    sheet: Sheet\n", "    sheet: Sheet\n    luck: int\n", "luck needs a default"),
        ("    sheet: Sheet\n", "    luck: int = 0\n", "should name your sheet"),
        ("    act=act,", "", "needs actions=[…], or else act"),
        ("Damage: {dice}.", "Damage: {dise}.", "names 'dise'"),
        ('kit.then("Damage: {dice}.")', "lambda event: None", "RolledDamage should give a template"),
    ],
)
def test_a_common_slip_is_named_before_any_fight_is_saved(mine, old, new, complaint):
    edit(mine, old, new)
    assert complaint in affray("--rules", mine, "start", "mine.toml", status=2)


def test_damage_below_nothing_does_not_heal(mine):
    edit(mine, HIT, f"    fight.hurt(target, -5)\n{HIT}")
    affray("rules", "add", mine)
    affray("start", "mine.toml")
    affray("do", "attack", "--dice", "1+1")
    assert all(one["hp"] == one["max_hp"] for one in affray_json("show")["fighters"])


def test_dice_that_are_in_the_working_alone_are_kept_from_players_even_if_typed(mine):
    edit(mine, 'kit.then("Damage: {dice}.")', 'kit.then("[Damage: {dice}.]It lands.")')
    edit(mine, "class RolledDamage(NamedTuple):\n", "class RolledDamage(NamedTuple):\n    on: kit.Fighter\n")
    edit(mine, "RolledDamage(attacker", "RolledDamage(target, attacker")
    affray("rules", "add", mine)
    affray("start", "mine.toml")
    affray("do", "attack", "--dice", "6+6 4")
    assert "(typed: 6+6, 4)" in affray("export", "--gm")
    assert "(typed: 6+6)" in affray("export")


@pytest.mark.parametrize(("laps", "status"), [(limits.LINES_IN_A_RULE - 9, 0), (limits.LINES_IN_A_RULE, 2)])
def test_a_rule_may_run_so_many_lines(mine, laps, status):
    edit(mine, "RULESET =", f"def count(fight):\n    for _ in range({laps}): pass\n\n\nRULESET =")
    edit(mine, "    act=act,", "    act=act, begin_fight=count,")
    ruleset = library.use_rules(mine)
    with pytest.raises(BadRules, match="never ends") if status else nullcontext(), traced(ruleset):
        ruleset.begin_fight(None)


@pytest.mark.parametrize(
    ("actions", "status"), [(limits.ACTIONS_IN_A_TURN, 0), (limits.ACTIONS_IN_A_TURN + 1, 2)]
)
def test_a_turn_may_have_so_many_actions(mine, actions, status):
    edit(mine, "    sheet: Sheet\n", "    sheet: Sheet\n    taken: int = 0\n")
    edit(mine, HIT, "    attacker.taken += 1\n    if False:\n")
    edit(mine, "    act=act,", f"    act=act, acts_again=lambda fight, one: one.taken % {actions},")
    assert ("turn never ends" in affray("--rules", mine, "start", "mine.toml", status=status)) == bool(status)
