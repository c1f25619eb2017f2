"""Bulwark, a system of exploding dice, rows and reactions. rules.md is its rule book."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import auto
from pathlib import Path
from typing import Annotated, Any, ClassVar, NamedTuple

from pydantic import BeforeValidator, Field

from affray import kit
from affray.dice import Dice
from affray.kit import Choice, Name, Positive, Stat, Status, Whole
from affray.kit.events import Healed, Hurt

# What an encounter file can say.


class Row(Choice):
    FRONT = auto()
    BACK = auto()


class Reaction(Choice):
    TAKE_IT = auto()
    BLOCK = auto()
    COUNTER = auto()


def sides_of(die: object) -> object:
    return die.strip().lower().removeprefix("1d").removeprefix("d") if isinstance(die, str) else die


Trait = Annotated[Whole, Field(ge=2, le=20), BeforeValidator(sides_of)]


class Creature(kit.Form):
    """One that can be summoned."""

    name: Name = Field(description="what it is called")
    count: Positive = Field(1, le=20, description="how many can be summoned, one at a time")
    hp: Positive = Field(1, description="the wounds that defeat it")
    speed: Stat = Field(0, description="turn order")
    might: Trait = Field(6, description="the die for its strikes")
    aim: Trait | None = kit.left_out("the die for its shots", "it cannot shoot", None)
    guard: Trait = Field(4, description="the die against attacks")
    row: Row = Field(Row.FRONT, description="where it appears")


class Sheet(kit.Sheet):
    hp: Positive = Field(3, description="the wounds that defeat it")
    speed: Stat = Field(0, description="turn order")
    might: Trait = Field(6, description="the die for its strikes")
    aim: Trait | None = kit.left_out("the die for its shots", "it cannot shoot", None)
    guard: Trait = Field(6, description="the die against attacks")
    will: Trait = Field(6, description="the die to summon and to rally")
    nerve: Stat = Field(0, description="its tokens for reactions, in one fight")
    row: Row = Field(Row.FRONT, description="where it starts")
    reaction: Reaction = Field(Reaction.BLOCK, description="tactic: its answer to a blow that it can survive")
    summons: tuple[Creature, ...] = Field((), description="those that it can summon, in order")
    renown: Stat = Field(0, description="what its victories have earned")

    other_names: ClassVar = {"hp": "wounds, max wounds", "nerve": "tokens", "row": "position, rank"}


class HouseRules(kit.Form):
    heavy_margin: Positive = Field(5, description="the margin from which a blow deals two wounds")
    wound_penalty: Stat = Field(1, description="what each wound takes from a fighter's rolls")
    cover: Stat = Field(2, description="what a sheltered fighter adds to its guard against a shot")
    will_needs: Positive = Field(4, description="what a roll to summon or to rally must reach")


def reserves(sheet: Sheet) -> list[dict[str, Any]]:
    return [creature.model_dump(mode="json", exclude_none=True) for creature in sheet.summons]


# What changes in a fight.


@dataclass(eq=False, kw_only=True)
class Fighter(kit.Fighter):
    sheet: Sheet
    nerve: int = kit.meter()
    in_back_row: bool = kit.condition()

    def __post_init__(self) -> None:
        self.in_back_row = self.sheet.row is Row.BACK

    @property
    def wounds(self) -> int:
        return self.sheet.hp - self.hp


@dataclass(eq=False, kw_only=True)
class Fight(kit.Fight[Fighter]):
    rules: HouseRules

    def die(self, fighter: Fighter, sides: int, bonus: int = 0) -> Dice:
        return Dice(1, sides, bonus - self.rules.wound_penalty * fighter.wounds, explodes=True)

    def is_sheltered(self, fighter: Fighter) -> bool:
        return fighter.in_back_row and any(
            ally.in_fight and not ally.in_back_row for ally in self.side_of(fighter)
        )


# What can happen, and the words for it. Players do not see [the working] where it is about an enemy.


class Clashed(NamedTuple):
    attacker: Fighter
    target: Fighter
    attack: Dice
    defence: Dice
    wounds: int


def clashed(clash: Clashed) -> str:
    result = ["a miss.", "a hit.", "a heavy hit."][clash.wounds]
    return kit.then("Rolls[ ({attack} against {defence})]: {dice}, " + result)


def hurt(event: Hurt) -> str:
    wounds = {0: "no wound", 1: "a wound"}.get(event.damage, "{damage} wounds")
    return kit.then("{fighter} takes " + wounds + "[ (now {fighter.wounds} of {fighter.sheet.hp})].")


WORDING: kit.Wording = {
    Clashed: clashed,
    Hurt: hurt,
    Healed: kit.then("{fighter} recovers[ (now {fighter.wounds} of {fighter.sheet.hp} wounds)]."),
}


def wounds_in_words(fighter: Fighter) -> str:
    return f"{fighter.wounds} of {fighter.sheet.hp} wound{'s' * (fighter.sheet.hp > 1)}"


# The actions. Tactics take the first that is allowed and wanted.


@kit.action(allowed=lambda fight, actor: actor.reserves_left > 0)
def summon(fight: Fight, actor: Fighter) -> None:
    """roll will to bring in the next of its summons"""
    if has_the_will(fight, actor):
        fight.summon(actor)


def would_rather_shoot(fight: Fight, actor: Fighter) -> bool:
    return fight.is_sheltered(actor) or aim_of(actor) > actor.sheet.might


@kit.action(allowed=lambda fight, actor: aim_of(actor) > 0, wanted=would_rather_shoot)
def shoot(fight: Fight, actor: Fighter, target: Fighter) -> None:
    """aim against the guard of any foe"""
    cover = fight.rules.cover if fight.is_sheltered(target) else 0
    react(fight, target, clash(fight, actor, aim_of(actor), target, cover), can_counter=False)


def is_in_reach(fight: Fight, actor: Fighter, target: Fighter) -> bool:
    return not fight.is_sheltered(actor) and not fight.is_sheltered(target)


@kit.action(allowed=is_in_reach)
def strike(fight: Fight, actor: Fighter, target: Fighter) -> None:
    """might against the guard of a foe in reach"""
    wounds = clash(fight, actor, actor.sheet.might, target, 0)
    if react(fight, target, wounds, can_counter=True) is Reaction.COUNTER:
        fight.tell(f"{target} strikes back.")
        wound(fight, actor, clash(fight, target, target.sheet.might, actor, 0))


def has_company(fight: Fight, actor: Fighter) -> bool:
    return any(ally.in_fight and ally is not actor for ally in fight.side_of(actor))


@kit.action(allowed=has_company)
def shift(fight: Fight, actor: Fighter) -> None:
    """move to the other row"""
    actor.in_back_row = not actor.in_back_row
    fight.tell(f"{actor} is now in the {'back' if actor.in_back_row else 'front'} row.")


@kit.action(allowed=lambda fight, actor: actor.nerve < actor.sheet.nerve)
def rally(fight: Fight, actor: Fighter) -> None:
    """roll will to regain 1 nerve"""
    if has_the_will(fight, actor):
        actor.nerve += 1
        fight.tell(f"{actor} regains 1 nerve.")


# The rules that the actions share.


def aim_of(fighter: Fighter) -> int:
    aim = fighter.sheet.aim
    return 0 if aim is None else aim


def has_the_will(fight: Fight, fighter: Fighter) -> bool:
    return fight.roll_at_least(
        fight.die(fighter, fighter.sheet.will), fight.rules.will_needs, "will", fighter
    )


def clash(fight: Fight, attacker: Fighter, sides: int, target: Fighter, cover: int) -> int:
    """The wounds that the blow would deal."""
    attack, defence = fight.die(attacker, sides), fight.die(target, target.sheet.guard, cover)
    margins = 1, fight.rules.heavy_margin
    wounds = fight.roll_opposed_grade(attack, defence, margins, "the clash", attacker, target)
    fight.tell(Clashed(attacker, target, attack, defence, wounds))
    return wounds


def react(fight: Fight, target: Fighter, wounds: int, can_counter: bool) -> Reaction:
    """The target chooses, and takes what is left of the blow."""
    reaction = Reaction.TAKE_IT
    if wounds and target.nerve:
        answers = [Reaction.BLOCK, Reaction.TAKE_IT]
        if can_counter and wounds < target.hp:
            answers.append(Reaction.COUNTER)
        reaction = fight.ask(target, "reaction", answers, usual_reaction(target, wounds))
    if reaction is not Reaction.TAKE_IT:
        target.nerve -= 1
        fight.tell(f"{target} spends 1 nerve to {reaction}.")
    wound(fight, target, wounds - 1 if reaction is Reaction.BLOCK else wounds)
    return reaction


def usual_reaction(target: Fighter, wounds: int) -> Reaction:
    if wounds < target.hp:
        return target.sheet.reaction
    return Reaction.BLOCK if wounds == target.hp else Reaction.TAKE_IT


def wound(fight: Fight, fighter: Fighter, wounds: int) -> None:
    if wounds:
        fight.hurt(fighter, wounds)
        if not fighter.in_fight:
            dismiss_summons(fight, fighter)


def dismiss_summons(fight: Fight, summoner: Fighter) -> None:
    for reserve in summoner.reserves:
        creature = fight.fighters[reserve.place]
        if creature.in_fight:
            fight.tell(f"{creature} vanishes.")
            fight.take_out(creature, Status.DEFEATED)


def forget(fight: Fight) -> None:
    for fighter in fight.fighters:
        if fighter.has_left:
            fighter.nerve, fighter.in_back_row = 0, False


def reward(fight: Fight) -> None:
    renown = sum(enemy.status is Status.DEFEATED and not enemy.is_summoned for enemy in fight.enemies)
    if fight.outcome is kit.Outcome.VICTORY and renown:
        for hero in fight.heroes:
            if hero.in_fight and not hero.is_summoned:
                hero.sheet = hero.sheet.raised("renown", renown)
                fight.tell(f"{hero} gains {renown} renown.")


def checks(fight: Fight) -> Iterator[kit.Finding]:
    for fighter in fight.one_of_each_kind(fight.fighters):
        sheet = fighter.sheet
        if fight.is_sheltered(fighter) and sheet.aim is None and not sheet.summons:
            yield kit.Finding(
                "out of reach",
                f"{sheet.name} starts in the back row with no aim and no summons, so it spends its first turn "
                "on stepping forward. Give it an aim, or start it in the front.",
            )


RULESET = kit.Ruleset(
    id="bulwark",
    name="Bulwark",
    rule_book=Path(__file__).with_name("rules.md"),
    samples=Path(__file__).with_name("samples"),
    fight=Fight,
    actions=[summon, shoot, strike, shift, rally],
    initiative=lambda fight, fighter: fighter.sheet.speed,
    reserves=reserves,
    forget=forget,
    reward=reward,
    wording=WORDING,
    wounds=wounds_in_words,
    hand=kit.Hand(hurt=wound, leave=dismiss_summons),
    checks=checks,
    readings=[kit.Reading("Should wounds leave a fighter's rolls as they are?", {"wound_penalty": 0})],
)
