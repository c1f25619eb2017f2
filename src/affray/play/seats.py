"""Who a command comes from, and a view goes to."""

from affray.campaign.heroes import hero_key
from affray.kit import Fighter
from affray.referee.game import Game


class Seat(str):
    """The GM, a spectator, or the player of one hero, whose key it is. A front end proves who has which."""

    __slots__ = ()

    def hero_in(self, game: Game) -> Fighter | None:
        return next((hero for hero in game.fight.heroes if seat_of(hero, game) == self), None)


GM, SPECTATOR = Seat("gm"), Seat("screen")


def seat_of(hero: Fighter, game: Game) -> Seat:
    return Seat(game.party.get(hero.name) or hero_key(hero.name))
