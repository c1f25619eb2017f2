"""The editors' own elements, with no browser."""

from copy import deepcopy
from typing import Annotated

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nicegui import Client, ui
from nicegui.page import page

from affray import kit
from affray.campaign.campaign import Campaign
from affray.encounters.digest import digest_of
from affray.encounters.forms import read_form
from affray.encounters.reading import read_encounter
from affray.plugins.catalogue import ruleset_named, rulesets
from affray.web.forms import Editor
from affray.web.pages.encounters import roughly
from support import RANDOM_ENCOUNTERS, source


def edited(form, table, **options):
    with Client(page("/")):
        return Editor(form, table, **options)


def fields_of(editor):
    return [
        each for each in editor.mistake.client.elements.values() if isinstance(each, ui.input | ui.select)
    ]


def change_and_change_back(editor):
    for field in fields_of(editor):
        shown = field.value
        if isinstance(field, ui.input):
            field.value = "7 x"
        else:
            field.value = list(field.options)[:1] if field.multiple else list(field.options)[-1]
        field.value = shown


@pytest.mark.parametrize("ruleset", rulesets(), ids=lambda ruleset: ruleset.id)
@settings(max_examples=8)
@given(st.data())
def test_a_round_trip_through_the_builders_forms_changes_nothing(ruleset, data):
    tables = data.draw(RANDOM_ENCOUNTERS[ruleset.id])
    if ruleset.id == "ubber":
        tables["house_rules"] = tables["house_rules"] | data.draw(AWKWARD_RULES)
    with Campaign("absent.db", create=False) as campaign:
        campaign.encounters.save(saved := source(tables))
        draft = campaign.drafts.open(saved)
        typed = deepcopy(draft.tables)
        editors = [
            edited(ruleset.house_rules, typed.setdefault("house_rules", {})),
            edited(ruleset.scene, typed.setdefault("scene", {})),
            *(edited(ruleset.sheet, sheet) for sheet in typed["heroes"] + typed["enemies"]),
        ]
        campaign.drafts.save(campaign.drafts.write(draft, typed))
        assert campaign.encounters.saved() == [saved]

        for editor in editors:
            change_and_change_back(editor)
        campaign.drafts.save(campaign.drafts.write(campaign.drafts.get(draft.id), typed))
        assert digest_of(campaign.load("Test")) == digest_of(read_encounter(tables))


AWKWARD_RULES = st.fixed_dictionaries(
    {},
    optional={
        "knockdown_faces": st.just([]),
        "Classes": st.just({"War Priest": {}, "knight": {"Guard On": "4"}}),
        "derived": st.just({"HP": {"base": 0}}),
        "light_mods": st.just({"Pitch Black": 0}),
    },
)


class Stance(kit.Form):
    reach: kit.Stat = 1


class Unusual(kit.Form):
    title: str = "knave"
    rolls: tuple[kit.Stat, ...] = (1, 2)
    costs: dict[str, kit.Stat] = {"Long Rest": 2, "nap": 1}  # noqa: RUF012
    stance: Stance = Stance()
    bonus: Annotated[kit.Modifier | None, "marked"] = None


def test_a_designers_own_kinds_of_key_need_no_toml():
    table = {}
    editor = edited(Unusual, table)
    for field in fields_of(editor):
        field.value = {"Title": "12", "Rolls": "none", "Nap": "3", "Reach": "2", "Bonus": "-1"}.get(
            field.label, field.value
        )
    assert read_form(Unusual, table).stated() == {
        "title": "12",
        "rolls": [],
        "costs": {"Long Rest": 2, "nap": 3},
        "stance": {"reach": 2},
        "bonus": -1,
    }


def test_a_list_taken_from_a_monster_is_stated_whole_once_changed_and_can_be_emptied_or_reset():
    table, under = {}, {"abilities": [{"name": "Bite"}, {"name": "Claw"}], "immune": ["stun"]}
    editor = edited(ruleset_named("ubber").sheet, table, under=under)
    abilities = editor.controls["abilities"]
    abilities.move_up(1)
    assert table == {"abilities": [{"name": "Claw"}, {"name": "Bite"}]}
    abilities.remove(0)
    abilities.remove(0)
    editor.controls["immune"].entry.value = []
    assert table == {"abilities": [], "immune": []}
    abilities.replace(None)
    assert (table, under["abilities"][0]) == ({"immune": []}, {"name": "Bite"})


def test_a_card_gives_its_odds_in_words():
    assert list(map(roughly, (0.001, 0.5, 0.999))) == ["under 1%", "about 50%", "over 99%"]
