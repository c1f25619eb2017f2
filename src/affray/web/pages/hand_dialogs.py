"""The GM's hand."""

from collections.abc import Callable
from functools import partial
from typing import Any

from nicegui import ui

from affray.encounters.reading import read_form, read_sheet
from affray.encounters.settings import read_value
from affray.errors import BadInput
from affray.kit import Outcome, Side, Status
from affray.referee import hand, steps
from affray.referee.steps import Command
from affray.referee.view import FighterView
from affray.web.board import Board
from affray.web.forms import Editor, as_typed, label_of
from affray.web.live import Live, node
from affray.web.parts.order import gauges, tags
from affray.web.tab import Tab
from affray.web.widgets import box, button, dialog, field, menu, text


def closing(tab: Tab, board: Board, opened: ui.dialog, order: Callable[[], Command]) -> Any:
    """A handler that gives the order and closes the dialog. A second press finds it closed."""

    def give() -> None:
        if opened.value:
            board.fight.do(order())
            opened.close()

    return tab.does(give)


def fighter(tab: Tab, board: Board, name: str) -> None:
    fight, ruleset = board.fight, board.fight.game.ruleset
    shown: FighterView = next(one for one in board.sight.gm.fighters if one.name == name)
    with dialog(name) as opened:

        def order(make: Callable[[], Command]) -> Any:
            return closing(tab, board, opened, make)

        Live(".card").show(
            [*gauges(shown), tags(shown), node("p.note", (shown.tie_break or "").capitalize())]
        )
        with box(".row"):
            hurt = order(lambda: hand.damage(who=name, amount=read_value(amount.value)))
            amount = field("Amount", on_enter=hurt).props("autofocus inputmode=numeric").classes("narrow")
            button("Damage", hurt, "primary")
            button("Heal", order(lambda: hand.heal(who=name, amount=read_value(amount.value))))
        _set_a_stat(shown, order)
        if ruleset.hand.conditions:
            _conditions(board, name, order)
        with box(".row"):
            own_dice = ui.switch("Rolls its own dice", value=fight.own_dice.has(name)).classes("grow")
            own_dice.on_value_change(
                tab.does(lambda: fight.set_own_dice(fight.own_dice.switch(name, own_dice.value)))
            )
            button("Remove from the fight", order(lambda: hand.remove(who=name)))


def _set_a_stat(shown: FighterView, order: Callable[..., Any]) -> None:
    stats: dict[str, Any] = {"hp": shown.hp} | {meter.name: meter.left for meter in shown.meters}
    stats |= {
        f"max_{key}" if key in stats else key: value
        for key, value in (shown.sheet or {}).items()
        if key not in hand.NOT_STATS
    }
    set_it = order(lambda: hand.set_stats(who=shown.name, stats={stat.value: read_value(value.value)}))
    with box(".row"):
        stat: ui.select = menu(
            "Stat", {key: f"{label_of(key)}: {as_typed(now)[:20]}" for key, now in stats.items()}, "hp"
        ).classes("grow")
        value: ui.input = field("New value", as_typed(stats["hp"]), set_it).classes("narrow")
        stat.on_value_change(lambda: value.set_value(as_typed(stats[stat.value])))
        button("Set", set_it)


def _conditions(board: Board, name: str, order: Callable[..., Any]) -> None:
    game = board.fight.game
    conditions, subject = (
        game.ruleset.hand.conditions,
        next(one for one in game.fight.fighters if one.name == name),
    )

    def ask_for_details(what: str) -> None:
        condition, details = conditions[what], dict[str, Any]()
        with more.clear():
            others = [foe.name for foe in game.fight.foes_of(subject) if foe.in_fight]
            source = menu("By", others, next(iter(others), None)) if condition.needs_source else None
            Editor(condition.details, details)
            button(
                f"Give {what}",
                order(lambda: hand.give(who=name, what=what, by=source and source.value, details=details)),
                "primary",
            )

    text("h3", "Ailments and conditions")
    with box(".row"):
        for what, condition in conditions.items():
            if condition.has(subject):
                button(f"Cure {what}", order(partial(hand.cure, who=name, what=what)), "primary")
            elif condition.needs_source or condition.details.model_fields:
                button(f"{label_of(what)}…", partial(ask_for_details, what))
            else:
                button(label_of(what), order(partial(hand.give, who=name, what=what)))
    more = box(".stack")


def narrate(tab: Tab, board: Board) -> None:
    with dialog("Narrate") as opened:
        words = field("What happens").props("autofocus autogrow type=textarea")
        private = ui.checkbox("A note for the GM only")
        write = closing(tab, board, opened, lambda: hand.narrate(text=words.value, private=private.value))
        button("Write it in the log", write, "primary")


def improvise(tab: Tab, board: Board) -> None:
    revision = board.fight.revision

    def order() -> Command:
        if board.fight.revision != revision:
            raise BadInput("the fight has moved on, so this was not done")
        return hand.improvise(text=words.value)

    with dialog(f"{board.sight.gm.turn} improvises") as opened:
        spend = closing(tab, board, opened, order)
        words = field("What it does", on_enter=spend).props("autofocus")
        button("Spend the turn", spend, "primary")


def add_fighter(tab: Tab, board: Board) -> None:
    game, party = board.fight.game, tab.campaign.party
    sheet: dict[str, Any] = {}
    with dialog("Add a fighter", "broad") as opened:

        def add(**details: Any) -> Any:
            return closing(tab, board, opened, lambda: hand.add(hidden=hidden.value, **details))

        def check() -> None:
            rules = game.fight.rules
            editor.check(lambda: read_sheet(game.ruleset, rules, Side.ENEMIES, sheet), rules)

        with box(".row"):
            for kind in dict.fromkeys(enemy.sheet.name for enemy in game.fight.enemies):
                button(f"Another {kind}", add(sheet={"name": kind}))
            for hero in party.heroes():
                if not hero.why_it_sits_out and (joining := party.reinforcement(game, hero.name)):
                    button(f"{hero.name}, of the party", add(side="heroes", **joining))
        text("h3", "Or someone new")
        sheet["name"] = "Newcomer"
        editor = Editor(game.ruleset.sheet, sheet, check)
        check()
        with box(".row"):
            button("Add as an enemy", add(sheet=sheet), "primary")
            button("Add as a hero", add(sheet=sheet, side="heroes"))
            hidden = ui.checkbox("Comes in hidden")
            hidden.set_visibility("hidden" in game.ruleset.hand.conditions)


def scene(tab: Tab, board: Board) -> None:
    form, table = board.fight.game.ruleset.scene, dict(board.sight.gm.scene)
    with dialog("The scene") as opened:
        editor: Editor = Editor(form, table, lambda: editor.check(lambda: read_form(form, table)))
        change = closing(
            tab,
            board,
            opened,
            lambda: hand.set_scene(changes=read_form(form, table).model_dump(mode="json")),
        )
        button("Change the scene", change, "primary")


def surprise(tab: Tab, board: Board) -> None:
    with dialog("Surprise") as opened:
        text("p", "For the rest of this round, only one side acts.")
        with box(".row"):
            for side in Side:
                button(
                    f"Only the {side}",
                    closing(tab, board, opened, partial(hand.surprise, side=side.key)),
                )


def end(tab: Tab, board: Board) -> None:
    fallen = any(enemy.status is Status.DEFEATED for enemy in board.fight.game.fight.enemies)
    with dialog("End the fight") as opened:
        text("p", "How did it end?" + " A victory earns the rewards for those defeated so far." * fallen)
        with box(".row"):
            for outcome in Outcome:
                button(
                    label_of(outcome.key),
                    closing(tab, board, opened, partial(steps.end, outcome=outcome.key)),
                )
