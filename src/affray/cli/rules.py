import sys
from typing import Annotated

import typer

from affray.cli.options import CampaignFile, open_campaign
from affray.cli.output import console, say, say_table

app = typer.Typer()


@app.command()
def rules(
    ruleset_id: Annotated[str | None, typer.Argument(metavar="[ID]", help="Left out, it lists them.")] = None,
    campaign: CampaignFile = None,
) -> None:
    """Show a system's rules, our rulings, and its house-rule keys."""
    from affray.encounters.catalogue import ruleset_named
    from affray.encounters.manual import manual

    if ruleset_id is None:
        list_rulesets()
        return
    ruleset = ruleset_named(ruleset_id)
    with open_campaign(campaign) as opened:
        text = manual(ruleset, opened.party.house_rules(ruleset))
    if sys.stdout.isatty():
        from affray.cli.markdown import Manual

        console().print(Manual(text), width=min(110, console().width))
    else:
        print(text, end="")


def list_rulesets() -> None:
    from affray.encounters.catalogue import rulesets

    say_table([("ID", "System", ""), *((ruleset.id, ruleset.name, ruleset.credit) for ruleset in rulesets())])
    say("\naffray rules ID shows one of them.")
    for ruleset in rulesets():
        for name, test in ruleset.lone_tests.items():
            keys = " ".join(f"{key}=…" for key in test.form.field_names())
            say(f"affray roll {name} {keys} rolls {ruleset.name}'s {name} test: {test.help}.")


@app.command()
def samples() -> None:
    """List the sample encounters. A sample's name works wherever a file's does."""
    from affray.encounters.catalogue import samples
    from affray.encounters.files import load

    loaded = {name: load(path) for name, path in samples().items()}
    rows = [(name, sample.ruleset.name, sample.description) for name, sample in loaded.items()]
    say_table([("Sample", "System", ""), *rows])
