"""A game as plain data, with every field, fighter and enum member by its name."""

import dataclasses
from collections.abc import Callable, Mapping
from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import Any, NamedTuple, TypeVar, Union, cast, get_args, get_origin

from affray.dice import Dice
from affray.encounters.encounter import assemble
from affray.encounters.forms import read_form
from affray.encounters.reading import read_sheet
from affray.errors import BadRules
from affray.kit import Fight, Fighter, Form, Ruleset, Sheet, Side
from affray.kit.ruleset import annotations_of
from affray.plugins.catalogue import ruleset_named
from affray.referee.game import Game
from affray.spelling import quoted

Json = dict[str, Any]
Decoder = Callable[[Any, Mapping[str, Fighter]], Any]
"""From a saved value, given the fighters by name."""

_PLAIN = {int, bool, float, str, NoneType}
_SET_UP = {
    Game: {"fight", "secret"},
    Fight: {"ruleset", "runner", "rules", "scene", "fighters", "heroes", "enemies", "plan"},
    Fighter: {"sheet", "place", "leaning"},
}


class SetUp(NamedTuple):
    """What seldom changes in a fight."""

    ruleset: Ruleset
    rules: Form
    scene: Form
    heroes: tuple[Sheet, ...]
    enemies: tuple[Sheet, ...]
    secret: tuple[Sheet, ...]

    @classmethod
    def of(cls, game: Game) -> "SetUp":
        fight = game.fight
        heroes, enemies = (tuple(fighter.sheet for fighter in side) for side in (fight.heroes, fight.enemies))
        return cls(fight.ruleset, fight.rules, fight.scene, heroes, enemies, game.secret)

    def is_same_as(self, other: "SetUp") -> bool:
        """The very same objects, as a step that changes none of them leaves it."""

        def parts(set_up: SetUp) -> list[list[int]]:
            return [list(map(id, group)) for group in (set_up[:3], *set_up[3:])]

        return parts(self) == parts(other)

    def as_json(self) -> Json:
        return {
            "ruleset": self.ruleset.id,
            "house_rules": self.rules.model_dump(mode="json"),
            "scene": self.scene.model_dump(mode="json"),
            "heroes": [sheet.stated() for sheet in self.heroes],
            "enemies": [sheet.stated() for sheet in self.enemies],
            "secret": [sheet.stated() for sheet in self.secret],
            "max_hp": [sheet.hp for sheet in self.heroes + self.enemies],
        }

    @classmethod
    def from_json(cls, saved: Json) -> "SetUp":
        ruleset = ruleset_named(saved["ruleset"])
        rules = read_form(ruleset.house_rules, saved["house_rules"], "house_rules")
        scene = read_form(ruleset.scene, saved["scene"], "scene")
        heroes, enemies, secret = (
            tuple(read_sheet(ruleset, rules, side, table) for table in saved[group])
            for group, side in (("heroes", Side.HEROES), ("enemies", Side.ENEMIES), ("secret", Side.ENEMIES))
        )
        return cls(ruleset, rules, scene, heroes, enemies, secret)


def state_of(game: Game) -> Json:
    """All that changes in play. With its SetUp, it is the whole game."""
    return {**_fields(game), **state_of_fight(game.fight)}


def state_of_fight(fight: Fight[Any]) -> Json:
    return {"fight": _fields(fight), "fighters": [_fields(fighter) for fighter in fight.fighters]}


def restore(set_up: SetUp, state: Json) -> Game:
    """A field that the state lacks keeps its default. The game has no runner until a step gives it one."""
    ruleset, rules, scene, heroes, enemies, secret = set_up
    fighters = [
        ruleset.fighter(name=saved["name"], side=Side.named(saved["side"]), place=place, sheet=sheet, hp=0)
        for place, (sheet, saved) in enumerate(zip(heroes + enemies, state["fighters"], strict=True))
    ]
    game = Game(assemble(ruleset, None, rules, scene, fighters), secret=secret)  # type: ignore[arg-type]
    by_name = {fighter.name: fighter for fighter in fighters}
    for owner, saved in [
        (game, state),
        (game.fight, state["fight"]),
        *zip(fighters, state["fighters"], strict=True),
    ]:
        for name, decode in _decoders(cast(type, type(owner))).items():
            try:
                if name in saved:
                    setattr(owner, name, decode(saved[name], by_name))
            except (LookupError, TypeError, AttributeError):
                raise BadRules(
                    f"the field {name} was saved as {quoted(saved[name])}, which no longer fits its type"
                ) from None
    return game


def restore_to_read(saved: Json, state: Json) -> Game:
    """With no help from its ruleset: who was there, and how they stood. It cannot be played."""
    tables, fighters = saved["heroes"] + saved["enemies"], state["fighters"]
    most = saved.get("max_hp") or [
        table.get("hp", one["hp"] or 1) for table, one in zip(tables, fighters, strict=True)
    ]
    sheets = tuple(Sheet(name=table["name"], hp=hp) for table, hp in zip(tables, most, strict=True))
    secret, heroes = tuple(Sheet(name=table["name"], hp=1) for table in saved["secret"]), len(saved["heroes"])
    return restore(
        SetUp(stand_in_for(saved["ruleset"]), Form(), Form(), sheets[:heroes], sheets[heroes:], secret), state
    )


def stand_in_for(ruleset_id: str) -> Ruleset:
    def unplayable(*anything: object) -> Any:
        return ()

    hooks: Any = dict.fromkeys(("initiative", "act", "tactics", "moves"), unplayable)
    return Ruleset(id=ruleset_id, name=ruleset_id, fight=_BareFight, action=tuple, wording={}, **hooks)


@dataclasses.dataclass(eq=False, kw_only=True)
class _BareFight(Fight[Fighter]):
    pass


def copy_of(game: Game) -> Game:
    return restore(SetUp.of(game), state_of(game))


@cache
def _changing(cls: type) -> dict[str, Any]:
    annotations = annotations_of(cls)
    names = [part.name for part in dataclasses.fields(cls)] if dataclasses.is_dataclass(cls) else annotations
    set_up = {name for base, names in _SET_UP.items() if issubclass(cls, base) for name in names}
    return {name: annotations[name] for name in names if name not in set_up}


def _fields(owner: Any) -> Json:
    return {name: _encode(getattr(owner, name)) for name in _changing(owner.__class__)}


def _encode(value: Any) -> Any:
    if type(value) in _PLAIN:
        return value
    if isinstance(value, Fighter):
        return value.name
    if isinstance(value, Enum):
        return value.name.lower()
    if isinstance(value, Dice):
        return value.as_json()
    if hasattr(value, "_fields") or dataclasses.is_dataclass(value):
        return _fields(value)
    if isinstance(value, Mapping):
        return {_encode(key): _encode(item) for key, item in value.items()}
    if isinstance(value, list | tuple | set):
        items = [_encode(item) for item in value]
        return sorted(items) if isinstance(value, set) else items
    raise TypeError(f"a fight cannot be saved with a {type(value).__name__} in its state")


@cache
def _decoders(cls: type) -> dict[str, Decoder]:
    """Annotations are read once for each class, and not once for each value."""
    return {name: _decoder(annotation) for name, annotation in _changing(cls).items()}


def _decoder(annotation: Any) -> Decoder:
    of_some = cache(lambda: _decoder_of_some(annotation))  # a field that stays None may be of any type
    return lambda value, fighters: None if value is None else of_some()(value, fighters)


def _decoder_of_some(annotation: Any) -> Decoder:
    origin, parts = get_origin(annotation), get_args(annotation)
    if annotation is Any:
        return lambda value, _: value
    if annotation in (int, bool, float, str):
        kinds = str if annotation is str else (int, float)
        return lambda value, _: _only(kinds, value)
    if origin in (Union, UnionType):
        return _decoder(parts[parts[0] is NoneType])
    if origin in (list, tuple, set):
        item = _decoder(parts[0])
        return lambda value, fighters: origin([item(each, fighters) for each in _only(list, value)])
    if origin is dict:
        key, item = map(_decoder, parts)
        return lambda value, fighters: {key(at, fighters): item(each, fighters) for at, each in value.items()}
    if isinstance(annotation, TypeVar) or issubclass(annotation, Fighter):
        return lambda value, fighters: fighters[value]
    if issubclass(annotation, Enum):
        members = {member.name.lower(): member for member in annotation}
        return lambda value, _: members[value]
    if annotation is Dice:
        return lambda value, _: Dice.from_json(value)

    def record(value: Json, fighters: Mapping[str, Fighter]) -> Any:
        known = _decoders(annotation)
        return annotation(
            **{name: known[name](item, fighters) for name, item in value.items() if name in known}
        )

    return record


def _only(kinds: type | tuple[type, ...], value: Any) -> Any:
    if not isinstance(value, kinds):
        raise TypeError
    return value
