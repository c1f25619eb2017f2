import html.parser
import json
import re

import pytest
from markdown_it import MarkdownIt

from affray.referee import hand, steps
from affray.referee.export import FORMATS, export
from affray.referee.view import for_players
from support import knows, seppia, source, ubber

UNSEEABLE = {"name": "Lurker", "sneaking": True, "sneak": 99, "class": "rogue"}


def seen_by_players(fight):
    return for_players(fight.view()).as_json()


def do(fight, words, dice=None):
    return fight.do(steps.order_for(fight.game, words), dice and dice.split())


@pytest.mark.parametrize("speed", [11, 10, 9, 1])
def test_with_an_unseen_enemy_players_see_exactly_what_they_would_without_it(campaign, speed):
    heroes, ogre = [{"sneaking": True, "sneak": 99}, {"speed": 9}], {"speed": 5}
    alone = campaign.start(source(ubber(heroes, [ogre])))
    stalked = campaign.start(source(ubber(heroes, [ogre, UNSEEABLE | {"speed": speed}])))
    stalked.do(hand.give(who="Lurker", what="poison"))
    for words, dice in [
        ("search", None),
        ("attack Ogre", "3"),
        ("wait", None),
        ("hide", None),
        ("search", None),
    ]:
        if stalked.game.actor.name == "Lurker":
            assert seen_by_players(stalked)["turn"] == seen_by_players(alone)["turn"]
            do(stalked, "wait")
        assert seen_by_players(stalked) == seen_by_players(alone)
        for fight in (alone, stalked):
            do(fight, words, dice)


def test_rolls_against_an_unseen_enemy_go_to_the_gm_and_stay_secret_when_undone(campaign):
    fight = campaign.start(source(ubber(enemies=[{}, UNSEEABLE])), own_dice=True)
    assert str(fight.waits_for) == "the GM's 1d6 for perception"
    assert for_players(fight.view()).waits_for is None
    fight.roll(["6", "1"])
    do(fight, "search", "5")
    fight.undo()
    assert "Lurker" in export(fight.view(), "json")
    assert [(line["text"], line["undone"], line["rolls"]) for line in seen_by_players(fight)["log"]] == [
        ("Round 1", False, []),
        ("Ash searches.", True, []),
    ]


def test_an_enemy_is_known_from_when_it_is_spotted_and_stays_listed_when_it_hides_again(campaign):
    fight = campaign.start(source(ubber(enemies=[UNSEEABLE | {"class": "none"}])))
    fight.do(hand.set_stats(who="Lurker", stats={"sneak": 3}))
    do(fight, "search", "3")
    do(fight, "hide", "1")
    view = for_players(fight.view())
    assert [line.text for line in view.log[1:3]] == ["Ash searches.", "Lurker comes into view."]
    assert (view.fighters[1].name, view.fighters[1].conditions) == ("Lurker", ["hidden"])


@pytest.mark.parametrize("format_name", FORMATS)
def test_no_export_gives_away_a_secret_enemy_a_note_or_an_enemys_figures(campaign, format_name):
    ogre = {"hp": 7391, "armor": 4242, "grapple": 5757, "willpower": 8686, "speed": 3131, "perception": 6464}
    fight = campaign.start(source(ubber([knows(damage=1)], [ogre, {"name": "Dragon", "secret": True}])))
    fight.do(hand.narrate(text="The vault is trapped", private=True))
    fight.do(hand.add(sheet={"name": "Ghost"}, hidden=True))
    fight.do(hand.set_stats(who="Ogre", stats={"parry": 9797}))
    for words in ("wait", "move Ogre", "wait", "hide"):
        do(fight, words)
    fight.do(hand.give(who="Ash", what="hold", by="Ogre"))
    while "break free" not in export(fight.view(), "json"):
        fight.do(steps.auto() if fight.game.actor.name == "Ash" else steps.act(move="wait"))
    secrets = ["Dragon", "vault", "Ghost", "739", "4242", "5757", "8686", "3131", "6464", "9797"]
    assert [secret for secret in secrets if secret not in export(fight.view(), "json")] == []
    assert [secret for secret in secrets if secret in export(for_players(fight.view()), format_name)] == []


@pytest.mark.parametrize(
    ("hp", "word"),
    [(100, "unhurt"), (99, "scratched"), (50, "hurt"), (49, "badly hurt"), (1, "barely standing")],
)
def test_an_enemys_health_is_in_words(campaign, hp, word):
    fight = campaign.start(source(seppia()))
    fight.do(hand.set_stats(who="Guard", stats={"hp": hp}))
    assert [fighter.health_text for fighter in for_players(fight.view()).fighters] == ["100/100", word]


class Page(html.parser.HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize(
    "name",
    [
        "[b]",
        "<script>",
        "*Ash*",
        "a|b",
        "[x](y)",
        "# 1",
        "1. A",
        "- A",
        "`A`",
        "&amp;",
        "{dice}",
        "A\\",
        "> A",
    ],
)
def test_a_name_stays_text_in_every_format(campaign, name):
    fight = campaign.start(source(seppia([{"name": name}]) | {"name": name}))
    fight.do(hand.narrate(text=f"{name}\n    {name}\n===\n\n{name}"))
    do(fight, "wait")
    fight.undo()
    view = fight.view()
    rendered = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(export(view, "markdown"))
    ours = {"html", "meta", "title", "style", "h1", "h2", "h3", "p", "br", "ul", "li", "s", "del"}
    for page in (Page(rendered), Page(export(view, "html"))):
        assert page.tags <= ours | {"table", "thead", "tbody", "tr", "th", "td"}
        assert page.text.count(name) >= 7
        assert f"{name} waits." in page.text
    without_our_tags = re.sub(r"\[/?(b|u|s|table|tr|th|td)\]", "", export(view, "bbcode"))
    assert without_our_tags.replace("\u200b", "").count(name) >= 7
    assert json.loads(export(view, "json"))["fighters"][0]["name"] == name


def test_what_an_undone_edit_said_is_withdrawn_but_an_undone_action_is_struck_out(campaign):
    fight = campaign.start(source(ubber(enemies=[{}, {"name": "Hag", "secret": True}])))
    fight.do(hand.narrate(text="The vault is trapped"))
    fight.do(hand.pin(who="Ogre", text="a spy"))
    fight.do(hand.reveal())
    for _ in range(5):
        do(fight, "wait")
    while fight.can_undo:
        fight.undo()
    told = {(line["text"], line["undone"]) for line in seen_by_players(fight)["log"]}
    assert ("Ash waits.", True) in told
    assert [text for text, _ in told if re.search("Hag|vault|spy", text)] == []
    assert "Hag waits." in [line.text for line in fight.view().log]


def test_an_enemy_added_as_secret_and_hidden_arrives_hidden(campaign):
    fight = campaign.start(source(ubber()))
    before = seen_by_players(fight)
    fight.do(hand.add(sheet={"name": "Hag", "secret": True}, hidden=True))
    campaign.fight().do(hand.reveal())
    assert seen_by_players(campaign.fight()) == before
    assert campaign.fight().game.fight.enemies[1].hidden


def names_seen(fight):
    return [fighter["name"] for fighter in seen_by_players(fight)["fighters"][1:]]


def test_enemies_are_numbered_as_they_are_seen(campaign):
    wolves = [UNSEEABLE | {"name": "Wolf", "hp": 7}, {"name": "Wolf"}]
    fight = campaign.start(source(ubber(enemies=wolves)))
    assert names_seen(fight) == ["Wolf"]
    fight.do(hand.pin(who="Wolf 2", text="the leader", private=True))
    fight.do(hand.add(sheet={"name": "Wolf"}))
    assert names_seen(fight) == ["Wolf", "Wolf 2"]
    assert "Wolf 3" not in json.dumps(seen_by_players(fight))
    [unseen] = [fighter for fighter in fight.view().fighters if fighter.is_unseen]
    assert (unseen.name, unseen.hp, unseen.pins[0].text) == ("Wolf 3", 7, "the leader")
    assert steps.order_for(fight.game, "attack Wolf 1").details["target"] == "Wolf"
    fight.do(hand.cure(who="Wolf 3", what="hidden"))
    assert sorted(names_seen(fight)) == ["Wolf", "Wolf 2", "Wolf 3"]


def test_players_see_an_enemys_faces_but_not_its_dice_which_can_be_its_stats(campaign):
    fight = campaign.start("ford-duel", seed=1)
    fight.do(steps.auto())
    gms, players = (
        [roll for line in view.log for sentence in line.sentences for roll in sentence.rolls]
        for view in (fight.view(), for_players(fight.view()))
    )
    assert [roll.faces for roll in players] == [roll.faces for roll in gms]
    labels = {roll.request.who: roll.label for roll in players}
    assert labels["Black Knight"] == "Black Knight's roll for the clash"
    assert re.fullmatch(r"Tamsin's 1d\d+! for the clash", labels["Tamsin"])
    told = [roll for line in seen_by_players(fight)["log"] for roll in line["rolls"]]
    assert {roll["who"] for roll in told if roll["dice"]} == {"Tamsin"}
