"""/hand: the GM's hand. Each change is logged, and can be undone."""

from typing import Annotated, Any, Literal

from affray.bot.slash import Commands, Completed, group
from affray.bot.visit import Reply, Visit
from affray.encounters.settings import read_settings
from affray.kit import Outcome, Side
from affray.play.edits import Abandon, AddFighter, Edit, known_newcomers
from affray.play.seats import GM
from affray.play.words import split_words

command = Commands(
    {
        "fighter": "A fighter",
        "fighters": "Fighters, a kind, heroes, enemies or all",
        "amount": "A number, or dice that are rolled once for all",
        "keys": "Keys and values, such as: hp=12 armor=2",
        "condition": "An ailment or another condition",
        "by": "Whom it comes from",
        "name": "Someone that the fight or the campaign knows, or a new name",
        "side": "The heroes or the enemies",
        "hidden": "It comes in hidden, unknown to the players",
        "enemy": "An enemy that is waiting in secret",
        "where": "Its new place in the order, or back to its own",
        "other": "The fighter that it goes before or after",
        "text": "The words",
        "rounds": "Counting this one. Left out, until it is unpinned",
        "private": "The players never see it",
        "outcome": "Left out, a stalemate, unless it is already won",
    },
    group("hand", "Change a fight outside its rules. Only the GM can."),
    for_the_gm=True,
)


def _names(visit: Visit) -> list[str]:
    return [fighter.name for fighter in visit.fight.view(GM).view.fighters]


def _newcomers(visit: Visit) -> list[str]:
    monsters = visit.play.campaign.bestiary.monsters(visit.fight.ruleset)
    return [
        *(add.sheet["name"] for add in known_newcomers(visit.fight).values()),
        *(one.name for one in monsters),
    ]


Fighter = Annotated[str, Completed(_names, for_the_gm=True)]
Fighters = Annotated[
    str, Completed(lambda visit: ["heroes", "enemies", "all", *_names(visit)], for_the_gm=True)
]
Condition = Annotated[str, Completed(lambda visit: visit.fight.ruleset.hand.conditions, for_the_gm=True)]
Newcomer = Annotated[str, Completed(_newcomers, for_the_gm=True)]
Secret = Annotated[str, Completed(lambda visit: visit.fight.view(GM).view.secret, for_the_gm=True)]
OutcomeName = Annotated[str, Completed(lambda visit: [outcome.key for outcome in Outcome], for_the_gm=True)]


def _edit(visit: Visit, name: str, /, **details: object) -> Reply:
    return visit.do(GM, Edit(name, details))


def _settings(keys: str) -> dict[str, Any]:
    return read_settings(split_words(keys))


@command
def damage(visit: Visit, fighters: Fighters, amount: str) -> Reply:
    """Take HP from fighters, whatever their armor."""
    return _edit(visit, "damage", who=fighters.split(), amount=amount)


@command
def heal(visit: Visit, fighters: Fighters, amount: str) -> Reply:
    """Give HP back, up to the maximum. It revives the defeated whom you name."""
    return _edit(visit, "heal", who=fighters.split(), amount=amount)


@command
def set_(visit: Visit, fighter: Fighter, keys: str) -> Reply:
    """Set any key of a sheet. hp is what is left, and max_hp the maximum."""
    return _edit(visit, "set_stats", who=fighter, stats=_settings(keys))


@command
def give(visit: Visit, fighter: Fighter, condition: Condition, by: Fighter = "", keys: str = "") -> Reply:
    """Give an ailment or another condition."""
    return _edit(visit, "give", who=fighter, what=condition, by=by or None, details=_settings(keys))


@command
def cure(visit: Visit, fighter: Fighter, condition: Condition) -> Reply:
    """End an ailment or another condition."""
    return _edit(visit, "cure", who=fighter, what=condition)


@command
def scene(visit: Visit, keys: str) -> Reply:
    """Change keys of the scene."""
    return _edit(visit, "set_scene", changes=_settings(keys))


@command
def add(
    visit: Visit,
    name: Newcomer,
    keys: str = "",
    side: Literal["heroes", "enemies"] | None = None,
    hidden: bool = False,
) -> Reply:
    """Add a fighter: one that is known by its name alone, or a new one with its sheet."""
    return visit.do(
        GM, AddFighter(_settings(keys) | {"name": name}, Side.named(side) if side else None, hidden)
    )


@command
def reveal(visit: Visit, enemy: Secret = "", hidden: bool = False) -> Reply:
    """Bring a secret enemy into the fight."""
    return _edit(visit, "reveal", who=enemy or None, hidden=hidden)


@command
def remove(visit: Visit, fighter: Fighter) -> Reply:
    """Take a fighter out of the fight, undefeated."""
    return _edit(visit, "remove", who=fighter)


@command
def surprise(visit: Visit, side: Literal["heroes", "enemies"]) -> Reply:
    """Let only one side act for the rest of this round."""
    return _edit(visit, "surprise", side=side)


@command
def move(
    visit: Visit,
    fighter: Fighter,
    where: Literal["first", "last", "before", "after", "back"],
    other: Fighter = "",
) -> Reply:
    """Move a fighter in the order, until it is moved back."""
    return _edit(visit, "move", who=fighter, where=where, other=other or None)


@command
def pin(visit: Visit, fighter: Fighter, text: str, rounds: int | None = None, private: bool = False) -> Reply:
    """Pin a note on a fighter."""
    return _edit(visit, "pin", who=fighter, text=text, rounds=rounds, private=private)


@command
def unpin(visit: Visit, fighter: Fighter, text: str = "") -> Reply:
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
def end(visit: Visit, outcome: OutcomeName = "") -> Reply:
    """End the fight."""
    return _edit(visit, "end", outcome=outcome or None)


@command
def abandon(visit: Visit) -> Reply:
    """End the fight with no rewards, even if its ruleset is missing or broken."""
    return visit.do(GM, Abandon())
