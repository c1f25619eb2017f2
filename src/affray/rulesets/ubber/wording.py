from collections.abc import Iterator

from affray.kit import Meter, Wording, then

from . import events
from .actions import Refusal
from .sheet import Ailment, Kind
from .state import Act, Fighter


def turns(number: int) -> str:
    return f"{number} turn" if number == 1 else f"{number} turns"


def how_it_fell(fighter: Fighter) -> str:
    if fighter.hp == 0:
        return ""
    return "submitted" if fighter.willpower == 0 else "stone" if fighter.is_stone else ""


def conditions(fighter: Fighter) -> Iterator[str]:
    if not fighter.in_fight:
        yield from filter(None, [how_it_fell(fighter)])
        return
    shown = [
        fighter.guard_up and not fighter.is_helpless and f"{fighter.sheet.guard} up",
        fighter.hidden and "hidden",
        fighter.stunned and "stunned",
        fighter.is_down and "down",
        fighter.asleep and "asleep",
        fighter.charmer is not None and f"charmed by {fighter.charmer.name} ({turns(fighter.charm_turns)})",
        fighter.poison_turns > 0 and f"poisoned ({turns(fighter.poison_turns)})",
        fighter.petrified and "turning to stone",
        fighter.holder is not None and f"held by {fighter.holder.name}",
        fighter.holding is not None and f"holding {fighter.holding.name}",
        fighter.has_opening and "has an opening",
        fighter.stripped and "armor stripped",
        fighter.just_escaped and "faster next round",
    ]
    yield from (condition for condition in shown if condition)


def meters(fighter: Fighter) -> Iterator[Meter]:
    yield Meter("willpower", fighter.willpower, fighter.sheet.willpower)


def rolled_guard(event: events.RolledGuard) -> str:
    result = "{fighter.sheet.guard} up." if event.is_up else "no guard."
    sentence = "{fighter} guards: {dice}[ (needs {fighter.sheet.guard_on})], " + result
    return then(sentence) if event.under_attack else sentence


def lost_turn(event: events.LostTurn) -> str:
    fighter = event.fighter
    causes = {"stunned": fighter.stunned, "down": fighter.is_down, "asleep": fighter.asleep}
    cause = " and ".join(word for word, applies in causes.items() if applies)
    return "{fighter} is " + cause + ", and loses the turn."


def recovered(event: events.Recovered) -> str:
    sentences = {
        Ailment.SLEEP: then("{fighter} wakes."),
        Ailment.POISON: then("{fighter} is no longer poisoned."),
        Ailment.CHARM: "{fighter} is no longer charmed.",
        Ailment.STUN: then("{fighter} is no longer stunned."),
        Ailment.PETRIFY: then("{fighter} is no longer turning to stone."),
    }
    return sentences[event.ailment]


def struck(event: events.Struck) -> str:
    dice = event.ability.damage
    assert dice is not None
    magic = event.ability.kind is Kind.MAGIC
    terms = [
        (dice.bonus if dice.has_dice else 0, ""),
        (event.bonus, " spell damage" if magic else f" {event.user.sheet.damage_stat.name}"),
        (-event.armor, " magic armor" if magic else " armor"),
        (-event.parry, " parry"),
    ]
    working = "".join(f" {'+' if size > 0 else '−'} {abs(size)}{label}" for size, label in terms if size)
    floored = event.rolled + event.bonus - event.armor - event.parry != event.damage
    working += ", at least {damage}" if floored else " = {damage}"
    parry = "{target} parries. " if event.parry else ""
    if not dice.has_dice:
        return then(parry + "[Damage: {rolled}" + working + ".]")
    return then(parry + "Damage roll: {dice}[" + working + "].")


def rolled_knockdown(event: events.RolledKnockdown) -> str:
    return then("Knockdown roll: {dice}, {target} " + ("is knocked down." if event.fell else "holds firm."))


def rolled_ailment(event: events.RolledAilment) -> str:
    result = "it lands." if event.landed else "it fails."
    return then("Roll for {ability.inflicts}: {dice}[ (needs {ability.lands_on})], " + result)


def rolled_recharge(event: events.RolledRecharge) -> str:
    result = "it is ready again." if event.recharged else "not yet."
    return "{fighter} rolls to recharge {ability.name}: {dice}[ (needs {ability.recharge})], " + result


def afflicted(event: events.Afflicted) -> str:
    fighter = event.fighter
    sentences = {
        Ailment.STUN: "{fighter} is stunned.",
        Ailment.SLEEP: "{fighter} falls asleep.",
        Ailment.CHARM: "{fighter} is charmed for " + turns(fighter.charm_turns) + ".",
        Ailment.POISON: "{fighter} is poisoned for " + turns(fighter.poison_turns) + ".",
        Ailment.PETRIFY: "{fighter} begins to turn to stone.",
    }
    return then(sentences[event.ailment])


def fell(event: events.Fell) -> str:
    gives_in = "submits" if event.fighter.is_hero else "yields"
    endings = {"stone": "is stone", "submitted": gives_in, "": "is defeated"}
    return then("{fighter} " + endings[how_it_fell(event.fighter)] + ".")


def tried_to_shield(event: events.TriedToShield) -> str:
    result = "steps in the way." if event.succeeded else "is too slow."
    return then("{protector} tries to shield {charmer}: {dice}[ (needs {needed})], " + result)


def struggled(event: events.Struggled) -> str:
    way = "break free of" if event.way is Act.BREAK else "escape from"
    working = "[ (+ {bonus} against {holder.sheet.grapple}, needs {needed})]"
    result = "gets free" if event.succeeded else "fails"
    return "{fighter} tries to " + way + " {holder}: {dice}" + working + ", " + result + "."


def drained(event: events.Drained) -> str:
    roll = ": {dice}" + (f" {event.dice_rolled.bonus:+}" if event.dice_rolled.bonus else "")
    return "{holder} drains {held}'s willpower" + (roll if event.dice_rolled.has_dice else "") + "."


def looked(event: events.Looked) -> str:
    roll = "{watcher} looks for {sneak}: {dice}"
    working = (
        " (+ {watcher.sheet.perception} perception against {sneak.sheet.sneak} sneak, "
        "{light:+} light, {cover:+} cover; needs {needed})"
    )
    result = ", spotted." if event.spotted else ", not seen."
    # Were enemies' tests public, one that is missing from them would give an unseen enemy away.
    return f"{roll}[{working}]{result}" if event.watcher.is_hero else f"[{roll}{working}{result}]"


WORDING: Wording = {
    events.RolledGuard: rolled_guard,
    events.SufferedPoison: "Poison burns {fighter}.",
    events.Stiffened: "{fighter} stiffens[: speed {before} → {fighter.speed}].",
    events.GotUp: "{fighter} gets up.",
    events.LostTurn: lost_turn,
    events.Recovered: recovered,
    events.Roused: "{fighter} wakes {sleeper}.",
    events.Used: "{user} uses {ability.name} on {target}.",
    events.TriedToShield: tried_to_shield,
    events.Dodged: then("{fighter} dodges."),
    events.Struck: struck,
    events.Reached: "It reaches {target}.",
    events.RolledHealing: then("Healing roll: {dice}."),
    events.RolledRecharge: rolled_recharge,
    events.WasImmune: then("{fighter} is immune."),
    events.RolledKnockdown: rolled_knockdown,
    events.RolledAilment: rolled_ailment,
    events.Afflicted: afflicted,
    events.Fell: fell,
    events.TookHold: "{holder} takes hold of {target}.",
    events.LostHold: then("{held} is free of {holder}."),
    events.LetGo: "{holder} lets go of {held}.",
    events.Struggled: struggled,
    events.HurtByBreak: then("That hurts {holder}."),
    events.GainedOpening: then("{holder} has an opening."),
    events.Drained: drained,
    events.LostWillpower: then("{damage} lost[, {before} → {fighter.willpower} willpower]."),
    events.Stripped: "{holder} strips {held}'s armor[, {held.sheet.armor} → 0].",
    events.TriedToHide: "{fighter} tries to hide.",
    events.Searched: "{fighter} searches.",
    events.Looked: looked,
    events.StayedInSight: "{fighter} stays in sight.",
    events.Hid: "{fighter} is hidden.",
    events.CameOut: "{fighter} comes out of hiding.",
    Refusal.HELD: "{actor} is held, and can only try to get free",
    Refusal.NOT_HELD: "{actor} is not held",
    Refusal.HELD_BY_CHARMER: "{actor} is held by its charmer, and can only escape",
    Refusal.HOLDING: "{actor} is already holding {actor.holding}",
    Refusal.NOT_HOLDING: "{actor} is holding nobody",
    Refusal.NO_OPENING: "{actor} has no opening until {actor.holding} fails to get free",
    Refusal.NO_USES_LEFT: "{actor} has no uses of it left",
    Refusal.TARGET_HIDDEN: "{target} is hidden",
    Refusal.TARGET_IS_CHARMER: "{actor} is charmed by {target}",
    Refusal.TARGET_HELD: "{target} is already held",
    Refusal.TARGET_ON_ITS_FEET: "{target} is neither down nor asleep",
    Refusal.TARGET_AWAKE: "{target} is not asleep",
}
