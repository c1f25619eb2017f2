"""The encounters that a campaign can start: its saved ones, files and samples, under its house rules."""

import os
from dataclasses import replace
from itertools import chain, count

from affray import limits
from affray.campaign.party import Party
from affray.encounters.encounter import Encounter, Member
from affray.encounters.files import Source, find_source, is_file, mistakes_in
from affray.encounters.reading import outline_of, read_outline, require_known_favourites
from affray.encounters.settings import house_rules_over
from affray.encounters.toml_text import read_toml
from affray.errors import BadInput, Illegal
from affray.referee.choices import pick
from affray.spelling import fold_name


class Encounters:
    def __init__(self, party: Party) -> None:
        self.party, self.store = party, party.store

    def source(self, where: str | os.PathLike[str]) -> Source:
        saved = self.saved()
        named = [source for source in saved if fold_name(source.title) == fold_name(str(where))]
        return (
            named[0]
            if named and not is_file(where)
            else find_source(where, (source.title for source in saved))
        )

    def name_of(self, where: str | os.PathLike[str]) -> str:
        with mistakes_in(where):
            return self.read(self.source(where)).name

    def prepare(self, source: Source) -> Encounter:
        """As `read` gives it and, if it has no heroes, with the party."""
        encounter = self.read(source)
        if encounter.heroes:
            return encounter
        heroes = [hero for hero in self.party.heroes() if hero.ruleset == encounter.ruleset.id]
        if not (ready := [hero for hero in heroes if not hero.why_it_sits_out]):
            why = "; ".join(f"{hero.name} is {hero.why_it_sits_out}" for hero in heroes)
            raise BadInput(
                "there are no heroes: add them under [[heroes]], or have the party fight it "
                f"({why or f'the party has no {encounter.ruleset.name} hero yet'})"
            )
        if len(ready) + sum(sheet.count for sheet in encounter.enemies + encounter.secret) > limits.FIGHTERS:
            raise BadInput(
                f"with the party there are too many fighters: the limit is {limits.FIGHTERS} in a fight"
            )
        require_known_favourites(
            encounter.enemies, [self.party.sheet_of(hero, encounter.rules) for hero in heroes]
        )
        sheets = tuple(self.party.sheet_of(hero, encounter.rules) for hero in ready)
        party = tuple(
            Member(hero.key, hero.hp_out_of(sheet.hp)) for hero, sheet in zip(ready, sheets, strict=True)
        )
        return replace(encounter, heroes=sheets, party=party)

    def saved(self) -> list[Source]:
        return [Source(*saved) for saved in self.party.holdings.under("encounter").values()]

    def unused_title(self, title: str) -> str:
        taken = {fold_name(source.title) for source in self.saved()}
        titles = chain([title], (f"{title} {number}" for number in count(2)))
        return next(title for title in titles if fold_name(title) not in taken)

    def save(self, source: Source, overwrite: bool = False) -> str:
        self.read(source)
        with self.store.transaction():
            saving = self.party.holdings.becoming(f"encounter/{fold_name(source.title)}", list(source))
            if saving.before and not overwrite:
                raise Illegal(f"an encounter named {source.title} is saved already")
            return self.party.record(f"Saved the encounter {source.title}.", [saving])

    def forget(self, typed: str) -> str:
        with self.store.transaction():
            title = pick(typed, (source.title for source in self.saved()), "saved encounter")
            forgetting = self.party.holdings.becoming(f"encounter/{fold_name(title)}", None)
            return self.party.record(f"Forgot the encounter {title}.", [forgetting])

    def read(self, source: Source) -> Encounter:
        """With the campaign's house rules under its own."""
        ruleset, outline = outline_of(read_toml(source.text))
        house_rules = house_rules_over(ruleset, self.party.house_rules(ruleset), outline.house_rules)
        return read_outline(ruleset, outline.model_copy(update={"house_rules": house_rules}), source.title)
