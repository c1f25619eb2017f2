from designs import own_rules

from affray.plugins.catalogue import ruleset_named


def test_a_key_of_a_designers_own_that_begins_with_max_is_edited_as_itself(campaign):
    own_rules(
        ("class Sheet(kit.Sheet):\n", "class Sheet(kit.Sheet):\n    mana: int = 1\n    max_mana: int = 2\n")
    )
    campaign.party.add(ruleset_named("mine"), [{"name": "Ash", "hp": 9}])
    campaign.party.edit("Ash", {"max_mana": 5, "max_hp": 12})
    assert campaign.party.hero("Ash").sheet == {"name": "Ash", "hp": 12, "max_mana": 5}
