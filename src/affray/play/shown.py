"""All that a front end can read of a fight in progress."""

from collections.abc import Mapping

from affray.campaign.adventures import NextStep
from affray.campaign.campaign import Campaign
from affray.campaign.fights import SavedFight, enrolment_key
from affray.campaign.preferences import Preferences
from affray.errors import Illegal, Stale
from affray.kit import Form, Ruleset, Side
from affray.kit.levels import Level, Levels
from affray.play.advice import Assumptions
from affray.play.foresight import Foresight, Meanwhile
from affray.play.house_rules import differences_from_usual
from affray.play.seats import GM, Seat
from affray.play.settings import Settings
from affray.play.views import Awaited, SeatView, Views, awaited_in
from affray.referee.view import MoveView

Also = Mapping[Side, Level]
"""Sides that play themselves just for now."""
NO_OTHERS: Also = {}


class ShownFight:
    """It shows the fight as it was at the last command or `refresh`."""

    def __init__(self, campaign: Campaign, saved: SavedFight, meanwhile: Meanwhile) -> None:
        self.campaign, self.saved, self.id = campaign, saved, saved.id
        self.preferences = Preferences(campaign.store)
        self.usual_levels: dict[Side, Level] = {}
        """The sides that play themselves here until the GM has said which do."""
        self._views: Views | None = None
        self.foresight = Foresight(saved, meanwhile)
        self._kept_rules: tuple[object, list[str]] = None, []

    def refresh(self) -> None:
        self.saved.refresh()

    @property
    def name(self) -> str:
        return self.saved.name

    @property
    def ruleset(self) -> Ruleset:
        return self.saved.game.ruleset

    @property
    def house_rules(self) -> Form:
        return self.saved.game.fight.rules

    @property
    def revision(self) -> str:
        return self.saved.revision

    @property
    def awaited(self) -> Awaited | None:
        """As the GM knows it."""
        return awaited_in(self.saved)

    @property
    def needs(self) -> str | None:
        """Why it cannot go on, if its ruleset is missing or no longer fits."""
        return self.saved.needs

    @property
    def settings(self) -> Settings:
        return Settings.from_json(self.saved.settings)

    @property
    def levels(self) -> dict[Side, Level]:
        stored = self.settings.levels
        return self.usual_levels if stored is None else stored

    def side_of(self, name: str) -> Side:
        return self.saved.game.named(name).side

    def level_of(self, side: Side) -> Level:
        """At which it plays itself, or else at which the odds assume that people play it."""
        return self.levels.get(side) or self.settings.assumed.get(side, Level.STANDARD)

    def levels_in_odds(self, others: Also = NO_OTHERS) -> Levels:
        heroes, enemies = (others.get(side) or self.level_of(side) for side in Side)
        return Levels(heroes, enemies)

    def assumptions(self, also: Also = NO_OTHERS) -> Assumptions:
        levels = self.levels_in_odds(also)
        return Assumptions(levels, self.id, self.saved.history.last_edit() if levels.anyone_is_best else 0)

    @property
    def can_undo(self) -> bool:
        return self.saved.can_undo

    @property
    def can_go_back(self) -> bool:
        """All that is left to undo is that an adventure went on to it."""
        return not self.can_undo and self.campaign.adventures.came_from(self.saved) is not None

    @property
    def can_redo(self) -> bool:
        return self.saved.history.next_to_redo() is not None

    @property
    def can_enrol(self) -> bool:
        """It is a finished one-off, whose heroes have not joined the party."""
        game = self.saved.game
        return (
            game.is_finished
            and not game.party
            and not self.next_step
            and not self.campaign.party.holdings.get(enrolment_key(self.id))
        )

    @property
    def next_step(self) -> NextStep | None:
        return self.campaign.adventures.next_step(self.saved)

    def view(self, seat: Seat, entries: int | None = None) -> SeatView:
        """With the log of the last so many commands, or of all for -1."""
        return (self._usual_views() if entries is None else Views(self.saved, entries)).of(
            seat, self.settings
        )

    def has_log_before(self, entries: int) -> bool:
        return self.saved.history.is_longer_than(entries)

    def moves_ahead(self, seat: Seat, name: str) -> tuple[MoveView, ...]:
        """For an order: what a fighter could do if it were its turn now."""
        self.require_control(seat, name)
        return () if self.needs else self._usual_views().moves_of(name)

    def rolls_own_dice(self, who: str | None) -> bool:
        return self.saved.own_dice.has(who)

    @property
    def everyone_rolls(self) -> bool:
        return self.saved.own_dice.everyone

    def kept_rules(self) -> list[str]:
        """The house rules in which it differs from a plain encounter of the campaign as that now is."""
        if self.needs or self.saved.game.is_finished:
            return []
        party, ruleset = self.campaign.party, self.ruleset
        if self._kept_rules[0] != (campaigns := party.house_rules(ruleset)):
            self._kept_rules = campaigns, differences_from_usual(party, ruleset, self.house_rules)
        return self._kept_rules[1]

    def require_unmoved(self, seat: Seat, seen: str | None) -> None:
        if seen is not None and seen != (self.revision if seat == GM else self.view(seat).revision):
            raise Stale("the fight had moved on, so that was not done: look again before you act")

    def require_control(self, seat: Seat, name: str | None) -> None:
        if seat != GM and name not in seat.names_in(self.saved.game):
            raise Illegal("a player can act only for their own hero")

    def _usual_views(self) -> Views:
        if self._views is None or self._views.revision != self.revision:
            self._views = Views(self.saved)
        return self._views
