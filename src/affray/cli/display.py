"""A fight in the terminal."""

import sys
from collections.abc import Iterable
from itertools import chain

from affray.cli.output import bar, say, say_table
from affray.play.campaign import CampaignInPlay
from affray.play.fight import FightInPlay, Result
from affray.play.seats import GM
from affray.play.shown import NO_OTHERS, Also
from affray.play.views import SeatView
from affray.referee.export import situation
from affray.referee.view import FighterView, Line, MoveView, View

STYLES = {"RoundBegan": "bold", "Ended": "bold", "Narration": "italic", "Note": "dim"}


def show_lines(lines: Iterable[Line]) -> None:
    for line in lines:
        if line.undone:
            say(f"(undone) {line.text}", "dim strike")
        else:
            say(("\n" if line.event in ("RoundBegan", "Ended") else "") + line.text, STYLES.get(line.event))


def show_fighters(view: View) -> None:
    meters = list(dict.fromkeys(meter.name for fighter in view.fighters for meter in fighter.meters))
    health = "Health" if any(fighter.wounds for fighter in view.fighters) else "HP"
    header = ["", "Order", "Fighter", "Side", health, "", *(name.capitalize() for name in meters), ""]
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
    if view.to_come:
        due = sorted(view.to_come.items(), key=lambda pair: pair[1])
        say(f"To come: {', '.join(f'{name} in round {number}' for name, number in due)}.", "dim")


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


def moves_text(moves: Iterable[MoveView]) -> str:
    """`attack (Guard 1, Guard 2), flee, wait`."""
    return ", ".join(
        f"{move.name} ({', '.join(move.targets)})" if move.targets else move.name for move in moves
    )


def show_result(result: Result) -> None:
    show_lines(result.lines)
    if result.notice:
        say(result.notice)


def show_orders(shown: SeatView) -> None:
    for name, words in shown.orders_in_words.items():
        say(f"{name}'s order: {words}.")
    for standing in shown.standing:
        say(f"{standing}.", "dim")


def show_kept_rules(fight: FightInPlay) -> None:
    if kept := fight.kept_rules():
        say(f"This fight keeps its own house rules: {', '.join(kept)}.", "dim")


def conclude(fight: FightInPlay, result: Result | None = None, also: Also = NO_OTHERS) -> None:
    """For one command a post: what came of it, all that then needs nobody, and what the next could be."""
    for each in chain([result] if result else [], fight.play_on(also)):
        show_result(each)
    show_what_is_next(fight)


def go_back(in_play: CampaignInPlay, fight: FightInPlay) -> FightInPlay:
    won = in_play.go_back(fight, seen=fight.revision)
    say(f"Fight {fight.id} has been taken back. The adventure stands at the end of fight {won.id}.")
    return won


def show_what_is_next(fight: FightInPlay) -> None:
    shown = fight.view(GM, entries=0)
    say(situation(shown.view), "bold")
    show_orders(shown)
    if shown.awaited is None:
        if (step := fight.next_step) and not step.begun_as:
            say(f"Next in the adventure: {step}. To go on: affray next --fight {fight.id}")
        elif fight.can_enrol:
            say(
                f"To make these heroes the party, with what they earned: affray party enrol --fight {fight.id}",
                "dim",
            )
    elif fight.needs:
        say(
            f"{fight.needs[0].upper()}{fight.needs[1:]}. To give it up, and free its heroes: affray gm abandon"
        )
    elif shown.awaited.kind == "roll":
        say(
            'Give it with `affray do roll --dice "…"`, or leave it to the generator with `affray do roll`.',
            "dim",
        )
    elif asks := shown.awaited.asks:
        say(f"Give it with `affray answer …`. The usual answer is {asks.usual}.", "dim")
    elif shown.awaited.kind == "word":
        say(f"A question for the GM: {shown.awaited.question} (`affray gm reveal`, `affray gm end`).")
    else:
        say(f"Can do: {moves_text(shown.moves)}", "dim")


def is_interactive() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def _in_words(value: object) -> object:
    return ("yes" if value else "no") if isinstance(value, bool) else value
