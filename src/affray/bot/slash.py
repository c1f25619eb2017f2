"""Declaring slash commands as plain functions of a Visit, with names that complete."""

import asyncio
import inspect
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import wraps
from typing import TYPE_CHECKING, Any, TypeVar

from discord import Interaction, app_commands

from affray.bot.controls import IN_A_MENU, OPTION_LENGTH
from affray.bot.text import length
from affray.bot.visit import After, Reply, Visit
from affray.errors import AffrayError
from affray.spelling import fold_name

if TYPE_CHECKING:
    from affray.bot.client import Bot

Work = TypeVar("Work", bound=Callable[..., Reply | After])

SECONDS_TO_ANSWER = 1.5  # of Discord's three, leaving the rest for the way there and back
IN_SERVERS = app_commands.AppCommandContext(guild=True)


class Completed(app_commands.Transformer["Bot"]):
    """Annotates a text option. Discord runs no command's checks before it asks for completions."""

    def __init__(
        self, names: Callable[[Visit], Iterable[str]], for_the_gm: bool = False, keeps_typed: bool = False
    ) -> None:
        """With `keeps_typed`, what is typed is offered first, as Enter takes the first that is offered."""
        self._names, self._for_the_gm, self._keeps_typed = names, for_the_gm, keeps_typed

    async def transform(self, interaction: Interaction["Bot"], value: str, /) -> str:
        return value

    async def autocomplete(self, interaction: Interaction["Bot"], value: Any, /) -> list[Any]:
        bot, typed, names = interaction.client, fold_name(str(value)), []
        if interaction.user.id in bot.gms or not self._for_the_gm:
            with suppress(AffrayError, TimeoutError):
                async with asyncio.timeout(SECONDS_TO_ANSWER):
                    names = await bot.read(lambda: list(self._names(Visit(interaction))))
        names = list(dict.fromkeys([str(value).strip()] * self._keeps_typed + names))
        found = [name for name in names if typed in fold_name(name) and 0 < length(name) <= OPTION_LENGTH]
        found.sort(key=lambda name: not fold_name(name).startswith(typed))
        return [app_commands.Choice(name=name, value=name) for name in found[:IN_A_MENU]]


class Commands:
    """A function's name and docstring are the command's. Each option is described once, by its name."""

    def __init__(
        self, options: Mapping[str, str], group: app_commands.Group | None = None, for_the_gm: bool = False
    ) -> None:
        self._options, self._group, self._for_the_gm = options, group, for_the_gm
        self.top: list[app_commands.Group | app_commands.Command[Any, ..., Any]] = [group] if group else []

    def __call__(self, work: Work) -> Work:
        @wraps(work)
        async def callback(interaction: Interaction["Bot"], **options: Any) -> None:
            await interaction.client.answer(
                interaction, lambda visit: work(visit, **options), self._for_the_gm
            )

        _, *options = inspect.signature(work).parameters
        app_commands.describe(**{option: self._options[option] for option in options})(callback)
        command: app_commands.Command[Any, ..., Any] = app_commands.Command(
            name=work.__name__.rstrip("_"),
            description=inspect.getdoc(work) or "",
            callback=callback,
            allowed_contexts=None if self._group else IN_SERVERS,
        )
        self._group.add_command(command) if self._group else self.top.append(command)
        return work


def group(name: str, description: str) -> app_commands.Group:
    return app_commands.Group(name=name, description=description, allowed_contexts=IN_SERVERS)
