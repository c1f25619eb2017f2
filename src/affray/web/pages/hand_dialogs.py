"""The GM's hand: the dialogs that are about no one fighter."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from copy import deepcopy
from typing import Any

from nicegui import ui

from affray.campaign.campaign import Campaign
from affray.campaign.monsters import Monster
from affray.encounters.forms import read_form
from affray.encounters.settings import read_value
from affray.errors import BadInput, Illegal, Stale
from affray.kit import Outcome, Sheet, Side
from affray.play.edits import AddFighter, Edit, known_newcomers
from affray.play.fight import Command, FightInPlay, opened_in
from affray.play.seats import GM
from affray.web.controls import as_typed, label_of
from affray.web.forms import Editor
from affray.web.live import Live, node
from affray.web.parts.monster_picker import monster_picker
from affray.web.tab import Tab
from affray.web.widgets import box, button, dialog, entered_by, field, menu, text


class EditDialog:
    """Its edits carry the view that it showed. If one is refused for that, it stays open and shows the new."""

    def __init__(self, tab: Tab, fight: FightInPlay, opened: ui.dialog) -> None:
        self.tab, self.fight, self.opened = tab, fight, opened
        self.view = fight.view(GM).view
        self.show_again: Callable[[], object] = lambda: None

    def gives(self, command: Callable[[], Command]) -> Callable[..., Any]:
        """A handler that also closes the dialog. A second press finds it closed."""

        def give() -> str | None:
            if not self.opened.value:
                return None
            try:
                result = self.fight.do(GM, command())
            except Stale:
                self.view = self.fight.view(GM).view
                self.show_again()
                raise
            self.opened.close()
            return result.notice or None

        return self.tab.does(give)

    def edits(
        self, name: str, details: Callable[[], Mapping[str, Any]] = dict, /, **fixed: Any
    ) -> Callable[..., Any]:
        """`details` gives what is typed by the time of the press."""
        return self.gives(lambda: Edit(name, {**fixed, **details()}, self.view))


@contextmanager
def edit_dialog(tab: Tab, fight: FightInPlay, title: str, classes: str = "") -> Iterator[EditDialog]:
    with dialog(title, classes) as opened:
        yield EditDialog(tab, fight, opened)


def changes_between(before: Mapping[str, Any], after: Mapping[str, Any]) -> dict[str, Any]:
    """So that a form writes over nothing that it left alone. None is for a key that was emptied."""
    if changes := {key: after.get(key) for key in {**before, **after} if before.get(key) != after.get(key)}:
        return changes
    raise BadInput("nothing has been changed")


def amount_row(form: EditDialog, who: Callable[[], object]) -> None:
    def details() -> dict[str, object]:
        if not amount.value.strip():
            raise BadInput("give the amount: a number, or dice such as 2d6")
        return {"who": who(), "amount": amount.value}

    with box(".row"):
        hurt = form.edits("damage", details)
        amount = field("Amount", on_enter=hurt, placeholder="5 or 2d6").props("autofocus").classes("narrow")
        button("Damage", hurt, "primary")
        button("Heal", form.edits("heal", details))


def several(tab: Tab, fight: FightInPlay) -> None:
    def choices() -> dict[str, str]:
        return {one.name: f"{one.name} ({one.health_text})" for one in form.view.fighters}

    def choose_side(side: Side) -> None:
        who.value = [
            one.name for one in form.view.fighters if one.side == side.key and one.status == "standing"
        ]

    with edit_dialog(tab, fight, "Damage or heal several") as form:
        who = menu("Who", choices(), [], multiple=True).props("use-chips")
        with box(".row"):
            button("All enemies", lambda: choose_side(Side.ENEMIES))
            button("All heroes", lambda: choose_side(Side.HEROES))
        amount_row(form, lambda: who.value)
        text("p.note", "Dice are rolled once, for all of them.")
        form.show_again = lambda: who.set_options(choices())


def narrate(tab: Tab, fight: FightInPlay) -> None:
    with edit_dialog(tab, fight, "Narrate") as form:
        words = field("What happens").props("autofocus autogrow type=textarea")
        private = ui.checkbox("A note for the GM only")
        write = form.edits("narrate", lambda: {"text": words.value, "private": private.value})
        words.on("keydown.ctrl.enter", write, []).on("keydown.meta.enter", write, [])
        button("Write it in the log", write, "primary").props('title="Ctrl+Enter"')


def improvise(tab: Tab, fight: FightInPlay) -> None:
    view = fight.view(GM).view
    with edit_dialog(tab, fight, f"{view.turn} improvises") as form:
        spend = form.gives(lambda: Edit("improvise", {"text": words.value}, view))  # never for a later turn
        words = field("What it does", on_enter=spend).props("autofocus")
        button("Spend the turn", spend, "primary")


def add_fighter(tab: Tab, fight: FightInPlay) -> None:
    sheet: dict[str, Any] = {"name": "Newcomer"}
    editor: Editor

    def adding(table: Mapping[str, Any], side: Side | None) -> AddFighter:
        return AddFighter(table, side, hidden.value, form.view)

    def adds(table: Mapping[str, Any], side: Side | None) -> Callable[..., Any]:
        return form.gives(lambda: adding(table, side))

    def try_as(side: Side, own: FightInPlay) -> Sheet | BadInput | Illegal:
        try:
            return adding(deepcopy(sheet.copy()), side).preview(own)
        except (BadInput, Illegal) as mistake:
            return mistake

    def read(campaign: Campaign) -> list[Sheet | BadInput | Illegal]:
        """A name is sought in the whole bestiary."""
        own = opened_in(campaign, fight)
        return [try_as(side, own) for side in (Side.ENEMIES, Side.HEROES)]

    def show(tried: list[Sheet | BadInput | Illegal]) -> None:
        def as_an_enemy() -> Sheet:
            if not isinstance(tried[0], Sheet):
                raise tried[0]
            return tried[0]

        editor.check(as_an_enemy, fight.house_rules)
        enemy, hero = (
            f"{one.name}{f' ×{one.count}' * (one.count > 1)}, with {one.hp} HP"
            if isinstance(one, Sheet)
            else "cannot be added as it stands"
            for one in tried
        )
        preview.show([node("p.note", f"As an enemy: {enemy}. As a hero: {hero}.")])

    check = tab.reads_apart(read, show)

    def show_form() -> None:
        nonlocal editor
        with fields.clear():
            editor = Editor(fight.ruleset.sheet, sheet, check)
        check()

    def take(monster: Monster) -> None:
        sheet.clear()
        sheet.update(deepcopy(monster.sheet))
        show_form()

    with edit_dialog(tab, fight, "Add a fighter", "broad") as form:
        with box(".row"):
            for label, known in known_newcomers(fight).items():
                button(label, adds(known.sheet, known.side))
        text("h3", "Or someone new")
        monster_picker(tab, fight.ruleset, take)
        fields, preview = entered_by(adds(sheet, Side.ENEMIES)), Live(role="status")
        with box(".row.footer"):
            button("Add as an enemy", adds(sheet, Side.ENEMIES), "primary")
            button("Add as a hero", adds(sheet, Side.HEROES))
            hidden = ui.checkbox("Comes in hidden")
            hidden.set_visibility("hidden" in fight.ruleset.hand.conditions)
        form.show_again = check
        show_form()


def scene(tab: Tab, fight: FightInPlay) -> None:
    def changes() -> dict[str, Any]:
        return {"changes": changes_between(at_first, read_form(kind, table).model_dump(mode="json"))}

    def say_what_it_is_now() -> None:
        now.text = "It is now: " + ", ".join(
            f"{key} {as_typed(value)}" for key, value in form.view.scene.items()
        )

    with edit_dialog(tab, fight, "The scene") as form:
        kind, at_first, table = fight.ruleset.scene, form.view.scene, dict(form.view.scene)
        change = form.edits("set_scene", changes)
        with entered_by(change):
            editor: Editor = Editor(kind, table, lambda: editor.check(lambda: read_form(kind, table)))
        now, form.show_again = text("p.note"), say_what_it_is_now
        button("Change the scene", change, "primary")


def arrivals(tab: Tab, fight: FightInPlay) -> None:
    def add_row(name: str, due: int | None) -> None:
        set_it = form.edits("schedule", lambda: {"in_round": read_value(when.value)}, who=name)
        with box(".row"):
            text("span.grow", name if due else f"{name} (secret)")
            when = field("Round", as_typed(due), set_it).props("inputmode=numeric").classes("narrow")
            button("Set", set_it, about=name)
            button("Bring in now", form.edits("reveal", who=name), about=name)
            if due:
                button("Call off", form.edits("call_off", who=name), about=name)

    def show() -> None:
        waiting = dict.fromkeys(form.view.secret) | form.view.to_come
        with rows.clear():
            for name, due in waiting.items():
                add_row(name, due)
            if not waiting:
                text(
                    "p", "Nobody is waiting. Add a fighter that is secret, or that has a round to arrive in."
                )

    with edit_dialog(tab, fight, "Arrivals") as form:
        rows, form.show_again = box(".stack"), show
        text(
            "p.note", "With a round, it joins as that round begins, and is in the odds. Players are not told."
        )
        show()


def surprise(tab: Tab, fight: FightInPlay) -> None:
    with edit_dialog(tab, fight, "Surprise") as form:
        text("p", "For the rest of this round, only one side acts.")
        with box(".row"):
            for side in Side:
                button(f"Only the {side}", form.edits("surprise", side=side.key))


def end(tab: Tab, fight: FightInPlay) -> None:
    with edit_dialog(tab, fight, "End the fight") as form:
        fallen = any(one.status == "defeated" and not one.is_hero for one in form.view.fighters)
        text("p", "How did it end?" + " A victory earns the rewards for those defeated so far." * fallen)
        with box(".row"):
            for outcome in Outcome:
                button(label_of(outcome.key), form.edits("end", outcome=outcome.key))
