"""The encounters that a campaign can start: its saved ones, files and samples, under its house rules."""

import os
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from typing import Any

from affray import limits
from affray.campaign.bestiary import Bestiary, writing_out
from affray.campaign.changes import Change
from affray.campaign.holdings import Transfer
from affray.campaign.party import Party
from affray.campaign.saved import (
    Rewrite,
    Saved,
    all_saved,
    encounter_key,
    rewriting_all,
    saved_as,
    storing,
    unused_name,
)
from affray.encounters.adventure import Adventure
from affray.encounters.digest import digest, digest_of
from affray.encounters.encounter import Encounter, Member
from affray.encounters.files import Source, find_source, is_file, with_files_written_out
from affray.encounters.reading import (
    Outline,
    outline_of,
    read_name,
    read_outline,
    read_setting,
    require_known_favourites,
    with_each_fighter,
    without_absent_favourite,
)
from affray.encounters.settings import house_rules_over
from affray.encounters.steps import with_encounters_written_out
from affray.errors import AffrayError, BadInput, Illegal, Stale, mistakes_in
from affray.kit import Ruleset
from affray.plugins.catalogue import samples
from affray.referee.choices import pick
from affray.spelling import fold_name, listing, quoted, suggestion


class NoHeroes(BadInput):
    """An encounter is for the party, and none of the party can fight it."""

    def __init__(self, why: str) -> None:
        super().__init__(f"there are no heroes, as {why}")
        self.why = why


class Encounters:
    """A method that takes a saved encounter's `Source` refuses if it has changed since it was read."""

    def __init__(self, party: Party) -> None:
        self.party, self.store, self.holdings = party, party.store, party.holdings
        self.bestiary = Bestiary(party)

    def source(self, where: str | os.PathLike[str], party: bool = False) -> Source:
        """A file, else a saved encounter, else a sample. With `party`, as `for_party` gives it."""
        source = self._find(where)
        return self.for_party(source) if party else source

    def name_of(self, where: str | os.PathLike[str]) -> str:
        with mistakes_in(where):
            return self.source(where).name

    def saved(self) -> list[Source]:
        """The title of each is its name."""
        return [saved.source for saved in all_saved(self.holdings)]

    def saved_as(self, name: str) -> Source | None:
        saved = saved_as(self.holdings, name)
        return saved and saved.source

    def became_of(self, old: Source) -> Source | None:
        """A saved encounter as it now is, under whatever name it has been given, unless it is forgotten."""
        if same_name := self.saved_as(old.title):
            return same_name
        first = encounter_key(old.title)
        key: str | None = first
        for transfers in self.party.history.live_transfers():
            match transfers:
                case [Transfer(gone, _, None), Transfer(new, None, _), *_] if gone in (key, first):
                    key = new
                case [Transfer(gone, _, None), *_] if gone in (key, first):
                    key = None
        stored = key and self.holdings.get(key)
        return Saved(*stored).source if stored else None

    def samples(self) -> list[Source]:
        """The title of each is its name, unless it cannot be read."""
        found = []
        for source in map(find_source, samples().values()):
            with suppress(BadInput):
                source = source._replace(title=source.name)
            found.append(source)
        return found

    def read(self, source: Source) -> Encounter:
        """With the campaign's house rules under its own, and its sheets from the bestiary."""
        ruleset, outline = outline_of(self.written_out(source))
        return read_outline(ruleset, self.under_house_rules(ruleset, outline), source.title)

    def under_house_rules(self, ruleset: Ruleset, outline: Outline) -> Outline:
        house_rules = house_rules_over(ruleset, self.party.house_rules(ruleset), outline.house_rules)
        return outline.model_copy(update={"house_rules": house_rules})

    def prepare(self, source: Source, to_start: bool = False) -> Encounter:
        """As `read` gives it and, if it has no heroes, with the party."""
        encounter = self.read(source)
        return encounter if encounter.heroes else self.with_party(encounter, to_start)

    def setting(self, ruleset: Ruleset, name: str) -> Encounter:
        """The campaign's house rules and the usual scene, with no fighter yet."""
        return read_setting(ruleset, Outline(house_rules=self.party.house_rules(ruleset)), name)

    def party_alone(self, ruleset: Ruleset, to_start: bool = False) -> Encounter:
        """The party as it would now fight, with no enemy yet."""
        return self.with_party(self.setting(ruleset, "The party"), to_start)

    def party_notes(self, ruleset: Ruleset, to_start: bool = False) -> list[str]:
        """Clauses on the heroes that cannot start a fight now, and on what `with_party` makes of them."""
        notes, by_fight = [], defaultdict(list)
        for hero in self.party.heroes(ruleset):
            if hero.fight is not None and not to_start:
                by_fight[hero.fight].append(hero.name)
            elif why := hero.why_it_sits_out:
                notes.append(f"{hero.name} is {why}")
        return notes + [
            f"{listing(names, 'and')} {'are' if names[1:] else 'is'} counted as before fight {fight},"
            " and can start no other until it ends"
            for fight, names in by_fight.items()
        ]

    def digest(self, source: Source) -> str:
        """Of all that its odds depend on in this campaign or, if it cannot be fought, of why not."""
        try:
            return digest_of(self.prepare(source))
        except AffrayError as error:
            return digest(str(error))

    def written_out(self, source: Source) -> dict[str, Any]:
        """Its tables, with a whole sheet in place of each that is taken from the bestiary, and with all that
        an adventure's steps take from saved encounters and samples."""
        tables = with_encounters_written_out(source.tables, self._tables_of, self._names_in_party())
        ruleset = outline_of(tables)[0]
        return with_each_fighter(tables, lambda table: self.bestiary.written_out(ruleset, table))

    def standing_alone(self, source: Source) -> Source:
        """With all that it takes from the bestiary and from the campaign's house rules written into it."""
        tables = self.written_out(source)
        ruleset, outline = outline_of(tables)
        if campaigns_own := self.party.house_rules(ruleset):
            tables["house_rules"] = house_rules_over(ruleset, campaigns_own, outline.house_rules)
        return source.holding(tables)

    def for_party(self, source: Source) -> Source:
        """Without its heroes, so that the party fights it. No enemy prefers one of those that are gone."""
        tables = source.tables
        ruleset, outline = outline_of(tables)
        if not outline.heroes:
            return source
        present = [hero.name for hero in self.party.heroes(ruleset)]
        del tables["heroes"]
        return source.holding(
            with_each_fighter(tables, lambda table: without_absent_favourite(ruleset, table, present))
        )

    def unused_name(self, name: str) -> str:
        return unused_name(name, (saved.name for saved in all_saved(self.holdings)))

    def save(self, source: Source, overwrite: bool = False) -> str:
        """Under its name. If that is not its title, as with a file that states one, the title finds it too."""
        with self.store.transaction():
            name = read_name(self.read(source).name)
            if self.saved_as(name) and not overwrite:
                raise Illegal(f"an encounter named {name} is saved already")
            file = "" if fold_name(source.title) == fold_name(name) else source.title
            transfers = [
                storing(self.holdings, other._replace(file=""))
                for other in all_saved(self.holdings)
                if file
                and fold_name(other.file) == fold_name(file)
                and fold_name(other.name) != fold_name(name)
            ]
            transfers.append(storing(self.holdings, Saved(name, source.text, file)))
            return self.party.record(f"Saved the encounter {name}.", transfers)

    def keep(self, source: Source) -> tuple[Source, str]:
        """Save it beside any other of its name, with a number if need be. Gives it as it was saved."""
        with self.store.transaction():
            name = self.unused_name(source.name)
            kept = source._replace(title=name) if name == source.name else source.named(name)
            return kept, self.save(kept)

    def replace(self, old: Source, new: Source) -> str:
        """`new` takes the place of the saved encounter `old`, under whatever name it has.

        Adventures that have it as a step follow it to that name.
        """
        with self.store.transaction():
            before, name = self._unchanged(old), read_name(self.read(new).name)
            if (name, new.text) == old:
                return f"{name} is unchanged."
            if encounter_key(name) == encounter_key(before.name):
                saving = storing(self.holdings, before._replace(name=name, text=new.text))
                return self.party.record(f"Saved the encounter {name}.", [saving])
            if self.saved_as(name):
                raise Illegal(f"an encounter named {name} is saved already: choose another name")
            rewrite = self._without_need_of(before, name)
            return self.party.record(
                f"Renamed the encounter {before.name} to {name}.",
                [
                    self.holdings.becoming(encounter_key(before.name), None),
                    storing(self.holdings, Saved(name, new.holding(rewrite(new.tables)).text)),
                    *rewriting_all(self.holdings, rewrite, but=before),
                ],
            )

    def rename(self, old: Source, name: str) -> str:
        return self.replace(old, old.named(name))

    def forget(self, which: Source | str) -> Change:
        """Whatever takes a step or an enemy from it is given a copy, or its name could come to mean a sample."""
        with self.store.transaction():
            saved = self._unchanged(self.pick(which) if isinstance(which, str) else which)
            copies = list(rewriting_all(self.holdings, self._without_need_of(saved), but=saved))
            kept = " Whatever took a step or an enemy from it keeps a copy." if copies else ""
            return self.party.record(
                f"Forgot the encounter {saved.name}.{kept}",
                [self.holdings.becoming(encounter_key(saved.name), None), *copies],
            )

    def pick(self, typed: str) -> Source:
        """The saved encounter that `typed` names, or whose name it begins."""
        by_name = {source.title: source for source in self.saved()}
        return self._saved_called(typed) or by_name[pick(typed, by_name, "saved encounter")]

    def with_party(self, encounter: Encounter, to_start: bool = False) -> Encounter:
        """Heroes who are in an open fight count as they went into it, unless this is `to_start` another."""
        heroes = [hero if to_start else hero.as_it_went_in() for hero in self.party.heroes(encounter.ruleset)]
        steps = encounter.steps if isinstance(encounter, Adventure) else ()
        will_rest = any(not step.encounter for step in steps)
        ready = [hero for hero in heroes if not (hero.rested() if will_rest else hero).why_it_sits_out]
        if not ready or (all(hero.defeated for hero in ready) and steps[0].encounter):
            why = "; ".join(self.party_notes(encounter.ruleset, to_start))
            lack = (
                f"none of the party can fight: {why}"
                if why
                else f"the party has no {encounter.ruleset.name} hero yet"
            )
            raise NoHeroes(lack)
        fights = [step.encounter for step in steps if step.encounter] or [encounter]
        most = max(sum(sheet.count for sheet in each.enemies + each.secret) for each in fights)
        if len(ready) + most > limits.FIGHTERS:
            raise BadInput(
                f"with the party there are too many fighters: the limit is {limits.FIGHTERS} in a fight"
            )
        require_known_favourites(
            encounter.enemies, [self.party.sheet_of(hero, encounter.rules) for hero in heroes]
        )
        sheets = tuple(self.party.sheet_of(hero, encounter.rules) for hero in ready)
        party = tuple(
            Member(hero.key, 0 if hero.defeated else hero.hp_out_of(sheet.hp))
            for hero, sheet in zip(ready, sheets, strict=True)
        )
        return replace(encounter, heroes=sheets, party=party)

    def _find(self, where: str | os.PathLike[str]) -> Source:
        if is_file(where):
            return with_files_written_out(find_source(where), where, self._names_in_party())
        if saved := self._saved_called(str(where)):
            return saved
        try:
            return find_source(where, (source.title for source in self.saved()))
        except BadInput:
            for sample in self.samples():
                if fold_name(sample.title) == fold_name(str(where)):
                    return sample
            raise

    def _tables_of(self, name: str) -> dict[str, Any]:
        """Never of a file, since the name may have come from anyone who can save an adventure."""
        if source := self._saved_called(name):
            return source.named_tables
        if path := samples().get(name.casefold()):
            return find_source(path).named_tables
        by_name = {fold_name(sample.title): sample for sample in self.samples()}
        if fold_name(name) not in by_name:
            hint = suggestion(name, [*(source.title for source in self.saved()), *samples()])
            raise BadInput(f"there is no file, saved encounter or sample {quoted(name)}: {hint}")
        return by_name[fold_name(name)].named_tables

    def _without_need_of(self, encounter: Saved, new_name: str | None = None) -> Rewrite:
        """For all that take a step or an enemy from it, when it is about to be forgotten or renamed."""
        sheets_written_out: Rewrite = dict
        with suppress(AffrayError):  # one that can no longer be read offers no enemy
            ruleset = outline_of(encounter.source.tables)[0]
            offered = (each for each in self.bestiary.monsters(ruleset) if each.origin == encounter.name)
            sheets_written_out = writing_out(
                ruleset, [each for each in offered if each.shares_its_name or not new_name]
            )

        def changed(adventure: dict[str, Any], step: dict[str, Any]) -> dict[str, Any]:
            if "encounter" not in step or self._saved_called(str(step["encounter"])) != encounter.source:
                return step
            return step | {"encounter": new_name} if new_name else self._step_written_out(adventure, step)

        def rewrite(tables: dict[str, Any]) -> dict[str, Any]:
            steps = [changed(tables, step) for step in tables.get("steps", ())]
            return sheets_written_out(tables | {"steps": steps} if steps else tables)

        return rewrite

    def _step_written_out(self, adventure: dict[str, Any], step: dict[str, Any]) -> dict[str, Any]:
        """The rest of the adventure is not read, since a draft may have mistakes anywhere."""
        alone = {"ruleset": adventure["ruleset"], "heroes": adventure.get("heroes", []), "steps": [step]}
        with suppress(AffrayError):
            [step] = with_encounters_written_out(alone, self._tables_of, self._names_in_party())["steps"]
        return step

    def _names_in_party(self) -> list[str]:
        return [hero.name for hero in self.party.heroes()]

    def _saved_called(self, typed: str) -> Source | None:
        from_file = (
            saved.source
            for saved in all_saved(self.holdings)
            if saved.file and fold_name(saved.file) == fold_name(typed)
        )
        return self.saved_as(typed) or next(from_file, None)

    def _unchanged(self, source: Source) -> Saved:
        saved = saved_as(self.holdings, source.title)
        if saved is None or saved.source != source:
            what = "changed" if saved else "renamed or forgotten"
            raise Stale(f"{source.title} has been {what} elsewhere since this was shown: nothing was saved")
        return saved
