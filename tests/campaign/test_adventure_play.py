from pathlib import Path

import pytest

import affray
from affray.campaign.monsters import Monster
from affray.encounters.files import Source
from affray.encounters.writing import as_text
from affray.errors import BadInput, Illegal, Stale
from affray.kit import Side
from affray.kit.levels import Level
from affray.play.campaign import CampaignInPlay
from affray.play.commands import SetLevel
from affray.play.edits import Edit
from affray.play.seats import GM
from affray.play.undoing import Undo
from affray.play.unsaved import UnsavedFight
from affray.plugins.catalogue import ruleset_named
from support import affray as command

SEPPIA = ruleset_named("seppia")
ASH = {"name": "Ash", "hp": 40, "attack": 30, "defence": 6, "speed": 13}
BRYN = ASH | {"name": "Bryn"}
RAT = {"name": "Rat", "hp": 3, "attack": 1, "defence": 1, "speed": 1}
FIGHT, REST = {"enemies": [RAT]}, {"rest": True}


def day(*steps, heroes=(ASH, BRYN), **more):
    tables = {"ruleset": "seppia", "name": "A day", "heroes": list(heroes), "steps": list(steps), **more}
    return Source("A day", as_text(tables))


def win(fight, **damage):
    for who, amount in {**damage, "Rat": 3}.items():
        fight.do(GM, Edit("damage", {"who": [who], "amount": str(amount)}))
    return fight


def health(fight):
    return {hero.name: hero.hp for hero in fight.saved.game.fight.heroes}


@pytest.mark.parametrize("party", [False, True])
def test_wounds_and_experience_carry_on_and_the_fallen_sit_out_until_a_rest(campaign, party):
    campaign.party.add(SEPPIA, [ASH, BRYN] * party or [RAT])
    play = CampaignInPlay(campaign)
    first = play.start(day(FIGHT | {"repeat": 2}, REST, FIGHT | {"name": "The cellar"}), party=party)
    assert (first.name, first.next_step) == ("A day: fight 1 of 3", None)
    second = play.go_on(win(first, Ash=40, Bryn=5))
    assert health(second) == {"Bryn": 35}
    assert str(win(second).next_step) == "a rest, then fight 3 of 3, The cellar"
    third = play.go_on(second)
    assert (third.name, health(third)) == ("A day: The cellar", {"Ash": 40, "Bryn": 40})
    assert [hero.sheet.exp for hero in third.saved.game.fight.heroes] == [0, 20]
    with pytest.raises(Illegal, match="it was the last"):
        play.go_on(win(third))


def test_going_on_twice_starts_one_fight_and_the_victory_can_then_not_be_undone(campaign):
    play = CampaignInPlay(campaign)
    first = play.start(day(FIGHT, FIGHT))
    with pytest.raises(Illegal, match="has not been won"):
        play.go_on(first)
    win(first).do(GM, SetLevel(Side.ENEMIES, Level.CARELESS))
    assert campaign.adventures.paused() == [first.id]
    second = play.go_on(first)
    assert campaign.adventures.paused() == []
    assert (play.go_on(first).id, len(campaign.fights())) == (second.id, 2)
    assert second.levels == {Side.ENEMIES: Level.CARELESS}
    with pytest.raises(Illegal, match="has gone on to fight 2"):
        first.do(GM, Undo())
    with pytest.raises(Illegal, match="going on to it can be taken back"):
        second.do(GM, Undo())


@pytest.mark.parametrize("party", [False, True])
def test_going_on_is_taken_back_with_its_rest_until_the_next_fight_is_played_in(campaign, party):
    campaign.party.add(SEPPIA, [ASH, BRYN])
    play = CampaignInPlay(campaign)
    first = play.start(day(FIGHT, REST, FIGHT), party=party)
    assert not first.can_go_back
    win(first, Ash=40, Bryn=5)
    as_they_won = campaign.party.heroes()
    second = play.go_on(first)
    opening = second.revision
    second.do(GM, Edit("damage", {"who": ["Ash"], "amount": "1"}))
    with pytest.raises(Illegal, match="has been played in"):
        play.go_back(second)
    second.do(GM, Undo())
    with pytest.raises(Stale):
        play.go_back(second, seen=opening)
    assert play.go_back(second) is first
    assert campaign.party.heroes() == as_they_won
    assert [fight.id for fight in play.fights] == campaign.adventures.paused() == [play.at_the_table]
    assert not play.has(second)
    first.do(GM, Undo())
    assert health(first) == {"Ash": 0, "Bryn": 35}
    assert health(play.go_on(win(first))) == {"Ash": 40, "Bryn": 40}


def test_undo_after_a_mistaken_next_returns_to_the_victory(campaign):
    win(CampaignInPlay(campaign).start(day(FIGHT, FIGHT)))
    command("next")
    assert "Next in the adventure: fight 2 of 2" in command("undo")
    assert [fight.id for fight in campaign.fights()] == [1]


@pytest.mark.parametrize("named", ["The guard room", "guard-room"])
def test_a_step_follows_its_saved_encounter_to_a_new_name_and_not_a_sample_of_the_old_one(campaign, named):
    encounters = campaign.encounters
    own = {"ruleset": "seppia", "name": "The guard room", "enemies": [RAT]}
    encounters.save(Source("guard-room", as_text(own)))
    written = day({"encounter": named}, REST, {"encounter": "bridge-duel"})
    written = written._replace(text="# Mine\n" + written.text)
    encounters.save(written)
    encounters.rename(encounters.pick("The guard room"), "Cellar")
    assert [sheet.name for sheet in campaign.load("A day").enemies] == ["Rat", "Toll Keeper"]
    assert encounters.pick("A day").text.startswith("# Mine")
    assert (
        encounters.forget("Cellar")
        == "Forgot the encounter Cellar. Whatever took a step or an enemy from it keeps a copy."
    )
    campaign.party.undo()
    campaign.party.undo()
    assert encounters.pick("A day") == written


def test_an_adventures_own_heroes_are_enrolled_with_the_fallen_and_all_their_gold(campaign):
    play = CampaignInPlay(campaign)
    first = win(play.start(day(FIGHT, FIGHT), seed=1), Ash=40)
    last = win(play.go_on(first, seed=2))
    assert (first.can_enrol, last.can_enrol) == (False, True)
    last.enrol()
    assert {hero.name: hero.defeated for hero in campaign.party.heroes()} == {"Ash": True, "Bryn": False}
    assert campaign.party.purse == first.saved.game.fight.gold + last.saved.game.fight.gold > 0


def test_a_fallen_hero_of_the_party_joins_the_adventure_after_its_rest(campaign):
    campaign.party.add(SEPPIA, [ASH, BRYN])
    campaign.party.edit("Ash", {"hp": 0})
    campaign.party.edit("Bryn", {"hp": 33})
    odds = affray.odds(campaign.load(day(FIGHT, REST, FIGHT, heroes=())), fights=20)
    assert [(stage.mean_heroes, stage.mean_hp) for stage in odds.stages] == [(1, 33), (2, 80)]


def test_an_unsaved_adventure_stops_at_the_first_fight_that_is_not_won(campaign):
    giant = {"enemies": [RAT | {"hp": 9_000, "attack": 900}]}
    played = UnsavedFight.each_of(campaign.load(day(FIGHT, giant, FIGHT)), seed=1)
    assert [[*fight.play(), fight.view().outcome][-1] for _, fight in played] == ["victory", "defeat"]


def test_a_step_takes_a_file_beside_the_adventure_a_saved_encounter_a_sample_or_a_monster(campaign):
    den = {"ruleset": "seppia", "heroes": [RAT], "enemies": [RAT | {"prefers": "Rat"}]}
    campaign.encounters.save(Source("Saved den", as_text(den)))
    campaign.bestiary.add(SEPPIA, [Monster(RAT | {"name": "Mole"})])
    campaign.party.set_house_rules(SEPPIA, {"base_exp": 1, "fumble_damage": 1, "minimum_damage": 2})
    Path("dungeon").mkdir()
    Path("dungeon/den.toml").write_text(as_text(den | {"house_rules": {"fumble_damage": 3}}))
    steps = [{"encounter": name} for name in ("den.toml", "saved den", "guard-room")]
    whole = day(*steps, {"Enemies": [{"from": "Mole"}]}, house_rules={"base_exp": 2, "fumble_damage": 2})
    Path("dungeon/day.toml").write_text(whole.text)
    campaign.encounters.save(campaign.encounters.source("dungeon/day.toml"))
    Path("dungeon/den.toml").unlink()
    adventure = campaign.load("A day")
    assert [step.title for step in adventure.steps] == [
        "den",
        "Saved den",
        affray.load("guard-room").name,
        "Mole",
    ]
    rules = adventure.steps[0].encounter.rules
    assert (rules.minimum_damage, rules.base_exp, rules.fumble_damage) == (2, 2, 3)


def test_only_an_adventure_that_is_a_file_can_have_a_file_read(campaign):
    Path("den.toml").write_text(as_text({"ruleset": "seppia", "enemies": [RAT]}))
    with pytest.raises(BadInput, match="step 1: there is no file, saved encounter or sample"):
        campaign.load(day({"encounter": "den.toml"}))


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (day(), "there is no fight"),
        (day(REST), "there is no fight"),
        (day(FIGHT, enemies=[RAT]), "both enemies and steps"),
        (day(FIGHT, FIGHT | REST), "step 2: give it just one of"),
        (day({"rest": False}), "step 1: give it just one of"),
        (day(FIGHT | {"repeet": 2}), "step 1: unknown key .repeet.*repeat"),
        (day(FIGHT | {"repeat": 0}), "step 1: repeat: should be at least 1"),
        (day(FIGHT | {"repeat": 150}, FIGHT | {"repeat": 51}), "the limit is 200"),
        (day(REST, {"enemies": [RAT | {"hp": "lots"}]}), "step 2: enemy .Rat.: hp: should be a whole number"),
        (day({"enemies": [RAT | {"prefers": "Cat"}]}), "step 1: .Rat.: prefers: there is no foe"),
        (day({"encounter": "ogre-den"}), "step 1: .ogre-den. is for UbberRPG"),
        (day({"encounter": "day.toml"}), "step 1: .day.toml. is an adventure"),
        (day({"encounter": "gard-room"}), "step 1: there is no file or sample .*guard-room"),
    ],
)
def test_a_mistake_is_told_with_its_step(source, message):
    Path("day.toml").write_text(source.text)
    with pytest.raises(BadInput, match=message):
        affray.load("day.toml")
