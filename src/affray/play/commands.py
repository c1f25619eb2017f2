"""Playing: actions, rolls, orders given ahead, and who plays and rolls for whom."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from affray import limits
from affray.errors import BadInput, Illegal
from affray.kit import Aim, Fighter, Side, Status, look_up
from affray.kit.levels import Level
from affray.play.advice import work_out
from affray.play.fight import Command, FightInPlay, Result
from affray.play.seats import GM, Seat
from affray.play.settings import SIDES, Order, rolls_own_dice
from affray.referee import log, steps
from affray.referee.choices import as_if_turn_of, choose, find_fighter, read_names
from affray.referee.runner import OwnDice
from affray.spelling import fold_name


@dataclass(frozen=True)
class Pick:
    """A move and its target by their whole names, as a button has them."""

    move: str
    target: str | None = None


@dataclass(frozen=True)
class Act(Command):
    players_may = True

    action: Pick | str
    """Or a person's words for it."""
    dice: Sequence[str] | None = None
    by: str | None = None
    """It is refused unless it is this fighter's turn."""

    def carry_out(self, fight: FightInPlay, seat: Seat) -> Result:
        actor = _whose_turn(fight, seat, self.by)
        as_known = fight.saved.game.fight if seat == GM else as_if_turn_of(fight.saved.game, actor)
        action = Pick(*read_names(as_known, self.action)) if isinstance(self.action, str) else self.action
        move, target = choose(as_known, action.move, action.target)
        name = target.name if target else None
        if actor is fight.saved.game.actor and not fight.saved.is_waiting:
            return Result(fight.take_turn(steps.act(move=move.name, target=name), self.dice))
        # An unseen enemy comes first, and the player must not be able to tell.
        order = Order(move.name, name, None if self.dice is None else list(self.dice), is_held=True)
        fight.store_settings(fight.settings.with_orders(actor.name, [order]))
        return Result()


@dataclass(frozen=True)
class Auto(Command):
    """The acting fighter follows standard tactics, in its own decisions too."""

    whole_turn: bool = True
    dice: Sequence[str] | None = None
    by: str | None = None

    def carry_out(self, fight: FightInPlay, seat: Seat) -> Result:
        _whose_turn(fight, seat, self.by)
        return Result(fight.take_turn(steps.auto(whole_turn=self.whole_turn), self.dice))


def play_turn_at(fight: FightInPlay, level: Level, auto: Auto) -> Iterator[Result]:
    """For the GM: as `auto`, at any level. It is no command, since it may take seconds to work out."""
    if level is Level.STANDARD:
        yield fight.do(GM, auto, fight.revision)
        return
    actor, this_round = _whose_turn(fight, GM, auto.by), fight.saved.game.round
    also, dice, may_act = {actor.side: level}, auto.dice, True
    while (awaited := fight.awaited) and awaited.who == actor.name:
        if awaited.asks:
            yield fight.play_next(also)
        elif awaited.kind == "action" and may_act and fight.saved.game.round == this_round:
            advice = work_out(fight.consult(also))
            assert isinstance(advice.choice, steps.Command)
            result = fight.do(GM, Act(Pick(**advice.choice.details), dice), advice.consultation.revision)
            yield result._replace(notice=fight.say_if_learned(advice))
            dice, may_act = None, auto.whole_turn
        else:
            return


@dataclass(frozen=True)
class Roll(Command):
    """The rolls that are awaited, as typed. None leaves one to the generator."""

    players_may = True

    typed: Sequence[str | None] = (None,)
    by: str | None = None

    def carry_out(self, fight: FightInPlay, seat: Seat) -> Result:
        saved = fight.saved
        if seat == GM:
            unless_another_is_awaited(fight, self.by)
            return Result(saved.roll(self.typed))
        lines = []
        for typed in self.typed:  # one by one, as the next may be somebody else's
            if not (saved.waits_for and saved.waits_for.who in seat.names_in(saved.game)):
                raise Illegal("no roll of yours is being waited for")
            lines += saved.roll([typed])
        return Result(lines)


@dataclass(frozen=True)
class GiveOrder(Command):
    """It need not be legal yet. It takes the place of the fighter's other orders, or with `then` follows them."""

    players_may = True

    who: str
    action: Pick | str
    """Or a person's words for it, or `auto`."""
    dice: Sequence[str] | None = None
    then: bool = False

    def carry_out(self, fight: FightInPlay, seat: Seat) -> Result:
        fighter, settings = own_fighter(fight, seat, self.who), fight.settings
        if not fighter.in_fight:
            raise Illegal(f"{fighter.name} is out of the fight")
        earlier = [
            order for order in settings.orders.get(fighter.name, []) if self.then and not order.why_not
        ]
        if len(earlier) >= limits.ORDERS:
            raise BadInput(f"a fighter can have at most {limits.ORDERS} orders")
        orders = [
            *earlier,
            Order(*self._names(fight, fighter), None if self.dice is None else list(self.dice)),
        ]
        fight.store_settings(settings.with_orders(fighter.name, orders))
        return Result(notice=f"{fighter.name}'s order: {', then '.join(map(str, orders))}.")

    def _names(self, fight: FightInPlay, fighter: Fighter) -> tuple[str | None, str | None]:
        if isinstance(self.action, str) and fold_name(self.action) == "auto":
            return None, None
        as_known = as_if_turn_of(fight.saved.game, fighter)
        action = Pick(*read_names(as_known, self.action)) if isinstance(self.action, str) else self.action
        moves = {move.name: move for move in fight.ruleset.moves(fighter)}
        if action.move not in moves or (action.target and moves[action.move].aim is Aim.NOBODY):
            choose(as_known, action.move, action.target)  # which says what is wrong
        return action.move, action.target and find_fighter(as_known.fighters, action.target).name


@dataclass(frozen=True)
class CancelOrders(Command):
    players_may = True

    who: str

    def carry_out(self, fight: FightInPlay, seat: Seat) -> Result:
        name = own_fighter(fight, seat, self.who).name
        fight.store_settings(fight.settings.with_orders(name, []))
        return Result(notice=f"{name} has no order now.")


@dataclass(frozen=True)
class SetTactics(Command):
    """Which sides play themselves: `enemies`, `heroes`, `both` or `none`."""

    sides: str
    level: Level = Level.STANDARD
    others: Mapping[Side, Level] = field(default_factory=dict)
    """These play themselves too, or at another level."""

    def carry_out(self, fight: FightInPlay, seat: Seat) -> Result:
        levels = dict.fromkeys(look_up(self.sides, SIDES, "side"), self.level) | dict(self.others)
        fight.set_levels(levels)
        sides = (f"{side}" + f" ({level})" * (level is not Level.STANDARD) for side, level in levels.items())
        return Result(notice=f"Playing themselves: {' and '.join(sides) or 'nobody'}.")


@dataclass(frozen=True)
class SetLevel(Command):
    """For one side, leaving the other as it is. With None, people play it."""

    side: Side
    level: Level | None

    def carry_out(self, fight: FightInPlay, seat: Seat) -> Result:
        levels = {side: level for side, level in (fight.levels | {self.side: self.level}).items() if level}
        fight.set_levels(levels)
        return Result()


@dataclass(frozen=True)
class AssumeLevel(Command):
    """For the odds and, if the side plays itself, for its play."""

    side: Side
    level: Level

    def carry_out(self, fight: FightInPlay, seat: Seat) -> Result:
        settings, change = fight.settings, {self.side: self.level}
        fight.store_settings(replace(settings, assumed=settings.assumed | change))
        if self.side in fight.levels:
            fight.set_levels(fight.levels | change)
        return Result()


@dataclass(frozen=True)
class SetOwnDice(Command):
    """Whether these type in real dice. A player's own choice is kept for later fights too."""

    players_may = True

    who: Sequence[str]
    """Fighters, or `heroes`, `enemies`, `gm` or `all`."""
    own: bool = True

    def carry_out(self, fight: FightInPlay, seat: Seat) -> Result:
        own_dice, fighters = fight.saved.own_dice, fight.saved.game.fight.fighters
        if seat != GM:
            for word in self.who:
                own_dice = own_dice.switch(own_fighter(fight, seat, word).name, self.own)
            fight.preferences.set(rolls_own_dice(seat), self.own)
            fight.saved.set_own_dice(own_dice)
            return Result()
        for word in self.who:
            side = [fighter.name for fighter in fighters if fighter.side.key == word.casefold()]
            if word.casefold() == "all":
                own_dice = OwnDice(everyone=self.own)
            elif word.casefold() == "gm":
                own_dice = own_dice.switch(None, self.own)
            else:
                for name in side or [find_fighter(fighters, word).name]:
                    own_dice = own_dice.switch(name, self.own)
        fight.saved.set_own_dice(own_dice)
        present = [one.name for one in fighters if not one.is_in_reserve]
        rollers = [name or log.GM for name in [*present, None] if own_dice.has(name)]
        return Result(notice=f"Rolling their own dice: {', '.join(rollers) or 'nobody'}.")


@dataclass(frozen=True)
class SetRealDice(Command):
    """Whether all who have made no choice of their own type in real dice."""

    on: bool

    def carry_out(self, fight: FightInPlay, seat: Seat) -> Result:
        fight.saved.set_own_dice(fight.saved.own_dice._replace(everyone=self.on))
        return Result()


@dataclass(frozen=True)
class SitDown(Command):
    """A player has come to the fight, and is asked for their own rolls unless someone has chosen otherwise."""

    players_may = True

    def is_due(self, fight: FightInPlay, seat: Seat) -> bool:
        return bool(fight.awaited and seat.hero_in(fight.saved.game)) and seat not in fight.settings.seated

    def carry_out(self, fight: FightInPlay, seat: Seat) -> Result:
        own_dice, hero = fight.saved.own_dice, seat.hero_in(fight.saved.game)
        if hero and self.is_due(fight, seat):
            if hero.name not in dict(own_dice.choices) and fight.preferences.get(rolls_own_dice(seat), True):
                fight.saved.set_own_dice(own_dice.switch(hero.name, on=True))
            fight.store_settings(replace(fight.settings, seated=[*fight.settings.seated, seat]))
        return Result()


def _whose_turn(fight: FightInPlay, seat: Seat, by: str | None) -> Fighter:
    saved = fight.saved
    if seat != GM:
        shown = fight.view(seat)
        if not (shown.is_asked and shown.awaited and shown.awaited.who and shown.awaited.kind == "action"):
            raise Illegal("it is not your turn")
        return saved.game.named(shown.awaited.who)
    name = unless_another_is_awaited(fight, by)
    saved.require_no_wait()
    actor = steps.acting(saved.game)
    if name and name != actor.name:
        raise Illegal(f"it is {actor.name}'s turn, not {name}'s")
    return actor


def unless_another_is_awaited(fight: FightInPlay, typed: str | None) -> str | None:
    """The whole name of the fighter that was `typed`."""
    request = fight.saved.waits_for or fight.saved.asks
    name = None if typed is None else find_fighter(fight.saved.game.fight.fighters, typed).name
    if name and request and name != request.who:
        raise Illegal(f"the fight is waiting for {request}, not for {name}")
    return name


def own_fighter(fight: FightInPlay, seat: Seat, typed: str) -> Fighter:
    game = fight.saved.game
    fight.saved.require_playable()
    if game.is_finished:
        raise Illegal("the fight is over")
    known = game.fight.fighters if seat == GM else game.fight.heroes
    fighter = find_fighter([one for one in known if one.status is not Status.REMOVED], typed)
    fight.require_control(seat, fighter.name)
    return fighter
