import os
import signal
import sys
from importlib.util import find_spec

import typer

from affray.cli.options import CampaignFile, open_campaign
from affray.errors import BadInput

TOKEN_VARIABLE = "AFFRAY_DISCORD_TOKEN"

app = typer.Typer()


@app.command()
def discord(campaign: CampaignFile = None) -> None:
    """Run a Discord bot, for playing online.

    Its token is taken from $AFFRAY_DISCORD_TOKEN, or else is asked for.
    """
    if find_spec("discord") is None:
        raise BadInput(
            "the bot needs discord.py. In Affray's folder, start it with: python3 run.py affray discord\n"
            'or install it with: pipx install --force ".[discord]"'
        )
    token = read_token()
    from affray.bot.client import run

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # to stop as tidily as for Ctrl-C
    with open_campaign(campaign, create=True) as opened:
        run(opened, token, announce)


def read_token() -> str:
    """It is taken out of the environment, so that no process that the bot starts has it."""
    token = os.environ.pop(TOKEN_VARIABLE, "").strip()
    if not token and not sys.stdin.isatty():
        raise BadInput(
            f"the bot needs its token: set {TOKEN_VARIABLE}, or run this at a terminal to be asked"
        )
    token = token or str(typer.prompt("The bot's token (it is not shown)", hide_input=True, err=True)).strip()
    if not (token.isascii() and token.isprintable()) or " " in token:
        raise BadInput("that is not a bot's token: copy it again from the application's Bot page")
    return token


def announce(invite: str) -> None:
    print(invite, flush=True)
    print("That link adds the bot to a server. Then, in a channel: /gm start. Ctrl-C stops.", file=sys.stderr)
