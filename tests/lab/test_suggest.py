import json
from pathlib import Path
from random import Random

import pytest

import affray
from affray.campaign.monsters import Monster
from affray.encounters.reading import read_encounter
from affray.encounters.writing import as_text
from affray.errors import BadInput
from affray.lab.sampling import find_sign_change
from affray.lab.suggest import suggestion_summary, suggestions_summary
from affray.plugins.catalogue import ruleset_named
from forking import Started
from support import affray as command
from support import affray_json, ubber

SEPPIA = ruleset_named("seppia")


@pytest.fixture
def stocked(campaign):
    random = Random(1)
    campaign.party.add(SEPPIA, [hero.stated() for hero in affray.load("guard-room").heroes])
    sheets = [
        {
            "name": f"Beast {n}",
            "hp": round(6 * 1.1**n),
            "attack": random.randint(11, 15) + n // 4,
            "defence": 5,
            "speed": 9,
        }
        for n in range(32)
    ]
    campaign.bestiary.add(
        SEPPIA, [Monster(each, ("odd" if n % 2 else "even",)) for n, each in enumerate(sheets)]
    )
    return campaign


def afresh(campaign, suggestion, **options):
    return affray.odds(campaign.load(suggestion.source), "simulate", fights=40_000, seed=99, **options)


def test_a_mob_a_boss_and_a_mix_land_on_the_target_for_the_party_as_it_stands(stocked):
    stocked.party.edit("Ash", {"hp": 25})
    found = affray.suggest(stocked, "70%", threads=2)
    assert sorted(each.shape for each in found) == ["boss", "mix", "mob"]
    usual = {monster.name: monster.sheet["hp"] for monster in stocked.bestiary.own(SEPPIA)}
    for each in found:
        assert afresh(stocked, each).outcomes["victory"] == pytest.approx(0.7, abs=0.025)
        assert all(abs(enemy.hp / usual[enemy.name] - 1) <= 0.15 + 1e-9 for enemy in each.encounter.enemies)
        chances = {part: odds.outcomes["victory"] for part, odds in each.range.items()}
        assert chances["enemies_best"] <= chances["standard"] <= chances["heroes_best"]
    assert [each.as_json() for each in affray.suggest(stocked, 0.7, threads=1)] == [
        each.as_json() for each in found
    ]


@pytest.mark.parametrize(
    ("difficulty", "victory", "nobody_falls"),
    [("easy", (0.95, 1), (0.75, 1)), ("hard", (0.6, 0.85), (0.1, 0.4)), ("deadly", (0.3, 0.6), (0, 0))],
)
def test_a_difficulty_is_as_the_manual_defines_it(stocked, difficulty, victory, nobody_falls):
    for each in affray.suggest(stocked, difficulty=difficulty, among="odd, beast 4"):
        odds = afresh(stocked, each)
        assert odds.outcomes["victory"] >= victory[0]
        assert odds.nobody_falls >= nobody_falls[0]
        assert odds.outcomes["victory"] <= victory[1] or odds.nobody_falls <= nobody_falls[1]
        assert all(one.name == "Beast 4" or int(one.name[6:]) % 2 for one in each.encounter.enemies)


def test_the_target_is_met_at_the_level_of_play_that_is_asked_for(stocked):
    tactics = {"heroes": "careless"}
    mobs = [each for each in affray.suggest(stocked, 0.6, tactics=tactics) if each.shape == "mob"]
    assert afresh(stocked, mobs[0], tactics=tactics).outcomes["victory"] == pytest.approx(0.6, abs=0.025)
    assert afresh(stocked, mobs[0]).outcomes["victory"] > 0.65


def test_where_nothing_meets_the_goal_the_nearest_is_given_and_said_to_miss(stocked):
    [nearest] = affray.suggest(stocked, 0.9, among="Beast 31")
    assert not nearest.reached
    assert nearest.encounter.enemies[0].hp == 98
    assert "weaker" in suggestions_summary([nearest]).notes[0]


def test_a_fight_that_dooms_a_hero_is_passed_over_for_one_that_does_not():
    party = read_encounter(ubber([{"hp": 12}, {"hp": 60}]))
    bully, fair = ({"name": prefers, "hp": 14, "prefers": prefers} for prefers in ("weakest", "strongest"))
    assert affray.suggest(party, 0.6, monsters=[bully])[0].doomed == ["Ash"]
    assert affray.suggest(party, 0.6, monsters=[bully, fair])[0].doomed == []


def test_a_trick_is_named_and_a_fight_without_one_comes_first():
    sleep = {"name": "Gaze", "inflicts": "petrify", "lands_on": 1}
    party = read_encounter(ubber([{"hp": 60, "abilities": [{"name": "Sword", "damage": "1d6"}, sleep]}]))
    ogre = {"name": "Ogre", "hp": 60}
    [trick] = affray.suggest(party, 0.5, monsters=[ogre])[0].tricks
    assert trick[:3] == ("heroes", "Ash", "Gaze")
    assert trick.victory_with > 0.9 > 0.6 > trick.victory_without
    found = affray.suggest(party, 0.5, monsters=[ogre, ogre | {"name": "Golem", "immune": "petrify"}])
    assert (found[0].title, found[0].tricks) == ("Golem", [])
    assert "hangs on" not in " ".join(suggestion_summary(found[0], 1).notes)


@pytest.mark.parametrize(
    ("asked", "complaint"),
    [
        ({"among": "Baest 3"}, "did you mean Beast 3"),
        ({"target": "lots"}, "a chance such as"),
        ({"target": 0.5, "difficulty": "easy"}, "not both"),
        ({"difficulty": "brutal"}, "choose from easy"),
        ({"monsters": [{"name": "Blob"}]}, "no monster that can fight.*Blob"),
    ],
)
def test_a_mistake_is_named(stocked, asked, complaint):
    with pytest.raises(BadInput, match=complaint):
        affray.suggest(stocked, **asked)


def test_a_walk_ends_beside_the_turn_from_wherever_it_starts():
    for turn in range(12):
        for start in range(-1, 13):
            errors = find_sign_change(lambda place, turn=turn: turn - place, range(1, 11), start)
            assert {turn, turn + 1} & set(range(1, 11)) <= errors.keys() <= set(range(1, 11))


def test_the_command_writes_and_starts_the_fight_that_it_shows(stocked):
    found = affray_json(
        "suggest", "--target", "70", "--from", "even", "--pick", 2, "--write", "f.toml", "--start"
    )
    assert [fight.name for fight in stocked.fights()] == [found[1]["name"]]
    assert [(one.name, one.count, one.hp) for one in affray.load("f.toml").enemies] == [
        (one["name"], one["count"], one["hp"]) for one in found[1]["enemies"]
    ]
    assert "none of the party can fight" in command("suggest", "--start", status=2)
    weighed = Started("affray", "odds", "f.toml", "--party", "--json", "--fights", 100).finished()
    assert "counted as before fight 1" in weighed.stderr
    assert json.loads(weighed.stdout)["outcomes"]["victory"] > 0


def test_heroes_of_one_name_are_called_what_they_are_in_the_fight():
    twin = {"name": "Twin", "count": 2, "hp": 40, "attack": 16, "defence": 6, "speed": 9}
    rat = {"name": "Rat", "hp": 9, "attack": 12, "defence": 2, "speed": 8}
    Path("twins.toml").write_text(as_text({"ruleset": "seppia", "heroes": [twin], "enemies": [rat]}))
    assert "For Twin 1 and Twin 2" in command("suggest", "twins.toml", "--from", "Rat")
