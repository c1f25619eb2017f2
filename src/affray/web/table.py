"""The table: one campaign, and every screen that is looking at it."""

import asyncio
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from affray.campaign.campaign import Campaign, FightSummary
from affray.campaign.fights import SavedFight
from affray.campaign.heroes import hero_key
from affray.encounters.files import Source
from affray.errors import AffrayError, BadRules, Stale
from affray.plugins.catalogue import rule_files
from affray.referee.runner import OwnDice
from affray.web.board import Board
from affray.web.listener import Listener
from affray.web.seats import Seats
from affray.web.worker import Worker

if TYPE_CHECKING:
    from affray.web.screen import Screen

SECONDS_BETWEEN_LOOKS = 0.2
LOOKS_BETWEEN_AUTOMATIC_TURNS = 3


class Table:
    listener: Listener

    def __init__(self, campaign: Campaign, seats: Seats, worker: Worker, lab_worker: Worker) -> None:
        self.campaign, self.seats, self.worker = campaign, seats, worker
        self.lab_worker = lab_worker
        """Apart from the other and humbler, so that a long sweep does not hold up a fight's odds."""
        self.screens: list[Screen] = []
        self.boards: dict[int, Board] = {}
        self.drafts: dict[str, dict[str, Any]] = {}
        """The builder's, so that a page that reloads loses nothing."""
        self.in_the_lab = ""
        """The title of the encounter last chosen there."""
        self.fights: list[FightSummary] = campaign.fights()
        self._data_version, self._rule_stamps = None, _stamps_of_rules()

    def board(self, fight_id: int) -> Board:
        if fight_id not in self.boards:
            self.boards[fight_id] = Board(SavedFight(self.campaign.store, fight_id))
        return self.boards[fight_id]

    def start(self, source: Source, typed: bool = False) -> int:
        """Heroes whose players are here are asked for their own rolls from the first."""
        asked = {screen.seat for screen in self.screens} - set(self.seats.rolled_for)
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
        for screen in list(self.screens):
            screen.redraw()

    async def keep_watch(self) -> None:
        while True:
            for _ in range(LOOKS_BETWEEN_AUTOMATIC_TURNS):
                await asyncio.sleep(SECONDS_BETWEEN_LOOKS)
                with suppress(AffrayError):  # whoever acts next is told what is wrong with the file
                    self.look_for_changes()
                    self._look_for_edited_rules()
            for board in list(self.boards.values()):
                self._play_automatic_turn(board)

    def look_for_changes(self) -> None:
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
        for screen in list(self.screens):
            screen.start_again()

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
        self.redraw()


def _stamps_of_rules() -> list[object]:
    return [path.exists() and (path, path.stat().st_mtime_ns) for path in rule_files()]
