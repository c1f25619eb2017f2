"""The GM's hand, on one fighter."""

from copy import deepcopy
from functools import partial
from typing import Any

from nicegui import ui

from affray.encounters.settings import read_value
from affray.play.commands import GiveOrder, SetOwnDice
from affray.play.edits import NOT_STATS, conditions_on, read_as_sheet_of, stated_sheet
from affray.play.fight import FightInPlay
from affray.play.seats import GM
from affray.referee.view import FighterView
from affray.web.controls import as_typed, label_of
from affray.web.forms import Editor
from affray.web.live import Live, node
from affray.web.pages.hand_dialogs import EditDialog, amount_row, changes_between, edit_dialog
from affray.web.parts.answers import standing_choices
from affray.web.parts.order import gauges, tags
from affray.web.tab import Tab
from affray.web.widgets import box, button, entered_by, field, menu, text


def fighter(tab: Tab, fight: FightInPlay, name: str) -> None:
    with edit_dialog(tab, fight, name, "fighter") as form:
        FighterDialog(form, name)


class FighterDialog:
    def __init__(self, form: EditDialog, name: str) -> None:
        self.form, self.tab, self.fight, self.name = form, form.tab, form.fight, name
        self.card = Live(".card")
        amount_row(form, lambda: name)
        self.add_stat_row()
        self.conditions, self.details = box(".row"), box(".stack")
        self.add_pin_row()
        self.pins = box(".row")
        self.add_turn_rows()
        self.standing = Live(".stack")
        self.tab.draws(self.show_standing_choices, into=self.standing)
        with box(".row"):
            own_dice = ui.switch("Rolls its own dice", value=self.fight.rolls_own_dice(name)).classes("grow")
            own_dice.on_value_change(
                self.tab.does(lambda: self.fight.do(GM, SetOwnDice([name], own_dice.value)))
            )
            button("Remove from the fight", form.edits("remove", who=name))
        form.show_again = self.show
        self.show()

    @property
    def shown(self) -> FighterView | None:
        return next((one for one in self.form.view.fighters if one.name == self.name), None)

    def show(self) -> None:
        """The parts that tell how it stands. What has been typed is left alone."""
        if (shown := self.shown) is None:
            self.form.opened.close()
            return
        self.card.show([*gauges(shown), tags(shown), node("p.note", (shown.tie_break or "").capitalize())])
        self.stat.set_options(self.stat_choices())
        with self.conditions.clear():
            for what, has_it in conditions_on(self.fight, self.name).items():
                self.add_condition(what, has_it)
        with self.pins.clear():
            for pin in shown.pins:
                button(f"Unpin {pin.text}", self.form.edits("unpin", who=self.name, text=pin.text), "quiet")

    def show_standing_choices(self) -> None:
        """They are found in the background."""
        if any(one.name == self.name for one in self.fight.saved.game.fight.fighters):
            self.standing.show(standing_choices(self.tab, self.fight, self.name))

    def stats(self) -> dict[str, Any]:
        if (shown := self.shown) is None:
            return {"hp": 0}
        left: dict[str, Any] = {"hp": shown.hp} | {meter.name: meter.left for meter in shown.meters}
        sheet = {key: value for key, value in (shown.sheet or {}).items() if key not in NOT_STATS}
        return left | {f"max_{key}" if key in left else key: value for key, value in sheet.items()}

    def stat_choices(self) -> dict[str, str]:
        return {
            key: f"{label_of(key)}…" if _needs_a_form(now) else f"{label_of(key)}: {as_typed(now)[:20]}"
            for key, now in self.stats().items()
        }

    def add_stat_row(self) -> None:
        def choose() -> None:
            if _needs_a_form(now := self.stats()[self.stat.value]):
                self.open_sheet()
            else:
                value.set_value(as_typed(now))

        def details() -> dict[str, Any]:
            return {"stats": {self.stat.value: read_value(value.value) if value.value.strip() else None}}

        set_it = self.form.edits("set_stats", details, who=self.name)
        with box(".row"):
            self.stat: ui.select = menu("Stat", self.stat_choices(), "hp").classes("grow")
            self.stat.on_value_change(self.tab.reads(choose))
            value: ui.input = field("New value", as_typed(self.stats()["hp"]), set_it).classes("narrow")
            button("Set", set_it)
            button("Whole sheet…", self.tab.reads(self.open_sheet))

    def open_sheet(self) -> None:
        fight, name = self.fight, self.name
        at_first = stated_sheet(fight, name)
        table = deepcopy(at_first)

        def check() -> None:
            editor.check(lambda: read_as_sheet_of(fight, name, table), fight.house_rules)

        def details() -> dict[str, Any]:
            return {
                "stats": {
                    f"max_{key}" if f"max_{key}" in self.stats() else key: value
                    for key, value in changes_between(at_first, table).items()
                }
            }

        self.form.opened.close()
        with edit_dialog(self.tab, fight, f"{name}'s sheet", "broad") as form:
            change = form.edits("set_stats", details, who=name)
            with entered_by(change):
                editor = Editor(fight.ruleset.sheet, table, check, leave_out=NOT_STATS)
            check()
            text("p.note", "HP here is the most that it can have. Its wounds stay as they are.")
            with box(".row.footer"):
                button("Change the sheet", change, "primary")

    def add_condition(self, what: str, has_it: bool) -> None:
        condition = self.fight.ruleset.hand.conditions[what]
        if has_it:
            button(f"Cure {what}", self.form.edits("cure", who=self.name, what=what), "primary")
        elif condition.needs_source or condition.details.model_fields:
            button(f"{label_of(what)}…", partial(self.ask_for_details, what))
        else:
            button(label_of(what), self.form.edits("give", who=self.name, what=what))

    def ask_for_details(self, what: str) -> None:
        condition, details, shown = self.fight.ruleset.hand.conditions[what], dict[str, Any](), self.shown
        foes = [
            one.name
            for one in self.form.view.fighters
            if shown and one.side != shown.side and one.status == "standing"
        ]
        with self.details.clear():
            source = menu("By", foes, next(iter(foes), None)) if condition.needs_source else None
            Editor(condition.details, details)
            give = self.form.edits(
                "give", lambda: {"by": source and source.value}, who=self.name, what=what, details=details
            )
            button(f"Give {what}", give, "primary")

    def add_pin_row(self) -> None:
        def details() -> dict[str, Any]:
            lasting = read_value(rounds.value) if rounds.value.strip() else None
            return {"text": words.value, "rounds": lasting, "private": private.value}

        pin = self.form.edits("pin", details, who=self.name)
        with box(".row"):
            words = field("Note", on_enter=pin).classes("grow")
            rounds = (
                field("Rounds", on_enter=pin, placeholder="all").props("inputmode=numeric").classes("narrow")
            )
            private = ui.checkbox("Private")
            button("Pin", pin)

    def add_turn_rows(self) -> None:
        others = [
            one.name for one in self.form.view.fighters if one.name != self.name and one.status == "standing"
        ]
        places: dict[str, dict[str, str]] = {"First": {"where": "first"}}
        places |= {f"After {other}": {"where": "after", "other": other} for other in others}
        places["Where the rules put it"] = {"where": "back"}
        with box(".row"):
            place = menu("Place in the order", list(places), "First").classes("grow")
            button("Move", self.form.edits("move", lambda: places[place.value], who=self.name))
        order = self.form.gives(lambda: GiveOrder(self.name, words.value))
        with box(".row"):
            words = field(
                "Order for its turn", on_enter=order, placeholder="an action and its target"
            ).classes("grow")
            button("Give the order", order)


def _needs_a_form(value: object) -> bool:
    return isinstance(value, list | dict)
