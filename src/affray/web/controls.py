"""The controls for one key of a form. Each changes nothing until somebody uses it."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Protocol

from nicegui import ui
from pydantic.fields import FieldInfo

from affray.encounters.settings import read_value
from affray.errors import BadInput
from affray.kit import Form
from affray.plugins.manual import as_toml, in_words
from affray.spelling import fold_key
from affray.web.widgets import field, menu

Mistakes = Mapping[tuple[str | int, ...], str]
"""By the keys that lead to each, from the control that is given them."""


@dataclass(frozen=True)
class Slot:
    """What a control edits. Values are as a file would hold them, and None is a key that is left out."""

    label: str
    info: FieldInfo
    stated: Any
    usual: Any
    """What holds if it is left out, where that is known beforehand."""
    put: Callable[[Any], None]


class Control(Protocol):
    def show(self, in_force: Any, mistakes: Mistakes, rules: Form | None) -> None:
        """`in_force` is the key's value once the form is read, or None if the form cannot be."""


def label_of(key: str) -> str:
    return key.upper() if len(key) <= 3 else title_of(key)


def title_of(word: str) -> str:
    return re.sub(r"\b[Hh]p\b", "HP", sentence(in_words(word)))


def sentence(words: str) -> str:
    return words[:1].upper() + words[1:]


def full_sentence(clause: str) -> str:
    return sentence(clause) + "." * (not clause.endswith((".", "?")))


def as_typed(value: Any) -> str:
    return "" if value is None else value if isinstance(value, str) else as_toml(value)


def read_typed(typed: str) -> Any:
    try:
        return read_value(typed)
    except BadInput:
        return typed  # the form says what is wrong with it


def told(mistakes: Mistakes) -> str:
    return " ".join(full_sentence(why.replace("this key is", "this is")) for why in mistakes.values())


def mark(entry: ui.element, mistakes: Mistakes) -> None:
    entry.props.update({"error": bool(mistakes), "error-message": told(mistakes)})


def _prepared(entry: ui.input | ui.select, slot: Slot) -> None:
    entry.without_auto_validation()  # it would clear the mistake that has just been marked
    entry.props["title"] = slot.info.description or ""


class Entry:
    """A number, dice or text."""

    def __init__(self, slot: Slot, is_text: bool = False) -> None:
        self.slot, self.is_text = slot, is_text
        self.entry = field(slot.label, self.written(slot.stated)).classes("wide" if is_text else "")
        _prepared(self.entry, slot)
        self.entry.on_value_change(lambda change: slot.put(self.read((change.value or "").strip())))

    def written(self, value: Any) -> str:
        return as_typed(value)

    def read(self, typed: str) -> Any:
        return None if not typed else typed if self.is_text else read_typed(typed)

    def show(self, in_force: Any, mistakes: Mistakes, rules: Form | None) -> None:
        self.entry.props["placeholder"] = self.written(self.slot.usual if in_force is None else in_force)
        mark(self.entry, mistakes)


class ListEntry(Entry):
    """Several of those, with commas between."""

    def written(self, value: Any) -> str:
        return ", ".join(map(as_typed, value)) or "none" if isinstance(value, list) else as_typed(value)

    def read(self, typed: str) -> Any:
        if fold_key(typed) == "none":
            return []
        return [Entry.read(self, item.strip()) for item in typed.split(",") if item.strip()] or None


class Menu:
    """One of a few words, which may be the rows of the house rule `named_by`."""

    def __init__(self, slot: Slot, choices: Iterable[str | bool], named_by: str | None = None) -> None:
        self.slot, self.named_by = slot, named_by
        self.values = {as_typed(choice): choice for choice in choices}
        chosen = fold_key(as_typed(slot.stated))
        self.entry = menu(slot.label, self._options(chosen), chosen)
        _prepared(self.entry, slot)
        self.entry.on_value_change(
            lambda change: slot.put(self.values.get(change.value, change.value or None))
        )

    def show(self, in_force: Any, mistakes: Mistakes, rules: Form | None) -> None:
        chosen = self.entry.value
        if self.named_by and rules is not None:
            self.values = {word: word for word in getattr(rules, self.named_by)}
            self.entry.set_options(self._options(chosen))
        implied = self.slot.usual if in_force is None else in_force
        shown = self.values.get(chosen, chosen) if chosen else implied
        self.entry.props["display-value"] = "" if shown is None else in_words(shown)
        self.entry.classes(**{"remove" if chosen else "add": "implied"})
        mark(self.entry, mistakes)

    def _options(self, chosen: str) -> dict[str, str]:
        words = filter(None, [*self.values, chosen])
        return {"": "(the usual)"} | {word: in_words(self.values.get(word, word)) for word in words}


class Several:
    """Any of a few words or faces. Choosing none is a choice too."""

    def __init__(self, slot: Slot, choices: Iterable[str | int]) -> None:
        self.slot = slot
        chosen = _each_of(slot.usual if slot.stated is None else slot.stated)
        options = {choice: in_words(choice) for choice in [*choices, *chosen]}
        self.entry = menu(slot.label, options, chosen, multiple=True)
        _prepared(self.entry, slot)
        self.entry.on_value_change(lambda change: slot.put(None if self._is_usual else list(change.value)))

    @property
    def _is_usual(self) -> bool:
        return set(self.entry.value) == set(_each_of(self.slot.usual))

    def show(self, in_force: Any, mistakes: Mistakes, rules: Form | None) -> None:
        self.entry.props["display-value"] = in_words(self.entry.value)
        self.entry.classes(**{"add" if self._is_usual else "remove": "implied"})
        mark(self.entry, mistakes)


def _each_of(value: Any) -> list[str | int]:
    """A file may also give them as one text, such as `"stun, sleep"`."""
    items = value if isinstance(value, list) else as_typed(value).replace(";", ",").split(",")
    words = filter(None, (fold_key(as_typed(item)) for item in items))
    return [int(word) if word.isdecimal() else word for word in words]
