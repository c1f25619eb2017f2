import json

from affray.play.commands import Act, GiveOrder, Roll, SetOwnDice
from affray.play.edits import Edit
from affray.play.posts import mark_posted, write_post
from affray.play.seats import GM
from affray.play.undoing import Redo, Undo
from support import knows, seppia, source, ubber


def read(post):
    return json.loads(post.text)


def lines(post):
    return ["undone: " * line["undone"] + line["text"] for line in read(post)["log"]]


def posted(fight, part="new"):
    post = write_post(fight, part, "json")
    mark_posted(fight, post)
    return lines(post)


def do(fight, *commands):
    for command in commands:
        fight.do(GM, Act(command) if isinstance(command, str) else command)


def test_a_post_has_what_is_new_or_newly_undone_since_the_last(play):
    fight = play.start(source(seppia()))
    do(fight, "wait")
    assert (posted(fight), posted(fight)) == (["Round 1", "Ash waits."], [])
    do(fight, Undo(), Edit("narrate", {"text": "No."}))
    assert (posted(fight), posted(fight)) == (["undone: Ash waits.", "No."], [])


def test_what_was_done_and_undone_between_two_posts_is_in_neither(play):
    fight = play.start(source(seppia([{}, {}])))
    do(fight, Edit("narrate", {"text": "A secret."}), "wait")
    posted(fight)
    do(fight, "wait", Undo(), Undo(), Redo())
    assert posted(fight) == []
    do(fight, Undo(), Undo())
    assert posted(fight) == ["undone: Ash waits."]


def test_only_what_was_copied_is_marked_as_posted(play):
    fight = play.start(source(seppia([{}, {}])))
    do(fight, "wait")
    copied = write_post(fight, "new", "json")
    do(fight, Undo(), Edit("narrate", {"text": "Meanwhile."}))
    mark_posted(fight, copied)
    assert posted(fight) == ["undone: Ash waits.", "Meanwhile."]


def test_marking_one_round_leaves_the_others_for_the_next_post(play):
    fight = play.start(source(seppia()))
    do(fight, "wait", "wait", "wait")
    assert posted(fight, (1, 1)) == ["Round 1", "Ash waits.", "Guard waits."]
    assert posted(fight) == ["Round 2", "Ash waits."]


def test_a_new_rounds_heading_and_guards_go_in_the_post_with_its_first_action(play):
    fight = play.start(source(ubber([{"class": "knight"}])))
    do(fight, SetOwnDice(["Ash"]), "wait", "wait")
    post = write_post(fight, "new", "json")
    assert (lines(post)[-1], read(post)["round"]) == ("Ogre waits.", 2)
    mark_posted(fight, post)
    do(fight, Roll(["6"]), "wait")
    heading, guard, action = posted(fight)
    assert (heading, "guard" in guard, action) == ("Round 2", True, "Ash waits.")


def test_the_table_after_a_round_matches_its_text(play):
    fight = play.start("hydra-marsh", seed=1)
    first = next(one for one in fight.view(GM).view.fighters if one.is_hero)
    do(fight, Edit("set_stats", {"who": first.name, "stats": {"speed": 99, "max_hp": 500}}))
    do(fight, Edit("give", {"who": first.name, "what": "poison", "details": {"turns": 9}}))
    while fight.view(GM).view.round < 3:
        before = fight.view(GM).view
        do(fight, "wait")
    post = write_post(fight, (2, 2), "json", with_secrets=True)
    assert {line["round"] for line in read(post)["log"]} == {2}
    assert [one["hp"] for one in read(post)["fighters"]] == [one.hp for one in before.fighters]
    assert [one["conditions"] for one in read(post)["fighters"]] == [
        one.conditions for one in before.fighters
    ]
    assert read(post)["fighters"][0]["hp"] > fight.view(GM).view.fighters[0].hp
    assert write_post(fight, (2, 2), "markdown").text.endswith("The end of round 2.")


def test_a_post_ends_with_who_is_up_and_what_a_hero_can_do(play):
    fight = play.start(source(ubber([knows(damage=3, uses=2)], [knows(damage=7777)])))
    do(fight, "move")
    assert write_post(fight, "all", "markdown").text.endswith("Round 1: Ogre to act.")
    assert "7777" in write_post(fight, "all", "markdown", with_secrets=True).text
    do(fight, GiveOrder("Ash", "grapple Ogre"), "wait")
    list(fight.play_on())
    closing = write_post(fight, "all", "markdown").text.partition("Round 2: Ash to act.")[2]
    assert "Ogre is neither down nor asleep" in closing
    assert "Ash can:\n\n- Move (Ogre): 3 physical damage, 1 of 2 uses left\n" in closing
