import pytest

from affray.plugins.catalogue import ruleset_named
from affray.rosters.headings import Vocabulary
from affray.rosters.reading import read_roster


def test_a_list_with_headings_in_shorthand_needs_no_mapping():
    [wolf] = read_roster(
        b"Name,HP,AC,# Att,Atk Bns,Dmg/hit\nWolf,11,13,2,+4,2d4+2", ruleset_named("d20")
    ).fighters
    assert [wolf.sheet[key] for key in ("attacks", "to_hit", "damage")] == [2, 4, "2d4+2"]


@pytest.mark.parametrize(
    ("ruleset", "heading", "keys"),
    [
        ("d20", "#Atk", ["attacks"]),
        ("d20", "# of Atks", ["attacks"]),
        ("d20", "No. Att.", ["attacks"]),
        ("d20", "Att/Round", ["attacks"]),
        ("d20", "# Attacks", ["attacks"]),
        ("d20", "Init Bns", ["initiative"]),
        ("d20", "Dmg per attack (avg)", ["damage"]),
        ("d20", "#Name", ["name"]),
        ("d20", "# Appearing", ["count"]),
        ("d20", "Dmg/round", []),
        ("d20", "Att", []),
        ("d20", "#", []),
        ("seppia", "Att", ["attack"]),
        ("seppia", "# Att", []),
    ],
)
def test_shorthand_is_read_only_where_it_is_plain(ruleset, heading, keys):
    meanings = Vocabulary(ruleset_named(ruleset).sheet, False).meanings(heading)
    assert [meaning.key for meaning in meanings] == keys
