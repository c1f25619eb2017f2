"""One open page, and the checks on all that it does and is sent."""

import inspect
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from nicegui import ui

from affray import limits
from affray.errors import AffrayError, BadRules, Illegal, Stale
from affray.web.seats import GM
from affray.web.table import Table


class Screen:
    def __init__(self, table: Table, secret: str) -> None:
        self.table, self.campaign, self.secret = table, table.campaign, secret
        self.seat = table.seats.seat_of(secret)
        self.client = ui.context.client
        self._drawings: list[Callable[[], None]] = []
        self._commands: deque[float] = deque(maxlen=limits.COMMANDS_A_SECOND)
        table.screens.append(self)
        self.client.on_delete(self._leave)

    @property
    def is_welcome(self) -> bool:
        return self.seat is not None and self.table.seats.seat_of(self.secret) == self.seat

    def link(self, page: str = "") -> str:
        return f"{self.table.seats.link(GM)}/{page}".removesuffix("/")

    def go_to(self, page: str = "") -> None:
        ui.navigate.to(self.link(page))

    def draws(self, drawing: Callable[[], None]) -> Callable[[], None]:
        """Now, and again whenever anything at the table changes."""
        self._drawings.append(drawing)
        drawing()
        return drawing

    def redraw(self) -> None:
        if not self.is_welcome:
            self.start_again()
            return
        with self.client, suppress(BadRules):  # the page that asked for them shows what is wrong
            for drawing in self._drawings:
                drawing()

    def start_again(self) -> None:
        """Nothing more is sent to this page, or taken from it, and the browser asks for a new one."""
        self._leave()
        with self.client:
            self.client.content.clear()
            ui.navigate.reload()

    def does(self, action: Callable[..., Any], *arguments: object) -> Callable[..., Any]:
        """An event handler: it checks the seat, shows a refusal or a returned sentence, and redraws."""

        async def handle(*typed: str) -> None:
            with self.client, self.refusals_shown():
                self._admit()
                self.table.look_for_changes()
                told = action(*arguments, *(text for text in typed if isinstance(text, str)))
                told = await told if inspect.isawaitable(told) else told
                if isinstance(told, str):
                    ui.notify(told)
                self.table.redraw()

        return handle

    @contextmanager
    def refusals_shown(self) -> Iterator[None]:
        try:
            yield
        except AffrayError as error:
            ui.notify(str(error)[:1].upper() + str(error)[1:], type="negative", multi_line=True)
            self.table.redraw(reload=isinstance(error, Stale))

    def _admit(self) -> None:
        if not self.is_welcome:
            raise Illegal("this link has been replaced")
        now = time.monotonic()
        if len(self._commands) == self._commands.maxlen and now - self._commands[0] < 1:
            raise Illegal(f"that is past the limit of {limits.COMMANDS_A_SECOND} commands a second")
        self._commands.append(now)

    def _leave(self) -> None:
        if self in self.table.screens:
            self.table.screens.remove(self)
            for worker in (self.table.worker, self.table.lab_worker):
                worker.drop(self.client.id)
