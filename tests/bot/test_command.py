"""`affray discord`, up to where it would connect."""

import os
import runpy
import sys
from unittest.mock import AsyncMock, Mock

import discord
import pytest
from typer.testing import CliRunner

from affray.cli.discord import TOKEN_VARIABLE, read_token
from affray.cli.main import app
from support import PROJECT

TOKEN = "not.a.real-token"


@pytest.fixture(autouse=True)
def never_connects(monkeypatch):
    """Each try is given the error that the test puts in `side_effect`."""
    tries = Mock()

    async def start(client, token, **options):
        tries(token)

    monkeypatch.setattr(discord.Client, "start", start)
    monkeypatch.setattr(discord.utils, "setup_logging", Mock())
    monkeypatch.setattr("signal.signal", Mock())
    monkeypatch.delenv(TOKEN_VARIABLE, raising=False)
    return tries


@pytest.mark.parametrize(
    ("failure", "said"),
    [(discord.LoginFailure(), "does not know that token"), (OSError("no route"), "could not be reached")],
)
def test_the_token_goes_to_discord_and_nowhere_else(never_connects, monkeypatch, tmp_path, failure, said):
    never_connects.side_effect = failure
    monkeypatch.setenv(TOKEN_VARIABLE, f" {TOKEN}\n")
    result = CliRunner().invoke(app, ["discord"])
    never_connects.assert_called_once_with(TOKEN)
    assert said in str(result.exception)
    assert TOKEN not in f"{result.output} {result.exception} {os.environ}"
    assert not any(TOKEN.encode() in path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())


def test_a_gateway_that_cannot_be_reached_at_first_is_said_in_words(monkeypatch):
    monkeypatch.setenv(TOKEN_VARIABLE, TOKEN)
    monkeypatch.setattr(discord.Client, "start", lambda client, token, **options: client.connect())
    monkeypatch.setattr("discord.client.DiscordWebSocket.from_client", AsyncMock(side_effect=OSError))
    monkeypatch.setattr("discord.client.ExponentialBackoff.delay", lambda backoff: 0)
    assert "could not be reached: no WebSocket" in str(CliRunner().invoke(app, ["discord"]).exception)


def test_without_the_extra_it_says_how_to_get_it(monkeypatch):
    monkeypatch.setattr("affray.cli.discord.find_spec", lambda name: None)
    assert "python3 run.py affray discord" in str(CliRunner().invoke(app, ["discord"]).exception)


def test_with_no_token_and_no_terminal_it_says_what_to_set(never_connects):
    assert TOKEN_VARIABLE in str(CliRunner().invoke(app, ["discord"]).exception)
    never_connects.assert_not_called()


def test_at_a_terminal_the_token_is_asked_for_unseen(monkeypatch):
    monkeypatch.setattr(sys, "stdin", Mock(isatty=lambda: True))
    monkeypatch.setattr("typer.prompt", prompt := Mock(return_value=TOKEN))
    assert (read_token(), prompt.call_args.kwargs["hide_input"]) == (TOKEN, True)


def test_run_py_installs_the_extra_only_for_the_bot():
    needed = runpy.run_path(str(PROJECT / "run.py"))["what_is_needed"]
    assert [needed("affray", "--campaign", "a.db", "discord"), needed("affray", "odds")] == [
        ".[discord]",
        ".",
    ]
