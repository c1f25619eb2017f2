"""What the GM can give and cure."""

from collections.abc import Callable
from typing import Any

from pydantic import Field

from affray import kit
from affray.kit import Condition, Hand, Illegal, Lasting, Positive, Status

from . import ailments, grapple, harm, rounds
from .sheet import Ability, Ailment
from .state import Fight, Fighter, Footing
from .stealth import come_out


class Poisoning(Lasting):
    poison: Positive = Field(Ability.model_fields["poison"].default, description="its damage each turn")


def resetting(**fields: object) -> Callable[[Fight, Fighter], None]:
    return lambda fight, fighter: vars(fighter).update(fields)


def ailment(kind: Ailment, details: type[kit.Form] = kit.Form) -> Condition:
    def give(fight: Fight, fighter: Fighter, given: Any, source: Fighter | None) -> None:
        if source is not None:
            come_out(fight, source)
        ailments.afflict(
            fight, fighter, kind, source, getattr(given, "turns", 0), getattr(given, "poison", 0)
        )

    return Condition(
        has=lambda fighter: ailments.has(fighter, kind),
        give=give,
        cure=lambda fight, fighter: cure(fight, fighter, kind),
        details=details,
        needs_source=kind is Ailment.CHARM,
    )


def cure(fight: Fight, fighter: Fighter, kind: Ailment) -> None:
    was_stone = kind is Ailment.PETRIFY and fighter.is_stone and fighter.status is Status.DEFEATED
    ailments.cure(fighter, kind)
    if was_stone and fighter.hp > 0:
        fighter.status = Status.STANDING
        revive(fight, fighter)


def give_knockdown(fight: Fight, fighter: Fighter, details: object, source: object) -> None:
    if fighter.is_held:
        raise Illegal(f"{fighter.name} is held, and cannot be knocked down")
    ailments.knock_down(fight, fighter)


def give_hold(fight: Fight, fighter: Fighter, details: object, holder: Fighter) -> None:
    if holder.side is fighter.side:
        raise Illegal(f"{holder.name} can hold only a foe")
    if holder.is_helpless:
        raise Illegal(f"{holder.name} cannot hold anyone while it is stunned, down, asleep or held")
    for either in (holder, fighter):
        free(fight, either)
        come_out(fight, either)
    grapple.take_hold(fight, holder, fighter)


def free(fight: Fight, fighter: Fighter) -> None:
    """From the hold that it has, or the hold on it."""
    harm.lose_hold(fight, fighter.holder or fighter)


def give_hiding(fight: Fight, fighter: Fighter, details: object, source: object) -> None:
    free(fight, fighter)
    fighter.hidden = True


def set_willpower(fight: Fight, fighter: Fighter, left: int) -> None:
    fighter.drained = fighter.sheet.willpower - left
    refit(fight, fighter)


def refit(fight: Fight, fighter: Fighter) -> None:
    abilities = len(fighter.sheet.all_abilities)
    fighter.uses_spent = (fighter.uses_spent + [0] * abilities)[:abilities]
    if fighter.in_fight and fighter.willpower == 0:
        grapple.submit(fight, fighter)


def revive(fight: Fight, fighter: Fighter) -> None:
    """It comes back with what it has spent and lost, but free of what it was suffering."""
    fighter.drained = min(fighter.drained, fighter.sheet.willpower - 1)
    kept = fighter.hp, fighter.drained, fighter.stripped, fighter.uses_spent.copy()
    rounds.forget_the_fallen(fighter)
    fighter.hp, fighter.drained, fighter.stripped, fighter.uses_spent = kept


HAND = Hand(
    hurt=harm.hurt,
    conditions={
        "stun": ailment(Ailment.STUN),
        "sleep": ailment(Ailment.SLEEP),
        "charm": ailment(Ailment.CHARM, Lasting),
        "poison": ailment(Ailment.POISON, Poisoning),
        "petrify": ailment(Ailment.PETRIFY),
        "knockdown": Condition(
            has=lambda fighter: fighter.is_down,
            give=give_knockdown,
            cure=resetting(footing=Footing.UP),
        ),
        "hold": Condition(has=lambda fighter: fighter.is_held, give=give_hold, cure=free, needs_source=True),
        "stripped": Condition.flag("stripped"),
        "hidden": Condition(
            has=lambda fighter: fighter.hidden, give=give_hiding, cure=resetting(hidden=False)
        ),
    },
    set_meter={"willpower": set_willpower},
    leave=harm.cut_ties,
    revive=revive,
    refit=refit,
    keeps_turn=rounds.keeps_turn,
)
