import affray
from affray.campaign.monsters import Monster
from affray.encounters.reading import read_encounter
from affray.engine.learning.training import USUAL_WORK
from affray.lab.suggest import suggestion_summary
from affray.referee.export import export
from affray.referee.view import for_players
from support import knows, ubber

BEST = {"heroes": "best"}


def test_at_best_the_target_is_met_by_heroes_who_play_their_best():
    weapons = [{"name": "Knife", "damage": "1d4"}, {"name": "Sword", "damage": "2d6"}]
    party = read_encounter(ubber([{"hp": 30, "abilities": weapons}]))
    ogres = [{"name": f"Ogre {hp}", "hp": hp} for hp in (45, 60, 75)]
    first, *_ = affray.suggest(party, 0.7, monsters=ogres, tactics=BEST)
    at_best, usual = (
        affray.odds(first.encounter, "exact", tactics={"heroes": each}) for each in ("best", "standard")
    )
    assert first.reached
    assert abs(at_best.outcomes["victory"] - 0.7) <= 0.02
    assert usual.outcomes["victory"] < 0.2


def test_the_name_of_a_suggested_fight_gives_away_no_unseen_enemy(campaign):
    lurker = {"name": "Lurker", "sneaking": True, "sneak": 99}
    first, *_ = affray.suggest(read_encounter(ubber()), 0.4, monsters=[lurker])
    assert first.title == "Lurker"
    assert "Lurker" not in export(for_players(campaign.start(first.source).view()), "json")


def test_a_monster_that_shares_its_name_is_listed_as_the_bestiary_knows_it():
    guard = Monster({"name": "Guard"}, origin="Cellar", shares_its_name=True)
    first, *_ = affray.suggest(read_encounter(ubber()), 0.4, monsters=[guard])
    assert first.encounter.enemies[0].name == "Guard"
    assert suggestion_summary(first, 1).rows[1][0] == "Guard (Cellar)"


def test_a_partys_range_is_learned_for_long_enough_to_show(monkeypatch):
    monkeypatch.setattr("affray.engine.learning.training.USUAL_WORK", USUAL_WORK)
    monkeypatch.setattr("affray.lab.suggest.trick_of", lambda *_: None)
    rat = {"name": "Rat", "hp": 14, "str": 3} | knows(damage="1d4")
    first, *_ = affray.suggest(affray.load("sunken-temple"), 0.7, monsters=[rat])
    chances = {part: odds.outcomes["victory"] for part, odds in first.range.items()}
    assert chances["enemies_best"] < 0.2 < 0.9 < chances["heroes_best"]
