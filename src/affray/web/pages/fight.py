"""The GM's screen."""

from collections.abc import Callable
from functools import partial

from nicegui import ui

from affray.campaign.fights import enrolment_key
from affray.kit import Side
from affray.referee import hand, steps
from affray.referee.runner import OwnDice
from affray.web.board import ENTRIES_SHOWN, Board, Sight
from affray.web.live import Live, Node, node, switch
from affray.web.pages import hand_dialogs, tools
from affray.web.parts import odds
from affray.web.parts.log import log_lines
from affray.web.parts.order import order_cards
from affray.web.parts.turn import action_rows, banner, ending, roll_form, roll_title, while_fresh
from affray.web.tab import Tab
from affray.web.widgets import box, button, panel, text


def page(tab: Tab, which: str) -> None:
    FightPage(tab, tab.server.board(tab.campaign.fight(which or None).id))


class FightPage:
    def __init__(self, tab: Tab, board: Board) -> None:
        self.tab, self.board, self.fight = tab, board, board.fight
        self.entries = ENTRIES_SHOWN
        with box(".fight"):
            self.turn = Live("section.panel.turn", aria_label="This turn")
            with box("section.order").props('aria-label="Turn order"'):
                text("h2.title", board.fight.name)
                self.order = Live("ol")
                self.secret = Live(".stack")
            with box("section.panel.log").props("aria-label=Log"), box(".scroll").props("tabindex=0"), box():
                self.earlier = Live()
                self.log = Live(role="log", aria_live="polite")
            with box("aside.stack"):
                with panel("Odds"):
                    self.odds = Live(".odds")
                with panel("Play"):
                    self.switches = Live(".stack")
                with panel("The GM's hand"), box(".row"):
                    self.add_tools()
        tab.draws(self.draw)

    def add_tools(self) -> None:
        ruleset = self.fight.game.ruleset
        dialogs: dict[str, Callable[[Tab, Board], None] | None] = {
            "Narrate": hand_dialogs.narrate,
            "Add a fighter": hand_dialogs.add_fighter,
            "Scene": hand_dialogs.scene if ruleset.scene.model_fields else None,
            "Surprise": hand_dialogs.surprise,
            "End the fight": hand_dialogs.end,
            "Dice tray": lambda tab, _: tools.dice_tray(tab),
            "Copy for a forum": tools.copy_for_forum,
        }
        for label, opens in dialogs.items():
            if opens:
                button(label, self.tab.does(opens, self.tab, self.board))
        text("p.note", "Press a fighter's name to hurt, heal or change it.")

    def draw(self) -> None:
        tab, board = self.tab, self.board
        if tab.server.boards.get(self.fight.id) is not board:
            tab.go_to()
            return
        view = (board.sight if self.entries == ENTRIES_SHOWN else Sight(self.fight, self.entries)).gm
        self.order.show(order_cards(view, partial(tab.does, hand_dialogs.fighter, tab, board)))
        self.log.show(log_lines(view.log))
        has_more = self.fight.history.is_longer_than(self.entries)
        self.earlier.show([self.button("Show earlier", self.show_earlier, "quiet") if has_more else None])
        self.secret.show([] if view.awaits_verdict else self.reveal_buttons())
        self.switches.show(self.switch_nodes())
        board.forecast(tab.server.worker, self.tell_gms)
        self.draw_odds()

    def tell_gms(self) -> None:
        for tab in self.tab.server.tabs:
            if tab.seat == self.tab.seat:
                tab.reads(tab.redraw)()

    def draw_odds(self) -> None:
        board, view = self.board, self.board.sight.gm
        now = board.odds.get(board.moments[-1].entry) if board.moments else None
        latest = now or next(
            (board.odds[entry] for entry, _ in reversed(board.moments) if entry in board.odds), None
        )
        note = "From here, by standard tactics." + " Secret enemies are left out." * bool(view.secret)
        figures = node(".current" if now else ".stale", odds.headline(latest, board.odds_failure))
        self.odds.show([figures, odds.line_over_the_fight(board.moments, board.odds), node("p.note", note)])
        self.turn.show(self.turn_nodes(), self.fight.revision)

    def turn_nodes(self) -> list[Node | None]:
        tab, board, view, actor = self.tab, self.board, self.board.sight.gm, self.fight.game.actor
        history = [
            self.command("Undo", self.undo, keys="ctrl+z", enabled=self.fight.can_undo),
            self.command(
                "Redo", self.fight.redo, keys="ctrl+y", enabled=bool(self.fight.history.next_to_redo())
            ),
        ]
        if self.fight.needs:
            return [banner(view, "It can be read, but not played"), node("p.mistake", self.fight.needs)]
        if view.outcome:
            return [*ending(view, [*self.ending_buttons(), *history])]
        if view.waits_for:
            form = roll_form(tab, board, view.waits_for)
            return [banner(view, roll_title(view.waits_for)), form, node(".row", history)]
        if actor is None:
            let_stand = self.command("End in victory", self.fight.do, steps.end(), kind="primary")
            question = node("p", "No enemy is left in the fight, but you have one waiting in secret.")
            return [
                banner(view, "Is it over?"),
                question,
                node(".row", let_stand, self.reveal_buttons(), history),
            ]
        return [
            banner(view, f"{actor.name} to act"),
            action_rows(tab, board, odds.option_odds(board.odds_of_options, actor.name, actor.is_hero)),
            node(
                ".row",
                self.command("Auto turn", self.fight.do, steps.auto(), keys="0"),
                self.button("Improvise", partial(hand_dialogs.improvise, tab, board)),
                node("span.grow"),
                node(".row", history),
            ),
        ]

    def ending_buttons(self) -> list[Node]:
        party = self.tab.campaign.party
        is_one_off = not self.fight.game.party and not party.holdings.get(enrolment_key(self.fight.id))
        return [
            self.button("Next encounter", self.tab.go_to, "primary"),
            self.button("Enrol these heroes in the party", partial(party.enrol, self.fight))
            if is_one_off
            else self.button("See the party", partial(self.tab.go_to, "party")),
        ]

    def reveal_buttons(self) -> list[Node]:
        names = [] if self.board.sight.gm.outcome else dict.fromkeys(self.board.sight.gm.secret)
        return [self.command(f"Reveal {name}", self.fight.do, hand.reveal(who=name)) for name in names]

    def switch_nodes(self) -> list[Node]:
        sides, is_typed = self.board.autopilot.sides, self.fight.own_dice.everyone
        automatic = [
            switch(
                f"{side.name.capitalize()} play themselves",
                side in sides,
                self.tab.does(self.hand_over, side),
            )
            for side in Side
        ]
        flip = self.tab.does(self.fight.set_own_dice, OwnDice(everyone=not is_typed))
        return [*automatic, switch("Type in real dice", is_typed, flip)]

    def hand_over(self, side: Side) -> None:
        self.board.autopilot.sides ^= {side}

    def button(self, label: str, action: Callable[[], object], kind: str = "plain") -> Node:
        return node(f"button.button.{kind}", label, key=label, does=self.tab.does(action))

    def command(
        self,
        label: str,
        action: Callable[..., object],
        *arguments: object,
        kind: str = "plain",
        keys: str | None = None,
        enabled: bool = True,
    ) -> Node:
        does = while_fresh(self.tab, self.board, action, *arguments)
        hint = keys and len(keys) == 1 and node("kbd", keys, aria_hidden="true")
        return node(
            f"button.button.{kind}",
            hint,
            label,
            key=label,
            does=does,
            data_keys=keys,
            title=keys,
            disabled=not enabled,
        )

    def undo(self) -> None:
        self.fight.undo()
        actor, sides = self.fight.game.actor, self.board.autopilot.sides
        if actor and actor.side in sides:
            sides.clear()
            ui.notify("Automatic play is off, so that it does not take that turn again.")

    def show_earlier(self) -> None:
        self.entries *= 3
