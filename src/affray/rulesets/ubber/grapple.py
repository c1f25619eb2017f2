"""Taking hold, getting free, and what an opening is good for."""

from affray.dice import Dice
from affray.kit import Outcome

from .events import Drained, GainedOpening, HurtByBreak, LetGo, LostWillpower, Stripped, Struggled, TookHold
from .harm import end_hold, fall, hurt, wake
from .house_rules import Submission
from .state import Act, Fight, Fighter, Footing, Why


def can_be_grappled(fighter: Fighter) -> bool:
    return (fighter.is_down or fighter.asleep) and not fighter.is_held


def may_break(held: Fighter) -> bool:
    return held.holder is not held.charmer


def take_hold(fight: Fight, holder: Fighter, target: Fighter) -> None:
    holder.holding, target.holder = target, holder
    target.footing = Footing.UP
    fight.tell(TookHold(holder, target))


def let_go(fight: Fight, holder: Fighter) -> None:
    if holder.holding is not None:
        fight.tell(LetGo(holder, holder.holding))
        end_hold(holder, holder.holding)


def struggle(fight: Fight, held: Fighter, holder: Fighter, way: Act) -> None:
    by_force = way is Act.BREAK
    bonus = held.sheet.grapple_break if by_force else held.sheet.grapple_escape
    dice = Dice(2 if held.has_struggled else 1, 6)
    needed = fight.needed_to_beat(holder.sheet.grapple, bonus)
    free = fight.roll_at_least(dice, needed, Why.BREAKING_FREE if by_force else Why.ESCAPING, held)
    fight.tell(Struggled(held, holder, way, bonus, needed, free))
    if not free:
        held.has_struggled = True
        give_opening(fight, holder)
        return
    end_hold(holder, held)
    if by_force:
        fight.tell(HurtByBreak(holder))
        hurt(fight, holder, max(1, bonus))
    else:
        held.just_escaped = True


def give_opening(fight: Fight, holder: Fighter) -> None:
    holder.has_opening = True
    fight.tell(GainedOpening(holder))


def strip(fight: Fight, holder: Fighter, held: Fighter) -> None:
    holder.has_opening = False
    held.stripped = True
    fight.tell(Stripped(holder, held))


def drain(fight: Fight, holder: Fighter, held: Fighter) -> None:
    holder.has_opening = False
    damage = max(0, fight.roll(fight.rules.drain_damage, Why.DRAIN, holder))
    fight.tell(Drained(holder, held, fight.rules.drain_damage))
    before = held.willpower
    held.drained += min(before, damage)
    fight.tell(LostWillpower(held, damage, before))
    if held.willpower == 0:
        submit(fight, held)
    elif damage > 0:
        wake(fight, held)


def submit(fight: Fight, fighter: Fighter) -> None:
    fall(fight, fighter)
    if fighter.is_hero and (fight.is_over or fight.rules.submission is Submission.COMBAT):
        fight.outcome = Outcome.SUBMISSION
