"""One fight at the table: what every screen shows of it, its live odds, and its automatic sides."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from affray.campaign.fights import Moment, SavedFight
from affray.campaign.heroes import hero_key
from affray.engine.results import Odds
from affray.kit import Fighter
from affray.play.forecast import Forecast, forecast_fight
from affray.referee.choices import Option, legal_options
from affray.referee.steps import Autopilot
from affray.referee.view import View, for_players
from affray.web.worker import Failure, Worker

ENTRIES_SHOWN = 30
MOMENTS_CHARTED = 120


class Sight:
    """What is worked out once for each revision of the fight, however many screens there are."""

    def __init__(self, fight: SavedFight, entries: int = ENTRIES_SHOWN) -> None:
        self.fight, self.revision = fight, fight.revision
        self.gm: View = fight.view(last=entries)

    @cached_property
    def players(self) -> View:
        return for_players(self.gm)

    @cached_property
    def options(self) -> list[Option]:
        return legal_options(self.fight.game.fight) if self.gm.turn and not self.gm.waits_for else []


class Board:
    def __init__(self, fight: SavedFight) -> None:
        self.fight, self.sight = fight, Sight(fight)
        self.autopilot = Autopilot()
        self.greeted: set[str] = set()
        """Seats that have been to this fight."""
        self.moments: list[Moment] = []
        self.odds: dict[int, Odds] = {}
        """By entry."""
        self.odds_of_options: dict[str, Odds] = {}
        self.odds_failure = ""
        self._forecast_revision = ""

    def look_again(self, reload: bool) -> None:
        if reload:
            self.fight.reload()
        if self.sight.revision != self.fight.revision:
            self.sight, self.odds_of_options = Sight(self.fight), {}

    def hero_in(self, seat: str) -> Fighter | None:
        game = self.fight.game
        return next(
            (hero for hero in game.fight.heroes if game.party.get(hero.name, hero_key(hero.name)) == seat),
            None,
        )

    def forecast(self, worker: Worker, on_news: Callable[[], None]) -> None:
        if self._forecast_revision == self.fight.revision:
            return
        self._forecast_revision, self.odds_failure = self.fight.revision, ""
        if self.fight.needs:
            self.odds_failure = "There are no odds while its rules cannot be used."
            return
        self.moments = self.fight.moments(MOMENTS_CHARTED)
        self.odds = {entry: self.odds[entry] for entry, _ in self.moments if entry in self.odds}
        if not self.moments:
            return
        now = self.moments[-1]
        wanted = [moment for moment in self.moments if moment.entry not in self.odds or moment is now]
        positions = {moment.entry: self.fight.position_at(moment) for moment in wanted}

        def hear(news: list[Forecast] | Any) -> None:
            if isinstance(news, Failure):
                self.odds_failure, news = news, []
            for entry, option, odds in news:
                if option is None:
                    self.odds[entry] = odds
                elif self._forecast_revision == self.fight.revision:
                    self.odds_of_options[option] = odds
            on_news()

        worker.ask(("fight", self.fight.id), hear, forecast_fight, now.entry, positions)
