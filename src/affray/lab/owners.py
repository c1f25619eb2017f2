"""What a parameter can belong to: a sheet, a side, the scene or the house rules, and the names of each.

Names need not be unique, so an owner is told from the others by its address. It answers to several
names, and its label is the first of them that no other owner answers to.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, count, islice
from typing import Annotated, NamedTuple, cast

from pydantic import Field

from affray import limits
from affray.encounters.adventure import Adventure
from affray.encounters.encounter import Encounter, numbered
from affray.kit import Form, Positive, Sheet
from affray.spelling import fold_name

Address = tuple[str | int, ...]
"""The way to a value through an encounter's tables."""


class Located(NamedTuple):
    address: Address
    form: Form


@dataclass(frozen=True)
class Owner:
    forms: tuple[Located, ...]
    """One, but that a side has all of its sheets."""
    names: tuple[str, ...]
    label: str = ""

    def answers_to(self, name: str) -> bool:
        return fold_name(name) in map(fold_name, (self.label, *self.names))


class Owners(NamedTuple):
    sheets: list[Owner]
    """Heroes, enemies, and then secret enemies."""
    groups: list[Owner]
    """Each side, and the parts of an adventure's steps."""
    steps: list[Owner]
    scene: Owner
    rules: Owner

    @property
    def all(self) -> list[Owner]:
        return [*self.sheets, *self.groups, *self.steps, self.scene, self.rules]


class Repeats(Form):
    repeat: Annotated[Positive, Field(le=limits.FIGHTS_IN_AN_ADVENTURE)]


def owners_in(encounter: Encounter) -> Owners:
    steps, groups = list[Owner](), list[Owner]()
    if isinstance(encounter, Adventure):
        sheets = _sheets_in(replace(encounter, enemies=(), secret=()))
        enemies, steps, groups = _owners_in_steps(encounter)
        sheets += sorted(enemies, key=lambda owner: cast(Sheet, owner.forms[0].form).waits_for_the_gm)
    else:
        sheets = _sheets_in(encounter)
    sides = {"heroes": sheets[: len(encounter.heroes)], "enemies": sheets[len(encounter.heroes) :]}
    groups[:0] = [_together(owners, side, f"all {side}") for side, owners in sides.items() if owners]
    *others, scene, rules = _labelled([*sheets, *groups, *steps, *_setting_of(encounter)])
    first_step = len(sheets) + len(groups)
    return Owners(others[: len(sheets)], others[len(sheets) : first_step], others[first_step:], scene, rules)


def _sheets_in(encounter: Encounter) -> list[Owner]:
    sides = {"heroes": encounter.heroes, "enemies": encounter.enemies + encounter.secret}
    placed = [(side, number, sheet) for side in sides for number, sheet in enumerate(sides[side])]
    owners = []
    for (side, number, sheet), title in zip(placed, sheet_titles(encounter), strict=True):
        name = sheet.name
        names = name, *[f"secret.{name}"] * sheet.secret, f"{side}.{name}", title, f"{side}.{title}"
        owners.append(Owner((Located((side, number), sheet),), names))
    return owners


def _setting_of(encounter: Encounter) -> list[Owner]:
    return [
        Owner((Located(("scene",), encounter.scene),), ("scene", "the scene")),
        Owner((Located(("house_rules",), encounter.rules),), ("rules", "house_rules", "house rules")),
    ]


def _owners_in_steps(adventure: Adventure) -> tuple[list[Owner], list[Owner], list[Owner]]:
    """Their sheets; the steps themselves; and such as `step 2.enemies`, `step 2.scene` and `every Guard`."""
    sheets, steps, groups = list[Owner](), list[Owner](), list[Owner]()
    for place, step in enumerate(adventure.steps):
        if step.encounter:
            own = [_in_step(place, owner) for owner in _sheets_in(step.encounter)]
            sheets += [replace(owner, names=(_name_of(owner.forms[0].form), *owner.names)) for owner in own]
            repeats = Located(("steps", place), Repeats(repeat=step.repeat))
            steps.append(Owner((repeats,), (f"step {place + 1}",)))
            groups.append(_together(own, f"step {place + 1}.enemies"))
            groups += [_in_step(place, owner) for owner in _setting_of(step.encounter)]
    namesakes = defaultdict[str, list[Owner]](list)
    for sheet in sheets:
        namesakes[fold_name(sheet.names[0])].append(sheet)
    groups += [_together(alike, f"every {alike[0].names[0]}") for alike in namesakes.values() if alike[1:]]
    return sheets, steps, groups


def _in_step(place: int, owner: Owner) -> Owner:
    forms = (Located(("steps", place, *address), form) for address, form in owner.forms)
    return Owner(tuple(forms), tuple(f"step {place + 1}.{name}" for name in owner.names))


def _together(owners: Sequence[Owner], *names: str) -> Owner:
    return Owner(tuple(owner.forms[0] for owner in owners), names)


def sheet_titles(encounter: Encounter) -> list[str]:
    """Each sheet's name or, if another has that too, what its fighters are called: Guard 1-2, Guard 3."""
    sheets = encounter.sheets
    sharing = Counter(fold_name(sheet.name) for sheet in sheets)
    fighters = numbered([sheet.name for sheet in sheets for _ in range(sheet.count)])
    titles = []
    for sheet in sheets:
        first, *others = islice(fighters, sheet.count)
        span = f"{first}-{others[-1].rpartition(' ')[2]}" if others else first
        titles.append(span if sharing[fold_name(sheet.name)] > 1 else sheet.name)
    return titles


def items_of(located: Located) -> list[Owner]:
    """The forms in a form's lists, such as a sheet's abilities. One with no name goes by its number."""
    items = []
    for key, attribute in located.form.field_names().items():
        listed = getattr(located.form, attribute)
        if isinstance(listed, tuple) and all(isinstance(item, Form) for item in listed):
            names = [_name_of(item) or f"{key} {number}" for number, item in enumerate(listed, 1)]
            for number, (item, name, title) in enumerate(zip(listed, names, numbered(names), strict=True)):
                spellings = name, title, f"{key}.{name}", f"{key}.{title}"
                items.append(Owner((Located((*located.address, key, number), item),), spellings))
    return _labelled(items)


def _labelled(owners: Sequence[Owner]) -> list[Owner]:
    answering = Counter(name for owner in owners for name in set(map(fold_name, owner.names)))
    labelled = []
    for owner in owners:
        own = (name for name in owner.names if answering[fold_name(name)] == 1)
        spare = (name for n in count(1) if not answering[fold_name(name := f"{owner.names[0]} #{n}")])
        label = next(chain(own, spare))
        answering[fold_name(label)] = 1
        labelled.append(replace(owner, label=label))
    return labelled


def _name_of(form: Form) -> str:
    return str(getattr(form, "name", ""))
