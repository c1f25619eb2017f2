"""Keeping the campaign itself."""

from pathlib import Path

import typer

from affray.cli.files import require_free
from affray.cli.options import CampaignFile, Force
from affray.cli.output import say

app = typer.Typer()


@app.command()
def backup(file: Path, force: Force = False, campaign: CampaignFile = None) -> None:
    """Copy the whole campaign to a file. It is safe while the campaign is in use."""
    from affray.campaign import backups, store

    path = campaign or store.usual_path()
    require_free(file, force)
    backups.back_up(path, file, force)
    say(f"Copied {path} to {file}.")


@app.command()
def restore(file: Path, campaign: CampaignFile = None) -> None:
    """Make the campaign what a backup holds. What it held until now is kept beside it."""
    from affray.campaign import backups, store

    path = campaign or store.usual_path()
    kept = backups.restore(path, file)
    say(f"Restored {path} from {file}." + (f" What it held before is in {kept}." if kept else ""))
