"""The table: one campaign, and every browser tab that is looking at it."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from nicegui import background_tasks

from affray.campaign.campaign import Campaign, FightSummary
from affray.encounters.files import Source
from affray.errors import AffrayError, BadRules, CannotStore
from affray.play.access import CampaignAccess
from affray.play.campaign import CampaignInPlay
from affray.play.consulting import Consulting
from affray.play.fight import FightInPlay
from affray.play.forecast import Forecast, RunningForecast, forecast_fight
from affray.play.held_rules import HeldRules
from affray.play.seats import GM
from affray.play.worker import Failure, Worker
from affray.referee.trial import try_out
from affray.web.listener import Listener
from affray.web.seats import Seats

if TYPE_CHECKING:
    from affray.web.tab import Tab

T = TypeVar("T")

SECONDS_BETWEEN_LOOKS = 0.2
LOOKS_BETWEEN_AUTOMATIC_TURNS = 3


class TableServer:
    listener: Listener

    def __init__(self, campaign: Campaign, seats: Seats, worker: Worker, lab_worker: Worker) -> None:
        self.campaign, self.seats, self.worker = campaign, seats, worker
        self.lab_worker = lab_worker
        """Apart from the other and humbler, so that a long sweep does not hold up a fight's odds."""
        self._rules = HeldRules()
        self.tabs: list[Tab] = []
        self.play = CampaignInPlay(campaign, meanwhile=self._meanwhile)
        self.play.have_rolled_for(seats.rolled_for)
        self._consulting = Consulting(worker)
        self._forecasts: dict[int, RunningForecast] = {}
        self._data_version = None
        self.access = CampaignAccess(campaign.store)
        worker.on_death = partial(self.tell_gms, "The process for odds stopped, and is being started again.")
        lab_worker.on_death = partial(self.tell_gms, "The lab's process stopped, and is being started again.")

    @property
    def fights(self) -> list[FightSummary]:
        return self.play.fights

    async def start(self, source: Source) -> int:
        """A designer's new rules take a while to try out, and the table goes on meanwhile."""
        await self.access.apart(lambda campaign: try_out(campaign.load(source, to_start=True)))
        return await self.change(lambda: self.play.start(source, present={tab.seat for tab in self.tabs}).id)

    def go_on(self, won: FightInPlay) -> int:
        return self.play.go_on(won, present={tab.seat for tab in self.tabs}).id

    def forecast(self, fight: FightInPlay) -> RunningForecast:
        """One for all the tabs that show this fight. Each one's `on_odds` is called as it sharpens."""

        def hear(news: list[Forecast] | Failure) -> None:
            if isinstance(news, Failure):
                forecast.failure = news
            else:
                forecast.hear(news)
            for tab in self.tabs:
                tab.on_odds()

        forecast = self._forecasts.setdefault(fight.id, RunningForecast())
        if question := forecast.follow(fight):
            self.worker.ask(("fight", fight.id), hear, forecast_fight, *question)
        return forecast

    def redraw(self) -> None:
        try:
            self.play.refresh()
        except BadRules:
            self._reopen_pages()  # each then shows what is wrong
        for tab in list(self.tabs):
            tab.redraw()

    async def change(self, work: Callable[[], T], on_wait: Callable[[], object] = lambda: None) -> T:
        """Do `work` on the campaign as it now is, and then redraw every tab."""
        result = await self._write(work, on_wait)
        with suppress(AffrayError):  # `poll` meets the same, and tells the GM
            for fight in await self.access.read(self.play.behind):
                await self._write(fight.catch_up)
        await self.refresh()
        return result

    async def refresh(self) -> None:
        with suppress(CannotStore):  # whoever acts next is told what is wrong with the file
            await self.access.read(self.redraw)

    async def poll(self) -> None:
        """Notice what other programs do, and take the turns of sides that play themselves."""
        while True:
            for _ in range(LOOKS_BETWEEN_AUTOMATIC_TURNS):
                await asyncio.sleep(SECONDS_BETWEEN_LOOKS)
                with suppress(AffrayError):
                    await self.access.read(self._look_for_changes)
            with suppress(AffrayError):
                for fight in await self.access.read(self._ready_to_play):
                    await self._play_automatic_turn(fight)

    async def watch_rules(self) -> None:
        """An edited file is run on a thread, and the table goes on by its old rules meanwhile."""
        while True:
            await asyncio.sleep(SECONDS_BETWEEN_LOOKS)
            with suppress(AffrayError):
                if await self._rules.reload_if_edited():
                    self._reopen_pages()

    def tell_gms(self, sentence: str, kind: str | None = "warning") -> None:
        for tab in self.tabs:
            if tab.seat == GM:
                tab.say(sentence, kind)

    async def _write(self, work: Callable[[], T], on_wait: Callable[[], object] = lambda: None) -> T:
        def on_the_latest() -> T:
            self._look_for_changes()
            return work()

        try:
            return await self.access.write(on_the_latest, on_wait)
        except Exception:
            self._data_version = None  # what is in memory may be ahead of the file
            raise

    def _meanwhile(self, work: Callable[[], None]) -> None:
        async def run() -> None:
            await self.access.apart(lambda _: work())
            await self.refresh()

        background_tasks.create(run())

    def _look_for_changes(self) -> None:
        version = self.campaign.store.row("PRAGMA data_version")[0]
        if version != self._data_version:
            self._data_version = version
            self.redraw()

    def _reopen_pages(self) -> None:
        self.play.forget_rules()
        self._forecasts.clear()
        for tab in list(self.tabs):
            tab.start_again()

    def _ready_to_play(self) -> list[FightInPlay]:
        return list(filter(self._consulting.is_ready, self.play.needing_nobody()))

    async def _play_automatic_turn(self, fight: FightInPlay) -> None:
        try:
            if notice := await self.change(partial(self._consulting.play, fight)):
                self.tell_gms(notice, kind=None)
        except CannotStore:
            raise
        except AffrayError as error:
            await self.change(fight.stop_tactics)
            self.tell_gms(f"No side plays itself now: {error}")
