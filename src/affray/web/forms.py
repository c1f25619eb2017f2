"""Fields for any form that a ruleset declares, with each mistake shown beside its field."""

from collections.abc import Callable, Mapping
from copy import deepcopy
from functools import cache, partial
from types import NoneType
from typing import Any, get_args, get_origin

from pydantic import BeforeValidator
from pydantic.fields import FieldInfo

from affray.dice import Table
from affray.dice.dice import pool_of
from affray.encounters.forms import BadForm
from affray.errors import BadInput
from affray.kit import Form, Ranges
from affray.plugins.manual import choices_in, default_of, in_words, left_out_means
from affray.spelling import fold_key
from affray.web.controls import (
    Control,
    Entry,
    ListEntry,
    Menu,
    Mistakes,
    Several,
    Slot,
    label_of,
    title_of,
    told,
)
from affray.web.widgets import box, button, field, text


class Editor:
    """Edits `table` in place, as a file would hold it. An empty field is a key that is left out.

    `under` has what holds for those, where it is not the form's default.
    """

    def __init__(
        self,
        form: type[Form],
        table: dict[str, Any],
        on_change: Callable[[], object] = lambda: None,
        leave_out: tuple[str, ...] = (),
        under: Mapping[str, Any] | None = None,
        labels: Mapping[str, str] | None = None,
    ) -> None:
        self.form, self.table, self.on_change = form, table, on_change
        fields = {key: form.model_fields[name] for key, name in form.field_names().items()}
        stated = {self._declared(written): value for written, value in table.items()}
        strays = {
            key: FieldInfo(description="no key of this form: empty it") for key in stated if key not in fields
        }
        usual = _defaults(form) | dict(under or {})
        self.controls: dict[str, Control] = {}
        with box(".fields"):
            for key, info in (fields | strays).items():
                if key not in leave_out:
                    label = (labels or {}).get(key, label_of(key))
                    slot = Slot(label, info, stated.get(key), usual.get(key), partial(self._put, key))
                    self.controls[key] = control_for(slot)
        for control in self.controls.values():
            if isinstance(control, Group):
                control.frame.move()  # to the end, so that no field seems to belong to the group above it
        self.mistake = text("p.mistake").props("role=alert")
        self.show(None)

    def check(self, read: Callable[[], Form], rules: Form | None = None) -> Form | None:
        """Show what `read` makes of the table: the values of the keys left out, or its mistakes."""
        try:
            result = read()
        except BadInput as error:
            self.show(None, error.by_keys if isinstance(error, BadForm) else {(): str(error)}, rules)
            return None
        self.show(result.model_dump(mode="json"), {}, rules)
        return result

    def show(self, in_force: Any, mistakes: Mistakes | None = None, rules: Form | None = None) -> None:
        self.mistake.text = _show_parts(self.controls, in_force, mistakes or {}, rules)

    def _declared(self, written: str) -> str:
        return self.form.keys_by_fold().get(fold_key(written), written)

    def _put(self, key: str, value: Any) -> None:
        _put_in(self.table, key, value, self._declared)
        self.on_change()


def control_for(slot: Slot) -> Control:
    kind, extra = _without_none(slot.info.annotation), slot.info.json_schema_extra
    origin, inner = (
        get_origin(kind),
        [FieldInfo.from_annotation(each) for each in get_args(kind) if each is not ...],
    )
    if isinstance(extra, dict) and "one_of_house_rule" in extra:
        return Menu(slot, (), str(extra["one_of_house_rule"]))
    if kind is bool or choices_in(kind):
        return Menu(slot, choices_in(kind) or [True, False])
    if _is_form(kind):
        return Part(slot)
    if origin is Table and any(isinstance(mark, Ranges) for mark in slot.info.metadata):
        return RollTable(slot)
    if origin is Table and isinstance(slot.usual, list):
        return Several(slot, pool_of(slot.info.default.die).faces)
    if origin is dict and inner:
        return Rows(slot, choices_in(inner[0].annotation), inner[1])
    if origin in (tuple, list) and inner:
        item = inner[0].annotation
        if _is_form(item):
            return Items(slot, item)
        return Several(slot, choices_in(item)) if choices_in(item) else ListEntry(slot, item is str)
    return Entry(slot, kind is str)


class Group:
    """A key that takes several fields. It can be reset, and what that or a removal took can be put back."""

    def __init__(self, slot: Slot) -> None:
        self.slot, self.stated = slot, deepcopy(slot.stated)
        self.parts: dict[Any, Control] = {}
        self._before: Any = None
        self._shown: tuple[Any, Mistakes, Form | None] = None, {}, None
        with box(".whole-row.group").props("role=group") as self.frame:
            self.frame.props["aria-label"] = slot.label
            with box(".row"):
                text("h3", slot.label)
                text("span.note.grow", slot.info.description or "")
                self.reset = button(
                    "Reset", lambda: self.replace(None, f"Reset {slot.label}."), "quiet", slot.label
                )
            self.body = box(".stack")
            with box(".row").props("role=status") as self.undoing:
                self.undone = text("span.note")
                button("Undo", lambda: self.replace(self._before), "quiet", slot.label)
            self.mistake = text("p.mistake").props("role=alert")
        self._fill_afresh()
        self.undoing.visible = False

    def fill(self) -> None:
        """Make the `parts`."""
        raise NotImplementedError

    def value(self, kind: type) -> Any:
        """A copy of what is stated or, failing that, of what is usual."""
        return deepcopy(
            next((each for each in (self.stated, self.slot.usual) if isinstance(each, kind)), kind())
        )

    def put(self, value: Any) -> None:
        self.stated = None if value == self.slot.usual else deepcopy(value)
        self.undoing.visible = False
        self.slot.put(deepcopy(self.stated))
        self.show(*self._shown)

    def replace(self, value: Any, removal: str = "") -> None:
        """With other fields than before."""
        self._before, self._shown = self.stated, (None, {}, self._shown[2])
        self.put(value)
        self._fill_afresh()
        self.undone.text, self.undoing.visible = removal, bool(removal)

    def show(self, in_force: Any, mistakes: Mistakes, rules: Form | None) -> None:
        self._shown = in_force, mistakes, rules
        self.reset.visible = self.stated is not None and bool(self.slot.usual or mistakes.get(()))
        self.frame.classes(**{"remove" if self.stated is not None else "add": "as-usual"})
        self.mistake.text = _show_parts(self.parts, in_force, mistakes, rules)

    def _fill_afresh(self) -> None:
        self.parts = {}
        with self.body.clear():
            self.fill()
        self.show(*self._shown)


class RollTable(Group):
    """It is stated whole, since its bands must fit together. An empty band is never rolled."""

    def fill(self) -> None:
        ranges = {fold_key(band): faces for band, faces in self.value(dict).items()}

        def put(band: str, faces: str | None) -> None:
            _put_in(ranges, band, faces, fold_key)
            self.put(ranges)

        with box(".fields.bands"):
            for band in choices_in(get_args(self.slot.info.annotation)[0]):
                slot = Slot(title_of(band), FieldInfo(), ranges.get(band), "never", partial(put, band))
                self.parts[band] = Entry(slot, is_text=True)


class Part(Group):
    """A form within a form."""

    def fill(self) -> None:
        table = self.value(dict) if self.stated is not None else {}
        form = _without_none(self.slot.info.annotation)
        self.editor = Editor(form, table, lambda: self.put(table or None), under=self.slot.usual)

    def show(self, in_force: Any, mistakes: Mistakes, rules: Form | None) -> None:
        super().show(None, {}, rules)
        self.editor.show(in_force, mistakes, rules)


class Rows(Group):
    """A value for each of some words, or for names of the user's own."""

    def __init__(self, slot: Slot, words: list[str], row: FieldInfo) -> None:
        self.words, self.row = words, row
        self.states_only_changes = any(isinstance(mark, BeforeValidator) for mark in slot.info.metadata)
        super().__init__(slot)

    def rows(self) -> dict[str, Any]:
        rows = {} if self.states_only_changes and self.stated is None else self.value(dict)
        return dict(rows)

    def key_of(self, name: str) -> str:
        return fold_key(name) if self.words or self.states_only_changes else name

    def fill(self) -> None:
        usual = self.slot.usual or {} if self.states_only_changes else {}
        stated = {self.key_of(name): row for name, row in self.rows().items()}
        with box(".fields"):
            for name in dict.fromkeys([*self.words, *usual, *stated]):
                is_own = not self.words and name not in usual
                label = title_of(name)
                put = partial(self.put_row, name, self.new_row() if is_own else None)
                self.parts[name] = part = control_for(
                    Slot(label, self.row, stated.get(name), usual.get(name), put)
                )
                if is_own:
                    with part.reset.parent_slot if isinstance(part, Group) else box():  # type: ignore[union-attr]
                        button("Remove", partial(self.remove, name), "quiet", label)
        if not self.words:
            with box(".row.own-enter"):
                name_field = field(
                    f"Add to {self.slot.label.lower()}", on_enter=lambda: self.add(name_field.value)
                )
                button("Add", lambda: self.add(name_field.value), "", self.slot.label)

    def new_row(self) -> Any:
        return {} if _is_form(self.row.annotation) else ""

    def put_row(self, name: str, if_emptied: Any, row: Any) -> None:
        rows = self.rows()
        _put_in(rows, name, if_emptied if row is None else row, self.key_of)
        self.put(rows or None)

    def add(self, typed: str) -> None:
        name = self.key_of(typed.strip())
        if name and name not in self.parts:
            self.replace(self.rows() | {name: self.new_row()})
        else:
            self.mistake.text = f"There is already one named {typed}." if name else "Type its name first."

    def remove(self, name: str) -> None:
        rows = {key: row for key, row in self.rows().items() if self.key_of(key) != name}
        self.replace(rows or (None if self.states_only_changes else {}), f"Removed {in_words(name)}.")


class Items(Group):
    """A list of forms, such as abilities."""

    def __init__(self, slot: Slot, form: Any) -> None:
        self.form, self.what = form, form.__name__.lower()
        super().__init__(slot)

    def fill(self) -> None:
        self.items = [item if isinstance(item, dict) else {"name": item} for item in self.value(list)]
        for number, item in enumerate(self.items):
            with box(".inset"):
                self.parts[number] = Editor(self.form, item, lambda: self.put(self.items))
                with box(".row"):
                    if number:
                        button("Move up", partial(self.move_up, number), "quiet", f"{self.what} {number + 1}")
                    button(f"Remove {self.what}", partial(self.remove, number), "quiet")
        button(f"Add {self.what}", self.add, "quiet")

    def add(self) -> None:
        named = {"name": f"{self.what.capitalize()} {len(self.items) + 1}"}
        self.replace([*self.items, named if "name" in self.form.model_fields else {}])

    def move_up(self, number: int) -> None:
        self.items.insert(number - 1, self.items.pop(number))
        self.replace(self.items)

    def remove(self, number: int) -> None:
        removed = self.items.pop(number)
        self.replace(self.items, f"Removed {removed.get('name', self.what)}.")


def _show_parts(parts: Mapping[Any, Control], in_force: Any, mistakes: Mistakes, rules: Form | None) -> str:
    """Gives the mistakes that belong to none of the parts."""
    values = dict(enumerate(in_force)) if isinstance(in_force, list) else in_force or {}
    for key, part in parts.items():
        part.show(
            values.get(key), {path[1:]: why for path, why in mistakes.items() if path[:1] == (key,)}, rules
        )
    return told({path: why for path, why in mistakes.items() if not path or path[0] not in parts})


def _put_in(table: dict[str, Any], key: str, value: Any, spelled: Callable[[str], str]) -> None:
    """Under the spelling that the table has already, if any."""
    written = next((each for each in table if spelled(each) == key), key)
    if value is None:
        table.pop(written, None)
    else:
        table[written] = value


@cache
def _defaults(form: type[Form]) -> dict[str, Any]:
    fields = {key: form.model_fields[name] for key, name in form.field_names().items()}
    return {
        key: default_of(info)
        for key, info in fields.items()
        if not (info.is_required() or left_out_means(info))
    }


def _without_none(annotation: Any) -> Any:
    kinds = [kind for kind in get_args(annotation) if kind is not NoneType]
    is_optional = NoneType in get_args(annotation) and len(kinds) == 1
    return FieldInfo.from_annotation(kinds[0]).annotation if is_optional else annotation


def _is_form(annotation: Any) -> bool:
    return isinstance(annotation, type) and issubclass(annotation, Form)
