"""Fields for any form that a ruleset declares, with each mistake shown beside its field."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, get_args, get_origin

from nicegui import ui
from pydantic.fields import FieldInfo

from affray.dice import Table
from affray.encounters.reading import BadForm
from affray.encounters.settings import read_value
from affray.errors import BadInput
from affray.kit import Form
from affray.plugins.manual import as_toml, choices_in, default_of, left_out_means
from affray.spelling import fold_key
from affray.web.widgets import box, button, field, menu, text

Path = tuple[str | int, ...]


def label_of(key: str) -> str:
    return key.upper() if len(key) <= 3 else key.replace("_", " ").capitalize()


def as_typed(value: Any) -> str:
    return "" if value is None else value if isinstance(value, str) else as_toml(value)


class Editor:
    """Edits `table` in place, as a file would hold it. An empty field is a key that is left out."""

    def __init__(
        self,
        form: type[Form],
        table: dict[str, Any],
        on_change: Callable[[], object] = lambda: None,
        leave_out: tuple[str, ...] = (),
    ) -> None:
        self.table, self.on_change = table, on_change
        self.entries: dict[str, ui.input | ui.select] = {}
        self.lists: dict[str, list[Editor]] = {}
        self.fields = {
            key: form.model_fields[name] for key, name in form.field_names().items() if key not in leave_out
        }
        for written in list(table):
            table[form.keys_by_fold().get(fold_key(written), written)] = table.pop(written)
        with box(".fields"):
            for key, info in self.fields.items():
                self._add_field(key, info)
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

    def show(
        self,
        whole: Mapping[str, Any] | None,
        mistakes: Mapping[Path, str] | None = None,
        rules: Form | None = None,
    ) -> None:
        mistakes = mistakes or {}
        for key, entry in self.entries.items():
            info = self.fields[key]
            own = [
                ": ".join([*map(str, path[1:]), why]) for path, why in mistakes.items() if path[:1] == (key,)
            ]
            implied = as_typed(whole.get(key)) if whole else "" if left_out_means(info) else _usual(info)
            entry.props.update({"error": bool(own), "error-message": " ".join(own).capitalize()})
            if isinstance(entry, ui.select):
                named = isinstance(extra := info.json_schema_extra, dict) and extra.get("one_of_house_rule")
                if named and rules is not None:
                    entry.set_options(_choices(getattr(rules, str(named)), entry.value))
                entry.props["display-value"] = _spoken(entry.value or implied)
                entry.classes(**{"remove" if entry.value else "add": "implied"})
            elif isinstance(entry, ui.input):
                entry.props["placeholder"] = implied if len(implied) < 200 else _example(info)
        for key, editors in self.lists.items():
            for number, editor in enumerate(editors):
                inner = {path[2:]: why for path, why in mistakes.items() if path[:2] == (key, number)}
                editor.show(whole and whole[key][number], inner)
        elsewhere = [
            why
            for path, why in mistakes.items()
            if not path or (path[0] not in self.entries and len(path) == 1)
        ]
        self.mistake.text = " ".join(elsewhere)

    def _add_field(self, key: str, info: FieldInfo) -> None:
        item = next(iter(get_args(info.annotation)), None)
        if get_origin(info.annotation) is tuple and isinstance(item, type) and issubclass(item, Form):
            self._add_list(key, item)
            return
        words = ["true", "false"] if info.annotation is bool else choices_in(info.annotation)
        written = as_typed(self.table.get(key))
        if words or "one_of_house_rule" in (info.json_schema_extra or {}):  # type: ignore[operator]
            chosen = fold_key(written)
            entry: ui.input | ui.select = menu(label_of(key), _choices(words, chosen), chosen)
        else:
            entry = field(label_of(key), written)
            is_table = get_origin(info.annotation) in (dict, Table)
            entry.classes("whole-row" if is_table else "wide" if info.annotation is str else "")
            if is_table:
                entry.props("autogrow type=textarea")
        entry.without_auto_validation()  # it would clear the mistake that `show` has just set
        entry.props["title"] = info.description or ""
        entry.on_value_change(lambda change: self._set(key, (change.value or "").strip()))
        self.entries[key] = entry

    def _set(self, key: str, typed: str) -> None:
        self.table.pop(key, None)
        if typed:
            try:
                self.table[key] = typed if self.fields[key].annotation is str else read_value(typed)
            except BadInput:
                self.table[key] = typed  # the form says what is wrong with it
        self.on_change()

    def _add_list(self, key: str, form: type[Form]) -> None:
        rows, editors = self.table.setdefault(key, []), self.lists.setdefault(key, [])
        what = form.__name__.lower()

        def add(row: dict[str, Any]) -> None:
            with holder, box(".inset") as inset:
                editors.append(editor := Editor(form, row, self.on_change))
                button(f"Remove {what}", lambda: remove(editor, inset), "quiet")

        def remove(editor: Editor, inset: ui.element) -> None:
            del rows[editors.index(editor)]
            editors.remove(editor)
            inset.delete()
            self.on_change()

        def add_new() -> None:
            rows.append(
                {"name": f"{what.capitalize()} {len(rows) + 1}"} if "name" in form.model_fields else {}
            )
            add(rows[-1])
            self.on_change()

        with box(".whole-row.stack"):
            holder = box(".stack")
            button(f"Add {what}", add_new, "quiet")
        for row in rows:
            add(row)


def _spoken(word: str) -> str:
    return {"true": "yes", "false": "no"}.get(word, word.replace("_", " "))


def _choices(words: Iterable[str], chosen: str) -> dict[str, str]:
    return {"": "(the usual)"} | {word: _spoken(word) for word in [*words, chosen] if word}


def _usual(info: FieldInfo) -> str:
    return "" if info.is_required() else as_typed(default_of(info))


def _example(info: FieldInfo) -> str:
    key, row = next(iter(default_of(info).items()))
    return f"only what differs, such as {as_toml({key: row})}"
