"""Keeping the campaign itself."""

from pathlib import Path

import typer

from affray.cli.options import CampaignFile, Force, open_campaign
from affray.cli.output import say

app = typer.Typer()


@app.command()
def backup(file: Path, force: Force = False, campaign: CampaignFile = None) -> None:
    """Copy the whole campaign to a file. It is safe while the campaign is in use."""
    store = open_campaign(campaign).store
    store.back_up(file, force)
    say(f"Copied {store.path} to {file}.")


@app.command()
def restore(file: Path, campaign: CampaignFile = None) -> None:
    """Make the campaign what a backup holds. What it held until now is kept beside it."""
    store = open_campaign(campaign, create=True).store
    kept = store.restore(file)
    say(f"Restored {store.path} from {file}. What it held before is in {kept}.")
