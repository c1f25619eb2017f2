"""The builder's fields: an encounter's name, scene and house rules, and a card for each fighter."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from copy import deepcopy
from functools import partial
from typing import Any

from pydantic import Field

from affray.campaign.bestiary import Monster
from affray.campaign.saved import unused_name
from affray.encounters.reading import BadForm, as_declared, name_in_bestiary, read_form, read_sheet
from affray.encounters.settings import house_rules_over
from affray.errors import BadInput
from affray.kit import Form, Name, Ruleset, Sheet, Side
from affray.spelling import fold_key, listing
from affray.web.controls import Mistakes
from affray.web.forms import Editor
from affray.web.parts.monster_picker import monster_picker
from affray.web.tab import Tab
from affray.web.undoing import offer_undo
from affray.web.widgets import box, button, panel, text

MISTAKES_OPENED = 3


class Heading(Form):
    name: Name = Field(description="what it is called, everywhere")
    description: str = ""


class Fold:
    """A part of the form whose fields are made only once it is opened, as there may be hundreds."""

    def __init__(self, selector: str, make: Callable[[], Editor]) -> None:
        self.make = make
        self.editor: Editor | None = None
        self._shown: tuple[Any, Mistakes, Form | None] = None, {}, None
        with box(selector).on("toggle", lambda: self._fill(), []) as self.frame:
            self.summary = text("summary")
            self.body = box(".stack")

    def open(self) -> None:
        self.frame.props("open")
        self._fill()

    def check(self, read: Callable[[], Any], rules: Form | None = None) -> Any:
        """As `Editor.check` does, whether or not there is an editor yet."""
        try:
            result = read()
            self._shown = result.model_dump(mode="json"), {}, rules
        except BadInput as error:
            result = None
            self._shown = None, error.by_keys if isinstance(error, BadForm) else {(): str(error)}, rules
        self.summary.classes(**{"add" if result is None else "remove": "mistake"})
        if self.editor:
            self.editor.show(*self._shown)
        return result

    def _fill(self) -> None:
        if self.editor is None:
            with self.body:
                self.editor = self.make()
            self.editor.show(*self._shown)


class EncounterForm:
    """Edits `tables` in place."""

    def __init__(
        self, tab: Tab, ruleset: Ruleset, tables: dict[str, Any], on_change: Callable[[], None]
    ) -> None:
        self.tab, self.campaign, self.ruleset, self.on_change = tab, tab.campaign, ruleset, on_change
        self.cards: dict[Side, list[Fold]] = {side: [] for side in Side}
        self.linked: dict[str, dict[str, Any]] = {}
        """The sheet of each monster that a fighter is taken from, as it was when its card was made."""
        self.holders = {}
        with panel(f"{ruleset.name} encounter"):
            self.top = box(".stack.heading-form")
        for side in Side:
            with panel(side.name.capitalize()):
                self.holders[side] = box(".stack")
                if side is Side.ENEMIES:
                    monster_picker(tab, ruleset, self.add_monster)
                with box(".row"):
                    button(
                        "Add a hero" if side is Side.HEROES else "Add an enemy", tab.does(self.add_new, side)
                    )
                    if side is Side.HEROES:
                        self.who_fights = text("span.note")
        self.show(tables)

    def show(self, tables: dict[str, Any]) -> None:
        """Make every field afresh."""
        self.tables, ruleset = tables, self.ruleset
        self.campaigns_rules, self.linked = self.campaign.party.house_rules(ruleset), {}
        usual = self._read_rules({}).model_dump(mode="json")
        with self.top.clear():
            others = ("ruleset", "scene", "house_rules", *(side.key for side in Side))
            self.heading = Editor(Heading, tables, self.on_change, leave_out=others)
            self.scene = Editor(ruleset.scene, tables.setdefault("scene", {}), self.on_change)
            own_rules = tables.setdefault("house_rules", {})
            self.rules = Fold(
                "details", partial(Editor, ruleset.house_rules, own_rules, self.on_change, under=usual)
            )
        for side in Side:
            self.holders[side].clear()
            self.cards[side] = []
            for place, table in enumerate(fighters := tables.setdefault(side.key, [])):
                self._add_card(side, place, table, is_open=len(fighters) == 1)
        self.to_open = MISTAKES_OPENED

    def check(self) -> str | None:
        """Mark each mistake. Gives what stands in the way of odds or of saving, if anything does."""
        ruleset, tables = self.ruleset, self.tables
        if self._is_outdated():
            self.show(tables)
        heading = {key: tables[key] for key in Heading.model_fields if key in tables}
        parts = {
            "the name": self.heading.check(lambda: read_form(Heading, heading)),
            "the scene": self.scene.check(lambda: read_form(ruleset.scene, tables["scene"])),
            "the house rules": (rules := self.rules.check(lambda: self._read_rules(tables["house_rules"]))),
        }
        changed = listing((fold_key(key).replace("_", " ") for key in tables["house_rules"]), "and")
        self.rules.summary.text = "House rules for this encounter" + f": {changed}" * bool(
            tables["house_rules"]
        )
        unfinished = [what for what, form in parts.items() if form is None]
        for side in Side:
            for table, card in zip(tables[side.key], self.cards[side], strict=True):
                if not self._check_card(side, table, card, rules or self._read_rules({})):
                    unfinished.append(self._name_of(table))
        self.to_open = 0
        self.who_fights.text = "With no heroes here, the party fights." * (not tables[Side.HEROES.key])
        if unfinished:
            return f"Finish what is marked in {listing(unfinished[:5] + ['others'] * (len(unfinished) > 5), 'and')}."
        return None if tables[Side.ENEMIES.key] else "Add an enemy."

    def add_new(self, side: Side) -> None:
        fighters = self.tables[side.key]
        name = f"{'Hero' if side is Side.HEROES else 'Enemy'} {len(fighters) + 1}"
        self.insert(side, len(fighters), {"name": self._unused_name(name)}, is_open=True)

    def add_monster(self, monster: Monster) -> None:
        """Picking one again makes one more of it."""
        fighter, enemies = monster.as_fighter(), self.tables[Side.ENEMIES.key]
        for place, table in enumerate(enemies):
            count = table.get("count", 1)
            if isinstance(count, int) and table | {"count": 1} == fighter | {"count": 1}:
                self._take_out(Side.ENEMIES, table)
                self.insert(Side.ENEMIES, place, fighter | {"count": count + 1})
                return
        self.insert(Side.ENEMIES, len(enemies), fighter)

    def insert(self, side: Side, place: int, table: dict[str, Any], is_open: bool = False) -> None:
        place = min(place, len(self.tables[side.key]))
        self.tables[side.key].insert(place, table)
        self._add_card(side, place, table, is_open)
        self.on_change()

    def copy(self, side: Side, table: dict[str, Any]) -> None:
        copied = as_declared(self.ruleset.sheet, deepcopy(table)) | {
            "name": self._unused_name(self._name_of(table))
        }
        self.insert(side, self._place_of(side, table) + 1, copied, is_open=True)

    def remove(self, side: Side, table: dict[str, Any]) -> None:
        place = self._take_out(side, table)
        self.on_change()
        offer_undo(self.tab, f"Removed {self._name_of(table)}.", partial(self.insert, side, place, table))

    def keep_in_bestiary(self, table: dict[str, Any]) -> str:
        return self.campaign.bestiary.add(self.ruleset, [Monster(table)])

    def _add_card(self, side: Side, place: int, table: dict[str, Any], is_open: bool) -> None:
        def make() -> Editor:
            leave_out = ("secret",) * (side is Side.HEROES) + tuple(
                key for key in table if monster and fold_key(key) == "from"
            )
            if monster:
                text(
                    "p.note",
                    f"From {monster} in the bestiary. What you type here changes it for this encounter.",
                )
            editor = Editor(self.ruleset.sheet, table, self.on_change, leave_out, under)
            with box(".row"):
                button("Copy", self.tab.does(self.copy, side, table), "quiet")
                if side is Side.ENEMIES and not monster:
                    button("Keep in the bestiary", self.tab.does(self.keep_in_bestiary, table), "quiet")
                button("Remove", self.tab.does(self.remove, side, table), "quiet")
            return editor

        monster = name_in_bestiary(self.ruleset, table)
        under = self.linked.setdefault(monster, self._sheet_of(monster)) if monster else {}
        with self.holders[side]:
            card = Fold(f"details.card.{side.key}", make)
        card.frame.move(target_index=place)
        self.cards[side].insert(place, card)
        if is_open:
            card.open()

    def _check_card(self, side: Side, table: dict[str, Any], card: Fold, rules: Form) -> Sheet | None:
        whole = partial(self.campaign.bestiary.written_out, self.ruleset, table)
        sheet: Sheet | None = card.check(lambda: read_sheet(self.ruleset, rules, side, whole()), rules)
        number = f" ×{sheet.count}" if sheet and sheet.count > 1 else ""
        state = f"{sheet.hp} HP{' · secret' * sheet.secret}" if sheet else "not finished"
        card.summary.text = f"{self._name_of(table)}{number} · {state}"
        if not sheet and self.to_open:
            self.to_open -= 1
            card.open()
        return sheet

    def _take_out(self, side: Side, table: dict[str, Any]) -> int:
        place = self._place_of(side, table)
        del self.tables[side.key][place]
        self.cards[side].pop(place).frame.delete()
        return place

    def _place_of(self, side: Side, table: dict[str, Any]) -> int:
        for place, other in enumerate(self.tables[side.key]):
            if other is table:
                return place
        raise BadInput(f"{self._name_of(table)} is no longer in this encounter")

    def _name_of(self, table: Mapping[str, Any]) -> str:
        linked = self.linked.get(monster := name_in_bestiary(self.ruleset, table) or "", {})
        return str((linked | as_declared(self.ruleset.sheet, table)).get("name", monster or "Unnamed"))

    def _unused_name(self, name: str) -> str:
        return unused_name(name, (self._name_of(table) for side in Side for table in self.tables[side.key]))

    def _sheet_of(self, monster: str) -> dict[str, Any]:
        with suppress(BadInput):  # its card says so
            return self.campaign.bestiary.named(self.ruleset, monster).sheet
        return {}

    def _read_rules(self, own: Mapping[str, Any]) -> Form:
        return read_form(self.ruleset.house_rules, house_rules_over(self.ruleset, self.campaigns_rules, own))

    def _is_outdated(self) -> bool:
        return self.campaigns_rules != self.campaign.party.house_rules(self.ruleset) or any(
            sheet != self._sheet_of(monster) for monster, sheet in self.linked.items()
        )
