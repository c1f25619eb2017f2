"""A game as plain data, with every field, fighter and enum member by its name."""

import dataclasses
from collections.abc import Mapping, Sequence
from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import Any, TypeVar, Union, get_args, get_origin

from affray.encounters.encounter import assemble
from affray.kit import Fight, Fighter, Form, Ruleset, Sheet, Side
from affray.kit.ruleset import annotations_of
from affray.referee.game import Game

Json = dict[str, Any]

_SET_UP = {"fight", "ruleset", "runner", "rules", "scene", "fighters", "heroes", "enemies", "sheet", "place"}


def state_of(game: Game) -> Json:
    """All that changes in play. With the house rules, the scene and the sheets, it is the whole game."""
    return {**_fields(game), **state_of_fight(game.fight)}


def state_of_fight(fight: Fight[Any]) -> Json:
    return {"fight": _fields(fight), "fighters": [_fields(fighter) for fighter in fight.fighters]}


def restore(ruleset: Ruleset, rules: Form, scene: Form, sheets: Sequence[Sheet], state: Json) -> Game:
    """A field that the state lacks keeps its default. The game has no runner until a step gives it one."""
    fighters = [
        ruleset.fighter(name=saved["name"], side=Side.named(saved["side"]), place=place, sheet=sheet, hp=0)
        for place, (sheet, saved) in enumerate(zip(sheets, state["fighters"], strict=True))
    ]
    game = Game(assemble(ruleset, None, rules, scene, fighters))  # type: ignore[arg-type]
    by_name = {fighter.name: fighter for fighter in fighters}
    for owner, saved in [
        (game, state),
        (game.fight, state["fight"]),
        *zip(fighters, state["fighters"], strict=True),
    ]:
        for name, annotation in _changing(type(owner)).items():
            if name in saved:
                setattr(owner, name, _decode(saved[name], annotation, by_name))
    return game


def copy_of(game: Game) -> Game:
    fight = game.fight
    sheets = [fighter.sheet for fighter in fight.fighters]
    return restore(fight.ruleset, fight.rules, fight.scene, sheets, state_of(game))


@cache
def _changing(cls: type) -> dict[str, Any]:
    annotations = annotations_of(cls)
    names = (
        [field.name for field in dataclasses.fields(cls)] if dataclasses.is_dataclass(cls) else annotations
    )
    is_part_of_set_up = issubclass(cls, Game | Fight | Fighter)
    return {name: annotations[name] for name in names if not (is_part_of_set_up and name in _SET_UP)}


def _fields(owner: object) -> Json:
    return {name: _encode(getattr(owner, name)) for name in _changing(type(owner))}


def _encode(value: Any) -> Any:
    if type(value) in (int, bool, float, str, NoneType):
        return value
    if isinstance(value, Fighter):
        return value.name
    if isinstance(value, Enum):
        return value.name.lower()
    if dataclasses.is_dataclass(value) or hasattr(value, "_fields"):
        return _fields(value)
    if isinstance(value, Mapping):
        return {_encode(key): _encode(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_encode(item) for item in value]
    raise TypeError(f"a fight cannot be saved with a {type(value).__name__} in its state")


def _decode(value: Any, annotation: Any, fighters: Mapping[str, Fighter]) -> Any:
    if value is None or annotation in (int, bool, float, str, Any):
        return value
    origin, parts = get_origin(annotation), get_args(annotation)
    if origin in (Union, UnionType):
        return _decode(value, parts[parts[0] is NoneType], fighters)
    if origin in (list, tuple):
        return origin(_decode(item, parts[0], fighters) for item in value)
    if origin is dict:
        return {
            _decode(key, parts[0], fighters): _decode(item, parts[1], fighters) for key, item in value.items()
        }
    if isinstance(annotation, TypeVar) or issubclass(annotation, Fighter):
        return fighters[value]
    if issubclass(annotation, Enum):
        return {member.name.lower(): member for member in annotation}[value]
    kinds = _changing(annotation)
    return annotation(
        **{name: _decode(item, kinds[name], fighters) for name, item in value.items() if name in kinds}
    )
