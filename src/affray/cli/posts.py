"""One command a post, for forums and scripts."""

import re
import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from affray.cli import files
from affray.cli.options import (
    AsJson,
    CampaignFile,
    EncounterName,
    Force,
    Seed,
    WhichFight,
    WithParty,
    fight_named,
    open_campaign,
    open_fight,
    open_for_play,
)
from affray.cli.output import say, say_json, say_table
from affray.errors import BadInput
from affray.spelling import names_meant

app = typer.Typer()

RealDice = Annotated[str | None, typer.Option(help='Real dice for its rolls, such as "42 77" or "3+4 6".')]


@app.command()
def start(
    file: EncounterName,
    seed: Seed = None,
    typed: Annotated[bool, typer.Option("--typed", help="Everyone rolls their own dice.")] = False,
    party: WithParty = False,
    campaign: CampaignFile = None,
) -> None:
    """Start a fight, to be played one command at a time."""
    from affray.cli.display import show_fighters, show_lines, show_what_is_next
    from affray.play.seats import GM

    fight = open_for_play(campaign, create=True).start(file, seed, typed, party)
    view = fight.view(GM).view
    say(f"Fight {fight.id}: {fight.name} ({fight.ruleset.name})", "bold")
    show_lines(view.log)
    show_fighters(view)
    show_what_is_next(fight)


@app.command()
def do(
    words: Annotated[list[str], typer.Argument(metavar="ACTION [TARGET]", show_default=False)],
    dice: RealDice = None,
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
    do auto turn           the whole turn
    do auto enemies        that side (or heroes, or both), until a person is needed
    do auto enemies best   any of those, at a level: careless, standard or best
    do roll --dice 77      the roll that the fight is waiting for; without --dice, it is rolled for you
    """
    from affray.cli.display import conclude, show_result
    from affray.kit.levels import Level
    from affray.play.answers import Answer
    from affray.play.commands import Act, Auto, Roll, play_turn_at
    from affray.play.fight import Command
    from affray.play.seats import GM
    from affray.play.settings import SIDES

    playing, rolls = open_fight(campaign, fight), read_rolls(dice)
    command: Command
    said, level, asks = " ".join(words).casefold().split(), None, playing.awaited and playing.awaited.asks
    if said[:1] == ["auto"] and said[-1].upper() in Level.__members__:
        level = Level.named(said.pop())
    match said:
        case ["auto", sides] if SIDES.get(sides):
            if rolls or who:
                raise BadInput("--dice and --as are for one action, and not for a whole side")
            conclude(playing, also={side: level or playing.level_of(side) for side in SIDES[sides]})
            return
        case ["roll"]:
            command = Roll(rolls or [None], who)
        case ["auto"] if playing.awaited and playing.awaited.roll:
            command = Roll(rolls or [None], who)
        case ["auto"] if asks and level:
            conclude(playing, playing.play_next({playing.side_of(asks.who): level}))
            return
        case _ if asks and names_meant(" ".join(words), [*asks.answers, "auto"]):
            command = Answer(" ".join(words), rolls, who)
        case ["auto"] | ["auto", "turn"]:
            for result in play_turn_at(playing, level or Level.STANDARD, Auto("turn" in said, rolls, who)):
                show_result(result)
            conclude(playing)
            return
        case ["auto", *_] if not any(
            move.name.casefold().startswith("auto") for move in playing.view(GM).moves
        ):
            raise BadInput(
                "after auto, give turn, enemies, heroes or both, or nothing for one action; then a level, if you like"
            )
        case _:
            command = Act(" ".join(words), rolls, who)
    if isinstance(command, Roll) and rolls == []:
        raise BadInput("--dice is empty: give the roll, or leave --dice out")
    conclude(playing, playing.do(GM, command, seen=playing.revision))


def read_rolls(dice: str | None) -> list[str] | None:
    from affray.dice.typed import split_rolls

    return None if dice is None else split_rolls(dice)


@app.command()
def order(
    who: Annotated[str, typer.Argument(metavar="FIGHTER")],
    words: Annotated[list[str] | None, typer.Argument(metavar="ACTION [TARGET]", show_default=False)] = None,
    dice: RealDice = None,
    then: Annotated[bool, typer.Option("--then", help="After its other orders, not in their place.")] = False,
    cancel: Annotated[bool, typer.Option("--cancel", help="Take its orders back.")] = False,
    fight: WhichFight = None,
    campaign: CampaignFile = None,
) -> None:
    """Give a fighter's action ahead. It is carried out when that fighter's turn comes.

    \b
    order Bryn attack "Guard 1"
    order Bryn auto        its turn goes by standard tactics
    """
    from affray.cli.display import conclude
    from affray.play.commands import CancelOrders, GiveOrder
    from affray.play.seats import GM

    if cancel == bool(words):
        raise BadInput("give the fighter's action, or else --cancel")
    playing = open_fight(campaign, fight)
    playing.do(GM, GiveOrder(who, " ".join(words), read_rolls(dice), then) if words else CancelOrders(who))
    conclude(playing)


@app.command()
def answer(
    words: Annotated[list[str] | None, typer.Argument(metavar="ANSWER", show_default=False)] = None,
    who: Annotated[
        str | None,
        typer.Option("--as", metavar="NAME", help="Whose answer it is. Default: whoever is asked."),
    ] = None,
    always: Annotated[bool, typer.Option("--always", help="Leave it as a standing answer.")] = False,
    why: Annotated[
        str | None, typer.Option("--for", metavar="QUESTION", help="Which question a standing answer is for.")
    ] = None,
    cancel: Annotated[bool, typer.Option("--cancel", help="Take standing answers back.")] = False,
    dice: RealDice = None,
    fight: WhichFight = None,
    campaign: CampaignFile = None,
) -> None:
    """Answer what the rules ask in the middle of an action.

    \b
    answer parry
    answer auto                      the usual answer
    answer parry --always --as Ash   from now on, without being asked
    answer --cancel --as Ash         Ash is asked again
    """
    from affray.cli.display import conclude
    from affray.play.answers import Answer, LeaveAnswer, TakeBackAnswer
    from affray.play.fight import Command
    from affray.play.seats import GM

    if cancel == bool(words):
        raise BadInput("give the answer, or else --cancel")
    if who is None and (cancel or why):
        raise BadInput("say whose standing answer it is, with --as")
    is_standing = who is not None and (cancel or always)
    if (why and not is_standing) or (dice and is_standing):
        raise BadInput("--for is for a standing answer, with --always, and --dice for one that is given now")
    said, playing = " ".join(words or []), open_fight(campaign, fight)
    command: Command = Answer(said, read_rolls(dice), who, always)
    if who and is_standing:
        command = TakeBackAnswer(who, why) if cancel else LeaveAnswer(who, said, why)
    result = playing.do(GM, command, seen=playing.revision)
    conclude(
        playing, result if cancel else result._replace(notice="")
    )  # as standing answers are listed anyway


@app.command()
def show(
    as_json: AsJson = False,
    players: Annotated[bool, typer.Option("--players", help="Show only what players may see.")] = False,
    fight: WhichFight = None,
    campaign: CampaignFile = None,
) -> None:
    """Show the fight as the GM sees it."""
    from affray.cli.display import show_fighters, show_kept_rules, show_lines, show_ties, show_what_is_next
    from affray.play.seats import GM, SPECTATOR
    from affray.referee.export import situation

    playing = open_fight(campaign, fight)
    shown = playing.view(SPECTATOR if players else GM, entries=3)
    if as_json:
        more = {
            "actions": [option for move in shown.moves for option in move.options],
            "awaited": shown.awaited and {"kind": shown.awaited.kind, "who": shown.awaited.who},
            "orders": [
                {"who": who, "action": one.words, "why_not": one.why_not} for who, one in shown.orders
            ],
            "standing_answers": [standing._asdict() for standing in shown.standing],
            "levels": {} if players else {side.key: level.key for side, level in playing.levels.items()},
            "needs": None if players else playing.needs,
        }
        say_json({"fight": playing.id} | shown.view.as_json() | more)
        return
    say(f"Fight {playing.id}: {playing.name} ({playing.ruleset.name})", "bold")
    show_lines(shown.view.log)
    show_fighters(shown.view)
    show_ties(shown.view)
    if players:
        say(situation(shown.view), "bold")
    else:
        show_kept_rules(playing)
        show_what_is_next(playing)


@app.command()
def undo(fight: WhichFight = None, campaign: CampaignFile = None) -> None:
    """Take back a fight's last action or edit, with all that came of it."""
    from affray.cli.display import conclude, go_back
    from affray.play.seats import GM
    from affray.play.undoing import Undo

    in_play = open_for_play(campaign)
    playing = fight_named(in_play, fight, or_just_ended=True)
    if playing.can_go_back:
        conclude(go_back(in_play, playing))
    else:
        conclude(playing, playing.do(GM, Undo(), seen=playing.revision))


@app.command()
def redo(fight: WhichFight = None, campaign: CampaignFile = None) -> None:
    """Put back what was last undone, with the same dice."""
    from affray.cli.display import conclude
    from affray.play.seats import GM
    from affray.play.undoing import Redo

    playing = open_fight(campaign, fight)
    conclude(playing, playing.do(GM, Redo(), seen=playing.revision))


@app.command()
def fights(as_json: AsJson = False, campaign: CampaignFile = None) -> None:
    """List the campaign's fights."""
    summaries = open_campaign(campaign).fights()
    if as_json:
        keys = ("id", "name", "ruleset", "round", "outcome", "last_played")
        say_json([{key: getattr(summary, key) for key in keys} for summary in summaries])
    elif summaries:
        rows = [
            (str(one.id), one.name, one.ruleset, str(one.round), one.outcome or "open", one.when)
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
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write it here, in UTF-8.")
    ] = None,
    force: Force = False,
    fight: WhichFight = None,
    campaign: CampaignFile = None,
) -> None:
    """Print the fight as players see it, ready to paste."""
    from affray.play.posts import Part, mark_posted, write_post
    from affray.play.seats import GM

    if new and rounds is not None:
        raise BadInput("give --new or --rounds, not both")
    files.require_free(output, force)
    playing = open_fight(campaign, fight)
    part: Part = (
        "new" if new else "all" if rounds is None else read_rounds(rounds, playing.view(GM).view.round)
    )
    post = write_post(playing, part, format_name, with_secrets=everything)
    if output:
        files.write(output, f"{post.text}\n".encode())
    else:
        print(post.text)
        sys.stdout.flush()
    if new and not everything:
        mark_posted(playing, post)


def read_rounds(text: str, present: int) -> tuple[int, int]:
    span = re.fullmatch(r"\s*(\d{1,9})\s*(?:(-|–|\.\.)\s*(\d{1,9})?)?\s*", text)
    if span:
        first = int(span[1])
        last = int(span[3]) if span[3] else present if span[2] else first
        if 1 <= first <= min(last, present):
            return first, last
    raise BadInput(f"--rounds should be a round or a range such as 2-4, from 1 to {present}, not {text!r}")
