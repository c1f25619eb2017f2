"""Rules whose sheets derive from their numbers and house rules, whose heroes summon, and which have rewards."""

import re
from dataclasses import dataclass
from enum import auto
from typing import NamedTuple

from pydantic import model_validator

from affray import kit
from affray.dice import D6, Dice


class HouseRules(kit.Form):
    hp_for_might: kit.Positive = 3


class Sheet(kit.Sheet):
    hp: kit.Positive = kit.left_out("hit points", "derived")
    might: kit.Positive
    exp: kit.Stat = 0
    title: str = ""

    @model_validator(mode="after")
    def _derive(self, info):
        self.fill_in(hp=self.might * info.context["rules"].hp_for_might)
        return self


@dataclass(eq=False, kw_only=True)
class Fighter(kit.Fighter):
    sheet: Sheet
    surges: int = 0

    def __post_init__(self):
        self.surges = self.sheet.exp // 4


@dataclass(eq=False, kw_only=True)
class Fight(kit.Fight[Fighter]):
    rules: HouseRules


class Action(NamedTuple):
    target: Fighter | None = None


class Why(kit.Choice):
    DAMAGE = auto()
    GROWTH = auto()


def initiative(fight, fighter):
    return fighter.sheet.might


def initiative_by_way_of_text(fight, fighter):
    return int(str(fighter.sheet.might))


def act(fight, actor, action):
    damage = fight.roll(Dice(1, actor.sheet.might), Why.DAMAGE, actor) + min(1, actor.surges)
    actor.surges = max(0, actor.surges - 1)
    fight.hurt(action.target, damage)
    if damage == 1 and not fight.is_over:
        fight.summon(actor)


def tactics(fight, actor):
    return Action(kit.choose_target(fight, actor))


def raises_numbers(fight):
    for hero in fight.heroes:
        if hero.in_fight and not hero.is_summoned:
            hero.sheet = hero.sheet.raised("exp", 12 // len(fight.heroes))
            growth = fight.roll(D6, Why.GROWTH, hero)
            if growth > 3:
                hero.sheet = hero.sheet.raised("hp" if growth == 6 else "might", 1)
    fight.gold = len(fight.fighters)


def rewrites_sheets(fight):
    raises_numbers(fight)
    for hero in fight.heroes:
        if hero.in_fight and hero.hp % 2:
            title = re.sub("^$", "bane", hero.sheet.title) + f" of {fight.enemies[-1].name}"
            hero.sheet = hero.sheet.model_copy(update={"title": title, "prefers": "strongest"})
            fight.heal(hero, len(title) % 3)


def names_no_number(fight):
    for hero in fight.heroes:
        hero.sheet = hero.sheet.raised("luck", 1)


RULESET = kit.Ruleset(
    id="growing",
    name="Growing",
    fight=Fight,
    action=Action,
    moves=lambda fighter: [kit.Move("attack", "Strike a foe.", Action(), kit.Aim.FOE)],
    wording={},
    initiative=initiative,
    act=act,
    tactics=tactics,
    reserves=lambda sheet: [{"name": "Hound", "might": 1}] * (sheet.might > 4),
    reward=raises_numbers,
)
