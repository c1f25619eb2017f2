"""The campaign's monsters, for each system, and the enemies of its encounters and of the samples."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cached_property, lru_cache
from typing import Any

from affray.campaign.holdings import Transfer
from affray.campaign.party import FOR_AN_ENCOUNTER_TO_SAY, Change, Party
from affray.campaign.saved import all_saved, storing, unused_name
from affray.encounters.digest import digest
from affray.encounters.files import Source, find_source
from affray.encounters.reading import (
    FROM,
    MISTAKES_SOUGHT,
    StepOutline,
    all_mistakes,
    as_declared,
    name_in_bestiary,
    names_a_foe,
    outline_of,
    read_form,
    read_sheet,
)
from affray.errors import AffrayError, Ambiguous, BadInput, Illegal, Stale
from affray.kit import Form, Ruleset, Side
from affray.plugins.catalogue import ruleset_ids, ruleset_named
from affray.referee.choices import pick
from affray.spelling import fold_key, fold_name, listing, names_meant, quoted, suggestion

NAMES_TOLD = 5


@dataclass(frozen=True)
class Monster:
    sheet: dict[str, Any]
    """As it would be written in a file."""
    tags: tuple[str, ...] = ()
    notes: str = ""
    origin: str = ""
    """The encounter or sample that offers it. Empty for the campaign's own."""
    shares_its_name: bool = False

    @property
    def name(self) -> str:
        """No two in a bestiary have the same."""
        return f"{self.sheet['name']} ({self.origin})" if self.shares_its_name else str(self.sheet["name"])

    @cached_property
    def folded_name(self) -> str:
        return fold_name(self.name)

    @cached_property
    def folded_words(self) -> str:
        return "\n".join(map(fold_name, (self.name, *self.tags, self.notes, self.origin)))

    @cached_property
    def digest(self) -> str:
        """Of its sheet."""
        return digest(self.sheet)

    def as_fighter(self) -> dict[str, Any]:
        """For an encounter. The campaign's own are named, so that a change to one reaches its encounters."""
        return deepcopy(self.sheet) if self.origin else {FROM: self.name}


def best_matches(monsters: Sequence[Monster], typed: str) -> list[Monster]:
    """Those with each word somewhere: first those whose name begins so, then those whose name has it."""
    words, whole = [_sought(fold_name(word)) for word in typed.split()], fold_name(typed)
    found = [monster for monster in monsters if all(word.search(monster.folded_words) for word in words)]
    return sorted(
        found, key=lambda each: (not each.folded_name.startswith(whole), whole not in each.folded_name)
    )


def _sought(word: str) -> re.Pattern[str]:
    """A number is found only whole, so that `CR 1` is neither `CR 1/4` nor `CR 12`."""
    pattern = re.escape(word)
    return re.compile(
        rf"(?<!\d)(?<!\d[/.]){pattern}(?!\d|[/.]\d)" if re.fullmatch(r"\d+(?:[/.]\d+)?", word) else pattern
    )


def read_tags(typed: str | Iterable[str]) -> tuple[str, ...]:
    tags = (" ".join(tag.split()) for tag in (typed.split(",") if isinstance(typed, str) else typed))
    return tuple({fold_name(tag): tag for tag in tags if tag}.values())


class WhichSystem(Ambiguous):
    def __init__(self, ids: Iterable[str]) -> None:
        self.choices = listing(ids)
        super().__init__(f"say which system: {self.choices}")


class Bestiary:
    """A method that takes a `Monster` to change refuses if it has changed since it was read."""

    def __init__(self, party: Party) -> None:
        self.party, self.store, self.holdings = party, party.store, party.holdings

    def own(self, ruleset: Ruleset) -> list[Monster]:
        return [_from_json(stored) for stored in self.holdings.under(f"monster/{ruleset.id}").values()]

    def systems_in_use(self) -> list[str]:
        """The ids of those that the party plays or, with no party, of those that have monsters."""
        ids = [hero.ruleset for hero in self.party.heroes()]
        return list(dict.fromkeys(ids or (key.split("/")[1] for key in self.holdings.under("monster"))))

    def system_meant(self, ruleset_id: str | None = None) -> Ruleset:
        in_use = [ruleset_id] if ruleset_id else self.systems_in_use()
        if len(in_use) != 1:
            raise WhichSystem(in_use or ruleset_ids())
        return ruleset_named(in_use[0])

    def monsters(self, ruleset: Ruleset) -> list[Monster]:
        """The campaign's own and those on offer, by name."""
        own = self.own(ruleset)
        return sorted(own + self._offered(ruleset, own), key=lambda monster: monster.folded_name)

    def search(self, ruleset: Ruleset, typed: str) -> list[Monster]:
        return best_matches(self.monsters(ruleset), typed)

    def named(self, ruleset: Ruleset, name: str) -> Monster:
        """By its whole name, as a file must give it."""
        if monster := self._own_named(ruleset, name):
            return monster
        monsters = self.monsters(ruleset)
        for monster in monsters:
            if monster.folded_name == fold_name(name):
                return monster
        if alike := [each.name for each in monsters if fold_name(each.sheet["name"]) == fold_name(name)]:
            raise Ambiguous(f"{quoted(name)} could be {listing(alike)}")
        nearest = get_close_matches(name.title(), [monster.name for monster in monsters], NAMES_TOLD, 0)
        raise BadInput(f"the {ruleset.name} bestiary has no {quoted(name)}: {suggestion(name, nearest)}")

    def pick(self, ruleset: Ruleset, typed: str) -> Monster:
        """By its name, or the start of it."""
        meant = names_meant(typed, (monster.name for monster in self.monsters(ruleset)))
        return self.named(ruleset, pick(typed, meant[:NAMES_TOLD], "monster") if meant else typed)

    def written_out(self, ruleset: Ruleset, table: Mapping[str, Any]) -> dict[str, Any]:
        """A fighter's table with, in place of `from`, the keys of that monster that it does not change."""
        name = name_in_bestiary(ruleset, table)
        return dict(table) if name is None else _over(ruleset, self.named(ruleset, name).sheet, table)

    def add(self, ruleset: Ruleset, monsters: Iterable[Monster], replace: bool = False) -> str:
        """One that is there already is passed over. Another of its name is refused, or else `replace`d."""
        with self.store.transaction():
            adding = [
                self.holdings.becoming(_key(ruleset, monster.name), _as_json(monster))
                for monster in _each_with_its_own_name(self._checked(ruleset, monsters))
            ]
            changing = [transfer for transfer in adding if transfer.before != transfer.after]
            replaced = [transfer for transfer in changing if transfer.before]
            if replaced and not replace:
                raise NameTaken(f"the {ruleset.name} bestiary already has {_some_names(replaced)}")
            if not changing:
                return f"Nothing is new to the {ruleset.name} bestiary."
            in_place = f" ({len(replaced):,} replaced)" if replaced else ""
            return self.party.record(
                f"Added to the {ruleset.name} bestiary: {_some_names(changing)}{in_place}.", changing
            )

    def copy(self, ruleset: Ruleset, monster: Monster) -> str:
        with self.store.transaction():
            name = unused_name(monster.sheet["name"], (other.name for other in self.monsters(ruleset)))
            return self.add(ruleset, [Monster(monster.sheet | {"name": name}, monster.tags, monster.notes)])

    def rewrite(self, ruleset: Ruleset, old: Monster, new: Monster) -> str:
        """One that is only on offer becomes the campaign's own. Encounters follow a new name."""
        with self.store.transaction():
            if old.origin:
                return self.add(ruleset, [new])
            self._require_unchanged(ruleset, old)
            [new] = self._checked(ruleset, [new])
            if new == old:
                return f"{old.name} is unchanged."
            old_key, key = _key(ruleset, old.name), _key(ruleset, new.name)
            if key != old_key and self.holdings.get(key):
                raise NameTaken(f"the {ruleset.name} bestiary already has {new.name}")
            transfers = [self.holdings.becoming(old_key, None), Transfer(key, None, _as_json(new))]
            if key != old_key:
                transfers += self._changing_uses(
                    ruleset, [old], lambda table, _: {FROM: new.name} | _without_from(table)
                )
            return self.party.record(f"Changed {old.name} in the {ruleset.name} bestiary.", transfers)

    def remove(self, ruleset: Ruleset, monsters: Sequence[Monster]) -> Change:
        """Saved encounters and drafts that name one of them are given its sheet."""
        with self.store.transaction():
            for monster in monsters:
                if monster.origin:
                    raise Illegal(
                        f"{monster.name} is offered by {monster.origin}, and is not the bestiary's own"
                    )
                self._require_unchanged(ruleset, monster)
            keys = dict.fromkeys(_key(ruleset, monster.name) for monster in monsters)
            removing = [self.holdings.becoming(key, None) for key in keys]
            uses = self._changing_uses(
                ruleset, monsters, lambda table, used: _over(ruleset, used.sheet, table)
            )
            return self.party.record(
                f"Removed from the {ruleset.name} bestiary: {_some_names(removing)}.", [*removing, *uses]
            )

    def _own_named(self, ruleset: Ruleset, name: str) -> Monster | None:
        stored = self.holdings.get(_key(ruleset, name))
        return stored and _from_json(stored)

    def _require_unchanged(self, ruleset: Ruleset, monster: Monster) -> None:
        if self._own_named(ruleset, monster.name) != monster:
            raise Stale(f"{monster.name} has been changed elsewhere since this was shown: nothing was saved")

    def _checked(self, ruleset: Ruleset, monsters: Iterable[Monster]) -> list[Monster]:
        rules = self.party.rules(ruleset)
        checked: list[Monster] = []
        mistakes: list[str] = []
        for number, monster in enumerate(monsters, 1):
            try:
                sheet = _sheet_to_keep(ruleset, rules, self.written_out(ruleset, monster.sheet), number)
                checked.append(Monster(sheet, read_tags(monster.tags), monster.notes.strip()))
            except BadInput as error:
                mistakes += str(error).splitlines()
            if len(mistakes) > MISTAKES_SOUGHT:
                break
        if mistakes:
            raise all_mistakes(mistakes)
        return checked

    def _offered(self, ruleset: Ruleset, own: Sequence[Monster]) -> list[Monster]:
        """A bare name means the campaign's own, else a sample's, so saving an encounter never changes whom."""
        house_rules = json.dumps(self.party.house_rules(ruleset))

        def enemies(sources: Iterable[Source]) -> list[Monster]:
            return [monster for source in sources for monster in _enemies_in(source, ruleset, house_rules)]

        samples = enemies(map(find_source, ruleset.sample_files))
        saved = enemies(each.source for each in all_saved(self.holdings))
        by_name: defaultdict[str, list[Monster]] = defaultdict(list)
        for monster in (*own, *samples, *saved):
            alike = by_name[monster.folded_name]
            if not any(other.sheet == monster.sheet or other.origin == monster.origin for other in alike):
                alike.append(monster)
        return [
            replace(monster, shares_its_name=len(alike) > 1 and not (place == 0 and monster in samples))
            for alike in by_name.values()
            for place, monster in enumerate(alike)
            if monster.origin
        ]

    def _changing_uses(
        self,
        ruleset: Ruleset,
        monsters: Sequence[Monster],
        change: Callable[[dict[str, Any], Monster], dict[str, Any]],
    ) -> Iterator[Transfer]:
        by_name = {monster.folded_name: monster for monster in monsters}

        def changed(table: dict[str, Any]) -> dict[str, Any]:
            used = by_name.get(fold_name(name_in_bestiary(ruleset, table) or ""))
            return change(table, used) if used else table

        for saved in all_saved(self.holdings):
            if fold_key((tables := saved.source.tables)["ruleset"]) == ruleset.id:
                source = saved.source.holding(with_each_fighter(tables, changed))
                if source != saved.source:
                    yield storing(self.holdings, saved._replace(text=source.text))
        for key, draft in self.holdings.under("draft").items():
            is_affected = draft["has_changes"] and fold_key(draft["tables"]["ruleset"]) == ruleset.id
            if is_affected and (tables := with_each_fighter(draft["tables"], changed)) != draft["tables"]:
                yield Transfer(key, draft, draft | {"tables": tables})


class NameTaken(Illegal):
    """By a monster that would have to be replaced."""


def with_each_fighter(
    tables: Mapping[str, Any], change: Callable[[dict[str, Any]], dict[str, Any]]
) -> dict[str, Any]:
    sides = [side.key for side in Side if side.key in tables]
    steps = (
        {"steps": [with_each_fighter(step, change) for step in tables["steps"]]} if "steps" in tables else {}
    )
    return {**tables, **{side: [change(table) for table in tables[side]] for side in sides}, **steps}


def _key(ruleset: Ruleset, name: str) -> str:
    return f"monster/{ruleset.id}/{fold_name(name)}"


def _as_json(monster: Monster) -> dict[str, Any]:
    return {"sheet": monster.sheet, "tags": list(monster.tags), "notes": monster.notes}


def _from_json(stored: Mapping[str, Any]) -> Monster:
    return Monster(stored["sheet"], tuple(stored["tags"]), stored["notes"])


def _without_from(table: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in table.items() if fold_key(key) != FROM}


def _over(ruleset: Ruleset, sheet: Mapping[str, Any], table: Mapping[str, Any]) -> dict[str, Any]:
    return deepcopy(dict(sheet)) | as_declared(ruleset.sheet, _without_from(table))


def _sheet_to_keep(
    ruleset: Ruleset, rules: Form, table: Mapping[str, Any], number: int = 1
) -> dict[str, Any]:
    stated = read_sheet(ruleset, rules, Side.ENEMIES, table, number).stated()
    return {key: value for key, value in stated.items() if key not in FOR_AN_ENCOUNTER_TO_SAY}


@lru_cache(maxsize=4096)
def _enemies_in(source: Source, ruleset: Ruleset, house_rules: str) -> tuple[Monster, ...]:
    """Those that it writes out itself, and that need only the campaign's `house_rules`, given as JSON."""
    found = []
    with suppress(AffrayError):
        its_ruleset, outline = outline_of(source.tables)
        rules = read_form(ruleset.house_rules, json.loads(house_rules))
        in_steps = (table for step in outline.steps or () for table in read_form(StepOutline, step).enemies)
        for table in (*outline.enemies, *in_steps) if its_ruleset.id == ruleset.id else ():
            with suppress(BadInput):
                sheet = _sheet_to_keep(ruleset, rules, table)
                if "prefers" in sheet and names_a_foe(sheet["prefers"]):
                    del sheet["prefers"]
                found.append(Monster(sheet, origin=outline.name or source.title))
    return tuple(found)


def _each_with_its_own_name(monsters: Sequence[Monster]) -> Iterator[Monster]:
    """A list may have a row twice, or two different monsters of one name."""
    names = {monster.name for monster in monsters}
    seen: defaultdict[str, list[Monster]] = defaultdict(list)
    for monster in monsters:
        if monster in (earlier := seen[monster.folded_name]):
            continue
        name = unused_name(monster.name, names) if earlier else monster.name
        earlier.append(monster)
        names.add(name)
        yield replace(monster, sheet=monster.sheet | {"name": name})


def _some_names(transfers: Sequence[Transfer]) -> str:
    names = [(transfer.after or transfer.before)["sheet"]["name"] for transfer in transfers]
    if len(names) > NAMES_TOLD:
        names[NAMES_TOLD - 1 :] = [f"{len(names) - NAMES_TOLD + 1:,} more"]
    return listing(names, "and")
