"""/hand: the GM's hand. Each change is logged, and can be undone."""

from typing import Any, Literal

from affray.bot.player_commands import fighters
from affray.bot.slash import Commands, Option
from affray.bot.visit import Reply, Visit
from affray.encounters.settings import read_settings
from affray.kit import Outcome, Side
from affray.play.edits import Abandon, AddFighter, Edit, known_newcomers
from affray.play.seats import GM
from affray.play.words import split_words

SideName = Literal["heroes", "enemies"]


def _newcomers(visit: Visit) -> list[str]:
    known = [add.sheet["name"] for add in known_newcomers(visit.fight).values()]
    return known + [one.name for one in visit.play.campaign.bestiary.monsters(visit.fight.ruleset)]


def _waiting(visit: Visit) -> list[str]:
    view = visit.fight.view(GM).view
    return [*view.secret, *view.to_come]


command = Commands(
    "hand",
    "Change a fight outside its rules. Only the GM can.",
    for_the_gm=True,
    fighter=Option("A fighter", fighters),
    fighters=Option(
        "Fighters, a kind, or a side", lambda visit: ["heroes", "enemies", "all", *fighters(visit)]
    ),
    amount=Option("A number, or dice that are rolled once for all"),
    keys=Option("Keys and values, such as: hp=12 armor=2"),
    condition=Option("An ailment or another condition", lambda visit: visit.fight.ruleset.hand.conditions),
    by=Option("Whom it comes from", fighters),
    name=Option("Someone that the fight or the campaign knows, or a new name", _newcomers),
    side=Option("The heroes or the enemies"),
    hidden=Option("It comes in hidden, unknown to the players"),
    enemy=Option("An enemy that has yet to join", _waiting),
    in_round=Option("Not now, but as this round begins"),
    where=Option("Its new place in the order, or back to its own"),
    other=Option("The fighter that it goes before or after", fighters),
    text=Option("The words"),
    rounds=Option("Counting this one. Left out, until it is unpinned"),
    private=Option("The players never see it"),
    outcome=Option("Left out, a stalemate, unless it is already won", lambda _: [one.key for one in Outcome]),
)


def _edit(visit: Visit, name: str, /, **details: object) -> Reply:
    return visit.do(GM, Edit(name, details))


def _settings(keys: str) -> dict[str, Any]:
    return read_settings(split_words(keys))


@command
def damage(visit: Visit, fighters: str, amount: str) -> Reply:
    """Take HP from fighters, whatever their armor."""
    return _edit(visit, "damage", who=fighters.split(), amount=amount)


@command
def heal(visit: Visit, fighters: str, amount: str) -> Reply:
    """Give HP back, up to the maximum. It revives the defeated whom you name."""
    return _edit(visit, "heal", who=fighters.split(), amount=amount)


@command
def set_(visit: Visit, fighter: str, keys: str) -> Reply:
    """Set any key of a sheet. hp is what is left, and max_hp the maximum."""
    return _edit(visit, "set_stats", who=fighter, stats=_settings(keys))


@command
def give(visit: Visit, fighter: str, condition: str, by: str = "", keys: str = "") -> Reply:
    """Give an ailment or another condition."""
    return _edit(visit, "give", who=fighter, what=condition, by=by or None, details=_settings(keys))


@command
def cure(visit: Visit, fighter: str, condition: str) -> Reply:
    """End an ailment or another condition."""
    return _edit(visit, "cure", who=fighter, what=condition)


@command
def scene(visit: Visit, keys: str) -> Reply:
    """Change keys of the scene."""
    return _edit(visit, "set_scene", changes=_settings(keys))


@command
def add(visit: Visit, name: str, keys: str = "", side: SideName | None = None, hidden: bool = False) -> Reply:
    """Add a fighter: one that is known by its name alone, or a new one with its sheet."""
    return visit.do(GM, AddFighter(_settings(keys) | {"name": name}, side and Side.named(side), hidden))


@command
def reveal(visit: Visit, enemy: str = "", hidden: bool = False, in_round: int | None = None) -> Reply:
    """Bring in a secret enemy, or one that is due in a later round."""
    if in_round is None:
        return _edit(visit, "reveal", who=enemy or None, hidden=hidden)
    return _edit(visit, "schedule", who=enemy or None, in_round=in_round, hidden=hidden)


@command
def call_off(visit: Visit, enemy: str) -> Reply:
    """Keep out those who are due in a later round."""
    return _edit(visit, "call_off", who=enemy)


@command
def remove(visit: Visit, fighter: str) -> Reply:
    """Take a fighter out of the fight, undefeated."""
    return _edit(visit, "remove", who=fighter)


@command
def surprise(visit: Visit, side: SideName) -> Reply:
    """Let only one side act for the rest of this round."""
    return _edit(visit, "surprise", side=side)


@command
def move(
    visit: Visit, fighter: str, where: Literal["first", "last", "before", "after", "back"], other: str = ""
) -> Reply:
    """Move a fighter in the order, until it is moved back."""
    return _edit(visit, "move", who=fighter, where=where, other=other or None)


@command
def pin(visit: Visit, fighter: str, text: str, rounds: int | None = None, private: bool = False) -> Reply:
    """Pin a note on a fighter."""
    return _edit(visit, "pin", who=fighter, text=text, rounds=rounds, private=private)


@command
def unpin(visit: Visit, fighter: str, text: str = "") -> Reply:
    """Take a note off a fighter, by its first words, or all of its notes."""
    return _edit(visit, "unpin", who=fighter, text=text or None)


@command
def narrate(visit: Visit, text: str, private: bool = False) -> Reply:
    """Write in the log."""
    return _edit(visit, "narrate", text=text, private=private)


@command
def improvise(visit: Visit, text: str) -> Reply:
    """Spend the acting fighter's turn on something that the rules do not cover."""
    return _edit(visit, "improvise", text=text)


@command
def end(visit: Visit, outcome: str = "") -> Reply:
    """End the fight."""
    return _edit(visit, "end", outcome=outcome or None)


@command
def abandon(visit: Visit) -> Reply:
    """End the fight with no rewards, even if its ruleset is missing or broken."""
    return visit.do(GM, Abandon())
