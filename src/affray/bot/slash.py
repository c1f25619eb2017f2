"""Declaring slash commands as functions of a Visit, with names that complete."""

import asyncio
import inspect
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial, wraps
from typing import TYPE_CHECKING, Any, NamedTuple

from discord import Interaction, app_commands

from affray.bot.controls import IN_A_MENU, OPTION_LENGTH
from affray.bot.text import length
from affray.bot.visit import Visit, Work
from affray.errors import AffrayError
from affray.spelling import fold_name

if TYPE_CHECKING:
    from affray.bot.client import Bot

Names = Callable[[Visit], Iterable[str]]

SECONDS_TO_ANSWER = 1.5  # of Discord's three, leaving the rest for the way there and back
IN_SERVERS = app_commands.AppCommandContext(guild=True)


class Option(NamedTuple):
    help: str
    names: Names | None = None
    """Those that complete it."""


class Commands:
    """A function's name and docstring are the command's. Each option is described once, by its name."""

    def __init__(self, group: str = "", about: str = "", for_the_gm: bool = False, **options: Option) -> None:
        self._group, self._about, self._for_the_gm, self._options = group, about, for_the_gm, options
        self._commands: list[app_commands.Command[Any, ..., Any]] = []

    def __call__(self, work: Work) -> Work:
        @wraps(work)
        async def callback(interaction: Interaction["Bot"], **options: Any) -> None:
            visit = Visit(interaction)
            await visit.answer(partial(work, visit, **options), self._for_the_gm)

        _, *names = inspect.signature(work).parameters
        app_commands.describe(**{name: self._options[name].help for name in names})(callback)
        command: app_commands.Command[Any, ..., Any] = app_commands.Command(
            name=work.__name__.rstrip("_").replace("_", "-"),
            description=inspect.getdoc(work) or "",
            callback=callback,
            allowed_contexts=None if self._group else IN_SERVERS,
        )
        for name in names:
            if known := self._options[name].names:
                command.autocomplete(name)(completing(known, self._for_the_gm))
        self._commands.append(command)
        return work

    def add_to(self, tree: app_commands.CommandTree["Bot"]) -> None:
        parent: Any = tree
        if self._group:
            parent = app_commands.Group(
                name=self._group, description=self._about, allowed_contexts=IN_SERVERS
            )
            tree.add_command(parent)
        for command in self._commands:
            parent.add_command(command)


def completing(known: Names, for_the_gm: bool = False, keeps_typed: bool = False) -> Any:
    """With `keeps_typed`, what is typed is offered first, as Enter takes the first that is offered."""

    async def complete(interaction: Interaction["Bot"], value: str) -> list[app_commands.Choice[str]]:
        visit, typed, names = Visit(interaction), fold_name(value), [value.strip()] * keeps_typed
        if visit.is_gm or not for_the_gm:  # Discord runs no command's checks before it asks for completions
            with suppress(AffrayError, TimeoutError):
                async with asyncio.timeout(SECONDS_TO_ANSWER):
                    names += await visit.bot.read(lambda: list(known(visit)))
        found = [
            one
            for one in dict.fromkeys(names)
            if typed in fold_name(one) and 0 < length(one) <= OPTION_LENGTH
        ]
        found.sort(key=lambda name: not fold_name(name).startswith(typed))
        return [app_commands.Choice(name=name, value=name) for name in found[:IN_A_MENU]]

    return complete
