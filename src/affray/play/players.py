"""Who plays whom, for a front end that knows its users by their accounts: they claim heroes, and may have several."""

from dataclasses import dataclass, replace

from affray.errors import Ambiguous, Illegal
from affray.play.commands import SetOwnDice, SitDown, own_fighter
from affray.play.fight import Command, FightInPlay, Result
from affray.play.seats import GM, SPECTATOR, Seat, seat_of
from affray.play.words import pick
from affray.spelling import listing


@dataclass(frozen=True)
class StandUp(Command):
    """A player has left the fight, which no longer waits for their real dice."""

    players_may = True

    def carry_out(self, fight: FightInPlay, seat: Seat) -> Result:
        own_dice, settings, names = fight.saved.own_dice, fight.settings, seat.names_in(fight.saved.game)
        if fight.awaited and seat in settings.seated:
            others = tuple(choice for choice in own_dice.choices if choice[0] not in names)
            fight.saved.set_own_dice(own_dice._replace(choices=others))
            fight.store_settings(replace(settings, seated=[one for one in settings.seated if one != seat]))
        return Result()


def sit_down(fight: FightInPlay, users: dict[str, int]) -> dict[str, int]:
    """Of the users in these seats, those who have a hero in the fight."""
    seats = [seat for seat in map(Seat, users) if seat.hero_in(fight.saved.game)]
    for seat in seats:
        fight.do(seat, SitDown())
    return {seat: users[seat] for seat in seats}


def waits_unnoticed(fight: FightInPlay) -> bool:
    """For the GM to play an unseen enemy, while the players are shown the next fighter's turn."""
    as_known = fight.view(SPECTATOR).awaited
    return as_known is not None and as_known.kind != "word" and as_known != fight.awaited


class Seating:
    """As the fight stands, given the user in each seat. It has no hero that the players have yet to see."""

    def __init__(self, fight: FightInPlay, users: dict[str, int]) -> None:
        game, present = fight.saved.game, {one.name for one in fight.view(SPECTATOR).view.fighters}
        self.fight = fight
        self.heroes = {
            hero.name: seat_of(hero, game)
            for hero in game.fight.heroes
            if hero.name in present and not hero.is_summoned
        }
        self.seats = {name: seat for seat in self.heroes.values() for name in seat.names_in(game)}
        """By fighter, with those that the heroes have summoned."""
        self.users = {name: users[seat] for name, seat in self.seats.items() if seat in users}
        self.unclaimed = [hero for hero in self.heroes if hero not in self.users]


class Player(Seating):
    """What one user may do. A GM may do it for any fighter."""

    def __init__(self, fight: FightInPlay, users: dict[str, int], user: int, is_gm: bool) -> None:
        super().__init__(fight, users)
        self.is_gm = is_gm
        self.own = [name for name, other in self.users.items() if other == user]

    def seat_for(self, fighter: str | None) -> Seat:
        if fighter is None or fighter not in self.seats:
            raise Illegal("it is not your turn")
        if not (self.is_gm or fighter in self.own):
            raise Illegal(
                f"{fighter} is another player's" if fighter in self.users else f"claim {fighter} first"
            )
        return self.seats[fighter]

    def awaited_seat(self) -> Seat:
        """In which to give what the fight is waiting for."""
        if self.is_gm:
            return GM
        if (awaited := self.fight.view(SPECTATOR).awaited) is None:
            raise Illegal("the fight is over")
        return self.seat_for(awaited.who)

    def being_asked(self) -> str:
        """The fighter whose answer is awaited, if this user may give it."""
        awaited = self.fight.view(GM if self.is_gm else SPECTATOR).awaited
        asked = awaited.asks.who if awaited and awaited.asks else ""
        return asked if self.is_gm or asked in self.own else ""

    def could_mean(self, typed: str) -> dict[str, Seat]:
        """The fighter that is named or else each of this user's heroes, with the seat in which to speak for it."""
        if typed and self.is_gm:
            return {own_fighter(self.fight, GM, typed).name: GM}
        if not self.own:
            raise Illegal("name the fighter" if self.is_gm else "you have no hero in this fight: claim one")
        names = (
            [pick(typed, self.seats, "hero")] if typed else [one for one in self.own if one in self.heroes]
        )
        return {name: self.seat_for(name) for name in names}

    def meant(self, typed: str) -> tuple[str, Seat]:
        if len(found := self.could_mean(typed)) > 1:
            raise Ambiguous(f"say which fighter: {listing(found)}")
        return found.popitem()

    def set_own_dice(self, own: bool, typed: str = "") -> Result:
        """For the fighter that is named, or else for all that this user plays. The GM can name a side too."""
        if typed and self.is_gm:
            return self.fight.do(GM, SetOwnDice([typed], own))
        meant = self.could_mean(typed)
        for name in meant if typed else self.own:
            self.fight.do(self.seat_for(name), SetOwnDice([name], own))
        how = "You are asked for each roll of {}." if own else "Dice are rolled for {} from now on."
        return Result(notice=how.format(listing(meant, "and")))
