from pathlib import Path

import pytest

from affray.campaign.monsters import Monster
from affray.errors import Ambiguous, BadInput, Illegal
from affray.kit import Side
from affray.play.commands import Act
from affray.play.edits import AddFighter, Edit, known_newcomers
from affray.play.seats import GM
from affray.plugins.catalogue import ruleset_named
from support import affray, affray_json, edit, seppia, source, ubber, written


def names(fight):
    return [fighter.name for fighter in fight.view(GM).view.fighters]


@pytest.mark.parametrize("side", [None, Side.HEROES])
def test_a_removed_hero_of_the_party_rejoins_as_itself(play, campaign, side):
    tables = seppia([{}, {}], [{"hp": 1}])
    campaign.party.add(ruleset_named("seppia"), tables["heroes"])
    fight = play.start(source(tables | {"heroes": []}))
    fight.do(GM, Edit("damage", {"who": "Bryn", "amount": 7}))
    fight.do(GM, Edit("remove", {"who": "Bryn"}))
    assert "Bryn, again" in known_newcomers(fight)
    with pytest.raises(Illegal, match="Bryn comes back as it left"):
        fight.do(GM, AddFighter(tables["heroes"][1], Side.HEROES))
    fight.do(GM, AddFighter({"name": "bryn"}, side))
    assert names(fight) == ["Ash", "Bryn", "Guard"]
    fight.do(GM, Act("attack", ["00"]))
    ash, bryn = campaign.party.heroes()
    assert (bryn.wounds, bryn.fight, bryn.sheet["exp"]) == (7, None, ash.sheet["exp"])


def test_a_name_alone_that_looks_like_a_slip_is_asked_about(play):
    fight = play.start(source(ubber(enemies=[{}, {"secret": True}])))
    with pytest.raises(Ambiguous, match="did you mean Ogre"):
        fight.do(GM, AddFighter({"name": "Oger"}))
    with pytest.raises(Illegal, match="waiting in secret"):
        fight.do(GM, AddFighter({"name": "Imp"}))
    fight.do(GM, AddFighter({"name": "Oger", "hp": 5}))
    fight.do(GM, AddFighter({"name": "Zed"}))
    assert names(fight) == ["Ash", "Ogre", "Oger", "Zed"]


@pytest.mark.parametrize(
    ("table", "added"),
    [
        ({"name": "cave bat", "hp": 9}, ("Cave Bat", 9, 17)),
        ({"name": "Cave Bat", "secret": True}, ("Cave Bat", 4, 17)),
        ({"name": "Archer", "count": 2}, ("Archer", 14, 13)),
        ({"name": "Archer", "hp": 9}, ("Archer", 9, 10)),
    ],
)
def test_a_newcomer_named_for_a_monster_need_give_only_what_differs(play, campaign, table, added):
    campaign.bestiary.add(ruleset_named("d20"), [Monster({"name": "Cave Bat", "hp": 4, "armor_class": 17})])
    sheet = AddFighter(table).preview(play.start("troll-bridge"))
    assert (sheet.name, sheet.hp, sheet.armor_class) == added


def test_a_system_without_hiding_says_so(play):
    with pytest.raises(BadInput, match="d20 has no rule for hiding"):
        play.start("troll-bridge").do(GM, AddFighter({"name": "Imp", "hp": 3}, hidden=True))


@pytest.mark.parametrize("encounter", ["hydra-marsh", "ogre-den"])
def test_the_preview_of_a_newcomer_is_what_is_added(play, encounter):
    fight, adding = play.start(encounter), AddFighter({"name": "Hydra"}, Side.ENEMIES)
    preview = adding.preview(fight)
    fight.do(GM, adding)
    assert preview.hp == fight.view(GM).view.fighters[-1].hp == 178


def test_a_fight_whose_rules_no_longer_fit_names_the_field_and_can_be_abandoned(monkeypatch):
    from affray.rulesets import d20

    rules = Path("mine.py")
    rules.write_text(
        Path(d20.__file__).read_text(encoding="utf-8").replace('id="d20"', 'id="mine"'), encoding="utf-8"
    )
    monkeypatch.setenv("AFFRAY_RULES", str(rules.absolute()))
    affray("party", "add", "Ash", "hp=30", "--ruleset", "mine")
    affray("start", written({"ruleset": "mine", "enemies": [{"name": "Ogre", "hp": 9}]}))
    affray("gm", "damage", "Ash", "7")
    edit(rules, "    heals_spent: int = 0", "    heals_spent: tuple[int, ...] = ()")
    assert "the field heals_spent" in affray("do", "wait", status=2)
    assert "abandoned" in affray("gm", "end")
    [ash] = affray_json("party")["heroes"]
    assert (ash["hp"], ash["fight"], ash["sheet"]["hp"]) == (23, None, 30)
