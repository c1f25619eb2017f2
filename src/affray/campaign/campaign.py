"""A campaign: its fights, its party, and the encounters that it can start."""

import os
from dataclasses import replace
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple, Self

from affray import limits
from affray.campaign.fights import SavedFight
from affray.campaign.history import BETWEEN_FIGHTS
from affray.campaign.party import Party
from affray.campaign.store import Store, usual_path
from affray.dice.stream import fresh_seed
from affray.encounters.encounter import Encounter, Member
from affray.encounters.files import Source, find_source, is_file, mistakes_in
from affray.encounters.reading import outline_of, read_outline, require_known_favourites
from affray.encounters.settings import house_rules_over
from affray.encounters.toml_text import read_toml
from affray.errors import Ambiguous, BadInput, Illegal
from affray.referee.choices import pick
from affray.referee.runner import OwnDice
from affray.referee.trial import try_out
from affray.spelling import fold_name, listing


class FightSummary(NamedTuple):
    id: int
    name: str
    ruleset: str
    round: int
    outcome: str | None
    last_played: str
    latest_entry: int

    def __str__(self) -> str:
        return f"{self.id} ({self.name})"


class Campaign:
    def __init__(self, path: str | os.PathLike[str] | None = None, create: bool = True) -> None:
        self.store = Store(Path(path) if path else usual_path(), create)
        self.party = Party(self.store)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.store.close()

    def load(self, where: str | os.PathLike[str]) -> Encounter:
        """A file, else a saved encounter, else a sample, as it would be fought in this campaign."""
        with mistakes_in(where):
            return self.prepare(self.source(where))

    def source(self, where: str | os.PathLike[str]) -> Source:
        saved = self.saved_encounters()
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

    def saved_encounters(self) -> list[Source]:
        return [Source(*saved) for saved in self.party.holdings.under("encounter").values()]

    def unused_title(self, title: str) -> str:
        taken = {fold_name(source.title) for source in self.saved_encounters()}
        titles = chain([title], (f"{title} {number}" for number in count(2)))
        return next(title for title in titles if fold_name(title) not in taken)

    def save_encounter(self, source: Source, overwrite: bool = False) -> str:
        self.read(source)
        with self.store.transaction():
            saving = self.party.holdings.becoming(f"encounter/{fold_name(source.title)}", list(source))
            if saving.before and not overwrite:
                raise Illegal(f"an encounter named {source.title} is saved already")
            return self.party.record(f"Saved the encounter {source.title}.", [saving])

    def forget_encounter(self, typed: str) -> str:
        with self.store.transaction():
            title = pick(typed, (source.title for source in self.saved_encounters()), "saved encounter")
            forgetting = self.party.holdings.becoming(f"encounter/{fold_name(title)}", None)
            return self.party.record(f"Forgot the encounter {title}.", [forgetting])

    def start(
        self,
        where: str | os.PathLike[str] | Source,
        seed: int | None = None,
        own_dice: OwnDice | bool = False,
    ) -> SavedFight:
        own_dice = own_dice if isinstance(own_dice, OwnDice) else OwnDice(everyone=own_dice)
        if not isinstance(where, Source):
            with mistakes_in(where):
                source = self.source(where)
        else:
            source, where = where, where.title
        with self.store.transaction():  # so that the party cannot change between being read and being taken
            with mistakes_in(where):
                encounter = self.prepare(source)
            try_out(encounter)
            return SavedFight.start(self.store, encounter, fresh_seed() if seed is None else seed, own_dice)

    def fights(self) -> list[FightSummary]:
        rows = self.store.rows(
            "SELECT fights.id, name, ruleset, head.round, head.outcome, latest.time, latest.id FROM fights"
            " JOIN entries AS head ON head.id = fights.head"
            " JOIN entries AS latest ON latest.id = (SELECT max(id) FROM entries WHERE fight = fights.id)"
            " WHERE fights.id != ? ORDER BY fights.id",
            BETWEEN_FIGHTS,
        )
        return [FightSummary(*row) for row in rows]

    def fight(self, which: int | str | None = None, or_just_ended: bool = False) -> SavedFight:
        """By number or name. With neither, the one open fight or, if none is open, the last played.

        With `or_just_ended`, the last played is as likely to be meant as an open one.
        """
        fights = self.fights()
        if not fights:
            raise Illegal("the campaign has no fight yet: start one")
        if which is not None and str(which).isdecimal():
            fights = [fight for fight in fights if str(fight.id) == str(which)]
            if not fights:
                raise BadInput(f"there is no fight {which}")
        elif which is not None:
            name = pick(str(which), dict.fromkeys(fight.name for fight in fights), "fight")
            fights = [fight for fight in fights if fight.name == name]
        last = max(fights, key=lambda fight: fight.latest_entry)
        meant = [fight for fight in fights if not fight.outcome or (or_just_ended and fight is last)] or [
            last
        ]
        if len(meant) > 1:
            raise Ambiguous(f"which fight: {listing(map(str, meant))}? Give its number with --fight")
        return SavedFight(self.store, meant[0].id)

    def read(self, source: Source) -> Encounter:
        """With the campaign's house rules under its own."""
        ruleset, outline = outline_of(read_toml(source.text))
        house_rules = house_rules_over(ruleset, self.party.house_rules(ruleset), outline.house_rules)
        return read_outline(ruleset, outline.model_copy(update={"house_rules": house_rules}), source.title)
