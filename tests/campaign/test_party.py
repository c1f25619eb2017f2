import pytest

import affray
from affray.errors import BadInput, Illegal
from affray.plugins.catalogue import ruleset_named
from affray.referee import hand, steps
from support import seppia, source, ubber

SEPPIA, UBBER = ruleset_named("seppia"), ruleset_named("ubber")
FOR_THE_PARTY = source(seppia([], [{"hp": 1}]))


@pytest.fixture
def party(campaign):
    campaign.party.add(SEPPIA, seppia([{"exp": 95}, {}])["heroes"])
    return campaign.party


def win(fight, dice="00 50 1+1+1 4"):
    fight.do(steps.act(move="attack"))
    fight.roll(dice.split())
    return fight


def test_wounds_experience_levels_and_gold_carry_over_to_the_next_fight_and_its_odds(campaign, party):
    fight = campaign.start(FOR_THE_PARTY, own_dice=True)
    fight.do(hand.damage(who="Bryn", amount=30))
    win(fight)
    assert party.purse == 500
    assert [(hero.name, hero.sheet["exp"], hero.wounds) for hero in party.heroes()] == [
        ("Ash", 5, 0),
        ("Bryn", 10, 30),
    ]
    harmless = source(seppia([], attack_table={"miss": "00-99"}))
    assert [fighter.mean_hp for fighter in affray.odds(campaign.encounters.prepare(harmless)).fighters] == [
        104,
        70,
        100,
    ]
    ash, bryn = campaign.start(FOR_THE_PARTY).game.fight.heroes
    assert (ash.sheet.level, ash.sheet.attack, ash.hp, bryn.hp) == (2, 15, 104, 70)


def test_what_lasts_only_for_a_fight_does_not_carry_over(campaign):
    campaign.party.add(UBBER, [{"name": "Ash", "armor": 2}])
    fight = campaign.start(source(ubber([])))
    for condition in ("poison", "stripped", "petrify"):
        fight.do(hand.give(who="Ash", what=condition))
    fight.do(hand.set_stats(who="Ash", stats={"willpower": 1}))
    fight.do(steps.end())
    ash = campaign.start(source(ubber([]))).view().fighters[0]
    assert (ash.conditions, ash.meters) == ([], [("willpower", 10, 10)])


def test_one_undo_reverses_the_end_and_its_rewards_and_they_are_paid_exactly_once(campaign, party):
    fight = campaign.start(FOR_THE_PARTY, own_dice=True)
    before = party.heroes()
    after = (win(fight), party.heroes())[1]
    for _ in range(2):
        fight.undo()
        assert (party.heroes(), party.purse) == (before, 0)
        fight.redo()
        assert (party.heroes(), party.purse) == (after, 500)
    with pytest.raises(Illegal, match="the fight is over"):
        fight.do(steps.end(outcome="victory"))


@pytest.mark.parametrize(
    ("later", "reason"),
    [
        (lambda campaign: campaign.party.gain(-200, "rope"), "takes 500 gold, and the purse holds only 300"),
        (
            lambda campaign: campaign.party.edit("Ash", {"weapon": 9}),
            "Ash has been rested, changed or has fought",
        ),
        (lambda campaign: campaign.start(FOR_THE_PARTY), "Bryn is now in fight 2"),
    ],
)
def test_undo_refuses_where_later_play_depends_on_it_and_says_why(campaign, party, later, reason):
    fight = win(campaign.start(FOR_THE_PARTY, own_dice=True))
    later(campaign)
    before = party.heroes(), party.purse
    with pytest.raises(Illegal, match=reason):
        fight.undo()
    assert (party.heroes(), party.purse) == before


def test_once_the_purchase_is_undone_so_can_the_fight_be(campaign, party):
    fight = win(campaign.start(FOR_THE_PARTY, own_dice=True))
    party.gain(-200)
    party.undo()
    fight.undo()
    assert party.purse == 0


def test_a_defeated_hero_sits_out_until_rested_and_a_benched_one_until_called(campaign, party):
    def fighting():
        return [hero.name for hero in campaign.encounters.prepare(FOR_THE_PARTY).heroes]

    fight = campaign.start(FOR_THE_PARTY)
    fight.do(hand.damage(who="Ash", amount=100))
    fight.do(steps.end())
    assert fighting() == ["Bryn"]
    party.bench(["bryn"])
    with pytest.raises(BadInput, match="Ash is defeated, and needs rest; Bryn is on the bench"):
        fighting()
    party.rest()
    assert (fighting(), party.hero("Ash").wounds) == (["Ash"], 0)


def test_a_hero_is_in_one_open_fight_at_most_and_is_not_changed_from_outside_it(campaign, party):
    party.bench(["Bryn"])
    fight = campaign.start(FOR_THE_PARTY)
    party.bench(["Bryn"], benched=False)
    with pytest.raises(Illegal, match="Ash is in fight 1"):
        party.edit("Ash", {"attack": 1})
    fight.do(hand.add(side="heroes", **party.reinforcement(fight.game, "bryn")))
    with pytest.raises(BadInput, match="Ash is in fight 1; Bryn is in fight 1"):
        campaign.start(FOR_THE_PARTY)
    fight.undo()
    assert [hero.name for hero in campaign.start(FOR_THE_PARTY).game.fight.heroes] == ["Bryn"]
    with pytest.raises(Illegal, match="Bryn is now in fight 2"):
        fight.redo()


def test_heroes_in_an_open_fight_are_weighed_as_they_went_in_and_start_no_other(campaign, party):
    party.edit("Bryn", {"hp": 70})
    before = campaign.load(FOR_THE_PARTY)
    campaign.start(FOR_THE_PARTY).do(hand.damage(who="Bryn", amount=30))
    for weighed in (campaign.load(FOR_THE_PARTY), campaign.encounters.party_alone(SEPPIA)):
        assert (weighed.heroes, weighed.party) == (before.heroes, before.party)
    with pytest.raises(BadInput, match="none of the party can fight"):
        campaign.start(FOR_THE_PARTY)
    party.add(SEPPIA, [party.hero("Ash").sheet | {"name": "Cole"}])
    assert [hero.name for hero in campaign.load(FOR_THE_PARTY).heroes] == ["Ash", "Bryn", "Cole"]
    assert campaign.encounters.party_notes(SEPPIA) == [
        "Ash and Bryn are counted as before fight 1, and can start no other until it ends"
    ]
    assert [hero.name for hero in campaign.start(FOR_THE_PARTY).game.fight.heroes] == ["Cole"]


def test_a_one_off_touches_the_party_only_when_its_heroes_are_enrolled_once(campaign):
    fight = campaign.start(source(seppia([{"exp": 95}], [{"hp": 1}])), own_dice=True)
    with pytest.raises(Illegal, match="not over yet"):
        campaign.party.enrol(fight)
    win(fight)
    assert (campaign.party.heroes(), campaign.party.purse) == ([], 0)
    campaign.party.enrol(fight)
    assert (campaign.party.hero("Ash").sheet["level"], campaign.party.purse) == (2, 500)
    campaign.party.remove("Ash")
    with pytest.raises(Illegal, match="already"):
        campaign.party.enrol(fight)
    with pytest.raises(Illegal, match="enrolled"):
        fight.undo()


def test_between_fights_heroes_can_be_edited_and_renamed_but_not_spoiled(party):
    party.edit("ash", {"name": "Ashe", "max_hp": 50, "hp": 20})
    assert [(hero.name, hero.wounds) for hero in party.heroes()] == [("Ashe", 30), ("Bryn", 0)]
    for changes in ({"name": "bryn"}, {"atack": 1}, {"hp": 51}):
        with pytest.raises((BadInput, Illegal)):
            party.edit("Ashe", changes)
    with pytest.raises(Illegal, match="purse holds only 0"):
        party.gain(-1)


def test_a_fight_keeps_the_house_rules_that_it_began_with_and_an_encounters_own_come_on_top(campaign):
    table = {"critical": "00-49", "miss": "50-99"}
    campaign.party.set_house_rules(SEPPIA, {"fumble_damage": 1, "base_exp": 2, "attack_table": table})
    campaign.start(source(seppia(base_exp=3, attack_table={"full": "00-99"})))
    campaign.party.set_house_rules(SEPPIA, {})
    rules = campaign.fight().game.fight.rules
    assert (rules.fumble_damage, rules.base_exp, len(rules.attack_table.bands)) == (1, 3, 1)


def test_a_saved_encounter_is_usable_by_name_and_is_not_replaced_unasked(campaign):
    campaign.encounters.save(source(seppia(), "The Cellar"))
    assert campaign.start("the cellar").name == "The Cellar"
    with pytest.raises(Illegal, match="saved already"):
        campaign.encounters.save(source(ubber(), "the cellar"))


def test_a_late_arrival_is_an_encounters_to_say_and_does_not_follow_a_hero_into_the_party(campaign):
    campaign.party.add(ruleset_named("seppia"), seppia([{"arrives_in_round": 2}])["heroes"])
    assert "arrives_in_round" not in campaign.party.hero("Ash").sheet
    with pytest.raises(BadInput, match="not for the party"):
        campaign.party.edit("Ash", {"arrives_in_round": 2})
