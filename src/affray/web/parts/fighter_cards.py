"""One side's fighters in the builder, a card for each."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from copy import deepcopy
from functools import partial
from typing import Any

from affray.campaign.monsters import Monster
from affray.campaign.saved import unused_name
from affray.encounters.forms import BadForm, as_declared
from affray.encounters.reading import name_in_bestiary, read_sheet
from affray.errors import BadInput
from affray.kit import Form, Ruleset, Sheet, Side
from affray.spelling import fold_key
from affray.web.controls import Mistakes
from affray.web.forms import Editor
from affray.web.parts.monster_picker import monster_picker
from affray.web.tab import Tab
from affray.web.undoing import offer_undo
from affray.web.widgets import box, button, text

MISTAKES_OPENED = 3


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


class FighterCards:
    """Edits the list that it is shown, in place."""

    def __init__(
        self,
        tab: Tab,
        ruleset: Ruleset,
        side: Side,
        on_change: Callable[[], None],
        other_names: Callable[[], Iterable[str]],
    ) -> None:
        """A new fighter is given none of the `other_names`."""
        self.tab, self.campaign, self.ruleset, self.side = tab, tab.campaign, ruleset, side
        self.on_change, self.other_names = on_change, other_names
        self.holder = box(".stack")
        if side is Side.ENEMIES:
            monster_picker(tab, ruleset, self.add_monster)
        with box(".row") as self.footer:
            button("Add a hero" if side is Side.HEROES else "Add an enemy", tab.does(self.add_new))
        self.show([])

    def show(self, fighters: list[dict[str, Any]]) -> None:
        self.fighters, self.cards, self.to_open = fighters, list[Fold](), MISTAKES_OPENED
        self.linked: dict[str, dict[str, Any]] = {}
        """The sheet of each monster that a fighter is taken from, as it was when its card was made."""
        self.holder.clear()
        for place, table in enumerate(fighters):
            self._add_card(place, table, is_open=len(fighters) == 1)

    def check(self, rules: Form) -> list[str]:
        """Marks each mistake, and gives the names of those that have one."""
        if any(sheet != self._sheet_of(monster) for monster, sheet in self.linked.items()):
            self.show(self.fighters)
        cards = zip(self.fighters, self.cards, strict=True)
        unfinished = [
            self._name_of(table) for table, card in cards if not self._check_card(table, card, rules)
        ]
        self.to_open = 0
        return unfinished

    def names(self) -> list[str]:
        return [self._name_of(table) for table in self.fighters]

    def add_new(self) -> None:
        fighters = self.fighters
        name = f"{'Hero' if self.side is Side.HEROES else 'Enemy'} {len(fighters) + 1}"
        self.insert(len(fighters), {"name": self._unused_name(name)}, is_open=True)

    def add_monster(self, monster: Monster) -> None:
        """Picking one again makes one more of it."""
        fighter, enemies = monster.as_fighter(), self.fighters
        for place, table in enumerate(enemies):
            count = table.get("count", 1)
            if isinstance(count, int) and table | {"count": 1} == fighter | {"count": 1}:
                self._take_out(table)
                self.insert(place, fighter | {"count": count + 1})
                return
        self.insert(len(enemies), fighter)

    def insert(self, place: int, table: dict[str, Any], is_open: bool = False) -> None:
        place = min(place, len(self.fighters))
        self.fighters.insert(place, table)
        self._add_card(place, table, is_open)
        self.on_change()

    def copy(self, table: dict[str, Any]) -> None:
        copied = as_declared(self.ruleset.sheet, deepcopy(table)) | {
            "name": self._unused_name(self._name_of(table))
        }
        self.insert(self._place_of(table) + 1, copied, is_open=True)

    def remove(self, table: dict[str, Any]) -> None:
        place = self._take_out(table)
        self.on_change()
        offer_undo(self.tab, f"Removed {self._name_of(table)}.", partial(self.insert, place, table))

    def keep_in_bestiary(self, table: dict[str, Any]) -> str:
        return self.campaign.bestiary.add(self.ruleset, [Monster(table)])

    def _add_card(self, place: int, table: dict[str, Any], is_open: bool) -> None:
        def make() -> Editor:
            leave_out = ("secret",) * (self.side is Side.HEROES) + tuple(
                key for key in table if monster and fold_key(key) == "from"
            )
            if monster:
                text(
                    "p.note",
                    f"From {monster} in the bestiary. What you type here changes it for this encounter.",
                )
            editor = Editor(self.ruleset.sheet, table, self.on_change, leave_out, under)
            with box(".row"):
                button("Copy", self.tab.does(self.copy, table), "quiet")
                if self.side is Side.ENEMIES and not monster:
                    button("Keep in the bestiary", self.tab.does(self.keep_in_bestiary, table), "quiet")
                button("Remove", self.tab.does(self.remove, table), "quiet")
            return editor

        monster = name_in_bestiary(self.ruleset, table)
        under = self.linked.setdefault(monster, self._sheet_of(monster)) if monster else {}
        with self.holder:
            card = Fold(f"details.card.{self.side.key}", make)
        card.frame.move(target_index=place)
        self.cards.insert(place, card)
        if is_open:
            card.open()

    def _check_card(self, table: dict[str, Any], card: Fold, rules: Form) -> Sheet | None:
        whole = partial(self.campaign.bestiary.written_out, self.ruleset, table)
        sheet: Sheet | None = card.check(lambda: read_sheet(self.ruleset, rules, self.side, whole()), rules)
        number = f" ×{sheet.count}" if sheet and sheet.count > 1 else ""
        state = f"{sheet.hp} HP{' · secret' * sheet.secret}" if sheet else "not finished"
        card.summary.text = f"{self._name_of(table)}{number} · {state}"
        if not sheet and self.to_open:
            self.to_open -= 1
            card.open()
        return sheet

    def _take_out(self, table: dict[str, Any]) -> int:
        place = self._place_of(table)
        del self.fighters[place]
        self.cards.pop(place).frame.delete()
        return place

    def _place_of(self, table: dict[str, Any]) -> int:
        for place, other in enumerate(self.fighters):
            if other is table:
                return place
        raise BadInput(f"{self._name_of(table)} is no longer in this encounter")

    def _name_of(self, table: Mapping[str, Any]) -> str:
        linked = self.linked.get(monster := name_in_bestiary(self.ruleset, table) or "", {})
        return str((linked | as_declared(self.ruleset.sheet, table)).get("name", monster or "Unnamed"))

    def _unused_name(self, name: str) -> str:
        return unused_name(name, [*self.names(), *self.other_names()])

    def _sheet_of(self, monster: str) -> dict[str, Any]:
        with suppress(BadInput):  # its card says so
            return self.campaign.bestiary.named(self.ruleset, monster).sheet
        return {}
