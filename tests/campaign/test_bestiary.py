from pathlib import Path

import pytest

import affray
from affray.campaign.monsters import Monster
from affray.errors import Ambiguous, BadInput, Illegal, Stale
from affray.plugins.catalogue import ruleset_named, rulesets
from support import seppia, source, written

SEPPIA = ruleset_named("seppia")
WOLF = {"name": "Wolf", "hp": 20, "attack": 9, "defence": 2, "speed": 12}


def against(*enemies, title="Test"):
    return source(seppia() | {"enemies": list(enemies)}, title)


@pytest.fixture
def bestiary(campaign):
    campaign.encounters.bestiary.add(SEPPIA, [Monster(WOLF, ("beast", "Forest"), "Hunts at dusk.")])
    return campaign.encounters.bestiary


@pytest.mark.parametrize("ruleset", rulesets(), ids=lambda ruleset: ruleset.id)
def test_a_new_bestiary_offers_the_samples_enemies_and_each_can_be_fought(campaign, ruleset):
    offered = campaign.encounters.bestiary.monsters(ruleset)
    assert len(offered) >= 3
    campaign.party.add(ruleset, [offered[0].sheet | {"name": "Zed"}])
    enemies = [{"from": monster.name} for monster in offered]
    fight = campaign.encounters.prepare(source({"ruleset": ruleset.id, "enemies": enemies}))
    assert [(sheet.name, sheet.count) for sheet in fight.enemies] == [(each.name, 1) for each in offered]


def test_from_takes_a_sheet_and_changes_it_in_any_spelling(campaign, bestiary):
    [wolf] = campaign.encounters.read(against({"From": "wolf", "count": 3, "HP": 12, "defense": 0})).enemies
    assert (wolf.name, wolf.count, wolf.hp, wolf.attack, wolf.defence) == ("Wolf", 3, 12, 9, 0)
    with pytest.raises(BadInput, match="has no 'Wol': did you mean Wolf"):
        campaign.encounters.read(against({"from": "Wol"}))
    with pytest.raises(BadInput, match="which only a campaign has"):
        affray.load(written(seppia() | {"enemies": [{"from": "Wolf"}]}))


def test_a_number_in_a_search_is_found_only_whole(bestiary):
    ratings = {"Rat": "1/4", "Boar": "1", "Bear": "4", "Giant": "14"}
    bestiary.add(SEPPIA, [Monster(WOLF | {"name": name}, (f"CR {cr}",)) for name, cr in ratings.items()])
    for name, cr in ratings.items():
        assert [each.name for each in bestiary.search(SEPPIA, f"cr {cr}")] == [name]


def test_a_search_reads_names_tags_and_notes_and_puts_the_likeliest_first(bestiary):
    bestiary.add(SEPPIA, [Monster(WOLF | {"name": "Dire Wolf"}), Monster(WOLF | {"name": "Cub"}, ("wolf",))])
    found = [[each.name for each in bestiary.search(SEPPIA, typed)] for typed in ("wolf", "DUSK forest", "?")]
    assert found == [["Wolf", "Dire Wolf", "Cub"], ["Wolf"], []]


def test_saving_an_encounter_never_changes_whom_a_name_means(campaign, bestiary):
    before = [bestiary.named(SEPPIA, name).sheet for name in ("Guard", "Wolf")]
    for title, hp in (("Attic", 1), ("Barn", 2)):
        enemies = (WOLF | {"name": name, "hp": hp} for name in ("Guard", "Wolf", "Rat"))
        campaign.encounters.save(against(*enemies, title=title))
    assert [bestiary.named(SEPPIA, name).sheet for name in ("Guard", "Wolf")] == before
    assert bestiary.named(SEPPIA, "Wolf (Barn)").sheet["hp"] == 2
    with pytest.raises(Ambiguous, match=r"Rat \(Attic\) or Rat \(Barn\)"):
        bestiary.named(SEPPIA, "Rat")


def test_a_change_reaches_saved_encounters_but_not_a_fight_or_a_download(campaign, bestiary):
    campaign.encounters.save(against({"from": "Wolf"}))
    campaign.party.set_house_rules(SEPPIA, {"fumble_damage": 1})
    campaign.start("Test")
    Path("alone.toml").write_text(campaign.encounters.standing_alone(campaign.encounters.pick("Test")).text)
    bestiary.rewrite(SEPPIA, bestiary.named(SEPPIA, "Wolf"), Monster(WOLF | {"name": "Warg", "hp": 50}))
    alone = affray.load("alone.toml")
    sheets = [
        campaign.load("Test").enemies[0],
        campaign.fight().game.fight.enemies[0].sheet,
        alone.enemies[0],
    ]
    assert [(sheet.name, sheet.hp) for sheet in sheets] == [("Warg", 50), ("Wolf", 20), ("Wolf", 20)]
    assert alone.rules.fumble_damage == 1


def test_an_encounter_keeps_a_monster_that_is_removed_and_undo_links_them_again(campaign, bestiary):
    bestiary.add(SEPPIA, [Monster(WOLF | {"name": "Guard"})])
    campaign.encounters.save(linked := against({"from": "Guard", "count": 2}))
    before = campaign.encounters.digest(linked)
    removal = bestiary.remove(SEPPIA, [bestiary.named(SEPPIA, "Guard")])
    assert campaign.encounters.digest(campaign.encounters.pick("Test")) == before
    campaign.party.take_back(removal)
    assert (campaign.encounters.saved(), campaign.encounters.digest(linked)) == ([linked], before)


def test_no_monster_is_replaced_unasked_or_from_an_old_reading(bestiary):
    wolf = bestiary.named(SEPPIA, "Wolf")
    assert bestiary.add(SEPPIA, [wolf]) == "Nothing is new to the Seppia bestiary."
    with pytest.raises(Illegal, match="already has Wolf"):
        bestiary.add(SEPPIA, [Monster(WOLF | {"name": "Cub"}), Monster(WOLF | {"hp": 1})])
    assert bestiary.own(SEPPIA) == [wolf]
    bestiary.rewrite(SEPPIA, wolf, Monster(WOLF | {"hp": 2}))
    with pytest.raises(Stale):
        bestiary.rewrite(SEPPIA, wolf, Monster(WOLF | {"hp": 3}))
    with pytest.raises(Stale):
        bestiary.remove(SEPPIA, [wolf])


def test_a_list_is_added_in_one_step_and_two_of_one_name_are_both_kept(campaign, bestiary):
    rats = [Monster(WOLF | {"name": "Rat", "hp": hp, "count": 4}) for hp in (1, 2, 1)]
    bestiary.add(SEPPIA, rats)
    assert [each.sheet for each in bestiary.own(SEPPIA)][:2] == [
        WOLF | {"name": "Rat", "hp": 1},
        WOLF | {"name": "Rat 2", "hp": 2},
    ]
    campaign.party.undo()
    assert [each.name for each in bestiary.own(SEPPIA)] == ["Wolf"]


def test_a_draft_keeps_a_monster_that_is_removed_and_typing_in_it_does_not_block_undo(campaign, bestiary):
    draft = campaign.drafts.begin({"ruleset": "seppia", "enemies": [{"from": "Wolf", "hp": "lots"}]})
    bestiary.remove(SEPPIA, bestiary.own(SEPPIA))
    draft = campaign.drafts.get(draft.id)
    assert draft.tables["enemies"] == [WOLF | {"hp": "lots"}]
    draft = campaign.drafts.write(draft, draft.tables | {"name": "Pack"})
    campaign.party.undo()
    assert (len(bestiary.own(SEPPIA)), campaign.drafts.unsaved()) == (1, [draft])
