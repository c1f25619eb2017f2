"""The GM's page for a fight."""

from collections.abc import Callable
from functools import partial

from nicegui import background_tasks

from affray.kit import Side
from affray.kit.levels import Level
from affray.play.commands import Act, AssumeLevel, Auto, CancelOrders, SetLevel, SetRealDice
from affray.play.edits import Abandon, Edit
from affray.play.fight import Command, FightInPlay
from affray.play.seats import GM
from affray.play.undoing import Redo, Undo
from affray.play.views import ENTRIES_SHOWN, SeatView
from affray.web.live import Live, Node, node, switch
from affray.web.pages import fighter_dialog, hand_dialogs, tools
from affray.web.parts import odds
from affray.web.parts.answers import question_nodes, question_title, standing_rows
from affray.web.parts.log import log_lines
from affray.web.parts.order import OrderCards
from affray.web.parts.turn import action_rows, banner, ending, gives, roll_form, roll_title
from affray.web.tab import Tab
from affray.web.widgets import box, button, panel, text


def page(tab: Tab, which: str) -> None:
    play = tab.server.play
    fight = play.fight(which or None)
    FightPage(tab, fight)
    if fight.awaited and play.at_the_table != fight.id and not tab.is_a_reload:
        background_tasks.create(tab.does(play.bring_table_to, fight)())


class FightPage:
    def __init__(self, tab: Tab, fight: FightInPlay) -> None:
        self.tab, self.fight, self.server = tab, fight, tab.server
        self.entries: int | None = None
        self.rewound: dict[str, str] = {}
        """From revisions that this page has shown, to where its own undos and redos have since led."""
        self.when_gone = ""
        """The page to go to, if the fight leaves the campaign."""
        self.cards = OrderCards(partial(tab.does, fighter_dialog.fighter, tab, fight))
        with box(".fight"):
            self.turn = Live("section.panel.turn", aria_label="This turn")
            with box("section.order").props('aria-label="Turn order"'):
                text("h2.title", fight.name)
                self.order = Live("ol")
                self.secret = Live(".stack")
            with box("section.panel.log").props("aria-label=Log"), box(".scroll").props("tabindex=0"), box():
                self.earlier = Live()
                self.log = Live(role="log", aria_live="polite")
            with box("aside.stack"):
                self.kept = Live(".stack")
                with panel("Odds"):
                    self.odds = Live(".odds")
                with panel("Play"):
                    self.switches = Live(".stack")
                with panel("The GM's hand"), box(".row"):
                    self.add_tools()
        tab.draws(self.draw)
        tab.on_odds = self.draw_odds

    def add_tools(self) -> None:
        dialogs: dict[str, Callable[[Tab, FightInPlay], None] | None] = {
            "Narrate": hand_dialogs.narrate,
            "Add a fighter": hand_dialogs.add_fighter,
            "Damage or heal several": hand_dialogs.several,
            "Arrivals": hand_dialogs.arrivals,
            "Scene": hand_dialogs.scene if self.fight.ruleset.scene.model_fields else None,
            "Surprise": hand_dialogs.surprise,
            "End the fight": hand_dialogs.end,
            "Dice tray": lambda tab, _: tools.dice_tray(tab),
            "Copy for a forum": tools.copy_for_forum,
        }
        for label, opens in dialogs.items():
            if opens:
                button(label, self.tab.does(opens, self.tab, self.fight))
        text("p.note", "Press a fighter's name to hurt, heal, move or change it, or to pin a note on it.")

    def draw(self) -> None:
        tab, fight = self.tab, self.fight
        if not self.server.play.has(fight):
            tab.go_to(self.when_gone)
            return
        self.shown = shown = fight.view(GM, self.entries)
        self.can_undo, self.can_redo, self.can_enrol = fight.can_undo, fight.can_redo, fight.can_enrol
        self.next_step, self.can_go_back = fight.next_step, fight.can_go_back
        self.is_working = fight.consultation() is not None
        self.order.show(self.cards.of(shown.view))
        self.log.show(log_lines(shown.view.log), has_buttons=False)
        has_more = fight.has_log_before(self.entries or ENTRIES_SHOWN)
        self.earlier.show([self.button("Show earlier", self.show_earlier, "quiet") if has_more else None])
        self.secret.show([] if shown.view.awaits_verdict else self.reveal_buttons())
        kept = ", ".join(fight.kept_rules())
        self.kept.show([node("p.panel.note", f"This fight keeps its own house rules: {kept}.")] * bool(kept))
        self.switches.show(self.switch_nodes())
        self.forecast = self.server.forecast(fight)
        self.draw_odds()

    def draw_odds(self) -> None:
        """From memory alone, as it is called whenever the odds sharpen."""
        forecast = self.forecast
        view = self.shown.view
        note = odds.assumptions(forecast, is_in_mid_step=bool(view.waits_for or view.asks))
        note += " Secret enemies are left out." * bool(view.secret)
        figures = node(
            ".current" if forecast.now else ".stale", odds.headline(forecast.latest, forecast.failure)
        )
        self.odds.show([figures, odds.line_over_the_fight(forecast), node("p.note", note)])
        working = node("p.note.pending", "Working out its play…") if self.is_working else None
        self.turn.show([self.where_players_are(), *self.turn_nodes(self.shown), working], self.shown.revision)

    def turn_nodes(self, shown: SeatView) -> list[Node | None]:
        tab, fight, view, awaited = self.tab, self.fight, shown.view, shown.awaited
        history = [
            self.rewind_button("Undo", Undo(), "ctrl+z", self.can_undo),
            self.rewind_button("Redo", Redo(), "ctrl+y", self.can_redo),
        ]
        if self.can_go_back:
            history.insert(0, self.button("Back to the last fight", partial(self.go_back, shown.revision)))
        if awaited is None:
            return [*ending(view, [*self.ending_buttons(), *([] if fight.needs else history)])]
        if fight.needs:
            give_up = node(
                ".row",
                self.command("Abandon the fight", Abandon()),
                node("span.note", "Its heroes go back to the party, with their wounds."),
            )
            return [banner(view, "It can be read, but not played"), node("p.mistake", fight.needs), give_up]
        if awaited.roll:
            form = roll_form(tab, fight, shown, awaited.roll)
            return [banner(view, roll_title(awaited.roll)), form, node(".row", history)]
        if asks := awaited.asks:
            return [
                banner(view, question_title(asks)),
                *question_nodes(tab, fight, shown, asks),
                node(".row", history),
            ]
        if awaited.who is None:
            let_stand = self.command("End in victory", Edit("end"), "primary")
            question = node("p", "No enemy is left in the fight, but you have one waiting in secret.")
            return [
                banner(view, "Is it over?"),
                question,
                node(".row", let_stand, self.reveal_buttons(), history),
            ]
        is_hero = any(one.is_hero and one.name == awaited.who for one in view.fighters)
        notes = odds.option_odds(self.forecast.by_option, awaited.who, is_hero)
        failed = [order for who, order in shown.orders if who == awaited.who and order.why_not]
        return [
            banner(view, f"{awaited.who} to act"),
            *(node("p.mistake", f"Its order was {order}.") for order in failed),
            *(
                node("p.warning", f"{who} has already chosen, and cannot see why it has to wait.")
                for who, order in shown.orders
                if order.is_held and not order.why_not and who != awaited.who
            ),
            action_rows(shown.moves, lambda pick: gives(tab, fight, Act(pick), shown), notes),
            node(
                ".row",
                self.command("Auto turn", Auto(), key="0"),
                self.button("Improvise", partial(hand_dialogs.improvise, tab, fight)),
                node("span.grow"),
                node(".row", history),
            ),
        ]

    def ending_buttons(self) -> list[Node]:
        if step := self.next_step:
            label = "Rest, and go on" if step.follows_rest and not step.begun_as else "Go on"
            return [
                node("p.next-step", f"Next in the adventure: {step}."),
                self.button(
                    label, lambda: self.tab.go_to(f"fight/{self.server.go_on(self.fight)}"), "primary"
                ),
                self.button("Stop here", self.tab.go_to),
            ]
        return [
            self.button("Next encounter", self.tab.go_to, "primary"),
            self.button("Enrol these heroes in the party", self.fight.enrol)
            if self.can_enrol
            else self.button("See the party", partial(self.tab.go_to, "party")),
        ]

    def reveal_buttons(self) -> list[Node]:
        view = self.shown.view
        return [
            node(
                "button.button.plain",
                f"Reveal {name}"
                if name in view.secret
                else f"Bring in {name} (due in round {view.to_come[name]})",
                key=f"Reveal {name}",
                does=gives(self.tab, self.fight, Edit("reveal", {"who": name}, view)),
            )
            for name in ([] if view.outcome else dict.fromkeys([*view.secret, *view.to_come]))
        ]

    def where_players_are(self) -> Node | None:
        play, fight = self.server.play, self.fight
        other = next((one for one in play.fights if one.id == play.at_the_table != fight.id), None)
        if other is None or self.shown.awaited is None:
            return None
        bring = self.button("Bring them here", partial(play.bring_table_to, fight))
        return node(".row", node("span.note.grow", f"Players are shown fight {other}."), bring)

    def switch_nodes(self) -> list[Node]:
        give, is_typed = partial(gives, self.tab, self.fight), self.fight.everyone_rolls
        automatic = [part for side in Side for part in self.side_nodes(side)]
        orders = [
            node(
                ".row.given",
                node("span.grow", f"{who}'s order: {words}"),
                node(
                    "button.button.quiet",
                    "Cancel",
                    key=f"cancel {who}",
                    does=give(CancelOrders(who)),
                    aria_label=f"Cancel {who}'s order",
                ),
            )
            for who, words in self.shown.orders_in_words.items()
        ]
        dice = switch("Type in real dice", is_typed, give(SetRealDice(not is_typed)))
        return [*automatic, dice, *orders, *standing_rows(self.tab, self.fight, self.shown)]

    def side_nodes(self, side: Side) -> list[Node]:
        """Its level is for the odds, and for its play if it plays itself."""
        give, now = partial(gives, self.tab, self.fight), self.fight.level_of(side)
        is_on, name = side in self.fight.levels, side.key.capitalize()
        levels = (
            node(
                "button.button",
                level.key.capitalize(),
                key=f"{side} {level}",
                does=give(AssumeLevel(side, level)),
                aria_pressed=str(level is now).lower(),
                aria_label=f"{name}: {level}",
            )
            for level in Level
        )
        return [
            switch(f"{name} play themselves", is_on, give(SetLevel(side, None if is_on else now))),
            node(
                ".levels", levels, role="group", title=f"How well the {side} play themselves, and in the odds"
            ),
        ]

    def button(self, label: str, action: Callable[[], object], kind: str = "plain") -> Node:
        return node(f"button.button.{kind}", label, key=label, does=self.tab.does(action))

    def command(self, label: str, command: Command, kind: str = "plain", key: str | None = None) -> Node:
        does, hint = (
            gives(self.tab, self.fight, command, self.shown),
            key and node("kbd", key, aria_hidden="true"),
        )
        return node(f"button.button.{kind}", hint, label, key=label, does=does, data_keys=key, title=key)

    def rewind_button(self, label: str, command: Command, keys: str, enabled: bool) -> Node:
        does = self.tab.does(self.rewind, command, self.shown.revision)
        return node(
            "button.button.plain",
            label,
            key=label,
            does=does,
            repeats=True,
            data_keys=keys,
            title=keys,
            disabled=not enabled,
        )

    def rewind(self, command: Command, shown: str) -> str | None:
        """Quick presses all count, though the later were made before the page showed the first."""
        seen = self.rewound.get(shown, shown)
        notice = self.fight.do(GM, command, seen).notice
        earlier = [revision for revision, led_to in self.rewound.items() if led_to == seen]
        self.rewound = dict.fromkeys([*earlier, seen], self.fight.revision)
        return notice or None

    def go_back(self, seen: str) -> None:
        self.when_gone = f"fight/{self.server.play.go_back(self.fight, seen).id}"

    def show_earlier(self) -> None:
        self.entries = 3 * (self.entries or ENTRIES_SHOWN)
