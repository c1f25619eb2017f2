"""A campaign: its fights, its party, and the encounters that it can start."""

import os
import warnings
from datetime import datetime
from pathlib import Path
from typing import NamedTuple, Self

from affray.campaign.adventures import Adventures
from affray.campaign.drafts import Drafts
from affray.campaign.encounters import Encounters
from affray.campaign.fights import SavedFight
from affray.campaign.history import BETWEEN_FIGHTS
from affray.campaign.party import Party
from affray.campaign.store import Store, usual_path
from affray.dice.stream import fresh_seed
from affray.encounters.adventure import Adventure
from affray.encounters.encounter import Encounter
from affray.encounters.files import Source
from affray.errors import Ambiguous, BadInput, Illegal, mistakes_in
from affray.referee.choices import pick
from affray.referee.questions import Answerer, as_usual
from affray.referee.runner import OwnDice
from affray.referee.trial import try_out
from affray.spelling import listing


class FightNotNamed(Ambiguous):
    """Several are open, and none was named."""


class FightSummary(NamedTuple):
    id: int
    name: str
    ruleset: str
    round: int
    outcome: str | None
    last_played: str
    latest_entry: int
    has_settings: bool

    @property
    def when(self) -> str:
        """When it was last played, by this computer's clock."""
        return f"{datetime.fromisoformat(self.last_played).astimezone():%Y-%m-%d %H:%M}"

    def __str__(self) -> str:
        return f"{self.id} ({self.name})"


class Campaign:
    def __init__(self, path: str | os.PathLike[str] | None = None, create: bool = True) -> None:
        self.store = Store(Path(path) if path else usual_path(), create)
        if copy := self.store.copy_before_upgrade:
            warnings.warn(
                f"{self.store.path} has been upgraded to a newer format, which an older Affray cannot open."
                f" A copy of it as it was is in {copy}",
                stacklevel=2,
            )
        self.party = Party(self.store)
        self.encounters = Encounters(self.party)
        self.bestiary = self.encounters.bestiary
        self.drafts = Drafts(self.encounters)
        self.adventures = Adventures(self.encounters)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.store.close()

    def load(
        self, where: str | os.PathLike[str] | Source, party: bool = False, to_start: bool = False
    ) -> Encounter:
        """A file, else a saved encounter, else a sample, as it would be fought in this campaign.

        Heroes who are in an open fight count as they went into it, unless this is `to_start` another.
        """
        if isinstance(where, Source):
            with mistakes_in(where.title):
                return self.encounters.prepare(self.encounters.for_party(where) if party else where, to_start)
        with mistakes_in(where):
            return self.encounters.prepare(self.encounters.source(where, party), to_start)

    def start(
        self,
        where: str | os.PathLike[str] | Source,
        seed: int | None = None,
        own_dice: OwnDice | bool = False,
        party: bool = False,
        answerer: Answerer = as_usual,
    ) -> SavedFight:
        own_dice = own_dice if isinstance(own_dice, OwnDice) else OwnDice(everyone=own_dice)
        with self.store.transaction():  # so that the party cannot change between being read and being taken
            try_out(encounter := self.load(where, party, to_start=True))
            seed = fresh_seed() if seed is None else seed
            if isinstance(encounter, Adventure):
                return self.adventures.start(encounter, seed, own_dice, answerer)
            return SavedFight.start(self.store, encounter, seed, own_dice, answerer)

    def fights(self) -> list[FightSummary]:
        rows = self.store.rows(
            "SELECT fights.id, name, ruleset, head.round, head.outcome, latest.time, latest.id,"
            " settings != '{}' FROM fights"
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
            raise FightNotNamed(f"which fight: {listing(map(str, meant))}?")
        return SavedFight(self.store, meant[0].id)
