import io
import os
import sys
import warnings
from pathlib import Path
from typing import Annotated

import typer

from affray.cli import (
    backups,
    bestiary,
    campaign,
    designing,
    discord,
    gm,
    lab,
    odds,
    party,
    play,
    posts,
    roll,
    rosters,
    rules,
    serve,
    suggest,
    tournament,
)
from affray.cli.options import CampaignFile
from affray.errors import AffrayError, CannotStore

app = typer.Typer(
    help="A referee and balance lab for homebrew tabletop combat. "
    "With no command, it opens the table in your browser.",
    invoke_without_command=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for commands in (
    serve,
    discord,
    play,
    odds,
    lab,
    suggest,
    tournament,
    roll,
    rules,
    rosters,
    designing,
    posts,
):
    app.add_typer(commands.app)
app.add_typer(gm.app, name="gm")
app.add_typer(party.app, name="party")
app.add_typer(bestiary.app, name="bestiary")
app.add_typer(campaign.app)
app.add_typer(backups.app)


def show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"affray {version('affray')}")
        raise typer.Exit


@app.callback()
def before_any_command(
    context: typer.Context,
    campaign: CampaignFile = None,
    rule_files: Annotated[
        list[Path] | None, typer.Option("--rules", metavar="FILE.py", help="Load a ruleset of your own.")
    ] = None,
    version: Annotated[
        bool, typer.Option("--version", callback=show_version, help="Show the version.")
    ] = False,
) -> None:
    if campaign:
        os.environ["AFFRAY_CAMPAIGN"] = str(campaign)
    for path in rule_files or []:
        from affray.plugins.catalogue import use_rules

        use_rules(path)
    if context.invoked_subcommand is None:
        serve.serve()


def run_command() -> None:
    try:
        app(prog_name="affray", windows_expand_args=False)  # or "***" would become a list of files
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        # A bad byte can leave a stored value as good JSON of the wrong shape.
        if not isinstance(error, AffrayError) and (damage := damage_in_the_campaign()):
            raise damage from error
        raise


def damage_in_the_campaign() -> CannotStore | None:
    from argparse import ArgumentParser

    from affray.campaign.backups import damage_in
    from affray.campaign.store import usual_path

    options = ArgumentParser(add_help=False, allow_abbrev=False)
    options.add_argument("--campaign", type=Path, default=usual_path())
    return damage_in(options.parse_known_args()[0].campaign)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")  # a Windows pipe has no "→" otherwise
    warnings.formatwarning = lambda message, *_, **__: f"affray: {message}\n"
    try:
        run_command()
    except AffrayError as error:
        from affray.cli.output import complain

        complain(error)
        sys.exit(1 if isinstance(error, CannotStore) else 2)
