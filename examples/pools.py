"""Every roll is a pool of d10, and each die that shows `success_on` or more is a success.

- Fighters act in order of `speed`.
- An attack rolls `attack` dice against the target's `defence` dice, and hits with more successes.
- A hit deals `weapon` plus the extra successes, less the successes of the target's `soak` dice.
- A push is an attack that spends 1 grit for 2 more dice.
- Any damage leaves a fighter Bruised. It is Hurt once it has lost a quarter of its HP, Wounded at a half
  and Crippled at three quarters. These take 1, 2, 3 and 4 dice from its attack and defence.
- A fighter that the GM has dazed rolls 2 dice fewer on its next attack.
- In the dark, attacks roll 1 die fewer. An attack always has at least one die.
- After a victory, each hero still standing gains 1 `exp` for each enemy.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import auto
from typing import NamedTuple

from pydantic import Field

from affray import kit
from affray.dice import Dice

PUSH_DICE = 2
DAZED_DICE = 2
WOUND_LEVELS = ("Bruised", "Hurt", "Wounded", "Crippled")


class Sheet(kit.Sheet):
    speed: kit.Stat = Field(0, description="turn order")
    attack: kit.Positive = Field(5, le=20, description="dice in its attack pool")
    defence: kit.Stat = Field(3, le=20, description="dice in its defence pool")
    soak: kit.Stat = Field(2, le=20, description="dice rolled against damage")
    weapon: kit.Stat = Field(1, description="added to the damage of a hit")
    grit: kit.Stat = Field(0, description="how many times it can push in a fight")
    exp: kit.Stat = Field(0, description="experience")


class HouseRules(kit.Form):
    success_on: kit.Positive = Field(7, le=10, description="the lowest face that is a success")


class Scene(kit.Form):
    dark: bool = Field(False, description="attacks roll one die fewer")


@dataclass(eq=False, kw_only=True)
class Fighter(kit.Fighter):
    sheet: Sheet
    grit: int = kit.meter()
    dazed: bool = kit.condition()

    @property
    def wound_level(self) -> int:
        lost = self.sheet.hp - self.hp
        return min(4, 1 + 4 * lost // self.sheet.hp) if lost > 0 else 0


@dataclass(eq=False, kw_only=True)
class Fight(kit.Fight[Fighter]):
    rules: HouseRules
    scene: Scene


class Action(NamedTuple):
    is_push: bool
    target: Fighter | None = None


def moves(fighter: Fighter) -> Iterator[kit.Move]:
    yield kit.Move("attack", "roll your pool against a foe's", Action(is_push=False), kit.Aim.FOE)
    if fighter.grit > 0:
        yield kit.Move("push", "spend 1 grit to attack with 2 more dice", Action(is_push=True), kit.Aim.FOE)


class Why(kit.Choice):
    ATTACK = auto()
    DEFENCE = auto()
    SOAK = auto()


class Pushed(NamedTuple):
    fighter: Fighter


class Attacked(NamedTuple):
    attacker: Fighter
    target: Fighter
    successes: int


class Defended(NamedTuple):
    target: Fighter
    successes: int
    hit: bool


class Soaked(NamedTuple):
    target: Fighter
    successes: int


def defended(event: Defended) -> str:
    dice = " ({dice})" if event.target.sheet.defence > event.target.wound_level else ""
    return f"{{target}} defends[ with {{successes}}{dice}]: " + ("a hit." if event.hit else "a miss.")


WORDING = {
    Pushed: "{fighter} spends 1 grit.",
    Attacked: "{attacker} attacks {target}: {dice}, scoring {successes}.",
    Defended: defended,
    Soaked: "{target} soaks {successes}[ ({dice})].",
}


def initiative(fight: Fight, fighter: Fighter) -> int:
    return fighter.sheet.speed


def roll_pool(fight: Fight, size: int, why: Why, who: Fighter) -> int:
    return fight.roll_successes(Dice(size, 10), fight.rules.success_on, why, who)


def act(fight: Fight, actor: Fighter, action: Action) -> None:
    target = action.target
    assert target is not None
    pool = actor.sheet.attack - actor.wound_level - (1 if fight.scene.dark else 0)
    if action.is_push:
        actor.grit -= 1
        pool += PUSH_DICE
        fight.tell(Pushed(actor))
    if actor.dazed:
        actor.dazed = False
        pool -= DAZED_DICE
    scored = roll_pool(fight, max(1, pool), Why.ATTACK, actor)
    fight.tell(Attacked(actor, target, scored))
    blocked = roll_pool(fight, target.sheet.defence - target.wound_level, Why.DEFENCE, target)
    fight.tell(Defended(target, blocked, scored > blocked))
    if scored <= blocked:
        return
    soaked = roll_pool(fight, target.sheet.soak, Why.SOAK, target)
    if target.sheet.soak:
        fight.tell(Soaked(target, soaked))
    fight.hurt(target, actor.sheet.weapon + scored - blocked - soaked)


def tactics(fight: Fight, actor: Fighter) -> Action:
    return Action(actor.grit > 0, kit.choose_target(fight, actor))


def conditions(fighter: Fighter) -> list[str]:
    wounds = [WOUND_LEVELS[fighter.wound_level - 1]] if fighter.wound_level else []
    return wounds + (["dazed"] if fighter.dazed else [])


def reward(fight: Fight) -> None:
    if fight.outcome is kit.Outcome.VICTORY:
        for hero in fight.heroes:
            if hero.in_fight:
                hero.sheet = hero.sheet.raised("exp", sum(enemy.has_left for enemy in fight.enemies))


def checks(fight: Fight) -> Iterator[kit.Finding]:
    for name in sorted({fighter.sheet.name for fighter in fight.fighters if fighter.sheet.attack <= 2}):
        yield kit.Finding("small pool", f"{name} attacks with one die from its first wound on.")


RULESET = kit.Ruleset(
    fight=Fight,
    action=Action,
    moves=moves,
    wording=WORDING,
    initiative=initiative,
    act=act,
    tactics=tactics,
    conditions=conditions,
    reward=reward,
    checks=checks,
)
