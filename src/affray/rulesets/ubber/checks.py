"""For the lab: what can be wrong with an encounter, and where our rulings could have gone otherwise."""

from collections.abc import Iterator

from affray.kit import Finding, Reading

from .abilities import bonus_and_armor
from .sheet import Ailment
from .state import Fight, Fighter
from .stealth import needed_to_spot

READINGS = (
    Reading("A guard is rolled for each attack", {"guard_roll": "attack"}),
    Reading("A tie goes against the one who rolls", {"ties": "target"}),
    Reading("A submission takes only that hero out", {"submission": "fighter"}),
    Reading("Damage can be less than 1", {"minimum_damage": 0}),
    Reading("The charmed never shield their charmer", {"protect_on": 7}),
    Reading("The charmed always shield their charmer", {"protect_on": 1}),
    Reading("A point of STR gives 2 HP, not 3", {"derived": {"hp": {"times": 2}}}),
    Reading("A hold is 2 harder to get out of", {"derived": {"grapple": {"base": 6}}}),
    Reading("A point of WIS gives 1 willpower, not 3", {"derived": {"willpower": {"times": 1}}}),
)


def checks(fight: Fight) -> Iterator[Finding]:
    for fighter in fight.one_of_each_kind(fight.fighters):
        foes = fight.one_of_each_kind(fight.foes_of(fighter))
        if fighter.sheet.grapples and can_floor_a_foe(fight.side_of(fighter)):
            yield from check_holds(fight, fighter, foes)
        if (
            fighter.sheet.sneaking
            and (needed := min(needed_to_spot(fight, foe, fighter) for foe in foes)) > 6
        ):
            yield Finding(
                "unseeable_sneak",
                f"{fighter.sheet.name} cannot be seen: the keenest foe needs {needed} on 1d6. Lower its "
                f"sneak to {fighter.sheet.sneak - needed + 6} or less, or give more light or less cover.",
            )
        if blunted := [foe.sheet.name for foe in foes if is_floored(fight, foe, fighter)]:
            yield Finding(
                "damage_floored",
                f"{fighter.sheet.name}'s armor ({fighter.armor}, and {fighter.sheet.magic_armor} against magic) "
                f"cuts even the best roll of {', '.join(blunted)} to the minimum of "
                f"{fight.rules.minimum_damage}. Lower it, or give them a stronger ability.",
            )


def can_floor_a_foe(side: tuple[Fighter, ...]) -> bool:
    abilities = (ability for fighter in side for ability in fighter.sheet.abilities)
    return any(ability.knockdown or ability.inflicts is Ailment.SLEEP for ability in abilities)


def check_holds(fight: Fight, holder: Fighter, foes: list[Fighter]) -> Iterator[Finding]:
    name, grapple = holder.sheet.name, holder.sheet.grapple
    needed = {
        foe.sheet.name: fight.needed_to_beat(grapple, max(foe.sheet.grapple_break, foe.sheet.grapple_escape))
        for foe in foes
    }
    if trapped := [foe for foe, roll in needed.items() if roll > 12]:
        yield Finding(
            "inescapable_hold",
            f"{', '.join(trapped)} cannot get out of {name}'s hold, needing up to {max(needed.values())} on "
            f"2d6. Lower its grapple from {grapple} to {grapple - max(needed.values()) + 12} or less.",
        )
    if max(needed.values()) <= 1:
        yield Finding(
            "unkeepable_hold",
            f"{name} cannot keep a hold: every foe gets free even on a 1. Raise its grapple from {grapple} "
            f"to {grapple - max(needed.values()) + 2} or more, or set grapples = false.",
        )


def is_floored(fight: Fight, attacker: Fighter, target: Fighter) -> bool:
    for ability in attacker.sheet.all_abilities:
        bonus, armor = bonus_and_armor(attacker, ability, target)
        if (dice := ability.damage) and dice.highest + bonus - armor > fight.rules.minimum_damage:
            return False
    return True
