import sys
from pathlib import Path
from typing import Annotated

import typer

from affray.cli.options import CampaignFile, open_campaign
from affray.cli.output import console, say, say_table
from affray.errors import BadInput

app = typer.Typer()


@app.command()
def rules(
    ruleset_id: Annotated[str | None, typer.Argument(metavar="[ID]", help="Left out, it lists them.")] = None,
    subject: Annotated[str | None, typer.Argument(hidden=True)] = None,
    campaign: CampaignFile = None,
) -> None:
    """Show a system's rules, our rulings, and its house-rule keys.

    \b
    rules add FILE.py    remember a ruleset of your own, so that it needs no --rules
    rules remove ID      forget it
    """
    from affray.plugins.catalogue import ruleset_named
    from affray.plugins.manual import manual

    if ruleset_id is None:
        list_rulesets()
        return
    if ruleset_id in ("add", "remove") or subject is not None:
        change_remembered(ruleset_id, subject)
        return
    ruleset = ruleset_named(ruleset_id)
    with open_campaign(campaign) as opened:
        text = manual(ruleset, opened.party.house_rules(ruleset))
    if sys.stdout.isatty():
        from affray.cli.markdown import Manual

        console().print(Manual(text), width=min(110, console().width))
    else:
        print(text, end="")


def change_remembered(verb: str, subject: str | None) -> None:
    from affray.kit import look_up
    from affray.plugins.catalogue import installed
    from affray.plugins.rule_files import load_ruleset, remember, remembered

    known = remembered()
    if subject is None or verb not in ("add", "remove"):
        raise BadInput("write one of: rules ID, rules add FILE.py, rules remove ID")
    if verb == "remove":
        path = look_up(Path(subject).stem, known, "remembered ruleset")
        remember({key: other for key, other in known.items() if other != path})
        say(f"Forgot {path}. The file itself is still there.")
        return
    ruleset = load_ruleset(Path(subject))
    if ruleset.id in installed():
        raise BadInput(f"there is a ruleset {ruleset.id} already: give yours another id")
    remember(known | {ruleset.id: Path(subject).resolve()})
    say(f'Remembered {Path(subject).resolve()}. Encounters can now say ruleset = "{ruleset.id}".')


def list_rulesets() -> None:
    from affray.plugins.catalogue import rulesets

    say_table([("ID", "System", ""), *((ruleset.id, ruleset.name, ruleset.credit) for ruleset in rulesets())])
    say("\naffray rules ID shows one of them.")
    for ruleset in rulesets():
        for name, test in ruleset.lone_tests.items():
            keys = " ".join(f"{key}=…" for key in test.form.field_names())
            say(f"affray roll {name} {keys} rolls {ruleset.name}'s {name} test: {test.help}.")


@app.command()
def samples() -> None:
    """List the sample encounters. A sample's name works wherever a file's does."""
    from affray.encounters.files import load
    from affray.plugins.catalogue import samples

    loaded = {name: load(path) for name, path in samples().items()}
    rows = [(name, sample.ruleset.name, sample.description) for name, sample in loaded.items()]
    say_table([("Sample", "System", ""), *rows])
