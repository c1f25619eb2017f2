import re
from dataclasses import replace
from pathlib import Path

import pytest

import affray
from affray.encounters.reading import read_encounter
from affray.engine.effort import Effort
from affray.engine.job import Job
from affray.engine.odds import work_out
from affray.errors import BadRules
from affray.plugins.catalogue import rulesets
from affray.referee.hand.fighters import give, set_stats
from affray.referee.view import for_players, lines_of, view_of
from affray.rulesets import d20
from support import PROJECT, Scripted, ubber

START = '''"""The rule book."""
from affray import kit
from affray.dice import D6, Dice

class Sheet(kit.Sheet):
    hp: kit.Positive = 9
    mana: kit.Stat = 2
    guard: kit.Stat = 4

class Fighter(kit.Fighter):
    mana: int = kit.meter()
    off_balance: bool = kit.condition()
    dazed: int = kit.condition(0)

def attack(fight, actor, target):
    """roll to hit"""
    if fight.roll_at_least(D6, target.sheet.guard, "attack", actor):
        fight.hurt(target, fight.roll(Dice(1, 4, 1), "damage", actor))
'''


def rules(code="", fields="actions=[attack]", heroes=({},), enemies=({},)):
    ending = f"RULESET = kit.Ruleset(sheet=Sheet, fighter=Fighter, {fields})"
    Path("small_rules.py").write_text(f"{START}\n{code}\n{ending}\n", encoding="utf-8")
    affray.use_rules("small_rules.py")
    return ubber(heroes, enemies) | {"ruleset": "small_rules"}


def doing(line, **more):
    return Scripted(rules(f"def go(fight, actor, target):\n    {line}", "actions=[go]", **more))


def as_players_see(fight):
    return "\n".join(
        line.text for line in for_players(view_of(fight.game, "", lines_of(fight.sentences))).log
    )


def test_the_tutorial_starts_with_a_whole_system_in_thirty_lines_and_one_class():
    first = re.search(r"```python.*?\n(.*?)```", (PROJECT / "docs/tutorial.md").read_text("utf-8"), re.S)[1]
    assert len(first.splitlines()) <= 30
    assert (first.count("class "), first.count("RULESET =")) == (1, 1)


def test_all_that_the_page_on_tactics_says_is_on_a_fighter_is_there():
    for section in (PROJECT / "docs/tactics.md").read_text("utf-8").split("\n## ")[1:]:
        [ruleset] = [each for each in rulesets() if section.startswith(each.name)]
        names = re.findall(
            r"`(\w+)", " ".join(re.findall(r"^\| (`.*?) \|", section.split("on a fighter")[1], re.M))
        )
        assert names
        assert set(names) <= {*dir(ruleset.fighter), *ruleset.fighter.__dataclass_fields__}


def test_its_file_gives_a_ruleset_its_id_name_rule_book_and_sample():
    Path("small_rules.toml").touch()
    ruleset = read_encounter(rules()).ruleset
    assert (ruleset.name, ruleset.rule_book) == ("Small rules", "The rule book.")
    assert [path.name for path in ruleset.sample_files] == ["small_rules.toml"]


def test_an_action_and_its_rolls_are_told_on_one_line_and_players_never_see_what_was_needed():
    fight = Scripted(rules()).do("attack", "5 3")
    assert fight.told == (
        "Ash uses Attack on Ogre. Ash rolls 5 for attack (needs 4): success. "
        "Ash rolls 3 for damage (4 in all). Ogre takes 4 damage, 9 → 5 HP."
    )
    assert not re.search("needs|in all|HP", as_players_see(fight))
    assert fight.do("attack", "1").told.startswith(
        "Ogre uses Attack on Ash. Ogre rolls 1 for attack (needs 4): failure.\n"
    )


@pytest.mark.parametrize(
    ("roll", "dice", "told"),
    [
        ("roll(D6, 'luck', None)", "2", "The GM rolls 2 for luck."),
        ("roll(Dice(0, 6, 3), 'luck', actor)", "", "on Ogre."),
        ("roll_grade(D6, (2, 4, 6), 'luck', actor)", "5", "(needs 2 / 4 / 6): success, level 2 of 3."),
        (
            "roll_successes(Dice(3, 6), 5, 'luck', actor)",
            "5+1+6",
            "5 1 6 for luck (each needs 5): 2 successes.",
        ),
        ("roll_in_order(Dice(2, 6), 'luck', target)", "1+6", "Ogre rolls 1 6 for luck."),
        (
            "roll_opposed(D6, D6, 'luck', actor, target)",
            "4 2",
            "Ash rolls 4 for luck. Ogre rolls 2 for luck.",
        ),
        ("roll_opposed_grade(D6, D6, (1,), 'luck', actor, target)", "4 4", "margin of 1): not beaten."),
    ],
)
def test_every_kind_of_roll_is_told_without_an_event(roll, dice, told):
    assert doing(f"fight.{roll}").do("go", dice).told.endswith(told)


def test_rolls_outside_an_action_are_told_too_each_on_its_own_line():
    hooks = (
        "arrive=lambda fight, one: fight.roll(D6, 'order', one), reward=lambda f: f.roll(D6, 'gold', None)"
    )
    fight = Scripted(rules(fields=f"actions=[attack], {hooks}", enemies=[{"hp": 1}]), "3 4")
    assert fight.told == "Ash rolls 3 for order.\nOgre rolls 4 for order.\nRound 1"
    assert fight.do("attack", "6 1 2").told.endswith("\nThe GM rolls 2 for gold.")


def test_an_answer_is_told_unless_the_rule_tells_of_it_and_an_enemys_only_to_the_gm():
    fight = doing("fight.ask_whether(actor, 'push'); fight.ask(target, 'stance', ('low', 'high'))").do("go")
    assert fight.told.endswith('Ash answers "push": yes. Ogre answers "stance": low.')
    assert as_players_see(fight).endswith('Ash answers "push": yes.')
    assert "answers" not in doing("fight.ask_whether(actor, 'push'); fight.tell('It pushes.')").do("go").told


def test_damage_always_says_whose_it_is():
    code = "def burst(fight, actor):\n    for foe in fight.foes_of(actor): fight.hurt(foe, 1)"
    fields = "actions=[burst], begin_round=lambda fight: fight.hurt(fight.heroes[0], 2)"
    fight = Scripted(rules(code, fields, enemies=[{}, {}]))
    assert fight.told == "Round 1\nAsh takes 2 damage, 9 → 7 HP."
    assert fight.do("burst").told.endswith("Ogre takes 1 damage, 9 → 8 HP. Imp takes 1 damage, 9 → 8 HP.")


def test_a_sentence_keeps_names_as_text_and_its_working_from_players():
    fight = doing('fight.tell(f"{target} reels[ at {target.hp} HP] {{sic}}.")', enemies=[{"name": "{x} [y]"}])
    assert fight.do("go").told.endswith("{x} [y] reels at 9 HP {sic}.")
    assert as_players_see(fight).endswith("{x} [y] reels {sic}.")


def test_nothing_that_the_kit_tells_gives_away_an_unseen_enemy():
    code = """def begin_round(fight):
    fight.tell(f"{fight.enemies[1]} lurks.")
    fight.roll(D6, "lurking", fight.enemies[1])
    fight.roll(D6, "noticing", fight.heroes[0], against=fight.enemies[1])"""
    fields = "actions=[attack], begin_round=begin_round, is_hidden=lambda one: one.name == 'Imp'"
    fight = Scripted(rules(code, fields, enemies=[{}, {}]), "1 1")
    assert (len(fight.told.splitlines()), as_players_see(fight)) == (4, "Round 1")


def test_marked_fields_are_on_the_card_and_in_the_gms_hand():
    fight = Scripted(rules()).run(give(who="Ash", what="off balance")).run(give(who="Ash", what="dazed"))
    card = view_of(fight.run(set_stats(who="Ash", stats={"mana": 1})).game, "").fighters[0]
    assert (card.conditions, card.meters) == (["off balance", "dazed (3 more)"], [("mana", 1, 2)])
    assert fight.run(set_stats(who="Ogre", stats={"max_mana": 1}))["Ogre"].mana == 1


SPELLS = """
@kit.action(aim=kit.Aim.ALLY, allowed=lambda f, actor: actor.mana > 0, wanted=lambda f, a, ally: ally.hp < 5)
def lay_on_hands(fight, actor, ally):
    actor.mana -= 1
    fight.tell(f"{actor.name.upper()} prays for {fight.heal(ally, 3)}.")

@kit.action(allowed=lambda fight, actor, target: target.hp > 2)
def flurry(fight, actor, target):
    if fight.ask(target, "stance", ["stand", "duck"]) == "stand":
        attack(fight, actor, target)
    actor.mana = fight.ask(actor, "mana to keep", range(actor.mana + 1), default=actor.mana)
    fight.tell("Once" if target.in_fight else f"{target} is down" + "!")
"""


def test_tactics_take_the_first_action_that_is_allowed_and_wanted_and_else_wait():
    fight = Scripted(rules(SPELLS, "actions=[lay_on_hands, flurry]", [{}, {}, {}], [{}, {}]))
    assert fight.put("Ash", hp=1).put("Imp", hp=3).tactic == "flurry Imp"
    assert fight.put("Bryn", hp=4).put("Cato", hp=3).tactic == "lay on hands Cato"
    assert fight.put("Ash", mana=0).put("Imp", hp=2).tactic == "flurry Ogre"
    assert fight.put("Ogre", hp=2).tactic == "wait"
    fight.refuses("flurry Imp", "Ash cannot do that now")


@pytest.mark.filterwarnings("error")
def test_all_of_it_compiles_and_best_play_names_answers_that_are_words():
    tactics = "def mine(fight, actor):\n    return kit.use(flurry, kit.choose_target(fight, actor))"
    code = SPELLS.replace("target.hp > 2", "target.hp > 0") + tactics
    encounter = read_encounter(rules(code, "actions=[lay_on_hands, flurry], tactics=mine"))
    odds = work_out(encounter.played_by({"heroes": "best"}), Effort(method="exact", habits=True), 1, Job())
    assert odds.outcomes["victory"] == pytest.approx(1)
    assert {"stance: duck", "stance: stand", "mana to keep: 2", "flurry"} <= {
        use.move for use in odds.habits.moves
    }


@pytest.mark.parametrize(
    ("code", "fields", "complaint"),
    [
        ("def go(fight): pass", "actions=[go]", r"go should take \(fight, actor\)"),
        ("", "actions=[lambda fight, actor: None]", "a name of its own"),
        ("@kit.action(aim=kit.Aim.ALLY)\ndef go(fight, actor): pass", "actions=[go]", "should take a target"),
        ("class Fighter(kit.Fighter):\n    luck: int = kit.meter()", "actions=[attack]", "luck needs a key"),
        ("", "actions=[attack], act=attack", "not both"),
    ],
)
def test_a_slip_is_named_as_the_file_is_loaded(code, fields, complaint):
    with pytest.raises(BadRules, match=complaint):
        rules(code, fields)


def test_a_ruleset_made_from_another_leaves_that_ones_classes_alone():
    class Sheet(d20.Sheet):
        luck: int = 0

    assert replace(d20.RULESET, sheet=Sheet).sheet is Sheet
    again = replace(d20.RULESET)
    assert (again.fight, again.fighter, again.sheet) == (d20.Fight, d20.Fighter, d20.Sheet)


@pytest.mark.parametrize(("perception", "is_seen"), [("6", True), ("1", False)])
def test_a_sneak_that_arrives_later_tries_to_hide_only_then_and_before_players_hear_of_it(
    perception, is_seen
):
    fight = Scripted(ubber(enemies=[{}, {"sneaking": True, "sneak": 5, "arrives_in_round": 2}]))
    assert ("Imp" in as_players_see(fight.do("wait").do("wait", perception))) == is_seen
    assert fight["Imp"].hidden != is_seen


def test_reserves_with_a_count_of_0_are_none():
    wolves = "actions=[attack], reserves=lambda sheet: [dict(name='Wolf', mana=0, count=sheet.mana)]"
    fight = Scripted(rules(fields=wolves, enemies=[{"mana": 0}]))
    assert (fight["Ash"].reserves_left, fight["Ogre"].reserves_left) == (2, 0)


@pytest.mark.parametrize(
    ("given", "complaint"),
    [
        ("[dict(name='Wolf', gard=1)]", "`reserves` gave for Ash: unknown key 'gard': did you mean guard"),
        ("[dict(name='Wolf', hp=0)]", "`reserves` gave for Ash: hp: should be at least 1, not 0"),
        ("dict(name='Wolf')", "`reserves` gave one sheet by itself for Ash: give a list"),
        ("None", "`reserves` gave nothing for Ash: give a list"),
    ],
)
def test_a_mistake_in_reserves_is_worded_as_one_in_a_file_is(given, complaint):
    with pytest.raises(BadRules, match=complaint):
        Scripted(rules(fields=f"actions=[attack], reserves=lambda sheet: {given}"))
