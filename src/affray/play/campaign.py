"""A campaign that is being played: its fights, and which of them the table is on."""

import os
from collections.abc import Collection
from contextlib import suppress

from affray.campaign.campaign import Campaign
from affray.campaign.fights import SavedFight
from affray.campaign.heroes import hero_key
from affray.campaign.preferences import Preferences
from affray.encounters.files import Source
from affray.errors import BadRules, Stale
from affray.play.commands import SetLevel, SitDown
from affray.play.fight import FightInPlay
from affray.play.foresight import Meanwhile, at_once
from affray.play.seats import GM, SPECTATOR, Seat, seat_of
from affray.play.settings import FIGHT_AT_THE_TABLE, rolls_own_dice
from affray.referee.questions import by_asking
from affray.referee.runner import OwnDice


class CampaignInPlay:
    """It shows the campaign as it was at the last `refresh`."""

    def __init__(self, campaign: Campaign, meanwhile: Meanwhile = at_once) -> None:
        self._meanwhile = meanwhile
        self.campaign, self.preferences = campaign, Preferences(campaign.store)
        self._opened: dict[int, FightInPlay] = {}
        self.refresh()

    def refresh(self) -> None:
        self.fights = self.campaign.fights()
        self._latest_first = sorted(self.fights, key=lambda fight: -fight.latest_entry)
        chosen = self.preferences.get(FIGHT_AT_THE_TABLE)
        known = [fight.id for fight in self._latest_first]
        self.at_the_table: int | None = chosen if chosen in known else next(iter(known), None)
        """The fight that the GM last started, opened or played in."""
        for fight in list(self._opened.values()):
            try:
                fight.refresh()
            except Stale:
                del self._opened[fight.id]

    def forget_rules(self) -> None:
        """A ruleset has been edited, so each fight must be read afresh."""
        self._opened.clear()

    def fight(self, which: int | str | None = None, or_just_ended: bool = False) -> FightInPlay:
        """As `Campaign.fight` finds it."""
        if isinstance(which, int) and which in self._opened:
            return self._opened[which]
        return self._in_play(self.campaign.fight(which, or_just_ended))

    def has(self, fight: FightInPlay) -> bool:
        return self._opened.get(fight.id) is fight

    def start(
        self,
        where: str | os.PathLike[str] | Source,
        seed: int | None = None,
        typed: bool = False,
        party: bool = False,
        present: Collection[Seat] = (),
    ) -> FightInPlay:
        """The players who are `present` are asked for their own rolls from the first."""
        own_dice = OwnDice(everyone=typed)
        with self.campaign.store.transaction():
            asked = [seat for seat in present if self.preferences.get(rolls_own_dice(seat), True)]
            for hero in self.campaign.load(where, party, to_start=True).heroes if asked else ():
                if hero_key(hero.name) in asked:
                    own_dice = own_dice.switch(hero.name, on=True)
            fight = self._in_play(self.campaign.start(where, seed, own_dice, party, by_asking))
            self._seat(present, fight)
        return fight

    def go_on(self, won: FightInPlay, seed: int | None = None, present: Collection[Seat] = ()) -> FightInPlay:
        """To an adventure's next fight, which is played as this one was. Asked again, it gives the same fight."""
        with self.campaign.store.transaction():
            if (step := won.next_step) and step.begun_as:
                return self.fight(step.begun_as)
            fight = self._in_play(self.campaign.adventures.go_on(won.saved, seed, by_asking))
            self._seat(present, fight)
            for side, level in won.levels.items():
                fight.do(GM, SetLevel(side, level))
        return fight

    def _seat(self, present: Collection[Seat], fight: FightInPlay) -> None:
        for seat in present:
            if SitDown().is_due(fight, seat):
                fight.do(seat, SitDown())
        self.bring_table_to(fight)

    def bring_table_to(self, fight: FightInPlay) -> None:
        self.preferences.set(FIGHT_AT_THE_TABLE, fight.id)
        self.refresh()

    def fight_of(self, seat: Seat) -> FightInPlay | None:
        """The table's, to its end and after. A hero who is not in that is shown a fight of its own."""
        if self.at_the_table is None:
            return None
        still_open = [fight.id for fight in self._latest_first if not fight.outcome]
        for fight in map(self.fight, [self.at_the_table, self._latest_first[0].id, *still_open]):
            if seat == SPECTATOR or seat.hero_in(fight.saved.game):
                return fight
        return None

    def have_rolled_for(self, seats: Collection[str]) -> None:
        """These players do not want to be asked for their rolls, unless they have since said otherwise."""
        for key in map(rolls_own_dice, seats):
            self.preferences.set(key, self.preferences.get(key, False))

    def hero_seats(self) -> dict[Seat, str]:
        """With each hero's name: those of the party, and those in open fights."""
        seats = {Seat(hero.key): hero.name for hero in self.campaign.party.heroes()}
        for game in (self.fight(fight.id).saved.game for fight in self.fights if not fight.outcome):
            seats |= {seat_of(hero, game): hero.name for hero in game.fight.heroes if not hero.is_summoned}
        return seats

    def needing_nobody(self) -> list[FightInPlay]:
        """The fights whose next action is an order's, or that of a side that plays itself."""
        found = []
        for summary in self.fights:
            if summary.has_settings and not summary.outcome:
                with suppress(BadRules):
                    found += [fight] if (fight := self.fight(summary.id)).needs_nobody() else []
        return found

    def behind(self) -> list[FightInPlay]:
        """The fights that must `catch_up` with no pause, or the players could tell that an enemy is unseen."""
        return [fight for fight in self._opened.values() if fight.is_behind]

    def go_back(self, fight: FightInPlay, seen: str | None = None) -> FightInPlay:
        """From a fight that `can_go_back`, to the victory that the adventure went on from."""
        with self.campaign.store.transaction():
            fight.refresh()
            fight.require_unmoved(GM, seen)
            won = self._in_play(self.campaign.adventures.go_back(fight.saved))
            self.bring_table_to(won)
        return won

    def _in_play(self, saved: SavedFight) -> FightInPlay:
        fight = self._opened.setdefault(saved.id, FightInPlay(self.campaign, saved, self._meanwhile))
        fight.refresh()
        return fight
