from typing import Annotated

import typer

from affray.cli.options import CampaignFile

app = typer.Typer()


@app.command()
def serve(
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="Default: the same as last time.")
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the GM's link.")] = True,
    share: Annotated[bool, typer.Option("--share", help="Let players in from the local network.")] = False,
    new_link: Annotated[bool, typer.Option("--new-link", help="Replace the GM's link.")] = False,
    campaign: CampaignFile = None,
) -> None:
    """Run the table, for a browser, and print the GM's link."""
    from affray.web.server import serve

    serve(campaign, port, browser, share, new_link)
