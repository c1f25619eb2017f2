"""From a file's tables to an Encounter, or to a message that says where each mistake is."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from affray import limits
from affray.encounters.encounter import Encounter, numbered
from affray.errors import BadInput
from affray.kit import Form, Name, Positive, Ruleset, Sheet, Side
from affray.kit.fighter import Preference
from affray.kit.forms import MISTAKES_SHOWN
from affray.plugins.catalogue import ruleset_ids, ruleset_named
from affray.spelling import fold_key, fold_name, listing, quoted, suggestion

AnyForm = TypeVar("AnyForm", bound=Form)

MISTAKES_SOUGHT = 100
FROM = "from"

_WHAT_IS_RIGHT = {
    "int": "a whole number",
    "finite": "a whole number",
    "bool": "true or false",
    "string": "text in quotes",
    "list": "a list, in [square brackets]",
    "tuple": "a list, in [square brackets]",
    "dict": "a table of keys, in {curly brackets}",
    "model": "a table of keys, in {curly brackets}",
}


class BadForm(BadInput):
    def __init__(self, message: str, by_keys: Mapping[tuple[str | int, ...], str] | None = None) -> None:
        super().__init__(message)
        self.by_keys = by_keys or {}


class Outline(Form):
    """What every encounter file has, whatever its ruleset."""

    ruleset: str = ""
    name: Name | None = None
    description: str = ""
    house_rules: dict[str, Any] = {}  # noqa: RUF012
    scene: dict[str, Any] = {}  # noqa: RUF012
    heroes: tuple[dict[str, Any], ...] = ()
    enemies: tuple[dict[str, Any], ...] = ()
    steps: tuple[dict[str, Any], ...] | None = None
    """An adventure has these in place of enemies."""


class StepOutline(Form):
    name: Name | None = None
    description: str = ""
    rest: bool = False
    encounter: str | None = None
    repeat: Positive = 1
    house_rules: dict[str, Any] = {}  # noqa: RUF012
    scene: dict[str, Any] = {}  # noqa: RUF012
    enemies: tuple[dict[str, Any], ...] = ()


def read_name(typed: str) -> str:
    return str(read_form(Outline, {"name": typed}).name)


def as_declared(form: type[Form], table: Mapping[str, Any]) -> dict[str, Any]:
    """The table with each key spelled as `form` declares it. One that it does not know stays as it is."""
    declared = form.keys_by_fold()
    spelled = {declared.get(fold_key(key), key): value for key, value in table.items()}
    return spelled if len(spelled) == len(table) else dict(table)  # reading it will say which is given twice


def name_in_bestiary(ruleset: Ruleset, table: Mapping[str, Any]) -> str | None:
    """The monster that a sheet is taken `from`, if any."""
    name = None if FROM in ruleset.sheet.keys_by_fold() else _value_at(table, FROM)
    return None if name is None else str(name)


def names_a_foe(prefers: str) -> bool:
    return fold_key(prefers).upper() not in Preference.__members__


def without_absent_favourite(
    ruleset: Ruleset, table: Mapping[str, Any], foes: Iterable[str]
) -> dict[str, Any]:
    """The sheet, preferring no foe but one of these."""
    table = as_declared(ruleset.sheet, table)
    if names_a_foe(prefers := str(table.get("prefers"))) and fold_name(prefers) not in map(fold_name, foes):
        table.pop("prefers", None)
    return table


def read_encounter(tables: Mapping[str, Any], untitled: str = "Encounter") -> Encounter:
    return read_outline(*outline_of(tables), untitled)


def outline_of(tables: Mapping[str, Any]) -> tuple[Ruleset, Outline]:
    outline = read_form(Outline, tables)
    if not outline.ruleset:
        choices = listing(f'"{ruleset_id}"' for ruleset_id in ruleset_ids())
        raise BadInput(f"ruleset is missing: begin the file with ruleset = {choices}")
    return ruleset_named(outline.ruleset), outline


def read_outline(
    ruleset: Ruleset, outline: Outline, untitled: str = "Encounter", fresh: bool = True
) -> Encounter:
    """Not `fresh` from a file, it may have lost a foe whom someone prefers, which is then no mistake."""
    if outline.steps is not None:
        from affray.encounters.steps import read_adventure  # which reads each step with this function

        return read_adventure(ruleset, outline, untitled, fresh)
    rules = read_form(ruleset.house_rules, outline.house_rules, "house_rules")
    scene = read_form(ruleset.scene, outline.scene, "scene")
    sheets: dict[Side, list[Sheet]] = {side: [] for side in Side}
    mistakes: list[str] = []
    for side, tables in ((Side.HEROES, outline.heroes), (Side.ENEMIES, outline.enemies)):
        for number, table in enumerate(tables[: limits.FIGHTERS + 1], 1):
            try:
                sheets[side].append(read_sheet(ruleset, rules, side, table, number))
            except BadInput as error:
                mistakes += str(error).splitlines()
            if len(mistakes) > MISTAKES_SOUGHT:
                raise all_mistakes(mistakes)
    if sum(sheet.count for side in Side for sheet in sheets[side]) > limits.FIGHTERS:
        mistakes.append(f"there are too many fighters: the limit is {limits.FIGHTERS} in a fight")
    if not outline.enemies:
        mistakes.append("there are no enemies: add at least one, under [[enemies]]")
    if mistakes:
        raise all_mistakes(mistakes)
    enemies = tuple(sheet for sheet in sheets[Side.ENEMIES] if not sheet.waits_for_the_gm)
    secret = tuple(sheet for sheet in sheets[Side.ENEMIES] if sheet.waits_for_the_gm)
    if not enemies:
        raise BadInput("every enemy is secret: at least one must be in the fight when it begins")
    for side, present in ((Side.HEROES, sheets[Side.HEROES]), (Side.ENEMIES, list(enemies))):
        if present and all(sheet.arrives_in_round for sheet in present):
            raise BadInput(f"all the {side} arrive later: at least one must be in the fight when it begins")
    heroes, name = tuple(sheets[Side.HEROES]), outline.name or untitled
    if heroes and fresh:
        require_known_favourites(heroes, enemies + secret)
        require_known_favourites(enemies + secret, heroes)
    return Encounter(ruleset, name, outline.description, rules, scene, heroes, enemies, secret)


def require_known_favourites(sheets: Sequence[Sheet], foes: Sequence[Sheet]) -> None:
    naming = [sheet for sheet in sheets if names_a_foe(sheet.prefers)]
    names = (
        [*(foe.name for foe in foes), *numbered([foe.name for foe in foes for _ in range(foe.count)])]
        if naming
        else []
    )
    for sheet in naming:
        if fold_name(sheet.prefers) not in map(fold_name, names):
            choices = dict.fromkeys([*(preference.key for preference in Preference), *names])
            raise BadInput(
                f"{quoted(sheet.name)}: prefers: there is no foe {quoted(sheet.prefers)}: {suggestion(sheet.prefers, choices)}"
            )


def read_sheet(ruleset: Ruleset, rules: Form, side: Side, table: Mapping[str, Any], number: int = 1) -> Sheet:
    place = f"{'hero' if side is Side.HEROES else 'enemy'} {label_of(table, number)}"
    if monster := name_in_bestiary(ruleset, table):
        raise BadInput(
            f"{place}: it is taken from {quoted(monster)} in a bestiary, which only a campaign has"
        )
    sheet = read_form(ruleset.sheet, table, place, rules=rules, side=side)
    if sheet.secret and side is Side.HEROES:
        raise BadInput(f"{place}: secret: only an enemy can be secret")
    return sheet


def read_form(form: type[AnyForm], table: Mapping[str, Any], place: str = "", **context: object) -> AnyForm:
    try:
        return form.model_validate(table, context=context)
    except ValidationError as error:
        mistakes = [(details["loc"], _complaint(details)) for details in error.errors()]
    lines = [
        ": ".join(filter(None, [place, *_path(table, keys), line]))
        for keys, complaint in mistakes
        for line in complaint.splitlines()
    ]
    raise BadForm(str(all_mistakes(lines)), dict(mistakes))


def all_mistakes(mistakes: list[str]) -> BadInput:
    rest = len(mistakes) - MISTAKES_SHOWN
    return BadInput("\n".join(mistakes[:MISTAKES_SHOWN] + [f"and {rest} more mistakes"] * (rest > 0)))


def label_of(table: object, number: int) -> str:
    name = _value_at(table, "name")
    return quoted(name) if isinstance(name, str) and name.strip() else f"number {number}"


def _value_at(table: object, key: str | int) -> object:
    if isinstance(table, Mapping):
        return next((value for written, value in table.items() if fold_key(str(written)) == key), None)
    return table[key] if isinstance(table, Sequence) and isinstance(key, int) else None


def _path(table: object, keys: Sequence[str | int]) -> Iterator[str]:
    for key in keys:
        table = _value_at(table, key)
        if key != "[key]":
            yield label_of(table, key + 1) if isinstance(key, int) else key


def _complaint(details: ErrorDetails) -> str:
    kind, context, given = details["type"], details.get("ctx", {}), quoted(details["input"])
    match kind:
        case "value_error":
            return str(context["error"])
        case "missing":
            return "this key is required"
        case "greater_than_equal":
            return f"should be at least {context['ge']:,}, not {given}"
        case "less_than_equal":
            return f"should be at most {context['le']:,}, not {given}"
    right = _WHAT_IS_RIGHT.get(kind.partition("_")[0])
    return f"should be {right}, not {given}" if right else f"{details['msg']}, not {given}"
