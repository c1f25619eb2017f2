"""After a victory: experience, gold and levels."""

from affray.dice import D10, PERCENTILE, Dice
from affray.kit import Outcome, Status

from .events import FoundGold, GainedExperience, GainedHP, LevelledUp
from .sheet import GoldRoll
from .state import Fight, Fighter, Why

STAT_BY_FACE = {1: "attack", 2: "defence", 3: "resistance", 4: "magic_attack", 5: "speed", 6: "stamina"}


def reward(fight: Fight) -> None:
    defeated = [enemy for enemy in fight.enemies if enemy.status is Status.DEFEATED]
    if fight.outcome is not Outcome.VICTORY or not defeated:
        return
    victors = [hero for hero in fight.heroes if hero.in_fight]
    for hero in victors:
        shares = tuple(max(1, fight.rules.base_exp + foe.sheet.level - hero.sheet.level) for foe in defeated)
        raise_stat(hero, "exp", sum(shares))
        fight.tell(GainedExperience(hero, sum(shares), shares))
    gold_dice = PERCENTILE if fight.rules.gold_roll is GoldRoll.PERCENTILE else Dice(2, 10)
    fight.gold = 10 * fight.roll(gold_dice, Why.GOLD, None)
    fight.tell(FoundGold(fight.gold))
    for hero in victors:
        while hero.sheet.exp >= fight.rules.exp_per_level:
            level_up(fight, hero)


def level_up(fight: Fight, hero: Fighter) -> None:
    raise_stat(hero, "exp", -fight.rules.exp_per_level)
    raise_stat(hero, "level", 1)
    raised = tuple(STAT_BY_FACE[face] for face in fight.roll_faces(Dice(3, 6), Why.LEVEL_UP_STATS, hero))
    for stat in raised:
        raise_stat(hero, stat, 1)
    fight.tell(LevelledUp(hero, hero.sheet.level, raised))
    hp = fight.roll(D10, Why.LEVEL_UP_HP, hero)
    raise_stat(hero, "hp", hp)
    hero.hp = min(hero.sheet.hp, hero.hp + hp)
    fight.tell(GainedHP(hero, hp))


def raise_stat(hero: Fighter, stat: str, amount: int) -> None:
    hero.sheet = hero.sheet.raised(stat, amount)
