import subprocess
import sys

import pytest

from affray.plugins.catalogue import samples
from support import AFFRAY, affray, affray_json, knows, seppia, ubber, written


@pytest.mark.parametrize("sample", samples())
def test_auto_plays_the_whole_fight_the_same_way_each_time_and_saves_nothing(sample, campaign_path):
    command = ["play", sample, "--auto", "--seed", "7"]
    printed = subprocess.check_output([AFFRAY, *command], encoding="utf-8")  # with a hash seed of its own
    assert printed == affray(*command)
    assert " in round " in printed
    assert not campaign_path.exists()


@pytest.mark.parametrize("how", [["--auto"], []])
def test_a_fight_that_cannot_end_is_called_a_stalemate(how):
    harmless = written(ubber([{"armor": 9}], [{"armor": 9}], minimum_damage=0))
    assert "Stalemate in round" in affray("play", harmless, *how, typing="tactics both\n")


def test_typed_dice_are_asked_for_by_who_rolls_and_why():
    fight = written(seppia(enemies=[{"hp": 15}]))
    printed = affray("play", fight, "--typed", typing="attack\n100\n4 2\n77\n99\nroll\n")
    assert "Ash rolls d00 for attack (00 to 99): 100" in printed
    assert "the range is 00 to 99" in printed
    assert "Guard rolls d00 for defence" in printed
    assert "The GM rolls d00 for gold" in printed
    assert (
        "Ash attacks Guard: 42, half (16 − 5 = 11 → 5). Guard defends: 77, full. 5 damage, 15 → 10 HP."
        in affray("show")
    )


def test_auto_with_typed_dice_asks_for_each():
    printed = affray("play", written(ubber([{"str": 19}])), "--auto", "--typed", typing="9\n1\n")
    assert "Victory in round 1." in printed


def test_an_illegal_action_is_refused_with_the_reason_and_changes_nothing():
    printed = affray("play", written(ubber()), typing="grapple\nbreak\n")
    assert "grapple is not allowed: Ogre is neither down nor asleep" in printed
    assert "Can do: Attack (Ogre), hide, search, wait" in printed
    assert [line["text"] for line in affray_json("show")["log"]] == ["Round 1"]


def test_the_gm_can_play_both_sides_use_the_hand_and_resume():
    affray(
        "play", written(seppia()), "--tactics", "none", typing="wait\ngm damage guard 7\ngm nonsense\nquit\n"
    )
    assert "Guard> wait" in affray("play", "--tactics", "heroes", typing="wait\n")
    assert "100 → 93 HP" in affray("export", "--all")


def test_undo_at_the_prompt_goes_back_past_the_turns_of_tactics():
    affray("play", written(ubber([knows(damage=3)])), typing="move\nundo\n")
    assert [fighter["hp"] for fighter in affray_json("show")["fighters"]] == [20, 20]


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_at_a_terminal_tab_completes_a_legal_action(monkeypatch):
    import pexpect

    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("PROMPT_TOOLKIT_NO_CPR", "1")
    with pexpect.spawn(AFFRAY, ["play", "guard-room"], encoding="utf-8", timeout=60) as terminal:
        terminal.expect("Ash>")
        terminal.send("attack S\t")
        terminal.expect("ergeant")
        terminal.send("\r")
        terminal.expect("Ash attacks Sergeant")


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a pseudo-terminal")
def test_in_a_terminal_markup_is_text_and_no_control_character_is_passed_on():
    import pexpect

    name = "[red]Ash[/red] :smile:"
    playing = pexpect.spawn(AFFRAY, ["play", written(seppia([{"name": name}])), "--auto"], encoding="utf-8")
    assert f"{name} attacks" in playing.read()
    assert "\x1b" not in affray("odds", "\x1b[2Jgone.toml", status=2)
