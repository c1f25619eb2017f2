"""Narration, notes on fighters, and the scene."""

from typing import Any

from affray import limits
from affray.encounters.forms import read_form
from affray.errors import BadInput, Illegal
from affray.kit.forms import fold_keys
from affray.referee.choices import pick
from affray.referee.game import Pin
from affray.referee.hand.editing import anyone, edit, prose, whole_number
from affray.referee.runner import Referee


@edit
def narrate(referee: Referee, text: str, private: bool = False) -> None:
    if private:
        referee.say_to_gm(prose(text))
    else:
        referee.say("Narration", "{text}", text=prose(text))


@edit
def pin(referee: Referee, who: str, text: str, rounds: int | None = None, private: bool = False) -> None:
    """This round is the first of the `rounds`. With none, it stays until it is taken off."""
    game, fighter, text = referee.game, anyone(referee, who), " ".join(prose(text).split())
    if len(text) > limits.PIN_LENGTH:
        raise BadInput(f"a note on a fighter can have at most {limits.PIN_LENGTH} characters")
    last_round = None if rounds is None else game.round + whole_number(rounds, what="rounds") - 1
    game.pins = [pin for pin in game.pins if (pin.who, pin.text) != (fighter.name, text)]
    game.pins.append(Pin(fighter.name, text, private, last_round))
    referee.say(
        "Note" if private else "GM", "Noted on {fighter}: {text}", private, fighter=fighter, text=text
    )


@edit
def unpin(referee: Referee, who: str, text: str | None = None) -> None:
    game, fighter = referee.game, anyone(referee, who)
    own = {pin.text: pin for pin in game.pins if pin.who == fighter.name}
    if not own:
        raise Illegal(f"{fighter.name} has no note")
    for taken in own.values() if text is None else [own[pick(text, own, "note")]]:
        game.pins.remove(taken)
        told = "No longer noted on {fighter}: {text}"
        referee.say(
            "Note" if taken.is_private else "GM", told, taken.is_private, fighter=fighter, text=taken.text
        )


@edit
def set_scene(referee: Referee, changes: dict[str, Any]) -> None:
    fight = referee.game.fight
    if not changes:
        raise BadInput("give a key of the scene and its value")
    fight.scene = read_form(fight.ruleset.scene, fight.scene.model_dump() | fold_keys(changes), "scene")
    now = ", ".join(f"{key}: {getattr(fight.scene, key)}" for key in fold_keys(changes))
    referee.say("GM", "The scene changes ({now}).", now=now)
