"""A fight in the terminal."""

import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING

from affray.cli.output import bar, say, say_table
from affray.referee.choices import legal_options
from affray.referee.export import situation
from affray.referee.game import Game
from affray.referee.steps import verdict_wanted
from affray.referee.view import FighterView, Line, View

if TYPE_CHECKING:
    from affray.campaign.fights import SavedFight

STYLES = {"RoundBegan": "bold", "Ended": "bold", "Narration": "italic", "Note": "dim"}


def show_lines(lines: Iterable[Line]) -> None:
    for line in lines:
        if line.undone:
            say(f"(undone) {line.text}", "dim strike")
        else:
            say(("\n" if line.event in ("RoundBegan", "Ended") else "") + line.text, STYLES.get(line.event))


def show_fighters(view: View) -> None:
    meters = list(dict.fromkeys(meter.name for fighter in view.fighters for meter in fighter.meters))
    header = ["", "Order", "Fighter", "Side", "HP", "", *(name.capitalize() for name in meters), ""]
    rows = [_row(fighter, view, meters) for fighter in view.fighters]
    styles = [
        "bold" if fighter.name == view.turn else None if fighter.status == "standing" else "dim"
        for fighter in view.fighters
    ]
    say()
    say_table([header, *rows], right=[1, 4], styles=styles)
    if view.scene:
        say(
            "Scene: "
            + ", ".join(f"{key} {_in_words(value)}" for key, value in view.scene.items()).replace("_", " ")
            + ".",
            "dim",
        )
    if view.secret:
        say(f"Waiting in secret: {', '.join(view.secret)}.", "dim")


def show_ties(view: View) -> None:
    for fighter in {
        fighter.initiative: fighter for fighter in reversed(view.fighters) if fighter.tie_break
    }.values():
        say(f"{fighter.name} is {fighter.tie_break}.", "dim")


def _row(fighter: FighterView, view: View, meter_names: list[str]) -> list[str]:
    meters = {meter.name: f"{meter.left}/{meter.full}" for meter in fighter.meters}
    return [
        "▶" if fighter.name == view.turn else "",
        "" if fighter.initiative is None else str(fighter.initiative),
        fighter.name,
        fighter.side,
        fighter.health_text,
        bar(fighter.hp / fighter.max_hp, 10) if fighter.hp is not None and fighter.max_hp else "",
        *(meters.get(name, "") for name in meter_names),
        ", ".join(fighter.notes),
    ]


def options_text(game: Game) -> str:
    """`attack (Guard 1, Guard 2), flee, wait`."""
    targets: dict[str, list[str]] = {}
    for option in legal_options(game.fight):
        targets.setdefault(option.move.name, []).extend([option.target.name] if option.target else [])
    return ", ".join(f"{name} ({', '.join(names)})" if names else name for name, names in targets.items())


def show_what_is_next(fight: "SavedFight") -> None:
    """For one command a post: what the next command could be."""
    game = fight.game
    say(situation(fight.view(last=0)), "bold")
    if fight.needs:
        say(fight.needs[0].upper() + fight.needs[1:])
    elif fight.waits_for:
        say(
            'Give it with `affray do roll --dice "…"`, or leave it to the generator with `affray do roll`.',
            "dim",
        )
    elif game.awaits_verdict:
        say(f"A question for the GM: {verdict_wanted(game)} (`affray gm reveal`, `affray gm end`).")
    elif game.actor:
        say(f"Can do: {options_text(game)}", "dim")
    elif not game.party:
        say(
            f"To make these heroes the party, with what they earned: affray party enrol --fight {fight.id}",
            "dim",
        )


def is_interactive() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def _in_words(value: object) -> object:
    return ("yes" if value else "no") if isinstance(value, bool) else value
