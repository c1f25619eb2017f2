"""Encounter files as people type and save them."""

import time
import tomllib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import affray
from affray.dice import Dice
from affray.encounters.files import read_text
from affray.encounters.forms import read_form
from affray.encounters.reading import read_encounter
from affray.encounters.toml_text import read_toml
from affray.errors import BadInput
from affray.kit import Form
from affray.plugins.catalogue import samples
from support import knows, seppia, toml_of, ubber

SAMPLES = [path.read_bytes() for path in samples().values()]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_any_usual_encoding_and_line_end(encoding, line_end):
    tables = seppia([{"name": "Zoë d’Arc"}])
    Path("fight.toml").write_bytes(toml_of(tables).replace("\n", line_end).encode(encoding))
    assert affray.load("fight.toml") == read_encounter(tables, "fight")


def test_another_encoding_is_refused_with_its_line():
    with pytest.raises(BadInput, match="line 2: this is not utf-8 text: save it as UTF-8"):
        read_text('ruleset = "d20"\nname = "Zoë"'.encode("cp1252"))


@pytest.mark.parametrize("typed", ["12", " 12 ", "+12", 12.0, "12.0", "12,00", "1.2E+01", "\uff11\uff12"])
def test_a_number(typed):
    assert read_encounter(seppia([{"hp": typed}])).heroes[0].hp == 12
    assert read_encounter(ubber([knows(damage=typed)])).heroes[0].abilities[0].damage == Dice(0, 1, 12)


@pytest.mark.parametrize("typed", ["1.000", "1,000", "12.500"])
def test_a_number_that_could_be_two_is_refused(typed):
    with pytest.raises(BadInput, match="thousands or decimals"):
        read_encounter(seppia([{"hp": typed}]))


@pytest.mark.parametrize("typed", ["armour", "Armor"])
def test_a_designer_may_declare_a_key_in_either_spelling(typed):
    class Kit(Form):
        armour: int = 0

    assert read_form(Kit, {typed: 2}).armour == 2


def test_a_raised_digit_is_not_taken_for_a_plain_one():
    with pytest.raises(BadInput, match="position 4"):
        Dice.parse("1d6²")


@pytest.mark.parametrize("typed", ["00–40", "00 — 40", "0\u201140", "00 TO 40", "0..40", "0-39, 40"])
def test_a_range(typed):
    assert read_encounter(seppia(flee_table={"Flee": typed, "FAIL": "41-99"})).rules.flee_table == (
        read_encounter(seppia()).rules.flee_table
    )


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("name = “Ash”", "curly quotes"),
        ("hp =\u00a04", "no-break space"),
        ("```toml", "backticks"),
        ("secret = True", "small letters"),
        ("Magic Armour = 2", "underscores"),
        ("hp: 4", "write ="),
        ("class = knight", "in quotes"),
        ("damage = 1d6", "in quotes"),
    ],
)
def test_what_toml_forbids_is_explained(line, advice):
    with pytest.raises(BadInput, match=f"line 2.*\n.*{advice}"):
        read_toml(f'ruleset = "ubber"\n{line}\n')


@pytest.mark.parametrize(
    "tables",
    [ubber([knows(damage=" " * 100_000 + "x")]), seppia([{f"key{n}": 1 for n in range(70_000)}])],
    ids=["spaces in dice", "unknown keys"],
)
def test_a_long_mistake_is_refused_at_once(tables):
    started = time.process_time()
    with pytest.raises(BadInput):
        read_encounter(tables)
    assert time.process_time() - started < 2


@given(
    st.integers(1, 100),
    st.integers(1, 1000),
    st.integers(-99, 99),
    st.sampled_from("dD"),
    st.sampled_from("-−–"),
    st.sampled_from(["", " ", "\u00a0", "\t "]),
)
def test_dice_mean_the_same_however_they_are_typed(number, sides, bonus, d, minus, gap):
    typed = gap.join(map(str, ["", number, d, sides, minus if bonus < 0 else "+", abs(bonus), ""]))
    assert Dice.parse(typed) == Dice(number, sides, bonus)


VALUES = st.recursive(
    st.booleans()
    | st.integers()
    | st.floats()
    | st.dates()
    | st.text(max_size=5)
    | st.sampled_from(["1d6", "01-30", "stun", "knight", "1e99", "9" * 5000]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["name", "hp", "x"]), inner),
    max_leaves=4,
)


@settings(max_examples=400)
@given(st.sampled_from(SAMPLES), st.data())
def test_any_value_under_any_key_is_read_or_refused(sample, data):
    tables = tomllib.loads(sample.decode())
    ruleset = read_encounter(tables).ruleset
    places = [
        (tables, ["ruleset", "name", "description", "house_rules", "scene", "heroes", "enemies"]),
        (tables.setdefault("house_rules", {}), ruleset.house_rules.field_names()),
        (tables.setdefault("scene", {}), ruleset.scene.field_names()),
        (tables["enemies"][0], ruleset.sheet.field_names()),
    ]
    table, key = data.draw(st.sampled_from([(table, key) for table, keys in places for key in keys]))
    table[key] = data.draw(VALUES)
    try:
        encounter = read_encounter(tables)
    except BadInput:
        return
    assert read_encounter(encounter.as_tables()).as_tables() == encounter.as_tables()


@pytest.mark.parametrize("changes", [{"derived": {}}, {"derived": {"hp": {"base": 9}}}, {"classes": {}}])
def test_a_table_of_changes_is_the_same_when_it_is_written_and_read_again(changes):
    encounter = read_encounter({"ruleset": "ubber", "house_rules": changes, "enemies": [{"name": "Ogre"}]})
    again = read_encounter(encounter.as_tables())
    assert (again.rules, again.as_tables()) == (encounter.rules, encounter.as_tables())


@settings(max_examples=300)
@given(st.sampled_from(SAMPLES), st.data())
def test_a_damaged_file_is_read_or_refused(sample, data):
    at = data.draw(st.integers(0, len(sample)))
    slip = data.draw(st.binary(max_size=3) | st.text("\"'[]{}=.,#\n\\ 1a", max_size=3).map(str.encode))
    content = sample[:at] + slip + sample[at + data.draw(st.integers(0, 3)) :]
    try:
        encounter = read_encounter(read_toml(read_text(content)))
    except BadInput:
        return
    assert encounter.enemies
