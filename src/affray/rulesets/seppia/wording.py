from collections import Counter

from affray.kit import Wording, then

from . import events
from .sheet import Defence, Flight, Strike


def attacked(event: events.Attacked) -> str:
    opening = "{attacker} attacks {target}" + (" again" if event.again else "") + ": {dice}, {strike}"
    if event.strike in (Strike.MISS, Strike.FUMBLE):
        return f"{opening}."
    working = "{power} − {protection} = {base}"
    if event.power - event.protection != event.base:
        working = "{power} − {protection}, at least {base}"
    if event.strike is not Strike.FULL:
        working += " → {blow}"
    return f"{opening}[ ({working})]."


def defended(event: events.Defended) -> str:
    working = "[ ({blow} → {damage})]" if event.defence in (Defence.HALF, Defence.DOUBLE) else ""
    return then("{target} defends: {dice}, {defence}" + working + ".")


def tried_to_flee(event: events.TriedToFlee) -> str:
    ending = "gets away" if event.flight is Flight.FLEE else "fails"
    return "{fighter} tries to flee: {dice}, " + ending + "."


def gained_experience(event: events.GainedExperience) -> str:
    shares = f"{' + '.join(map(str, event.shares))}; " if len(event.shares) > 1 else ""
    return "{hero} gains {exp} experience[ (" + shares + "now {hero.sheet.exp})]."


def levelled_up(event: events.LevelledUp) -> str:
    gains = ", ".join(f"{stat.replace('_', ' ')} +{points}" for stat, points in Counter(event.raised).items())
    return "{hero} reaches level {level}: {dice}, " + gains + "."


WORDING: Wording = {
    events.Attacked: attacked,
    events.Defended: defended,
    events.TriedToFlee: tried_to_flee,
    events.GainedExperience: gained_experience,
    events.FoundGold: "The party finds gold: {dice}, so {gold} gold.",
    events.LevelledUp: levelled_up,
    events.GainedHP: then("Hit points: {dice}, so the maximum is now {hero.sheet.hp}."),
}
