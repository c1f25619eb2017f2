"""Playing an adventure: each of its fights is an ordinary one, which knows what comes next."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from affray.campaign.changes import Change
from affray.campaign.encounters import Encounters
from affray.campaign.fights import SavedFight, adventure_key, sequel_key
from affray.campaign.holdings import Transfer
from affray.dice.stream import fresh_seed
from affray.encounters.adventure import Adventure, Adventurer, as_one, party_after
from affray.encounters.reading import outline_of, read_outline, read_sheet
from affray.errors import Illegal
from affray.kit import Outcome, Side
from affray.kit.carrying import Health
from affray.referee.questions import Answerer, as_usual
from affray.referee.runner import OwnDice


class Progress(NamedTuple):
    """How far an adventure had come when one of its fights began."""

    first: int
    """The adventure's first fight, whose progress alone has the `tables`."""
    stage: int
    stages: int
    next_title: str | None
    rest_is_next: bool
    heroes: list[list[Any]] | None
    """Its own, each as a name, a sheet, wounds and whether it is defeated. None if the party fights it."""
    gold: int
    """What its own heroes had won."""
    tables: dict[str, Any] | None
    rest: Sequence[Sequence[Any]] = ()
    """The transfers of the party's rest, if it took one just before."""


class NextStep(NamedTuple):
    title: str
    number: int
    """Of that fight, from 1."""
    fights: int
    follows_rest: bool
    begun_as: int | None
    """That fight, if it has been started."""

    def __str__(self) -> str:
        return "a rest, then " * self.follows_rest + f"fight {self.number} of {self.fights}, {self.title}"


class Adventures:
    """One goes on as it was written when it began, whatever has since become of its file."""

    def __init__(self, encounters: Encounters) -> None:
        self.encounters, self.party = encounters, encounters.party
        self.store, self.holdings = encounters.store, encounters.holdings

    def start(self, adventure: Adventure, seed: int, own_dice: OwnDice, answerer: Answerer) -> SavedFight:
        own = None if adventure.party else adventure.adventurers
        return self._start(adventure, 0, own, seed, own_dice, answerer)

    def progress(self, fight: SavedFight) -> Progress | None:
        stored = self.holdings.get(adventure_key(fight.id))
        return stored and Progress(**stored)

    def next_step(self, fight: SavedFight) -> NextStep | None:
        """If the fight is an adventure's, has been won, and is not its last."""
        progress = self.progress(fight) if fight.game.outcome is Outcome.VICTORY else None
        if not (progress and progress.next_title and fight.game.is_finished):
            return None
        begun_as = self.holdings.get(sequel_key(fight.id))
        return NextStep(
            progress.next_title, progress.stage + 2, progress.stages, progress.rest_is_next, begun_as
        )

    def paused(self) -> list[int]:
        """The fights that have been won and not yet followed, the latest first."""
        rows = self.store.rows(
            "SELECT fights.id FROM fights JOIN entries ON entries.id = head"
            " JOIN holdings ON key = 'adventure/' || fights.id"
            " WHERE outcome = 'victory' AND json_extract(value, '$.next_title') IS NOT NULL"
            " AND NOT EXISTS (SELECT 1 FROM holdings WHERE key IN ('sequel/' || fights.id, 'enrolled/' || fights.id))"
            " ORDER BY fights.id DESC"
        )
        return [row[0] for row in rows]

    def go_on(self, fight: SavedFight, seed: int | None = None, answerer: Answerer = as_usual) -> SavedFight:
        """Take any rest that is due, and start the next fight."""
        with self.store.transaction():
            fight.reload()
            fight.require_playable()
            progress, step = self.progress(fight), self.next_step(fight)
            if progress is None:
                raise Illegal(f"fight {fight.id} is no part of an adventure")
            if step is None:
                why = "it was the last" if progress.next_title is None else "it has not been won"
                raise Illegal(f"nothing follows fight {fight.id}, as {why}")
            if step.begun_as:
                raise Illegal(f"the adventure has already gone on, to fight {step.begun_as}")
            tables = self.holdings.get(adventure_key(progress.first))["tables"]
            adventure = read_outline(*outline_of(tables), fresh=False)
            assert isinstance(adventure, Adventure)
            own = (
                party_after(_read(adventure, progress.heroes), fight.game.fight) if progress.heroes else None
            )
            seed = fresh_seed() if seed is None else seed
            return self._start(
                adventure, progress.stage + 1, own, seed, fight.own_dice, answerer, (fight, progress)
            )

    def came_from(self, fight: SavedFight) -> int | None:
        """The fight that an adventure went on from, to this one."""
        row = self.store.row(
            "SELECT key FROM holdings WHERE key GLOB 'sequel/*' AND value = ?", str(fight.id)
        )
        return row and int(row["key"].partition("/")[2])

    def go_back(self, fight: SavedFight) -> SavedFight:
        """Take back `go_on`, with its rest. The result is the fight that was won."""
        with self.store.transaction():
            fight.reload()
            won, progress = self.came_from(fight), self.progress(fight)
            if won is None or progress is None:
                raise Illegal(f"no adventure has gone on to fight {fight.id}")
            fight.withdraw()
            if progress.rest:
                rest = Change(f"the rest before fight {fight.id}.")
                rest.transfers = [Transfer(*transfer) for transfer in progress.rest]
                self.party.take_back(rest)
            self.holdings.put(adventure_key(fight.id), None)
            self.holdings.put(sequel_key(won), None)
            return SavedFight(self.store, won)

    def _start(
        self,
        adventure: Adventure,
        number: int,
        own: list[Adventurer] | None,
        seed: int,
        own_dice: OwnDice,
        answerer: Answerer,
        after: tuple[SavedFight, Progress] | None = None,
    ) -> SavedFight:
        stage, *later = adventure.stages[number:]
        rest = self._rest_party(adventure) if own is None and stage.follows_rest else ()
        if own is None:
            encounter = self.encounters.with_party(adventure.encounter_at(stage.step, []), to_start=True)
        else:
            own = stage.party_on_arrival(own)
            encounter = adventure.encounter_for(stage, own)
        fight = SavedFight.start(
            self.store, replace(encounter, name=adventure.name_of(stage)), seed, own_dice, answerer
        )
        progress = Progress(
            first=after[1].first if after else fight.id,
            stage=number,
            stages=len(adventure.stages),
            next_title=later[0].title if later else None,
            rest_is_next=bool(later) and later[0].follows_rest,
            heroes=[[hero.name, as_one(hero.sheet), *hero.health] for hero in own] if own else None,
            gold=after[1].gold + after[0].game.fight.gold if after and own else 0,
            tables=None if after else adventure.as_tables() | {"heroes": []},
            rest=rest,
        )
        self.holdings.put(adventure_key(fight.id), progress._asdict())
        if after:
            self.holdings.put(sequel_key(after[0].id), fight.id)
        return fight

    def _rest_party(self, adventure: Adventure) -> Sequence[Transfer]:
        heroes = self.party.heroes(adventure.ruleset)
        weary = [hero for hero in heroes if hero != hero.rested() and not hero.rested().why_it_sits_out]
        return self.party.rest(weary).transfers if weary else ()


def _read(adventure: Adventure, heroes: list[list[Any]]) -> list[Adventurer]:
    return [
        Adventurer(name, read_sheet(adventure.ruleset, adventure.rules, Side.HEROES, sheet), Health(*health))
        for name, sheet, *health in heroes
    ]
