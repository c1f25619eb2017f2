"""One fight in progress: it takes commands from seats, and plays what needs nobody."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import ClassVar, NamedTuple

from affray.campaign.campaign import Campaign
from affray.campaign.fights import SavedFight
from affray.errors import BadInput, BadRules, Illegal
from affray.kit import Fighter, Side
from affray.kit.levels import Level
from affray.play.advice import Advice, Consultation, learned_not_solved, seed_for, work_out
from affray.play.foresight import Meanwhile, at_once
from affray.play.seats import GM, Seat
from affray.play.settings import FIGHT_AT_THE_TABLE, Order, Settings
from affray.play.shown import NO_OTHERS, Also, ShownFight
from affray.referee import steps
from affray.referee.choices import as_if_turn_of, choose
from affray.referee.game import Game
from affray.referee.naming import renamings
from affray.referee.questions import Question
from affray.referee.view import Line, line_for_players


class Result(NamedTuple):
    lines: Sequence[Line] = ()
    """What it wrote in the log, or struck out."""
    notice: str = ""
    """What else whoever gave the command should know."""


class Command:
    """Something that a seat asks of a fight. Each kind is in `commands`, `answers`, `edits` or `undoing`."""

    players_may: ClassVar[bool] = False
    """For their own hero. Everything else is the GM's alone."""

    def carry_out(self, fight: "FightInPlay", seat: Seat) -> Result:
        raise NotImplementedError


class FightInPlay(ShownFight):
    def __init__(self, campaign: Campaign, saved: SavedFight, meanwhile: Meanwhile = at_once) -> None:
        super().__init__(campaign, saved, meanwhile)
        self._autopilot = steps.Autopilot()
        self._also = NO_OTHERS
        self._has_said_learned = False
        saved.answerer = self._unasked_answer

    # What it is told.

    def do(self, seat: Seat, command: Command, seen: str | None = None) -> Result:
        """All or nothing. `seen` is the revision of the view in which the command was chosen."""
        with self._changing():
            if seat != GM and not (command.players_may and seat.hero_in(self.saved.game)):
                raise Illegal(
                    "only the GM can do that"
                    if seat.hero_in(self.saved.game)
                    else "you have no hero in this fight"
                )
            self.require_unmoved(seat, seen)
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

    def enrol(self) -> str:
        return self.campaign.party.enrol(self.saved)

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

    def plays_itself(self, game: Game) -> bool:
        return game.actor is not None and game.actor.side in self.levels

    def needs_nobody(self, also: Also = NO_OTHERS) -> bool:
        """Whether the next action is an order's, or the next action or answer that of a side that plays itself."""
        awaited = self.awaited
        if awaited and awaited.kind == "action" and awaited.who in self.settings.orders:
            return self.settings.next_order(awaited.who) is not None  # one that failed waits for another
        return self._level_of_chooser(also) is not None

    def consultation(self, also: Also = NO_OTHERS) -> Consultation | None:
        """For `advise`, if what needs nobody next has to be worked out first."""
        saved, level, actor = self.saved, self._level_of_chooser(also), self.saved.game.actor
        if not saved.asks and actor and actor.name in self.settings.orders:
            order = self.settings.next_order(actor.name)
            level = level if order and order.move is None and order.dice is None else None
        if level is Level.BEST or (level is Level.CARELESS and not saved.asks):
            return self.consult(also)
        return None

    def consult(self, also: Also) -> Consultation:
        saved = self.saved
        about = saved.unfinished() if saved.asks else saved.position_at(saved.moments(1)[0])
        seed = seed_for(saved.game, saved.stream)
        return Consultation(saved.revision, self.assumptions(also), about, seed)

    def play_on(self, also: Also = NO_OTHERS) -> Iterator[Result]:
        """Until a person is needed."""
        while self.needs_nobody(also):
            yield self.play_next(also)

    def play_next(self, also: Also = NO_OTHERS) -> Result:
        """One action or answer that needs nobody, if there is one. It may take seconds to work out."""
        self.refresh()
        asked = self.consultation(also)
        return self.play_advised(asked and work_out(asked), also)

    def play_until_seen(self, advice: Advice | None = None) -> str:
        """For a front end that pauses between automatic actions: a pause would give an unseen enemy away.

        It never works anything out. The result is any notice for the GM.
        """
        notice = self.play_advised(advice).notice
        self.catch_up()
        return notice

    @property
    def is_behind(self) -> bool:
        """What needs nobody next is an unseen enemy's turn, or an action that was held up by one."""
        game = self.saved.game
        order = self.settings.next_order(game.actor.name) if game.actor else None
        is_urgent = game.is_unseen_turn or bool(order and order.is_held)
        return is_urgent and self.needs_nobody() and not self.consultation()

    def catch_up(self) -> None:
        while self.is_behind:
            self.play_advised(None)

    def play_advised(self, advice: Advice | None, also: Also = NO_OTHERS) -> Result:
        """As `play_next`, but at once: it does nothing unless the `advice` is for the present `consultation`."""
        with self._changing(also):
            saved, game = self.saved, self.saved.game
            if not self.needs_nobody(also) or self.consultation(also) != (advice and advice.consultation):
                return Result()
            choice = advice and advice.choice
            if saved.asks:
                lines = saved.answer(str(choice or saved.asks.usual), is_a_choice=False)
            elif order := self.settings.next_order((actor := steps.acting(game)).name):
                lines = self._obey(actor, order, choice if isinstance(choice, steps.Command) else None)
            else:
                levels = {**self.levels, **also}
                self._autopilot.sides = set(levels)
                self._autopilot.is_standard = set(levels.values()) == {Level.STANDARD}
                command = self._autopilot.order(game, saved.stream)
                assert command is not None
                lines = saved.do(
                    choice if isinstance(choice, steps.Command) and command.name == "auto" else command
                )
            return Result(lines, self.say_if_learned(advice))

    def set_levels(self, levels: dict[Side, Level]) -> None:
        self.store_settings(replace(self.settings, levels=levels))

    def stop_tactics(self) -> None:
        self.refresh()
        self.set_levels({})

    def set_aside_orders(self, name: str, why: str) -> None:
        """The first says why, and those that were to follow it are dropped."""
        if order := self.settings.next_order(name):
            self.store_settings(self.settings.with_orders(name, [replace(order, why_not=why)]))

    def _obey(self, actor: Fighter, order: Order, advised: steps.Command | None) -> list[Line]:
        try:
            if order.move is None:
                command = advised or steps.auto(whole_turn=True)
            else:
                move, target = choose(as_if_turn_of(self.saved.game, actor), order.move, order.target)
                command = steps.act(move=move.name, target=target and target.name)
            lines = self.take_turn(command, order.dice)
        except (BadInput, BadRules, Illegal) as refusal:
            self.set_aside_orders(actor.name, str(refusal))
            return []
        self.store_settings(self.settings.with_orders(actor.name, self.settings.orders[actor.name][1:]))
        return lines

    def _level_of_chooser(self, also: Also) -> Level | None:
        """Of whoever is to act or to answer, if its side plays itself."""
        awaited = self.awaited
        if awaited and awaited.who and awaited.kind in ("action", "answer"):
            return {**self.levels, **also}.get(self.side_of(awaited.who))
        return None

    def _unasked_answer(self, who: Fighter, question: Question) -> str | None:
        """A side at its best is asked like a person, as its answer takes time."""
        level = {**self.levels, **self._also}.get(who.side)
        usual = question.usual if level and level is not Level.BEST else None
        return self.settings.standing_answer(question) or usual

    def say_if_learned(self, advice: Advice | None) -> str:
        if self._has_said_learned or not (advice and advice.learned_from):
            return ""
        self._has_said_learned = True
        return learned_not_solved(advice.learned_from)

    @contextmanager
    def _changing(self, also: Also = NO_OTHERS) -> Iterator[None]:
        """One transaction, after which each fighter's settings are under the name that it now has."""
        with self.campaign.store.transaction():
            self.refresh()
            before, self._also = self.saved.game, also
            yield
            if names := renamings(before, self.saved.game):
                self.store_settings(self.settings.renamed(names))
                own = self.saved.own_dice
                choices = tuple((who and names.get(who, who), on) for who, on in own.choices)
                self.saved.set_own_dice(own._replace(choices=choices))


def opened_in(campaign: Campaign, fight: FightInPlay) -> FightInPlay:
    """The same fight, for a thread that has opened the campaign for itself."""
    return FightInPlay(campaign, SavedFight(campaign.store, fight.id))
