"""One command a post, for forums and scripts."""

import re
import sys
from typing import Annotated, Literal

import typer

from affray.cli.options import (
    AsJson,
    CampaignFile,
    EncounterName,
    Seed,
    WhichFight,
    open_campaign,
    open_fight,
)
from affray.cli.output import say, say_json, say_table
from affray.errors import BadInput, Illegal

app = typer.Typer()


@app.command()
def start(
    file: EncounterName,
    seed: Seed = None,
    typed: Annotated[bool, typer.Option("--typed", help="Everyone rolls their own dice.")] = False,
    campaign: CampaignFile = None,
) -> None:
    """Start a fight, to be played one command at a time."""
    from affray.cli.screen import show_fighters, show_lines, show_what_is_next

    fight = open_campaign(campaign, create=True).start(file, seed, typed)
    view = fight.view()
    say(f"Fight {fight.id}: {fight.name} ({fight.game.ruleset.name})", "bold")
    show_lines(view.log)
    show_fighters(view)
    show_what_is_next(fight)


@app.command()
def do(
    words: Annotated[list[str], typer.Argument(metavar="ACTION [TARGET]", show_default=False)],
    dice: Annotated[
        str | None, typer.Option(help='Real dice for its rolls, such as "42 77" or "3+4 6".')
    ] = None,
    who: Annotated[
        str | None, typer.Option("--as", metavar="NAME", help="Refuse unless it is their turn.")
    ] = None,
    fight: WhichFight = None,
    campaign: CampaignFile = None,
) -> None:
    """Take an action, as whoever's turn it is.

    \b
    do attack "Guard 1"
    do auto                one action by standard tactics
    do roll --dice 77      the roll that the fight is waiting for; without --dice, it is rolled for you
    """
    from affray.cli.screen import show_lines, show_what_is_next
    from affray.referee import steps
    from affray.referee.choices import find_fighter

    saved, text = open_fight(campaign, fight), " ".join(words)
    rolls = None if dice is None else re.sub(r"\s*\+\s*", "+", dice).replace(",", " ").split()
    gives_roll = text.casefold() == "roll" or (text.casefold() == "auto" and saved.waits_for)
    if who is not None:
        name = find_fighter(saved.game.fight.fighters, who).name
        if saved.waits_for and name != saved.waits_for.who:
            raise Illegal(f"the fight is waiting for {saved.waits_for}, not for {name}")
        if not saved.waits_for and name != (actor := steps.acting(saved.game)).name:
            raise Illegal(f"it is {actor.name}'s turn, not {name}'s")
    if gives_roll:
        if rolls == []:
            raise BadInput("--dice is empty: give the roll, or leave --dice out")
        show_lines(saved.roll(rolls or [None]))
    else:
        saved.require_no_wait()
        show_lines(
            saved.do(steps.auto() if text.casefold() == "auto" else steps.order_for(saved.game, text), rolls)
        )
    show_what_is_next(saved)


@app.command()
def show(
    as_json: AsJson = False,
    players: Annotated[bool, typer.Option("--players", help="Show only what players may see.")] = False,
    fight: WhichFight = None,
    campaign: CampaignFile = None,
) -> None:
    """Show the fight as the GM sees it."""
    from affray.cli.screen import show_fighters, show_lines, show_ties, show_what_is_next
    from affray.referee.choices import legal_options
    from affray.referee.export import situation
    from affray.referee.view import for_players

    saved = open_fight(campaign, fight)
    view = for_players(saved.view(last=3)) if players else saved.view(last=3)
    if as_json:
        can_act = saved.game.actor and not saved.waits_for and not players
        actions = [str(option) for option in legal_options(saved.game.fight)] if can_act else []
        say_json(
            {"fight": saved.id}
            | view.as_json()
            | {"actions": actions, "needs": None if players else saved.needs}
        )
        return
    say(f"Fight {saved.id}: {saved.name} ({saved.game.ruleset.name})", "bold")
    show_lines(view.log)
    show_fighters(view)
    show_ties(view)
    if players:
        say(situation(view), "bold")
    else:
        show_what_is_next(saved)


@app.command()
def undo(fight: WhichFight = None, campaign: CampaignFile = None) -> None:
    """Take back a fight's last action or edit, with all that came of it."""
    from affray.cli.screen import show_lines, show_what_is_next

    saved = open_fight(campaign, fight, or_just_ended=True)
    show_lines(saved.undo())
    show_what_is_next(saved)


@app.command()
def redo(fight: WhichFight = None, campaign: CampaignFile = None) -> None:
    """Put back what was last undone, with the same dice."""
    from affray.cli.screen import show_lines, show_what_is_next

    saved = open_fight(campaign, fight)
    show_lines(saved.redo())
    show_what_is_next(saved)


@app.command()
def fights(as_json: AsJson = False, campaign: CampaignFile = None) -> None:
    """List the campaign's fights."""
    summaries = open_campaign(campaign).fights()
    if as_json:
        keys = ("id", "name", "ruleset", "round", "outcome", "last_played")
        say_json([{key: getattr(summary, key) for key in keys} for summary in summaries])
    elif summaries:
        rows = [
            (str(one.id), one.name, one.ruleset, str(one.round), one.outcome or "open", one.last_played[:10])
            for one in summaries
        ]
        say_table([("Fight", "Name", "Ruleset", "Round", "State", "Last played"), *rows], right=[0, 3])
    else:
        say("No fights yet. To start one: affray start FILE")


@app.command()
def export(
    format_name: Annotated[
        Literal["markdown", "bbcode", "html", "json"], typer.Option("--format", case_sensitive=False)
    ] = "markdown",
    rounds: Annotated[str | None, typer.Option(metavar="2-4", help="Only this round, or these.")] = None,
    new: Annotated[
        bool, typer.Option("--new", help="Only what is new since the last export with --new.")
    ] = False,
    everything: Annotated[bool, typer.Option("--all", "--gm", help="Also what players may not see.")] = False,
    fight: WhichFight = None,
    campaign: CampaignFile = None,
) -> None:
    """Print the fight as players see it, ready to paste."""
    from affray.referee.export import export
    from affray.referee.view import View, for_players

    def write(view: View) -> None:
        print(export(view if everything else for_players(view), format_name))
        sys.stdout.flush()

    if new and rounds is not None:
        raise BadInput("give --new or --rounds, not both")
    saved = open_fight(campaign, fight)
    if new:
        with saved.posting(counts=not everything) as view:
            write(view)
    else:
        write(
            saved.view() if rounds is None else saved.view_of_rounds(*read_rounds(rounds, saved.game.round))
        )


def read_rounds(text: str, present: int) -> tuple[int, int]:
    span = re.fullmatch(r"\s*(\d{1,9})\s*(?:(-|–|\.\.)\s*(\d{1,9})?)?\s*", text)
    if span:
        first = int(span[1])
        last = int(span[3]) if span[3] else present if span[2] else first
        if 1 <= first <= min(last, present):
            return first, last
    raise BadInput(f"--rounds should be a round or a range such as 2-4, from 1 to {present}, not {text!r}")
