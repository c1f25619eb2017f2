"""An encounter has one name, no save is blind, and drafts lose nothing."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import affray
from affray.campaign.drafts import Drafts
from affray.campaign.monsters import Monster
from affray.encounters.files import Source
from affray.encounters.settings import read_value
from affray.encounters.toml_text import read_toml
from affray.encounters.writing import as_text, rewritten
from affray.errors import BadInput, Illegal, Stale
from affray.plugins.catalogue import ruleset_named
from support import RANDOM_ENCOUNTERS, seppia, source, toml_of, ubber, written

SEPPIA = ruleset_named("seppia")


@pytest.fixture
def encounters(campaign):
    campaign.encounters.save(Source("Cellar", "# Tonight\n" + toml_of(seppia() | {"name": "Cellar"})))
    return campaign.encounters


@pytest.fixture
def drafts(encounters):
    return Drafts(encounters)


def names(encounters):
    return [each.title for each in encounters.saved()]


def with_guard(draft, **changes):
    return draft.tables | {"enemies": [draft.tables["enemies"][0] | changes]}


def test_a_new_name_works_everywhere_and_the_old_one_nowhere(campaign, encounters):
    told = encounters.rename(encounters.pick("cel"), "Attic")
    assert (told, names(encounters)) == ("Renamed the encounter Cellar to Attic.", ["Attic"])
    assert campaign.load("attic").name == "Attic"
    assert encounters.source("Attic").text.startswith("# Tonight\n")
    with pytest.raises(BadInput, match="no such file"):
        campaign.load("Cellar")


def test_a_file_is_saved_under_its_own_name_and_found_by_the_files_until_it_is_renamed(campaign, encounters):
    encounters.save(encounters.source(written(seppia() | {"name": "The Den"}, "den.toml")))
    assert (names(encounters), campaign.load("den").name) == (["Cellar", "The Den"], "The Den")
    encounters.save(source(ubber(), "den"))
    assert campaign.load("The Den").ruleset.id == "seppia"
    encounters.forget("den")
    encounters.rename(encounters.pick("The Den"), "Lair")
    with pytest.raises(BadInput, match="no such file"):
        campaign.load("den")


def test_no_rename_or_copy_overwrites_another_encounter(encounters):
    copy, _ = encounters.keep(encounters.pick("Cellar"))
    assert (copy.title, copy.name) == ("Cellar 2", "Cellar 2")
    with pytest.raises(Illegal, match="saved already"):
        encounters.rename(copy, "cellar")
    longest = source(seppia(), "W" * 80)
    assert [encounters.keep(longest)[0].name[-3:] for _ in range(2)] == ["WWW", "W 2"]


def test_a_renamed_draft_is_saved_beside_its_original_or_in_its_place(encounters, drafts):
    for save, name, left in (
        (drafts.save_as_new, "Attic", ["Attic", "Cellar"]),
        (drafts.save, "Barn", ["Attic", "Barn"]),
    ):
        draft = drafts.open(encounters.pick("Cellar"))
        draft = drafts.write(draft, draft.tables | {"name": name})
        assert draft.is_renamed
        draft, told = save(draft)
        assert (names(encounters), name in told, draft.is_renamed) == (left, True, False)


def test_the_second_to_save_an_encounter_is_told_and_keeps_its_work(campaign, encounters, drafts):
    first, second = (drafts.open(encounters.pick("Cellar")) for _ in range(2))
    second = drafts.write(second, with_guard(second, attack=1))
    drafts.save(drafts.write(first, with_guard(first, hp=7)))
    assert drafts.is_outdated(second)
    with pytest.raises(Stale, match="Cellar has been changed elsewhere"):
        drafts.save(second)
    assert (campaign.load("Cellar").enemies[0].hp, drafts.unsaved()) == (7, [second])
    drafts.save_over(second, encounters.pick("Cellar"))
    assert (campaign.load("Cellar").enemies[0].attack, drafts.unsaved()) == (1, [])
    assert drafts.get(first.id).tables["enemies"][0]["attack"] == 1


def test_the_second_to_write_a_draft_or_the_house_rules_or_a_hero_is_told(campaign, drafts):
    party, draft = campaign.party, drafts.blank(SEPPIA)
    party.add(SEPPIA, seppia()["heroes"])
    ash, undo = party.hero("Ash"), party.next_to_undo()
    drafts.write(draft, draft.tables | {"enemies": [{"name": "Rat"}]})
    party.set_house_rules(SEPPIA, {"base_exp": 1}, read={})
    party.edit("Ash", {"name": "Ashe"})
    for late in (
        lambda: drafts.write(draft, draft.tables | {"name": "Mine"}),
        lambda: drafts.discard(draft),
        lambda: party.set_house_rules(SEPPIA, {"fumble_damage": 1}, read={}),
        lambda: party.rewrite(ash, ash.sheet | {"attack": 1}),
        lambda: party.remove(ash),
        lambda: party.undo(undo),
    ):
        with pytest.raises(Stale):
            late()
    assert (party.house_rules(SEPPIA), party.hero("Ashe").sheet["attack"]) == ({"base_exp": 1}, 12)


@pytest.mark.parametrize("typed", ["2024-01-05", "12:30:00", "nan", "inf", "[2024-01-05]", "W" * 81])
def test_a_draft_keeps_whatever_is_typed_through_a_restart_and_cannot_be_saved_so(drafts, typed):
    draft = drafts.blank(SEPPIA)
    assert drafts.unsaved() == []
    drafts.write(draft, seppia(enemies=[{"hp": read_value(typed)}]) | {"name": typed})
    with affray.Campaign() as again:
        [found] = Drafts(again.encounters).unsaved()
        assert (found.name, found.tables["enemies"][0]["hp"]) == (typed, typed)
    with pytest.raises(BadInput):
        drafts.save(found)


def test_one_removal_is_taken_back_without_what_came_after_it(campaign, encounters, drafts):
    draft = drafts.begin(seppia())
    forgotten, discarded = encounters.forget("Cellar"), drafts.discard(draft)
    campaign.party.gain(5)
    for change in (forgotten, discarded):
        campaign.party.take_back(change)
    assert (names(encounters), drafts.unsaved(), campaign.party.purse) == (["Cellar"], [draft], 5)
    with pytest.raises(Illegal, match="the encounter Cellar has changed since"):
        campaign.party.take_back(forgotten)


def test_the_digest_changes_with_all_that_odds_depend_on_and_with_nothing_else(campaign, encounters):
    party, rat = campaign.party, seppia()["enemies"][0] | {"name": "Rat"}
    fight = source({"ruleset": "seppia", "enemies": [{"from": "Rat"}]})
    seen = [encounters.digest(fight)]
    for change in (
        lambda: encounters.bestiary.add(SEPPIA, [Monster(rat)]),
        lambda: party.add(SEPPIA, seppia([{}, {}])["heroes"]),
        lambda: party.edit("Ash", {"hp": 5}),
        lambda: party.bench(["Bryn"]),
        lambda: party.set_house_rules(SEPPIA, {"fumble_damage": 1}),
        lambda: encounters.bestiary.add(SEPPIA, [Monster(rat | {"hp": 3})], replace=True),
    ):
        change()
        seen.append(encounters.digest(fight))
    party.gain(5)
    assert len(set(seen)) == len(seen)
    assert encounters.digest(fight.named("Other")) == seen[-1]


def test_the_party_takes_the_place_of_an_encounters_heroes_and_of_a_favourite_target(campaign, encounters):
    campaign.party.add(ruleset_named("d20"), [{"name": "Zed", "hp": 9}])
    encounter = encounters.prepare(encounters.source("goblin-road", party=True))
    assert [hero.name for hero in encounter.heroes] == ["Zed"]
    assert [enemy.prefers for enemy in encounter.enemies] == ["random", "weakest"]


@settings(max_examples=40)
@given(*[st.one_of(*RANDOM_ENCOUNTERS.values())] * 2, st.sampled_from([as_text, toml_of]))
def test_a_text_can_be_rewritten_to_hold_any_other_encounter(before, after, layout):
    assert read_toml(rewritten(layout(before), after)) == after


def test_saving_a_change_keeps_the_comments(encounters, drafts):
    draft = drafts.open(encounters.source("bridge-duel"))
    drafts.save(drafts.write(draft, with_guard(draft, hp=9)))
    saved = encounters.pick("Duel on the bridge").text
    assert saved == encounters.source("bridge-duel").text.replace(
        "hp = 34\nattack = 21", "hp = 9\nattack = 21"
    )


def test_format_1_encounters_take_the_names_that_they_showed_and_undo_reaches_past_them(campaign_path):
    shutil.copy(Path(__file__).with_name("formats") / "1.db", campaign_path)
    shown = {"New encounter": "Rats", "duel": "The Duel", "duel tuned": "The Duel", "x": "Waiting"}
    with closing(sqlite3.connect(campaign_path)) as old, old:
        for title, name in shown.items():
            key, value = (
                f"encounter/{title.replace(' ', '').lower()}",
                source(seppia() | {"name": name}, title),
            )
            old.execute("INSERT INTO holdings VALUES (?, ?)", (key, json.dumps(value)))
            entry = old.execute(
                "INSERT INTO entries (fight, parent, command, transfers)"
                " SELECT 0, head, ?, ? FROM fights WHERE id = 0",
                [json.dumps({"name": "party", "details": {}}), json.dumps([[key, None, value]])],
            )
            old.execute("UPDATE fights SET head = ? WHERE id = 0", [entry.lastrowid])

    with affray.Campaign() as campaign:
        encounters = campaign.encounters
        assert names(encounters) == ["duel tuned", "Rats", "The Duel", "Waiting", "x"]
        assert [each.name for each in encounters.saved()] == names(encounters)
        assert [campaign.load(title).name for title in shown] == ["Rats", "The Duel", "duel tuned", "x"]
        for _ in range(len(shown) + 1):
            campaign.party.undo()
        assert names(encounters) == []
