"""The GM's hand. At the prompt of `affray play`, the same commands are given that fight as their context."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from affray.cli.options import CampaignFile, Settings, WhichFight, open_fight
from affray.cli.output import say

if TYPE_CHECKING:
    from affray.campaign.fights import SavedFight

app = typer.Typer(
    help="Change a fight outside its rules. Each change is logged, and can be undone.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)

Who = Annotated[str, typer.Argument(metavar="FIGHTER")]
Text = Annotated[list[str], typer.Argument(metavar="TEXT", show_default=False)]
Hidden = Annotated[bool, typer.Option("--hidden", help="It comes in hidden, unknown to the players.")]


def fight_meant(context: typer.Context, fight: str | None, campaign: Path | None) -> "SavedFight":
    saved: SavedFight = context.obj or open_fight(campaign, fight)
    return saved


def carry_out(context: typer.Context, name: str, **details: object) -> None:
    from affray.cli.screen import show_lines, show_what_is_next
    from affray.referee.steps import Command

    saved = fight_meant(context, context.params["fight"], context.params["campaign"])
    show_lines(saved.do(Command(name, details)))
    if context.obj is None:
        show_what_is_next(saved)


def settings_in(words: list[str] | None) -> dict[str, object]:
    from affray.encounters.settings import read_settings

    return read_settings(words or [])


@app.command()
def damage(
    context: typer.Context, who: Who, amount: int, fight: WhichFight = None, campaign: CampaignFile = None
) -> None:
    """Take HP from a fighter, whatever its armor."""
    carry_out(context, "damage", who=who, amount=amount)


@app.command()
def heal(
    context: typer.Context, who: Who, amount: int, fight: WhichFight = None, campaign: CampaignFile = None
) -> None:
    """Give HP back, up to the maximum. It revives the defeated."""
    carry_out(context, "heal", who=who, amount=amount)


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
    """Add a fighter: a new one with its sheet, another of a kind that is there, or a hero of the party."""
    from affray.campaign.party import Party

    saved = fight_meant(context, fight, campaign)
    if not sheet and (joining := Party(saved.store).reinforcement(saved.game, name)):
        carry_out(context, "add", side="heroes", hidden=hidden, **joining)
    else:
        side = "heroes" if hero else "enemies"
        carry_out(context, "add", side=side, hidden=hidden, sheet=settings_in(sheet) | {"name": name})


@app.command()
def reveal(
    context: typer.Context,
    who: Annotated[str | None, typer.Argument(metavar="[ENEMY]")] = None,
    hidden: Hidden = False,
    fight: WhichFight = None,
    campaign: CampaignFile = None,
) -> None:
    """Bring a secret enemy into the fight."""
    carry_out(context, "reveal", who=who, hidden=hidden)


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
def narrate(
    context: typer.Context,
    text: Text,
    private: Annotated[bool, typer.Option("--private", help="A note that players never see.")] = False,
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
    from affray.referee.choices import find_fighter
    from affray.referee.log import GM
    from affray.referee.runner import OwnDice

    saved = fight_meant(context, fight, campaign)
    own_dice, fighters = saved.own_dice, saved.game.fight.fighters
    for word in who:
        side = [fighter.name for fighter in fighters if fighter.side.key == word.casefold()]
        if word.casefold() == "all":
            own_dice = OwnDice(everyone=own)
        elif word.casefold() == "gm":
            own_dice = own_dice.switch(None, own)
        else:
            for name in side or [find_fighter(fighters, word).name]:
                own_dice = own_dice.switch(name, own)
    saved.set_own_dice(own_dice)
    rollers = [name or GM for name in [*(fighter.name for fighter in fighters), None] if own_dice.has(name)]
    say(f"Rolling their own dice: {', '.join(rollers) or 'nobody'}.")
