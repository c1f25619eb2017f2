"""A player's phone, or the shared screen. All that is drawn here comes from the players' view."""

from collections.abc import Mapping
from typing import Any

from nicegui import background_tasks

from affray.campaign.heroes import Hero
from affray.kit import Fighter
from affray.plugins.manual import as_toml
from affray.referee.view import View
from affray.web.board import Board
from affray.web.forms import label_of
from affray.web.live import Live, Node, node, switch
from affray.web.parts.log import log_lines
from affray.web.parts.order import gauge, gauges, order_cards, tags
from affray.web.parts.turn import action_rows, banner, ending, roll_form, roll_title
from affray.web.seats import SHARED_SCREEN
from affray.web.tab import Tab
from affray.web.widgets import box

LINES_SHOWN = 25


def page(tab: Tab) -> None:
    SeatPage(tab)


def sheet_node(sheet: Mapping[str, Any]) -> Node:
    def shown(value: Any) -> str:
        if isinstance(value, list):
            return ", ".join(
                item["name"] if isinstance(item, dict) and "name" in item else as_toml(item) for item in value
            )
        return "yes" if value is True else str(value).replace("_", " ")

    stats = {
        key: value
        for key, value in sheet.items()
        if key not in ("name", "count", "hp") and value not in (None, [])
    }
    return node(
        "dl.sheet",
        (
            node("div", node("dt", label_of(key)), node("dd", shown(value)))
            for key, value in stats.items()
            if value is not False
        ),
    )


class SeatPage:
    def __init__(self, tab: Tab) -> None:
        self.tab, self.server, self.seat = tab, tab.server, tab.seat or ""
        with box(".fight.seat" + ".shared" * (self.seat == SHARED_SCREEN)):
            self.turn = Live("section.panel.turn", aria_label="This turn")
            self.order = Live("ol.order", aria_label="Turn order")
            with box("section.panel.log").props("aria-label=Log"), box(".scroll").props("tabindex=0"):
                self.log = Live(role="log", aria_live="polite")
            self.sheet = Live("aside.panel", aria_label="Your sheet")
        tab.draws(self.draw)

    def board(self) -> Board | None:
        """The last played of this seat's open fights, or else the last played of all, if it was in that."""
        latest_first = sorted(self.server.fights, key=lambda fight: -fight.latest_entry)
        for fight in [*(fight for fight in latest_first if not fight.outcome), *latest_first[:1]]:
            board = self.server.board(fight.id)
            if self.seat == SHARED_SCREEN or board.hero_in(self.seat):
                return board
        return None

    def draw(self) -> None:
        board = self.board()
        hero = board.hero_in(self.seat) if board else None
        if board and hero and self.seat not in board.greeted:
            board.greeted.add(self.seat)
            if self.seat not in self.server.seats.rolled_for and not board.fight.own_dice.has(hero.name):
                background_tasks.create(self.tab.does(self.ask_for_rolls, board, hero, True)())
        view = board and board.sight.players
        self.order.show(order_cards(view, own=hero.name if hero else None) if view else [])
        self.log.show(log_lines(view.log[-LINES_SHOWN:]) if view else [])
        if board and view:
            self.turn.show(self.turn_nodes(board, view, hero), board.fight.revision)
        else:
            self.turn.show([node("header.banner", node("h1", "Waiting for a fight"))])
        in_fight = board and hero and (not view or not view.outcome or not self.member())
        self.sheet.show(self.own_nodes(board, hero) if board and hero and in_fight else self.member_nodes())

    def turn_nodes(self, board: Board, view: View, hero: Fighter | None) -> list[Node | None]:
        own = hero.name if hero else None
        if view.outcome:
            return [*ending(view)]
        if request := view.waits_for:
            form = roll_form(self.tab, board, request) if own and request.who == own else None
            return [banner(view, roll_title(request, own)), form]
        if own and view.turn == own:
            # The players' view shows an unseen enemy's turn as the next fighter's.
            is_due = board.sight.gm.turn == own and not board.sight.gm.waits_for
            return [
                banner(view, "Your turn"),
                action_rows(self.tab, board) if is_due else node("p.note", "One moment…"),
            ]
        return [banner(view, f"{view.turn} to act" if view.turn else "Over to the GM")]

    def own_nodes(self, board: Board, hero: Fighter) -> list[Node | None]:
        shown = next((fighter for fighter in board.sight.players.fighters if fighter.name == hero.name), None)
        if shown is None:
            return [node("h2", hero.name), node("p.note", "Out of this fight.")]
        asked = board.fight.own_dice.has(hero.name)
        flip = self.tab.does(self.ask_for_rolls, board, hero, not asked)
        asking = switch("Ask me for my rolls", asked, flip)
        return [node("h2", hero.name), *gauges(shown), tags(shown), sheet_node(shown.sheet or {}), asking]

    def member(self) -> Hero | None:
        saved = self.seat != SHARED_SCREEN and self.server.campaign.party.holdings.get(self.seat)
        return Hero(**saved) if saved else None

    def member_nodes(self) -> list[Node | None]:
        if not (hero := self.member()):
            return []
        sheet = self.server.campaign.party.sheet_to_show(hero)[0]
        hp = hero.hp_out_of(sheet.hp)
        return [
            node("h2", hero.name),
            gauge("HP", f"{hp}/{sheet.hp}", hp / sheet.hp, "health"),
            sheet_node(sheet.model_dump(mode="json")),
        ]

    def ask_for_rolls(self, board: Board, hero: Fighter, asked: bool) -> None:
        seats = self.server.seats
        board.fight.set_own_dice(board.fight.own_dice.switch(hero.name, asked))
        seats.rolled_for = [seat for seat in seats.rolled_for if seat != self.seat] + [self.seat] * (
            not asked
        )
        seats.save()
