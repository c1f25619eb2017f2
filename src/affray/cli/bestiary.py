"""The campaign's monsters."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from affray.cli.files import require_free, write
from affray.cli.lists import ListFile, ListOptions
from affray.cli.option_groups import with_option_groups
from affray.cli.options import (
    AsJson,
    CampaignFile,
    Force,
    Reset,
    Settings,
    System,
    open_campaign,
    ruleset_option_advised,
    system_meant,
)
from affray.cli.output import say, say_json, say_table
from affray.cli.party import say_party_notes
from affray.errors import BadInput

if TYPE_CHECKING:
    from affray.campaign.campaign import Campaign
    from affray.campaign.monsters import Monster
    from affray.kit import Ruleset
    from affray.lab.threat import Threat

app = typer.Typer(help="List the campaign's monsters, or change them.", invoke_without_command=True)

Name = Annotated[str, typer.Argument(metavar="MONSTER")]
WithThreat = Annotated[
    bool,
    typer.Option("--threat", help="Say how many of each make an even fight for the party, and sort by it."),
]
Tags = Annotated[
    list[str] | None,
    typer.Option("--tag", "--tags", metavar="TAG", help="Give it again, or use commas, for more."),
]
Notes = Annotated[str | None, typer.Option("--notes", metavar="TEXT")]


@app.callback()
def bestiary(
    context: typer.Context,
    ruleset: System = None,
    threat: WithThreat = False,
    as_json: AsJson = False,
    campaign: CampaignFile = None,
) -> None:
    if context.invoked_subcommand:
        given = {"campaign": campaign, "ruleset": ruleset, "threat": threat, "as_json": as_json}
        context.default_map = {context.invoked_subcommand: given}
    else:
        search([], ruleset, threat, as_json, campaign)


@app.command("list")
@app.command()
def search(
    words: Annotated[list[str] | None, typer.Argument(metavar="[WORD]...", show_default=False)] = None,
    ruleset: System = None,
    threat: WithThreat = False,
    as_json: AsJson = False,
    campaign: CampaignFile = None,
) -> None:
    """List the monsters that have each word in their name, tags or notes."""
    from affray.plugins.catalogue import ruleset_named, rulesets

    opened = open_campaign(campaign)
    systems = (
        [system_meant(opened, ruleset)] if threat else [ruleset_named(ruleset)] if ruleset else rulesets()
    )
    found = [
        (system, monster)
        for system in systems
        for monster in opened.bestiary.search(system, " ".join(words or []))
    ]
    listed = [as_listed(*each) for each in found]
    if threat:
        listed = by_threat(listed, threats(opened, systems[0], [monster for _, monster in found]))
    if as_json:
        say_json([each | ({"threat": threat_as_json(each["threat"])} if threat else {}) for each in listed])
    elif listed:
        show(listed, threat)
    else:
        say("No monster matches.")


@app.command("show")
def show_one(
    name: Name, ruleset: System = None, as_json: AsJson = False, campaign: CampaignFile = None
) -> None:
    """Print a monster's sheet, tags and notes."""
    from affray.campaign.bestiary_files import as_row
    from affray.plugins.manual import as_toml

    system, monster = find(open_campaign(campaign), name, ruleset)
    if as_json:
        say_json(as_listed(system, monster))
    else:
        say("\n".join(f"{key} = {as_toml(value)}" for key, value in as_row(monster).items()))


@app.command()
def add(
    name: Name,
    sheet: Settings = None,
    ruleset: System = None,
    tags: Tags = None,
    notes: Notes = None,
    force: Force = False,
    campaign: CampaignFile = None,
) -> None:
    """Add a monster with its sheet. With from=MONSTER, it starts as a copy of that one."""
    from affray.campaign.monsters import Monster

    opened = open_campaign(campaign, create=True)
    system = system_meant(opened, ruleset)
    add_all(opened, system, [changed(system, Monster({"name": name}), sheet, tags, notes)], force)


@app.command()
def edit(
    name: Name,
    changes: Settings = None,
    ruleset: System = None,
    tags: Tags = None,
    notes: Notes = None,
    reset: Reset = None,
    campaign: CampaignFile = None,
) -> None:
    """Set any key of a monster's sheet, or its tags or notes."""
    from dataclasses import replace

    from affray.kit import look_up

    if not (changes or tags or reset) and notes is None:
        raise BadInput("give a key of the sheet and its value, or --tag, --notes or --reset")
    opened = open_campaign(campaign, create=True)
    system, old = find(opened, name, ruleset)
    dropped = {look_up(key, system.sheet.keys_by_fold(), "key") for key in reset or []}
    kept = replace(old, sheet={key: value for key, value in old.sheet.items() if key not in dropped})
    say(opened.bestiary.rewrite(system, old, changed(system, kept, changes, tags, notes)))


@app.command()
def remove(
    names: Annotated[list[str], typer.Argument(metavar="MONSTER...")],
    ruleset: System = None,
    campaign: CampaignFile = None,
) -> None:
    """Take monsters out. `affray party undo` puts them back."""
    opened = open_campaign(campaign)
    system = find(opened, names[0], ruleset)[0]
    say(opened.bestiary.remove(system, [opened.bestiary.pick(system, name) for name in names]))


@app.command("import")
@with_option_groups
def import_list(
    file: ListFile,
    *,
    ruleset: System = None,
    reading: ListOptions,
    tags: Tags = None,
    force: Force = False,
    campaign: CampaignFile = None,
) -> None:
    """Add the monsters of a spreadsheet or a list."""
    from affray.campaign.monsters import Monster, read_tags
    from affray.rosters.reading import Into

    opened = open_campaign(campaign, create=True)
    system, more_tags = system_meant(opened, ruleset), read_tags(",".join(tags or []))
    rules = opened.party.rules(system)
    listed = reading.read(file, system, rules, Into.BESTIARY).fighters
    add_all(
        opened, system, [Monster(each.sheet, each.tags + more_tags, each.notes) for each in listed], force
    )


@app.command()
def export(
    file: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", help="A .csv or .json file. Left out, JSON is printed.")
    ] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", hidden=True)] = None,
    ruleset: System = None,
    force: Force = False,
    campaign: CampaignFile = None,
) -> None:
    """Write out the campaign's own monsters, as a list that `import` reads."""
    from affray.campaign.bestiary_files import FORMATS, as_row

    opened, file = open_campaign(campaign), file or output
    monsters = opened.bestiary.own(system := system_meant(opened, ruleset))
    if not monsters:
        raise BadInput(f"the {system.name} bestiary has no monsters of its own yet")
    if file is None:
        say_json(list(map(as_row, monsters)))
        return
    if file.suffix.lower() not in FORMATS:
        raise BadInput(f"{file}: name a .csv or a .json file")
    require_free(file, force)
    write(file, FORMATS[file.suffix.lower()](monsters))


def add_all(campaign: "Campaign", system: "Ruleset", monsters: Sequence["Monster"], replace: bool) -> None:
    from affray.campaign.bestiary import NameTaken

    try:
        say(campaign.bestiary.add(system, monsters, replace))
    except NameTaken as error:
        raise BadInput(f"{error}: add --force to replace what is there") from None


def find(campaign: "Campaign", typed: str, ruleset_id: str | None) -> tuple["Ruleset", "Monster"]:
    with ruleset_option_advised():
        return campaign.bestiary.find(typed, ruleset_id)


def changed(
    system: "Ruleset",
    monster: "Monster",
    settings: list[str] | None,
    tags: list[str] | None,
    notes: str | None,
) -> "Monster":
    from affray.campaign.monsters import Monster, read_tags
    from affray.encounters.forms import as_declared
    from affray.encounters.settings import read_settings

    return Monster(
        monster.sheet | as_declared(system.sheet, read_settings(settings or [])),
        read_tags(",".join(tags)) if tags else monster.tags,
        monster.notes if notes is None else notes,
    )


def as_listed(system: "Ruleset", monster: "Monster") -> dict[str, Any]:
    return {
        "name": monster.name,
        "ruleset": system.id,
        "tags": monster.tags,
        "notes": monster.notes,
        "offered_by": monster.origin or None,
        "sheet": monster.sheet,
    }


def threats(campaign: "Campaign", system: "Ruleset", monsters: Sequence["Monster"]) -> list["Threat | None"]:
    from affray.cli.progress import progress_shown

    party = campaign.encounters.party_alone(system)
    say_party_notes(campaign, system)
    with progress_shown() as on_progress:
        from affray.engine.job import run_with_progress
        from affray.lab.threat import threats_of

        sheets = [monster.sheet for monster in monsters]
        return run_with_progress(lambda job: list(threats_of(sheets, party, job)), on_progress)


def by_threat(listed: list[dict[str, Any]], found: list["Threat | None"]) -> list[dict[str, Any]]:
    from affray.lab.threat import deadliest_first

    rated = [each | {"threat": threat} for each, threat in zip(listed, found, strict=True)]
    return sorted(rated, key=lambda each: deadliest_first(each["threat"]))


def threat_as_json(threat: "Threat | None") -> dict[str, float] | None:
    return threat and {"count": threat.number, "victory": threat.victory, "margin": threat.margin}


def show(listed: list[dict[str, Any]], with_threat: bool) -> None:
    from affray.plugins.manual import in_brief

    rows = [
        (
            each["name"],
            str(each["threat"] or "cannot fight") if with_threat else each["ruleset"],
            f"from {each['offered_by']}" if each["offered_by"] else ", ".join(each["tags"]),
            in_brief(each["sheet"]),
        )
        for each in listed
    ]
    say_table([("Monster", "An even fight" if with_threat else "Ruleset", "Tags", "Sheet"), *rows])
