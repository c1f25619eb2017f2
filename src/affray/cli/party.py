from typing import TYPE_CHECKING, Annotated

import typer

from affray.cli.lists import ListFile, ListOptions
from affray.cli.option_groups import with_option_groups
from affray.cli.options import AsJson, CampaignFile, Settings, System, WhichFight, open_campaign, system_meant
from affray.cli.output import say, say_json, say_table
from affray.errors import BadInput, mistakes_in

if TYPE_CHECKING:
    from affray.campaign.campaign import Campaign
    from affray.kit import Ruleset

app = typer.Typer(help="Show the party, or change it between fights.", invoke_without_command=True)

Hero = Annotated[str, typer.Argument(metavar="HERO")]
Heroes = Annotated[list[str], typer.Argument(metavar="HERO...", show_default=False)]
Gold = Annotated[str, typer.Argument(metavar="GOLD")]
Reason = Annotated[list[str] | None, typer.Argument(metavar="[WHAT FOR]", show_default=False)]


@app.callback()
def party(context: typer.Context, as_json: AsJson = False, campaign: CampaignFile = None) -> None:
    if context.invoked_subcommand:
        context.default_map = {context.invoked_subcommand: {"campaign": campaign}}
        return
    from affray.plugins.manual import as_toml

    party = open_campaign(campaign).party
    heroes = []
    for hero in party.heroes():
        sheet, problem = party.sheet_to_show(hero)
        heroes.append((hero, sheet))
        if problem:
            typer.echo(f"affray: {hero.name} cannot fight: {problem}", err=True)
    if as_json:
        listed = [
            {"name": hero.name, "hp": hero.hp_out_of(sheet.hp), "max_hp": sheet.hp}
            | {key: getattr(hero, key) for key in ("ruleset", "defeated", "benched", "fight")}
            | {"sheet": sheet.model_dump(mode="json")}
            for hero, sheet in heroes
        ]
        say_json({"gold": party.purse, "heroes": listed})
        return
    wounds = {hero.key: party.wounds_in_words(hero) for hero, _ in heroes}
    rows = [
        (
            hero.name,
            hero.ruleset,
            wounds[hero.key] or f"{hero.hp_out_of(sheet.hp)}/{sheet.hp}",
            hero.why_it_sits_out or "ready",
            ", ".join(
                f"{key} {as_toml(value)}" for key, value in hero.sheet.items() if key not in ("name", "hp")
            ),
        )
        for hero, sheet in heroes
    ]
    if rows:
        health = "Health" if any(wounds.values()) else "HP"
        say_table([("Hero", "Ruleset", health, "State", "Sheet"), *rows], right=[2])
    else:
        say("No heroes yet. Add those of an encounter with `affray party add FILE`.")
    say(f"Purse: {party.purse:,} gold.")


@app.command()
def add(
    name: Annotated[str, typer.Argument(metavar="NAME | FILE")],
    sheet: Settings = None,
    ruleset: System = None,
    campaign: CampaignFile = None,
) -> None:
    """Add a hero with its sheet, or all the heroes of an encounter."""
    from affray.encounters.settings import read_settings

    opened = open_campaign(campaign, create=True)
    if not sheet and ruleset is None:
        with mistakes_in(name):
            say(opened.party.add_heroes_of(opened.encounters.written_out(opened.encounters.source(name))))
        return
    system = system_meant(opened, ruleset)
    hero = opened.bestiary.written_out(system, read_settings(sheet or []) | {"name": name})
    say(opened.party.add(system, [hero]))


@app.command("import")
@with_option_groups
def import_list(
    file: ListFile,
    *,
    ruleset: System = None,
    reading: ListOptions,
    campaign: CampaignFile = None,
) -> None:
    """Add the heroes of a spreadsheet or a list."""
    from affray.rosters.reading import Into

    opened = open_campaign(campaign, create=True)
    party, system = opened.party, system_meant(opened, ruleset)
    listed = reading.read(file, system, party.rules(system), Into.PARTY)
    say(party.add(system, [each.sheet for each in listed.fighters]))


@app.command()
def enrol(fight: WhichFight = None, campaign: CampaignFile = None) -> None:
    """Take in the heroes of a finished one-off fight, with what they earned."""
    opened = open_campaign(campaign)
    say(opened.party.enrol(opened.fight(fight, or_just_ended=True)))


app.command("enroll", hidden=True)(enrol)


@app.command()
def edit(hero: Hero, changes: Settings = None, campaign: CampaignFile = None) -> None:
    """Set any key of a hero's sheet. hp is what is left, and max_hp the maximum."""
    from affray.encounters.settings import read_settings

    say(open_campaign(campaign).party.edit(hero, read_settings(changes or [])))


@app.command()
def rest(
    heroes: Annotated[list[str] | None, typer.Argument(metavar="[HERO]...", show_default=False)] = None,
    campaign: CampaignFile = None,
) -> None:
    """Heal the named heroes, or all, and bring back the defeated."""
    say(open_campaign(campaign).party.rest(heroes or []))


@app.command()
def bench(heroes: Heroes, campaign: CampaignFile = None) -> None:
    """Keep heroes out of the party's fights."""
    say(open_campaign(campaign).party.bench(heroes))


@app.command()
def unbench(heroes: Heroes, campaign: CampaignFile = None) -> None:
    """Bring heroes back from the bench."""
    say(open_campaign(campaign).party.bench(heroes, benched=False))


@app.command()
def remove(hero: Hero, campaign: CampaignFile = None) -> None:
    """Take a hero out of the party."""
    say(open_campaign(campaign).party.remove(hero))


@app.command()
def spend(gold: Gold, reason: Reason = None, campaign: CampaignFile = None) -> None:
    """Take gold from the purse."""
    say(open_campaign(campaign).party.gain(-amount_of(gold), " ".join(reason or [])))


@app.command()
def gain(gold: Gold, reason: Reason = None, campaign: CampaignFile = None) -> None:
    """Put gold in the purse."""
    say(open_campaign(campaign, create=True).party.gain(amount_of(gold), " ".join(reason or [])))


@app.command()
def log(campaign: CampaignFile = None) -> None:
    """Show all that was done between fights."""
    from affray.cli.display import show_lines

    show_lines(open_campaign(campaign).party.log())


@app.command()
def undo(campaign: CampaignFile = None) -> None:
    """Take back the last change that was made between fights."""
    from affray.cli.display import show_lines

    show_lines(open_campaign(campaign).party.undo())


@app.command()
def redo(campaign: CampaignFile = None) -> None:
    """Put back what `party undo` took back."""
    from affray.cli.display import show_lines

    show_lines(open_campaign(campaign).party.redo())


def amount_of(gold: str) -> int:
    from affray.campaign.party import read_gold

    if (amount := read_gold(gold)) < 0:
        raise BadInput("give the gold without a sign: `spend` takes it away, and `gain` adds it")
    return amount


def say_party_notes(campaign: "Campaign", system: "Ruleset", to_start: bool = False) -> None:
    for note in campaign.encounters.party_notes(system, to_start):
        typer.echo(f"affray: {note}", err=True)
