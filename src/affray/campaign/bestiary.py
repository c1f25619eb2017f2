"""The campaign's monsters, for each system, and the enemies of its encounters and of the samples."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import replace
from difflib import get_close_matches
from typing import Any

from affray.campaign.changes import Change
from affray.campaign.holdings import Transfer
from affray.campaign.monsters import NAMES_TOLD, Monster, best_matches, read_tags
from affray.campaign.offered import monsters_on_offer
from affray.campaign.party import Party
from affray.campaign.saved import Rewrite, rewriting_all, unused_name
from affray.encounters.forms import MISTAKES_SOUGHT, all_mistakes, as_declared
from affray.encounters.reading import (
    FROM,
    name_in_bestiary,
    read_sheet,
    with_each_fighter,
    without_encounter_keys,
)
from affray.errors import Ambiguous, BadInput, Illegal, Stale
from affray.kit import Ruleset, Side
from affray.plugins.catalogue import ruleset_ids, ruleset_named, rulesets
from affray.referee.choices import pick
from affray.spelling import fold_key, fold_name, listing, names_meant, quoted, suggestion


class NameTaken(Illegal):
    """By a monster that would have to be replaced."""


class WhichSystem(Ambiguous):
    def __init__(self, ids: Iterable[str], question: str = "say which system") -> None:
        self.question, self.choices = question, listing(ids)
        super().__init__(f"{question}: {self.choices}")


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
        return sorted(
            own + monsters_on_offer(self.party, ruleset, own), key=lambda monster: monster.folded_name
        )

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

    def find(self, typed: str, ruleset_id: str | None = None) -> tuple[Ruleset, Monster]:
        """As `pick`, in the one system that has such a monster: of the campaign's own, if any has."""
        system = self.system_meant(ruleset_id or self._system_having(typed))
        return system, self.pick(system, typed)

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
                renaming = _changing_uses(
                    ruleset, [old], lambda table, _: {FROM: new.name} | _without_from(table)
                )
                transfers += rewriting_all(self.holdings, renaming)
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
            uses = rewriting_all(self.holdings, writing_out(ruleset, monsters))
            return self.party.record(
                f"Removed from the {ruleset.name} bestiary: {_some_names(removing)}.", [*removing, *uses]
            )

    def _system_having(self, typed: str) -> str | None:
        for monsters_of in (self.own, self.monsters):
            having = [
                each.id for each in rulesets() if names_meant(typed, (one.name for one in monsters_of(each)))
            ]
            if len(having) > 1:
                raise WhichSystem(having, f"more than one system has {quoted(typed)}: say which")
            if having:
                return having[0]
        if len(self.systems_in_use()) != 1:
            raise BadInput(f"no bestiary has {quoted(typed)}")
        return None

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
                table = self.written_out(ruleset, monster.sheet)
                sheet = without_encounter_keys(
                    read_sheet(ruleset, rules, Side.ENEMIES, table, number).stated()
                )
                checked.append(Monster(sheet, read_tags(monster.tags), monster.notes.strip()))
            except BadInput as error:
                mistakes += str(error).splitlines()
            if len(mistakes) > MISTAKES_SOUGHT:
                break
        if mistakes:
            raise all_mistakes(mistakes)
        return checked


def writing_out(ruleset: Ruleset, monsters: Sequence[Monster]) -> Rewrite:
    """Whatever is taken from one of these is given its sheet."""
    return _changing_uses(ruleset, monsters, lambda table, used: _over(ruleset, used.sheet, table))


def _changing_uses(
    ruleset: Ruleset, monsters: Sequence[Monster], change: Callable[[dict[str, Any], Monster], dict[str, Any]]
) -> Rewrite:
    by_name = {monster.folded_name: monster for monster in monsters}

    def changed(table: dict[str, Any]) -> dict[str, Any]:
        used = by_name.get(fold_name(name_in_bestiary(ruleset, table) or ""))
        return change(table, used) if used else table

    return lambda tables: (
        with_each_fighter(tables, changed) if fold_key(tables["ruleset"]) == ruleset.id else tables
    )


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
    return listing(names, "and", None if len(names) <= NAMES_TOLD else NAMES_TOLD - 1)
