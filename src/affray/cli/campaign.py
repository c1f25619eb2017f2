"""A campaign's house rules and saved encounters."""

from typing import Annotated

import typer

from affray.cli.options import CampaignFile, EncounterName, Force, Settings, open_campaign
from affray.cli.output import say

app = typer.Typer()
encounters = typer.Typer(
    help="List the campaign's saved encounters, or change them.", invoke_without_command=True
)
app.add_typer(encounters, name="encounters")


@app.command()
def house_rules(
    ruleset_id: Annotated[str, typer.Argument(metavar="ID")],
    changes: Settings = None,
    reset: Annotated[
        list[str] | None, typer.Option(metavar="KEY", help="Put a key back to its default.")
    ] = None,
    campaign: CampaignFile = None,
) -> None:
    """Show or set the campaign's house rules for a system. An encounter's own come on top."""
    from affray.encounters.settings import house_rules_over, read_settings
    from affray.kit import look_up
    from affray.plugins.catalogue import ruleset_named
    from affray.plugins.manual import as_toml
    from affray.spelling import fold_key

    ruleset, party = ruleset_named(ruleset_id), open_campaign(campaign, create=bool(changes)).party
    if changes or reset:
        with party.store.transaction():
            in_force = party.house_rules(ruleset)
            for key in reset or []:
                look_up(key, in_force, "house rule")
                del in_force[fold_key(key)]
            party.set_house_rules(ruleset, house_rules_over(ruleset, in_force, read_settings(changes or [])))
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
        str | None, typer.Option("--as", metavar="NAME", help="Default: the file's name.")
    ] = None,
    force: Force = False,
    campaign: CampaignFile = None,
) -> None:
    """Keep an encounter in the campaign. Its name then works wherever a file's does."""
    from affray.encounters.files import mistakes_in

    opened = open_campaign(campaign, create=True)
    with mistakes_in(file):
        source = opened.encounters.source(file)
        say(opened.encounters.save(source._replace(title=name or source.title), force))


@encounters.command()
def show(file: EncounterName, campaign: CampaignFile = None) -> None:
    """Print a saved encounter or a sample, as a file to start from."""
    from affray.encounters.files import mistakes_in

    with mistakes_in(file):
        say("\n".join(open_campaign(campaign).encounters.source(file).text.splitlines()))


@encounters.command()
def forget(name: str, campaign: CampaignFile = None) -> None:
    """Take a saved encounter out of the campaign."""
    say(open_campaign(campaign).encounters.forget(name))
