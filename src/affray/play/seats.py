"""Who a command comes from, and a view goes to."""

from affray.campaign.heroes import hero_key
from affray.kit import Fighter
from affray.referee.game import Game


class Seat(str):
    """The GM, a spectator, or the player of one hero, whose key it is. A front end proves who has which."""

    __slots__ = ()

    def hero_in(self, game: Game) -> Fighter | None:
        heroes = (hero for hero in game.fight.heroes if not hero.is_summoned)
        return next((hero for hero in heroes if seat_of(hero, game) == self), None)

    def names_in(self, game: Game) -> list[str]:
        """Of those that it plays: its hero, and all that the hero has summoned."""
        own = [hero] if (hero := self.hero_in(game)) else []
        for fighter in own:  # which grows meanwhile
            own += [reserve for reserve in fighter.reserves if not reserve.is_in_reserve]
        return [fighter.name for fighter in own]


GM, SPECTATOR = Seat("gm"), Seat("screen")


def seat_of(hero: Fighter, game: Game) -> Seat:
    return Seat(game.party.get(hero.name) or hero_key(hero.name))
