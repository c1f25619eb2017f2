"""Copies of a fight in plain Python."""

from collections.abc import Callable, Iterable
from copy import deepcopy
from dataclasses import fields, is_dataclass
from functools import cache
from itertools import chain, compress
from operator import attrgetter, is_not
from typing import Any

from affray.kit import Fight, Form
from affray.kit.fight import Runner
from affray.referee.game import Game


def copy_fight(fight: Fight[Any], runner: Runner) -> Fight[Any]:
    """What cannot change is shared, since a rule may ask if it `is` some constant."""
    unchanging = [
        fight.ruleset,
        fight.runner,
        *(part.value for part in Snapshot(fight).outline if type(part) is _ByValue),
    ]
    copy = deepcopy(fight, {id(part): part for part in unchanging})
    copy.runner = runner
    return copy


class Snapshot:
    """What each changeable object of a fight holds, to be put back in those same objects."""

    def __init__(self, fight: Fight[Any] | Game) -> None:
        self.numbers: dict[int, int] = {}
        self.contents: list[tuple[Any, Any]] = []
        self.readers: list[Callable[[Any], Iterable[Any]]] = []
        self.outline: list[Any] = []
        self._note(fight)

    def key(self) -> object:
        """Equal for equal states."""
        return tuple(self.outline)

    def held_now(self) -> list[Any]:
        """All that those objects hold at this moment, in one row. It is far quicker than a new snapshot."""
        held: list[Any] = []
        for (holder, _), read in zip(self.contents, self.readers, strict=True):
            held += read(holder)
            held.append(holder)
        return held

    def has_the_objects_of(self, other: "Snapshot") -> bool:
        return self.numbers == other.numbers

    def restore(self) -> None:
        for (holder, content), read in zip(self.contents, self.readers, strict=True):
            if isinstance(holder, list):
                holder[:] = content
            elif isinstance(holder, (dict, set)):
                holder.clear()
                holder.update(content)
            else:
                changed = map(is_not, read(holder), content)
                for name, held in compress(zip(_state_in(holder.__class__), content, strict=True), changed):
                    setattr(holder, name, held)

    def _note(self, value: Any) -> None:
        kind, outline = type(value), self.outline
        if isinstance(value, Form):
            outline.append(_ByValue(value))
        elif isinstance(value, tuple):
            outline += (kind, len(value))
            self._note_all(value)
        elif id(value) in self.numbers:
            outline.append((self.numbers[id(value)],))
        elif isinstance(value, list | dict | set):
            self.numbers[id(value)] = len(self.contents)
            self.contents.append((value, value.copy()))
            self.readers.append(_keys_and_values if isinstance(value, dict) else iter)
            outline += (kind, frozenset(value) if isinstance(value, set) else len(value))
            self._note_all(value.items() if isinstance(value, dict) else () if kind is set else value)
        elif is_dataclass(value) and not _is_frozen(value):
            self.numbers[id(value)] = len(self.contents)
            self.readers.append(read := _reader_of(value.__class__))
            self.contents.append((value, content := read(value)))
            outline.append(kind)
            self._note_all(content)
        else:
            outline.append(_ByValue(value) if is_dataclass(kind) else value)

    def _note_all(self, values: Any) -> None:
        for value in values:
            if value is None or isinstance(value, int | str):
                self.outline.append(value)
            else:
                self._note(value)


class _ByValue:
    """For what never changes, and may hold a dict that has no hash. A rule may put another in its place."""

    def __init__(self, value: object) -> None:
        self.value = value

    def __hash__(self) -> int:
        return hash(
            tuple([held for held in getattr(self.value, "__dict__", {}).values() if type(held) is int])
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _ByValue) and (self.value is other.value or self.value == other.value)


@cache
def _state_in(cls: type) -> list[str]:
    outside = ("ruleset", "runner") if issubclass(cls, Fight) else ()
    return [field.name for field in fields(cls) if field.name not in outside]


@cache
def _reader_of(cls: type) -> Callable[[Any], Iterable[Any]]:
    names = _state_in(cls)
    return attrgetter(*names) if len(names) > 1 else lambda value: [getattr(value, name) for name in names]


def _keys_and_values(mapping: dict[Any, Any]) -> Iterable[Any]:
    return chain(mapping, mapping.values())


def _is_frozen(value: Any) -> bool:
    return bool(value.__dataclass_params__.frozen)
