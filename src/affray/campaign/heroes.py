"""A hero of the party, and what a fight does to one."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from affray.campaign.holdings import PURSE, Holdings, Transfer
from affray.errors import Illegal
from affray.kit import Fighter
from affray.kit.carrying import RESTED, Health, health_after, hp_left, sheet_after
from affray.referee.game import Game
from affray.spelling import fold_name


def hero_key(name: str) -> str:
    return f"hero/{fold_name(name)}"


@dataclass(frozen=True)
class Hero:
    ruleset: str
    sheet: dict[str, Any]
    """As it would be written in a file."""
    joined: int
    """Heroes are listed in this order."""
    wounds: int = 0
    defeated: bool = False
    benched: bool = False
    fight: int | None = None
    """The open fight that it is in."""

    @property
    def name(self) -> str:
        return str(self.sheet["name"])

    @property
    def key(self) -> str:
        return hero_key(self.name)

    @property
    def why_it_sits_out(self) -> str | None:
        if self.fight is not None:
            return f"in fight {self.fight}"
        return "defeated, and needs rest" if self.defeated else "on the bench" if self.benched else None

    def hp_out_of(self, maximum: int) -> int:
        return hp_left(Health(self.wounds, self.defeated), maximum)

    def as_it_went_in(self) -> "Hero":
        """An open fight changes nothing else of a hero until it ends."""
        return replace(self, fight=None)

    def rested(self) -> "Hero":
        return replace(self, **RESTED._asdict())

    def after(self, fighter: Fighter) -> "Hero":
        return replace(
            self,
            sheet=sheet_after(fighter.sheet).stated() | {"name": self.name},
            fight=None,
            **health_after(fighter)._asdict(),
        )


def transfers_for(
    holdings: Holdings, fight: int, joined_before: dict[str, str], game: Game
) -> Iterator[Transfer]:
    """For a step that led to `game`: heroes who came into it are taken, and at its end all are given back."""
    fighters = {fighter.name: fighter for fighter in game.fight.heroes}
    for name, key in game.party.items():
        if name in joined_before and not game.is_finished:
            continue
        saved = holdings.get(key)
        if saved is None:
            raise Illegal(f"{name} is no longer in the party")
        hero = Hero(**saved)
        if name not in joined_before and hero.why_it_sits_out:
            raise Illegal(f"{hero.name} is {hero.why_it_sits_out}")
        yield Transfer(
            key, saved, vars(hero.after(fighters[name]) if game.is_finished else replace(hero, fight=fight))
        )
    if game.is_finished and game.party and game.fight.gold:
        yield Transfer(PURSE, 0, game.fight.gold)


def transfers_on_abandoning(holdings: Holdings, fight: int, game: Game) -> Iterator[Transfer]:
    """`game` may be one that can only be read, so each hero keeps the sheet that it came with."""
    for fighter in game.fight.heroes:
        if (key := game.party.get(fighter.name)) and (saved := holdings.get(key)) and saved["fight"] == fight:
            back = replace(Hero(**saved).after(fighter), sheet=saved["sheet"])
            yield Transfer(key, saved, vars(back))
