"""What takes a step or an enemy from a saved encounter stays the same when that is renamed or forgotten."""

import pytest

from affray.encounters.files import Source
from support import seppia, source

OWN = {"ruleset": "seppia", "name": "The guard room", "enemies": seppia(enemies=[{"name": "Rat"}])["enemies"]}


def day(named):
    return {
        "ruleset": "seppia",
        "name": "A day",
        "heroes": seppia()["heroes"],
        "steps": [{"encounter": named, "repeat": 2}],
    }


def fights_of(campaign, adventure):
    loaded = campaign.load(adventure)
    return [loaded.encounter_at(stage.step).enemies[0].name for stage in loaded.stages]


@pytest.mark.parametrize("named", ["The guard room", "guard-room"])
def test_an_adventure_keeps_a_copy_of_a_step_that_is_forgotten_until_that_is_undone(campaign, named):
    encounters = campaign.encounters
    encounters.save(source(OWN, "guard-room"))
    encounters.save(written := Source("A day", "# Mine\n" + source(day(named)).text))
    draft = campaign.drafts.begin(day(named))
    forgotten = encounters.forget("The guard room")
    assert fights_of(campaign, "A day") == ["Rat", "Rat"]
    assert fights_of(campaign, campaign.drafts.get(draft.id).source()) == ["Rat", "Rat"]
    assert encounters.pick("A day").text.startswith("# Mine")
    campaign.party.take_back(forgotten)
    assert (encounters.pick("A day"), campaign.drafts.get(draft.id).tables) == (written, draft.tables)


def test_a_draft_follows_a_step_that_is_renamed_and_so_does_whoever_has_that_step_open(campaign):
    encounters = campaign.encounters
    encounters.save(source(OWN))
    draft, opened = campaign.drafts.begin(day("The guard room")), encounters.pick("The guard room")
    encounters.rename(opened, "Cellar")
    assert fights_of(campaign, campaign.drafts.get(draft.id).source()) == ["Rat", "Rat"]
    assert encounters.became_of(opened).title == "Cellar"


@pytest.mark.parametrize("new_name", ["Vault", None])
def test_an_enemy_taken_from_an_encounter_outlasts_its_name(campaign, new_name):
    encounters, taken = campaign.encounters, {"from": "Guard (Cellar)", "count": 2}
    encounters.save(source(cellar := seppia(enemies=[{"hp": 7}]), "Cellar"))
    encounters.save(source(cellar | {"enemies": [*cellar["enemies"], taken]}, "Cellar"), overwrite=True)
    encounters.save(source(cellar | {"enemies": [taken]}, "Attic"))
    encounters.rename(encounters.pick("Cellar"), new_name) if new_name else encounters.forget("Cellar")
    for saved in encounters.saved():
        assert [(one.hp, one.count) for one in campaign.load(saved).enemies][-1] == (7, 2)
