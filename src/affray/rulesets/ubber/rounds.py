"""What happens by itself as a fight, a round and a turn begin."""

from affray.kit import Phase

from .abilities import roll_guard, try_recharge
from .ailments import stiffen, suffer_poison
from .events import GotUp, LostTurn
from .grapple import give_opening
from .house_rules import Guard, GuardRoll
from .state import Fight, Fighter, Footing
from .stealth import try_to_hide


def arrive(fight: Fight, fighter: Fighter) -> None:
    if fighter.sheet.sneaking:
        try_to_hide(fight, fighter)


def initiative(fight: Fight, fighter: Fighter) -> int:
    return fighter.speed + (fight.rules.escape_speed if fighter.just_escaped else 0)


def begin_round(fight: Fight) -> None:
    for fighter in fight.fighters:
        fighter.just_escaped = False
        has_guard = fighter.in_fight and fighter.sheet.guard is not Guard.NONE
        if has_guard and fight.rules.guard_roll is GuardRoll.ROUND:
            fighter.guard_up = roll_guard(fight, fighter, under_attack=False)


def begin_turn(fight: Fight, fighter: Fighter) -> bool:
    if fighter.poison_turns > 0:
        suffer_poison(fight, fighter)
    if fighter.petrified and fighter.in_fight:
        stiffen(fight, fighter)
    if not fighter.in_fight:
        return False
    if fighter.footing is Footing.RISING:
        fighter.footing = Footing.UP
        fight.tell(GotUp(fighter))
    try_recharge(fight, fighter)
    return keeps_turn(fight, fighter)


def keeps_turn(fight: Fight, fighter: Fighter) -> bool:
    if fighter.stunned or fighter.is_down or fighter.asleep:
        lose_turn(fight, fighter)
        return False
    return True


def lose_turn(fight: Fight, fighter: Fighter) -> None:
    fight.tell(LostTurn(fighter))
    fighter.stunned = False
    if fighter.is_down:
        fighter.footing = Footing.RISING
    if fighter.holder is not None:
        give_opening(fight, fighter.holder)


def forget(fight: Fight) -> None:
    for fighter in fight.fighters:
        if fight.phase is Phase.BETWEEN_ROUNDS:
            fighter.guard_up = False
        if fighter.has_left:
            forget_the_fallen(fighter)


def forget_the_fallen(fighter: Fighter) -> None:
    fighter.hp = fighter.drained = fighter.speed_lost = 0
    fighter.poison = fighter.poison_turns = fighter.charm_turns = 0
    fighter.guard_up = fighter.stripped = fighter.hidden = fighter.just_escaped = False
    fighter.stunned = fighter.asleep = fighter.petrified = False
    fighter.footing, fighter.charmer = Footing.UP, None
    for ability in range(len(fighter.uses_spent)):
        fighter.uses_spent[ability] = 0
