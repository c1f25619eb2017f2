"""The table: one campaign, and every browser tab that is looking at it."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from affray.campaign.campaign import Campaign, FightSummary
from affray.campaign.fights import SavedFight
from affray.campaign.heroes import hero_key
from affray.encounters.files import Source
from affray.errors import AffrayError, BadRules, CannotStore, Stale
from affray.plugins.catalogue import rule_files
from affray.referee.runner import OwnDice
from affray.web.board import Board
from affray.web.campaign_access import CampaignAccess
from affray.web.listener import Listener
from affray.web.seats import GM, Seats
from affray.web.worker import Worker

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
        self.tabs: list[Tab] = []
        self.boards: dict[int, Board] = {}
        self.drafts: dict[str, dict[str, Any]] = {}
        """The builder's, so that a page that reloads loses nothing."""
        self.in_the_lab = ""
        """The title of the encounter last chosen there."""
        self.fights: list[FightSummary] = campaign.fights()
        self._data_version, self._rule_stamps = None, _stamps_of_rules()
        self.access = CampaignAccess(campaign.store)
        worker.on_death = partial(self.tell_gms, "The process for odds stopped, and is being started again.")
        lab_worker.on_death = partial(self.tell_gms, "The lab's process stopped, and is being started again.")

    def board(self, fight_id: int) -> Board:
        if fight_id not in self.boards:
            self.boards[fight_id] = Board(SavedFight(self.campaign.store, fight_id))
        return self.boards[fight_id]

    def start(self, source: Source, typed: bool = False) -> int:
        """Heroes whose players are here are asked for their own rolls from the first."""
        asked = {tab.seat for tab in self.tabs} - set(self.seats.rolled_for)
        own_dice = OwnDice(everyone=typed)
        for hero in self.campaign.encounters.prepare(source).heroes:
            if hero_key(hero.name) in asked:
                own_dice = own_dice.switch(hero.name, on=True)
        return self.campaign.start(source, own_dice=own_dice).id

    def redraw(self, reload: bool = False) -> None:
        """With `reload`, the campaign may have been changed by another program."""
        self.fights = self.campaign.fights()
        for fight_id, board in list(self.boards.items()):
            try:
                board.look_again(reload)
            except Stale:
                del self.boards[fight_id]
            except BadRules:
                self._reopen_pages()  # each then shows what is wrong
        for tab in list(self.tabs):
            tab.redraw()

    async def change(self, work: Callable[[], T], on_wait: Callable[[], object] = lambda: None) -> T:
        """Do `work` on the campaign as it now is, and then redraw every tab."""

        def on_the_latest() -> T:
            self._look_for_changes()
            return work()

        try:
            result = await self.access.write(on_the_latest, on_wait)
        except Exception:
            self._data_version = None  # what is in memory may be ahead of the file
            raise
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
                    self._look_for_edited_rules()
            for board in [board for board in self.boards.values() if board.autopilot.sides]:
                with suppress(AffrayError):
                    await self.change(partial(self._play_automatic_turn, board))

    def tell_gms(self, sentence: str) -> None:
        for tab in self.tabs:
            if tab.seat == GM:
                tab.say(sentence, "warning")

    def _look_for_changes(self) -> None:
        version = self.campaign.store.row("PRAGMA data_version")[0]
        if version != self._data_version:
            self._data_version = version
            self.redraw(reload=True)

    def _look_for_edited_rules(self) -> None:
        stamps = _stamps_of_rules()
        if stamps != self._rule_stamps:
            self._rule_stamps = stamps
            self._reopen_pages()

    def _reopen_pages(self) -> None:
        self.boards.clear()
        for tab in list(self.tabs):
            tab.start_again()

    def _play_automatic_turn(self, board: Board) -> None:
        fight = board.fight
        if fight.waits_for or not (order := board.autopilot.order(fight.game, fight.stream)):
            return
        try:
            fight.do(order)
        except Stale:
            return
        except AffrayError:
            board.autopilot.sides.clear()


def _stamps_of_rules() -> list[object]:
    return [path.exists() and (path, path.stat().st_mtime_ns) for path in rule_files()]
