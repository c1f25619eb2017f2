"""One open browser tab, and the checks on all that it does and is sent.

A page touches the campaign only while it is built, and in what it gives to `draws`, `does` and `reads`.
All of that runs on the event loop, so what may take long goes to `reads_apart` or `follows`.
"""

import asyncio
import inspect
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from typing import Any, TypeVar

from nicegui import background_tasks, ui

from affray import limits
from affray.campaign.campaign import Campaign
from affray.encounters.files import Source
from affray.errors import AffrayError, BadRules, Illegal
from affray.play.access import IN_USE
from affray.play.seats import GM, SPECTATOR
from affray.web.controls import sentence
from affray.web.table_server import TableServer

T = TypeVar("T")


class Tab:
    def __init__(self, server: TableServer, secret: str) -> None:
        self.server, self.campaign, self.secret = server, server.campaign, secret
        self.seat = server.seats.seat_of(secret) or SPECTATOR
        self.on_odds: Callable[[], None] = lambda: None
        self.client = ui.context.client
        self._starting: asyncio.Task[None] | None = None
        self.readings: set[asyncio.Task[None]] = set()
        """Those of `reads_apart` that are under way."""
        self._drawings: list[tuple[Callable[[], None], ui.element | None]] = []
        self._commands: deque[float] = deque(maxlen=limits.COMMANDS_A_SECOND)
        server.tabs.append(self)
        self.client.on_delete(self.leave)

    @property
    def is_welcome(self) -> bool:
        return self.server.seats.seat_of(self.secret) == self.seat

    @property
    def is_a_reload(self) -> bool:
        return self.client.request.headers.get("cache-control") == "max-age=0"

    def link(self, page: str = "") -> str:
        return f"{self.server.seats.link(GM)}/{page}".removesuffix("/")

    def go_to(self, page: str = "") -> None:
        ui.navigate.to(self.link(page))

    def start_fight(self, source: Source) -> None:
        """And go to it. Pressed again before it has started, this does nothing."""

        async def start() -> None:
            self.go_to(f"fight/{await self.server.start(source)}")

        if self._starting is None or self._starting.done():
            self._starting = background_tasks.create(self.does(start)())

    def draws(self, drawing: Callable[[], None], into: ui.element | None = None) -> None:
        """Now, and again whenever anything at the table changes, for as long as what it draws `into` is there."""
        self._drawings.append((drawing, into))
        drawing()

    def redraw(self) -> None:
        if not self.is_welcome:
            self.start_again()
            return
        self._drawings = [(each, into) for each, into in self._drawings if not (into and into.is_deleted)]
        with self.client, suppress(BadRules):  # the page that asked for them shows what is wrong
            for drawing, _ in self._drawings:
                drawing()

    def start_again(self) -> None:
        """Nothing more is sent to this page, or taken from it, and the browser asks for a new one."""
        self.leave()
        with self.client:
            self.client.content.clear()
            ui.navigate.reload()

    def does(self, action: Callable[..., Any], *arguments: object) -> Callable[..., Any]:
        """A handler for a press: it checks the seat, shows a refusal or a returned sentence, and redraws.

        The action is one transaction. A coroutine is none, and uses `server.access` for each part.
        """

        async def handle(*typed: str) -> None:
            given = [*arguments, *(text for text in typed if isinstance(text, str))]
            with self.client:
                try:
                    self._admit()
                    told = await self.server.change(lambda: action(*given), self._say_it_waits)
                    if inspect.isawaitable(told):
                        told = await told
                        await self.server.refresh()
                    if isinstance(told, str):
                        self.say(told)
                except AffrayError as error:
                    self.refuse(error)

        return handle

    def reads(self, action: Callable[..., object]) -> Callable[..., None]:
        """A callback that may read the campaign, such as for a changed field or a worker's news.

        It returns at once. The calls are made in order, as soon as the campaign can be read.
        """
        in_order = asyncio.Lock()

        async def read(*arguments: object) -> None:
            async with in_order:
                await self._read(action, *arguments)

        @wraps(action)  # so that NiceGUI passes its event only to an action that takes one
        def call(*arguments: object) -> None:
            background_tasks.create(read(*arguments))

        return call

    def reads_apart(self, read: Callable[[Campaign], T], show: Callable[[T], object]) -> Callable[..., None]:
        """As `reads`, for what may take long: `read` runs on a thread, and `show` is given its result.

        However many calls are made meanwhile, they come to one more reading.
        """
        is_wanted, task = False, None

        async def keep_up() -> None:
            nonlocal is_wanted
            while is_wanted:
                is_wanted = False
                try:
                    await self._read(show, await self.server.access.apart(read))
                except AffrayError as error:
                    self.refuse(error)

        def call(*_: object) -> None:
            nonlocal is_wanted, task
            is_wanted = True
            if task is None or task.done():
                self.readings.add(task := background_tasks.create(keep_up()))
                task.add_done_callback(self.readings.discard)

        return call

    def follows(self, read: Callable[[Campaign], T], show: Callable[[T], object]) -> None:
        """As `reads_apart`, now and whenever a hero, a house rule, a monster or an encounter changes."""
        read_again, revision = self.reads_apart(read, show), None

        def look() -> None:
            nonlocal revision
            if revision != (revision := self.campaign.party.revision()):
                read_again()

        self.draws(look)

    def say(self, words: str, kind: Any = None) -> None:
        if self in self.server.tabs:
            with self.client:
                ui.notify(words, type=kind, multi_line=kind is not None)

    def refuse(self, error: AffrayError) -> None:
        self.say(sentence(str(error)), "negative")

    async def _read(self, action: Callable[..., object], *arguments: object) -> None:
        with self.client:
            try:
                await self.server.access.read(
                    lambda: self in self.server.tabs and action(*arguments), self._say_it_waits
                )
            except AffrayError as error:
                self.refuse(error)

    def _say_it_waits(self) -> None:
        self.say(f"{IN_USE} This will be done when it has finished.", "warning")

    def _admit(self) -> None:
        if not self.is_welcome:
            raise Illegal("this link has been replaced")
        now = time.monotonic()
        if len(self._commands) == self._commands.maxlen and now - self._commands[0] < 1:
            raise Illegal(f"that is past the limit of {limits.COMMANDS_A_SECOND} commands a second")
        self._commands.append(now)

    def leave(self) -> None:
        if self in self.server.tabs:
            self.server.tabs.remove(self)
            for worker in (self.server.worker, self.server.lab_worker):
                worker.drop(self.client.id)
