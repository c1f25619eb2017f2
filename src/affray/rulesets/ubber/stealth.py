"""Hiding and searching, in a fight or outside one."""

from typing import Any

from pydantic import Field

from affray.dice import D6
from affray.kit import LoneTest, Stat

from .events import CameOut, Hid, Looked, Searched, StayedInSight, TriedToHide
from .house_rules import Scene
from .state import Fight, Fighter, Why


def light_and_cover(fight: Fight) -> tuple[int, int]:
    return fight.rules.light_mods[fight.scene.light], fight.rules.cover_mods[fight.scene.cover]


def needed_to_spot(fight: Fight, watcher: Fighter, sneak: Fighter) -> int:
    light, cover = light_and_cover(fight)
    return fight.needed_to_beat(sneak.sheet.sneak + light + cover, watcher.sheet.perception)


def spots(fight: Fight, watcher: Fighter, sneak: Fighter) -> bool:
    light, cover = light_and_cover(fight)
    needed = needed_to_spot(fight, watcher, sneak)
    spotted = fight.roll_at_least(D6, needed, Why.PERCEPTION, watcher, against=sneak)
    fight.tell(Looked(watcher, sneak, light, cover, needed, spotted))
    return spotted


def try_to_hide(fight: Fight, sneak: Fighter) -> None:
    fight.tell(TriedToHide(sneak))
    sneak.hidden = not any(spots(fight, foe, sneak) for foe in fight.foes_of(sneak) if keeps_watch(foe))
    if sneak.hidden:
        fight.tell(Hid(sneak))
    else:
        fight.tell(StayedInSight(sneak))


def keeps_watch(fighter: Fighter) -> bool:
    return fighter.in_fight and not fighter.asleep and not fighter.stunned


def search(fight: Fight, searcher: Fighter) -> None:
    fight.tell(Searched(searcher))
    for foe in fight.foes_of(searcher):
        if foe.in_fight and foe.hidden and spots(fight, searcher, foe):
            foe.hidden = False


def come_out(fight: Fight, fighter: Fighter) -> None:
    if fighter.hidden:
        fighter.hidden = False
        fight.tell(CameOut(fighter))


class StealthTest(Scene):
    sneak: Stat = Field(description="of the one who hides")
    perception: Stat = Field(description="of the one who watches")


def stage_stealth_test(test: StealthTest) -> dict[str, Any]:
    return {
        "heroes": [{"name": "the sneak", "sneak": test.sneak}],
        "enemies": [{"name": "The watcher", "perception": test.perception}],
        "scene": {"light": test.light, "cover": test.cover},
    }


STEALTH_TEST = LoneTest(
    help="sneak + light + cover against perception + 1d6",
    form=StealthTest,
    stage=stage_stealth_test,
    roll=lambda fight: not spots(fight, fight.enemies[0], fight.heroes[0]),
    success="the sneak stays unseen",
)
