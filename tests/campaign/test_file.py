import json
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from affray import Campaign
from affray.campaign import schema
from affray.campaign.backups import restore
from affray.errors import BadInput, CannotStore
from affray.play.campaign import CampaignInPlay
from affray.play.commands import Act
from affray.play.posts import write_post
from affray.play.seats import GM
from affray.referee import hand, steps
from support import AFFRAY, seppia, source

FORMATS = Path(__file__).with_name("formats")


def whole(campaign):
    """Everything that a user can read in a campaign."""
    return {
        "fights": [campaign.fight(fight.id).view().as_json() for fight in campaign.fights()],
        "heroes": [vars(hero) for hero in campaign.party.heroes()],
        "purse": campaign.party.purse,
        "between_fights": [line.as_json() for line in campaign.party.history.lines()],
        "encounters": campaign.encounters.saved(),
        "house_rules": campaign.party.holdings.under("house_rules"),
    }


def assert_holds(found, expected, where="campaign"):
    """A later release may add keys, but not lose or change any."""
    if isinstance(expected, dict):
        for key, value in expected.items():
            assert_holds(found[key], value, f"{where}.{key}")
    elif isinstance(expected, list):
        for number, pair in enumerate(zip(found, expected, strict=True)):
            assert_holds(*pair, f"{where}[{number}]")
    else:
        assert found == expected, where


def test_a_campaign_of_format_1_opens_whole_and_goes_on(campaign_path):
    shutil.copy(FORMATS / "1.db", campaign_path)
    with Campaign() as campaign:
        assert_holds(whole(campaign), json.loads((FORMATS / "1.json").read_text(encoding="utf-8")))
        campaign.fight("waiting").roll(["61"])
        campaign.fight("undone").redo()
        for summary in campaign.fights():
            fight = campaign.fight(summary.id)
            while not fight.game.is_finished:
                fight.roll() if fight.waits_for else fight.do(
                    steps.auto() if fight.game.actor else hand.reveal()
                )
        assert all(hero.fight is None for hero in campaign.party.heroes())


def test_an_upgrade_is_told_of_once_with_where_the_copy_is_and_json_stays_clean(campaign_path):
    shutil.copy(FORMATS / "1.db", campaign_path)
    backup, first, second = (
        subprocess.run([AFFRAY, *command], capture_output=True, encoding="utf-8", check=True)
        for command in (["backup", "old.db"], ["party", "--json"], ["party", "--json"])
    )
    [copy] = campaign_path.parent.glob("campaign-format-1-*.db")
    [told] = first.stderr.splitlines()
    assert told.startswith(f"affray: {campaign_path} has been upgraded")
    assert told.endswith(str(copy))
    assert (backup.stderr, second.stderr) == ("", "")
    assert json.loads(first.stdout) == json.loads(second.stdout)


def test_format_1s_choices_of_dice_and_its_last_post_carry_over(campaign_path):
    shutil.copy(FORMATS / "1.db", campaign_path)
    with closing(sqlite3.connect(campaign_path)) as old, old:
        old.execute("""UPDATE fights SET own_dice = '[true,["Ash",null]]' WHERE name = 'Waiting'""")
        [[undone]] = old.execute("SELECT id FROM entries WHERE fight = 3 AND status = 'undone'")
        old.execute("UPDATE fights SET posted = ? WHERE id = 3", [undone])
    with Campaign() as campaign:
        waiting, posted = map(CampaignInPlay(campaign).fight, (2, 3))
        assert [waiting.rolls_own_dice(who) for who in ("Ash", None, "Guard")] == [False, False, True]
        assert {line["undone"] for line in json.loads(write_post(posted, "new", "json").text)["log"]} == {
            True
        }


def as_played(campaign):
    """What format 2 adds."""
    play = CampaignInPlay(campaign)
    fights = [play.fight(fight.id) for fight in play.fights]
    return {
        "at_the_table": play.at_the_table,
        "settings": [fight.settings.as_json() for fight in fights],
        "ash_rolls": [fight.rolls_own_dice("Ash") for fight in fights],
        "next_posts": [json.loads(write_post(fight, "new", "json").text)["log"] for fight in fights],
    }


def test_a_campaign_of_format_2_opens_whole_and_goes_on(campaign_path):
    shutil.copy(FORMATS / "2.db", campaign_path)
    with Campaign() as campaign:
        expected = json.loads((FORMATS / "2.json").read_text(encoding="utf-8"))
        assert_holds(whole(campaign) | as_played(campaign), expected)
        fight = CampaignInPlay(campaign).fight("orders")
        fight.do(GM, Act("wait"))
        assert "Bryn tries to hide" in " ".join(
            line.text for result in fight.play_on() for line in result.lines
        )


def test_an_older_format_is_copied_and_then_migrated_all_or_not_at_all(campaign, campaign_path, monkeypatch):
    campaign.start(source(seppia()))
    before, released = whole(campaign), list(schema.MIGRATIONS)
    monkeypatch.setattr(
        "affray.campaign.store.MIGRATIONS", [*released, ["CREATE TABLE maps (id)", "NONSENSE"]]
    )
    with pytest.raises(CannotStore):
        Campaign()
    monkeypatch.setattr("affray.campaign.store.MIGRATIONS", [*released, ["CREATE TABLE maps (id)"]])
    with Campaign() as migrated:
        assert (whole(migrated), migrated.store.row("PRAGMA user_version")[0]) == (before, len(released) + 1)
    assert list(campaign_path.parent.glob(f"campaign-format-{len(released)}-*.db"))


def newer_campaign(path):
    with Campaign(path) as campaign:
        campaign.store.rows("PRAGMA user_version = 99")


def other_database(path):
    with closing(sqlite3.connect(path)) as database:
        database.execute("CREATE TABLE recipes (name)")


@pytest.mark.parametrize(
    ("make", "complaint"),
    [
        (newer_campaign, "from a newer Affray"),
        (other_database, "not an Affray campaign"),
        (lambda path: path.write_text("ruleset = 'seppia'\n" * 20), "not an Affray campaign"),
        (lambda path: path.write_text("x"), "not an Affray campaign"),
    ],
)
def test_a_file_that_is_not_ours_to_open_is_refused_and_left_as_it_was(campaign, make, complaint):
    path = Path("other.db")
    make(path)
    before = path.read_bytes()
    for attempt in (Campaign, lambda backup: restore(campaign.store.path, backup)):
        with pytest.raises(BadInput, match=complaint):
            attempt(path)
    assert path.read_bytes() == before


def test_looking_at_a_campaign_does_not_create_one(campaign_path):
    with Campaign(create=False) as campaign:
        assert campaign.fights() == []
    assert not campaign_path.exists()


@pytest.mark.parametrize(
    ("fault", "cause"), [("max_page_count = 1", "disk is full"), ("query_only = ON", "readonly")]
)
def test_an_action_that_cannot_be_stored_is_refused_with_the_cause(campaign, fault, cause):
    fight = campaign.start(source(seppia()))
    before = whole(campaign)
    campaign.store.rows(f"PRAGMA {fault}")
    with pytest.raises(CannotStore, match=cause):
        fight.do(hand.improvise(text="talks " * 3000))
    assert (fight.game.actor.name, whole(campaign)) == ("Ash", before)
