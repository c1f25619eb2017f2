"""A player's phone, or the shared screen. All that is drawn here comes from the players' view."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

from nicegui import background_tasks

from affray.campaign.heroes import Hero
from affray.campaign.party import Party
from affray.kit import Sheet
from affray.play.commands import Act, CancelOrders, GiveOrder, Pick, SetOwnDice, SitDown
from affray.play.fight import FightInPlay
from affray.play.seats import SPECTATOR
from affray.play.views import SeatView
from affray.plugins.manual import in_words
from affray.referee.view import View
from affray.web.controls import label_of
from affray.web.live import Live, Node, node, switch
from affray.web.parts.answers import question_nodes, question_title, standing_choices, standing_rows
from affray.web.parts.log import log_lines
from affray.web.parts.order import OrderCards, fighter_card, gauge, gauges, tags
from affray.web.parts.turn import action_rows, banner, ending, gives, roll_form, roll_title
from affray.web.tab import Tab
from affray.web.widgets import box

LINES_SHOWN = 25


def page(tab: Tab) -> None:
    SeatPage(tab)


def health_gauge(party: Party, hero: Hero, sheet: Sheet) -> Node:
    hp, wounds = hero.hp_out_of(sheet.hp), party.wounds_in_words(hero)
    return gauge("Health" if wounds else "HP", wounds or f"{hp}/{sheet.hp}", hp / sheet.hp, "health")


def sheet_node(sheet: Mapping[str, Any]) -> Node:
    stats = {
        key: value
        for key, value in sheet.items()
        if key not in ("name", "count", "hp") and value not in (None, [])
    }
    return node(
        "dl.sheet",
        (
            node("div", node("dt", label_of(key)), node("dd", in_words(value)))
            for key, value in stats.items()
            if value is not False
        ),
    )


class CommonNodes:
    """The order and the log, which are drawn once for all the players who have the same view."""

    def __init__(self) -> None:
        self._view: View | None = None
        self._cards = OrderCards()

    def of(self, view: View) -> tuple[list[Node], list[Node]]:
        if view is not self._view:
            self._view, self._nodes = view, (self._cards.of(view), list(log_lines(view.log[-LINES_SHOWN:])))
        return self._nodes


_for_every_player = CommonNodes()


class SeatPage:
    def __init__(self, tab: Tab) -> None:
        self.tab, self.server, self.seat = tab, tab.server, tab.seat
        self.is_ordering, self.seated_at = False, 0
        with box(".fight.seat" + ".shared" * (self.seat == SPECTATOR)):
            self.turn = Live("section.panel.turn", aria_label="This turn")
            self.order = Live("ol.order", aria_label="Turn order")
            with box("section.panel.log").props("aria-label=Log"), box(".scroll").props("tabindex=0"):
                self.log = Live(role="log", aria_live="polite")
            self.sheet = Live("aside.panel", aria_label="Your sheet")
        tab.draws(self.draw)

    def draw(self) -> None:
        if (fight := self.server.play.fight_of(self.seat)) is None:
            self.turn.show([node("header.banner", node("h1", "Waiting for a fight"))])
            self.order.show([])
            self.log.show([])
            self.sheet.show(self.member_nodes())
            return
        if fight.id != self.seated_at and SitDown().is_due(fight, self.seat):
            self.seated_at = fight.id
            background_tasks.create(gives(self.tab, fight, SitDown())())
        shown = fight.view(self.seat)
        self.is_ordering &= shown.awaited is not None and not shown.is_asked
        cards, lines = _for_every_player.of(shown.view)
        own_marked = (
            fighter_card(one, one.name == shown.view.turn, is_own=True) if one.name == shown.hero else card
            for one, card in zip(shown.view.fighters, cards, strict=True)
        )
        self.order.show(own_marked, has_buttons=False)
        self.log.show(lines, has_buttons=False)
        # What is pressed for an order holds however the fight has moved on.
        self.turn.show(self.turn_nodes(fight, shown), (fight.id, shown.is_asked and shown.revision))
        is_in_it = shown.hero and (shown.awaited or not self.member())
        self.sheet.show(self.own_nodes(fight, shown) if is_in_it else self.member_nodes())

    def turn_nodes(self, fight: FightInPlay, shown: SeatView) -> list[Node | None]:
        view, awaited, tab = shown.view, shown.awaited, self.tab
        if awaited is None:
            return [*ending(view, names_the_fight=True)]
        if awaited.roll:
            title = roll_title(awaited.roll, shown.hero)
        elif awaited.asks:
            title = question_title(awaited.asks, shown.hero)
        else:
            title = (
                "Your turn"
                if shown.is_asked and awaited.who == shown.hero
                else f"{awaited.who} to act"
                if awaited.who
                else "Over to the GM"
            )
        nodes: list[Node | None] = [
            banner(view, title, names_the_fight=True),
            *self.given_orders(fight, shown),
        ]
        if not shown.is_asked:
            return nodes + self.ordering_nodes(fight, shown)
        if awaited.roll:
            return [*nodes, roll_form(tab, fight, shown, awaited.roll)]
        if awaited.asks:
            return [*nodes, *question_nodes(tab, fight, shown, awaited.asks)]
        has_chosen = any(who == awaited.who and not order.why_not for who, order in shown.orders)
        return (
            nodes
            if has_chosen
            else [*nodes, action_rows(shown.moves, lambda pick: gives(tab, fight, Act(pick), shown))]
        )

    def given_orders(self, fight: FightInPlay, shown: SeatView) -> Iterator[Node]:
        for name, words in shown.orders_in_words.items():
            cancel = node(
                "button.button.quiet",
                "Cancel it",
                key=f"cancel {name}",
                does=gives(self.tab, fight, CancelOrders(name)),
            )
            has_failed = any(who == name and order.why_not for who, order in shown.orders)
            whose = "Your" if name == shown.hero else f"{name}'s"
            yield node(
                ".row.given",
                node("p.grow" + ".mistake" * has_failed, f"{whose} order: {words}"),
                not has_failed and cancel,
            )

    def ordering_nodes(self, fight: FightInPlay, shown: SeatView) -> list[Node | None]:
        hero = next(
            (one.name for one in shown.view.fighters if one.name == shown.hero and one.status == "standing"),
            None,
        )
        if hero is None or fight.needs:
            return []

        def give(pick: Pick) -> None:
            fight.do(self.seat, GiveOrder(hero, pick))
            self.is_ordering = False

        label = (
            "Not now" if self.is_ordering else "Change your order" if shown.orders else "Give an order ahead"
        )
        opener = node(
            "button.button",
            label,
            key=label,
            does=self.tab.does(setattr, self, "is_ordering", not self.is_ordering),
        )
        if not self.is_ordering:
            return [opener]
        moves = action_rows(fight.moves_ahead(self.seat, hero), partial(self.tab.does, give))
        return [node("p.note", "Choose now, and it is done when your turn comes."), moves, opener]

    def own_nodes(self, fight: FightInPlay, shown: SeatView) -> list[Node | None]:
        own = next((fighter for fighter in shown.view.fighters if fighter.name == shown.hero), None)
        if own is None:
            return [node("h2", shown.hero), node("p.note", "Not in this fight now.")]
        asked = fight.rolls_own_dice(own.name)
        asking = switch(
            "Ask me for my rolls", asked, gives(self.tab, fight, SetOwnDice([own.name], not asked))
        )
        return [
            node("h2", own.name),
            *gauges(own),
            tags(own),
            sheet_node(own.sheet or {}),
            asking if shown.awaited else None,
            *standing_rows(self.tab, fight, shown),
            *standing_choices(self.tab, fight, own.name),
        ]

    def member(self) -> Hero | None:
        return next((hero for hero in self.server.campaign.party.heroes() if hero.key == self.seat), None)

    def member_nodes(self) -> list[Node | None]:
        if not (hero := self.member()):
            return []
        sheet = self.server.campaign.party.sheet_to_show(hero)[0]
        return [
            node("h2", hero.name),
            health_gauge(self.server.campaign.party, hero, sheet),
            sheet_node(sheet.model_dump(mode="json")),
        ]
