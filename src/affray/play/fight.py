"""One fight in progress: it takes commands from seats, gives each its view, and plays what needs nobody."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import ClassVar, NamedTuple

from affray.campaign.campaign import Campaign
from affray.campaign.fights import SavedFight, enrolment_key
from affray.campaign.preferences import Preferences
from affray.errors import BadInput, BadRules, Illegal, Stale
from affray.kit import Fighter, Form, Ruleset, Side
from affray.kit.levels import Level
from affray.play.seats import GM, Seat
from affray.play.settings import FIGHT_AT_THE_TABLE, Order, Settings
from affray.play.views import Awaited, SeatView, Views, awaited_in
from affray.plugins.manual import as_toml
from affray.referee import steps
from affray.referee.choices import as_if_turn_of, choose
from affray.referee.game import Game
from affray.referee.view import Line, MoveView, line_for_players


class Result(NamedTuple):
    lines: Sequence[Line] = ()
    """What it wrote in the log, or struck out."""
    notice: str = ""
    """What else whoever gave the command should know."""


class Command:
    """Something that a seat asks of a fight. Each kind is in `commands`, `edits` or `undoing`."""

    players_may: ClassVar[bool] = False
    """For their own hero. Everything else is the GM's alone."""

    def carry_out(self, fight: "FightInPlay", seat: Seat) -> Result:
        raise NotImplementedError


class FightInPlay:
    """It shows the fight as it was at the last command or `refresh`."""

    def __init__(self, campaign: Campaign, saved: SavedFight) -> None:
        self.campaign, self.saved, self.id = campaign, saved, saved.id
        self.preferences = Preferences(campaign.store)
        self.usual_levels: dict[Side, Level] = {}
        """The sides that play themselves here until the GM has said which do."""
        self._autopilot = steps.Autopilot()
        self._views: Views | None = None
        self._kept_rules: tuple[object, list[str]] = None, []

    def refresh(self) -> None:
        self.saved.refresh()

    # What it shows.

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

    @property
    def can_undo(self) -> bool:
        return self.saved.can_undo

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
            and not self.campaign.party.holdings.get(enrolment_key(self.id))
        )

    def enrol(self) -> str:
        return self.campaign.party.enrol(self.saved)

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
            own = self.house_rules.model_dump(mode="json")
            try:
                usual = party.rules(ruleset).model_dump(mode="json")
            except BadInput:
                usual = own
            differing = [
                key
                if isinstance(value, dict)
                else f"{key} = {as_toml(value)} (elsewhere {as_toml(usual[key])})"
                for key, value in own.items()
                if value != usual[key]
            ]
            self._kept_rules = campaigns, differing
        return self._kept_rules[1]

    # What it is told.

    def do(self, seat: Seat, command: Command, seen: str | None = None) -> Result:
        """All or nothing. `seen` is the revision of the view in which the command was chosen."""
        with self.campaign.store.transaction():
            self.refresh()
            if seat != GM and not (command.players_may and seat.hero_in(self.saved.game)):
                raise Illegal(
                    "only the GM can do that"
                    if seat.hero_in(self.saved.game)
                    else "you have no hero in this fight"
                )
            if seen is not None and seen != (self.revision if seat == GM else self.view(seat).revision):
                raise Stale("the fight had moved on, so that was not done: look again before you act")
            result = command.carry_out(self, seat)
            if seat == GM:
                self.preferences.set(FIGHT_AT_THE_TABLE, self.id)
        self._autopilot = steps.Autopilot()
        if seat == GM:
            return result
        known = self.view(seat).view.known
        return result._replace(
            lines=[shown for line in result.lines if (shown := line_for_players(line, known))]
        )

    def require_control(self, seat: Seat, name: str | None) -> None:
        hero = seat.hero_in(self.saved.game)
        if seat != GM and (hero is None or hero.name != name):
            raise Illegal("a player can act only for their own hero")

    def store_settings(self, settings: Settings) -> None:
        if settings != self.settings:
            self.saved.set_settings(settings.as_json())

    def take_turn(self, command: steps.Command, dice: Sequence[str] | None = None) -> list[Line]:
        """The acting fighter's action, after which none of its orders is left to say why it failed."""
        self.saved.require_no_wait()
        name = steps.acting(self.saved.game).name
        lines, settings = self.saved.do(command, dice), self.settings
        self.store_settings(
            settings.with_orders(name, [o for o in settings.orders.get(name, []) if not o.why_not])
        )
        return lines

    # What it does by itself.

    def plays_itself(self, game: Game, also: Collection[Side] = ()) -> bool:
        return game.actor is not None and (game.actor.side in self.levels or game.actor.side in also)

    def needs_nobody(self, also: Collection[Side] = ()) -> bool:
        """Whether the next action is an order's, or that of a side that plays itself."""
        game, awaited = self.saved.game, self.awaited
        if not (awaited and awaited.kind == "action" and awaited.who):
            return False
        if awaited.who in self.settings.orders:  # one that could not be carried out waits for another
            return self.settings.next_order(awaited.who) is not None
        return self.plays_itself(game, also)

    def play_on(self, also: Collection[Side] = ()) -> Iterator[Result]:
        """Until a person is needed. For now, the sides `also` play themselves too."""
        while self.needs_nobody(also):
            yield self.play_next(also)

    def play_until_seen(self) -> None:
        """For a front end that pauses between automatic actions: a pause would give an unseen enemy away."""
        self.play_next()
        while self.needs_nobody() and (actor := self.saved.game.actor) and self.saved.game.is_unseen(actor):
            self.play_next()

    def play_next(self, also: Collection[Side] = ()) -> Result:
        """One action that needs nobody, if there is one. Every automatic action is chosen here."""
        with self.campaign.store.transaction():
            self.refresh()
            game = self.saved.game
            if not self.needs_nobody(also) or game.actor is None:
                return Result()
            if order := self.settings.next_order(game.actor.name):
                return self._obey(game.actor, order)
            self._autopilot.sides = {*self.levels, *also}
            command = self._autopilot.order(game, self.saved.stream)
            assert command is not None
            return Result(self.saved.do(command))

    def set_levels(self, levels: dict[Side, Level]) -> None:
        if set(levels.values()) - {Level.STANDARD}:
            raise BadInput("a side can play itself only by standard tactics")
        self.store_settings(replace(self.settings, levels=levels))

    def stop_tactics(self) -> None:
        self.refresh()
        self.set_levels({})

    def set_aside_orders(self, name: str, why: str) -> None:
        """The first says why, and those that were to follow it are dropped."""
        if order := self.settings.next_order(name):
            self.store_settings(self.settings.with_orders(name, [replace(order, why_not=why)]))

    def _obey(self, actor: Fighter, order: Order) -> Result:
        try:
            if order.move is None:
                command = steps.auto(whole_turn=True)
            else:
                move, target = choose(as_if_turn_of(self.saved.game, actor), order.move, order.target)
                command = steps.act(move=move.name, target=target and target.name)
            lines = self.take_turn(command, order.dice)
        except (BadInput, BadRules, Illegal) as refusal:
            self.set_aside_orders(actor.name, str(refusal))
            return Result()
        self.store_settings(self.settings.with_orders(actor.name, self.settings.orders[actor.name][1:]))
        return Result(lines)

    def _usual_views(self) -> Views:
        if self._views is None or self._views.revision != self.revision:
            self._views = Views(self.saved)
        return self._views
