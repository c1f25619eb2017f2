"""What a parameter can belong to: a sheet, a side, the scene or the house rules, and the names of each.

Names need not be unique, so an owner is told from the others by its address. It answers to several
names, and its label is the first of them that no other owner answers to.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, count, islice
from typing import NamedTuple

from affray.encounters.encounter import Encounter, numbered
from affray.kit import Form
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
    sides: list[Owner]
    scene: Owner
    rules: Owner

    @property
    def all(self) -> list[Owner]:
        return [*self.sheets, *self.sides, self.scene, self.rules]


def owners_in(encounter: Encounter) -> Owners:
    sides = {
        side: tuple(Located((side, number), sheet) for number, sheet in enumerate(sheets))
        for side, sheets in (("heroes", encounter.heroes), ("enemies", encounter.enemies + encounter.secret))
    }
    sheets = []
    for located, title in zip(chain(*sides.values()), sheet_titles(encounter), strict=True):
        side, name = located.address[0], _name_of(located.form)
        secret = [f"secret.{name}"] * vars(located.form)["secret"]
        sheets.append(Owner((located,), (name, *secret, f"{side}.{name}", title, f"{side}.{title}")))
    *others, scene, rules = _labelled(
        [
            *sheets,
            *(Owner(forms, (side, f"all {side}")) for side, forms in sides.items() if forms),
            Owner((Located(("scene",), encounter.scene),), ("scene", "the scene")),
            Owner((Located(("house_rules",), encounter.rules),), ("rules", "house_rules", "house rules")),
        ]
    )
    return Owners(others[: len(sheets)], others[len(sheets) :], scene, rules)


def sheet_titles(encounter: Encounter) -> list[str]:
    """Each sheet's name or, if another has that too, what its fighters are called: Guard 1-2, Guard 3."""
    sheets = encounter.heroes + encounter.enemies + encounter.secret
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
