import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from affray import Campaign
from affray.campaign import backups
from affray.campaign.backups import back_up, restore
from affray.campaign.monsters import Monster
from affray.errors import AffrayError, BadInput, CannotStore
from affray.plugins.catalogue import ruleset_named
from affray.referee import steps
from support import affray, seppia, source, ubber

GOOD = Path("good.db")
PAGE = 4096


def log_of(campaign):
    return [campaign.fight(fight.id).view().as_json() for fight in campaign.fights()]


def log_in(path):
    with Campaign(path) as campaign:
        return log_of(campaign)


@pytest.fixture
def played(campaign_path, monkeypatch):
    """The log of a campaign, which has a good backup."""
    monkeypatch.setattr(backups, "SECONDS_TO_WAIT", 0.1)
    with Campaign() as campaign:
        fight = campaign.start(source(seppia([{"hp": 900}], [{"hp": 900}])), seed=1)
        for _ in range(12):
            fight.do(steps.auto())
    back_up(campaign_path, GOOD)
    return log_in(campaign_path)


def changing(old, new):
    def damage(content):
        assert old in content
        return content.replace(old, new)

    return damage


DAMAGE = {
    "garbled pages": lambda content: content[: 2 * PAGE] + b"\xa5" * 2 * PAGE + content[4 * PAGE :],
    "garbled first page": lambda content: content[:100] + b"\xa5" * (PAGE - 100) + content[PAGE:],
    "cut in half": lambda content: content[: len(content) // 2],
    "cut to a few bytes": lambda content: content[:10],
    "cut to nothing": lambda content: b"",
    "header zeroed": lambda content: bytes(100) + content[100:],
    "all zeroes": lambda content: bytes(len(content)),
    "mark zeroed": changing(b"Afry", bytes(4)),
    "page size": lambda content: content[:16] + b"\x20\x00" + content[18:],
    "a table's definition": changing(b"sentences TEXT", b"sent\xffnces TEXT"),
    "a column's name": changing(b"sentences TEXT", b"sentenced TEXT"),
    "no JSON": changing(b'"rolls":', b'"rolls";'),
    "no UTF-8": changing(b'"rolls":', b'"r\xfflls":'),
    "a key": changing(b'"rolls":', b'"rolly":'),
    "a digit of a sheet": changing(b'"max_hp":[900', b'"max_hp":[100'),
}


def damage(path, kind):
    path.write_bytes(damaged := DAMAGE[kind](path.read_bytes()))
    return damaged


@pytest.mark.parametrize("kind", DAMAGE)
def test_damage_never_replaces_a_good_file_and_a_damaged_campaign_is_restored(played, campaign_path, kind):
    good, damaged = GOOD.read_bytes(), damage(campaign_path, kind)
    with pytest.raises(AffrayError, match="restore it"):
        back_up(campaign_path, GOOD, overwrite=True)
    bad = Path(shutil.copy(campaign_path, "bad.db"))
    with pytest.raises(BadInput, match=r"bad\.db is (damaged|not an Affray campaign)"):
        restore(GOOD, bad)
    assert GOOD.read_bytes() == good

    kept = restore(campaign_path, GOOD)
    assert log_in(campaign_path) == played
    assert not damaged or kept.read_bytes()[100:] == damaged[100:]


@pytest.mark.parametrize("kind", ["no JSON", "no UTF-8", "cut in half", "header zeroed"])
def test_reading_a_damaged_campaign_points_to_restore(played, campaign_path, kind):
    damage(campaign_path, kind)
    with pytest.raises(AffrayError, match="restore it from a backup"):
        log_in(campaign_path)


@pytest.mark.parametrize(
    ("table", "column", "rows", "key"),
    [
        ("holdings", "value", "key GLOB 'hero/*'", "name"),
        ("holdings", "value", "key GLOB 'monster/*'", "name"),
        ("holdings", "value", "key GLOB 'monster/*'", "tags"),
        ("holdings", "value", "key GLOB 'draft/*'", "tables"),
        ("holdings", "value", "key GLOB 'adventure/*'", "stage"),
        ("entries", "command", "waiting IS NULL", "details"),
        ("entries", "waiting", "waiting IS NOT NULL", "rolls"),
    ],
)
def test_a_changed_key_is_damage_in_whatever_a_campaign_keeps(
    campaign, campaign_path, table, column, rows, key
):
    tables, ruleset = ubber(enemies=[{"sneaking": True}]), ruleset_named("ubber")
    campaign.party.add(ruleset, tables["heroes"])
    campaign.bestiary.add(ruleset, map(Monster, tables["enemies"]))
    campaign.drafts.begin(tables)
    adventure = source({"ruleset": "ubber", "steps": [{"enemies": tables["enemies"]}]})
    assert campaign.start(adventure, own_dice=True).is_waiting
    back_up(campaign_path, GOOD)
    campaign.store.rows(
        f"UPDATE {table} SET {column} = replace({column}, ?, '\"x\"') WHERE {rows}", f'"{key}"'
    )
    with pytest.raises(CannotStore, match="was not copied"):
        back_up(campaign_path, GOOD, overwrite=True)


def test_a_command_that_trips_on_a_changed_key_points_to_restore(played):
    damage(Path(shutil.copy(GOOD, "bad.db")), "a key")
    assert "bad.db is damaged" in affray("show", "--campaign", "bad.db", status=1)


def test_the_commands_need_not_open_the_campaign(played, campaign_path):
    damage(campaign_path, "garbled pages")
    assert "add --force" in affray("backup", GOOD, status=2)
    assert "was not copied" in affray("backup", GOOD, "--force", status=1)
    damage(campaign_path, "header zeroed")
    assert "campaign-damaged-" in affray("restore", GOOD)
    assert log_in(campaign_path) == played


def test_an_open_table_goes_on_with_what_is_restored_over_damage(played, campaign, campaign_path):
    campaign.fight().do(steps.auto())
    damage(campaign_path, "header zeroed")
    restore(campaign_path, GOOD)
    assert log_of(campaign) == played
    campaign.fight().do(steps.auto())
    assert log_in(campaign_path) == log_of(campaign) != played


def test_a_backup_taken_during_a_write_is_whole_and_a_restore_loses_nothing(played, campaign, campaign_path):
    with campaign.store.transaction():
        campaign.fight().do(steps.auto())
        back_up(campaign_path, Path("during.db"))
    later = log_of(campaign)
    with pytest.raises(BadInput, match="already there"):
        back_up(campaign_path, GOOD)
    kept = restore(campaign_path, Path("during.db"))
    assert (log_of(campaign), log_in(kept)) == (played, later)


def test_a_campaign_is_not_restored_onto_itself(played, campaign_path):
    Path("link.db").hardlink_to(campaign_path)
    for same in (campaign_path, Path("link.db")):
        with pytest.raises(BadInput, match="the campaign itself"):
            restore(campaign_path, same)


@pytest.mark.parametrize(
    ("held", "holding"),
    [
        ("campaign.db", "BEGIN; SELECT * FROM fights"),
        ("campaign.db", "BEGIN IMMEDIATE"),
        ("good.db", "BEGIN EXCLUSIVE"),
    ],
)
def test_a_file_that_another_program_holds_is_refused_and_nothing_changes(
    played, campaign_path, held, holding
):
    before = {path: path.read_bytes() for path in Path().glob("*.db")}
    with closing(sqlite3.connect(held, isolation_level=None)) as other:
        other.executescript(holding)
        with pytest.raises(CannotStore, match=f"{held} is held by another program"):
            restore(campaign_path, GOOD)
    assert {path: path.read_bytes() for path in Path().glob("*.db")} == before


@pytest.mark.parametrize(
    "made", ["CREATE TABLE recipes (name)", "PRAGMA application_id = 0x41667279; PRAGMA user_version = 99"]
)
def test_a_sound_file_that_is_not_ours_is_not_restored_over(played, made):
    with closing(sqlite3.connect("other.db")) as other:
        other.executescript(made)
    before = Path("other.db").read_bytes()
    with pytest.raises(BadInput, match="left as it is"):
        restore(Path("other.db"), GOOD)
    assert Path("other.db").read_bytes() == before


def test_a_backup_of_format_1_is_left_as_it_is_and_restores_where_there_is_no_campaign():
    released = Path(__file__).with_name("formats") / "1.db"
    shutil.copy(released, "old.db")
    assert restore(Path("new/campaign.db"), Path("old.db")) is None
    assert Path("old.db").read_bytes() == released.read_bytes()
    assert log_in("new/campaign.db") == log_in("old.db") != []


def test_no_file_is_opened_by_a_uri_which_cannot_name_a_windows_share(played, campaign_path, monkeypatch):
    opened, connect = [], sqlite3.connect
    monkeypatch.setattr(sqlite3, "connect", lambda name, **how: opened.append(name) or connect(name, **how))
    restore(campaign_path, GOOD)
    assert GOOD.absolute() in opened
