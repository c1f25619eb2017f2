"""A campaign's house rules and saved encounters."""

from typing import Annotated

import typer

from affray.cli.files import OutputFile, require_free, write_or_say
from affray.cli.options import CampaignFile, EncounterName, Force, Reset, Settings, open_campaign
from affray.cli.output import say
from affray.errors import mistakes_in

app = typer.Typer()
encounters = typer.Typer(
    help="List the campaign's saved encounters, or change them.", invoke_without_command=True
)
app.add_typer(encounters, name="encounters")


@app.command()
def house_rules(
    ruleset_id: Annotated[str, typer.Argument(metavar="ID")],
    changes: Settings = None,
    reset: Reset = None,
    campaign: CampaignFile = None,
) -> None:
    """Show or set the campaign's house rules for a system. An encounter's own come on top."""
    from affray.encounters.settings import read_settings
    from affray.plugins.catalogue import ruleset_named
    from affray.plugins.manual import as_toml

    ruleset, party = ruleset_named(ruleset_id), open_campaign(campaign, create=bool(changes)).party
    if changes or reset:
        party.change_house_rules(ruleset, read_settings(changes or []), reset or [])
    lines = [f"{key} = {as_toml(value)}" for key, value in party.house_rules(ruleset).items()]
    say("\n".join(lines) or f"No house rules for {ruleset.name}. For the keys: affray rules {ruleset.id}")


@encounters.callback()
def list_encounters(context: typer.Context, campaign: CampaignFile = None) -> None:
    if context.invoked_subcommand:
        context.default_map = {context.invoked_subcommand: {"campaign": campaign}}
        return
    titles = [source.title for source in open_campaign(campaign).encounters.saved()]
    say("\n".join(titles) or "No saved encounters. To save one: affray encounters save FILE")


@encounters.command()
def save(
    file: EncounterName,
    name: Annotated[
        str | None, typer.Option("--as", metavar="NAME", help="Default: its own name, or else the file's.")
    ] = None,
    force: Force = False,
    campaign: CampaignFile = None,
) -> None:
    """Keep an encounter in the campaign. Its name then works wherever a file's does."""

    opened = open_campaign(campaign, create=True)
    with mistakes_in(file):
        source = opened.encounters.source(file)
        say(opened.encounters.save(source.named(name) if name else source, force))


@encounters.command()
def show(
    file: EncounterName,
    alone: Annotated[
        bool, typer.Option("--alone", help="Write in what it takes from the bestiary and the house rules.")
    ] = False,
    output: OutputFile = None,
    force: Force = False,
    campaign: CampaignFile = None,
) -> None:
    """Print a saved encounter or a sample, as a file to start from."""

    require_free(output, force)
    saved = open_campaign(campaign).encounters
    with mistakes_in(file):
        source = saved.source(file)
        text = (saved.standing_alone(source) if alone else source).text
    write_or_say(output, text)


@encounters.command()
def forget(name: str, campaign: CampaignFile = None) -> None:
    """Take a saved encounter out of the campaign."""
    say(open_campaign(campaign).encounters.forget(name))


@encounters.command()
def rename(name: str, new_name: str, campaign: CampaignFile = None) -> None:
    """Give a saved encounter another name."""
    saved = open_campaign(campaign).encounters
    say(saved.rename(saved.pick(name), new_name))


@encounters.command()
def copy(
    file: EncounterName,
    new_name: Annotated[str | None, typer.Argument(help="Default: its name, with a number.")] = None,
    campaign: CampaignFile = None,
) -> None:
    """Save a copy of an encounter."""

    saved = open_campaign(campaign, create=True).encounters
    with mistakes_in(file):
        source = saved.source(file)
        say(saved.save(source.named(new_name)) if new_name else saved.keep(source)[1])
