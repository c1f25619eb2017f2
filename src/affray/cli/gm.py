"""The GM's hand. At the prompt of `affray play`, the same commands are given that fight as their context."""

from typing import TYPE_CHECKING, Annotated

import typer

from affray.cli.levels import EnemiesLevel, HeroesLevel, tactics_given
from affray.cli.options import CampaignFile, Settings, WhichFight, open_fight
from affray.errors import BadInput

if TYPE_CHECKING:
    from affray.play.fight import Command

app = typer.Typer(
    help="Change a fight outside its rules. Each change is logged, and can be undone.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)

Who = Annotated[str, typer.Argument(metavar="FIGHTER")]
Text = Annotated[list[str], typer.Argument(metavar="TEXT", show_default=False)]
Several = Annotated[
    list[str],
    typer.Argument(
        metavar="FIGHTER... AMOUNT",
        help="Fighters, a kind, heroes, enemies or all; then a number, or dice that are rolled once for all.",
    ),
]
Private = Annotated[bool, typer.Option("--private", help="Players never see it.")]
Hidden = Annotated[bool, typer.Option("--hidden", help="It comes in hidden, unknown to the players.")]


def give_command(context: typer.Context, command: "Command") -> None:
    from affray.cli.display import conclude, show_result
    from affray.play.seats import GM

    fight = context.obj or open_fight(context.params["campaign"], context.params["fight"])
    result = fight.do(GM, command, seen=fight.revision)
    show_result(result) if context.obj else conclude(fight, result)


def carry_out(context: typer.Context, name: str, **details: object) -> None:
    from affray.play.edits import Edit

    give_command(context, Edit(name, details))


def fighters_and_amount(words: list[str]) -> dict[str, object]:
    """The amount is last, and may have spaces round its signs."""
    start = len(words) - 1
    while start > 1 and (words[start].startswith(("+", "-")) or words[start - 1].endswith(("+", "-"))):
        start -= 1
    if start < 1:
        raise BadInput("give one fighter or more, and then a number or dice, such as: Ash 2d6")
    return {"who": words[:start], "amount": " ".join(words[start:])}


def settings_in(words: list[str] | None) -> dict[str, object]:
    from affray.encounters.settings import read_settings

    return read_settings(words or [])


@app.command()
def damage(
    context: typer.Context, words: Several, fight: WhichFight = None, campaign: CampaignFile = None
) -> None:
    """Take HP from fighters, whatever their armor."""
    carry_out(context, "damage", **fighters_and_amount(words))


@app.command()
def heal(
    context: typer.Context, words: Several, fight: WhichFight = None, campaign: CampaignFile = None
) -> None:
    """Give HP back, up to the maximum. It revives the defeated whom you name."""
    carry_out(context, "heal", **fighters_and_amount(words))


@app.command("set")
def set_stats(
    context: typer.Context,
    who: Who,
    stats: Settings = None,
    fight: WhichFight = None,
    campaign: CampaignFile = None,
) -> None:
    """Set any key of a sheet. hp is what is left, and max_hp the maximum."""
    carry_out(context, "set_stats", who=who, stats=settings_in(stats))


@app.command()
def give(
    context: typer.Context,
    who: Who,
    ailment: str,
    details: Settings = None,
    by: Annotated[str | None, typer.Option(metavar="FIGHTER", help="Whom it comes from.")] = None,
    fight: WhichFight = None,
    campaign: CampaignFile = None,
) -> None:
    """Give an ailment or another condition."""
    given = settings_in(details)
    source = given.pop("by", by)
    carry_out(context, "give", who=who, what=ailment, by=source and str(source), details=given)


@app.command()
def cure(
    context: typer.Context, who: Who, ailment: str, fight: WhichFight = None, campaign: CampaignFile = None
) -> None:
    """End an ailment or another condition."""
    carry_out(context, "cure", who=who, what=ailment)


@app.command()
def hide(context: typer.Context, who: Who, fight: WhichFight = None, campaign: CampaignFile = None) -> None:
    """Make a fighter hidden, with no test."""
    carry_out(context, "give", who=who, what="hidden")


@app.command()
def scene(
    context: typer.Context, changes: Settings = None, fight: WhichFight = None, campaign: CampaignFile = None
) -> None:
    """Change keys of the scene."""
    carry_out(context, "set_scene", changes=settings_in(changes))


@app.command()
def add(
    context: typer.Context,
    name: str,
    sheet: Settings = None,
    hero: Annotated[bool, typer.Option("--hero", help="It joins the heroes, not the enemies.")] = False,
    hidden: Hidden = False,
    fight: WhichFight = None,
    campaign: CampaignFile = None,
) -> None:
    """Add a fighter: a new one with its sheet or, by name alone, one that the fight or the campaign knows."""
    from affray.kit import Side
    from affray.play.edits import AddFighter

    give_command(
        context, AddFighter(settings_in(sheet) | {"name": name}, Side.HEROES if hero else None, hidden)
    )


@app.command()
def reveal(
    context: typer.Context,
    who: Annotated[str | None, typer.Argument(metavar="[ENEMY]")] = None,
    hidden: Hidden = False,
    in_round: Annotated[
        int | None, typer.Option("--round", help="Not now, but as this round begins. It is then in the odds.")
    ] = None,
    fight: WhichFight = None,
    campaign: CampaignFile = None,
) -> None:
    """Bring in a secret enemy, or one that is due in a later round."""
    if in_round is None:
        carry_out(context, "reveal", who=who, hidden=hidden)
    else:
        carry_out(context, "schedule", who=who, in_round=in_round, hidden=hidden)


@app.command()
def call_off(
    context: typer.Context, who: Who, fight: WhichFight = None, campaign: CampaignFile = None
) -> None:
    """Keep out those who are due in a later round."""
    carry_out(context, "call_off", who=who)


@app.command()
def remove(context: typer.Context, who: Who, fight: WhichFight = None, campaign: CampaignFile = None) -> None:
    """Take a fighter out of the fight, undefeated."""
    carry_out(context, "remove", who=who)


@app.command()
def surprise(
    context: typer.Context,
    side: Annotated[str, typer.Argument(metavar="heroes|enemies")],
    fight: WhichFight = None,
    campaign: CampaignFile = None,
) -> None:
    """Let only one side act for the rest of this round."""
    carry_out(context, "surprise", side=side)


@app.command()
def move(
    context: typer.Context,
    who: Who,
    where: Annotated[str, typer.Argument(metavar="first|last|before|after|back")],
    other: Annotated[str | None, typer.Argument(metavar="[FIGHTER]")] = None,
    fight: WhichFight = None,
    campaign: CampaignFile = None,
) -> None:
    """Move a fighter in the order, until it is moved back."""
    carry_out(context, "move", who=who, where=where, other=other)


@app.command()
def pin(
    context: typer.Context,
    who: Who,
    text: Text,
    rounds: Annotated[
        int | None, typer.Option(help="Counting this one. Default: until it is unpinned.")
    ] = None,
    private: Private = False,
    fight: WhichFight = None,
    campaign: CampaignFile = None,
) -> None:
    """Pin a note on a fighter."""
    carry_out(context, "pin", who=who, text=" ".join(text), rounds=rounds, private=private)


@app.command()
def unpin(
    context: typer.Context,
    who: Who,
    text: Annotated[list[str] | None, typer.Argument(metavar="[TEXT]", help="The start of one note.")] = None,
    fight: WhichFight = None,
    campaign: CampaignFile = None,
) -> None:
    """Take a note off a fighter, or all of its notes."""
    carry_out(context, "unpin", who=who, text=" ".join(text) if text else None)


@app.command()
def narrate(
    context: typer.Context,
    text: Text,
    private: Private = False,
    fight: WhichFight = None,
    campaign: CampaignFile = None,
) -> None:
    """Write in the log."""
    carry_out(context, "narrate", text=" ".join(text), private=private)


@app.command()
def improvise(
    context: typer.Context, text: Text, fight: WhichFight = None, campaign: CampaignFile = None
) -> None:
    """Spend the acting fighter's turn on something that the rules do not cover."""
    carry_out(context, "improvise", text=" ".join(text))


@app.command()
def end(
    context: typer.Context,
    outcome: Annotated[
        str | None, typer.Argument(metavar="[OUTCOME]", help="Such as victory or fled.")
    ] = None,
    fight: WhichFight = None,
    campaign: CampaignFile = None,
) -> None:
    """End the fight: as a stalemate, unless you name an outcome or it is already won."""
    carry_out(context, "end", outcome=outcome)


@app.command()
def abandon(context: typer.Context, fight: WhichFight = None, campaign: CampaignFile = None) -> None:
    """End the fight with no rewards, even if its ruleset is missing or broken."""
    from affray.play.edits import Abandon

    give_command(context, Abandon())


@app.command()
def dice(
    context: typer.Context,
    who: Annotated[
        list[str], typer.Argument(metavar="WHO...", help="Fighters, or heroes, enemies, gm or all.")
    ],
    own: Annotated[
        bool, typer.Option("--own/--rolled", help="Real dice that are typed in, or the generator.")
    ] = True,
    fight: WhichFight = None,
    campaign: CampaignFile = None,
) -> None:
    """Say who rolls their own dice. The fight then waits for each of their rolls."""
    from affray.play.commands import SetOwnDice

    give_command(context, SetOwnDice(who, own))


@app.command()
def tactics(
    context: typer.Context,
    sides: Annotated[str, typer.Argument(metavar="enemies|heroes|both|none")],
    level: Annotated[
        str, typer.Argument(metavar="[careless|standard|best]", show_default=False)
    ] = "standard",
    heroes: HeroesLevel = None,
    enemies: EnemiesLevel = None,
    fight: WhichFight = None,
    campaign: CampaignFile = None,
) -> None:
    """Say which sides play themselves from now on, and how well, wherever the fight is played."""
    from affray.kit.levels import Level
    from affray.play.commands import SetTactics
    from affray.play.settings import levels_named

    give_command(context, SetTactics(sides, Level.named(level), levels_named(tactics_given(context))))
